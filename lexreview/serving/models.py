from django.db import models
from django.utils.translation import gettext_lazy as _


class Part(models.TextChoices):
    TRAINING = "training", _("the training worker")
    SHORT = "short", _("the short-job worker")
    BEAT = "beat", _("beat")


class Pulse(models.Model):
    """When a worker or beat was last known to be alive."""

    part = models.CharField(max_length=10, choices=Part)
    process = models.TextField(unique=True)
    at = models.DateTimeField()
