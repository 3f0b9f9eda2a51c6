"""An export's contents as a file, with the checks of what was written."""

from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from lexreview.errors import Refusal
from lexreview.exports.contents import Contents
from lexreview.exports.models import Kind
from lexreview.formats.editing import heading, merging, validation, wn_obstacles
from lexreview.formats.editing.document import Document
from lexreview.formats.editing.insertion import insert
from lexreview.formats.editing.merging import Extension
from lexreview.formats.editing.validation import Check, Selection
from lexreview.formats.encoding.markup import xml_name
from lexreview.formats.records import Addition, FormatError, Lexicon
from lexreview.formats.writing.lmf_writer import write_extension, write_lmf
from lexreview.imports.planning.plans import read_release
from lexreview.wordnets import originals
from lexreview.wordnets.models import Release
from ntnmodel.records import Progress
from ntnmodel.relations.types import canonical

READING, WRITING, CHECKING = "Reading the wordnet", "Writing the file", "Checking the file"
_UNFOLLOWED = (
    *("dangling_target", "dangling_sense", "unknown_relation", "repeated_id", "no_confidence"),
)
"""The findings of an import that left some reference in the file unfollowed."""


@dataclass(frozen=True)
class Written:
    kind: Kind
    """Not that which was asked for, where another says the same or alone can hold everything."""
    document: Document
    version: str
    selection: Selection
    checks: list[Check]
    loads_on: str = ""
    """The `id:version` that it extends or requires."""
    wn_obstacles: tuple[str, ...] = ()
    for_wn: bytes = b""
    """Where there are obstacles, the same without them."""


def write(contents: Contents, kind: Kind, with_inherited: bool, progress: Progress) -> Written:
    progress(READING, 0)
    if kind == Kind.EXTENSION:
        return _extension(contents, progress)
    whole = _Whole(contents, with_inherited, progress, is_base=kind == Kind.BASE)
    return whole.as_it_came() if kind == Kind.WHOLE else whole.converted()


def _original(release: Release) -> Document:
    data = originals.read_stored(originals.original_of(release))
    return Document(data, "awn" if release.format == "awn" else "lmf")


def _specifier(release: Release) -> heading.Specifier:
    """As `wn` knows it."""
    name = release.lexicon_id
    return name if release.format == "lmf" else xml_name(name), release.version


def _extension(contents: Contents, progress: Progress) -> Written:
    release = contents.release
    base = _original(release)
    progress(WRITING, 0)
    selection = validation.select(base, contents.accepted, in_place=False)
    selection.left_out += contents.left_out
    written_id = xml_name if base.dialect == "awn" else base.written_id
    label, language = release.metadata["label"], release.metadata["language"]
    described = Lexicon(
        release.lexicon_id, label, language, release.version, release.format, release.metadata
    )
    data = write_extension(described, selection.added, written_id)
    progress(CHECKING, 0)
    checks = _passed(validation.check_extension(data, selection.added, base, written_id))
    result, loads_on = Document(data, "lmf"), ":".join(_specifier(release))
    version = result.lexicons[0].attributes["version"]
    return Written(Kind.EXTENSION, result, version, selection, checks, loads_on)


class _Whole:
    """A base is the release's own file alone, under its own version."""

    def __init__(
        self, contents: Contents, with_inherited: bool, progress: Progress, is_base: bool
    ) -> None:
        self.release = release = contents.release
        self.progress, self.is_base = progress, is_base
        self.wanted = [] if is_base else contents.accepted
        self.left_out = [] if is_base else contents.left_out
        stored = {} if is_base else originals.extensions_of(release)
        self.extensions = [Extension.read(originals.read_stored(stored[x]), x) for x in stored]
        self.required = None
        if with_inherited:
            self.wanted = _joined(self.wanted, contents.inherited())
        elif contents.reference and not (is_base and release.format == "lmf"):
            self.required = _specifier(contents.reference)

    def as_it_came(self) -> Written:
        if self.release.format == "awn":
            return self._in_dialect()
        written = self._written(_original(self.release))
        obstacles = self._obstacles(written.document)
        had = self._obstacles_of_sources() if obstacles else []
        passed = _passed([Check("wn_loads", [code for code in obstacles if code not in had])])
        if obstacles:
            return _beside(written, obstacles, self._mended(written))
        return replace(written, checks=written.checks + passed)

    def converted(self) -> Written:
        written = self._written(self._as_lmf())
        mended = self._mended(written)
        is_converted = self.release.format == "awn" or mended.document.data != written.document.data
        kind = Kind.CONVERTED if is_converted else Kind.WHOLE
        return replace(mended, kind=Kind.BASE if self.is_base else kind)

    def _in_dialect(self) -> Written:
        """Arabic WordNet's dialect has no Requires, and takes only an extension's relations."""
        for_wn = self.converted()
        if not all(extension.has_relations_only for extension in self.extensions):
            return for_wn
        source = _original(self.release)
        for extension in self.extensions:
            self.wanted = _joined(self.wanted, _as_additions(extension, source))
        self.extensions, self.required = [], None
        return _beside(self._written(source), ["dialect"], for_wn)

    def _as_lmf(self) -> Document:
        if self.release.format != "awn":
            return _original(self.release)
        try:
            return Document(write_lmf(read_release(self.release)), "lmf")
        except FormatError as error:
            raise Refusal(str(error)) from error

    def _written(self, source: Document) -> Written:
        self.progress(WRITING, 0)
        release, name = self.release, self.release.lexicon_id
        merged = self._merged(source)
        base = heading.requiring(merged, name, self.required) if self.required else merged
        is_extended = merged is not source and any(
            extension.document.data != source.data for extension in self.extensions
        )
        # The maintainer's file is changed by a Requires; one that was written here is not theirs.
        is_changed = is_extended or (base is not merged and release.format == "lmf")
        selection = validation.select(base, self.wanted)
        selection.left_out += self.left_out
        is_changed = is_changed or bool(selection.added)
        if is_changed:
            del source, merged
            result = heading.with_own_version(insert(base, selection.added), name, release.version)
        else:
            result = base = base if merged is source else source

        self.progress(CHECKING, 0)
        checks = _passed(validation.check_whole(base, result, selection.added))
        version = result.lexicon(name).attributes.get("version", release.version)
        if is_changed:
            checks += self._check_changes(result, version)
        if self.required:
            is_named = self.required in heading.required_by(result, name)
            checks.append(Check("requires", [] if is_named else ["Requires is missing"]))
        loads_on = ":".join(self.required or ())
        return Written(Kind.WHOLE, result, version, selection, _passed(checks), loads_on)

    def _merged(self, document: Document) -> Document:
        for extension in self.extensions:
            document = merging.merged(document, self.release.lexicon_id, extension)
        return document

    def _check_changes(self, result: Document, version: str) -> list[Check]:
        is_own = version != self.release.version
        checks = [Check("own_version", [] if is_own else [f"the version is still {version}"])]
        if self.extensions:
            name = self.release.lexicon_id
            lost = [x for each in self.extensions for x in merging.missing_from(result, name, each)]
            checks.append(Check("extensions", lost))
        return checks

    def _may_dangle(self, document: Document) -> bool:
        """The import's findings are of this lexicon alone."""
        found = self.release.report.get("counts", {})
        return any(code in found for code in _UNFOLLOWED) or len(document.lexicons) > 1

    def _obstacles(self, document: Document) -> list[str]:
        return wn_obstacles.obstacles(document, self._may_dangle(document))

    def _obstacles_of_sources(self) -> list[str]:
        source = _original(self.release)
        of_extensions = self._obstacles(self._merged(source)) if self.extensions else []
        return self._obstacles(source) + of_extensions

    def _mended(self, written: Written) -> Written:
        document = wn_obstacles.mended(written.document, self._may_dangle(written.document))
        check = Check("wn_loads", self._obstacles(document))
        return replace(written, document=document, checks=_passed([*written.checks, check]))


def _as_additions(extension: Extension, base: Document) -> list[Addition]:
    """Its relations, between the ids that the base had before it was converted."""
    first = {xml_name(synset_id): synset_id for synset_id in base.synset_ids}
    edges = {
        canonical(first[source], kind, first[target])
        for source, kind, target in extension.relations()
        if source in first and target in first and source != target
    }
    return [Addition(edge, source=extension.element.id) for edge in sorted(edges)]


def _joined(first: list[Addition], others: list[Addition]) -> list[Addition]:
    taken = {addition.edge for addition in first}
    return first + [addition for addition in others if addition.edge not in taken]


def _beside(written: Written, obstacles: list[str], for_wn: Written) -> Written:
    return replace(written, wn_obstacles=tuple(obstacles), for_wn=for_wn.document.data)


def _passed(checks: list[Check]) -> list[Check]:
    if faults := [f"{check.code}: {fault}" for check in checks for fault in check.faults]:
        message = _("The export failed its checks and was not kept: %(faults)s")
        raise Refusal(message % {"faults": "; ".join(faults[:5])})
    return checks
