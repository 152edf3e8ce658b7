"""Fits copies of any learner, ours or the caller's, and checks what they answer."""

from collections.abc import Callable
from copy import deepcopy
from inspect import signature
from typing import Any, Protocol

import numpy as np

from .arrays import Floats, Ints, Matrix, take_rows


class Learner(Protocol):
    """It is fit to the caller's class numbers, and gives a column for each, in ascending order."""

    def fit(self, X: Any, y: Any, /) -> Any: ...

    def predict_proba(self, X: Any, /) -> Any: ...


# (row numbers, their classes, their weights or None) -> a newly fitted learner
Train = Callable[[Ints, Ints, Floats | None], Any]


def trainer(learner: Any, X: Matrix) -> Train:
    """A function that fits an unfitted copy of `learner` to some rows of X."""
    if isinstance(learner, type):
        raise ValueError(f"learner is a class; pass an object, such as {learner.__name__}().")
    if hasattr(learner, "trainer_on"):  # a built-in learner, which takes its units from all of X
        return deepcopy(learner).trainer_on(X)
    if not hasattr(learner, "fit"):
        raise ValueError(f"learner needs fit and predict_proba, and {learner!r} has no fit.")
    blank = _unfitted(learner)

    def train(rows: Ints, y: Ints, weights: Floats | None) -> Any:
        if weights is not None and "sample_weight" not in signature(blank.fit).parameters:
            raise ValueError("weighted=True needs a learner whose fit takes sample_weight.")
        fitted = deepcopy(blank)
        fitted.fit(take_rows(X, rows), y, **({} if weights is None else {"sample_weight": weights}))
        if not hasattr(fitted, "predict_proba"):  # some learners have it only once they are fit
            raise ValueError(f"learner needs predict_proba, and {learner!r} has none.")
        return fitted

    return train


def _unfitted(learner: Any) -> Any:
    """scikit-learn's estimators can copy their settings without what they have learned."""
    return (
        learner.__sklearn_clone__() if hasattr(learner, "__sklearn_clone__") else deepcopy(learner)
    )


def probabilities(fitted: Any, X: Matrix, classes: Ints) -> Floats:
    """`fitted.predict_proba(X)`, checked, as a new array with a column for each of `classes`."""
    p, shape = np.array(fitted.predict_proba(X), dtype=float, order="F"), (X.shape[0], len(classes))
    if p.shape != shape or not np.isfinite(p).all():
        raise ValueError(
            f"The learner's predict_proba must return finite numbers of shape {shape}, a column "
            f"for each class; it returned shape {p.shape} with "
            f"{np.count_nonzero(~np.isfinite(p))} NaN or infinite values."
        )
    if hasattr(fitted, "trainer_on"):
        return p
    p = _in_order(fitted, p)
    return _side_with(fitted.predict(X), p, classes) if hasattr(fitted, "predict") else p


def _in_order(fitted: Any, p: Floats) -> Floats:
    return p[:, np.argsort(fitted.classes_)] if hasattr(fitted, "classes_") else p


def _side_with(predicted: Any, p: Floats, classes: Ints) -> Floats:
    """Where `predict` names another class than p does, the two classes swap probabilities.

    An SVC's probabilities come from a second fit, which a few labels can turn upside down.
    """
    predicted = np.ravel(predicted)
    if len(predicted) != len(p) or not np.isin(predicted, classes).all():
        raise ValueError(f"The learner's predict must give one of {classes.tolist()} for each row.")
    named, likeliest = np.searchsorted(classes, predicted), p.argmax(axis=1)
    rows = np.flatnonzero(named != likeliest)
    named, likeliest = named[rows], likeliest[rows]
    p[rows, likeliest], p[rows, named] = p[rows, named], np.nextafter(p[rows, likeliest], 1)
    return p


def log_probabilities(fitted: Any, X: Matrix, p: Floats) -> Floats:
    """log p. Where p has rounded to 0, as on long texts, the learner is asked for its logs."""
    log_p = np.log(p + 1e-300)
    if p.min() < 1e-290 and hasattr(fitted, "predict_log_proba"):
        rows = np.flatnonzero(p.min(axis=1) < 1e-290)
        with np.errstate(divide="ignore"):
            logs = _in_order(fitted, np.asarray(fitted.predict_log_proba(take_rows(X, rows))))
        log_p[rows] = np.where(np.isfinite(logs), logs, log_p[rows])
    return log_p
