"""The smallest input for each fault that spoilt files have shown in a reader."""

import io
import tarfile
import zipfile

import openpyxl
import pytest

from lexreview.formats.editing.document import Document
from lexreview.formats.records import FormatError
from lexreview.formats.sheets import sheet_reader
from tests.formats.samples import AWN, LMF, NLTK_FILES, TAB, read, zipped

NOUNS = NLTK_FILES["wordnet/data.noun"]


def bzipped():
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("zoo.xml", LMF)
    return out.getvalue()


def tar_of(name, size=None):
    member = tarfile.TarInfo(name)
    member.size = size or len(LMF.encode())
    return member.tobuf(tarfile.GNU_FORMAT) + LMF.encode().ljust(4096, b"\0")


REFUSED = {
    "damaged": zipped({"é.xml": LMF}).replace("é".encode(), b"\xff\xff"),
    "or damaged": zipped({"a.xml": LMF}).replace(b"a.xml", b"\0.xml"),
    "cut short or damaged": tar_of("zoo.xml", 2**80),
    "unusual method": bzipped(),
    "unknown encoding 'idna'": LMF.replace("UTF-8", "idna"),
    "unknown encoding 'utf-7'": LMF.replace("UTF-8", "utf-7"),
    "unknown encoding 'hex'": LMF.replace("UTF-8", "hex"),
    "inside <SynsetRelations>": AWN.replace("</SynsetRelations>", '<ExternalSynset id="x"/>'),
    "inside <LexicalEntry>": AWN.replace("<Sense ", "<SynsetRelations/><Sense "),
    "has no 'id'": LMF.replace('dtd">', 'dtd" [<!ATTLIST Synset id CDATA "x">]>').replace(
        'id="poodle"', ""
    ),
    "line 3: the synset 00001000-n is there twice": zipped(
        NLTK_FILES | {"wordnet/data.noun": NOUNS * 2}
    ),
    "line 1: not a WordNet synset": zipped(NLTK_FILES | {"wordnet/data.noun": "9" + NOUNS}),
    "language is not named": TAB.replace("\tarb\t", f"\tarb-{'x' * 3000}\t"),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_it_is_refused_with_the_cause(cause):
    with pytest.raises(FormatError, match=cause):
        read(REFUSED[cause])


def test_a_refusal_is_short_however_long_the_name_that_it_quotes():
    with pytest.raises(FormatError, match=r"^.{,600}not <LexicalResource>$"):
        read(f"<{'x' * 100_000}/>")


def test_nothing_is_read_that_a_database_cannot_hold():
    files = {name: text.replace("dog", "dog\0") for name, text in NLTK_FILES.items()}
    lexicons = read(zipped(files | {"omw-1.4/arb/citation.bib": "a\0b"}))
    lexicons += read(tar_of("w\udcf6rter.xml"))
    assert "\\x00" not in repr(lexicons)
    assert lexicons[-1].file_name == r"w\udcf6rter.xml"


@pytest.mark.parametrize("written", ["a&#173;", "a\tb", "a&amp;lt;", "a\r\nb"])
def test_an_export_finds_each_synset_under_the_id_that_the_import_read(written):
    [lexicon] = read(LMF.replace('"poodle"', f'"{written}"'))
    assert lexicon.synsets[-1].id in Document(lexicon.document, "lmf")


def test_an_export_takes_nothing_in_the_doctype_for_a_tag():
    document = Document(LMF.replace("WN-LMF-1.1.dtd", "<Synset id='x'/>").encode(), "lmf")
    assert (document.root.name, "x" in document) == ("LexicalResource", False)


def test_the_limit_on_rows_is_for_all_the_tabs_of_a_workbook(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_reader, "MAX_ROWS", 100)
    book = openpyxl.Workbook()
    for name in "ab":
        tab = book.create_sheet(name)
        tab["A1"], tab["A60"] = "source", "stray"
    book.save(tmp_path / "tall.xlsx")
    with pytest.raises(FormatError, match="limit of 100 rows"):
        list(sheet_reader.read_sheet(tmp_path / "tall.xlsx", ["source"]))
