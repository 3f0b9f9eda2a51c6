"""The NTN beside PyKEEN's on WN11: positives trained and all-tail queries scored per second."""

import gzip
import json
import logging
import time
from collections.abc import Callable
from functools import partial
from statistics import median

import torch
from pykeen.models import NTN as PeerNTN
from pykeen.training import SLCWATrainingLoop
from pykeen.triples import CoreTriplesFactory
from torch import Tensor

from benchmarks.shared_files import shared_file
from ntnmodel.arrays.batches import by_relation
from ntnmodel.network.ntn import NTN
from ntnmodel.network.training import EntityTable, Trainer, corrupted, margin_loss

DIMENSION, SLICES, NEGATIVES = 100, 4, 10
BATCH, SCORING_BATCH, QUERIES, REPEATS = 1024, 128, 1024, 3
PEER_TRAINING_BATCHES, PEER_SCORING_BATCHES = (16, 64, 256), (4, 8, 16, 32, 64)
PEER_POSITIVES = 1536
"""PyKEEN needs minutes for an epoch, so it is timed on a sample, with all entities in its table."""


def read_triples() -> tuple[Tensor, int, int]:
    with gzip.open(shared_file("data/wn11/train.txt.gz"), "rt", encoding="utf-8") as file:
        rows = [line.split() for line in file]
    entities: dict[str, int] = {}
    relations: dict[str, int] = {}
    triples = [
        (
            entities.setdefault(head, len(entities)),
            relations.setdefault(relation, len(relations)),
            entities.setdefault(tail, len(entities)),
        )
        for head, relation, tail in rows
    ]
    return torch.tensor(triples)[torch.randperm(len(triples))], len(entities), len(relations)


def rate(count: int, work: Callable[[], object]) -> float:
    """Items a second: the median of several runs, after one to warm up."""
    seconds = []
    for _ in range(REPEATS + 1):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return count / median(seconds[1:])


def ours(triples: Tensor, entities: int, relations: int) -> tuple[float, float]:
    ntn = NTN(relations, DIMENSION, SLICES)
    table = EntityTable(torch.randn(entities, DIMENSION) * DIMENSION**-0.5)
    trainer = Trainer(ntn, table, margin_loss, rate=3e-3, row_rate=0.3)

    def train() -> None:
        for batch in corrupted(triples, torch.tensor([entities]), BATCH, NEGATIVES):
            trainer.step(batch)

    @torch.no_grad()
    def score() -> None:
        tails = table.tails(torch.arange(entities))
        for relation, positions in by_relation(triples[:QUERIES, 1], SCORING_BATCH):
            ntn(table.heads(triples[positions, 0]), relation).score_all(tails)

    return rate(len(triples), train), rate(QUERIES, score)


def peer(triples: Tensor, entities: int, relations: int) -> tuple[dict[int, float], ...]:
    sample = CoreTriplesFactory.create(triples[:PEER_POSITIVES], entities, relations)
    model = PeerNTN(
        triples_factory=sample, embedding_dim=DIMENSION, num_slices=SLICES, random_seed=0
    )

    def epoch(size: int) -> None:
        loop = SLCWATrainingLoop(
            model=model,
            triples_factory=sample,
            negative_sampler_kwargs={"num_negs_per_pos": NEGATIVES},
            automatic_memory_optimization=False,
        )
        losses = loop.train(sample, 1, batch_size=size, use_tqdm=False, pin_memory=False)
        assert losses and len(losses) == 1

    @torch.no_grad()
    def scoring(size: int) -> float:
        batches = triples[:QUERIES, :2].split(size)
        return rate(QUERIES, lambda: [model.score_t(batch).shape for batch in batches])

    trained = {size: rate(PEER_POSITIVES, partial(epoch, size)) for size in PEER_TRAINING_BATCHES}
    model.eval()
    return trained, {size: scoring(size) for size in PEER_SCORING_BATCHES}


def main() -> None:
    logging.getLogger("pykeen").setLevel(logging.ERROR)
    torch.manual_seed(0)
    data = read_triples()
    print(f"WN11, d={DIMENSION}, k={SLICES}, {NEGATIVES} negatives for each positive, ", end="")
    print(f"{data[1]:,} entities, {torch.get_num_threads()} threads")
    figures: dict[str, float] = {}
    for task, own, theirs in zip(("train", "score"), ours(*data), peer(*data), strict=True):
        unit = "positives" if task == "train" else "queries"
        for size, speed in theirs.items():
            print(f"{task}  PyKEEN, batch {size:<5}{speed:>10,.0f} {unit} a second")
        print(f"{task}  LexReview          {own:>10,.0f} {unit} a second")
        figures[f"{task}_rate"] = round(own)
        figures[f"peer_{task}_rate"] = round(max(theirs.values()))
        figures[f"{task}_ratio"] = round(own / max(theirs.values()), 2)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
