from django.db import models

from lexreview.jobs.models import Job
from lexreview.review.models import Batch


class Run(models.Model):
    """One training. Its id is the number that people see."""

    job = models.OneToOneField(Job, models.PROTECT, null=True, related_name="run")
    settings = models.JSONField()
    snapshot = models.JSONField(default=dict, help_text="The releases and verdicts that it read.")
    files = models.JSONField(default=list, help_text="Its model files' names in the storage.")
    batches = models.ManyToManyField(Batch, related_name="runs")
    counts = models.JSONField(default=dict, help_text="Candidates by wordnet and origin.")
    metrics = models.JSONField(default=list)
    losses = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    regression = models.TextField(blank=True, help_text="Why it was not published by itself.")
    published_at = models.DateTimeField(null=True)
