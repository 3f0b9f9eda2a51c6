"""What a verdict records of its two synsets, and whether their ids still mean the same."""

from typing import Any

from lexreview.wordnets.folding import fold
from lexreview.wordnets.models import Synset

End = dict[str, Any]


def describe_end(synset: Synset) -> End:
    return {"ili": synset.ili, "lemmas": synset.lemmas}


def is_same_concept(seen: End, now: Synset) -> bool:
    """By ILI where both have one; otherwise by a lemma in common."""
    if seen["ili"] and now.ili:
        return bool(seen["ili"] == now.ili)
    if seen["lemmas"] == now.lemmas:
        return True
    return not set(map(fold, seen["lemmas"])).isdisjoint(map(fold, now.lemmas))
