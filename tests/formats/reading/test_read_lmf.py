import pytest

from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.reading.extensions import apply_extension
from lexreview.formats.records import FINDINGS_KEPT, FormatError
from tests.formats.samples import AWN, LMF, line_of, places, read
from tests.support import shared

DOCTYPE = LMF.splitlines(keepends=True)[1]
ROOT = '<WordForm formType="root" writtenForm="x"/>'
IN_CAT = "<Example>Die Katze"


def test_a_tidy_file_gives_its_synsets_and_each_relation_once():
    [zoo] = read(LMF)
    assert (zoo.id, zoo.version, zoo.language, zoo.metadata["license"]) == ("zoo", "1", "de", "CC0")
    assert [synset.id for synset in zoo.synsets] == ["animal", "dog", "cat", "poodle"]
    assert zoo.synsets[1].lemmas == ["Hund", "Köter"]
    assert zoo.synsets[1].examples == ["Der Hund bellt & beißt."]
    assert zoo.relations == [("dog", "hypernym", "animal")]
    assert zoo.findings == []


@pytest.mark.parametrize(
    ("data", "codes"),
    [
        (LMF.encode("utf-8-sig"), {"byte_order_mark"}),
        (LMF.replace("\n", "\r\n"), {"line_endings"}),
        (LMF.replace("UTF-8", "UTF-16").encode("utf-16"), {"byte_order_mark", "encoding"}),
        (LMF.encode("utf-16"), {"byte_order_mark", "encoding"}),
        (LMF.replace("UTF-8", "UTF-16").encode("utf-16-be"), {"encoding"}),
        (LMF.replace("UTF-8", "ISO-8859-1").encode("latin-1"), {"encoding"}),
        (LMF.replace("UTF-8", "utf-8"), set()),
        (LMF.replace(DOCTYPE, ""), {"doctype"}),
        (LMF.replace("http://globalwordnet.github.io/schemas/", ""), {"doctype"}),
    ],
    ids=range(9),
)
def test_a_file_saved_another_way_reads_the_same_and_says_so(data, codes):
    [clean], [saved] = read(LMF), read(data)
    assert (saved.synsets, saved.relations) == (clean.synsets, clean.relations)
    assert set(saved.finding_counts) == codes


@pytest.mark.parametrize(
    ("kind", "target", "code"),
    [
        ("hypernym", "lion", "dangling_target"),
        ("chases", "dog", "unknown_relation"),
        ("hypernym", "animal", "missing_inverse"),
        ("hypernym", "cat", "self_loop"),
    ],
)
def test_an_untidy_relation_is_reported_with_its_line(kind, target, code):
    [zoo] = read(
        LMF.replace(IN_CAT, f'<SynsetRelation relType="{kind}" target="{target}"/>{IN_CAT}')
    )
    assert places(zoo) == [(code, line_of(LMF, IN_CAT))]
    assert (("cat", kind, target) in zoo.relations) == (code == "missing_inverse")


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ('ili="i3"', 'ili=""', "no_ili"),
        ('ili="i3"', 'ili="in"', "no_ili"),
        ('ili="i3"', 'ili="i2"', "repeated_ili"),
        ('id="w2"', 'id="w1"', "repeated_id"),
        ('synset="dog"', 'synset="wolf"', "dangling_sense"),
        (
            "<Example>Der",
            '<SynsetRelation relType="hypernym" target="animal"/><Example>Der',
            "repeated_relation",
        ),
    ],
)
def test_other_untidiness_is_reported_with_its_line(old, new, code):
    [zoo] = read(LMF.replace(old, new, 1))
    assert places(zoo) == [(code, line_of(LMF, old))]


def test_a_cycle_is_imported_and_reported():
    [zoo] = read(LMF.replace('"hyponym" target="dog"', '"hypernym" target="dog"'))
    assert len(zoo.relations) == 2
    [cycle] = [finding for finding in zoo.findings if finding.code == "cycle"]
    assert (cycle.message, cycle.line) == ("animal → dog → animal", line_of(LMF, '"hyponym"'))


def test_a_parent_of_another_part_of_speech_is_reported():
    [zoo] = read(LMF.replace('ili="i1" partOfSpeech="n"', 'ili="i1" partOfSpeech="v"'))
    assert set(zoo.finding_counts) == {"part_of_speech"}


def test_findings_past_the_cap_are_still_counted():
    more = "".join(f'<Synset id="s{number}" ili=""/>' for number in range(FINDINGS_KEPT + 5))
    [zoo] = read(LMF.replace("</Lexicon>", f"{more}</Lexicon>"))
    assert zoo.finding_counts["no_ili"] == FINDINGS_KEPT + 5
    assert [finding.code for finding in zoo.findings].count("no_ili") == FINDINGS_KEPT


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (LMF[: LMF.index("ein Lebe")], "line 27: the file is cut short, inside <Definition>"),
        (LMF.encode()[: LMF.encode().index("ö".encode()) + 1], "line 10: the file is cut short"),
        (LMF.replace('id="poodle"', 'id="dog"'), "line 37: .* dog is used twice, first on line 30"),
        (LMF.replace('Synset id="poodle"', "Synset"), "line 37: <Synset> has no 'id'"),
        (LMF.replace("&amp;", "&"), "line 32: the XML is broken"),
        (LMF.replace("Köter", "K&ouml;ter"), "line 10: XML has no entity &ouml;"),
        (LMF.encode("latin-1"), "line 10: the text is not UTF-8"),
        (LMF.replace("UTF-8", "klingon"), "line 1: unknown encoding"),
        (LMF.replace('Lexicon id="zoo"', "Lexicon"), "line 4: the <Lexicon> has no id"),
        (LMF.replace('id="zoo"', 'id="a/b"'), "line 4: the lexicon's id 'a/b' is no XML name"),
        (LMF.replace("poodle", "p" * 501), "line 37: .* over the limit of 500 characters"),
        (AWN.replace("<Sense", ROOT * 1001 + "<Sense"), "line 6: .* limit of 1,000 forms"),
        ("<html><body/></html>", "line 1: not a wordnet: it opens with <html>"),
        ("<LexicalResource/>", "line 1: not a wordnet: it holds no <Lexicon>"),
        ("a,b\n1,2\n", "line 1: not a wordnet"),
        ("", "the file is empty"),
        ("<LexicalResource>" + "<a>" * 100, "line 1: .* deeper than the limit of 64"),
    ],
    ids=range(17),
)
def test_an_unusable_file_is_refused_with_its_name_line_and_cause(data, message):
    with pytest.raises(FormatError, match=f"^sample.xml: {message}"):
        read(data)


def test_an_entity_is_refused_before_anything_is_read_for_it(tmp_path):
    (tmp_path / "note.txt").write_text("not for import")
    declared = f'<!DOCTYPE LexicalResource [<!ENTITY x SYSTEM "{tmp_path / "note.txt"}">]>\n'
    with pytest.raises(FormatError, match="line 2: the entity 'x' is declared"):
        read(LMF.replace(DOCTYPE, declared).replace("ein Lebewesen", "&x;"))


def test_a_dtd_that_the_file_names_is_not_opened(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ATTLIST Synset lexfile CDATA "from the DTD">')
    [zoo] = read(LMF.replace(DOCTYPE, f'<!DOCTYPE LexicalResource SYSTEM "{tmp_path}/own.dtd">\n'))
    assert {synset.lexfile for synset in zoo.synsets} == {""}


def test_text_is_kept_as_given():
    shadda_before_fatha = "رَب\u0651\u064e"
    [zoo] = read(LMF.replace("Tier", shadda_before_fatha))
    assert zoo.synsets[0].lemmas == [shadda_before_fatha]


def test_awn_gives_roots_plurals_and_princeton_links():
    [arabic] = read(AWN)
    lion = arabic.synsets[0]
    assert (arabic.id, arabic.format) == ("awn", "awn")
    assert (lion.id, lion.pos, lion.ili) == (">asad_n1AR", "n", "i2")
    assert (lion.roots, lion.plurals) == (["أسد"], ["أُسُود"])
    assert arabic.relations == [(">asad_n1AR", "hypernym", "HayawaAn_n1AR")]
    assert set(arabic.finding_counts) == {"unknown_relation", "missing_inverse", "no_ili"}


def test_awn_relations_may_be_unwrapped_and_named_as_in_the_paper():
    text = AWN.replace("<SynsetRelations>", "").replace("</SynsetRelations>", "")
    [arabic] = read(text.replace("targets=", "target=").replace("hypernym", "isInstance"))
    assert arabic.relations == [(">asad_n1AR", "instance_hypernym", "HayawaAn_n1AR")]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("mini-lmf-1.0.xml", {"test-en": 8, "test-es": 4}),
        ("mini-lmf-1.1.xml", {"test-ja": 3, "test-en-ext": 2}),
        ("mini-lmf-1.3.xml", {"test-ws": 3}),
        ("mini-lmf-1.4.xml", {"test-1.4": 3, "test-ext-1.4": 0}),
        ("gwa-example.xml", {"example-en": 3, "example_sv": 0, "ewn-cs-example": 1}),
        ("odenet-fragments.xml", {"omw": 6}),
        ("ukrajinet.xml.gz", {"Ukrajinet": 3345}),
        ("E101-0.xml", {"test-e101": 1}),
    ],
)
def test_published_samples_import(name, sizes):
    lexicons = read_wordnets(shared(f"data/wn-lmf/samples/{name}"))
    assert {x.id: len(x.synsets) + len(x.gaps) for x in lexicons} == sizes


def test_an_extension_adds_words_synsets_and_relations_to_its_base():
    base = read_wordnets(shared("data/wn-lmf/samples/mini-lmf-1.0.xml"))[0]
    extension = read_wordnets(shared("data/wn-lmf/samples/mini-lmf-1.1.xml"))[1]
    assert extension.extends == ("test-en", "1")
    apply_extension(base, extension)
    lemmas = {synset.id: synset.lemmas for synset in base.synsets}
    assert lemmas["test-en-0001-n"] == ["information", "info"]
    assert lemmas["test-en-ext-0008-v"] == ["illustrate"]
    assert ("test-en-0007-v", "hypernym", "test-en-ext-0009-v") in base.relations
