"""An export works where it is used: in `wn`, beside the published file, and on a fresh site."""

import re

import pytest

from lexreview.exports.exporting import create_export, export_bytes
from lexreview.formats.vocabulary.versions import split_version
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Wordnet
from tests.factories import judge
from tests.files import CAT, POODLE, bring, command, zoo
from tests.formats.samples import AWN, LMF, dtd_errors, loaded_by_wn, read

pytestmark = pytest.mark.django_db

ENGLISH = re.sub(r'(id|synset|target)="', r'\1="en-', LMF).replace('"de"', '"en"')
ENGLISH = ENGLISH.replace(' members="w3-1 w2-1"', "")
BARE = re.sub(r" *<SynsetRelation.*\n", "", LMF)
"""With no relations, so that it inherits."""
VERSION_1_0 = (
    BARE.replace("LMF-1.1", "LMF-1.0")
    .replace("https://globalwordnet.github.io/schemas/dc/", "http://purl.org/dc/elements/1.1/")
    .replace(' members="w3-1 w2-1"', "")
)
EXTENSION = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <LexiconExtension id="farm" label="Farm" language="de" email="" license="CC0" version="1">
    <Extends ref="zoo" version="1"/>
    <LexicalEntry id="w1">
      <Lemma writtenForm="Ziege" partOfSpeech="n"/>
      <Sense id="w1-1" synset="goat"><SenseRelation relType="also" target="w4-1"/></Sense>
    </LexicalEntry>
    <LexicalEntry id="f2">
      <Lemma writtenForm="Wauwau" partOfSpeech="n"/>
      <Sense id="f2-1" synset="dog" n="1"/>
    </LexicalEntry>
    <ExternalLexicalEntry id="w4">
      <ExternalLemma><Pronunciation>katsə</Pronunciation></ExternalLemma>
      <Form writtenForm="Katzen"/>
      <ExternalSense id="w4-1"><Example>Die Katze maust.</Example></ExternalSense>
      <Sense id="f4-2" synset="goat"/>
    </ExternalLexicalEntry>
    <Synset id="goat" ili="" partOfSpeech="n" members="w1-1 f4-2" dc:source="Hof">
      <Definition>ein Tier mit Hörnern &amp; Bart</Definition>
      <SynsetRelation relType="hypernym" target="animal"/>
    </Synset>
    <ExternalSynset id="animal"><SynsetRelation relType="hyponym" target="goat"/></ExternalSynset>
    <ExternalSynset id="dog"/>
    <ExternalSynset id="poodle">
      <Definition>ein Hund mit Locken</Definition>
      <Example>Der Pudel tanzt.</Example>
    </ExternalSynset>
  </LexiconExtension>
</LexicalResource>
"""


def exported(key="zoo", *kind, **options):
    return export_bytes(None, create_export(None, find_wordnet(key), *kind, **options))


def specifier(data):
    lexicon = read(data)[0]
    return f"{lexicon.id}:{lexicon.version}"


def parents(wn, lexicons, synset):
    return [parent.id for parent in wn.Wordnet(lexicons).synset(synset).hypernyms()]


@pytest.mark.parametrize(
    ("source", "lmf_version"),
    [(BARE, "1.1"), (BARE.replace("LMF-1.1", "LMF-1.4"), "1.4"), (VERSION_1_0, "1.1")],
    ids=["1.1", "1.4", "1.0"],
)
def test_wn_shows_inherited_and_accepted_parents_beside_the_published_file(
    source, lmf_version, lexicographer
):
    bring(ENGLISH, source)
    judge(lexicographer, zoo(), CAT)
    data = exported()
    with loaded_by_wn(ENGLISH.encode(), source.encode(), data) as wn:
        assert parents(wn, specifier(data), "dog") == ["animal"]
        [relation] = wn.Wordnet(specifier(data)).synset("cat").relations("hypernym", data=True)
        assert relation.metadata()["contributor"] == "lexicographer"
        assert parents(wn, "zoo:1", "cat") == []
    assert dtd_errors(data, lmf_version) == []


def test_an_extension_of_a_tab_file_loads_on_the_published_file(corpora, lexicographer):
    command("import_wordnet", *corpora.iterdir())
    published = BARE.replace('"zoo"', '"omw-arb"').replace('version="1"', 'version="1.4"')
    published = published.replace('"dog"', '"omw-arb-00002000-n"')
    published = published.replace('"animal"', '"omw-arb-00001000-n"').encode()
    edge = "omw-arb-00002000-n", "holo_member", "omw-arb-00001000-n"
    judge(lexicographer, find_wordnet("omw-arb"), edge)
    english, whole = exported("omw-en"), exported("omw-arb")
    extension = exported("omw-arb", "extension")
    with loaded_by_wn(english, published, whole, extension) as wn:
        assert parents(wn, specifier(whole), edge[0]) == [edge[2]]
        for lexicons in (specifier(whole), f"omw-arb:1.4 {specifier(extension)}"):
            assert [s.id for s in wn.Wordnet(lexicons).synset(edge[0]).holonyms()] == [edge[2]]


def test_a_site_that_never_saw_the_source_inherits_as_before(lexicographer):
    bring(ENGLISH, BARE)
    judge(lexicographer, zoo(), CAT)
    bring(exported().replace(b'id="zoo"', b'id="park"'))
    park = find_wordnet("park")
    assert (park.inherits, park.reference.key, park.release.relation_count) == (True, "en-zoo", 1)


def test_a_requires_follows_the_references_version_and_is_written_once():
    requiring = BARE.replace('"Zoo 1">', '"Zoo 1"><Requires id="en-zoo" version="1"/>')
    bring(ENGLISH, requiring)
    assert exported() == requiring.encode()
    bring(ENGLISH.replace('version="1"', 'version="2"'))
    assert re.findall(b"<Requires.*", exported()) == [b'<Requires id="en-zoo" version="2"/>']
    assert specifier(exported()) != "zoo:1"


def test_a_file_that_stands_alone_requires_nothing():
    bring(ENGLISH, BARE)
    data = exported(with_inherited=True)
    assert b"Requires" not in data
    with loaded_by_wn(BARE.encode(), data) as wn:
        assert parents(wn, specifier(data), "dog") == ["animal"]


def test_a_wordnet_under_another_id_keeps_the_ids_of_its_file(lexicographer):
    bring(ENGLISH, BARE)
    Wordnet.objects.filter(key="en-zoo").update(key="english")
    Wordnet.objects.filter(key="zoo").update(key="second")
    judge(lexicographer, find_wordnet("second"), CAT)
    assert b'<Requires id="en-zoo" version="1"/>' in exported("second")
    assert read(exported("second", "extension"))[0].extends == ("zoo", "1")


def test_only_the_version_and_the_new_lines_differ_from_the_source(wordnet, lexicographer):
    judge(lexicographer, wordnet, CAT)
    text = re.sub(r" *<SynsetRelation.*dc:date.*\n", "", exported().decode())
    assert re.sub(r"\+lexreview\.1\.[0-9a-f]{8}", "", text, count=1) == LMF != text


def test_the_version_follows_the_content_and_counts_the_round_trips(wordnet, lexicographer):
    judge(lexicographer, wordnet, CAT)
    first = exported()
    poodle = judge(lexicographer, wordnet, POODLE)
    assert specifier(exported()) != specifier(first)
    undo_verdict(lexicographer, poodle)
    assert exported() == first
    bring(first)
    assert exported() == first

    judge(lexicographer, zoo(), POODLE)
    second, extension = exported(), exported("zoo", "extension")
    assert [split_version(read(x)[0].version) for x in (first, second)] == [("1", 1), ("1", 2)]
    with loaded_by_wn(LMF.encode(), first, second, extension) as wn:
        for lexicons in (specifier(second), f"{specifier(first)} {specifier(extension)}"):
            assert parents(wn, lexicons, "poodle") == ["dog"]


def test_a_lexicon_in_the_same_file_still_finds_the_one_that_it_requires(lexicographer):
    other = re.search(r"  <Lexicon.*</Lexicon>\n", ENGLISH, re.S)[0].replace('"en"', '"nl"')
    other = other.replace('"Zoo 1">', '"Zoo 1"><Requires id="zoo" version="1"/>')
    bring(LMF.replace("</LexicalResource>", other + "</LexicalResource>"))
    judge(lexicographer, zoo(), CAT)
    data = exported()
    with loaded_by_wn(data) as wn:
        assert parents(wn, "en-zoo:1", "en-cat") == ["en-animal"]


IN_ONE_FILE = LMF.replace("</LexicalResource>\n", EXTENSION[EXTENSION.index("  <LexiconExt") :])


@pytest.mark.parametrize(
    "files",
    [
        (LMF, EXTENSION),
        (IN_ONE_FILE,),
        (LMF.replace("UTF-8", "UTF-16").encode("utf-16"), EXTENSION),
    ],
    ids=["apart", "in one file", "in another encoding"],
)
def test_all_that_an_extension_adds_is_in_the_whole(files, lexicographer):
    bring(*files)
    judge(lexicographer, zoo(), ("goat", "holo_member", "cat"))
    export = create_export(None, zoo())
    data = export_bytes(None, export, for_wn=True)
    assert "extensions" in [check["code"] for check in export.report["checks"]]
    with loaded_by_wn(LMF.encode(), data) as wn:
        whole = wn.Wordnet(specifier(data))
        goat, poodle, cat = whole.synset("goat"), whole.synset("poodle"), whole.word("w4")
        assert (goat.lemmas(), goat.metadata()) == (["Ziege", "Katze"], {"source": "Hof"})
        assert goat.definition() == "ein Tier mit Hörnern & Bart"
        assert [each.id for each in goat.hypernyms() + goat.holonyms()] == ["animal", "cat"]
        assert (poodle.definition(), poodle.examples()) == (
            "ein Hund mit Locken",
            ["Der Pudel tanzt."],
        )
        assert whole.synset("dog").lemmas() == ["Hund", "Köter", "Wauwau"]
        assert (whole.word("w1").lemma(), cat.forms()) == ("Tier", ["Katze", "Katzen"])
        assert cat.lemma(data=True).pronunciations()[0].value == "katsə"
        assert whole.sense("w4-1").examples() == ["Die Katze maust."]
        assert [sense.id for sense in goat.senses()[0].get_related("also")] == ["w4-1"]
    assert dtd_errors(data, "1.4") == []
    bring(export_bytes(None, export))
    assert (zoo().release.synset_count, zoo().release.extensions) == (5, [])


def test_ones_own_extension_merges_as_if_its_relations_were_accepted(wordnet, lexicographer):
    judge(lexicographer, wordnet, CAT)
    judge(lexicographer, wordnet, POODLE)
    before = exported()
    bring(exported("zoo", "extension"))
    assert exported() == before


def test_a_file_that_holds_its_extension_stays_as_it_is_until_something_is_accepted():
    bring(IN_ONE_FILE)
    assert exported() == IN_ONE_FILE.encode()


DECLARATION, DOCTYPE, BODY = LMF.split("\n", 2)
REFUSED = [
    (LMF.encode("utf-8-sig"), ["byte_order_mark"]),
    (LMF.replace("UTF-8", "utf-8"), ["declaration"]),
    (LMF.replace('"?>', '" standalone="no"?>'), ["declaration"]),
    (LMF.replace("UTF-8", "ISO-8859-1").encode("latin-1"), ["encoding"]),
    (LMF.replace("UTF-8", "UTF-16").encode("utf-16"), ["byte_order_mark", "encoding"]),
    (BODY, ["declaration", "doctype"]),
    (f"{DECLARATION}\n<!-- © Zoo -->\n{DOCTYPE}\n{BODY}", ["doctype"]),
    (LMF.replace("http://globalwordnet.github.io/schemas/WN", "WN"), ["doctype"]),
    (LMF.replace(' email=""', "").replace(' ili="i5"', ""), ["attribute"]),
    (LMF.replace("<Example>Die", "<Picture><Url/></Picture><Example>Die"), ["element"]),
    (
        LMF.replace("LMF-1.1", "LMF-1.0").replace('1">\n', '1"><Requires id="x" version="1"/>', 1),
        ["element"],
    ),
    (LMF.replace('id="w5"', 'id="w4"'), ["repeated_id"]),
    (LMF.replace('target="dog"', 'target="wolf"'), ["reference"]),
    (LMF.replace('synset="poodle"', 'synset="pug"'), ["reference"]),
    (LMF.replace('target="dog"', 'target="wolf" confidenceScore="0"'), ["reference"]),
    (LMF.replace('synset="dog"', 'synset=" dog"'), ["padded_id"]),
    (LMF.replace('Synset id="poodle"', 'Synset id="poodle "'), ["padded_id"]),
    (LMF.replace('relType="hyponym" ', "").replace("<Sense ", "<Form/><Sense ", 1), ["attribute"]),
]


@pytest.mark.parametrize(("source", "codes"), REFUSED, ids=range(len(REFUSED)))
def test_what_wn_refuses_is_named_and_comes_with_a_file_that_it_loads(source, codes, lexicographer):
    bring(source)
    judge(lexicographer, zoo(), CAT)
    export = create_export(None, zoo())
    assert export.wn_obstacles == codes
    assert "wn_loads" not in [check["code"] for check in export.report["checks"]]
    with pytest.raises(Exception), loaded_by_wn(export_bytes(None, export)):  # noqa: B017
        pass
    data = export_bytes(None, export, for_wn=True)
    with loaded_by_wn(data) as wn:
        assert (parents(wn, "zoo", "cat"), wn.synset("dog").lemmas()[1]) == (["animal"], "Köter")
    assert (b"Zoo -->" in data) == ("Zoo -->" in str(source))


def test_a_cycle_by_way_of_a_gap_leaves_one_relation_out_and_not_the_whole_file(lexicographer):
    links = '<SynsetRelation relType="holo_part" target="animal"/>'
    links += '<SynsetRelation relType="mero_part" target="cat"/>'
    gap = f'<Synset id="gap" ili="" partOfSpeech="n" lexicalized="false">{links}</Synset>'
    bring(LMF.replace("</Lexicon>", f"{gap}</Lexicon>"))
    judge(lexicographer, zoo(), ("animal", "holo_part", "cat"))
    judge(lexicographer, zoo(), POODLE)
    for kind in ("whole", "extension"):
        export = create_export(None, zoo(), kind)
        [left_out] = export.report["left_out"]
        assert (export.added_count, left_out["cause"]) == (1, "cycle")


def test_single_quotes_and_crlf_are_no_obstacle():
    source = LMF.replace('"', "'").replace("\n", "\r\n").replace("http:", "https:")
    bring(source)
    export = create_export(None, zoo(), "converted")
    assert (export.kind, export.wn_obstacles) == ("whole", [])
    with loaded_by_wn(export_bytes(None, export)) as wn:
        assert parents(wn, "zoo:1", "dog") == ["animal"]


def test_the_command_says_that_wn_refuses_the_file_and_how_to_get_one_that_it_loads(tmp_path):
    bring(LMF.encode("utf-8-sig"))
    said = command("export_lmf", "zoo", "-o", tmp_path / "zoo.xml")
    assert all(text in said for text in ("wn refuses", "byte order mark", "--convert"))
    assert "refuses" not in command("export_lmf", "zoo", "--convert", "-o", tmp_path / "zoo.xml")
    assert (tmp_path / "zoo.xml").read_bytes() == LMF.encode()


WOLF = ("*i}b_n1AR", "hypernym", "HayawaAn_n1AR")


def dialect_wordnet():
    bring(AWN)
    return Wordnet.objects.get()


def test_the_dialect_comes_with_its_conversion_and_its_extension_with_a_base(lexicographer):
    wordnet = dialect_wordnet()
    judge(lexicographer, wordnet, WOLF)
    export = create_export(None, wordnet)
    assert (export.wn_obstacles, read(export_bytes(None, export))[0].format) == (["dialect"], "awn")
    whole, extension = export_bytes(None, export, for_wn=True), exported(wordnet.key, "extension")
    base = exported(wordnet.key, "base")
    with loaded_by_wn(base, whole, extension) as wn:
        assert parents(wn, specifier(base), "_x2A_i_x7D_b_n1AR") == []
        for lexicons in (specifier(whole), f"{specifier(base)} {specifier(extension)}"):
            assert parents(wn, lexicons, "_x2A_i_x7D_b_n1AR") == [WOLF[2]]


def test_the_dialect_takes_an_extensions_relations_and_is_converted_for_more(lexicographer):
    wordnet = dialect_wordnet()
    verdict = judge(lexicographer, wordnet, WOLF)
    extension = exported(wordnet.key, "extension")
    undo_verdict(lexicographer, verdict)
    bring(extension)
    [whole] = read(exported(wordnet.key))
    assert (whole.format, WOLF in whole.relations) == ("awn", True)
    bring(extension.replace(b"<SynsetRelation", b"<Definition>x</Definition><SynsetRelation", 1))
    [whole] = read(exported(wordnet.key))
    assert (whole.format, [s.id for s in whole.synsets if s.definitions]) == ("lmf", [WOLF[2]])


@pytest.mark.parametrize("edge", [("dog", "hypernym", "animal"), ("animal", "hypernym", "dog")])
def test_a_relation_that_the_file_rules_out_hides_no_accepted_one(edge, lexicographer):
    bring(re.sub(r'(target="\w+")', r'\1 confidenceScore="0.0"', LMF))
    judge(lexicographer, zoo(), edge)
    data = exported()
    assert read(data)[0].relations == [edge]
    assert data.count(b"confidenceScore") == (0 if edge[0] == "dog" else 2)
    assert read(exported("zoo", "extension"))[0].relations == [edge]


def test_a_padded_id_is_written_as_wn_will_look_for_it(lexicographer):
    bring(LMF.replace('"cat"', '" cat "'))
    judge(lexicographer, zoo(), CAT)
    with loaded_by_wn(exported()) as wn:
        assert [child.id for child in wn.synset("animal").hyponyms()] == ["dog", " cat "]


def test_an_extension_is_not_merged_twice_after_the_whole_is_imported():
    of_words = re.sub(r'<Synset id="goat".*?</ExternalSynset>', "", EXTENSION, flags=re.S)
    bring(LMF, of_words.replace('"goat"', '"poodle"'))
    first = exported()
    bring(first)
    assert zoo().release.extensions
    assert (exported(), first.count(b"Ziege"), first.count(b"<SenseRelation")) == (first, 1, 1)
