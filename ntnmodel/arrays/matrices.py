"""Small operations on sparse and dense matrices."""

from typing import TypeAlias

import numpy as np
import torch
from scipy import sparse
from torch.nn import functional

Sparse: TypeAlias = sparse.csr_array
Named: TypeAlias = dict[str, np.ndarray]
"""Feature columns. Saved weights follow their order, so a change there needs a new `DESIGN`."""

_SPARSE_CHUNK = 1024
_DENSE_CHUNK = 256


def from_pairs(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | None = None
) -> Sparse:
    """Repeated pairs add their values; without values, each pair that occurs gets 1."""
    data = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    matrix = Sparse((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)
    return binary(matrix) if values is None else matrix


def from_columns(columns: np.ndarray, values: np.ndarray, width: int) -> Sparse:
    """The matrix whose i-th row has values[i] at columns[i]; only positive values are kept."""
    rows, places = np.nonzero(values > 0)
    return from_pairs(rows, columns[rows, places], (len(columns), width), values[rows, places])


def one_hot(columns: np.ndarray, width: int) -> Sparse:
    return from_pairs(np.arange(len(columns)), columns, (len(columns), width))


def empty(size: int) -> Sparse:
    return Sparse((size, size), dtype=np.float32)


def side_by_side(columns: Named) -> np.ndarray:
    return np.column_stack([*columns.values()]).astype(np.float32)


def binary(matrix: Sparse) -> Sparse:
    return Sparse((np.ones(matrix.nnz, np.float32), matrix.indices, matrix.indptr), matrix.shape)


def tidy(matrix: Sparse) -> Sparse:
    """Sort a fresh product's rows in place, so that looking values up needs no copy."""
    matrix.sum_duplicates()
    return matrix


def flip(matrix: Sparse) -> Sparse:
    return matrix.T.tocsr()


def row_numbers(matrix: Sparse) -> np.ndarray:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), degrees(matrix))


def degrees(matrix: Sparse) -> np.ndarray:
    return np.diff(matrix.indptr)


def row(matrix: Sparse, number: int) -> np.ndarray:
    """The columns that a row has, largest value first."""
    span = slice(*matrix.indptr[number : number + 2])
    return matrix.indices[span][np.argsort(-matrix.data[span], kind="stable")]


def row_items(matrix: Sparse, number: int) -> dict[int, float]:
    span = slice(matrix.indptr[number], matrix.indptr[number + 1])
    return dict(zip(matrix.indices[span].tolist(), matrix.data[span].tolist(), strict=True))


def row_maxima(matrix: Sparse) -> np.ndarray:
    maxima = np.zeros(matrix.shape[0], np.float32)
    np.maximum.at(maxima, row_numbers(matrix), matrix.data)
    return maxima


def keep(matrix: Sparse, wanted: np.ndarray) -> Sparse:
    """Only the stored values for which `wanted` is true."""
    starts = np.concatenate([[0], np.cumsum(wanted)])[matrix.indptr].astype(matrix.indptr.dtype)
    return Sparse((matrix.data[wanted], matrix.indices[wanted], starts), matrix.shape)


def above(matrix: Sparse, least: float) -> Sparse:
    return keep(matrix, matrix.data > least)


def without(matrix: Sparse, other: Sparse) -> Sparse:
    return keep(matrix, lookup(other, row_numbers(matrix), matrix.indices) == 0)


def within(matrix: Sparse, other: Sparse) -> Sparse:
    return keep(matrix, lookup(other, row_numbers(matrix), matrix.indices) > 0)


def scale_rows(matrix: Sparse, factors: np.ndarray) -> Sparse:
    data = matrix.data * np.repeat(factors.astype(np.float32), degrees(matrix))
    return Sparse((data, matrix.indices.copy(), matrix.indptr), matrix.shape)


def shares(matrix: Sparse, smoothing: float = 1e-9) -> Sparse:
    """Each value as a share of its row's sum plus `smoothing`."""
    return scale_rows(matrix, 1 / (matrix.sum(axis=1) + smoothing))


def lookup(matrix: Sparse, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """matrix[rows, columns], with the two broadcast against each other."""
    rows, columns = np.broadcast_arrays(rows, columns)
    if not rows.size or not matrix.nnz:
        return np.zeros(rows.shape, np.float32)
    if not matrix.has_canonical_format:
        # Sorted rows are searched by bisection. The copy spares matrices that share the indices.
        matrix = tidy(matrix.copy())
    return matrix[rows.ravel(), columns.ravel()].reshape(rows.shape)


def pick(matrix: Sparse, columns: np.ndarray) -> np.ndarray:
    """[i, j] is matrix[i, columns[i, j]]."""
    return lookup(matrix, np.arange(len(columns))[:, None], columns)


def best_columns(matrix: Sparse, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's `count` largest, padded with value 0."""
    rows = row_numbers(matrix)
    # Positive floats sort as their bits do, so one sort of integers orders rows and values.
    bits = matrix.data.astype(np.float32).view(np.int32)
    order = np.argsort((rows.astype(np.int64) << 32) - bits)
    place = np.arange(matrix.nnz) - matrix.indptr[rows]
    rows, order, place = (each[place < count] for each in (rows, order, place))
    columns = np.zeros((matrix.shape[0], count), np.int64)
    values = np.zeros((matrix.shape[0], count), np.float32)
    columns[rows, place], values[rows, place] = matrix.indices[order], matrix.data[order]
    return columns, values


def best(matrix: Sparse, count: int) -> Sparse:
    return from_columns(*best_columns(matrix, count), matrix.shape[1])


def closure(step: Sparse, limit: int = 32) -> Sparse:
    """All that is reached in one step or more."""
    reached = frontier = step
    for _ in range(limit):
        frontier = without(binary(frontier @ step), reached)
        if not frontier.nnz:
            break
        reached = tidy(reached + frontier)
    return reached


def unit(vectors: np.ndarray) -> np.ndarray:
    return functional.normalize(torch.from_numpy(vectors)).numpy()


def nearest(queries: np.ndarray, keys: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions and products of the `count` keys nearest to each query."""
    table, count = torch.from_numpy(keys).T, min(count, len(keys))
    # Small results allocated between large scores would fragment the heap by gigabytes.
    scores = torch.empty(min(_DENSE_CHUNK, len(queries)), len(keys))
    values = torch.empty(len(queries), count)
    positions = torch.empty(len(queries), count, dtype=torch.long)
    parts = (each.split(_DENSE_CHUNK) for each in (torch.from_numpy(queries), values, positions))
    for part, *results in zip(*parts, strict=True):
        torch.topk(torch.mm(part, table, out=scores[: len(part)]), count, out=results)
    return positions.numpy(), values.numpy()


def nearest_sparse(queries: Sparse, keys: Sparse, count: int, least: float) -> Sparse:
    """As `nearest`, for sparse rows. Products under `least` are dropped."""
    table = flip(keys)
    parts = [
        best(above(queries[start : start + _SPARSE_CHUNK] @ table, least), count)
        for start in range(0, max(queries.shape[0], 1), _SPARSE_CHUNK)
    ]
    return sparse.vstack(parts, format="csr")


def products(queries: Named, keys: Named, columns: np.ndarray) -> Named:
    """For each table of keys and of queries, [i, j] is queries[i] · keys[columns[i, j]]."""
    stacked = torch.from_numpy(np.stack([*queries.values()], axis=2))
    found = torch.empty(len(keys), *columns.shape, len(queries))
    for table, results in zip(keys.values(), found, strict=True):
        parts = (each.split(32) for each in (torch.from_numpy(columns), stacked, results))
        for part, query, result in zip(*parts, strict=True):
            torch.bmm(torch.embedding(torch.from_numpy(table), part), query, out=result)
    return {
        f"{query} against {key}": found[key_at, ..., query_at].numpy()
        for key_at, key in enumerate(keys)
        for query_at, query in enumerate(queries)
    }


def sparse_products(left: Sparse, right: Sparse, rows: np.ndarray) -> np.ndarray:
    """[i, j] is left[i] · right[rows[i, j]]. Its cost follows the length of `left`'s rows."""
    owners = row_numbers(left)
    terms = lookup(right, rows[owners], left.indices[:, None])
    return Sparse((left.data, np.arange(left.nnz), left.indptr), (len(rows), left.nnz)) @ terms


def unit_rows(matrix: Sparse) -> Sparse:
    return scale_rows(matrix, 1 / np.sqrt(matrix.power(2).sum(axis=1) + 1e-12))
