"""What the built-in learners share: their checks, and scikit-learn's method names."""

from collections.abc import Callable
from copy import copy
from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import UNLABELED, Floats, Ints, Matrix, one_hot, read_only, softmax, take_rows
from .checks import check_labels, check_weights
from .training import Train, probabilities


class Trainable:
    """`fit` and `predict`, for a learner that has `trainer_on` and `predict_proba`."""

    classes_: Ints
    trainer_on: Callable[..., Train]
    predict_proba: Callable[..., Floats]

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the rows whose label is not -1. Nothing is kept from an earlier fit."""
        train = self.trainer_on(X)
        classes, codes = check_labels(y, np.shape(X)[0])
        rows = np.flatnonzero(codes != UNLABELED)
        weights = None if sample_weight is None else check_weights(sample_weight, codes)[rows]
        vars(self).update(vars(train(rows, classes[codes[rows]], weights)))
        return self

    def predict(self, X: ArrayLike) -> Ints:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def _weighted_rows(
    X: Matrix, rows: Ints, y: Ints, K: int, weights: Floats | None
) -> tuple[Matrix, Floats]:
    """The rows to learn from, and p_ik: how much each counts for each class."""
    if isinstance(X, np.ndarray):
        p = one_hot(y, K)
        return take_rows(X, rows), p if weights is None else p * weights[:, None]
    # Sparse rows are slow to copy, so all of them stay, and the others count for nothing.
    counts = np.bincount(y * X.shape[0] + rows, weights, K * X.shape[0])
    return X, counts.reshape(K, -1).T.astype(float)


class BuiltIn(Trainable):
    """A subclass gives `prepare`, and its models give `log_joint`."""

    model_: Any
    _convert: Callable[[Any], Matrix]

    def prepare(self, X: ArrayLike) -> tuple[Callable[[Any], Matrix], Callable[..., Any]]:
        """From all of X: a function that checks and converts rows, and one that fits a model."""
        raise NotImplementedError

    def trainer_on(self, X: ArrayLike) -> Train:
        """All of X lends its units, since a few labeled rows cannot show them."""
        convert, fit = self.prepare(X)
        points = convert(X)

        def train(rows: Ints, y: Ints, weights: Floats | None) -> Any:
            fitted = copy(self)
            fitted.classes_ = read_only(np.unique(y))
            codes, K = fitted.classes_.searchsorted(y), len(fitted.classes_)
            fitted.model_ = fit(*_weighted_rows(points, rows, codes, K, weights))
            fitted._convert = convert
            return fitted

        return train

    def _log_scores(self, X: ArrayLike) -> Floats:
        return self.model_.log_joint(self._convert(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self._log_scores(X))[0]

    def predict_log_proba(self, X: ArrayLike) -> Floats:
        scores = self._log_scores(X)
        return scores - softmax(scores)[1][:, None]


def predictor(X: Matrix, classes: Ints) -> Callable[[Any], Floats]:
    """`probabilities` on X, for round after round. Built-in learners check and convert X once."""
    converted = lru_cache(1)(lambda convert: convert(X))

    def predict(fitted: Any) -> Floats:
        if isinstance(fitted, BuiltIn):
            convert, fitted = fitted._convert, copy(fitted)  # so that no step keeps X
            fitted._convert = lambda rows: converted(convert) if rows is X else convert(rows)
        return probabilities(fitted, X, classes)

    return predict
