"""WN-LMF 1.0 to 1.4, and Arabic WordNet's own dialect, to records."""

from collections.abc import Callable
from functools import partial

from lexreview.formats.encoding.decoding import decode, xml_encoding
from lexreview.formats.encoding.markup import ZERO
from lexreview.formats.encoding.xml_events import Attributes, Events
from lexreview.formats.reading.lmf_draft import Draft, Entry, follow_references
from lexreview.formats.records import (
    GAP_NOTE,
    FormatError,
    Lexicon,
    Princeton,
    SenseRecord,
    SynsetRecord,
    princeton_key,
)
from lexreview.formats.vocabulary import awn
from lexreview.formats.vocabulary.language_codes import is_foreign

LONGEST_ID = 500
MOST_FORMS = 1000
MOST_VARIANTS = 100
"""Some files list every inflection. Further ones stay in the file, but are not searched."""
_IDENTITY = ("id", "label", "language", "version")
_SYNSETS = ("Synset", "ExternalSynset")
_SENSES = ("Sense", "ExternalSense", "SenseRelations")


def _id(attributes: Attributes, name: str = "id") -> str:
    """Trimmed, as a parser that reads the DTD has it."""
    return attributes.get(name, "").strip()


def _is_lexicalized(attributes: Attributes) -> bool:
    return attributes.get("lexicalized", "").strip().lower() not in ("false", "0")


def _dependency(attributes: Attributes) -> tuple[str, str]:
    """WN-LMF 1.4 says `ref` where earlier versions say `id`."""
    return (attributes.get("ref") or attributes["id"]).strip(), attributes["version"]


class _Reader:
    def __init__(self) -> None:
        self.drafts: list[Draft] = []
        self.draft = Draft(Lexicon("", "", "", "", ""), 0)
        self.entry, self.form = Entry(""), ""
        self.sense_id: str | None = ""
        """None inside a sense that is ruled out."""
        self.synset = SynsetRecord("", "")
        self.synset_lines: dict[str, int] = {}
        self.other_ids: set[str] = set()
        self.events = Events(
            "LexicalResource",
            {
                "Lexicon": self.on_lexicon,
                "LexiconExtension": self.on_lexicon,
                "Extends": self.on_extends,
                "Requires": self.on_requires,
                "LexicalEntry": self.on_entry,
                "ExternalLexicalEntry": self.on_external_entry,
                "Lemma": self.on_lemma,
                "Form": self.on_form,
                "Tag": self.on_tag,
                "WordForm": self.on_word_form,
                "Sense": self.on_sense,
                "ExternalSense": self.on_external_sense,
                "SenseRelation": self.on_sense_relation,
                "Synset": self.on_synset,
                "ExternalSynset": self.on_external_synset,
                "Definition": self.on_definition,
                "Example": partial(self.read_text, "example"),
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

    def is_ruled_out(self, attributes: Attributes) -> bool:
        """A confidence of 0 says that the element is wrong. It is reported here."""
        if not (score := attributes.get("confidenceScore")) or not ZERO.fullmatch(score):
            return False
        what = " ".join(filter(None, map(attributes.get, ("id", "relType", "target"))))
        message = f"the <{self.open[-1]}> {what}".strip() + " has a confidence of 0"
        self.draft.lexicon.report("no_confidence", message, self.parser.CurrentLineNumber)
        return True

    def on_lexicon(self, attributes: Attributes) -> None:
        self.require_inside("LexicalResource")
        lexicon_id, label, language, version = (attributes.get(key, "") for key in _IDENTITY)
        metadata = {
            key: value
            for key, value in attributes.items()
            if key not in _IDENTITY and key != "requires" and not key.startswith("xml")
        }
        lexicon = Lexicon(lexicon_id.strip(), label, language, version, "lmf", metadata)
        line = self.parser.CurrentLineNumber
        self.draft = Draft(lexicon, line, is_extension=self.open[-1] == "LexiconExtension")
        self.drafts.append(self.draft)
        if "languageCoding" in attributes:
            self.mark_awn()

    def mark_awn(self) -> None:
        self.draft.lexicon.format = "awn"

    def on_extends(self, attributes: Attributes) -> None:
        self.draft.lexicon.extends = _dependency(attributes)

    def on_requires(self, attributes: Attributes) -> None:
        lexicon = self.draft.lexicon
        lexicon.requires.append(_dependency({"id": "", "version": ""} | attributes))
        lexicon.metadata["requires"] = lexicon.requires

    def note_id(self, identifier: str) -> None:
        if identifier and identifier in self.other_ids:
            message = f"the id {identifier} is used twice"
            self.draft.lexicon.report("repeated_id", message, self.parser.CurrentLineNumber)
        self.other_ids.add(identifier)

    def on_entry(self, attributes: Attributes) -> None:
        self.entry = Entry(_id(attributes), is_ruled_out=self.is_ruled_out(attributes))
        self.note_id(self.entry.id)

    def on_external_entry(self, attributes: Attributes) -> None:
        self.entry = Entry(attributes["id"].strip(), external=True)

    def on_lemma(self, attributes: Attributes) -> None:
        entry = self.entry
        entry.lemma, entry.pos = attributes["writtenForm"], attributes.get("partOfSpeech", "")
        self.draft.lexicon.entries[entry.id] = entry.lemma

    def on_form(self, attributes: Attributes) -> None:
        self.form = attributes.get("writtenForm", "")
        if len(self.entry.forms) < MOST_VARIANTS:
            self.keep_form("variant")

    def on_tag(self, _attributes: Attributes) -> None:
        if self.open[-2] == "Form":
            self.events.read_text(self.label_form)

    def label_form(self, label: str) -> None:
        if kind := awn.form_kind(label):
            if self.entry.forms[-1:] == (("variant", self.form),):
                self.entry.forms = self.entry.forms[:-1]
            self.keep_form(kind)

    def on_word_form(self, attributes: Attributes) -> None:
        self.mark_awn()
        self.on_form(attributes)
        self.label_form(attributes.get("formType", ""))

    def keep_form(self, kind: str) -> None:
        if self.form.strip():
            self.entry.forms += ((kind, self.form),)
            if len(self.entry.forms) > MOST_FORMS:
                self.events.refuse(f"an entry has more than the limit of {MOST_FORMS:,} forms")

    def on_sense(self, attributes: Attributes) -> None:
        self.sense_id = sense_id = _id(attributes)
        self.note_id(sense_id)
        if self.entry.is_ruled_out or self.is_ruled_out(attributes):
            self.sense_id = None
            return
        sense = SenseRecord("", sense_id, self.entry.id, attributes.get("dc:identifier", ""))
        sense.is_lexicalized = _is_lexicalized(attributes)
        line = self.parser.CurrentLineNumber
        self.draft.senses.append((sense, self.entry, _id(attributes, "synset"), line))

    def on_external_sense(self, attributes: Attributes) -> None:
        self.sense_id = attributes["id"].strip()

    def on_sense_relation(self, attributes: Attributes) -> None:
        if self.sense_id is None or self.is_ruled_out(attributes):
            return
        kind, line = attributes.get("relType", ""), self.parser.CurrentLineNumber
        subtype = attributes.get("dc:type", "") if kind == "other" else ""
        target = _id(attributes, "target") or _id(attributes, "targets")
        source = self.sense_id if self.open[-2] in _SENSES else ""
        self.draft.sense_relations.append((source, kind, target, subtype, line))

    def on_synset(self, attributes: Attributes) -> None:
        synset_id, ili = attributes["id"].strip(), _id(attributes, "ili")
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
            is_gap=not _is_lexicalized(attributes),
            line=self.parser.CurrentLineNumber,
        )
        self.draft.lexicon.synsets.append(self.synset)
        if attributes.get("note") == GAP_NOTE:
            self.draft.noted_gaps.add(synset_id)
        if " " in (members := attributes.get("members", "")):
            self.draft.members[synset_id] = members

    def on_external_synset(self, attributes: Attributes) -> None:
        self.require_inside("LexiconExtension", "Lexicon")
        self.synset = SynsetRecord(attributes["id"].strip(), "")
        self.draft.lexicon.external.append(self.synset)

    def on_definition(self, attributes: Attributes) -> None:
        if "gloss" in attributes:
            self.keep_text("definition", attributes, attributes["gloss"])
        else:
            self.read_text("definition", attributes)

    def on_statement(self, attributes: Attributes) -> None:
        self.keep_text("example", attributes, attributes.get("example", ""))

    def read_text(self, kind: str, attributes: Attributes) -> None:
        if self.open[-2] in _SYNSETS and not self.is_ruled_out(attributes):
            self.events.read_text(partial(self.keep_text, kind, attributes))

    def keep_text(self, kind: str, attributes: Attributes, text: str) -> None:
        language = attributes.get("language", "")
        is_own = not (language and is_foreign(language, self.draft.lexicon.language))
        if text := text.strip():
            self.synset.add_text(kind, text, "" if is_own else language)

    def on_relations(self, _attributes: Attributes) -> None:
        self.require_inside(*_SYNSETS)
        self.mark_awn()

    def on_relation(self, attributes: Attributes) -> None:
        self.require_inside(*_SYNSETS, "SynsetRelations")
        target = attributes.get("target")
        if target is None and (target := attributes.get("targets")) is not None:
            self.mark_awn()
        kind, line = attributes.get("relType", ""), self.parser.CurrentLineNumber
        written = self.synset.id, kind, (target or "").strip(), line
        if self.is_ruled_out(attributes):
            return
        if kind == "other" and "target" in attributes:
            self.draft.others.append((written, attributes.get("dc:type", "")))
        else:
            self.draft.relations.append(written)

    def on_external_reference(self, attributes: Attributes) -> None:
        self.mark_awn()
        system = attributes.get("externalSystem", "").strip().upper()
        if system == "PWN30" and not {"LexicalEntry", "Sense"} & set(self.open):
            reference = attributes.get("externalReference", "").strip()
            self.draft.princeton.setdefault(self.synset.id, princeton_key(reference))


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
        follow_references(draft)
    return [draft.lexicon for draft in reader.drafts]


def read_kept(data: bytes, lexicon_id: str) -> Lexicon:
    """One lexicon of a stored file, by the id that it was imported under."""
    lexicons = read_lmf(data, None, lambda share: None)
    named = [x for x in lexicons if x.id == lexicon_id.strip()]
    [lexicon, *_] = named or [x for x in lexicons if not x.has_own_id]
    lexicon.id = lexicon_id
    return lexicon


def _check_identity(draft: Draft) -> None:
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


def _translate_awn(draft: Draft, lines: dict[str, int], princeton: Princeton | None) -> None:
    lexicon = draft.lexicon
    lexicon.language = lexicon.language or "arb"
    lexicon.has_own_id = bool(lexicon.id)
    lexicon.id = lexicon.id or awn.made_id(lexicon.label, lexicon.language)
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
                lexicon.report("unknown_offset", message, synset.line)
