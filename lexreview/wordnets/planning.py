"""Which releases an import makes: what is new, and which extensions lie on which base."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lexreview.formats.extensions import apply_extension, restore_ids
from lexreview.formats.lmf_reader import read_lmf
from lexreview.formats.lmf_writer import write_lmf
from lexreview.formats.reading import naming
from lexreview.formats.records import FormatError, Lexicon
from lexreview.wordnets import originals
from lexreview.wordnets.models import Release, Synset, Wordnet
from lexreview.wordnets.originals import Stored


@dataclass
class Plan:
    lexicon: Lexicon
    """With its extensions applied."""
    previous: Release | None
    original: Stored
    extensions: list[dict[str, str]] = field(default_factory=list)


@dataclass
class Plans:
    releases: list[Plan] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A sentence for each lexicon that cannot be imported, beside others that can."""


def plan_import(lexicons: Sequence[Lexicon]) -> Plans:
    """Raises FormatError, before anything is stored, if none of the lexicons can be used."""
    live = Wordnet.objects.live().select_related("release")
    current = {wordnet.key: wordnet.release for wordnet in live if wordnet.release}
    plans, bases = Plans(), {}
    for lexicon in (lexicon for lexicon in lexicons if not lexicon.extends):
        if not lexicon.synsets:
            plans.skipped.append(f"{lexicon.file_name}: {lexicon.id} has no synsets of its own")
        elif _is_current(lexicon, current.get(lexicon.id)):
            plans.unchanged.append(lexicon.id)
        else:
            bases[lexicon.id] = lexicon
    arriving = _sort_extensions(lexicons, bases, current, plans)
    if not (bases or arriving or plans.unchanged):
        raise FormatError("; ".join(plans.skipped))

    drafts = []
    for key in bases | arriving:
        base, previous = bases.get(key) or read_release(current[key]), current.get(key)
        with naming(base.file_name):
            document = base.document or write_lmf(base)
        if key in bases and previous:
            restore_ids(base, synset_keys(previous))
        drafts.append((base, document, _extend(base, previous, arriving.get(key, []))))

    stored: dict[bytes, Stored] = {}

    def store(data: bytes) -> Stored:
        """Once, though several lexicons share the file."""
        return stored.get(data) or stored.setdefault(data, originals.store("originals", data))

    for base, document, extensions in drafts:
        kept = [
            {"id": x.id, "version": x.version, **store(x.document)._asdict()} for x in extensions
        ]
        plans.releases.append(Plan(base, current.get(base.id), store(document), kept))
    return plans


def synset_keys(release: Release) -> list[str]:
    return list(Synset.objects.filter(release=release).values_list("key", flat=True))


def _is_current(lexicon: Lexicon, release: Release | None) -> bool:
    if release is None or lexicon.digest not in (release.checksum, release.original_checksum):
        return False
    was_unlinked = "no_princeton" in release.report.get("counts", {})
    is_linked_now = was_unlinked and "no_princeton" not in lexicon.finding_counts
    return not is_linked_now and originals.is_intact(originals.original_of(release))


def _sort_extensions(
    lexicons: Sequence[Lexicon],
    bases: dict[str, Lexicon],
    current: dict[str, Release],
    plans: Plans,
) -> dict[str, list[Lexicon]]:
    """The new extensions of each base; the others are noted in `plans`."""
    arriving: dict[str, list[Lexicon]] = {}
    for extension in lexicons:
        if not extension.extends:
            continue
        key, version = extension.extends
        base = bases.get(key) or current.get(key)
        needs = f"{extension.file_name}: {extension.id} extends {key}:{version}"
        if base is None:
            plans.skipped.append(f"{needs}, which must be imported first")
        elif base.version != version:
            plans.skipped.append(f"{needs}, but the version here is {base.version}")
        elif isinstance(base, Release) and any(
            (had["id"], had["checksum"]) == (extension.id, extension.digest)
            for had in base.extensions
        ):
            plans.unchanged.append(extension.id)
        else:
            arriving.setdefault(key, []).append(extension)
    return arriving


def _extend(base: Lexicon, previous: Release | None, arriving: list[Lexicon]) -> list[Lexicon]:
    """Apply the earlier extensions that still fit, then the new ones, and return them all."""
    applied, replaced = [], {extension.id for extension in arriving}
    for extension in _stored_extensions(previous, replaced):
        taken = {synset.id for synset in base.synsets}
        if extension.extends != (base.id, base.version):
            base.report("extension_dropped", f"{extension.id} was made for another version")
        elif any(synset.id in taken for synset in extension.synsets):
            base.report("extension_dropped", f"the file now has synsets of {extension.id}")
        else:
            apply_extension(base, extension)
            applied.append(extension)
    for extension in arriving:
        with naming(extension.file_name):
            apply_extension(base, extension)
    return applied + arriving


def _stored_extensions(release: Release | None, except_ids: set[str]) -> Iterator[Lexicon]:
    for kept in release.extensions if release else []:
        if kept["id"] not in except_ids:
            yield _read(Stored(kept["file"], kept["checksum"]), kept["id"])


def _read(stored: Stored, lexicon_id: str) -> Lexicon:
    lexicons = read_lmf(originals.read_stored(stored), None, lambda share: None)
    return next(lexicon for lexicon in lexicons if lexicon.id == lexicon_id)


def read_release(release: Release) -> Lexicon:
    """A release as its stored file has it, without its extensions."""
    lexicon = _read(originals.original_of(release), release.lexicon_id)
    ilis = dict(Synset.objects.filter(release=release).values_list("key", "ili"))
    restore_ids(lexicon, ilis)
    if release.format == "awn":
        for synset in lexicon.synsets:
            synset.ili = ilis[synset.id]
    lexicon.format, lexicon.digest = release.format, release.checksum
    lexicon.file_name = release.file_name
    return lexicon
