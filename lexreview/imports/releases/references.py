"""What a wordnet inherits from when it is first imported. An admin can change it later."""

from typing import NamedTuple

from lexreview.formats.vocabulary.language_codes import primary_language
from lexreview.wordnets.models import Release, Wordnet


def required_ids(release: Release) -> list[str]:
    """Of the lexicons that its file's `Requires` names."""
    return [key for key, _version in release.metadata.get("requires", ())]


def choose_reference(wordnet: Wordnet, release: Release) -> None:
    """Link a new wordnet with the others, whichever came first. The caller saves `wordnet`.

    Its reference is the wordnet that its file requires, else the first English one with relations.
    """
    live = Wordnet.objects.live().select_related("release").defer("release__report")
    others = {other: other.release for other in live.order_by("pk") if other.release}
    lenders = sorted(
        (other for other, its in others.items() if its.relation_count),
        key=lambda other: not other.is_reference,
    )
    required = [other for other in lenders if others[other].lexicon_id in required_ids(release)]
    usual = [other for other in lenders if other.is_reference or _is_english(others[other])]
    wordnet.reference = next(iter(required + usual), None)
    wordnet.inherits = bool(required) or release.relation_count == 0
    if not release.relation_count:
        return

    requiring = [
        other.pk
        for other, its in others.items()
        if release.lexicon_id in required_ids(its) and not _has_what_it_requires(other, its)
    ]
    is_first = not usual
    wordnet.is_reference = _is_english(release) and not required and (is_first or bool(requiring))
    alone = [
        o.pk for o in others if wordnet.is_reference and not (o.reference_id or o.is_reference)
    ]
    Wordnet.objects.filter(pk__in=alone).update(reference=wordnet)
    Wordnet.objects.filter(pk__in=requiring).update(reference=wordnet, inherits=True)


def may_inherit_from(wordnet: Wordnet, arriving: Release) -> bool:
    """Once `arriving` is live. A first release may become the reference of others."""
    if arriving.wordnet.release_id:
        return wordnet.inherits and wordnet.reference_id == arriving.wordnet_id
    is_required = wordnet.release and arriving.lexicon_id in required_ids(wordnet.release)
    return bool(is_required) or (wordnet.inherits and wordnet.reference_id is None)


def _has_what_it_requires(wordnet: Wordnet, release: Release) -> bool:
    its = wordnet.reference.release if wordnet.reference else None
    return its is not None and its.lexicon_id in required_ids(release)


def _is_english(release: Release) -> bool:
    return primary_language(release.metadata["language"]) == "en"


class Inheritance(NamedTuple):
    source: str
    """The key of the wordnet whose relations it inherits, if any."""
    missing: list[str]
    """What the release's file requires, and is not here."""


def inheritance(wordnet: Wordnet, release: Release) -> Inheritance:
    here = Wordnet.objects.live().values_list("release__lexicon_id", flat=True)
    source = wordnet.reference.key if wordnet.inherits and wordnet.reference else ""
    return Inheritance(source, sorted(set(required_ids(release)).difference(here)))
