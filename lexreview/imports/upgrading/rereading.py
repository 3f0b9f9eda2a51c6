"""Reading again what an earlier LexReview read, from the best source that is left of it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models import QuerySet

from lexreview.errors import Refusal
from lexreview.formats.memory import collector_paused
from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.reading.lmf_reader import read_lmf
from lexreview.formats.reading.nltk_corpora import read_starter
from lexreview.formats.records import FormatError, Lexicon, SynsetRecord, princeton_key
from lexreview.formats.writing.lmf_writer import write_lmf
from lexreview.imports.planning.plans import Plan, extend, restore_from_rows, synset_keys
from lexreview.imports.releases.staging import stage_release
from lexreview.imports.releases.switching import Switch, finish_switches, switch_releases
from lexreview.imports.sources.files import princeton_ilis
from lexreview.imports.upgrading.lost_tabs import read_lost_tab
from lexreview.jobs.context import JobContext
from lexreview.wordnets import originals
from lexreview.wordnets.graphs import file_relations
from lexreview.wordnets.identity.succession import Succession
from lexreview.wordnets.models import READER, Release, Synset, Wordnet

NOT_RECOVERED = "not_recovered"
_CONVERTED = ("tab", "nltk")


def stale_wordnets() -> QuerySet[Wordnet]:
    return Wordnet.objects.filter(release__reader__lt=READER).order_by("-is_reference", "pk")


@collector_paused()
def reread_wordnets(context: JobContext) -> None:
    """Each gets a release that stands in for its live one, with the same step back."""
    finish_switches()
    recovery, switches = Recovery(), []
    for wordnet in stale_wordnets():
        stale = Release.objects.get(pk=wordnet.current_release_id)
        context.progress(f"Reading {wordnet.key}", 0)
        plan = recovery.plan(stale)
        release = stage_release(None, plan, context)
        heirs = corrected_ids(stale, plan.lexicon)
        release.report["reread"] = {"of": stale.pk, "has_same_ids": not (heirs.moved or heirs.gone)}
        release.save(update_fields=["report"])
        switches.append(Switch(stale, release, heirs))
    # Together, so that no decision is settled between a new reference and an old wordnet.
    switch_releases(None, switches, context)
    for switch in switches:
        Release.objects.filter(previous=switch.left).update(previous=switch.arriving)


class Recovery:
    """Keeps what it has read, since several releases may have come from one file."""

    def __init__(self) -> None:
        self._princeton = cache(princeton_ilis)
        self._read = cache(self._read_source)

    def plan(self, stale: Release) -> Plan:
        """For a release that takes the place of `stale`, and so has the same one before it."""
        original, extensions = originals.original_of(stale), stale.extensions
        try:
            lexicon = self._converted(stale) if stale.format in _CONVERTED else self._kept(stale)
            document = write_lmf(lexicon) if stale.format in _CONVERTED else b""
            applied = {extension.id for extension in extend(lexicon, stale, [])}
        except (FormatError, Refusal) as error:
            lexicon = _from_rows(stale)
            _report_loss(lexicon, stale, f"its senses' relations: {error}")
        else:
            original = originals.store("originals", document) if document else original
            extensions = [kept for kept in extensions if kept["id"] in applied]
        lexicon.format, lexicon.file_name = stale.format, stale.file_name
        # With another checksum, the file that would tell the rest does not pass for unchanged.
        is_whole = stale.format not in _CONVERTED or lexicon.digest == stale.checksum
        lexicon.digest = stale.checksum if is_whole else original.checksum
        return Plan(stale.wordnet.key, lexicon, stale.previous, original, extensions)

    def _kept(self, stale: Release) -> Lexicon:
        data = originals.read_stored(originals.original_of(stale))
        bases = [x for x in read_lmf(data, self._princeton, lambda share: None) if not x.extends]
        lexicon = next((x for x in bases if x.id == stale.lexicon_id.strip()), bases[0])
        restore_from_rows(lexicon, stale)
        return lexicon

    def _converted(self, stale: Release) -> Lexicon:
        """What is kept of a tab file or NLTK's corpus is only the WN-LMF written from it."""
        for source in _possible_sources(stale):
            for lexicon in self._read(source):
                if lexicon.digest == stale.checksum:
                    return lexicon
        lexicon, losses = self._kept(stale), ["the relations between senses"]
        if stale.format == "tab":
            lexicon, losses = read_lost_tab(stale, lexicon)
        for loss in losses:
            _report_loss(lexicon, stale, loss)
        return lexicon

    def _read_source(self, path: Path | None) -> list[Lexicon]:
        with suppress(FormatError, OSError):
            if path is None:
                return read_starter([settings.STARTER_FOLDER])
            if path.is_file():
                return read_wordnets(path, self._princeton)
        return []


def _possible_sources(stale: Release) -> Iterator[Path | None]:
    """The files that its import was given, and then None for NLTK's corpora."""
    arguments = stale.job.arguments if stale.job else {}
    yield from map(Path, arguments.get("paths", ()))
    yield from (Path(default_storage.path(name)) for name, _shown in arguments.get("files", ()))
    yield None


def _report_loss(lexicon: Lexicon, stale: Release, loss: str) -> None:
    lexicon.report(NOT_RECOVERED, f"import {stale.file_name} again for {loss}")


def _from_rows(stale: Release) -> Lexicon:
    about = stale.metadata
    lexicon = Lexicon(stale.lexicon_id, about["label"], about["language"], stale.version, "", about)
    stored = {field.name for field in Synset._meta.fields} - {"id"}
    columns = [field.name for field in fields(SynsetRecord) if field.name in stored]
    rows = Synset.objects.filter(release=stale).order_by("pk").values("key", *columns)
    lexicon.synsets = [SynsetRecord(row.pop("key"), **row) for row in rows]
    lexicon.relations = file_relations(stale.pk)
    return lexicon


def corrected_ids(stale: Release, lexicon: Lexicon) -> Succession:
    """Both are one file, so nothing is in doubt: an id was at most trimmed, or `-s` became `-a`."""
    old, new = set(synset_keys(stale)), {synset.id for synset in lexicon.synsets}
    added, moved = new - old, {}
    for key in sorted(old - new):
        if (corrected := princeton_key(key) if stale.format == "tab" else key.strip()) in added:
            moved[key] = corrected
            added.remove(corrected)
    return Succession(moved=moved, gone=old - new - moved.keys(), added=added)
