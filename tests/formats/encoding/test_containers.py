import gzip
import lzma

import pytest

from lexreview.formats.encoding import containers
from lexreview.formats.records import FormatError
from tests.formats.samples import LMF, TAB, read, tarred, zipped

RELEASE = {"zoo/LICENSE": b"CC0", "zoo/._zoo.xml": b"<LexicalResource", "zoo/zoo.xml": LMF.encode()}


PACKED = {
    "gz": gzip.compress(LMF.encode()),
    "xz": lzma.compress(LMF.encode()),
    "zip": zipped(RELEASE),
    "tar.xz": tarred(RELEASE),
}


@pytest.mark.parametrize("kind", PACKED)
def test_a_packed_file_reads_as_the_plain_one_whatever_its_name(kind):
    [plain], [packed] = read(LMF), read(PACKED[kind], "download")
    assert (packed.synsets, packed.digest) == (plain.synsets, plain.digest)


@pytest.mark.parametrize("kind", PACKED)
def test_a_packed_file_that_is_cut_short_is_refused(kind):
    with pytest.raises(FormatError, match="cut short or damaged"):
        read(PACKED[kind][:-40])


def test_an_archive_gives_each_of_its_wordnets_with_the_citation_beside_it():
    files = {**RELEASE, "arb/wn-data-arb.tab": TAB, "arb/citation.bib": "@book{x,\n  year=1}"}
    zoo, arabic = read(zipped(files))
    assert (zoo.file_name, arabic.metadata["citation"]) == ("zoo.xml", "@book{x, year=1}")


def test_a_fault_in_an_archive_names_the_member():
    with pytest.raises(FormatError, match=r"^a\.zip: zoo\.xml: line \d+: the file is cut short"):
        read(zipped({"zoo.xml": LMF[:600]}), "a.zip")


def test_an_archive_without_a_wordnet_or_with_one_twice_is_refused():
    with pytest.raises(FormatError, match="holds no wordnet: README"):
        read(zipped({"README": "hello"}))
    with pytest.raises(FormatError, match="2 lexicons with the id zoo"):
        read(zipped({"a.xml": LMF, "b.xml": LMF}))


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, lambda data: zipped({"a": data})])
def test_a_file_that_unpacks_out_of_all_proportion_is_refused(pack, monkeypatch):
    monkeypatch.setattr(containers, "RATIO_APPLIES_FROM", containers.MB)
    with pytest.raises(FormatError, match="unpacks to more than 1 MB"):
        read(pack(b" " * 3 * containers.MB))


def test_a_file_over_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.xml").open("wb") as file:
        file.truncate(containers.MAX_FILE_BYTES + containers.MB)
    with pytest.raises(FormatError, match="513 MB, over the limit of 512 MB"):
        containers.unpack(tmp_path / "big.xml")


def test_an_archive_of_too_many_files_is_refused(monkeypatch):
    monkeypatch.setattr(containers, "MAX_MEMBERS", 2)
    with pytest.raises(FormatError, match="limit of 2 files"):
        read(PACKED["tar.xz"])
