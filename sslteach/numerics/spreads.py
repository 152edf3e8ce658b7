"""Covariances in the forms that make a Gaussian's density quick to work out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, Record, blocks


def scatter(X: Floats, weights: Floats, center: Floats | float) -> Floats:
    """Σ_i w_i (x_i - center)(x_i - center)ᵀ"""
    total = np.zeros((X.shape[1], X.shape[1]))
    for rows in blocks(X):
        deviations = X[rows] - center
        deviations *= np.sqrt(weights[rows, None])
        total += deviations.T @ deviations
    return total


def axis_scatter(X: Floats, p: Floats, means: Floats) -> Floats:
    """Σ_i p_ik (x_ij - μ_kj)² for each class k and column j."""
    squares = sum(p[rows].T @ X[rows] ** 2 for rows in blocks(X))
    return np.maximum(squares - p.sum(axis=0)[:, None] * means**2, 0)


@dataclass(frozen=True, eq=False)
class Matrices(Record):
    """Ellipses that may tilt."""

    matrices: Floats

    @cached_property
    def whiteners(self) -> Floats:
        """A with AᵀA = Σ⁻¹, so that (x - μ)ᵀ Σ⁻¹ (x - μ) = ‖Ax - Aμ‖²."""
        return np.linalg.inv(np.linalg.cholesky(self.matrices))

    @cached_property
    def log_det(self) -> Floats:
        return -2 * np.log(np.diagonal(self.whiteners, axis1=1, axis2=2)).sum(axis=1)

    def trace(self, psi: Floats) -> Floats:
        """tr Σ_k⁻¹Ψ"""
        return (self.whiteners**2).sum(axis=1) @ psi

    def solve(self, means: Floats) -> Floats:
        """Σ_k⁻¹ μ_k"""
        return (self.whiteners.swapaxes(1, 2) @ (self.whiteners @ means[:, :, None]))[:, :, 0]

    def quadratic(self, X: Floats) -> Floats:
        """x_iᵀ Σ_k⁻¹ x_i"""
        whitened = (self.whiteners @ X[rows].T for rows in blocks(X))
        return np.concatenate([np.einsum("kdi,kdi->ki", z, z) for z in whitened], axis=1).T


@dataclass(frozen=True, eq=False)
class Variances(Record):
    """Ellipses that lie along the axes: the same quantities as `Matrices`, for a diagonal Σ."""

    variances: Floats

    @property
    def matrices(self) -> Floats:
        return self.variances[:, :, None] * np.eye(self.variances.shape[1])

    @cached_property
    def log_det(self) -> Floats:
        return np.log(self.variances).sum(axis=1)

    def trace(self, psi: Floats) -> Floats:
        return (psi / self.variances).sum(axis=1)

    def solve(self, means: Floats) -> Floats:
        return means / self.variances

    def quadratic(self, X: Floats) -> Floats:
        parts = [1 / self.variances @ X[rows].T ** 2 for rows in blocks(X)]
        return np.concatenate(parts, axis=1).T


@dataclass(frozen=True, eq=False)
class Spanned(Record):
    """`Matrices` for more columns than rows. Outside the rows' span only the shrinkage is left.

    In units of each column's deviation, Σ_k is `inside` on that span and `outside` · I off it.
    """

    inside: Matrices
    outside: Floats  # (K,)
    span: Floats  # (d, r), orthonormal
    deviations: Floats

    @classmethod
    def fit(
        cls, kind: Callable, span: Floats, X: Floats, p: Floats, means: Floats, kappa: float, psi: Floats
    ) -> "Spanned":  # fmt: skip
        axes = span / np.sqrt(psi)[:, None]
        inside = kind(X @ axes, p, means @ axes, kappa, np.ones(span.shape[1]))
        outside = kind(0 * X[:, :1], p, 0 * means[:, :1], kappa, np.ones(1)).matrices[:, 0, 0]
        return cls(inside, outside, span, np.sqrt(psi))

    @property
    def matrices(self) -> Floats:
        (d, r), outside = self.span.shape, self.outside[:, None, None]
        inside = self.span @ (self.inside.matrices - outside * np.eye(r)) @ self.span.T
        return (inside + outside * np.eye(d)) * np.outer(self.deviations, self.deviations)

    @property
    def log_det(self) -> Floats:
        d, r = self.span.shape
        return (
            self.inside.log_det + (d - r) * np.log(self.outside) + 2 * np.log(self.deviations).sum()
        )

    def trace(self, psi: Floats) -> Floats:
        d, r = self.span.shape
        return self.inside.trace(np.ones(r)) + (d - r) / self.outside

    def solve(self, means: Floats) -> Floats:
        return (
            self.inside.solve(means / self.deviations @ self.span) @ self.span.T / self.deviations
        )

    def quadratic(self, X: Floats) -> Floats:
        Z = X / self.deviations
        along = Z @ self.span
        across = (Z**2).sum(axis=1) - (along**2).sum(axis=1)
        return self.inside.quadratic(along) + across[:, None] / self.outside
