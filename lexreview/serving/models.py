from django.db import models
from django.utils.translation import gettext_lazy as _


class Part(models.TextChoices):
    TRAINING = "training", _("the training worker")
    SHORT = "short", _("the short-job worker")
    BEAT = "beat", _("beat")
    WEB = "web", _("the web server")


class Pulse(models.Model):
    """When a part was last known to be alive."""

    part = models.CharField(max_length=10, choices=Part)
    process = models.TextField(unique=True)
    at = models.DateTimeField()


class Preload(models.Model):
    """Asks a web server to load releases that are about to be current. It deletes the row then."""

    server = models.TextField(help_text="As its pulse names it.")
    releases = models.JSONField()
