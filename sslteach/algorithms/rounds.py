"""One classifier in one round: what self-training has once and co-training twice."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..numerics.arrays import UNLABELED, Floats, Ints, Matrix, keep_labels
from ..numerics.built_in import predictor
from ..numerics.columns import Columns
from ..numerics.training import Learner, Train, probabilities, trainer
from .learners import default_learner
from .step import InductiveStep, StopReason


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Round(InductiveStep):
    """A classifier after `index` rounds. `scores` is its opinion now, with the labels kept."""

    learner: Learner
    training_labels: Ints  # what it was fit to: labels and frozen pseudo-labels, else -1
    added: Ints  # the rows that joined its training set in this round
    columns: Columns

    def predict_proba(self, X: ArrayLike) -> Floats:
        return probabilities(self.learner, self.columns.matrix(X), self.classes)


@dataclass(frozen=True, eq=False)
class View:
    """A learner and the columns that it looks at. The loops number the classes 0..K-1."""

    X: Matrix
    columns: Columns
    classes: Ints
    learner: Learner
    fit: Train
    predict: Callable[[Learner], Floats]  # a classifier's probabilities for every row

    @classmethod
    def of(cls, given: ArrayLike, X: Matrix, classes: Ints, learner: Learner | None) -> "View":
        learner = default_learner(X) if learner is None else learner
        fit, predict = trainer(learner, X), predictor(X, classes)
        return cls(X, Columns.of(given), classes, learner, fit, predict)

    def train(self, known: Ints, weights: Floats | None = None) -> Learner:
        """A new classifier, fit to the rows that have a label or a pseudo-label."""
        L = np.flatnonzero(known != UNLABELED)
        return self.fit(L, self.classes[known[L]], None if weights is None else weights[L])

    def record(self, state: tuple, y: Ints, before: Round | None, stop: StopReason | None) -> Round:
        f, p, known = state
        labels = np.append(self.classes, UNLABELED)[known]
        return Round(
            index=before.index + 1 if before else 0, classes=self.classes, stop_reason=stop,
            scores=keep_labels(p.copy("F"), y), learner=f, columns=self.columns, training_labels=labels,
            added=np.flatnonzero(labels != before.training_labels) if before else np.arange(0),
        )  # fmt: skip
