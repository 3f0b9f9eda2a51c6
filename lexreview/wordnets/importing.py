"""Writing a lexicon's rows, unseen, and then making them the wordnet's release."""

import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from json.encoder import encode_basestring
from operator import attrgetter, itemgetter

from django.utils import timezone

from lexreview.accounts.audit import audit
from lexreview.accounts.models import User
from lexreview.bulk import insert_rows
from lexreview.formats.records import Lexicon, SynsetRecord
from lexreview.jobs.context import JobContext
from lexreview.wordnets.folding import spellings
from lexreview.wordnets.models import Relation, Release, SearchKey, Synset, Wordnet
from lexreview.wordnets.planning import Plan

REPORT_FORMAT = 1
_LISTS = ("lemmas", "roots", "plurals", "definitions", "examples")
_LONGEST_SEARCH_KEY = 200
_LEMMA = SearchKey.Kind.LEMMA.value
_FORM = SearchKey.Kind.FORM.value
_LATER_WORD = SearchKey.Kind.LATER_WORD.value


def _to_json(texts: list[str]) -> str:
    """Quicker than `json.dumps`, which sets up an encoder for each list."""
    return f"[{', '.join(map(encode_basestring, texts))}]" if texts else "[]"


def stage_release(user: User | None, plan: Plan, context: JobContext) -> Release:
    """Write the lexicon as a release that nothing reads until `publish_release`."""
    lexicon, progress = plan.lexicon, context.progress
    wordnet, _ = Wordnet.objects.get_or_create(
        key=lexicon.id, defaults={"label": lexicon.label, "language": lexicon.language}
    )
    release = Release.objects.create(
        wordnet=wordnet,
        user=user,
        job=context.job,
        version=lexicon.version,
        format=lexicon.format,
        metadata=lexicon.metadata | {"label": lexicon.label, "language": lexicon.language},
        file_name=lexicon.file_name,
        checksum=lexicon.digest,
        original=plan.original.file,
        original_checksum=plan.original.checksum,
        extensions=plan.extensions,
        synset_count=len(lexicon.synsets),
        relation_count=len(lexicon.relations),
        report={
            "format": REPORT_FORMAT,
            "findings": [asdict(finding) for finding in lexicon.findings],
            "counts": dict(lexicon.finding_counts),
        },
    )
    stage = f"Importing {lexicon.id}"
    uses = Counter(synset.ili for synset in lexicon.synsets)
    concepts = {s.id: s.ili if uses[s.ili] == 1 else "" for s in lexicon.synsets}
    progress(stage, 0)
    _write_synsets(release, lexicon, concepts)
    progress(stage, 0.4)
    _write_relations(release, lexicon, concepts)
    progress(stage, 0.6)
    _write_search_keys(release, lexicon, concepts)
    return release


def publish_release(user: User | None, wordnet: Wordnet, release: Release) -> None:
    """Make a staged release the current one. The caller holds the wordnet's lock."""
    if wordnet.release_id is None:
        _choose_reference(wordnet, release)
    wordnet.release, wordnet.graph_token = release, uuid.uuid4()
    wordnet.label, wordnet.language = release.metadata["label"], release.metadata["language"]
    wordnet.save()
    release.published_at = timezone.now()
    release.save(update_fields=["published_at"])
    audit(user, "import", wordnet.key, f"version {release.version}")


def _choose_reference(wordnet: Wordnet, release: Release) -> None:
    """The first English wordnet is the reference of all others, whichever came first."""
    wordnet.reference = Wordnet.objects.live().filter(is_reference=True).first()
    is_english = release.metadata["language"].lower().split("-")[0] in ("en", "eng")
    wordnet.is_reference = is_english and wordnet.reference is None and release.relation_count > 0
    wordnet.inherits = release.relation_count == 0
    if wordnet.is_reference:
        Wordnet.objects.reviewed().filter(reference=None).update(reference=wordnet)


def _write_synsets(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    lists = attrgetter(*_LISTS)
    rows = (
        (release.pk, s.id, s.pos, s.ili, concepts[s.id], s.lexfile, *map(_to_json, lists(s)))
        for s in lexicon.synsets
    )
    insert_rows(Synset, ("release_id", "key", "pos", "ili", "concept", "lexfile", *_LISTS), rows)


def _write_relations(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    columns = ("release_id", "source", "type", "target", "source_concept", "target_concept")
    rows = ((release.pk, s, kind, t, concepts[s], concepts[t]) for s, kind, t in lexicon.relations)
    insert_rows(Relation, columns, rows)


def _write_search_keys(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    folded = cache(spellings)  # Most words come up several times.
    rows = [
        (release.pk, text[:_LONGEST_SEARCH_KEY].encode(), kind, synset.id)
        for synset in lexicon.synsets
        for text, kind in _search_keys(synset, concepts[synset.id], folded).items()
    ]
    rows.sort(key=itemgetter(1))  # In the index's order, which is far quicker to write.
    insert_rows(SearchKey, ("release_id", "text", "kind", "synset"), rows)


def _search_keys(
    synset: SynsetRecord, concept: str, folded: Callable[[str], set[str]]
) -> dict[str, int]:
    kinds = {text: _LEMMA for lemma in synset.lemmas for text in folded(lemma)}
    phrases = [text for text in kinds if " " in text]
    for form in synset.roots + synset.plurals:
        for text in folded(form):
            kinds.setdefault(text, _FORM)
    for phrase in phrases:
        for word in phrase.split()[1:]:
            for text in folded(word):
                kinds.setdefault(text, _LATER_WORD)
    if synset.ili and not concept:
        kinds[synset.ili] = SearchKey.Kind.REPEATED_ILI.value
    return kinds
