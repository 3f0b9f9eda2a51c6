from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lexreview.accounts.models import User
from lexreview.jobs.models import Job
from lexreview.wordnets.models import Release, Wordnet

JOB_KIND = "export"


class Kind(models.TextChoices):
    WHOLE = "whole", _("Whole")
    EXTENSION = "extension", _("Extension")
    CONVERTED = "converted", _("Whole, converted for wn")
    BASE = "base", _("Base of the extension")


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
    version = models.TextField(default="", help_text="Of the lexicon in the file.")
    wn_obstacles = models.JSONField(default=list, help_text="Why `wn` refuses the file, as codes.")
    wn_file = models.FileField(
        upload_to="exports", max_length=255, blank=True, help_text="The same, as `wn` loads it."
    )
    wn_checksum = models.CharField(max_length=64, blank=True)
    added_count = models.PositiveIntegerField()
    left_out_count = models.PositiveIntegerField()
    report = models.JSONField(default=dict, help_text="The additions, those left out, the checks.")

    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="export")
    created_at = models.DateTimeField(default=timezone.now)

    def name_for(self, for_wn: bool) -> str:
        ending = "-wn.xml" if for_wn and self.wn_file else ".xml"
        return self.file_name.removesuffix(".xml") + ending
