"""What the NTN thinks of a wordnet's synsets as targets for some sources."""

import numpy as np
import torch
from torch import Tensor

from ntnmodel.arrays import matrices
from ntnmodel.arrays.matrices import Named, Sparse
from ntnmodel.network.ntn import Query

_RULED_OUT = -1e4
_QUERIES_AT_ONCE = 128


class NtnSearch:
    def __init__(
        self,
        query: Query,
        tails: Tensor,
        pos: np.ndarray,
        eligible: np.ndarray,
        ruled_out: Sparse,
        size: int,
    ) -> None:
        """Search each source's `size` best among eligible[its part of speech], less `ruled_out`."""
        self._query, self._tails = query, tails
        columns = np.zeros((len(pos), size), int)
        self._top = np.full((len(pos), size), _RULED_OUT, np.float32)
        for kind in np.unique(pos):
            group, among = np.flatnonzero(pos == kind), np.flatnonzero(eligible[kind])
            chosen, out, count = tails[among], ruled_out[:, among], min(size, len(among))
            for part in np.array_split(group, -(-len(group) // _QUERIES_AT_ONCE)) if count else ():
                scores = query.select(part).score_all(chosen)
                scores[out[part].nonzero()] = _RULED_OUT
                values, places = scores.contiguous().topk(count)
                self._top[part, :count] = values.cpu().numpy()
                columns[part, :count] = among[places.cpu().numpy()]
        self._total = np.logaddexp.reduce(self._top, axis=1, keepdims=True)
        chances = np.exp(self._top - self._total) * (self._top > _RULED_OUT)
        self.best = matrices.from_columns(columns, chances, len(tails))
        """Sources by columns: a softmax over each source's best."""

    def of(self, columns: np.ndarray) -> tuple[np.ndarray, Named]:
        """The rank of these targets (0 beyond the best), and the NTN's features."""
        with torch.no_grad():
            scores = self._query.score_each(self._tails[columns]).cpu().numpy()
        rank = 1 + (self._top[:, None, :] > scores[..., None] + 1e-3).sum(2)
        relative = (scores - self._total).clip(-15, 0)
        features = {"NTN score": scores / 3, "NTN chance": relative, "NTN rank": -np.log(rank)}
        return np.where(rank > self._top.shape[1], 0, rank), features
