"""Fitting a model from scratch: hide known relations and links, and learn to find them again."""

from functools import partial

import numpy as np

from ntnmodel.arrays import matrices
from ntnmodel.concepts.graph import ConceptGraph
from ntnmodel.concepts.index import MIN_EXAMPLES, PARENT, VERB, ConceptIndex
from ntnmodel.ranking.calibration import anchor
from ntnmodel.ranking.finder import PoolFinder
from ntnmodel.ranking.model import Model, root_traits
from ntnmodel.ranking.pools import Pools
from ntnmodel.ranking.ranker import MIN_CASES, Examples, Ranker, fold_of
from ntnmodel.ranking.signals import Neighbourhoods
from ntnmodel.ranking.twins import TwinFinder
from ntnmodel.records import Progress, Report, part_of
from ntnmodel.settings import FITTING, TRAINING, Settings
from ntnmodel.text.corpus import Corpus

_MIN_FOUND = 10
_MIN_PRECISION = 0.15
_POOLED_WEIGHT = 20
_MAX_ORPHANS = 3000


def fit_model(
    model: Model,
    corpus: Corpus,
    graph: ConceptGraph,
    truth: ConceptGraph,
    settings: Settings,
    progress: Progress,
) -> None:
    """`graph` hides the ranker's share and the evaluation's; `truth` hides only the latter."""
    fitting = partial(progress, FITTING)
    if model.ntn:
        model.losses = model.ntn.fit(graph, settings.epochs, partial(progress, TRAINING))
    model.twins, twins = TwinFinder(corpus, graph).fit(part_of(fitting, 0, 0.25))
    finder = PoolFinder(Neighbourhoods(corpus, graph, twins), model.ntn, settings.use_evidence)
    _fit_parents(model, finder, truth, part_of(fitting, 0.35, 0.65))
    _fit_others(model, finder, truth, part_of(fitting, 0.65, 0.9))
    if model.ntn:
        model.ntn.catch_up(graph, truth, part_of(fitting, 0.9, 1))


def _fit_parents(model: Model, finder: PoolFinder, truth: ConceptGraph, report: Report) -> None:
    index = finder.index
    has_parent = matrices.degrees(truth.parents)[truth.node] > 0
    orphans = [(wordnet, finder.orphans(wordnet)) for wordnet in index.reviewed]
    pools = [
        each for at, rows in orphans for each in finder.pools(at, PARENT, rows[has_parent[rows]])
    ]
    verbs = (index.pos == VERB) & ~truth.is_bare[truth.node]
    model.calibration.verbs_with_parent = float((has_parent[verbs].sum() + 1) / (verbs.sum() + 2))
    examples = _examples(truth, pools)
    model.parents = Ranker.fit(examples, report) if examples else None
    if not (examples and model.parents):
        model.notes.append(
            f"Fewer than {MIN_CASES} known parents could be hidden to fit a ranker, so confidence "
            "is a plain sum of the evidence, and is not calibrated until verdicts correct it."
        )
        return
    chances, _ = model.parents.predict(examples.features, examples.present, examples.fold)
    likely = examples.present & (chances > 0.01)
    model.calibration.fit_parent(chances[likely], examples.right[likely])

    sources = np.concatenate([each.sources for each in pools])
    hidden = _verb_traits(finder.graph, sources, model.calibration.parent(chances))
    real = [hidden[:0]]
    is_root = verbs & (matrices.degrees(ConceptGraph.whole(index).parents)[truth.node] == 0)
    for wordnet, rows in orphans:
        for each in finder.pools(wordnet, PARENT, rows[is_root[rows]][:_MAX_ORPHANS]):
            real.append(_verb_traits(finder.graph, each.sources, model.score(each).if_lost))
    model.calibration.fit_rootedness(np.vstack(real), hidden)


def _verb_traits(graph: ConceptGraph, sources: np.ndarray, chances: np.ndarray) -> np.ndarray:
    is_orphan = (matrices.degrees(graph.parents) == 0) & ~graph.is_bare
    wanted = (graph.index.pos[sources] == VERB) & is_orphan[graph.node[sources]]
    return root_traits(graph, sources, chances)[wanted]


def _fit_others(model: Model, finder: PoolFinder, truth: ConceptGraph, report: Report) -> None:
    index = finder.index
    pools: list[Pools] = []
    for family in range(1, len(index.families)):
        for wordnet in index.reviewed:
            report(0.6 * family / len(index.families))
            rows = finder.promising(wordnet, family)
            pools += finder.pools(wordnet, family, rows[~truth.is_bare[truth.node[rows]]])
    examples = _examples(truth, pools)
    model.others = Ranker.fit(examples, part_of(report, 0.6, 1)) if examples else None
    if examples and model.others:
        _choose_types(model, index, pools, examples)
    else:
        model.notes += [
            f"{kind} is left out: too few known relations could be hidden to learn it."
            for kind in index.families[1:]
        ]
    model.notes += [
        f"{kind} is left out: the wordnets have {count} of the {MIN_EXAMPLES} examples it needs."
        for kind, count in index.too_rare.items()
    ]


def _choose_types(
    model: Model, index: ConceptIndex, pools: list[Pools], examples: Examples
) -> None:
    """Keep each type that finds enough hidden relations, well enough, and set its anchor."""
    assert model.others
    chances, _ = model.others.predict(examples.features, examples.present, examples.fold)
    usual = examples.present & ~np.vstack([each.has_bare_end() for each in pools])
    families = np.concatenate([np.full(len(each.sources), each.family) for each in pools])
    all_hits, all_best = anchor(chances[usual], examples.right[usual])
    pooled = (all_hits + 1) / (all_best + 2)
    for family, kind in enumerate(index.families[1:], 1):
        own = examples.present & (families == family)[:, None]
        fault = _fault(chances[own & usual], examples.right[own & usual])
        if not fault:
            hits, best = anchor(chances[own & usual], examples.right[own & usual])
            # A hard type's low precision must not be read as many missing relations.
            shrunk = (hits + _POOLED_WEIGHT * pooled) / (best + _POOLED_WEIGHT)
            model.calibration.anchors[kind] = max(pooled, shrunk)
        elif _fault(chances[own & ~usual], examples.right[own & ~usual]):
            model.notes.append(f"{kind} is left out: {fault}.")
        else:
            model.calibration.through_twins.append(kind)
            model.notes.append(f"{kind} is left out, except for synsets with no ILI: {fault}.")


def _fault(chances: np.ndarray, right: np.ndarray) -> str:
    if right.sum() < _MIN_FOUND:
        return f"only {right.sum()} hidden ones were found again"
    hits, best = anchor(chances, right)
    poor = hits < _MIN_PRECISION * best
    return f"of its {best} best held-out candidates, {hits} were right" if poor else ""


def _examples(truth: ConceptGraph, pools: list[Pools]) -> Examples | None:
    """Rivals whose answer is unknown, or is kept for evaluation, are taken out of their pools."""
    if not pools:
        return None
    index = truth.index
    sources = np.concatenate([each.sources for each in pools])
    targets = np.vstack([each.targets for each in pools])
    unknown = index.for_evaluation(sources[:, None], targets) | truth.is_bare[truth.node[targets]]
    present = np.vstack([each.present for each in pools]) & ~unknown
    return Examples(
        features=np.vstack([each.features for each in pools]),
        present=present,
        right=np.vstack([each.found_in(truth) for each in pools]) & present,
        instance=truth.is_instance[truth.node[sources]],
        fold=fold_of(index.concept[sources]),
    )
