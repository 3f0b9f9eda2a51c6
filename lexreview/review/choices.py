"""The fixed vocabularies of review."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy


class Origin(models.TextChoices):
    COPIED = "copied", _("copied")
    BRIDGED = "bridged", _("bridged")
    MODEL = "model", _("model")
    PERSON = "person", _("person")


class Answer(models.TextChoices):
    ACCEPT = "accept", pgettext_lazy("answer", "accepted")
    REJECT = "reject", pgettext_lazy("answer", "rejected")
    UNSURE = "unsure", pgettext_lazy("answer", "unsure")
    RETRACT = "retract", pgettext_lazy("answer", "undone")


ANSWERS = [answer for answer in Answer.values if answer != Answer.RETRACT]
"""Those that a person can give."""


class VerdictState(models.TextChoices):
    STANDING = "standing", _("stands")
    REPLACED = "replaced", _("changed since")
    UNDONE = "undone", pgettext_lazy("answer", "undone")


class Reason(models.TextChoices):
    UNRELATED = "unrelated", _("unrelated")
    REVERSED = "reversed", _("reversed")
    TOO_GENERAL = "too_general", _("too general")
    WRONG_TYPE = "wrong_type", _("wrong type")
    BAD_ILI = "bad_ili", _("bad ILI link")


class Outcome(models.TextChoices):
    OPEN = "open", _("open")
    PENDING = "pending", _("needs more verdicts")
    DISPUTED = "disputed", _("with an adjudicator")
    HELD = "held", _("held for another look")
    ACCEPTED = "accepted", _("accepted")
    REJECTED = "rejected", _("rejected")


IN_QUEUE = (Outcome.OPEN, Outcome.PENDING)
WITH_ADJUDICATOR = (Outcome.DISPUTED, Outcome.HELD)


class Cause(models.TextChoices):
    """Why a decision is held."""

    GONE = "gone", _("A synset is gone from the wordnet, or could not be followed.")
    OTHER_CONCEPT = "other_concept", _("A synset's id may now name another concept.")
    CYCLE = "cycle", _("It would close a cycle.")
    PART_OF_SPEECH = "part_of_speech", _("It cannot join these parts of speech.")
    RULE = "rule", _("It would break a rule for relations of its type.")
    REMOVED = "removed", _("A release had it, and a later one removed it.")


class Status(models.TextChoices):
    OPEN = "open", _("open")
    DECIDED = "decided", _("decided")
    MOOT = "moot", _("moot")


class MarkKind(models.TextChoices):
    PARENTLESS = "parentless", _("rightly has no parent")
    BLOCKED = "blocked", _("blocked as a target")


class MarkState(models.TextChoices):
    IN_FORCE = "in_force", _("in force")
    PENDING = "pending", _("needs more verdicts")
    OVERTAKEN = "overtaken", _("set aside: the synset has a parent")
    HELD = "held", _("held: a release lost its synset")


class FlagKind(models.TextChoices):
    WRONG_LEMMA = "wrong_lemma", _("wrong lemma")
    DUPLICATE = "duplicate", _("duplicate")
    BAD_ILI = "bad_ili", _("bad ILI link")
    WRONG_RELATION = "wrong_relation", _("wrong relation")
