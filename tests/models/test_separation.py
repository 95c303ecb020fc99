"""A SeparationWarning exactly when the likelihood has no maximum."""

import warnings

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import LinearConstraint, linprog, minimize
from scipy.special import log_softmax
from sklearn import linear_model

from lincls_core import ConvergenceWarning, LogisticRegression, SeparationWarning, SoftmaxRegression
from lincls_core.datasets import load_breast_cancer, load_iris
from lincls_core.maths.arrays import add_bias
from lincls_core.numerics import quasi_newton, separation


def column(*values):
    return np.array(values, dtype=float)[:, None]


def by_linear_programme(X, y):
    """The definition itself, applied to every row and rival class."""
    Phi, unit = add_bias(X), np.eye(y.max() + 1)
    rivals = [(n, k) for n in range(len(y)) for k in range(len(unit)) if k != y[n]]
    G = np.array([np.outer(Phi[n], unit[y[n]] - unit[k]).ravel() for n, k in rivals])
    if linprog(0 * G[0], A_ub=-G, b_ub=-np.ones(len(G)), bounds=(None, None)).success:
        return ["completely"]
    gain = -linprog(-G.sum(axis=0), A_ub=-G, b_ub=np.zeros(len(G)), bounds=(-1, 1)).fun
    return ["partly"] if gain > 1e-6 else []


@settings(max_examples=150)
@given(st.integers(0, 10**6), st.sampled_from(["auto", "newton"]))
def test_the_warning_agrees_with_a_linear_programme(seed, solver):
    rng = np.random.default_rng(seed)
    N, D, K = rng.choice([8, 20, 60]), rng.integers(1, 5), rng.integers(2, 5)
    X = rng.integers(rng.choice([2, 3, 50]), size=(N, D))
    scores = (X - X.mean(axis=0)) @ rng.normal(size=(D, K)) * rng.choice([0.3, 3])
    y = np.unique((scores + rng.gumbel(size=(N, K))).argmax(axis=1), return_inverse=True)[1]
    assume(y.any())
    disguised = (X @ rng.normal(size=(D, D + 1)) + 1000) * 10.0 ** rng.integers(-6, 6, size=D + 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        SoftmaxRegression(solver=solver).fit(disguised, y)
    assert [str(warning.message).split()[3] for warning in caught] == by_linear_programme(X, y)


@pytest.mark.parametrize("solver", ["auto", "newton", "gd", "sgd"])
def test_complete_separation(solver):
    X, y = column(1, 2, 3, 6, 7, 8), [0, 0, 0, 1, 1, 1]
    with pytest.warns(SeparationWarning, match="completely separable.*l2"):
        model = LogisticRegression(solver=solver).fit(X, y)
    assert np.isfinite(model.coef_).all()
    assert (model.score(X, y), model.converged_) == (1, False)


def test_raw_breast_cancer_is_separable():
    data = load_breast_cancer()
    with pytest.warns(SeparationWarning, match="completely"):
        assert LogisticRegression().fit(data.X, data.y).score(data.X, data.y) == 1


@pytest.mark.parametrize(("N", "D", "K"), [(20_000, 4, 2), (4000, 4, 3), (30, 500, 3)])
def test_large_or_wide_separable_data(simulate, N, D, K):
    X, y = simulate(N, D, K, signal=1e12)
    with pytest.warns(SeparationWarning, match="completely"):
        assert SoftmaxRegression().fit(X, y).score(X, y) == 1


def test_partial_separation_leaves_the_rest_of_the_fit_right():
    with pytest.warns(SeparationWarning, match="partly"):
        model = LogisticRegression().fit(column(0, 0, 0, 0, 1, 1, 1), [0, 0, 0, 1, 1, 1, 1])
    assert_allclose(model.intercept_, -np.log(3), atol=1e-6)
    X, y = load_iris().X, load_iris().y  # setosa stands apart; the other two overlap
    with pytest.warns(SeparationWarning, match="partly"):
        three = SoftmaxRegression().fit(X, y).predict_proba(X[50:])
    assert_allclose(
        three[:, 1:], LogisticRegression().fit(X[50:], y[50:]).predict_proba(X[50:]), atol=1e-6
    )


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("largest_hessian", [4000, 2])
def test_three_rows_among_many_decide_it(simulate, monkeypatch, K, largest_hessian):
    for module, limit in (quasi_newton, "MAX_WEIGHTS"), (separation, "FEW"):
        monkeypatch.setattr(module, limit, min(getattr(module, limit), largest_hessian))
    X, y = simulate(12_000, 4, K)
    X[:, 0] = 0
    X[np.flatnonzero(y == 1)[:3], 0] = 1
    with pytest.warns(SeparationWarning, match="partly"):
        SoftmaxRegression().fit(X, y)
    assert SoftmaxRegression(l2=1).fit(X, y).converged_
    X[[np.flatnonzero(y == k)[0] for k in range(K)], 0] = 1
    assert SoftmaxRegression().fit(X, y).converged_


@pytest.mark.parametrize("far", [1e3, 1e6, 1e9, 1e12, 1e30])
@pytest.mark.parametrize("K", [2, 3])
def test_one_far_easy_row_changes_nothing(simulate, far, K):
    X, y = simulate(100, 2, K)
    plain, outlier = SoftmaxRegression().fit(X, y), [[far, 0]]
    model = SoftmaxRegression().fit(np.vstack([X, outlier]), np.append(y, plain.predict(outlier)))
    assert_allclose(model.coef_, plain.coef_, atol=1e-5)


@pytest.mark.parametrize("overlap", [1e-2, 1e-6, 1e-10])
def test_the_slightest_overlap_has_an_optimum(overlap):
    model = LogisticRegression().fit(column(0, 1, 2, 3 + overlap, 3, 4, 5), [0, 0, 0, 0, 1, 1, 1])
    # The pull of the overlapping pair, overlap/2, balances that of their neighbours, 2 exp(−w).
    assert_allclose(model.coef_, np.log(4 / overlap), rtol=0.01)


def test_a_tiny_class_that_saturates_the_first_guess():
    for seed in range(20):
        rng = np.random.default_rng(seed)
        y = np.repeat(np.arange(5), [6, 29, 4, 2, 159])
        X = rng.normal(size=(200, 5)) + 5 * rng.normal(size=(5, 5))[y] > 1
        with pytest.warns(SeparationWarning):
            fits = [SoftmaxRegression(solver=solver).fit(X, y) for solver in ("auto", "newton")]
        assert_allclose(fits[0].history_[-1].loss, fits[1].history_[-1].loss, atol=1e-4)


@pytest.mark.parametrize("solver", ["auto", "newton"])
@pytest.mark.parametrize(("D", "seed"), [(1, 0), (2, 1)])
def test_a_narrow_gap_between_two_groups_of_classes(solver, D, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(10_000, D)), np.sort(rng.integers(0, 4, 10_000))
    X[:, 0] = np.abs(X[:, 0]) * np.where(y < 2, 1, -1)
    with pytest.warns(SeparationWarning, match="partly"):
        model = SoftmaxRegression(solver=solver).fit(X, y)
    apart = [LogisticRegression().fit(X[rows], y[rows]) for rows in (y < 2, y >= 2)]
    assert_allclose(model.history_[-1].loss, sum(m.history_[-1].loss for m in apart), atol=1e-4)


@pytest.mark.parametrize("K", [2, 4])
@pytest.mark.parametrize("columns", [slice(1), slice(None)], ids=["one column", "whole row"])
@pytest.mark.parametrize("seed", range(4))
def test_a_missing_value_code_in_one_row_is_fitted_whatever_its_class(simulate, seed, columns, K):
    X, y = simulate(200, 3, K, seed)
    coded = X.copy()
    coded[0, columns] = 999_999_999
    # In the limit the row costs nothing, but forbids any class a larger slope towards it than
    # its own. That is an ordinary fit to the other rows, under linear constraints.
    Phi, T, towards = add_bias(X[1:]), np.eye(K)[y[1:]], np.append(0, coded[0] > 1e8)
    limits = [np.outer(towards, np.eye(K)[y[0]] - e).ravel() for e in np.delete(np.eye(K), y[0], 0)]
    best = minimize(
        lambda w: -np.sum(T * log_softmax(Phi @ w.reshape(4, K), axis=1)),
        np.zeros(4 * K),
        constraints=LinearConstraint(limits, lb=0),
        tol=1e-10,
    )
    model = (LogisticRegression if K == 2 else SoftmaxRegression)().fit(coded, y)
    assert_allclose(model.history_[-1].loss, best.fun, atol=1e-4)


def test_a_row_too_far_to_weigh_is_never_fitted_silently(simulate):
    X, y = simulate(200, 2, 3)
    X[0, 0], y[0] = 1e30, SoftmaxRegression().fit(X, y).coef_[:, 0].argmin()
    with pytest.warns(ConvergenceWarning, match="extreme values"):
        SoftmaxRegression().fit(X, y)


def test_rare_levels_among_many_weights():
    rng, share = np.random.default_rng(0), 1 / np.arange(1, 31) ** 1.5
    levels = [np.eye(30)[rng.choice(30, 1500, p=share / share.sum())] for _ in range(3)]
    X, y = np.column_stack([rng.normal(size=1500), *levels]), rng.integers(15, size=1500)
    with pytest.warns(SeparationWarning, match="partly"):
        assert SoftmaxRegression().fit(X, y).n_iter_ < 100
    peer = linear_model.LogisticRegression(solver="newton-cg", tol=1e-8).fit(X, y)
    assert_allclose(SoftmaxRegression(l2=1).fit(X, y).coef_, peer.coef_, atol=2e-3)


@pytest.mark.parametrize("seed", range(6))
def test_the_search_that_leans_on_the_fit_agrees_with_a_linear_programme(simulate, seed):
    X, y = simulate(150 + 30 * seed, 24, 3, seed, signal=0.5)
    X[:, 0] = np.arange(len(y)) < 2 + seed  # a rare level, which may or may not lack a class
    with warnings.catch_warnings(record=True, action="always") as caught:
        SoftmaxRegression().fit(X, y)
    assert [str(warning.message).split()[3] for warning in caught] == by_linear_programme(X, y)


def test_a_far_value_in_a_very_wide_table_builds_no_square_of_its_features(simulate):
    X, y = simulate(12, 60_000)
    X[0, 0] = 999_999_999
    with pytest.warns(SeparationWarning, match="completely"):
        assert LogisticRegression().fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("code", [999_999_999, 1e30])
def test_a_code_in_a_column_of_zeros_and_ones_is_noticed_on_a_tall_table(simulate, code):
    X, y = simulate(6000, 3, 3)
    X = (X > 1.5).astype(float)
    plain, outlier = SoftmaxRegression(solver="newton").fit(X, y), [[code, 0, 0]]
    model = SoftmaxRegression().fit(np.vstack([outlier, X]), np.append(plain.predict(outlier), y))
    assert_allclose(model.coef_, plain.coef_, atol=1e-5)


def test_a_far_value_among_too_many_weights_is_never_fitted_silently(simulate):
    X, y = simulate(12, 5000)
    X[0, 0] = 999_999_999
    with pytest.warns(ConvergenceWarning, match="extreme values"):
        LogisticRegression(l2=1).fit(X, y)


@pytest.mark.parametrize("seed", range(8))
def test_a_coded_row_does_not_make_a_penalised_fit_crawl(simulate, seed):
    X, y = simulate(300, 2, 5, seed, signal=2)
    X[0] = 999_999_999
    assert SoftmaxRegression(l2=1e-3).fit(X, y).n_iter_ < 100


@pytest.mark.parametrize("seed", range(12))
def test_a_code_in_several_rows_gives_one_fit_however_large_it_is(simulate, seed):
    X, y = simulate(200, 2, 5, seed)
    coded = np.random.default_rng(seed).random(X.shape) < 0.02
    # The least loss approaches its limit as the code grows.
    mild, huge = (
        SoftmaxRegression().fit(np.where(coded, code, X), y) for code in (1e6, 999_999_999)
    )
    assert huge.converged_
    assert_allclose(huge.history_[-1].loss, mild.history_[-1].loss, atol=5e-3)
