"""Co-training: two classifiers, each on its own view, label points for each other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.arrays import UNLABELED, Floats, Ints, Matrix, keep_labels, softmax
from ..numerics.checks import check_count, check_labels, check_matrix
from ..numerics.ranking import choose
from ..numerics.training import Learner, log_probabilities, probabilities
from .rounds import Round, View
from .selection import Rule, check_rule
from .shares import class_shares
from .step import Step, started, stop_reason


def combine(log_p_a: Floats, log_p_b: Floats, priors: Floats) -> Floats:
    """P(k | a, b) ∝ P(k | a) P(k | b) / P(k), for views that are independent given the class."""
    return softmax(log_p_a + log_p_b - np.log(priors))[0]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CoTrainingStep(Step):
    """Both classifiers after `index` rounds. `scores` is their combined opinion."""

    views: tuple[Round, Round]  # A, then B
    priors: Floats

    def predict_proba(self, XA: ArrayLike, XB: ArrayLike) -> Floats:
        a, b = self.views
        XA, XB = _same_rows(a.columns.matrix(XA, "XA"), b.columns.matrix(XB, "XB"))
        log_p_a, log_p_b = (
            log_probabilities(f, X, probabilities(f, X, self.classes))
            for f, X in [(a.learner, XA), (b.learner, XB)]
        )
        return combine(log_p_a, log_p_b, self.priors)

    def predict(self, XA: ArrayLike, XB: ArrayLike) -> Ints:
        return self.classes[self.predict_proba(XA, XB).argmax(axis=1)]


def co_training_loop(
    A: View, B: View, y: Ints, U: Ints, select: Rule, pool: int | None, shared: bool
) -> Iterator[tuple]:
    known_a, known_b = y.copy(), y.copy()  # each view's training labels; -1 where it has none
    while True:
        # 4. Train each classifier on its own view.
        f_a, f_b = A.train(known_a), B.train(known_b)
        # 1. Each predicts.
        p_a, p_b = A.predict(f_a), B.predict(f_b)
        # 2. Each selects its most confident rows, from all of U or from the pool at its front.
        from_a = choose(select, f_a, A.X, p_a, U[:pool])
        from_b = choose(select, f_b, B.X, p_b, U[:pool])
        chosen = np.union1d(from_a, from_b)
        yield (f_a, p_a, known_a), (f_b, p_b, known_b), chosen
        if len(chosen) == 0:
            return
        # 3. Each hands its pseudo-labels to the other.
        known_b[from_a] = p_a[from_a].argmax(axis=1)
        known_a[from_b] = p_b[from_b].argmax(axis=1)
        if shared:  # Blum and Mitchell keep one training set. Where both chose a row, both vote.
            known_a[from_a], known_b[from_b] = known_b[from_a], known_a[from_b]
            both = np.intersect1d(from_a, from_b)
            known_a[both] = known_b[both] = (p_a[both] + p_b[both]).argmax(axis=1)
        U = U[~np.isin(U, chosen)]


def _same_rows(XA: Matrix, XB: Matrix) -> tuple[Matrix, Matrix]:
    if XA.shape[0] != XB.shape[0]:
        raise ValueError(f"XA has {XA.shape[0]} rows but XB has {XB.shape[0]}: lengths must match.")
    return XA, XB


def _together(A: View, B: View, a: tuple, b: tuple) -> tuple[Floats, Floats]:
    """The combined opinion, and the priors in it: the class shares of the two training sets."""
    (f_a, p_a, known_a), (f_b, p_b, known_b) = a, b
    counts = np.bincount(np.concatenate([known_a, known_b]) + 1)[1:]
    logs = log_probabilities(f_a, A.X, p_a), log_probabilities(f_b, B.X, p_b)
    return combine(*logs, counts / counts.sum()), counts / counts.sum()


def co_training(
    XA: ArrayLike,
    XB: ArrayLike,
    y: ArrayLike,
    learner: Learner | tuple[Learner, Learner] | None = None,
    *,
    select: Rule | None = None,
    pool: int | None = None,
    shared: bool = False,
    seed: int = 0,
    max_iter: int = 1000,
) -> Iterator[CoTrainingStep]:
    """Yield the two classifiers fit to the labels alone, and then the two after each round.

    learner: one for both views, or a pair (for A, for B). Each defaults as in `self_training`.
    select: the rule by which each view picks rows, as in `self_training`. By default each takes
        a fortieth of U a round (more if a class is rare), in the shares that the classes seem to
        have there at the start.
    pool: pick from only this many rows, drawn at random (by `seed`) and refilled each round.
    shared: add each picked row to both training sets, not only to the other view's.
    """
    points = _same_rows(check_matrix(XA, "XA"), check_matrix(XB, "XB"))
    classes, y = check_labels(y, points[0].shape[0], "XA")
    pair = learner if isinstance(learner, tuple | list) else (learner, learner)
    if len(pair) != 2:
        raise ValueError(f"learner must be one learner or a pair, not {len(pair)} of them.")
    A, B = (View.of(given, X, classes, f) for given, X, f in zip((XA, XB), points, pair))
    U, max_iter = np.flatnonzero(y == UNLABELED), check_count(max_iter, "max_iter", least=0)
    if pool is not None:
        pool, U = check_count(pool, "pool"), np.random.default_rng(seed).permutation(U)

    def first() -> Floats:
        a, b = ((f := view.train(y), view.predict(f), y) for view in (A, B))
        return _together(A, B, a, b)[0]

    select = check_rule(select, lambda: class_shares([A, B], y, first), y, rounds=40)
    loop = co_training_loop(A, B, y, U, select, pool, shared)

    def steps(views: tuple = (None, None)) -> Iterator[CoTrainingStep]:
        for t, (a, b, chosen) in enumerate(loop):
            stop = stop_reason(len(chosen) == 0, t, max_iter, "nothing to add")
            views = A.record(a, y, views[0], stop), B.record(b, y, views[1], stop)
            p, priors = _together(A, B, a, b)
            yield CoTrainingStep(
                index=t, classes=classes, scores=keep_labels(p, y),
                views=views, priors=priors, stop_reason=stop,
            )  # fmt: skip
            if stop:
                return

    return started(steps())
