"""The holdout's wordnets as ntnmodel takes them, and its scorer."""

import runpy
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.shared_files import shared_file
from lexreview.formats.reading.any_file import read_wordnets
from lexreview.formats.records import Lexicon
from ntnmodel.records import Proposal, Synset, Wordnet

Scores = dict[str, dict[str, float]]
"""The scorer's figures, by wordnet."""


def holdout_paths() -> list[Path]:
    """The reference comes first."""
    return [shared_file(f"holdout/{language}.xml.gz") for language in ("en", "ar", "de", "it")]


def holdout_wordnets() -> list[Wordnet]:
    lexicons = [lexicon for path in holdout_paths() for lexicon in read_wordnets(path)]
    return [_wordnet(lexicon, reference=lexicons[0].id) for lexicon in lexicons]


def _wordnet(lexicon: Lexicon, reference: str) -> Wordnet:
    synsets = [
        Synset(each.id, each.pos, each.lemmas, each.ili, next(iter(each.definitions), ""))
        for each in lexicon.synsets
    ]
    is_reference = lexicon.id == reference
    return Wordnet(
        lexicon.id,
        lexicon.language,
        synsets,
        lexicon.relations,
        is_reference=is_reference,
        reference="" if is_reference else reference,
    )


class Key:
    """The answer key. Only benchmarks hold it; nothing that it says reaches a model unasked."""

    def __init__(self) -> None:
        self._scorer = runpy.run_path(str(shared_file("holdout/score.py")))
        self.answers: dict[str, Any] = self._scorer["load_answers"](
            shared_file("holdout/answers.json.gz")
        )

    def is_true(self, proposal: Proposal) -> bool:
        answers = self.answers[proposal.wordnet]
        return answers.is_true(answers.edge(*proposal.edge))

    def score(self, proposals: Sequence[Proposal]) -> Scores:
        """Candidates with no confidence yet count as certain."""
        scores = {}
        for name, answers in self.answers.items():
            ranked = [
                (1.0 if each.confidence is None else each.confidence, answers.edge(*each.edge))
                for each in proposals
                if each.wordnet == name
            ]
            scores[name] = self._scorer["score"](answers, sorted(ranked, key=lambda row: -row[0]))
        return scores
