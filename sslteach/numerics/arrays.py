"""Array helpers that several methods share.

Arrays of shape (rows, classes) are stored column by column. The formulas read as in the
textbook, and a sum over a few classes runs along whole columns, which is several times faster.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Matrix: TypeAlias = Floats | sparse.csr_array

UNLABELED = -1
BLOCK_VALUES = 2**16


def read_only(array: NDArray) -> NDArray:
    """Lock `array` in place, and return it."""
    array.setflags(write=False)
    return array


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """An immutable record: neither its fields nor the arrays in them can be changed."""

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                read_only(value)


def blocks(X: Matrix, width: int | None = None) -> list[slice]:
    """The rows of X in runs that stay in the processor's cache, at `width` values for each row."""
    rows = max(256, BLOCK_VALUES // (width or X.shape[1]))
    return [slice(start, start + rows) for start in range(0, X.shape[0], rows)]


def has_yes_no_column(X: Floats) -> bool:
    """Whether a column has just two values, neither very rare, and perhaps a third for its gaps."""
    for column in X.T:
        if len(np.unique(column[:32])) > 3:  # most measurements are ruled out at a glance
            continue
        counts = np.unique(column, return_counts=True)[1]
        if len(counts) in (2, 3) and counts[[0, -1]].min() >= max(2, 0.02 * len(column)):
            return True
    return False


def one_hot(y: Ints, n_classes: int) -> Floats:
    """Y_ik = 1 if y_i = k, else 0. An unlabeled row is all zeros."""
    return (np.arange(n_classes)[:, None] == y).T.astype(float)


def softmax(log_scores: Floats) -> tuple[Floats, Floats]:
    """Rows of exp(log_scores) scaled to sum to 1, and the log of each row's sum."""
    peak = log_scores.max(axis=1, keepdims=True)
    scores = np.exp(log_scores - peak)  # the largest is exp(0), so no row underflows to 0/0
    total = scores.sum(axis=1, keepdims=True)
    scores /= total
    return scores, (peak + np.log(total))[:, 0]


def keep_labels(p: Floats, y: Ints) -> Floats:
    """Make each labeled row of p certain of its label, in place."""
    labeled = np.flatnonzero(y != UNLABELED)
    p[labeled] = one_hot(y[labeled], p.shape[1])
    return p


def take_rows(X: Matrix, rows: Ints) -> Matrix:
    """X[rows], still stored column by column if it is dense."""
    return X[rows] if sparse.issparse(X) else X.T.take(rows, axis=1).T
