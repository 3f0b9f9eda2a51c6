import pytest

from lexreview.formats.reading.lmf_reader import read_lmf
from lexreview.formats.reading.tab import SORTED_FROM, read_tab
from lexreview.formats.writing.lmf_writer import write_lmf
from lexreview.imports.upgrading.lost_tabs import read_lost_tab
from tests import factories

ROWS = [
    ("lemma", "بيت كبير"),
    ("lemma", "كتاب"),
    ("lemma", "مكتب"),
    ("lemma:brokenPlural", "مكاتب"),
    ("lemma:brokenplural", "بيوت"),
    ("lemma:root", "بيت"),
    ("lemma:root", "كبت"),
]


def forms(lexicon):
    return [(s.lemma, sorted(s.forms)) for synset in lexicon.synsets for s in synset.senses]


@pytest.mark.django_db
def test_a_sorted_file_is_recovered_as_the_reader_reads_it():
    rows = [f"{n + 1:08}-n\t{kind}\t{text}" for n in range(SORTED_FROM) for kind, text in ROWS]
    read = read_tab("\n".join(["# Sorted\tarb", *rows]).encode(), lambda: {"00000001-n": "i1"})
    release = factories.load(read.id, "arb", read.synsets).release
    [kept] = read_lmf(write_lmf(read), None, lambda share: None)
    recovered, _losses = read_lost_tab(release, kept)
    assert "sorted_forms" in recovered.finding_counts
    assert forms(recovered) == forms(read)
