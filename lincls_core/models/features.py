"""Feature maps φ(x). None adds a constant column, since every model has its own bias."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np

from lincls_core.estimator.model import Transformer
from lincls_core.estimator.parameters import Count, Positive, Seed, check
from lincls_core.estimator.validation import as_features, check_size, without_overflow
from lincls_core.language import later, value_error
from lincls_core.maths.arrays import Array
from lincls_core.maths.kernels import gaussian_kernel
from lincls_core.numerics.columns import moments, varying_columns

MAX_FEATURES = 100_000
MAX_DEGREE = 100
POOL = 10_000  # rows to pick centres from: finding the distinct ones among more would be slow


def monomials(D: int, degree: int) -> list[tuple[int, ...]]:
    """Every product of 1 to `degree` of the D inputs, as column numbers: (0, 0, 1) is x₁²x₂."""
    degrees = range(1, degree + 1)
    return [term for d in degrees for term in combinations_with_replacement(range(D), d)]


def polynomial_features(X: Array, degree: int) -> Array:
    """(x₁, x₂) → (x₁, x₂, x₁², x₁x₂, x₂², …), up to the given degree."""
    X = np.asarray(X, dtype=float)  # powers of integers would overflow without a word
    terms = monomials(X.shape[1], degree)
    return np.array([X.T[list(term)].prod(axis=0) for term in terms]).T


@dataclass(eq=False)
class PolynomialFeatures(Transformer):
    """All products of the inputs up to `degree`. `terms_` lists the inputs in each."""

    degree: Count = 2

    def _fit(self, X: Array, t: Array) -> None:
        D = X.shape[1]
        if self.degree > MAX_DEGREE or comb(D + self.degree, D) - 1 > MAX_FEATURES:
            fault = later(
                "Degree {degree} on {D:,} inputs is too much: the limits are degree {highest} and "
                "{most:,} features. Lower the degree, or use a kernel."
            )
            raise value_error(fault, degree=self.degree, D=D, highest=MAX_DEGREE, most=MAX_FEATURES)
        self.terms_ = monomials(D, self.degree)

    def _transform(self, X: Array) -> Array:
        check_size(len(X) * len(self.terms_), later("Lower the degree."))
        return without_overflow(polynomial_features, X, len(self.terms_[-1]))


@dataclass(eq=False)
class GaussianBasis(Transformer):
    """φⱼ(x) = exp(−‖x − μⱼ‖² / 2s²): one bump of width s at each centre μⱼ.

    `centres` is an array with one centre a row, or how many distinct training rows to pick.
    """

    centres: Any = 10
    width: Positive = 1.0
    seed: Seed = 0

    def _fit(self, X: Array, t: Array) -> None:
        if np.ndim(self.centres) == 0:
            check("centres", self.centres, Count)
            rng, enough = np.random.default_rng(self.seed), max(POOL, 2 * self.centres)
            pool = X if len(X) <= enough else X[rng.choice(len(X), enough, replace=False)]
            self.centres_ = rng.permutation(np.unique(pool, axis=0))[: self.centres].copy()
        else:
            self.centres_ = as_features(self.centres, "centres").copy()
        if (M := self.centres_.shape[1]) != X.shape[1]:
            fault = later(
                "Centres have {M} coordinates, but X has {D} features. Give one for each."
            )
            raise value_error(fault, M=M, D=X.shape[1])
        self.width_ = self.width

    def _transform(self, X: Array) -> Array:
        check_size(len(X) * len(self.centres_), later("Use fewer centres."))
        return gaussian_kernel(X, self.centres_, self.width_)


@dataclass(eq=False)
class Standardizer(Transformer):
    """z = (x − mean) / standard deviation, column by column. A constant column is only centred."""

    def _fit(self, X: Array, t: Array) -> None:
        self.mean_, variance, _ = moments(X)
        self.scale_ = np.where(varying_columns(X, self.mean_, variance), np.sqrt(variance), 1)

    def _transform(self, X: Array) -> Array:
        return (X - self.mean_) / self.scale_

    def inverse_transform(self, Z: Any) -> Array:
        """Back to the original units."""
        return self._apply(lambda Z: Z * self.scale_ + self.mean_, Z)
