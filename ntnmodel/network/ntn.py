"""The Neural Tensor Network's scorer."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

# A block of pre-activations this large stays in cache between the product, the tanh and the sum.
_BLOCK = 2**21


class Query(NamedTuple):
    """Heads and a relation, reduced to the affine map that they apply to any tail."""

    matrix: Tensor
    """Q = hᵀW + V₂, of shape (heads, k, d)."""
    shift: Tensor
    """c = V₁h + b, of shape (heads, k)."""
    weights: Tensor
    """u, of shape (k,)."""

    def select(self, heads: Any) -> "Query":
        return Query(self.matrix[heads], self.shift[heads], self.weights)

    def score_each(self, tails: Tensor) -> Tensor:
        """Each head against tails of its own: (heads, n, d) to (heads, n)."""
        hidden = torch.baddbmm(self.shift[:, None], tails, self.matrix.mT)
        return hidden.tanh() @ self.weights

    def score_shared(self, tails: Tensor) -> Tensor:
        """Every head against the same tails: (n, d) to (heads, n)."""
        # A last column of ones lets the product add c, which saves a pass over its result.
        padded = nn.functional.pad(tails, (0, 1), value=1.0)
        hidden = (padded @ self._doubled().T).sigmoid_().unflatten(1, (len(self.weights), -1))
        return ((hidden * (2 * self.weights[:, None])).sum(1) - self.weights.sum()).T

    @torch.no_grad()
    def score_all(self, tails: Tensor) -> Tensor:
        """`score_shared` for very many tails: block by block, in place, without gradients."""
        doubled, weights = self._doubled().T, (2 * self.weights).tolist()
        scores = tails.new_empty(len(tails), len(self.shift))
        size = min(len(tails), max(_BLOCK // doubled.shape[1], 1))
        block, buffer = tails.new_ones(size, len(doubled)), tails.new_empty(size, doubled.shape[1])
        for part, total in zip(tails.split(size), scores.split(size), strict=True):
            block[: len(part), :-1] = part
            hidden = torch.mm(block[: len(part)], doubled, out=buffer[: len(part)]).sigmoid_()
            first, *rest = hidden.chunk(len(weights), dim=1)
            torch.add(-self.weights.sum(), first, alpha=weights[0], out=total)
            for piece, weight in zip(rest, weights[1:], strict=True):
                total.add_(piece, alpha=weight)
        return scores.T

    def _doubled(self) -> Tensor:
        """2[Q c], slice by slice. tanh(z) is 2σ(2z) - 1, and on a CPU σ is three times as quick."""
        affine = torch.cat([self.matrix, self.shift[..., None]], dim=-1)
        return 2 * affine.transpose(0, 1).flatten(0, 1)


class Relation(nn.Module):
    """One relation's parameters in the NTN of Socher, Chen, Manning and Ng (2013):

        g(h, t) = uᵀ tanh(hᵀ W[1:k] t + V₁h + V₂t + b)

    W is (k, d, d), V₁ and V₂ are (k, d), b and u are (k,). For a fixed head the argument of tanh is
    affine in the tail, so `forward` pays kd² once and each tail then costs kd.
    """

    def __init__(self, dimension: int, slices: int, reach: float) -> None:
        super().__init__()
        spread = dimension**-0.5
        # W is stored as (d, k, d), so that hᵀW is one matrix product.
        self.tensor = nn.Parameter(torch.randn(dimension, slices, dimension) * spread / 4)
        self.head_map = nn.Parameter(torch.randn(slices, dimension) * spread / 4)
        self.tail_map = nn.Parameter(torch.randn(slices, dimension) * spread / 4)
        self.bias = nn.Parameter(torch.zeros(slices))
        self.weights = nn.Parameter(torch.full((slices,), reach / slices))

    def forward(self, heads: Tensor) -> Query:
        matrix = torch.addmm(self.tail_map.flatten(), heads, self.tensor.flatten(1))
        shift = torch.addmm(self.bias, heads, self.head_map.T)
        return Query(matrix.view(len(heads), *self.tail_map.shape), shift, self.weights)


class NTN(nn.Module):
    """A scorer per relation. To ask for heads, give the inverse relation a number of its own."""

    def __init__(self, relations: int, dimension: int, slices: int, reach: float = 4) -> None:
        """Scores start within ±`reach`: a softmax over many tails needs more than a margin."""
        super().__init__()
        # Apart, so that a batch of one relation has gradients and updates for that one alone.
        self.relations = nn.ModuleList(Relation(dimension, slices, reach) for _ in range(relations))

    def forward(self, heads: Tensor, relation: int) -> Query:
        return self.relations[relation](heads)
