"""The plain names of relation types, and the way back from a name to its type."""

from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import pgettext_lazy

from lexreview.wordnets.words.folding import fold
from ntnmodel.relations.types import TYPES

_COMMON = {
    "hypernym": pgettext_lazy("relation", "kind of"),
    "hyponym": pgettext_lazy("relation", "has kind"),
    "instance_hypernym": pgettext_lazy("relation", "instance of"),
    "instance_hyponym": pgettext_lazy("relation", "has instance"),
    "holo_part": pgettext_lazy("relation", "part of"),
    "mero_part": pgettext_lazy("relation", "has part"),
    "holo_member": pgettext_lazy("relation", "member of"),
    "mero_member": pgettext_lazy("relation", "has member"),
    "holo_substance": pgettext_lazy("relation", "substance of"),
    "mero_substance": pgettext_lazy("relation", "made of"),
    "domain_topic": pgettext_lazy("relation", "in the field"),
    "has_domain_topic": pgettext_lazy("relation", "field of"),
    "domain_region": pgettext_lazy("relation", "in the region"),
    "has_domain_region": pgettext_lazy("relation", "region of"),
    "similar": pgettext_lazy("relation", "similar to"),
    "antonym": pgettext_lazy("relation", "opposite of"),
    "entails": pgettext_lazy("relation", "entails"),
    "is_entailed_by": pgettext_lazy("relation", "entailed by"),
    "causes": pgettext_lazy("relation", "causes"),
    "is_caused_by": pgettext_lazy("relation", "caused by"),
}
COMMON_TYPES = tuple(_COMMON)

_LABELS = _COMMON | {
    "also": pgettext_lazy("relation", "see also"),
    "attribute": pgettext_lazy("relation", "attribute"),
    "exemplifies": pgettext_lazy("relation", "in the usage"),
    "is_exemplified_by": pgettext_lazy("relation", "usage of"),
    # These hold only between senses.
    "derivation": pgettext_lazy("relation", "related form"),
    "pertainym": pgettext_lazy("relation", "pertains to"),
    "participle": pgettext_lazy("relation", "participle of"),
}


def relation_label(kind: str) -> str:
    """Types with no plain name keep their WN-LMF one."""
    return str(_LABELS.get(kind, kind))


def relation_type(name: str) -> str | None:
    """The synset relation that WN-LMF, or a page in any interface language, calls `name`."""
    return _types_by_name().get(fold(name))


@cache
def _types_by_name() -> dict[str, str]:
    types: dict[str, str] = {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            types |= {fold(relation_label(kind)): kind for kind in TYPES}
    return types | {fold(kind): kind for kind in TYPES}
