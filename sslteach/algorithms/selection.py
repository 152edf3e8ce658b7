"""Step 3 of self-training: which pseudo-labels to trust.

A rule takes the class probabilities p of the rows still waiting, (rows, K), and returns the
positions of the rows to add. Exact ties go to the earlier row.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from ..numerics.arrays import UNLABELED, Floats, Ints
from ..numerics.checks import check_count, check_number
from ..numerics.ranking import apportion, doubt, smallest

Rule = Callable[[Floats], Ints]


@dataclass(frozen=True)
class threshold:
    """Every row whose likeliest class has at least this probability."""

    confidence: float

    def __post_init__(self) -> None:
        check_number(self.confidence, "confidence", 0, 1, closed=True)

    def __call__(self, p: Floats) -> Ints:
        return np.flatnonzero(p.max(axis=1) >= self.confidence)


@dataclass(frozen=True)
class top_k:
    """The k most confident rows, whatever their class."""

    k: int

    def __post_init__(self) -> None:
        check_count(self.k, "k")

    def __call__(self, p: Floats) -> Ints:
        return smallest(doubt(p), self.k)


@dataclass(frozen=True)
class class_quota:
    """The most confident rows of each class: one quota for all classes, or one for each."""

    quota: int | Sequence[int]

    def __post_init__(self) -> None:
        for quota in np.ravel(self.quota).tolist():
            check_count(quota, "quota", least=0)

    def __call__(self, p: Floats) -> Ints:
        limits = np.ravel(self.quota).tolist()
        if len(limits) not in (1, p.shape[1]):
            raise ValueError(f"quota has {len(limits)} entries for {p.shape[1]} classes.")
        guesses, doubts = p.argmax(axis=1), doubt(p)
        chosen = []
        for k, limit in zip(range(p.shape[1]), cycle(limits)):
            rows = np.flatnonzero(guesses == k)
            chosen.append(rows[smallest(doubts[rows], limit)])
        return np.concatenate(chosen)


def steady_quota(shares: Floats, per_round: float) -> Rule:
    """The default: quotas in fixed shares, so that no class can feed its own growth."""

    def select(p: Floats) -> Ints:
        won = np.bincount(p.argmax(axis=1), minlength=len(shares))
        return class_quota(apportion(per_round, shares, won).tolist())(p)

    return select


def round_size(shares: Floats, m: int, rounds: int) -> float:
    """m / rounds, or up to m / 4 so that a rare class's part is a whole number of rows.

    Rounding its part up in every round would swell that class with the others' rows.
    """
    rarest = shares.min()
    if rarest >= 0.5 / len(shares):
        return m / rounds
    return min(np.ceil(rarest * m / rounds) / rarest, m / 4)


def check_rule(select: Rule | None, shares: Callable[[], Floats], y: Ints, rounds: int) -> Rule:
    """`select`, or by default quotas in U's class `shares()` that use it up in about `rounds`."""
    if select is None:
        if (m := int(np.count_nonzero(y == UNLABELED))) == 0:
            return top_k(1)
        found = shares()
        return steady_quota(found, round_size(found, m, rounds))
    if not callable(select):
        raise ValueError(
            f"select must be a rule such as threshold(0.99), top_k(20) or class_quota(10), "
            f"not {select!r}."
        )
    return select
