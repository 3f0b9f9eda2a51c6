from dataclasses import fields
from datetime import time
from itertools import pairwise

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from lexreview.accounts.zones import zone_choices
from lexreview.jobs.models import Job
from lexreview.review.models import Batch
from ntnmodel.settings import Settings, preset_of


class Run(models.Model):
    """One training. Its id is the number that people see."""

    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="run")
    settings = models.JSONField()
    chosen = models.JSONField(default=dict, help_text="The settings that were not the defaults.")
    is_warm = models.BooleanField(default=False, help_text="It started from the live model.")
    timeline = models.JSONField(default=list, help_text="[stage, second of its start] pairs.")
    last_verdict = models.BigIntegerField(default=0, help_text="The highest id when it began.")
    snapshot = models.JSONField(default=dict, help_text="The releases and verdicts that it read.")
    files = models.JSONField(default=list, help_text="Its model files' names in the storage.")
    batches = models.ManyToManyField(Batch, related_name="runs")
    counts = models.JSONField(default=dict, help_text="Candidates by wordnet and origin.")
    metrics = models.JSONField(default=list)
    losses = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    regression = models.TextField(blank=True, help_text="Why it was not published by itself.")
    published_at = models.DateTimeField(null=True, help_text="To show; it orders nothing.")
    publication = models.PositiveIntegerField(
        null=True, unique=True, help_text="Counts up with each publishing. The highest is live."
    )

    @property
    def durations(self) -> dict[str, float]:
        """The seconds spent in each stage so far, in order. The last pair only marks the end."""
        return {stage: end - start for (stage, start), (_next, end) in pairwise(self.timeline)}

    @property
    def known_settings(self) -> Settings:
        """Without any that this release no longer has."""
        names = {option.name for option in fields(Settings)} & self.settings.keys()
        return Settings(**{name: self.settings[name] for name in names})

    @property
    def preset(self) -> str:
        return preset_of(self.known_settings)

    @property
    def preset_label(self) -> str:
        return str(Preset(self.preset).label if self.preset else _("Other settings"))


class Trigger(models.TextChoices):
    HOURLY = "hourly", _("Every hour")
    DAILY = "daily", _("Every day")
    WEEKLY = "weekly", _("Every week")
    VERDICTS = "verdicts", _("After a number of new verdicts")


class Tick(models.TextChoices):
    STARTED = "started", _("Started a run.")
    NOTHING_NEW = "nothing_new", _("Skipped: nothing was new since the last run.")
    BUSY = "busy", _("Skipped: another run was under way.")


class Preset(models.TextChoices):
    DEFAULT = "default", _("The default model")
    KLEIN = "klein", _("Klein et al. (2017)")
    BATITA = "batita", _("Batita et al. (2019)")


class Schedule(models.Model):
    """When to retrain. Each trigger reads the fields that it needs and ignores the others."""

    trigger = models.CharField(_("Retrain"), max_length=10, choices=Trigger, default=Trigger.DAILY)
    weekday = models.PositiveSmallIntegerField(_("Day"), choices=WEEKDAYS, default=0)
    at = models.TimeField(_("Time"), default=time(2))
    time_zone = models.CharField(_("Time zone"), max_length=64, choices=zone_choices, default="UTC")
    verdicts = models.PositiveIntegerField(
        _("New verdicts"), default=200, validators=[MinValueValidator(1), MaxValueValidator(10**6)]
    )
    preset = models.CharField(_("Preset"), max_length=20, choices=Preset, blank=True)
    is_enabled = models.BooleanField(default=True)

    due_at = models.DateTimeField(null=True, editable=False)
    ticked_at = models.DateTimeField(null=True, editable=False)
    last_verdict = models.BigIntegerField(
        default=0, editable=False, help_text="The highest id when it last ticked."
    )
    last_tick = models.CharField(max_length=15, choices=Tick, blank=True, editable=False)
    last_run = models.ForeignKey(Run, models.SET_NULL, null=True, editable=False, related_name="+")
