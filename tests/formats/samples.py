"""Small wordnets in each format, and ways to read and check them."""

import io
import tarfile
import tempfile
import zipfile
from contextlib import contextmanager
from pathlib import Path

import wn
from lxml import etree

from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.records import Lexicon, SynsetRecord
from lexreview.formats.writing.lmf_writer import write_lmf
from tests.support import shared

PRINCETON = {"00001000-n": "i1", "00002000-n": "i2", "00003000-n": "i3", "00004000-a": "i4"}

LMF = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="zoo" label="Zoo" language="de" email="" license="CC0" version="1" citation="Zoo 1">
    <LexicalEntry id="w1">
      <Lemma writtenForm="Tier" partOfSpeech="n"/>
      <Sense id="w1-1" synset="animal"/>
    </LexicalEntry>
    <LexicalEntry id="w2">
      <Lemma writtenForm="Köter" partOfSpeech="n"/>
      <Sense id="w2-1" synset="dog"/>
    </LexicalEntry>
    <LexicalEntry id="w3">
      <Lemma writtenForm="Hund" partOfSpeech="n"/>
      <Sense id="w3-1" synset="dog"/>
    </LexicalEntry>
    <LexicalEntry id="w4">
      <Lemma writtenForm="Katze" partOfSpeech="n"/>
      <Sense id="w4-1" synset="cat"/>
    </LexicalEntry>
    <LexicalEntry id="w5">
      <Lemma writtenForm="Pudel" partOfSpeech="n"/>
      <Sense id="w5-1" synset="poodle"/>
    </LexicalEntry>
    <!-- <Synset id="cat" ili=""/> was here -->
    <Synset id="animal" ili="i1" partOfSpeech="n">
      <Definition>ein Lebewesen</Definition>
      <SynsetRelation relType="hyponym" target="dog"/> <!-- Hund -->
    </Synset>
    <Synset id="dog" ili="i2" partOfSpeech="n" members="w3-1 w2-1">
      <SynsetRelation relType="hypernym" target="animal"/>
      <Example>Der Hund bellt &amp; beißt.</Example>
    </Synset>
    <Synset id="cat" ili="i3" partOfSpeech="n">
      <Example>Die Katze schläft.</Example>
    </Synset>
    <Synset id="poodle" ili="i5" partOfSpeech="n"/>
  </Lexicon>
</LexicalResource>
"""

AWN = """\
<?xml version="1.0" encoding="UTF-8"?>
<LexicalResource>
\t<Lexicon languageCoding="ISO 639-3" label="Arabic sample" language="arb" version="2.0">
\t\t<LexicalEntry id="e1">
\t\t\t<Lemma partOfSpeech="n" writtenForm="أَسَد"/>
\t\t\t<Sense id="s1" synset="&gt;asad_n1AR"/>
\t\t\t<WordForm formType="root" writtenForm="أسد"/>
\t\t\t<WordForm formType=" Broken Plural" writtenForm="أُسُود"/>
\t\t\t<WordForm formType="" writtenForm="س"/>
\t\t\t<WordForm formType="root" writtenForm=""/>
\t\t</LexicalEntry>
\t\t<LexicalEntry id="e2">
\t\t\t<Lemma partOfSpeech="n" writtenForm="حَيَوَان"/>
\t\t\t<Sense id="s2" synset="HayawaAn_n1AR"/>
\t\t</LexicalEntry>
\t\t<LexicalEntry id="e3">
\t\t\t<Lemma partOfSpeech="n" writtenForm="ذِئْب"/>
\t\t\t<Sense id="s3" synset="*i}b_n1AR"/>
\t\t</LexicalEntry>
\t\t<Synset id="&gt;asad_n1AR">
\t\t\t<SynsetRelations>
\t\t\t\t<SynsetRelation relType="hypernym" targets="HayawaAn_n1AR"/>
\t\t\t\t<SynsetRelation relType="related_to" targets="*i}b_n1AR"/>
\t\t\t</SynsetRelations>
\t\t\t<MonolingualExternalRefs>
\t\t\t\t<MonolingualExternalRef externalSystem="PWN30" externalReference="00002000-n"/>
\t\t\t</MonolingualExternalRefs>
\t\t</Synset>
\t\t<Synset id="HayawaAn_n1AR">
\t\t\t<MonolingualExternalRefs>
\t\t\t\t<MonolingualExternalRef externalSystem="PWN30" externalReference="00001000-n"/>
\t\t\t</MonolingualExternalRefs>
\t\t</Synset>
\t\t<Synset id="*i}b_n1AR"/>
\t</Lexicon>
</LexicalResource>
"""

TAB = """\
# Sample\tarb\thttps://example.org/\tCC BY 3.0
00001000-n\tarb:lemma\tحَيَوَان
00002000-n\tarb:lemma\tكَلْب
00002000-n\tarb:lemma\tجَرْو
00002000-n\tarb:lemma:root\tجرو
00002000-n\tarb:lemma:brokenPlural\tكِلَاب
00002000-n\tarb:def\t0\tحيوان <أليف>
00002000-n\tarb:exe\t0\tنبح الكلب
00003000-n\tarb:lemma\tGAP!
00004000-a\tarb:lemma\tأَلِيف
"""

NLTK_FILES = {
    "wordnet/data.adj": "  1 WordNet 3.0 sample\n00004000 00 s 01 tame(a) 0 000 | not wild\n",
    "wordnet/data.adv": "00005000 02 r 01 loudly 0 000 | with noise\n",
    "wordnet/data.verb": "00006000 32 v 01 bark 0 001 + 00002000 n 0101 01 + 02 00 | to yap\n",
    "wordnet/data.noun": "00001000 05 n 01 animal 0 001 ~ 00002000 n 0000 | a creature\n"
    "00002000 05 n 02 dog 0 domestic_dog 0 001 @ 00001000 n 0000 | "
    'a pet; it barks; "it barked"; "good dog"\n',
    "wordnet/lexnames": "05\tnoun.animal\t1\n",
    "omw-1.4/arb/wn-data-arb.tab": TAB,
    "omw-1.4/ita/wn-data-ita.tab": "# Sample\tita\n00002000-n\tita:lemma\tcane\n",
    "extended_omw/wikt/wn-wikt-deu.tab": "# Wiktionary\tdeu\n00002000-n\tdeu:lemma\tHund\n",
}


def write_nltk_data(folder, zipped):
    corpora = folder / "corpora"
    corpora.mkdir(parents=True)
    for name, text in NLTK_FILES.items():
        if zipped:
            with zipfile.ZipFile(corpora / f"{name.split('/')[0]}.zip", "a") as archive:
                archive.writestr(name, text)
        else:
            (corpora / name).parent.mkdir(parents=True, exist_ok=True)
            (corpora / name).write_text(text, encoding="utf-8")
    return folder


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def members_of(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def tarred(files):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w:xz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


def read(content, name="sample.xml"):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_wordnets(path, lambda: PRINCETON)


def places(lexicon):
    return [(finding.code, finding.line) for finding in lexicon.findings]


def line_of(text, fragment):
    return text[: text.index(fragment)].count("\n") + 1


def dtd_errors(data, version="1.4"):
    dtd = etree.DTD(shared(f"data/wn-lmf/dtd/WN-LMF-{version}.dtd"))
    dtd.validate(etree.fromstring(data, etree.XMLParser(huge_tree=True)))
    return sorted(error.message for error in dtd.error_log)


@contextmanager
def loaded_by_wn(*documents):
    """`wn`, the independent reader, with a database of its own that holds `documents`."""
    before = wn.config._data_directory
    with tempfile.TemporaryDirectory() as folder:
        wn.config.data_directory = folder
        try:
            for number, data in enumerate(documents):
                path = Path(folder, f"{number}.xml")
                path.write_bytes(data)
                wn.add(path, progress_handler=None)
            yield wn
        finally:
            wn.config.data_directory = before


def as_lmf(wordnet, version="1"):
    """One of ntnmodel's wordnets as a file."""
    synsets = [
        SynsetRecord(
            s.id, s.pos, s.concept, s.lemmas, definitions=[s.definition] if s.definition else []
        )
        for s in wordnet.synsets
    ]
    lexicon = Lexicon(wordnet.id, wordnet.id, wordnet.language, version, "tab", synsets=synsets)
    lexicon.relations = list(wordnet.relations)
    return write_lmf(lexicon)
