import pytest

from lexreview.exports.exporting import create_export, export_bytes
from lexreview.review.candidates.filters import open_candidates
from lexreview.review.models import Verdict
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.graphs import file_relations
from tests import factories
from tests.factories import judge, open_edges, outcome, publish
from tests.files import CAT, POODLE, WITHOUT_CAT, bring, command, zoo
from tests.formats.samples import AWN, LMF

IN_CAT = "<Example>Die Katze"


def in_cat(kind, target):
    return LMF.replace(IN_CAT, f'<SynsetRelation relType="{kind}" target="{target}"/>{IN_CAT}')


def changes(wordnet):
    return [(c["kind"], tuple(c["edge"])) for c in wordnet.release.report.get("decisions", [])]


def exported(wordnet, *kind, **options):
    return export_bytes(None, create_export(None, wordnet, *kind, **options))


@pytest.mark.parametrize(
    ("release", "kind", "decision"),
    [
        (in_cat("hypernym", "animal"), "in_file", "accepted"),
        (WITHOUT_CAT, "gone", "held"),
        (LMF.replace('"i3"', '"i77"'), "other_concept", "held"),
        (in_cat("hyponym", "animal"), "cycle", "held"),
        (LMF.replace('"i3" partOfSpeech="n"', '"i3" partOfSpeech="v"'), "part_of_speech", "held"),
    ],
    ids=range(5),
)
def test_a_new_release_keeps_the_verdict_and_says_what_became_of_it(
    wordnet, lexicographer, release, kind, decision
):
    judge(lexicographer, wordnet, CAT)
    judge(lexicographer, wordnet, POODLE)
    bring(release)
    assert changes(zoo()) == [(kind, CAT)]
    assert (outcome(CAT), Verdict.objects.standing().count()) == (decision, 2)
    assert [tuple(a["edge"]) for a in create_export(None, zoo()).report["added"]] == [POODLE]


def test_going_back_to_the_old_release_lifts_the_hold(wordnet, lexicographer, tmp_path):
    judge(lexicographer, wordnet, CAT)
    bring(WITHOUT_CAT)
    (tmp_path / "old.xml").write_text(LMF, encoding="utf-8")
    said = command("import_wordnet", tmp_path / "old.xml", "--replace")
    assert "1 synset added, 1 synset removed" in said
    assert "No longer held: 1\n    cat hypernym animal" in said
    assert outcome(CAT) == "accepted"


def test_a_references_release_reports_the_decisions_that_it_holds_elsewhere(arabic, lexicographer):
    judge(lexicographer, arabic, factories.SCHOOL)
    synsets = [
        factories.SynsetRecord(f"en-{name}", "n", f"i-{name}", [name])
        for name in ("school", "building")
    ]
    english = factories.load("test-en", "en", synsets, [("en-building", "hypernym", "en-school")])
    assert changes(english) == [("cycle", factories.SCHOOL)]


def test_the_queue_goes_on_with_the_candidates_that_still_mean_the_same(wordnet):
    publish(wordnet, [(CAT, "model", 0.9, {}), (POODLE, "model", 0.8, {"ntn_rank": 2})], 0.5, 7)
    bring(LMF.replace('"i3"', '"i77"'))
    [kept] = open_candidates(zoo())
    assert (kept.change.edge, kept.confidence, kept.run_number) == (POODLE, 0.8, 7)
    assert (kept.evidence, kept.batch.floor) == ({"ntn_rank": 2}, 0.5)


@pytest.mark.parametrize("kind", ["whole", "extension"])
def test_importing_an_export_loses_and_doubles_nothing(wordnet, lexicographer, kind):
    publish(wordnet, [(CAT, "model", 0.9, {}), (POODLE, "model", 0.8, {})])
    judge(lexicographer, wordnet, CAT)
    whole, data = exported(wordnet), exported(wordnet, kind)
    bring(data)
    assert sorted(file_relations(zoo().release_id)) == [CAT, ("dog", "hypernym", "animal")]
    assert (changes(zoo()), open_edges(wordnet)) == ([("in_file", CAT)], {POODLE})
    assert exported(zoo()) == whole
    assert bring(data)["releases"] == []


@pytest.mark.parametrize("kind", ["whole", "converted", "extension"])
def test_awn_keeps_its_ids_and_verdicts_through_any_export(corpora, lexicographer, kind):
    wolf = ("*i}b_n1AR", "hypernym", "HayawaAn_n1AR")
    bring((corpora / "wordnet.zip").read_bytes(), AWN)
    judge(lexicographer, find_wordnet("awn"), wolf)
    bring(exported(find_wordnet("awn"), kind))
    assert changes(find_wordnet("awn")) == [("in_file", wolf)]

    lion = (">asad_n1AR", "holo_member", "*i}b_n1AR")
    judge(lexicographer, find_wordnet("awn"), lion)
    bring(exported(find_wordnet("awn"), "extension"))
    assert {wolf, lion} <= set(file_relations(find_wordnet("awn").release_id))
    assert find_wordnet("awn").release.synsets.get(key=">asad_n1AR").ili == "i5"


def test_a_tab_wordnet_goes_on_inheriting_after_its_export_is_imported(arabic, lexicographer):
    bring(exported(arabic))
    arabic = find_wordnet("test-ar")
    assert bring(exported(arabic))["unchanged"] == ["test-ar"]
    judge(lexicographer, arabic, factories.DOG)
    before = open_edges(arabic)
    bring(exported(arabic))
    assert (find_wordnet("test-ar").inherits, open_edges(arabic)) == (True, before)
