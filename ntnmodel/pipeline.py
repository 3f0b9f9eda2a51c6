"""One run: wordnets and decisions in; a model, its evaluation and scored candidates out."""

import gc
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from ntnmodel import matrices, storage, vectors
from ntnmodel.corpus import Corpus
from ntnmodel.crosslingual import CrossLingualNTN
from ntnmodel.evaluation import Evaluation, Record
from ntnmodel.feedback import Judge, Lessons
from ntnmodel.fitting import fit_model
from ntnmodel.joins import Joins, link_chances
from ntnmodel.matrices import Sparse
from ntnmodel.mentions import Mentions
from ntnmodel.model import Model
from ntnmodel.papers.scorer import PaperNTN
from ntnmodel.papers.shared_space import SharedSpace
from ntnmodel.papers.triples import MERGED
from ntnmodel.pools import Scout
from ntnmodel.proposing import Proposer
from ntnmodel.records import ModelError, Outcome, Progress, Proposal, Wordnet
from ntnmodel.settings import ENCODING, INDEXING, PROPOSING, READING, TRAINING, Settings
from ntnmodel.signals import Surroundings
from ntnmodel.space import Space
from ntnmodel.stages import Report, part_of
from ntnmodel.storage import Saved, TableCache
from ntnmodel.tensorfiles import Arrays, UnreadableError
from ntnmodel.twins import TwinFinder, unlinked_rows
from ntnmodel.view import View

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
        run = _Run(Space(wordnets, only), settings, cache, progress)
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
    def __init__(self, space: Space, settings: Settings, cache: Path, progress: Progress) -> None:
        self.space, self.settings, self.cache, self.progress = space, settings, cache, progress
        self.fingerprint = space.fingerprint()
        self.held_out = View.for_evaluation(space)
        self.notes: list[str] = []

    def earlier_record(self, previous: Path | None) -> Record | None:
        try:
            return storage.read_record(previous) if previous else None
        except UnreadableError as error:
            self.notes.append(f"This run is not compared with the current model: {error}.")
            return None

    def _warm_start(self, previous: Path | None) -> Saved | None:
        if not (previous and self.settings.warm_start):
            return None
        try:
            saved = Saved.read(previous)
            reason = saved.mismatch(self.fingerprint, self.settings)
        except UnreadableError as error:
            reason = str(error)
        self.notes.append(
            f"Started from scratch, because {reason}."
            if reason
            else "Started from the current model."
        )
        return None if reason else saved

    def learn_from_files(self, previous: Path | None) -> tuple[Saved, Corpus, np.ndarray]:
        """The model that knows no decision. Being kept apart, it lets a verdict be undone."""
        space, settings = self.space, self.settings
        saved = self._warm_start(previous)
        encodings = vectors.encode(space, settings, self.cache, partial(self.progress, ENCODING))
        self.progress(INDEXING, 0)
        torch.manual_seed(settings.seed)
        maps = saved.part("maps") if saved else vectors.fit_maps(space, encodings)
        links = link_chances(View.whole(space), matrices.unit(encodings.lemmas @ maps["whitening"]))
        text = vectors.Vectors(space, encodings, maps)
        del encodings
        view = View.for_ranker(space)
        corpus = self._corpus(text, maps, view, part_of(partial(self.progress, INDEXING), 0.2, 1))
        if not saved:
            model = self._untrained(corpus)
            fit_model(model, corpus, view, self.held_out, settings, self.progress)
            saved = Saved.of(model, maps, self.fingerprint, settings)
        return saved, corpus, links

    def _untrained(self, corpus: Corpus) -> Model:
        settings = self.settings
        if not settings.use_ntn:
            return Model()
        if settings.entities == "text":
            return Model(CrossLingualNTN(corpus, settings))
        # The bar stays at its start, but each report lets a cancelled run stop.
        start = SharedSpace(self.space, settings, self.cache, lambda _: self.progress(TRAINING, 0))
        return Model(PaperNTN(self.space, settings, start.vectors), notes=start.notes)

    def _corpus(self, text: vectors.Vectors, maps: Arrays, view: View, report: Report) -> Corpus:
        cached = TableCache(self.cache, self.fingerprint, maps)
        if tables := cached.read():
            return Corpus(self.space, text, tables)
        report(0)
        corpus = Corpus(self.space, text, Mentions(self.space).tables(view))
        for done, name in ((0.5, "meaning"), (0.8, "words")):
            report(done)
            corpus.neighbours(name)
        cached.write(corpus.tables)
        return corpus

    def learn_from_decisions(
        self, model: Model, corpus: Corpus, links: np.ndarray, earlier: Record | None
    ) -> tuple[Outcome, Record]:
        space, report = self.space, partial(self.progress, PROPOSING)
        report(0)
        torch.manual_seed(self.settings.seed)
        twins = TwinFinder(corpus, self.held_out).find(model.twins, unlinked_rows(self.held_out))
        scout = self._scout(model, corpus, self.held_out, twins)
        report(0.15)
        lessons = Lessons(space)
        judge = _refit(model, scout, lessons)
        if judge.count:
            self.notes.append(
                f"The ranker was refitted on the {judge.count:,} decisions that concern it."
            )
        if model.ntn:
            true, false = lessons.triples(self.held_out)
            model.ntn.adjust(self.held_out, true, false, _VERDICT_PACE, part_of(report, 0.2, 0.3))
        whole = View.whole(space, lessons.accepted)
        joins = Joins(whole, links)
        report(0.35)
        results = Evaluation(model, judge, scout, joins).results()
        # The held-out links are back, and their loose nodes must not pass for twins.
        twins = matrices.keep(twins, whole.members[matrices.row_numbers(twins)] > 0)
        scout = self._scout(model, corpus, whole, twins)
        proposals = self._propose(model, judge, scout, joins, part_of(report, 0.5, 1))
        report(1)
        rows, regression = results.rows(earlier), results.regression(earlier)
        outcome = Outcome(proposals, rows, model.losses, self.notes + model.notes, regression)
        return outcome, results.record(space, proposals)

    def _scout(self, model: Model, corpus: Corpus, view: View, twins: Sparse) -> Scout:
        return Scout(Surroundings(corpus, view, twins), model.ntn, self.settings.use_evidence)

    def _propose(
        self, model: Model, judge: Judge, scout: Scout, joins: Joins, report: Report
    ) -> list[Proposal]:
        gc.collect()  # The last scout's matrices are large, and its caches hold it in a cycle.
        proposals, count = [], len(self.space.reviewed)
        for at, wordnet in enumerate(self.space.reviewed):
            proposer = Proposer(model, judge, scout, self.settings, wordnet)
            proposals += proposer.propose(joins, part_of(report, at / count, (at + 1) / count))
        return proposals


def _refit(model: Model, scout: Scout, lessons: Lessons) -> Judge:
    decided = [
        model.score(scout, pools)
        for wordnet in scout.space.reviewed
        for family in model.families(scout.space.families)
        for pools in scout.pools(wordnet, family, lessons.sources(wordnet, family, held_out=False))
    ]
    return Judge(lessons, scout.view, decided)
