import difflib
import gzip
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from lexreview.formats.editing.document import Document
from lexreview.formats.editing.insertion import insert
from lexreview.formats.editing.validation import check_whole, select
from lexreview.formats.records import Addition
from ntnmodel.relations.definitions import may_join
from ntnmodel.relations.types import TYPES, canonical
from tests.formats.samples import AWN, LMF, dtd_errors, loaded_by_wn, read
from tests.support import shared

CAT = Addition(("cat", "hypernym", "animal"), "reviewer", "2026-05-01", "LexReview run 3")
POODLE = Addition(("poodle", "hypernym", "dog"))
BY = 'dc:contributor="reviewer" dc:date="2026-05-01" dc:source="LexReview run 3"'


def with_(text, *additions, dialect="lmf"):
    return insert(Document(text.encode(), dialect), additions).data.decode()


def changes(before, after):
    lines = difflib.ndiff(before.splitlines(), after.splitlines())
    return [line for line in lines if line[0] in "+-"]


def faults(checks):
    return {check.code: check.faults for check in checks if check.faults}


def test_a_relation_and_its_inverse_are_two_new_lines():
    assert changes(LMF, with_(LMF, CAT)) == [
        f'+       <SynsetRelation relType="hyponym" target="cat" {BY}/>',
        f'+       <SynsetRelation relType="hypernym" target="animal" {BY}/>',
    ]


def test_a_self_closing_synset_is_opened():
    assert (
        '    <Synset id="poodle" ili="i5" partOfSpeech="n">\n'
        '      <SynsetRelation relType="hypernym" target="dog"/>\n'
        "    </Synset>\n"
    ) in with_(LMF, POODLE)


def test_the_result_is_valid_and_wn_shows_it_from_both_ends():
    data = with_(LMF, CAT, POODLE).encode()
    assert dtd_errors(data, "1.1") == []
    with loaded_by_wn(data) as wn:
        assert [parent.id for parent in wn.synset("cat").hypernyms()] == ["animal"]
        assert [child.id for child in wn.synset("dog").hyponyms()] == ["poodle"]


def test_the_files_quotes_order_tabs_and_line_endings_are_followed():
    text = LMF.replace("  ", "\t").replace("\n", "\r\n")
    text = re.sub(r'relType="(\w+)" target="(\w+)"/>', r"target='\2' relType='\1' />", text)
    result = with_(text, POODLE)
    assert "\r\n\t\t\t<SynsetRelation target='dog' relType='hypernym' />\r\n\t\t</Synset>" in result
    assert result.count("\n") == result.count("\r\n")


@pytest.mark.parametrize(
    ("doctype", "namespace"),
    [
        ("1.0", "http://purl.org/dc/elements/1.1/"),
        ("1.1", "https://globalwordnet.github.io/schemas/dc/"),
    ],
)
def test_a_missing_namespace_is_declared_as_the_version_wants_it(doctype, namespace):
    text = re.sub(' xmlns:dc="[^"]*"', "", LMF).replace("LMF-1.1", f"LMF-{doctype}")
    assert f'<LexicalResource xmlns:dc="{namespace}">' in with_(text, CAT)


def test_awn_is_written_in_its_own_dialect():
    wolf = Addition(("*i}b_n1AR", "instance_hypernym", ">asad_n1AR"), "reviewer")
    result = with_(AWN, wolf, dialect="awn")
    meta = '<Meta author="reviewer"/></SynsetRelation>'
    assert (
        '\t\t<Synset id="*i}b_n1AR">\n\t\t\t<SynsetRelations>\n'
        f'\t\t\t\t<SynsetRelation relType="isInstance" targets="&gt;asad_n1AR">{meta}\n'
        "\t\t\t</SynsetRelations>\n\t\t</Synset>"
    ) in result
    assert f'"HasInstance" targets="*i}}b_n1AR">{meta}\n\t\t\t</SynsetRelations>' in result
    assert wolf.edge in read(result)[0].relations
    assert not faults(
        check_whole(Document(AWN.encode(), "awn"), Document(result.encode(), "awn"), [wolf])
    )


def test_awn_without_wrappers_gets_none():
    text = re.sub(r"\s*</?SynsetRelations>", "", AWN).replace("targets=", "target=")
    result = with_(text, Addition(("*i}b_n1AR", "hypernym", "HayawaAn_n1AR")), dialect="awn")
    assert "SynsetRelations" not in result
    assert 'relType="hyponym" target="*i}b_n1AR"' in result


@pytest.mark.parametrize(
    ("text", "edge", "reason"),
    [
        (LMF, ("cat", "hypernym", "lion"), "not_in_file"),
        (LMF, ("animal", "hypernym", "dog"), "cycle"),
        (LMF.replace("LMF-1.1", "LMF-1.0"), canonical("dog", "young", "poodle"), "type"),
        (LMF.replace('"i3" partOfSpeech="n"', '"i3"'), CAT.edge, "part_of_speech"),
    ],
    ids=range(4),
)
def test_what_would_give_the_file_a_new_fault_is_left_out_with_the_reason(text, edge, reason):
    chosen = select(Document(text.encode(), "lmf"), [Addition(edge)])
    assert (chosen.added, chosen.left_out) == ([], [(Addition(edge), reason)])


def test_what_the_file_states_from_either_end_is_not_written_again():
    text = LMF.replace('<SynsetRelation relType="hypernym" target="animal"/>', "")
    chosen = select(Document(text.encode(), "lmf"), [Addition(("dog", "hypernym", "animal"))])
    assert (chosen.added, chosen.left_out) == ([], [])


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        ("reviewer", "L & L", {"well_formed"}),
        ('"hyponym" target="cat"', '"also" target="cat"', {"wn_validate"}),
        ('target="cat"', 'target="lion"', {"dtd", "wn_validate"}),
        ("<Example>Die", "<Definition/><Example>Die", {"dtd"}),
        ("SynsetRelation relType", "Other relType", {"complete", "dtd"}),
    ],
)
def test_validation_notices_a_damaged_export(old, new, codes):
    damaged = Document(with_(LMF, CAT).replace(old, new).encode(), "lmf")
    assert set(faults(check_whole(Document(LMF.encode(), "lmf"), damaged, [CAT]))) == codes


def test_validation_notices_a_new_cycle():
    closing = Addition(("animal", "hypernym", "dog"))
    source, result = (Document(text.encode(), "lmf") for text in (LMF, with_(LMF, closing)))
    assert faults(check_whole(source, result, [closing])) == {"cycles": ["dog → animal"]}
    assert faults(check_whole(result, insert(result, [CAT]), [CAT])) == {}


LAYOUTS = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: re.sub(r"\n *", "", text),
    lambda text: re.sub(r"\n *", "\n", text),
    lambda text: text.replace('"', "'"),
    lambda text: text.replace(' ili="', '\n note="a > b, id=\'cat\'" ili = "'),
    lambda text: text.replace('"n"/>\n  </Lex', '"n"></Synset>\n  </Lex'),
    lambda text: text.replace("ein Lebewesen", '<![CDATA[</Synset><Synset id="poodle">]]>'),
]
ENCODINGS = [("UTF-8", "utf-8"), ("UTF-8", "utf-8-sig"), ("UTF-16", "utf-16"), ("latin1", "latin1")]
IDS = st.sampled_from(["animal", "dog", "cat", "poodle"])
EDGES = st.builds(canonical, IDS, st.sampled_from(sorted(TYPES)) | st.just("hypernym"), IDS)
NAMES = st.text(st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("<&\"'\n"))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.sampled_from(LAYOUTS), st.sampled_from(ENCODINGS), st.lists(EDGES, unique=True), NAMES)
def test_any_export_reads_back_as_the_file_plus_its_additions(layout, encoding, edges, name):
    data = layout(LMF).replace("UTF-8", encoding[0]).encode(encoding[1])
    [before], source = read(data), Document(data, "lmf")
    fitting = (edge for edge in edges if edge[0] != edge[2] and "instance" not in edge[1])
    wanted = [Addition(edge, name, "2026-05-01") for edge in fitting if may_join(edge[1], "n", "n")]
    added = select(source, wanted).added
    result = insert(source, added)
    output = result.data

    [after] = read(output)
    assert set(after.relations) == {*before.relations, *(addition.edge for addition in added)}
    assert (after.synsets, after.finding_counts) == (before.synsets, before.finding_counts)
    assert not faults(check_whole(source, result, added))
    named = etree.fromstring(output).xpath("//@*[local-name() = 'contributor']")
    assert set(named) == ({name} if added and name else set())
    remaining = iter(output.decode(encoding[1]))
    assert all(character in remaining for character in data.decode(encoding[1]))
    again = Document(output, "lmf")
    assert insert(again, select(again, wanted).added).data == output


@pytest.mark.parametrize(
    ("name", "version"),
    [
        ("mini-lmf-1.0.xml", "1.0"),
        ("mini-lmf-1.1.xml", "1.1"),
        ("mini-lmf-1.4.xml", "1.4"),
        ("gwa-example.xml", "1.4"),
        ("odenet-fragments.xml", "1.3"),
        ("ukrajinet.xml.gz", "1.1"),
    ],
)
def test_published_files_get_no_new_dtd_error(name, version):
    data = shared(f"data/wn-lmf/samples/{name}").read_bytes()
    data = gzip.decompress(data) if name.endswith(".gz") else data
    [first, *others] = (synset.id for synset in read(data)[0].synsets[:20])
    additions = [Addition((other, "holo_member", first), "reviewer") for other in others]
    output = insert(Document(data, "lmf"), additions).data
    assert dtd_errors(output, version) == dtd_errors(data, version)
    assert {addition.edge for addition in additions} <= set(read(output)[0].relations)
