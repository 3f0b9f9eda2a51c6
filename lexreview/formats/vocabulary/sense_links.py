"""WN-LMF's sense relation types, and the one direction in which each is stored."""

from collections.abc import Iterable

from lexreview.formats.records import Lexicon, SenseLink, SynsetRecord, WrittenSenseLink

_SYMMETRIC = ("antonym", "derivation", "similar", "anto_gradable", "anto_simple", "anto_converse")
_WITH_HAS = (
    *("domain_topic", "domain_region", "feminine", "masculine", "young"),
    *("diminutive", "augmentative", "metaphor", "metonym"),
)
_ONE_WAY = (
    *("also", "participle", "pertainym", "other", "agent", "material", "event", "instrument"),
    *("location", "by_means_of", "undergoer", "property", "result", "state", "uses"),
    *("destination", "body_part", "vehicle"),
)
_FORWARD = {f"has_{kind}": kind for kind in _WITH_HAS} | {
    "is_exemplified_by": "exemplifies",
    "simple_aspect_pi": "simple_aspect_ip",
    "secondary_aspect_pi": "secondary_aspect_ip",
}
_INVERSE = (
    _FORWARD
    | {forward: backward for backward, forward in _FORWARD.items()}
    | {kind: kind for kind in _SYMMETRIC}
)
SENSE_TYPES = frozenset((*_INVERSE, *_ONE_WAY))


def inverse_link(link: SenseLink) -> SenseLink | None:
    """The same relation from its other end, if that is a sense and WN-LMF has a name for it."""
    source, lemma, kind, target, target_lemma, subtype = link
    if target_lemma and kind in _INVERSE:
        return SenseLink(target, target_lemma, _INVERSE[kind], source, lemma, subtype)
    return None


def canonical_link(link: SenseLink) -> SenseLink:
    if link.type in _FORWARD or (link.type in _SYMMETRIC and link[3:5] < link[:2]):
        return inverse_link(link) or link
    return link


def settle_sense_relations(
    lexicon: Lexicon, written: Iterable[WrittenSenseLink], synsets: Iterable[SynsetRecord]
) -> None:
    """Add the usable ones to the lexicon, each once, and report the rest."""
    ends: dict[str, tuple[str, str]] = {}
    for synset in synsets:
        ends[synset.id] = synset.id, ""
        for sense in synset.senses:
            ends.setdefault(sense.id, (synset.id, sense.lemma))
    ends.pop("", None)
    links = dict.fromkeys(lexicon.sense_relations)
    for source_id, kind, target_id, subtype, line in written:
        source, target = ends.get(source_id), ends.get(target_id)
        if source is None or target is None:
            message = f"the {kind} from {source_id or 'no sense'} to {target_id} lacks an end"
            lexicon.report("dangling_sense", message, line)
        elif kind not in SENSE_TYPES:
            lexicon.report("unknown_relation", f"{source_id} has the unknown type {kind!r}", line)
        elif source == target:
            lexicon.report("self_loop", f"{source_id} is its own {kind}", line)
        else:
            links[canonical_link(SenseLink(*source, kind, *target, subtype))] = None
    lexicon.sense_relations = list(links)
