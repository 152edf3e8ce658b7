"""From a graph method's scores to labels, for the graph's own rows and for new ones."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.arrays import UNLABELED, Floats, Ints, Mask, Matrix, read_only
from ..numerics.checks import check_count, check_matrix
from ..numerics.columns import Columns
from ..numerics.copies import distinct_rows
from ..numerics.neighbors import nearest
from ..numerics.space import Space
from .graphs import degrees
from .step import InductiveStep, Step


def _totals(F: Floats) -> Floats:
    """F.sum(axis=1, keepdims=True), which is several times slower along such short rows."""
    return F @ np.ones((F.shape[1], 1))


def as_shares(F: Floats) -> Floats:
    """Each row divided by its sum. A row of zeros stays zero."""
    totals = _totals(F)
    return F / (totals + (totals == 0))


def _best(shares: Floats, classes: Ints) -> Ints:
    return np.where(_totals(shares)[:, 0], classes[shares.argmax(axis=1)], UNLABELED)


def double_hops(W: Matrix, Y: Floats) -> int:
    """Up to three, as labels grow scarce. Among plentiful labels hops would only blur, unless each
    row has so many edges that all rows look alike.
    """
    return int(min(3, len(Y) // (4 * Y.sum())) or (W > 0).sum() > 50 * len(Y))


def unmix(F: Floats, W: Matrix, Y: Floats, scale: Floats | float) -> Floats:
    """Each row of F read against the labeled rows, which stand in the same flood.

    A few hops of averaging level the spike that each label raises under itself. Each row is then
    written as a mix of the classes' typical rows, and belongs to the one that it has most of.
    """
    G, d = F / scale, degrees(W)[:, None]
    # A label with faint edges has a tall spike: trust it less.
    weights = as_shares((Y * scale**2).T)
    for _ in range(double_hops(W, Y)):
        smoother = W @ (W @ G / d) / d  # hops go in pairs, or scores could swing from side to side
        stretches = np.linalg.svd(as_shares(weights @ smoother), compute_uv=False)
        if stretches[-1] <= 1e-10 * stretches[0]:
            break  # the classes would differ only by rounding
        G = smoother
    typical = weights @ G  # row k is the mean over the labels of class k
    return G @ np.linalg.pinv(as_shares(typical)) / typical.sum(axis=1)  # G = mix @ typical


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GraphStep(Step):
    """`scores` is F. A row that no label has reached has zero scores, and the label -1."""

    objective: float  # what the method lowers
    W: Matrix
    Y: Floats
    balance: bool
    evidence: Floats  # F, with any underflow mended
    scale: Floats | float = 1.0  # the method makes F / scale smooth along the edges

    @cached_property
    def unreached(self) -> Mask:
        return read_only(~np.any(self.evidence != 0, axis=1))

    @cached_property
    def shares(self) -> Floats:
        """How strongly each row leans to each class. Rows sum to 1, or to 0 if unreached."""
        shares = as_shares(self.evidence)
        if self.balance:
            mix = unmix(self.evidence, self.W, self.Y, self.scale)
            # Only a class that has reached a row can claim it.
            mix = as_shares(np.where(self.evidence > 0, np.maximum(mix, 0), 0))
            shares = np.where(_totals(mix), mix, shares)
        return read_only(np.where(_totals(self.Y), self.Y, shares))

    @cached_property
    def labels(self) -> Ints:
        return read_only(_best(self.shares, self.classes))

    def inductive(self, X: ArrayLike, k: int = 10) -> "NeighborVote":
        """This step with `predict` and `predict_proba`, given the X that the graph was built on."""
        points = check_matrix(X)
        if points.shape[0] != len(self.Y):
            raise ValueError(
                f"X has {points.shape[0]} rows but the graph has {len(self.Y)}. Pass the X that "
                "the graph was built on here, and the new rows to predict."
            )
        space = Space.of(points)
        points, node = distinct_rows(space.place(points))
        votes = np.zeros((points.shape[0], len(self.classes)))
        np.add.at(votes, node, self.shares)
        return NeighborVote(
            index=self.index, classes=self.classes, scores=self.shares,
            stop_reason=self.stop_reason, columns=Columns.of(X), space=space, points=points,
            votes=as_shares(votes), k=min(check_count(k, "k"), len(votes)),
        )  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NeighborVote(InductiveStep):
    """A new row takes the average of its k nearest rows' shares, weighted by 1 / distance²."""

    columns: Columns
    space: Space
    points: Matrix  # the graph's distinct rows
    votes: Floats  # their shares
    k: int

    def _average(self, X: ArrayLike) -> Floats:
        new = check_matrix(self.columns.aligned(X), columns=self.columns.count)
        squares, found = nearest(self.space.place(new), self.points, self.k)
        weights = (squares[:, :1] + 1e-300) / (squares + 1e-300) * self.space.related(squares)
        return as_shares(np.column_stack([(weights * v[found]).sum(axis=1) for v in self.votes.T]))

    @cached_property
    def labels(self) -> Ints:
        return read_only(_best(self.scores, self.classes))

    def predict(self, X: ArrayLike) -> Ints:
        """The class of each row, or -1 if no label has reached any of its neighbors."""
        return _best(self._average(X), self.classes)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Shares that sum to 1. They are equal where `predict` gives -1."""
        shares = self._average(X)
        return np.where(shares.any(axis=1, keepdims=True), shares, 1 / len(self.classes))
