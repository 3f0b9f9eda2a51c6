"""Getting the starter wordnets."""

from lexreview.formats.nltk_corpora import read_starter
from lexreview.formats.records import Lexicon
from ntnmodel.records import Progress


def obtain_starter(progress: Progress) -> list[Lexicon]:
    progress("Reading the starter wordnets", 0)
    return read_starter()
