"""Real word vectors in three unaligned spaces, from the spaCy models on conda-forge.

The Italian model is for non-commercial use, which is why the product does not fetch these.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from gensim.models import KeyedVectors
from spacy.vocab import Vocab

from benchmarks.shared_files import cache_folder

MODELS = {"en": "en_core_web_lg", "de": "de_core_news_lg", "it": "it_core_news_md"}
VERSION = "3.8.0"


def vector_file(language: str) -> Path:
    """In word2vec's binary format; downloaded the first time."""
    path = cache_folder() / f"{MODELS[language]}-{VERSION}.bin"
    if not path.exists():
        with TemporaryDirectory(dir=path.parent) as scratch:
            written = Path(scratch, path.name)
            _vectors(_download(MODELS[language], Path(scratch))).save_word2vec_format(
                str(written), binary=True
            )
            written.replace(path)
    return path


def _download(model: str, scratch: Path) -> Path:
    program = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if program is None:
        sys.exit("This benchmark takes its word vectors from conda-forge: install micromamba.")
    command = [program, "create", "--yes", "--quiet", "--no-deps", "--prefix", str(scratch / "env")]
    command += ["--override-channels", "--channel", "conda-forge", f"spacy-model-{model}={VERSION}"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return next(scratch.glob(f"env/**/{model}-{VERSION}/vocab"))


def _vectors(folder: Path) -> KeyedVectors:
    vocabulary = Vocab().from_disk(folder)
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    words = [word for word in rows if word.split() == [word]]
    vectors = KeyedVectors(vocabulary.vectors_length)
    vectors.add_vectors(words, vocabulary.vectors.data[[rows[word] for word in words]])
    return vectors
