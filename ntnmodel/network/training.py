"""The trainer: batches of one relation, two losses, and updates of the touched rows alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from ntnmodel.arrays.batches import by_relation
from ntnmodel.network.ntn import NTN, Query


class Batch(NamedTuple):
    """Positives of one relation, as rows of the entity module."""

    relation: int
    heads: Tensor
    tails: Tensor
    negatives: Tensor
    """False tails: (positives, n) for each positive's own, or (n,) for shared ones."""
    bias: Tensor | None = None
    """For `softmax_loss`, added to its scores: -inf where a tail is no fair negative."""
    rejected: bool = False
    """For `softmax_loss`: these triples are false, and are pushed down instead."""


class Entities(nn.Module):
    """Turns rows into the vectors that the NTN scores."""

    def heads(self, rows: Tensor) -> Tensor:
        raise NotImplementedError

    def tails(self, rows: Tensor) -> Tensor:
        return self.heads(rows)


class EntityTable(Entities):
    """One free vector per entity, as in the papers."""

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.table = nn.Embedding.from_pretrained(start.clone(), freeze=False, sparse=True)

    def heads(self, rows: Tensor) -> Tensor:
        return self.table(rows)


Loss = Callable[[Query, Entities, Batch], Tensor]


def margin_loss(query: Query, entities: Entities, batch: Batch) -> Tensor:
    """The papers' loss: a true tail should beat each of its corrupted ones by 1."""
    rows = torch.cat([batch.tails[:, None], batch.negatives], dim=1)
    scores = query.score_each(entities.tails(rows))
    return (1 - scores[:, :1] + scores[:, 1:]).relu().mean()


def softmax_loss(query: Query, entities: Entities, batch: Batch) -> Tensor:
    """Cross-entropy of the true tail among the batch's other tails and the shared negatives."""
    scores = query.score_shared(entities.tails(torch.cat([batch.tails, batch.negatives])))
    if batch.bias is not None:
        scores = scores + batch.bias
    if batch.rejected:
        others = scores[:, len(scores) :].clamp(min=-1e4).logsumexp(1)
        return functional.softplus(scores.diagonal() - others).mean()
    return functional.cross_entropy(scores, torch.arange(len(scores), device=scores.device))


class RowAdagrad(torch.optim.Optimizer):
    """Adagrad with one accumulator per row of a sparse embedding.

    torch's sparse optimisers sort and merge the gradient's rows first, which takes longer than
    the rest of a step. Here a row that a batch repeats simply gets each of its updates.
    """

    def __init__(self, tables: Iterable[Tensor], rate: float) -> None:
        super().__init__(tables, {"lr": rate})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for table in group["params"]:
                if table.grad is not None:
                    self._update(table, group["lr"])

    def _update(self, table: Any, rate: float) -> None:
        if table not in self.state:
            self.state[table]["squares"] = table.new_full((len(table),), 1e-12)
        squares = self.state[table]["squares"]
        rows, gradient = table.grad._indices()[0], table.grad._values()
        squares.index_add_(0, rows, torch.linalg.vector_norm(gradient, dim=1).square_())
        table.index_add_(0, rows, gradient.mul_(squares[rows].rsqrt_().mul_(-rate)[:, None]))


class Trainer:
    """Adam for dense parameters, and `RowAdagrad` for sparse embeddings."""

    def __init__(
        self,
        ntn: NTN,
        entities: Entities,
        loss: Loss,
        *,
        rate: float,
        row_rate: float,
        l2: float = 0,
    ) -> None:
        self.ntn, self.entities, self.loss, self.l2 = ntn, entities, loss, l2
        tables = {
            module.weight: None
            for module in entities.modules()
            if isinstance(module, nn.Embedding | nn.EmbeddingBag) and module.sparse
        }
        dense = [p for p in (*ntn.parameters(), *entities.parameters()) if p not in tables]
        self.optimisers: list[torch.optim.Optimizer] = [torch.optim.Adam(dense, rate, fused=True)]
        if tables:
            self.optimisers.append(RowAdagrad(tables, row_rate))

    def objective(self, batch: Batch) -> Tensor:
        """The loss, plus `l2` times the squares of the relation and of a true triple's entities."""
        heads = self.entities.heads(batch.heads)
        loss = self.loss(self.ntn(heads, batch.relation), self.entities, batch)
        if not self.l2:
            return loss
        ends = heads.square().sum() + self.entities.tails(batch.tails).square().sum()
        own = sum(each.square().sum() for each in self.ntn.relations[batch.relation].parameters())
        return loss + self.l2 * (own + ends / len(heads))

    def step(self, batch: Batch, pace: float = 1.0) -> float:
        """One update at `pace` times the learning rates. Returns the batch's loss."""
        loss = self.objective(batch)
        loss.backward()
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * pace
            optimiser.step()
            optimiser.zero_grad()
        return loss.item()

    def lbfgs_step(self, batches: Sequence[Batch], iterations: int) -> float:
        """Minibatch L-BFGS: a few iterations on these batches together, from a fresh history."""
        parameters = [*self.ntn.parameters(), *self.entities.parameters()]
        optimiser = torch.optim.LBFGS(
            parameters, max_iter=iterations, max_eval=2 * iterations, line_search_fn="strong_wolfe"
        )
        positives = sum(len(batch.heads) for batch in batches)

        def mean_objective() -> float:
            # A dense gradient takes each batch's rows without sorting them.
            for parameter in parameters:
                parameter.grad = torch.zeros_like(parameter)
            total = 0.0
            for batch in batches:
                part = self.objective(batch) * (len(batch.heads) / positives)
                part.backward()
                total += part.item()
            return total

        loss = optimiser.step(mean_objective)
        optimiser.zero_grad()
        return loss


def corrupted(triples: Tensor, sizes: Tensor, size: int, negatives: int) -> Iterator[Batch]:
    """One epoch of (head, relation, tail) rows, each with random false tails of its own.

    Entities are numbered group by group, `sizes` counts each group, and a false tail is drawn from
    the true one's.
    """
    ends = sizes.cumsum(0)
    for relation, positions in by_relation(triples[:, 1], size):
        heads, _, tails = triples[positions].unbind(1)
        group = torch.bucketize(tails.contiguous(), ends, right=True)[:, None]
        draws = torch.randint(2**31, (len(positions), negatives), device=triples.device)
        yield Batch(relation, heads, tails, ends[group] - 1 - draws % sizes[group])
