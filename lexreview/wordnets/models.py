import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lexreview.accounts.models import User
from lexreview.jobs.models import Job

READER = 1
"""Raised whenever stored releases must be read again from their files."""


class WordnetQuerySet(models.QuerySet["Wordnet"]):
    def live(self) -> "WordnetQuerySet":
        """Those whose first import has been published, in the order of their language codes."""
        return self.filter(release__isnull=False).order_by("language", "pk")

    def reviewed(self) -> "WordnetQuerySet":
        return self.live().filter(is_reference=False)


class Wordnet(models.Model):
    """One lexicon across its releases. Its row is also the lock for its decisions."""

    key = models.TextField(unique=True, help_text="Its id here, by default that in its file.")
    label = models.TextField()
    language = models.TextField()
    release = models.ForeignKey("Release", models.PROTECT, null=True, related_name="+")

    is_reference = models.BooleanField(default=False)
    inherits = models.BooleanField(default=False)
    reference = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+")

    quorum = models.PositiveSmallIntegerField(default=1, help_text="Verdicts per candidate.")
    quorum_share = models.FloatField(default=1.0, help_text="The share that needs the quorum.")
    guidelines = models.TextField(blank=True)

    revision = models.PositiveBigIntegerField(default=0, help_text="Counts changes to decisions.")
    # Random, not counted, so that a cached graph from a rolled-back change is never mistaken.
    graph_token = models.UUIDField(default=uuid.uuid4)

    objects = WordnetQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(quorum__gte=1, quorum_share__gte=0, quorum_share__lte=1),
                name="quorum_in_range",
            )
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def current_release_id(self) -> int:
        """For a live wordnet, which always has one."""
        assert self.release_id is not None
        return self.release_id


class Release(models.Model):
    """One import of a wordnet. Its rows never change, and are unseen until it is published."""

    wordnet = models.ForeignKey(Wordnet, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField(null=True, help_text="Its place among those published.")
    previous = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="The one that it replaced."
    )
    lexicon_id = models.TextField(default="", help_text="The lexicon's id in the user's file.")
    version = models.TextField()
    format = models.CharField(max_length=10)
    reader = models.PositiveSmallIntegerField(default=0, help_text="The READER that read it.")
    metadata = models.JSONField(default=dict)
    file_name = models.TextField(blank=True)
    checksum = models.CharField(max_length=64, help_text="Of the unpacked file as it came.")
    # The maintainer's XML; for a tab file or NLTK's corpus, the WN-LMF written from it.
    original = models.FileField(upload_to="originals", max_length=255, blank=True)
    original_checksum = models.CharField(max_length=64, blank=True)
    extensions = models.JSONField(default=list, help_text="Each one's id, version, file, checksum.")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    is_pruned = models.BooleanField(default=False, help_text="Only its report is left.")
    last_job = models.PositiveBigIntegerField(
        null=True, help_text="Once it is no longer live: the id of the last job that may read it."
    )
    pending = models.JSONField(
        null=True, help_text="What is left to do since it was published, or gone back from."
    )
    synset_count = models.PositiveIntegerField()
    relation_count = models.PositiveIntegerField()
    report = models.JSONField(default=dict)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["wordnet", "number"], name="one_release_per_number")
        ]


class Synset(models.Model):
    release = models.ForeignKey(Release, models.CASCADE, related_name="synsets", db_index=False)
    key = models.TextField(help_text="The synset's id in the user's file.")
    pos = models.TextField()
    ili = models.TextField(blank=True)
    concept = models.TextField(blank=True, help_text="The ILI, unless this release repeats it.")
    lemmas = models.JSONField(default=list)
    roots = models.JSONField(default=list)
    plurals = models.JSONField(default=list)
    definitions = models.JSONField(default=list)
    examples = models.JSONField(default=list)
    lexfile = models.TextField(blank=True)
    foreign_texts = models.JSONField(
        default=list, help_text="The kind, language and text of each in another language."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "key"], name="one_synset_per_id")]
        indexes = [models.Index(fields=["release", "concept"])]


class Relation(models.Model):
    """A relation in the file, in its canonical direction."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="relations")
    source = models.TextField()
    type = models.TextField()
    target = models.TextField()
    # Repeated from the synsets, so that inheriting needs no join.
    source_concept = models.TextField(blank=True)
    target_concept = models.TextField(blank=True)
    subtypes = models.JSONField(null=True, help_text="The dc:types of an `other`.")


class Sense(models.Model):
    """One word of one synset."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="senses", db_index=False)
    synset = models.TextField()
    position = models.PositiveIntegerField(help_text="Among its synset's words, from 0.")
    lemma = models.TextField()
    key = models.TextField(blank=True, help_text="The sense's id in the file.")
    identifier = models.TextField(blank=True, help_text="In English, Princeton's sense key.")
    roots = models.JSONField(default=list)
    plurals = models.JSONField(default=list)
    variants = models.JSONField(default=list)

    class Meta:
        indexes = [models.Index(fields=["release", "synset"])]


class SenseRelation(models.Model):
    """A relation of one lemma in the file, in its canonical direction."""

    release = models.ForeignKey(
        Release, models.CASCADE, related_name="sense_relations", db_index=False
    )
    source = models.TextField()
    source_lemma = models.TextField()
    type = models.TextField()
    target = models.TextField()
    target_lemma = models.TextField(blank=True, help_text="Empty for the whole synset.")
    subtype = models.TextField(blank=True, help_text="The dc:type of an `other`.")

    class Meta:
        indexes = [
            models.Index(fields=["release", "source"]),
            models.Index(fields=["release", "target"]),
        ]


class SearchKey(models.Model):
    """A folded spelling under which a synset is found."""

    class Kind(models.IntegerChoices):
        LEMMA = 0
        FORM = 1
        LATER_WORD = 2
        REPEATED_ILI = 3

    release = models.ForeignKey(Release, models.CASCADE, related_name="+", db_index=False)
    # Bytes sort alike in every database and locale, so a prefix is a plain range.
    text = models.BinaryField()
    kind = models.PositiveSmallIntegerField(choices=Kind)
    synset = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["release", "text"])]


CONTENT = (Synset, Relation, Sense, SenseRelation, SearchKey)
"""What a release holds, until it is pruned."""


class Difference(models.Model):
    """One way in which a release differs from the one that it replaced. It outlasts pruning."""

    class Kind(models.TextChoices):
        SYNSETS_REMOVED = "synsets_removed", _("Synsets removed")
        SYNSETS_DOUBTFUL = "synsets_doubtful", _("Ids that may name another concept")
        SYNSETS_ADDED = "synsets_added", _("Synsets added")
        SYNSETS_RENUMBERED = "synsets_renumbered", _("Synsets renumbered")
        SYNSETS_REWORDED = "synsets_reworded", _("Synsets with changed lemmas")
        RELATIONS_REMOVED = "relations_removed", _("Relations removed")
        RELATIONS_ADDED = "relations_added", _("Relations added")

    release = models.ForeignKey(Release, models.CASCADE, related_name="differences", db_index=False)
    kind = models.CharField(max_length=20, choices=Kind)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["release", "kind"])]


class Question(models.Model):
    """A lexicon that would replace a wordnet by surprise. Its import waits for the answer."""

    class Answer(models.TextChoices):
        REPLACE = "replace", _("Replace")
        BESIDE = "beside", _("Bring it in beside")
        DISCARD = "discard", _("Discard")
        AGAIN = "again", _("Compare again")

    job = models.ForeignKey(Job, models.CASCADE, related_name="questions")
    release = models.ForeignKey(
        Release, models.CASCADE, related_name="+", help_text="The one that would be replaced."
    )
    surprise = models.JSONField(help_text="Why it is asked, and what would go.")
    answer = models.CharField(max_length=10, choices=Answer, blank=True)
    key = models.TextField(blank=True, help_text="The id under which it is brought in beside.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job", "release"], name="one_question_per_release")
        ]


class Role(models.TextChoices):
    LEXICOGRAPHER = "lexicographer", _("Lexicographer")
    ADJUDICATOR = "adjudicator", _("Adjudicator")


class Membership(models.Model):
    """A person's role in one wordnet or, with no wordnet, in all of them."""

    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    wordnet = models.ForeignKey(Wordnet, models.CASCADE, null=True, related_name="memberships")
    role = models.CharField(max_length=15, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "wordnet"], name="one_role_per_wordnet"),
            models.UniqueConstraint(
                fields=["user"], condition=models.Q(wordnet=None), name="one_role_everywhere"
            ),
        ]
