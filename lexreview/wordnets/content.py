"""What a release holds. These rows never change."""

from django.db import models

RELEASE = "wordnets.Release"


class Synset(models.Model):
    release = models.ForeignKey(RELEASE, models.CASCADE, related_name="synsets", db_index=False)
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

    release = models.ForeignKey(RELEASE, models.CASCADE, related_name="relations")
    source = models.TextField()
    type = models.TextField()
    target = models.TextField()
    # Repeated from the synsets, so that inheriting needs no join.
    source_concept = models.TextField(blank=True)
    target_concept = models.TextField(blank=True)
    subtypes = models.JSONField(null=True, help_text="The dc:types of an `other`.")


class Sense(models.Model):
    """One word of one synset."""

    release = models.ForeignKey(RELEASE, models.CASCADE, related_name="senses", db_index=False)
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
        RELEASE, models.CASCADE, related_name="sense_relations", db_index=False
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

    release = models.ForeignKey(RELEASE, models.CASCADE, related_name="+", db_index=False)
    # Bytes sort alike in every database and locale, so a prefix is a plain range.
    text = models.BinaryField()
    kind = models.PositiveSmallIntegerField(choices=Kind)
    synset = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["release", "text"])]
