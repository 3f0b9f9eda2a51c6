"""Which releases an import makes: what is new, and which extensions lie on which base."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

from lexreview.formats.reading.any_file import naming
from lexreview.formats.reading.extensions import apply_extension, restore_ids
from lexreview.formats.reading.lmf_reader import read_kept
from lexreview.formats.records import FormatError, Lexicon
from lexreview.formats.vocabulary.versions import without_suffix
from lexreview.formats.writing.lmf_writer import write_lmf
from lexreview.imports.planning.destinations import destination
from lexreview.wordnets import originals
from lexreview.wordnets.models import Release, Synset, Wordnet
from lexreview.wordnets.originals import Stored


@dataclass
class Plan:
    key: str
    """Of the wordnet."""
    lexicon: Lexicon
    """With its extensions applied."""
    previous: Release | None
    original: Stored
    extensions: list[dict[str, str]] = field(default_factory=list)

    @property
    def consent(self) -> str:
        """What a yes is given to: these files over this release, and nothing else."""
        files = [self.lexicon.digest, *(extension["checksum"] for extension in self.extensions)]
        return " ".join([str(self.previous.pk if self.previous else 0), *files])


@dataclass
class Plans:
    releases: list[Plan] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """A sentence for each lexicon that cannot be imported, beside others that can."""


def plan_import(lexicons: Sequence[Lexicon], keys: Mapping[str, str]) -> Plans:
    """Raises FormatError, before anything is stored, if none of the lexicons can be used.

    `keys` has the wordnet that an admin chose for an id in the files.
    """
    current = live_releases()
    chosen = {x.id: destination(x, current) for x in lexicons if not x.extends} | dict(keys)
    plans = Plans()
    bases: dict[str, Lexicon] = {}
    for lexicon in (lexicon for lexicon in lexicons if not lexicon.extends):
        key = chosen[lexicon.id]
        if not lexicon.synsets:
            plans.skipped.append(f"{lexicon.file_name}: {lexicon.id} has no synsets of its own")
        elif is_current(lexicon, current.get(key)):
            plans.unchanged.append(key)
        elif bases.setdefault(key, lexicon) is not lexicon:
            raise FormatError(f"{bases[key].id} and {lexicon.id} cannot both be {key}")
    extensions = [
        (chosen.get(x.base_id) or destination(x, current), x) for x in lexicons if x.extends
    ]
    arriving = _sort_extensions(extensions, bases, current, plans)
    if not (bases or arriving or plans.unchanged):
        raise FormatError("; ".join(plans.skipped))

    drafts = []
    for key in bases | arriving:
        base, previous = bases.get(key) or read_release(current[key]), current.get(key)
        with naming(base.file_name):
            document = base.document or write_lmf(base)
        if key in bases and previous:
            restore_ids(base, synset_keys(previous))
        drafts.append((key, base, document, extend(base, previous, arriving.get(key, []))))

    @cache
    def store(data: bytes) -> Stored:
        """Once, though several lexicons share the file."""
        originals.put_back(data)
        return originals.store("originals", data)

    for key, base, document, applied in drafts:
        kept = [{"id": x.id, "version": x.version, **store(x.document)._asdict()} for x in applied]
        plans.releases.append(Plan(key, base, current.get(key), store(document), kept))
    return plans


def live_releases() -> dict[str, Release]:
    """By the wordnet's key."""
    live = Wordnet.objects.live().select_related("release")
    return {wordnet.key: wordnet.release for wordnet in live if wordnet.release}


def synset_keys(release: Release) -> list[str]:
    return list(Synset.objects.filter(release=release).values_list("key", flat=True))


def is_current(lexicon: Lexicon, release: Release | None) -> bool:
    if release is None or lexicon.digest not in (release.checksum, release.original_checksum):
        return False
    was_unlinked = "no_princeton" in release.report.get("counts", {})
    is_linked_now = was_unlinked and "no_princeton" not in lexicon.finding_counts
    return not is_linked_now and originals.is_intact(originals.original_of(release))


def _sort_extensions(
    extensions: Sequence[tuple[str, Lexicon]],
    bases: dict[str, Lexicon],
    current: dict[str, Release],
    plans: Plans,
) -> dict[str, list[Lexicon]]:
    """The new extensions of each base; the others are noted in `plans`."""
    arriving: dict[str, list[Lexicon]] = {}
    for key, extension in extensions:
        named, version = extension.extends or ("", "")
        base = bases.get(key) or current.get(key)
        needs = f"{extension.file_name}: {extension.id} extends {named}:{version}"
        if base is None:
            plans.skipped.append(f"{needs}, which must be imported first")
        elif without_suffix(base.version) != without_suffix(version):
            plans.skipped.append(f"{needs}, but the version here is {base.version}")
        elif isinstance(base, Release) and _has_extension(base, extension):
            plans.unchanged.append(extension.id)
        else:
            arriving.setdefault(key, []).append(extension)
    return arriving


def _has_extension(release: Release, extension: Lexicon) -> bool:
    had = originals.extensions_of(release).get(extension.id)
    return had is not None and had.checksum == extension.digest and originals.is_intact(had)


def extend(base: Lexicon, previous: Release | None, arriving: list[Lexicon]) -> list[Lexicon]:
    """Apply the earlier extensions that still fit, then the new ones, and return them all."""
    applied, replaced = [], {extension.id for extension in arriving}
    for extension in _stored_extensions(previous, replaced):
        taken = {synset.id for synset in (*base.synsets, *base.gaps)}
        own = {synset.id for synset in (*extension.synsets, *extension.gaps)}
        version = without_suffix(base.version)
        if own and own <= taken and version != base.version:
            continue  # It is an export, and a whole one holds its extensions.
        if not extension.extends or without_suffix(extension.extends[1]) != version:
            base.report("extension_dropped", f"{extension.id} was made for another version")
        elif own & taken:
            base.report("extension_dropped", f"the file now has synsets of {extension.id}")
        else:
            apply_extension(base, extension)
            applied.append(extension)
    for extension in arriving:
        with naming(extension.file_name):
            apply_extension(base, extension)
    return applied + arriving


def _stored_extensions(release: Release | None, except_ids: set[str]) -> Iterator[Lexicon]:
    for key, stored in originals.extensions_of(release).items() if release else []:
        if key in except_ids:
            continue
        if not originals.is_intact(stored):
            raise FormatError(f"the stored extension {key} is missing or damaged; import it too")
        yield read_kept(originals.read_stored(stored), key)


def read_release(release: Release) -> Lexicon:
    """A release as its stored file has it, without its extensions."""
    lexicon = read_kept(originals.read_stored(originals.original_of(release)), release.lexicon_id)
    restore_from_rows(lexicon, release)
    lexicon.format, lexicon.digest = release.format, release.checksum
    lexicon.file_name = release.file_name
    return lexicon


def restore_from_rows(lexicon: Lexicon, release: Release) -> None:
    """What the stored file does not tell: the first ids, and the ILIs that were looked up."""
    rows = Synset.objects.filter(release=release).values_list("key", "ili")
    ilis = {key.strip(): ili for key, ili in rows}
    restore_ids(lexicon, ilis)
    if release.format == "awn":
        for synset in lexicon.synsets:
            synset.ili = synset.ili or ilis.get(synset.id, "")
