from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lexreview.accounts.models import User
from lexreview.wordnets.models import Release, Wordnet


class Kind(models.TextChoices):
    WHOLE = "whole", _("Whole")
    EXTENSION = "extension", _("Extension")
    CONVERTED = "converted", _("Whole, as WN-LMF 1.4")


class Export(models.Model):
    """A file that was written and checked. What is downloaded is what was previewed."""

    wordnet = models.ForeignKey(Wordnet, models.PROTECT, related_name="exports")
    release = models.ForeignKey(Release, models.PROTECT, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    with_names = models.BooleanField()
    with_inherited = models.BooleanField()

    file = models.FileField(upload_to="exports", max_length=255)
    file_name = models.TextField(help_text="The name to download it under.")
    checksum = models.CharField(max_length=64, help_text="SHA-256.")
    size = models.PositiveBigIntegerField()
    added_count = models.PositiveIntegerField()
    left_out_count = models.PositiveIntegerField()
    report = models.JSONField(default=dict, help_text="The additions, those left out, the checks.")

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
