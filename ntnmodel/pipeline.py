"""One run: wordnets and decisions in; a model, its evaluation and scored candidates out."""

import gc
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from ntnmodel.arrays import matrices
from ntnmodel.arrays.tensorfiles import Arrays, UnreadableError
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import ConceptIndex
from ntnmodel.network.crosslingual import CrossLingualNTN
from ntnmodel.papers.scorer import PaperNTN
from ntnmodel.papers.shared_space import SharedSpace
from ntnmodel.papers.triples import MERGED
from ntnmodel.proposers import turned
from ntnmodel.proposers.copied import CopyScorer, link_chances
from ntnmodel.proposers.predicted import Predictor
from ntnmodel.ranking.feedback import Feedback
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.ranking.model import Model
from ntnmodel.ranking.signals import Neighbourhoods
from ntnmodel.ranking.twins import TwinFinder, unlinked_rows
from ntnmodel.records import ModelError, Outcome, Progress, Proposal, Report, Wordnet, part_of
from ntnmodel.run import storage
from ntnmodel.run.evaluation import HeldOutRecord, compare, evaluate
from ntnmodel.run.fitting import fit_model
from ntnmodel.run.storage import SavedModel
from ntnmodel.settings import ENCODING, INDEXING, PROPOSING, READING, TRAINING, Settings
from ntnmodel.text import vectors
from ntnmodel.text.corpus import Corpus
from ntnmodel.text.mentions import Mentions

_VERDICT_PACE = 0.02
"""The optimisers start afresh here, and longer steps would shake what the ranker relies on."""


def train_and_propose(
    wordnets: Sequence[Wordnet],
    settings: Settings,
    *,
    folder: Path,
    cache: Path,
    previous: Path | None = None,
    progress: Progress = lambda stage, done: None,
) -> Outcome:
    """Write a model into `folder`, and return every candidate of the wordnets under review.

    `cache` keeps encodings between runs. `previous` is the folder of the model to start from and
    to compare with.
    """
    wordnets = [wordnet for wordnet in wordnets if wordnet.synsets]
    if all(wordnet.is_reference for wordnet in wordnets):
        raise ModelError("There is no synset to review. Add a wordnet that is not the reference.")
    progress(READING, 0)
    folder.mkdir(parents=True, exist_ok=True)
    with torch.random.fork_rng():
        only = MERGED if settings.relations == "merged" else None
        run = _Run(ConceptIndex(wordnets, only), settings, cache, progress)
        earlier = run.earlier_record(previous)
        saved, corpus, links = run.learn_from_files(previous)
        # Reading the model back makes this run score exactly as later ones that start from it.
        model = saved.model(corpus, settings)
        gc.collect()
        outcome, record = run.learn_from_decisions(model, corpus, links, earlier)
    saved.write(folder)
    storage.write_record(folder, record)
    return outcome


class _Run:
    def __init__(
        self, index: ConceptIndex, settings: Settings, cache: Path, progress: Progress
    ) -> None:
        self.index, self.settings, self.cache, self.progress = index, settings, cache, progress
        self.fingerprint = storage.fingerprint_of(index)
        self.held_out = ConceptGraph.for_evaluation(index)
        self.notes: list[str] = []

    def earlier_record(self, previous: Path | None) -> HeldOutRecord:
        try:
            return storage.read_record(previous) if previous else HeldOutRecord()
        except UnreadableError as error:
            self.notes.append(f"This run is not compared with the current model: {error}.")
            return HeldOutRecord()

    def _warm_start(self, previous: Path | None) -> SavedModel | None:
        if not (previous and self.settings.warm_start):
            return None
        try:
            saved = SavedModel.read(previous)
            reason = saved.mismatch(self.fingerprint, self.settings)
        except UnreadableError as error:
            reason = str(error)
        origin = f"scratch, because {reason}" if reason else "the current model"
        self.notes.append(f"Started from {origin}.")
        return None if reason else saved

    def learn_from_files(self, previous: Path | None) -> tuple[SavedModel, Corpus, np.ndarray]:
        """The model that knows no decision. Being kept apart, it lets a verdict be undone."""
        index, settings = self.index, self.settings
        saved = self._warm_start(previous)
        encodings = vectors.encode(index, settings, self.cache, partial(self.progress, ENCODING))
        self.progress(INDEXING, 0)
        torch.manual_seed(settings.seed)
        maps = saved.part("maps") if saved else vectors.fit_maps(index, encodings)
        links = link_chances(ConceptGraph.whole(index), encodings.lemmas @ maps["whitening"])
        text = vectors.Vectors(index, encodings, maps)
        del encodings
        graph = ConceptGraph.for_ranker(index)
        corpus = self._corpus(text, maps, graph)
        if not saved:
            model = self._untrained(corpus)
            fit_model(model, corpus, graph, self.held_out, settings, self.progress)
            saved = SavedModel.of(model, maps, self.fingerprint, settings)
        return saved, corpus, links

    def _untrained(self, corpus: Corpus) -> Model:
        settings = self.settings
        if not settings.use_ntn:
            return Model()
        if settings.entities == "text":
            return Model(CrossLingualNTN(corpus, settings))
        # The bar stays at its start, but each report lets a cancelled run stop.
        start = SharedSpace(self.index, settings, self.cache, lambda _: self.progress(TRAINING, 0))
        return Model(PaperNTN(self.index, settings, start.vectors), notes=start.notes)

    def _corpus(self, text: vectors.Vectors, maps: Arrays, graph: ConceptGraph) -> Corpus:
        key = storage.tables_key(self.fingerprint, maps)
        if tables := storage.read_tables(self.cache, key):
            return Corpus(self.index, text, tables)
        self.progress(INDEXING, 0.2)
        corpus = Corpus(self.index, text, Mentions(self.index).tables(graph))
        for done, name in ((0.6, "meaning"), (0.84, "words")):
            self.progress(INDEXING, done)
            corpus.neighbours(name)
        storage.write_tables(self.cache, key, corpus.tables)
        return corpus

    def learn_from_decisions(
        self, model: Model, corpus: Corpus, links: np.ndarray, earlier: HeldOutRecord
    ) -> tuple[Outcome, HeldOutRecord]:
        held_out, use_signals = self.held_out, self.settings.use_evidence
        report = partial(self.progress, PROPOSING)
        report(0)
        torch.manual_seed(self.settings.seed)
        twins = TwinFinder(corpus, held_out).find(model.twins, unlinked_rows(held_out))
        finder = PoolFinder(Neighbourhoods(corpus, held_out, twins), model.ntn, use_signals)
        report(0.15)
        feedback = Feedback(model, finder)
        if used := feedback.count:
            self.notes.append(f"The ranker was refitted on the {used:,} decisions that concern it.")
        if model.ntn:
            true, false = feedback.lessons.triples(held_out)
            model.ntn.adjust(held_out, true, false, _VERDICT_PACE, part_of(report, 0.2, 0.3))
        whole = ConceptGraph.whole(self.index, feedback.lessons.accepted)
        copies = CopyScorer(whole, links)
        report(0.35)
        record = HeldOutRecord(dict(evaluate(feedback, finder, copies)))
        # The held-out links are back, and their loose nodes must not pass for twins.
        twins = matrices.keep(twins, whole.members[matrices.row_numbers(twins)] > 0)
        finder = PoolFinder(Neighbourhoods(corpus, whole, twins), model.ntn, use_signals)
        gc.collect()  # The last finder's matrices are large, and its caches hold it in a cycle.
        proposals, count = [], len(self.index.reviewed)
        for at, wordnet in enumerate(self.index.reviewed):
            own_part = part_of(part_of(report, 0.5, 1), at / count, (at + 1) / count)
            predictor = Predictor(feedback, finder, self.settings, wordnet)
            found = self._propose(wordnet, copies, predictor, own_part)
            record.note_offered(self.index, wordnet, found)
            proposals += found
        report(1)
        rows, regression = compare(record.cases, earlier)
        return Outcome(proposals, rows, model.losses, self.notes + model.notes, regression), record

    def _propose(
        self, wordnet: int, copies: CopyScorer, predictor: Predictor, report: Report
    ) -> list[Proposal]:
        """Best first. Each kind of candidate sees the kinds before it, and gives way to them."""
        found = copies.propose(wordnet, self.settings.floor)
        found = [*found, *turned.propose(self.index.lexicons[wordnet], found)]
        found = [*found, *predictor.propose(found, report)]
        return sorted(found, key=lambda each: -(each.confidence or 0))
