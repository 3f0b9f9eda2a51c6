"""Reading word vectors: word2vec's text and binary, fastText's .vec, GloVe, AraVec. No torch."""

import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ntnmodel.records import ModelError

MAX_WIDTH = 4096
_MAX_LINE = 64 * MAX_WIDTH
_MAX_UNPACKED = 20 * 2**30
_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")

Table = dict[str, np.ndarray]


def is_gensim_model(path: Path) -> bool:
    """AraVec comes as one, zipped. It is a pickle, and loading it can run any code."""
    return path.suffix.lower() in (".zip", ".mdl", ".model")


def read_vectors(path: Path, wanted: set[str]) -> Table:
    """The vectors of those `wanted` words that the file has. It may be gzipped."""
    if not path.is_file():
        raise ModelError(f"There is no vector file at {path}.")
    if is_gensim_model(path):
        raise ModelError(
            f"{path.name} is taken for a gensim model such as AraVec, which can run code when "
            "loaded. Name it on the command line: `train --vectors ar=FILE` converts it."
        )
    is_binary = ".bin" in [suffix.lower() for suffix in path.suffixes[-2:]]
    try:
        table = _read_binary(path, wanted) if is_binary else _read_text(path, wanted)
    except (ValueError, OSError, EOFError, zlib.error) as error:
        raise ModelError(f"{path.name} cannot be read as word vectors: {error}") from error
    if not all(np.isfinite(vector).all() for vector in table.values()):
        raise ModelError(f"{path.name} has a vector whose numbers are not all finite.")
    return table


def _read_binary(path: Path, wanted: set[str]) -> Table:
    from gensim import utils
    from gensim.models import KeyedVectors

    with utils.open(str(path.resolve()), "rb") as file:
        first = file.readline(64)
    if first.startswith(_FASTTEXT_MODEL):
        raise ValueError("it is a fastText model. Use the .vec file that comes with it.")
    if not (header := _header(first.decode(errors="replace").split())):
        raise ValueError("a .bin file starts with its numbers of words and of dimensions.")
    # gensim allocates what the header promises, and vectors hardly compress.
    if header[0] * header[1] > 2 * path.stat().st_size:
        raise ValueError("it is far shorter than its first line says.")
    read = KeyedVectors.load_word2vec_format(
        str(path.resolve()), binary=True, unicode_errors="replace"
    )
    return {word: read[word].copy() for word in wanted & read.key_to_index.keys()}


def _header(fields: list[str]) -> tuple[int, int] | None:
    is_one = len(fields) == 2 and all(field.isdecimal() for field in fields)
    return (int(fields[0]), int(fields[1])) if is_one else None


def _read_text(path: Path, wanted: set[str]) -> Table:
    """gensim would parse the numbers of millions of words, of which a wordnet needs a few."""
    from gensim import utils

    with utils.open(str(path.resolve()), encoding="utf-8-sig", errors="replace") as file:
        lines = _numbered(iter(lambda: file.readline(_MAX_LINE), ""))
        number, first = next(lines, (1, ""))
        header = _header(first.split())
        width = header[1] if header else len(first.split()) - 1
        if not 1 < width <= MAX_WIDTH:
            raise ValueError(
                f"line {number} is no header, nor a word and 2 to {MAX_WIDTH} numbers."
            )
        return _wanted_rows(
            lines if header else chain([(number, first)], lines), header, width, wanted
        )


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if not line.isspace())


def _wanted_rows(
    lines: Iterable[tuple[int, str]], header: tuple[int, int] | None, width: int, wanted: set[str]
) -> Table:
    table: Table = {}
    count = 0
    for count, (number, line) in enumerate(lines, 1):  # noqa: B007
        word = line.split(maxsplit=1)[0]
        if word not in wanted or word in table:
            continue
        fields = line.split()
        try:
            vector = np.array(fields[1:], np.float32)
        except ValueError:
            if len(fields) > width + 1:  # Some files have words with spaces in them.
                continue
            vector = np.empty(0, np.float32)
        if len(vector) != width:
            raise ValueError(f"line {number} is not a word and {width} numbers.")
        table[word] = vector
    if header and count < header[0]:
        raise ValueError(f"it has {count:,} of the {header[0]:,} words that its first line says.")
    return table


def convert_gensim_model(path: Path, output: Path) -> None:
    """To word2vec's binary format. Call this only for a path given on the command line."""
    from gensim.models import Word2Vec

    partial = output.with_name(f"{output.name}.partial")
    with TemporaryDirectory(dir=output.parent) as scratch:
        try:
            model = _unpack(path, Path(scratch)) if path.suffix.lower() == ".zip" else path
            Word2Vec.load(str(model.resolve())).wv.save_word2vec_format(str(partial), binary=True)
        except Exception as error:  # A pickle can raise anything.
            partial.unlink(missing_ok=True)
            raise ModelError(f"{path.name} cannot be read as a gensim model: {error}") from error
    partial.replace(output)


def _unpack(path: Path, folder: Path) -> Path:
    """The model is the file that its large arrays, if it has any, are named after."""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if "__MACOSX" not in name]
        models = [name for name in names if not name.endswith((".npy", "/"))]
        if len(models) != 1 or models[0].endswith((".txt", ".vec", ".bin")):
            raise ValueError("it does not hold one model. Unpack it and name the file to use.")
        if sum(each.file_size for each in archive.infolist()) > _MAX_UNPACKED:
            raise ValueError(f"it unpacks to more than {_MAX_UNPACKED // 2**30} GB.")
        archive.extractall(folder, names)
    return folder / models[0]
