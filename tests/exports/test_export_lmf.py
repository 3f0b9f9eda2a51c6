import gzip
import hashlib

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError

from lexreview.accounts.models import AuditEvent
from lexreview.errors import Forbidden, Refusal
from lexreview.exports import exporting, writing
from lexreview.exports.exporting import create_export, export_bytes, past_exports
from lexreview.review.verdicts.undoing import undo_verdict
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.models import Wordnet
from tests import factories
from tests.factories import judge, publish
from tests.files import CAT, POODLE, bring, command, zoo
from tests.formats.samples import LMF, dtd_errors, loaded_by_wn, read

pytestmark = pytest.mark.django_db

KINDS = ("whole", "extension")


def added(export):
    return [tuple(addition["edge"]) for addition in export.report["added"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_with_nothing_accepted_it_is_the_original_byte_for_byte(encoding, tmp_path):
    original = LMF.replace("\n", "\r\n").encode(encoding)
    bring(gzip.compress(original))
    command("export_lmf", "zoo", "-o", tmp_path / "out.xml")
    command("export_lmf", "zoo", "-o", tmp_path / "out.xml.gz")
    assert (tmp_path / "out.xml").read_bytes() == original
    assert gzip.decompress((tmp_path / "out.xml.gz").read_bytes()) == original


def test_only_accepted_relations_go_out(wordnet, lexicographer):
    judge(lexicographer, wordnet, CAT)
    judge(lexicographer, wordnet, POODLE, "reject")
    judge(lexicographer, wordnet, ("poodle", "holo_member", "dog"), "unsure")
    undo_verdict(lexicographer, judge(lexicographer, wordnet, ("cat", "antonym", "dog")))
    assert added(create_export(None, wordnet)) == [CAT]


def test_each_relation_says_who_when_and_which_run(wordnet, lexicographer, colleague, tmp_path):
    Wordnet.objects.update(quorum=2)
    publish(wordnet, [(CAT, "model", 0.9, {})], run_number=3)
    judge(lexicographer, wordnet, CAT)
    assert added(create_export(None, wordnet)) == []
    last = judge(colleague, wordnet, CAT)
    command("export_lmf", "zoo", "-o", tmp_path / "named.xml")
    command("export_lmf", "zoo", "--extension", "--no-names", "-o", tmp_path / "plain.xml")
    rest = f'dc:date="{last.created_at:%Y-%m-%dT%H:%M:%SZ}" dc:source="LexReview run 3"'
    named, plain = ((tmp_path / name).read_text("utf-8") for name in ("named.xml", "plain.xml"))
    assert named.count(f'dc:contributor="lexicographer, colleague" {rest}') == 2
    assert (plain.count(rest), "lexicographer" in plain) == (2, False)


def test_a_starter_wordnet_and_its_extension_load_in_wn(corpora, lexicographer):
    command("import_wordnet", *corpora.iterdir())
    arabic = find_wordnet("omw-arb")
    base = export_bytes(None, create_export(None, arabic))
    judge(lexicographer, arabic, ("omw-arb-00002000-n", "attribute", "omw-arb-00004000-a"))
    whole, extension = (export_bytes(None, create_export(None, arabic, k)) for k in KINDS)
    for documents in ([whole], [base, extension]):
        assert dtd_errors(documents[-1]) == []
        with loaded_by_wn(*documents) as wn:
            dog, tame = wn.synset("omw-arb-00002000-n"), wn.synset("omw-arb-00004000-a")
            assert (dog.get_related("attribute"), tame.get_related("attribute")) == ([tame], [dog])
            licences = {lexicon.license for lexicon in wn.lexicons()}
            assert licences == {"https://creativecommons.org/licenses/by/3.0/"}


def test_with_the_inherited_relations_the_file_stands_alone(arabic, lexicographer):
    judge(lexicographer, arabic, factories.DOG)
    data = export_bytes(None, create_export(None, arabic, with_inherited=True))
    assert {("ar-puppy", "hypernym", "ar-dog"), factories.DOG} < set(read(data)[0].relations)
    assert b'dc:source="test-en:1" note="inherited"' in data
    assert read(export_bytes(None, create_export(None, arabic)))[0].relations == [factories.DOG]


def test_an_inherited_cycle_is_left_out_and_named(tmp_path):
    def synsets(language):
        return [factories.SynsetRecord(f"{language}-{x}", "v", f"i-{x}", [x]) for x in "ab"]

    factories.load(
        "en", "en", synsets("en"), [("en-a", "hypernym", "en-b"), ("en-b", "hypernym", "en-a")]
    )
    factories.load("it", "it", synsets("it"))
    said = command("export_lmf", "it", "--inherited", "-o", tmp_path / "it.xml")
    assert "Left out it-b hypernym it-a: It would close a cycle." in said
    assert read((tmp_path / "it.xml").read_bytes())[0].findings == []


def test_a_type_that_the_version_lacks_goes_only_into_the_extension(lexicographer):
    bring(LMF.replace("LMF-1.1", "LMF-1.0"))
    judge(lexicographer, zoo(), ("dog", "young", "poodle"))
    whole, extension = (create_export(None, zoo(), kind) for kind in KINDS)
    assert (whole.added_count, whole.report["left_out"][0]["cause"]) == (0, "type")
    assert extension.added_count == 1


def test_a_verdict_given_while_the_file_is_written_is_not_half_in_it(
    wordnet, lexicographer, monkeypatch
):
    judge(lexicographer, wordnet, CAT)
    write = exporting.write

    def write_late(*arguments):
        judge(lexicographer, wordnet, POODLE)
        bring(LMF.replace("Köter", "Töle"))
        return write(*arguments)

    monkeypatch.setattr(exporting, "write", write_late)
    export = create_export(None, wordnet)
    assert added(export) == [CAT]
    assert "Köter".encode() in export_bytes(None, export)


def test_a_file_that_fails_its_checks_is_not_handed_out(wordnet, lexicographer, monkeypatch):
    judge(lexicographer, wordnet, CAT)
    monkeypatch.setattr(writing, "insert", lambda document, additions: document)
    with pytest.raises(Refusal, match="failed its checks"):
        create_export(None, wordnet)
    assert not past_exports(None, wordnet)


def test_past_exports_stay_as_they_were_with_their_checksums(wordnet, lexicographer, admin):
    create_export(admin, wordnet)
    create_export(admin, wordnet)
    judge(lexicographer, wordnet, CAT)
    create_export(admin, wordnet)
    newest, _, oldest = past_exports(admin, wordnet)
    assert export_bytes(admin, oldest) == LMF.encode()
    assert newest.checksum == hashlib.sha256(export_bytes(admin, newest)).hexdigest()
    assert len(default_storage.listdir("exports")[1]) == 2
    assert AuditEvent.objects.filter(action="export", user=admin).count() == 3


def test_a_damaged_original_is_not_exported(wordnet):
    with default_storage.open(wordnet.release.original.name, "wb") as file:
        file.write(LMF.replace("Hund", "Mund").encode())
    with pytest.raises(Refusal, match="missing or damaged"):
        create_export(None, wordnet)


def test_only_an_admin_exports(wordnet, adjudicator):
    with pytest.raises(Forbidden):
        create_export(adjudicator, wordnet)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["park", "-o", "out.xml"], "There is no wordnet park. Imported: zoo"),
        (["zoo", "--inherited", "-o", "out.xml"], "zoo inherits no relations"),
        (["zoo", "--inherited", "--extension", "-o", "out.xml"], "accepted relations only"),
        (["zoo", "-o", "missing/out.xml"], "missing/out.xml: No such file"),
    ],
)
def test_the_command_names_the_cause(wordnet, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=message):
        command("export_lmf", *arguments)
