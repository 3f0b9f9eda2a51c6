"""Writing a lexicon's synsets, senses, relations and search keys, unseen, as a release."""

import json
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import cache
from json.encoder import encode_basestring
from operator import attrgetter, itemgetter

from lexreview.accounts.models import User
from lexreview.db.bulk import insert_rows
from lexreview.formats.records import Lexicon, SenseLink, SenseRecord, SynsetRecord
from lexreview.imports.planning.plans import Plan
from lexreview.jobs.context import JobContext
from lexreview.wordnets.models import (
    READER,
    Relation,
    Release,
    SearchKey,
    Sense,
    SenseRelation,
    Synset,
    Wordnet,
)
from lexreview.wordnets.words.folding import spellings
from ntnmodel.records import Progress

REPORT_FORMAT = 1
_LISTS = ("lemmas", "roots", "plurals", "definitions", "examples")
_LONGEST_SEARCH_KEY = 200
_LEMMA = SearchKey.Kind.LEMMA.value
_FORM = SearchKey.Kind.FORM.value
_LATER_WORD = SearchKey.Kind.LATER_WORD.value


def stage_release(user: User | None, plan: Plan, context: JobContext) -> Release:
    """Write the lexicon as a release that nothing reads until it is switched to."""
    lexicon = plan.lexicon
    wordnet, _ = Wordnet.objects.get_or_create(
        key=plan.key, defaults={"label": lexicon.label, "language": lexicon.language}
    )
    release = Release.objects.create(
        wordnet=wordnet,
        user=user,
        job=context.job,
        previous=plan.previous,
        lexicon_id=lexicon.id,
        version=lexicon.version,
        format=lexicon.format,
        reader=READER,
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
    _write_rows(release, lexicon, context.progress)
    return release


def _write_rows(release: Release, lexicon: Lexicon, progress: Progress) -> None:
    stage = f"Importing {lexicon.id}"
    uses = Counter(synset.ili for synset in lexicon.synsets)
    concepts = {s.id: s.ili if uses[s.ili] == 1 else "" for s in lexicon.synsets}
    progress(stage, 0)
    _write_synsets(release, lexicon, concepts)
    progress(stage, 0.3)
    _write_relations(release, lexicon, concepts)
    progress(stage, 0.4)
    _write_senses(release, lexicon)
    progress(stage, 0.7)
    _write_search_keys(release, lexicon, concepts)


def _write_synsets(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    lists = attrgetter(*_LISTS)
    rows = (
        (
            *(release.pk, s.id, s.pos, s.ili, concepts[s.id], s.lexfile),
            json.dumps(s.foreign_texts) if s.foreign_texts else "[]",
            *map(_to_json, lists(s)),
        )
        for s in lexicon.synsets
    )
    columns = ("release_id", "key", "pos", "ili", "concept", "lexfile", "foreign_texts", *_LISTS)
    insert_rows(Synset, columns, rows)


def _write_relations(release: Release, lexicon: Lexicon, concepts: dict[str, str]) -> None:
    columns = ("release_id", "source", "type", "target", "source_concept", "target_concept")
    subtypes = {edge: _to_json(names) for edge, names in lexicon.subtypes.items()}
    rows = (
        (release.pk, *edge, concepts[edge[0]], concepts[edge[2]], subtypes.get(edge))
        for edge in lexicon.relations
    )
    insert_rows(Relation, (*columns, "subtypes"), rows)


def _write_senses(release: Release, lexicon: Lexicon) -> None:
    """And their relations. Paraphrases and gaps are no words, so theirs stay in the file."""
    columns = ("release_id", "synset", "position", "lemma", "key", "identifier")
    rows = (
        (release.pk, synset.id, position, sense.lemma, sense.id, sense.identifier, *_forms(sense))
        for synset in lexicon.synsets
        for position, sense in enumerate(s for s in synset.all_senses() if s.is_word)
    )
    insert_rows(Sense, (*columns, "roots", "plurals", "variants"), rows)
    lemmas = {synset.id: synset.lemmas for synset in lexicon.synsets}
    links = (
        (release.pk, *link)
        for link in lexicon.sense_relations
        if link.source_lemma in lemmas.get(link.source, ())
        and link.target in lemmas
        and (not link.target_lemma or link.target_lemma in lemmas[link.target])
    )
    insert_rows(SenseRelation, ("release_id", *SenseLink._fields), links)


def _forms(sense: SenseRecord) -> Iterable[str]:
    if not sense.forms:
        return "[]", "[]", "[]"
    return (_to_json(sense.forms_of(kind)) for kind in ("root", "plural", "variant"))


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
    variants = [form for s in synset.senses if s.forms for form in s.forms_of("variant")]
    for form in synset.roots + synset.plurals + variants:
        for text in folded(form):
            kinds.setdefault(text, _FORM)
    for phrase in phrases:
        for word in phrase.split()[1:]:
            for text in folded(word):
                kinds.setdefault(text, _LATER_WORD)
    if synset.ili and not concept:
        kinds[synset.ili] = SearchKey.Kind.REPEATED_ILI.value
    return kinds


def _to_json(texts: list[str]) -> str:
    """Quicker than `json.dumps`, which sets up an encoder for each list."""
    return f"[{', '.join(map(encode_basestring, texts))}]" if texts else "[]"
