from django.db import models
from django.utils import timezone

from lexreview.accounts.models import User
from lexreview.wordnets.models import Wordnet


class SavedFilter(models.Model):
    """A named part of a wordnet's queue, assigned to one person."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="saved_filters")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    query = models.TextField(blank=True, help_text="The query string of the review page.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["wordnet", "user", "name"], name="one_filter_per_name")
        ]
