import gzip

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from lexreview.errors import Forbidden, Refusal
from lexreview.formats.records import FormatError
from lexreview.imports import importing
from lexreview.imports.releases import switching
from lexreview.jobs.context import Stopped
from lexreview.jobs.models import Job
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.graphs import file_relations
from lexreview.wordnets.models import Release, Synset, Wordnet
from lexreview.wordnets.originals import extensions_of, is_intact, original_of
from lexreview.wordnets.synsets import synsets_of
from tests.factories import running_job
from tests.files import bring, command, zoo
from tests.formats.samples import AWN, LMF, read, write_nltk_data

pytestmark = pytest.mark.django_db

EXTENSION = """\
<LexicalResource><LexiconExtension id="wild" version="1"><Extends id="zoo" version="1"/>
<ExternalLexicalEntry id="w4"><Sense id="w4-2" synset="lion"/></ExternalLexicalEntry>
<ExternalSynset id="cat"/>
<Synset id="lion" ili="i9" partOfSpeech="n"><SynsetRelation relType="hypernym" target="cat"/>
</Synset></LexiconExtension></LexicalResource>"""


def version(number):
    return LMF.replace('version="1" ', f'version="{number}" ')


def lemmas(wordnet):
    return dict(synsets_of(wordnet).values_list("key", "lemmas"))


def test_the_command_reports_what_it_found_and_where(tmp_path):
    (tmp_path / "zoo.xml.gz").write_bytes(gzip.compress(LMF.replace('"i3"', '""').encode()))
    said = command("import_wordnet", tmp_path / "zoo.xml.gz")
    assert "zoo:1: 4 synsets, 1 relation.\n  no_ili: 1\n    line 34: cat has no ILI" in said
    assert not Job.objects.filter(kind="train").exists()


def test_one_unusable_file_stops_them_all_and_changes_nothing(tmp_path, settings):
    (tmp_path / "good.xml").write_text(LMF, encoding="utf-8")
    (tmp_path / "bad.xml").write_text(AWN[:300], encoding="utf-8")
    with pytest.raises(CommandError, match=r"bad\.xml: line \d+: the file is cut short"):
        command("import_wordnet", tmp_path / "good.xml", tmp_path / "bad.xml")
    with pytest.raises(CommandError, match=r"none\.xml: No such file"):
        command("import_wordnet", tmp_path / "none.xml")
    assert not Wordnet.objects.exists()
    assert not settings.MEDIA_ROOT.exists()


def test_the_same_file_again_changes_nothing_however_it_is_packed(wordnet):
    assert bring(gzip.compress(LMF.encode())) == {
        "releases": [],
        "unchanged": ["zoo"],
        "skipped": [],
    }
    assert (zoo().release_id, zoo().revision) == (wordnet.release_id, wordnet.revision)


def test_the_same_file_again_repairs_a_lost_original(wordnet):
    default_storage.delete(wordnet.release.original.name)
    assert bring(LMF)["releases"] == [zoo().release_id]
    assert is_intact(original_of(wordnet.release))


def test_a_lost_extension_is_asked_for_and_put_back(wordnet):
    bring(EXTENSION)
    default_storage.delete((stored := extensions_of(zoo().release)["wild"]).file)
    with pytest.raises(FormatError, match="extension wild is missing"):
        bring(LMF.replace("Köter", "Töle"))
    bring(EXTENSION)
    assert is_intact(stored)


def test_two_releases_of_one_wordnet_at_once_are_refused():
    with pytest.raises(FormatError, match="file0 and file1 both hold zoo"):
        bring(LMF, version(2))


def test_only_an_admin_imports(lexicographer):
    with pytest.raises(Forbidden):
        importing.import_lexicons(lexicographer, read(LMF), running_job())


def test_nltks_corpora_import_in_any_order(corpora):
    command("import_wordnet", *sorted(corpora.iterdir()))
    arabic = find_wordnet("omw-arb")
    assert (arabic.inherits, arabic.reference.key) == (True, "omw-en")
    assert synsets_of(arabic).get(key="omw-arb-00002000-n").ili == "i5"


def test_an_unzipped_corpus_imports_from_its_folder(tmp_path):
    command("import_wordnet", write_nltk_data(tmp_path, zipped=False) / "corpora" / "wordnet")
    assert find_wordnet("omw-en").is_reference


def test_awn_is_linked_when_imported_again_after_princeton_wordnet(corpora):
    bring(AWN)
    assert "no_princeton" in find_wordnet("awn").release.report["counts"]
    assert bring(AWN)["unchanged"] == ["awn"]
    command("import_wordnet", corpora / "wordnet.zip")
    bring(AWN)
    assert synsets_of(find_wordnet("awn")).get(key=">asad_n1AR").ili == "i5"


@pytest.mark.parametrize("imports", [[(LMF,), (EXTENSION,)], [(EXTENSION, LMF)]], ids=[0, 1])
def test_an_extension_lies_on_top_of_its_base(imports):
    for contents in imports:
        bring(*contents)
    assert lemmas(zoo())["lion"] == ["Katze"]
    assert ("lion", "hypernym", "cat") in file_relations(zoo().release_id)
    assert bring(EXTENSION, LMF)["unchanged"] == ["zoo", "wild"]


def test_an_extension_is_refused_without_its_base_or_on_another_version():
    with pytest.raises(FormatError, match="wild extends zoo:1, which must be imported first"):
        bring(EXTENSION)
    bring(version(2))
    with pytest.raises(FormatError, match="the version here is 2"):
        bring(EXTENSION)


def test_an_extension_stays_while_it_fits_and_its_loss_is_reported(wordnet):
    bring(EXTENSION)
    bring(LMF.replace("Köter", "Töle"))
    assert "lion" in lemmas(zoo())
    bring(version(2))
    assert "lion" not in lemmas(zoo())
    assert zoo().release.report["counts"] == {"extension_dropped": 1}


def test_a_newer_extension_replaces_the_older(wordnet):
    bring(EXTENSION)
    bring(EXTENSION.replace("lion", "tiger"))
    assert {"lion", "tiger"} & set(lemmas(zoo())) == {"tiger"}


def test_a_cancelled_import_leaves_the_last_release_and_is_cleared_away(wordnet, monkeypatch):
    publish = switching._publish

    def cancel_first(*arguments):
        Job.objects.update(state="cancelled")
        publish(*arguments)

    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(switching, "_publish", cancel_first)
        bring(version(2))
    assert zoo().release_id == wordnet.release_id
    bring(LMF)
    assert (Release.objects.count(), Synset.objects.count()) == (1, 4)
    assert len(default_storage.listdir("originals")[1]) == 1


def test_an_import_that_another_overtook_is_refused(wordnet, monkeypatch):
    publish = switching._publish

    def let_another_in(*arguments):
        monkeypatch.setattr(switching, "_publish", publish)
        bring(version(2))
        publish(*arguments)

    monkeypatch.setattr(switching, "_publish", let_another_in)
    with pytest.raises(Refusal, match="imported anew meanwhile"):
        bring(EXTENSION)
    assert zoo().release.version == "2"


def test_older_releases_keep_their_report_but_not_their_rows(wordnet):
    for number in (2, 3, 4):
        bring(version(number))
    assert [r.synsets.count() for r in Release.objects.order_by("pk")] == [0, 0, 4, 4]
    assert len(default_storage.listdir("originals")[1]) == 2
