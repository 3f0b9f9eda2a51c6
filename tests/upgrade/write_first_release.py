"""How first_release.tar.xz was written. It stands for sites in use, so it is never remade.

In an empty folder, with OLD a checkout of 55c4b75 and URL an empty PostgreSQL database:

    PYTHONPATH=OLD python write_first_release.py URL

    data/           the data folder, with its SQLite database and without its secret key
    backup.zip      what `backup` made of it
    postgresql.sql  a dump of that backup, restored on PostgreSQL
    sources/        the files that were imported
    queues.json     each wordnet's open candidates, best first
"""
# isort: skip_file
# Its imports are those of 55c4b75, which the sorter cannot place.

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path
from unittest import mock

import django

os.environ |= {"LEXREVIEW_DATA": "data", "DJANGO_SETTINGS_MODULE": "lexreview.settings"}
django.setup()

# ruff: noqa: E402
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection
from lexreview.review.sheet_import import import_sheet

from lexreview.accounts import people, tokens
from lexreview.exports.exporting import create_export
from lexreview.jobs import control, running
from lexreview.review import adjudication, assignments, flags, marks, queue, wordnet_settings
from lexreview.review.bulk_verdicts import record_bulk_verdict
from lexreview.review.entries import Entry
from lexreview.review.filters import Filters, open_candidates
from lexreview.review.models import Decision
from lexreview.review.verdicts import record_verdict, undo_verdict
from lexreview.training.after_import import start_upload
from lexreview.training.models import Schedule
from lexreview.training.runs import start_run
from lexreview.training.schedules import save_schedule
from lexreview.wordnets.access import find_wordnet
from lexreview.wordnets.invitations import invite
from lexreview.wordnets.models import Wordnet
from ntnmodel.settings import Settings
from tests.factories import judge, person
from tests.formats.samples import AWN
from tests.ntnmodel.worlds import write_encoder
from tests.small_wordnets import ROWS

SOURCES = Path("sources")
OFFSET = {row[0]: f"{1000 * number:08}" for number, row in enumerate(ROWS, 1)}
TAME, WILD, MEEK = "00100000", "00101000", "00102000"
HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">"""
ABOUT = 'language="de" email="" license="https://opensource.org/license/mit"'


def write_english():
    nouns = []
    for word, parent, gloss, *_ in ROWS:
        links = [f"@ {OFFSET[parent]} n 0000"] if parent.isalpha() else []
        links += [f"~ {OFFSET[row[0]]} n 0000" for row in ROWS if row[1] == word]
        fields = [OFFSET[word], "05 n 01", word, f"0 {len(links):03}", *links, "|", gloss]
        nouns.append(" ".join(fields) + "\n")
    files = {
        "data.adj": f"{TAME} 00 a 01 tame 0 002 ! {WILD} a 0101 & {MEEK} s 0000 | used to people\n"
        f"{WILD} 00 a 01 wild 0 001 ! {TAME} a 0101 | living in nature\n"
        f"{MEEK} 00 s 01 meek 0 001 & {TAME} a 0000 | quiet and gentle\n",
        "data.adv": "00200000 02 r 01 loudly 0 000 | with noise\n",
        "data.verb": "00300000 32 v 01 bark 0 000 01 + 02 00 | to yap\n",
        "data.noun": "".join(nouns),
    }
    with zipfile.ZipFile(SOURCES / "wordnet.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"wordnet/{name}", text)


def write_arabic():
    rows = [(f"{OFFSET[row[0]]}-n", "lemma", row[3]) for row in ROWS if row[3]]
    school = [("lemma", "كُتَّاب"), ("lemma:root", "كتب"), ("lemma", "دَار_عِلْم")]
    school += [("lemma:root", "علم"), ("lemma", "دَار عِلْم")]
    rows += [(f"{OFFSET['school']}-n", *row) for row in school]
    # The second lemma has more letters of the first root than its own lemma has.
    house = [("lemma", "دَار"), ("lemma:root", "دور"), ("lemma", "مَوْرِد"), ("lemma:root", "ورد")]
    rows += [(f"{OFFSET['house']}-n", *row) for row in house]
    rows += [(f"{TAME}-a", "lemma", "أَلِيف"), (f"{WILD}-a", "lemma", "بَرِّيّ")]
    rows += [(f"{MEEK}-s", "lemma", "وَدِيع"), (f"{OFFSET['canine']}-n", "lemma", "GAP!")]
    rows += [("00200000-r", "def", "0\tبصوت عال")]
    lines = [f"{key}\tarb:{kind}\t{text}\n" for key, kind, text in rows]
    header = "# Small Arabic\tarb\thttps://example.org/\tCC BY 3.0\n"
    (SOURCES / "arabic.tab").write_text(header + "".join(lines), encoding="utf-8")


def write_german(version, more, without=""):
    """With its own relations and no ILIs. The twins share a lemma, and nothing parts them."""
    rows = [row for row in ROWS if row[4] and row[0] != without]
    entries, synsets, present = [], [], {row[0] for row in rows}
    antonyms = {"animal": "plant", "plant": "animal"}
    for key, parent, *_, word in [*rows, ("bench", "", "Bank"), ("lender", "", "Bank")]:
        link = f'<SenseRelation relType="antonym" target="de-{antonyms.get(key)}-s"/>'
        entries.append(
            f'<LexicalEntry id="de-{key}-w"><Lemma writtenForm="{word}" partOfSpeech="n"/><Sense '
            f'id="de-{key}-s" synset="de-{key}">{link * (key in antonyms)}</Sense></LexicalEntry>'
        )
        links = [("hypernym", parent)] * (parent in present)
        links += [("hyponym", row[0]) for row in rows if row[1] == key]
        inside = "".join(f'<SynsetRelation relType="{k}" target="de-{to}"/>' for k, to in links)
        synsets.append(f'<Synset id="de-{key}" ili="" partOfSpeech="n">{inside}</Synset>')
    for key, words in more.items():
        synsets.append(f'<Synset id="de-{key}" ili="" partOfSpeech="n"/>')
        entries += (
            f'<LexicalEntry id="de-{key}-w{n}"><Lemma writtenForm="{word}" partOfSpeech="n"/>'
            f'<Sense id="de-{key}-s{n}" synset="de-{key}"/></LexicalEntry>'
            for n, word in enumerate(words.split())
        )
    start = f'<Lexicon id="de" label="Small German" version="{version}" {ABOUT}>'
    lines = [HEAD, start, *entries, *synsets, "</Lexicon></LexicalResource>"]
    (SOURCES / f"german-{version}.xml").write_text("\n".join(lines), encoding="utf-8")


def write_sources():
    SOURCES.mkdir()
    write_english()
    write_arabic()
    # The second release swaps two ids, which 55c4b75 misses, and reuses one, which it sees.
    write_german("1", {"x": "Kahn Boot Nachen", "y": "Boot Jolle", "z": "Floß"})
    write_german("2", {"y": "Kahn Boot Nachen", "x": "Boot Jolle", "z": "Anker"}, without="fox")
    (SOURCES / "dialect.xml").write_text(AWN, encoding="utf-8")
    extension = f"""{HEAD}<LexiconExtension id="de-more" label="More" version="1" {ABOUT}>
    <Extends id="de" version="2"/>
    <LexicalEntry id="more-w"><Lemma writtenForm="Pudel" partOfSpeech="n"/>
    <Sense id="more-s" synset="more-poodle"/></LexicalEntry>
    <Synset id="more-poodle" ili="" partOfSpeech="n"><Definition>ein Hund</Definition></Synset>
    </LexiconExtension></LexicalResource>"""
    (SOURCES / "extension.xml").write_text(extension, encoding="utf-8")
    sheet = "source,relation,target,verdict,note\nde-bus,hypernym,de-vehicle,accept,aus der Liste\n"
    (SOURCES / "sheet.csv").write_text(sheet + "de-pine,hypernym,de-tree,accept,\n")


def carry_out(job):
    assert control.claim(job)
    running.execute(job)
    job.refresh_from_db()
    assert job.state == "done", job.error


def upload(admin, *names):
    return start_upload(admin, [SimpleUploadedFile(n, (SOURCES / n).read_bytes()) for n in names])


def bring(admin, *names):
    carry_out(upload(admin, *names))


def parent(source, target, prefix="de-"):
    return f"{prefix}{source}", "hypernym", f"{prefix}{target}"


def review_german(first, second, adjudicator):
    german = find_wordnet("de")
    record_verdict(first, german, Entry(parent("bench", "entity"), "accept", note="zum Sitzen"))
    judge(first, german, parent("more-poodle", "de-dog", ""))
    judge(first, german, parent("pigeon", "fish"), "reject", "unrelated")
    undo_verdict(first, judge(first, german, parent("dog", "plant")))
    judge(first, german, parent("sardine", "fish"), "unsure")
    judge(first, german, parent("sardine", "fish"), replace=True)
    for edge in (parent("jasmine", "flower"), parent("school", "building")):
        judge(first, german, edge)
        judge(second, german, edge, "reject", "too_general")
    judge(adjudicator, german, parent("school", "building"), is_final=True)
    judge(second, german, parent("wolf", "bird"), "unsure")
    adjudication.reopen_decision(adjudicator, Decision.objects.get(source="de-wolf"))
    import_sheet(second, SOURCES / "sheet.csv")
    marks.mark_synset(first, german, "parentless", "de-lender")
    marks.withdraw_mark(first, marks.mark_synset(first, german, "blocked", "de-ship"))
    flags.flag_relation(second, german, parent("owl", "bird"), "Stimmt das?")
    flags.close_flag(second, flags.flag_synset(second, german, "de-car", "duplicate"))
    wordnet_settings.set_guidelines(adjudicator, german, "Im Zweifel ablehnen.")


def review_arabic(first, second, adjudicator):
    arabic, meek = find_wordnet("omw-arb"), f"omw-arb-{MEEK}-s"
    record_bulk_verdict(first, arabic, open_candidates(arabic).filter(origin="bridged"), "accept")
    judge(first, arabic, (meek, "also", f"omw-arb-{WILD}-a"))
    marks.mark_synset(first, arabic, "blocked", meek)
    flags.flag_synset(first, arabic, meek, "wrong_lemma", "لطيف")
    queue.skip_candidates(first, arabic, [open_candidates(arabic).order_by("rank")[0].key])
    queue.next_card(second, arabic, Filters())
    assignments.assign_filter(adjudicator, arabic, second, "Model", "origin=model")

    dialect = find_wordnet("awn")
    wordnet_settings.set_quorum(adjudicator, dialect, 2)
    for user in (first, second):
        judge(user, dialect, parent("*i}b_n1AR", "HayawaAn_n1AR", ""))
    judge(first, dialect, (">asad_n1AR", "holo_member", "*i}b_n1AR"))


def fill_site():
    call_command("migrate", verbosity=0)
    admin, adjudicator = person("admin", is_admin=True), person("adjudicator", "adjudicator")
    first = person("first", "lexicographer")
    second = person("second", "lexicographer")
    # Queued now, so that the imports start no run of their own.
    tiny = Settings(write_encoder(Path("encoder")), dimension=8, slices=1)
    run = start_run(admin, tiny)
    bring(admin, "wordnet.zip", "arabic.tab", "dialect.xml", "german-1.xml")
    for edge in (parent("fox", "animal"), parent("x", "vehicle"), parent("z", "vehicle")):
        judge(first, find_wordnet("de"), edge)
    bring(admin, "german-2.xml", "extension.xml")
    carry_out(run.job)

    review_german(first, second, adjudicator)
    review_arabic(first, second, adjudicator)
    invite(admin, "invited", "lexicographer", [find_wordnet("de")])
    people.set_active(admin, person("former", "lexicographer"), False)
    save_schedule(admin, Schedule(trigger="weekly", time_zone="Asia/Amman"))
    for key, kind in (("de", "whole"), ("de", "extension"), ("omw-arb", "whole"), ("awn", "whole")):
        create_export(admin, find_wordnet(key), kind)
    upload(admin, "dialect.xml")
    start_run(admin, tiny)
    with mock.patch("secrets.token_urlsafe", return_value="made-up"):
        tokens.create_token(first, "Script")


def queues():
    reviewed = Wordnet.objects.reviewed()
    return {w.key: [c.edge for c in open_candidates(w).order_by("rank")] for w in reviewed}


def as_nobody(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(postgresql):
    write_sources()
    fill_site()
    Path("queues.json").write_text(json.dumps(queues()))
    call_command("backup", "-o", "backup.zip")
    connection.close()
    elsewhere = os.environ | {"DATABASE_URL": postgresql, "LEXREVIEW_DATA": "other"}
    restore = [sys.executable, "-m", "django", "restore", "backup.zip"]
    subprocess.run(restore, env=elsewhere, check=True)
    dump = ["pg_dump", "--rows-per-insert=500", "--no-owner", "--no-acl", "-f", "postgresql.sql"]
    subprocess.run([*dump, postgresql], check=True)
    kept = ("data/lexreview.sqlite3", "data/files", "postgresql.sql", "sources", "queues.json")
    with tarfile.open("first_release.tar.xz", "w:xz") as archive:
        for name in (*kept, "backup.zip"):
            archive.add(name, filter=as_nobody)


if __name__ == "__main__":
    main(sys.argv[1])
