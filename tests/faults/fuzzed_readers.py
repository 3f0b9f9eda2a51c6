"""Each reader, as a function that makes a spoilt input from `dice` and reads it."""

import gzip
import io
import logging
import lzma
import struct
import tarfile
from contextlib import contextmanager

import gensim.models  # noqa: F401 (loaded before memory is capped)
from django.conf import settings
from django.db import transaction

from lexreview.accounts.models import User
from lexreview.backup.restoring import restore_backup
from lexreview.backup.writing import write_backup
from lexreview.errors import Refusal
from lexreview.exports.exporting import create_export
from lexreview.formats.editing import validation
from lexreview.formats.editing.document import Document
from lexreview.formats.editing.insertion import insert
from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.records import Addition, FormatError
from lexreview.formats.writing.lmf_writer import write_extension, write_lmf
from lexreview.imports.importing import import_lexicons
from lexreview.management.base import migrate_if_needed
from lexreview.review.sheets.writing import candidate_sheet
from lexreview.wordnets.models import Wordnet
from ntnmodel.papers.vectorfiles import read_vectors
from ntnmodel.records import ModelError
from tests import factories
from tests.faults.mutations import spoil, spoil_a_member, spoil_in_place
from tests.formats import samples
from tests.formats.samples import members_of, zipped
from tests.review.sheets.filling import filled_in, import_sheet

REFUSALS = (FormatError, Refusal, ModelError)
VECTORS = {"كلب": (0.5, -1.0, 2.0), "dog": (1.0, 0.25, 0.0), "Hund": (0.0, 0.0, 1.0)}
IMPORTED_SHARE = 0.05


@contextmanager
def rolled_back():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _quietly(*_):
    pass


def _plain_tar(files):
    return lzma.decompress(samples.tarred(files))


def _with_valid_checksum(tar):
    """Or no change to the first header would get past it."""
    checksum = b"%06o\0 " % tarfile.calc_chksums(tar[:512])[0]
    return tar[:148] + checksum + tar[156:]


class Readers:
    def __init__(self):
        migrate_if_needed()
        assert not (Wordnet.objects.exists() or User.objects.exists()), "the site must be empty"
        logging.getLogger("gensim").setLevel(logging.ERROR)
        self.path = settings.DATA / "input"
        arabic = factories.arabic_with_queue()
        self.user = factories.person("lexicographer", "lexicographer")
        factories.judge(self.user, arabic, factories.DOOR)
        self.sheets = {
            kind: filled_in(candidate_sheet(None, [arabic]), kind, "ملاحظة")
            for kind in ("csv", "xlsx")
        }
        write_backup(self.path, _quietly)
        self.whole_backup = self.path.read_bytes()
        [self.zoo] = samples.read(samples.LMF)
        self.additions = write_extension(self.zoo, [Addition(("cat", "hypernym", "animal"))])

    def _holding(self, data):
        self.path.write_bytes(data)
        return self.path

    def _read(self, data):
        return read_wordnets(self._holding(data), lambda: samples.PRINCETON)

    def _import(self, data, dice, *bases):
        lexicons = self._read(data)
        for lexicon in lexicons:
            if not lexicon.document:
                [again] = self._reread(write_lmf(lexicon))
                assert len(again.synsets) == len(lexicon.synsets), "synsets were lost in writing"
        if dice.random() < IMPORTED_SHARE:
            with rolled_back():
                made = import_lexicons(None, [*bases, *lexicons], factories.running_job())
                for wordnet in Wordnet.objects.filter(release__in=made["releases"]):
                    create_export(None, wordnet, dice.choice(["whole", "extension", "converted"]))

    def _reread(self, data):
        try:
            return self._read(data)
        except FormatError as error:
            raise AssertionError(f"our own output is refused: {error}") from error

    def lmf(self, dice):
        self._import(spoil(samples.LMF.encode(), dice), dice)

    def extension(self, dice):
        self._import(spoil(self.additions, dice), dice, *samples.read(samples.LMF))

    def awn(self, dice):
        self._import(spoil(samples.AWN.encode(), dice), dice)

    def tab(self, dice):
        self._import(spoil(samples.TAB.encode(), dice), dice)

    def nltk(self, dice):
        files = {name: text.encode() for name, text in samples.NLTK_FILES.items()}
        self._import(zipped(spoil_a_member(files, dice)), dice)

    def containers(self, dice):
        files = {"é/zoo.xml": samples.LMF.encode(), "README": b"A zoo."}
        packed = [gzip.compress(files["é/zoo.xml"], mtime=0), samples.tarred(files), zipped(files)]
        tar = _plain_tar(files)
        header = _with_valid_checksum(spoil_in_place(tar[:600], dice) + tar[600:])
        self._import(dice.choice([header, *(spoil_in_place(x, dice) for x in packed)]), dice)

    def insertion(self, dice):
        """Whatever XML is imported must take a relation, and be the same in all else."""
        [lexicon, *_] = self._read(spoil(dice.choice([samples.LMF, samples.AWN]).encode(), dice))
        if len(lexicon.synsets) < 2 or lexicon.extends:
            return
        source, target = (synset.id for synset in dice.sample(lexicon.synsets, 2))
        wanted = Addition((source, "holo_part", target), "ليلى <&>", note="'\"")
        document = Document(lexicon.document, lexicon.format)
        added = validation.select(document, [wanted]).added
        assert added or wanted.edge in lexicon.relations, "a good relation was left out"
        result = insert(document, added)
        checks = validation.check_whole(document, result, added)
        assert not [check for check in checks if check.faults], checks
        [again, *_] = self._reread(result.data)
        assert again.synsets == lexicon.synsets, "the synsets changed"
        assert set(again.relations) == {*lexicon.relations, wanted.edge}, "the relations differ"

    def _record(self, data):
        with rolled_back():
            import_sheet(self.user, data)

    def csv(self, dice):
        self._record(spoil(self.sheets["csv"], dice))

    def xlsx(self, dice):
        self._record(_spoilt_zip(self.sheets["xlsx"], dice))

    def vectors(self, dice):
        suffix, as_row = dice.choice(
            [
                (".vec", lambda numbers: " ".join(map(str, numbers)).encode()),
                (".bin", lambda numbers: struct.pack("3f", *numbers)),
            ]
        )
        rows = (b"%s %s\n" % (word.encode(), as_row(row)) for word, row in VECTORS.items())
        data = spoil(b"3 3\n" + b"".join(rows), dice)
        if dice.random() < 0.2:
            data, suffix = spoil_in_place(gzip.compress(data, mtime=0), dice), f"{suffix}.gz"
        (path := self.path.with_suffix(suffix)).write_bytes(data)
        read_vectors(path, set(VECTORS))

    def backup(self, dice):
        """Last, since it changes the database for good. A refusal must leave it as it was."""
        before = factories.standing_verdicts()
        try:
            restore_backup(
                self._holding(_spoilt_zip(self.whole_backup, dice)), _quietly, replace=True
            )
        except Refusal:
            assert factories.standing_verdicts() == before, "a refused backup changed verdicts"
            raise
        write_backup(self.path, _quietly, replace=True)  # Every row can be read.


def _spoilt_zip(data, dice):
    if dice.random() < 0.25:
        return spoil_in_place(data, dice)
    return zipped(spoil_a_member(members_of(io.BytesIO(data)), dice))
