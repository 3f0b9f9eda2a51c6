"""WN-LMF 1.0 to 1.4, and Arabic WordNet's own dialect, to records."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lexreview.formats import awn, checks
from lexreview.formats.records import (
    GAP_NOTE,
    FormatError,
    Lexicon,
    Princeton,
    SynsetRecord,
    princeton_key,
)
from lexreview.formats.text import decode, xml_encoding
from lexreview.formats.xml_events import Attributes, Events

LONGEST_ID = 500
MOST_FORMS = 1000
_IDENTITY = ("id", "label", "language", "version")
_SYNSETS = ("Synset", "ExternalSynset")


@dataclass(slots=True)
class _Entry:
    id: str
    external: bool = False
    lemma: str = ""
    pos: str = ""
    forms: tuple[tuple[str, str], ...] = ()
    """(`root` or `plural`, the form) pairs."""


@dataclass
class _Draft:
    """A lexicon's parts in the file's order, before its references are followed."""

    lexicon: Lexicon
    line: int
    is_extension: bool = False
    senses: list[tuple[str, _Entry, str, int]] = field(default_factory=list)
    """(sense id, entry, synset id, line)."""
    sense_targets: list[tuple[str, int]] = field(default_factory=list)
    relations: list[checks.Written] = field(default_factory=list)
    members: dict[str, str] = field(default_factory=dict)
    princeton: dict[str, str] = field(default_factory=dict)
    gaps: set[str] = field(default_factory=set)


class _Reader:
    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self.draft = _Draft(Lexicon("", "", "", "", ""), 0)
        self.entry, self.form = _Entry(""), ""
        self.synset = SynsetRecord("", "")
        self.synset_lines: dict[str, int] = {}
        self.other_ids: set[str] = set()
        self.events = Events(
            "LexicalResource",
            {
                "Lexicon": self.on_lexicon,
                "LexiconExtension": self.on_lexicon,
                "Extends": self.on_extends,
                "LexicalEntry": self.on_entry,
                "ExternalLexicalEntry": self.on_external_entry,
                "Lemma": self.on_lemma,
                "Form": self.on_form,
                "Tag": self.on_tag,
                "WordForm": self.on_word_form,
                "Sense": self.on_sense,
                "ExternalSense": lambda attributes: self.other_ids.add(attributes["id"]),
                "SenseRelation": self.on_sense_relation,
                "Synset": self.on_synset,
                "ExternalSynset": self.on_external_synset,
                "Definition": self.on_definition,
                "Example": self.on_example,
                "Statement": self.on_statement,
                "SynsetRelations": self.on_relations,
                "SynsetRelation": self.on_relation,
                "MonolingualExternalRef": self.on_external_reference,
            },
        )
        self.parser, self.open = self.events.parser, self.events.open

    def require_inside(self, *parents: str) -> None:
        """Else it would be read as a part of whatever came before it."""
        if (parent := self.open[-2]) not in parents:
            cause = f"a <{self.open[-1]}> stands inside <{parent}>, not in a <{parents[0]}>"
            self.events.refuse(cause)

    def on_lexicon(self, attributes: Attributes) -> None:
        self.require_inside("LexicalResource")
        lexicon_id, label, language, version = (attributes.get(key, "") for key in _IDENTITY)
        metadata = {
            key: value
            for key, value in attributes.items()
            if key not in _IDENTITY and not key.startswith("xml")
        }
        lexicon = Lexicon(lexicon_id, label, language, version, "lmf", metadata)
        line = self.parser.CurrentLineNumber
        self.draft = _Draft(lexicon, line, is_extension=self.open[-1] == "LexiconExtension")
        self.drafts.append(self.draft)
        if "languageCoding" in attributes:
            self.mark_awn()

    def mark_awn(self) -> None:
        self.draft.lexicon.format = "awn"

    def on_extends(self, attributes: Attributes) -> None:
        base = attributes.get("ref") or attributes["id"]
        self.draft.lexicon.extends = base, attributes["version"]

    def note_id(self, identifier: str) -> None:
        if identifier and identifier in self.other_ids:
            message = f"the id {identifier} is used twice"
            self.draft.lexicon.report("repeated_id", message, self.parser.CurrentLineNumber)
        self.other_ids.add(identifier)

    def on_entry(self, attributes: Attributes) -> None:
        self.entry = _Entry(attributes.get("id", ""))
        self.note_id(self.entry.id)

    def on_external_entry(self, attributes: Attributes) -> None:
        self.entry = _Entry(attributes["id"], external=True)

    def on_lemma(self, attributes: Attributes) -> None:
        entry = self.entry
        entry.lemma, entry.pos = attributes["writtenForm"], attributes.get("partOfSpeech", "")
        self.draft.lexicon.entries[entry.id] = entry.lemma

    def on_form(self, attributes: Attributes) -> None:
        self.form = attributes.get("writtenForm", "")

    def on_tag(self, _attributes: Attributes) -> None:
        if self.open[-2] == "Form":
            self.events.read_text(self.keep_form)

    def on_word_form(self, attributes: Attributes) -> None:
        self.mark_awn()
        self.on_form(attributes)
        self.keep_form(attributes.get("formType", ""))

    def keep_form(self, label: str) -> None:
        if self.form.strip() and (kind := awn.form_kind(label)):
            self.entry.forms += ((kind, self.form),)
            if len(self.entry.forms) > MOST_FORMS:
                self.events.refuse(f"an entry has more than the limit of {MOST_FORMS:,} forms")

    def on_sense(self, attributes: Attributes) -> None:
        sense_id = attributes.get("id", "")
        self.note_id(sense_id)
        line = self.parser.CurrentLineNumber
        self.draft.senses.append((sense_id, self.entry, attributes.get("synset", ""), line))

    def on_sense_relation(self, attributes: Attributes) -> None:
        target = attributes.get("target", "")
        self.draft.sense_targets.append((target, self.parser.CurrentLineNumber))

    def on_synset(self, attributes: Attributes) -> None:
        synset_id, ili = attributes["id"], attributes.get("ili", "").strip()
        self.require_inside("Lexicon", "LexiconExtension")
        if not synset_id:
            self.events.refuse("a <Synset> has an empty id")
        if len(synset_id) > LONGEST_ID or len(ili) > LONGEST_ID:
            self.events.refuse(f"a synset's id or ILI is over the limit of {LONGEST_ID} characters")
        if first := self.synset_lines.get(synset_id):
            self.events.refuse(f"the synset id {synset_id} is used twice, first on line {first}")
        self.synset_lines[synset_id] = self.parser.CurrentLineNumber
        self.synset = SynsetRecord(
            synset_id,
            attributes.get("partOfSpeech", ""),
            "" if ili == "in" else ili,
            lexfile=attributes.get("lexfile") or attributes.get("dc:subject", ""),
        )
        self.draft.lexicon.synsets.append(self.synset)
        if attributes.get("note") == GAP_NOTE:
            self.draft.gaps.add(synset_id)
        if " " in (members := attributes.get("members", "")):
            self.draft.members[synset_id] = members

    def on_external_synset(self, attributes: Attributes) -> None:
        self.require_inside("LexiconExtension", "Lexicon")
        self.synset = SynsetRecord(attributes["id"], "")
        self.draft.lexicon.external.append(self.synset)

    def on_definition(self, attributes: Attributes) -> None:
        if "gloss" in attributes:
            _keep_text(self.synset.definitions, attributes["gloss"])
        elif self.open[-2] in _SYNSETS:
            self.events.read_text(lambda text: _keep_text(self.synset.definitions, text))

    def on_example(self, _attributes: Attributes) -> None:
        if self.open[-2] in _SYNSETS:
            self.events.read_text(lambda text: _keep_text(self.synset.examples, text))

    def on_statement(self, attributes: Attributes) -> None:
        _keep_text(self.synset.examples, attributes.get("example", ""))

    def on_relations(self, _attributes: Attributes) -> None:
        self.require_inside(*_SYNSETS)
        self.mark_awn()

    def on_relation(self, attributes: Attributes) -> None:
        self.require_inside(*_SYNSETS, "SynsetRelations")
        target = attributes.get("target")
        if target is None and (target := attributes.get("targets")) is not None:
            self.mark_awn()
        kind, line = attributes.get("relType", ""), self.parser.CurrentLineNumber
        self.draft.relations.append((self.synset.id, kind, target or "", line))

    def on_external_reference(self, attributes: Attributes) -> None:
        self.mark_awn()
        system = attributes.get("externalSystem", "").strip().upper()
        if system == "PWN30" and not {"LexicalEntry", "Sense"} & set(self.open):
            reference = attributes.get("externalReference", "").strip()
            self.draft.princeton.setdefault(self.synset.id, princeton_key(reference))


def _keep_text(texts: list[str], text: str) -> None:
    if text := text.strip():
        texts.append(text)


def read_lmf(
    data: bytes, princeton: Princeton | None, progress: Callable[[float], None]
) -> list[Lexicon]:
    """With no `princeton`, the links of Arabic WordNet's dialect are not followed."""
    encoding = xml_encoding(data)
    text = decode(data, encoding)
    reader = _Reader()
    reader.events.parse(text, progress)
    if not reader.synset_lines and not any(draft.is_extension for draft in reader.drafts):
        reader.events.refuse("not a wordnet: it holds no <Lexicon> with a <Synset>")
    for draft in reader.drafts:
        if draft.lexicon.format == "awn":
            _translate_awn(draft, reader.synset_lines, princeton)
        draft.lexicon.document = data
        _check_identity(draft)
        _check_prologue(draft.lexicon, text, encoding, reader.events)
        _follow_references(draft, reader)
    return [draft.lexicon for draft in reader.drafts]


def _check_identity(draft: _Draft) -> None:
    lexicon = draft.lexicon
    if not lexicon.id:
        raise FormatError(f"line {draft.line}: the <Lexicon> has no id")
    # It becomes a part of page addresses and file names.
    is_plain = lexicon.id.isprintable() and lexicon.id.strip(". ") and "/" not in lexicon.id
    if not is_plain or len(lexicon.id) > LONGEST_ID:
        raise FormatError(f"line {draft.line}: the lexicon's id {lexicon.id[:60]!r} is no XML name")
    if draft.is_extension and not lexicon.extends:
        raise FormatError(f"line {draft.line}: the extension {lexicon.id} has no <Extends>")
    lexicon.label = lexicon.label or lexicon.id
    lexicon.language = lexicon.language or "und"


def _check_prologue(lexicon: Lexicon, text: str, encoding: str, events: Events) -> None:
    if text.startswith("\ufeff"):
        lexicon.report("byte_order_mark", "the file starts with a byte order mark", 1)
    if encoding not in ("utf-8", "utf8"):
        lexicon.report("encoding", f"the file is in {encoding.upper()}, not UTF-8", 1)
    if "\r\n" in text[:4096]:
        lexicon.report("line_endings", "lines end in CRLF", 1)
    if lexicon.format == "awn":
        return
    if not events.doctype:
        lexicon.report("doctype", "there is no DOCTYPE that names a WN-LMF version", 1)
    elif "://" not in events.doctype:
        lexicon.report("doctype", f"the DOCTYPE is relative: {events.doctype}", events.doctype_line)


def _translate_awn(draft: _Draft, lines: dict[str, int], princeton: Princeton | None) -> None:
    lexicon = draft.lexicon
    lexicon.id = lexicon.id or awn.DEFAULT_ID
    lexicon.language = lexicon.language or "arb"
    lexicon.version = lexicon.version or "1"
    draft.relations = [
        (source, awn.relation_type(kind), target, line)
        for source, kind, targets, line in draft.relations
        for target in awn.targets(targets, lines)
    ]
    ilis = princeton() if princeton and draft.princeton else {}
    if princeton and draft.princeton and not ilis:
        lexicon.report("no_princeton", "import Princeton WordNet 3.0, then this file again")
    for synset in lexicon.synsets:
        synset.pos = synset.pos or awn.part_of_speech(synset.id)
        if ilis and (key := draft.princeton.get(synset.id)):
            synset.ili = ilis.get(key, "")
            if not synset.ili:
                message = f"{synset.id} links to {key}, which WordNet 3.0 lacks"
                lexicon.report("unknown_offset", message, lines[synset.id])


def _follow_references(draft: _Draft, reader: _Reader) -> None:
    lexicon = draft.lexicon
    synsets = {synset.id: synset for synset in (*lexicon.external, *lexicon.synsets)}
    held: dict[str, list[tuple[str, _Entry]]] = {}
    for sense_id, entry, synset_id, line in draft.senses:
        if synset_id not in synsets:
            message = f"the sense {sense_id} of {entry.lemma} names {synset_id}, which is not here"
            lexicon.report("dangling_sense", message, line)
        elif entry.external:
            lexicon.external_senses.append((entry.id, synset_id))
        else:
            held.setdefault(synset_id, []).append((sense_id, entry))
            if entry.forms:
                lexicon.form_owners.update((entry.lemma, form) for _, form in entry.forms)
    for synset_id, senses in held.items():
        _fill(synsets[synset_id], senses, draft.members.get(synset_id, ""))
    for target, line in draft.sense_targets:
        if target not in reader.other_ids and target not in reader.synset_lines:
            lexicon.report("dangling_sense", f"a sense relation aims at the unknown {target}", line)
    checks.settle_relations(lexicon, draft.relations, synsets)
    if draft.gaps:
        _set_gaps_aside(draft, reader.synset_lines)
    checks.check_synsets(lexicon, reader.synset_lines)


def _set_gaps_aside(draft: _Draft, lines: dict[str, int]) -> None:
    """Unless the maintainer has since given them a word or a relation."""
    lexicon = draft.lexicon
    related = {end for source, _, target in lexicon.relations for end in (source, target)}
    synsets, lexicon.synsets = lexicon.synsets, []
    for synset in synsets:
        if synset.id in draft.gaps and not synset.lemmas and synset.id not in related:
            lexicon.keep_gap(synset, lines[synset.id])
        else:
            lexicon.synsets.append(synset)


def _fill(synset: SynsetRecord, senses: list[tuple[str, _Entry]], members: str) -> None:
    if members:
        # `members` lists sense ids in OMW's files, and entry ids in Open English WordNet's.
        place = {member: index for index, member in enumerate(members.split())}
        senses.sort(key=lambda sense: place.get(sense[0], place.get(sense[1].id, len(place))))
    synset.pos = synset.pos or senses[0][1].pos
    synset.lemmas = list({entry.lemma: None for _, entry in senses if entry.lemma.strip()})
    if forms := {form: None for _, entry in senses for form in entry.forms}:
        synset.roots = [form for kind, form in forms if kind == "root"]
        synset.plurals = [form for kind, form in forms if kind == "plural"]
