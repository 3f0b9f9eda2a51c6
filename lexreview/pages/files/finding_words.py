"""Each kind of finding in words: what it is, and what LexReview does about it."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext_lazy as _

_KEPT = _("Imported as it is.")
_PASSED_OVER = _("Not used here; it stays in the file.")
_SAME_OUT = _("A whole export keeps it. The wn package refuses such a file.")

FINDINGS = {
    "cycle": (_("Cycles"), _KEPT),
    "self_loop": (_("Synsets related to themselves"), _PASSED_OVER),
    "dangling_target": (_("Relations to a missing synset"), _PASSED_OVER),
    "dangling_sense": (_("Senses that refer to something missing"), _PASSED_OVER),
    "unknown_relation": (_("Unknown relation types"), _PASSED_OVER),
    "part_of_speech": (_("Relations between the wrong parts of speech"), _KEPT),
    "instance_parent": (_("Instances that are parents"), _KEPT),
    "mixed_parents": (_("Instances that are also a kind of something"), _KEPT),
    "no_confidence": (_("Elements with a confidence of 0"), _PASSED_OVER),
    "missing_inverse": (_("Missing inverses"), _("Shown from both ends all the same.")),
    "repeated_relation": (_("Relations written twice"), _("Counted once.")),
    "repeated_id": (_("Entry or sense ids used twice"), _KEPT),
    "repeated_ili": (_("Repeated ILIs"), _("These synsets are linked to no other wordnet.")),
    "no_ili": (_("Synsets with no ILI"), _("These synsets are linked to no other wordnet.")),
    "unknown_ili": (
        _("ILIs that the reference lacks"),
        _("These synsets get no gloss and no relation from the reference."),
    ),
    "unknown_offset": (_("Links that WordNet 3.0 lacks"), _PASSED_OVER),
    "no_princeton": (_("Princeton links not followed"), _("WordNet 3.0 was not at hand.")),
    "no_lemmas": (_("Synsets with no lemma"), _KEPT),
    "lexical_gap": (
        _("Lexical gaps"),
        _("Exported, but not reviewed. A gap's children are shown under its parent."),
    ),
    "not_recovered": (_("Not recovered at the upgrade"), _("Import the file again.")),
    "sorted_forms": (
        _("Roots and plurals sorted away from their lemmas"),
        _("Each is put on the lemma of its synset that has most of its letters."),
    ),
    "bad_row": (_("Rows not fully read"), _("The rest of the file is imported.")),
    "extension_dropped": (_("Extensions no longer applied"), _("They do not fit this release.")),
    "doctype": (_("A missing or relative DOCTYPE"), _SAME_OUT),
    "byte_order_mark": (_("A byte order mark"), _SAME_OUT),
    "encoding": (_("An encoding other than UTF-8"), _SAME_OUT),
    "line_endings": (_("Windows line endings"), _("A whole export keeps them.")),
}


def described(counts: Mapping[str, int]) -> list[dict[str, Any]]:
    """The gravest first."""
    return [
        {"code": code, "title": title, "effect": effect, "count": counts[code]}
        for code, (title, effect) in FINDINGS.items()
        if code in counts
    ]
