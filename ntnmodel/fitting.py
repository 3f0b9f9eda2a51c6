"""Fitting a model from scratch: hide known relations and links, and learn to find them again."""

from functools import partial

import numpy as np

from ntnmodel import matrices
from ntnmodel.calibration import anchor
from ntnmodel.corpus import Corpus
from ntnmodel.model import Model, has_bare_end, is_right, root_traits
from ntnmodel.pools import Pools, Scout
from ntnmodel.ranker import MIN_CASES, Examples, Ranker, fold_of
from ntnmodel.records import Progress
from ntnmodel.settings import FITTING, TRAINING, Settings
from ntnmodel.signals import Surroundings
from ntnmodel.space import MIN_EXAMPLES, PARENT, VERB
from ntnmodel.stages import Report, part_of
from ntnmodel.twins import TwinFinder
from ntnmodel.view import View

_MIN_FOUND, _MIN_PRECISION, _POOLED_WEIGHT = 10, 0.15, 20
_MAX_ORPHANS = 3000


def fit_model(
    model: Model, corpus: Corpus, view: View, truth: View, settings: Settings, progress: Progress
) -> None:
    """`view` hides the ranker's share and the evaluation's; `truth` hides only the latter."""
    fitting = partial(progress, FITTING)
    if model.ntn:
        model.losses = model.ntn.fit(view, settings.epochs, partial(progress, TRAINING))
    model.twins, twins = TwinFinder(corpus, view).fit(part_of(fitting, 0, 0.25))
    scout = Scout(Surroundings(corpus, view, twins), model.ntn, settings.use_evidence)
    _fit_parents(model, scout, truth, part_of(fitting, 0.35, 0.65))
    _fit_others(model, scout, truth, part_of(fitting, 0.65, 0.9))
    if model.ntn:
        model.ntn.catch_up(view, truth, part_of(fitting, 0.9, 1))


def _fit_parents(model: Model, scout: Scout, truth: View, report: Report) -> None:
    space = scout.space
    has_parent = matrices.degrees(truth.parents)[truth.node] > 0
    orphans = [(wordnet, scout.orphans(wordnet)) for wordnet in space.reviewed]
    pools = [
        each for at, rows in orphans for each in scout.pools(at, PARENT, rows[has_parent[rows]])
    ]
    verbs = (space.pos == VERB) & ~truth.is_bare[truth.node]
    model.calibration.verbs_with_parent = float((has_parent[verbs].sum() + 1) / (verbs.sum() + 2))
    examples = _examples(scout, truth, pools)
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
    hidden = _verb_traits(scout, sources, model.calibration.parent(chances))
    real = [hidden[:0]]
    is_root = verbs & (matrices.degrees(View.whole(space).parents)[truth.node] == 0)
    for wordnet, rows in orphans:
        for each in scout.pools(wordnet, PARENT, rows[is_root[rows]][:_MAX_ORPHANS]):
            real.append(_verb_traits(scout, each.sources, model.score(scout, each).if_lost))
    model.calibration.fit_rootedness(np.vstack(real), hidden)


def _verb_traits(scout: Scout, sources: np.ndarray, chances: np.ndarray) -> np.ndarray:
    view, nodes = scout.view, scout.view.node[sources]
    wanted = (scout.space.pos[sources] == VERB) & ~view.is_bare[nodes]
    wanted &= matrices.degrees(view.parents)[nodes] == 0
    return root_traits(scout, sources, chances)[wanted]


def _fit_others(model: Model, scout: Scout, truth: View, report: Report) -> None:
    space = scout.space
    pools: list[Pools] = []
    for family in range(1, len(space.families)):
        for wordnet in space.reviewed:
            report(0.6 * family / len(space.families))
            rows = scout.promising(wordnet, family)
            pools += scout.pools(wordnet, family, rows[~truth.is_bare[truth.node[rows]]])
    examples = _examples(scout, truth, pools)
    model.others = Ranker.fit(examples, part_of(report, 0.6, 1)) if examples else None
    if examples and model.others:
        _choose_types(model, scout, pools, examples)
    else:
        model.notes += [
            f"{kind} is left out: too few known relations could be hidden to learn it."
            for kind in space.families[1:]
        ]
    model.notes += [
        f"{kind} is left out: the wordnets have {count} of the {MIN_EXAMPLES} examples it needs."
        for kind, count in space.too_rare.items()
    ]


def _choose_types(model: Model, scout: Scout, pools: list[Pools], examples: Examples) -> None:
    """Keep each type that finds enough hidden relations, well enough, and set its anchor."""
    assert model.others
    chances, _ = model.others.predict(examples.features, examples.present, examples.fold)
    usual = examples.present & ~np.vstack([has_bare_end(scout, each) for each in pools])
    families = np.concatenate([np.full(len(each.sources), each.family) for each in pools])
    all_hits, all_best = anchor(chances[usual], examples.right[usual])
    pooled = (all_hits + 1) / (all_best + 2)
    for family, kind in enumerate(scout.space.families[1:], 1):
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


def _examples(scout: Scout, truth: View, pools: list[Pools]) -> Examples | None:
    """Rivals whose answer is unknown, or is kept for evaluation, are taken out of their pools."""
    if not pools:
        return None
    space = scout.space
    sources = np.concatenate([each.sources for each in pools])
    targets = np.vstack([each.targets for each in pools])
    unknown = space.for_evaluation(sources[:, None], targets) | truth.is_bare[truth.node[targets]]
    present = np.vstack([each.present for each in pools]) & ~unknown
    return Examples(
        features=np.vstack([each.features for each in pools]),
        present=present,
        right=np.vstack([is_right(truth, each) for each in pools]) & present,
        instance=truth.is_instance[truth.node[sources]],
        fold=fold_of(space.concept[sources]),
    )
