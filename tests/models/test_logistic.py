import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model

from lincls_core import ConvergenceWarning, LogisticRegression, SoftmaxRegression
from lincls_core.datasets import load_breast_cancer, load_challenger, load_default
from lincls_core.maths import losses
from lincls_core.maths.arrays import add_bias, one_hot
from lincls_core.models import logistic


def weights(model):
    return np.vstack([model.intercept_, model.coef_.T]).squeeze()


@pytest.mark.parametrize("solver", ["auto", "newton"])
def test_exact_answers(solver):
    model = LogisticRegression(solver=solver).fit([[0]] * 4 + [[1]] * 4, [0, 0, 0, 1, 0, 1, 1, 1])
    assert_allclose(weights(model), np.log(3) * np.array([-1, 2]), atol=1e-8)
    assert (model.coef_.shape, model.intercept_.shape, model.converged_) == ((1, 1), (1,), True)
    model.set_params(l2=1).fit([[1], [2], [3], [6], [7], [8]], [0, 0, 0, 1, 1, 1])
    assert_allclose(weights(model), [-4.6883875, 1.0418639], atol=1e-7)


def test_published_fits():
    data = load_challenger()
    assert_allclose(
        weights(LogisticRegression().fit(data.X, data.y)), [15.0429, -0.2322], atol=5e-5
    )
    data = load_default()  # An Introduction to Statistical Learning, Table 4.1
    balance = data.X[:, [list(data.feature_names).index("balance")]]
    assert_allclose(
        weights(LogisticRegression().fit(balance, data.y)), [-10.6513, 0.0055], atol=5e-5
    )


@pytest.mark.parametrize("K", [2, 3])
@pytest.mark.parametrize("trouble", ["none", "rare class", "rare feature", "heavy tails", "sorted"])
def test_large_fits_are_within_a_hundredth_of_a_standard_error(simulate, K, trouble):
    X, y = simulate(12_000, 5, K)
    if trouble == "rare class":
        y[np.flatnonzero(y == K - 1)[12:]] = 0
    elif trouble == "rare feature":
        X[:, 0] = 0
        X[[*np.flatnonzero(y == 0)[-3:], *(np.flatnonzero(y == k)[-1] for k in range(1, K))], 0] = 1
    elif trouble == "heavy tails":
        X = np.exp(2 * X)
    elif trouble == "sorted":
        X, y = X[np.lexsort((X[:, 0], y))], np.sort(y)
    W = SoftmaxRegression().fit(X, y).history_[-1].w
    found = W[:, 1:] - W[:, :1]
    reference = sm.MNLogit(y, add_bias(X)).fit(found.ravel(order="F"), method="newton", disp=0)
    assert reference.mle_retvals["converged"]
    assert np.abs((found - reference.params) / reference.bse).max() < 0.01


@pytest.mark.parametrize(("N", "D"), [(100, 3), (5000, 10), (30, 200)])
@pytest.mark.parametrize(("model", "K"), [(LogisticRegression, 2), (SoftmaxRegression, 4)])
def test_penalised_fits_agree_with_scikit_learn(simulate, model, K, N, D):
    X, y = simulate(N, D, K)
    X = np.column_stack([X, 2 * X[:, 0], np.ones(N)]) * np.linspace(0.1, 3, D + 2)
    peer = linear_model.LogisticRegression(C=1 / 3, solver="newton-cg", tol=1e-9).fit(X, y)
    assert_allclose(weights(model(l2=3).fit(X, y)), weights(peer), atol=1e-3)


def test_a_penalised_fit_to_raw_measurements_agrees_with_scikit_learn():
    data = load_breast_cancer()
    peer = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(data.X, data.y)
    assert_allclose(weights(LogisticRegression(l2=1).fit(data.X, data.y)), weights(peer), atol=1e-5)


@pytest.mark.filterwarnings("ignore::lincls_core.ConvergenceWarning")
@pytest.mark.parametrize("solver", ["auto", "newton", "gd", "sgd"])
@pytest.mark.parametrize("N", [50, 8000])
def test_history_is_in_the_users_units(simulate, solver, N):
    X, y = simulate(N, 4, 3)
    X = 5 * X + 20
    model = SoftmaxRegression(l2=2, solver=solver, max_iter=6, batch_size=N // 10).fit(X, y)
    assert not model.history_[0].w.any()
    assert [step.step for step in model.history_] == list(range(model.n_iter_ + 1))
    assert_array_equal(model.history_[-1].w, weights(model))
    for step in model.history_:
        assert_allclose(step.loss, losses.softmax_loss(step.w, add_bias(X), one_hot(y, 3), 2))


def test_gradient_descent_is_the_textbook_rule_on_raw_features(simulate):
    X, y = simulate(40, 2)
    Phi, w = add_bias(X), np.zeros(3)
    for _ in range(3):
        w = w - 0.01 * (Phi.T @ (1 / (1 + np.exp(-Phi @ w)) - y) + 2 * w * [0, 1, 1])
    for solver in "gd", "sgd":
        model = LogisticRegression(2, solver, learning_rate=0.01, max_iter=3, batch_size=40)
        with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
            assert_allclose(weights(model.fit(X, y)), w)
        assert not model.converged_


@pytest.mark.filterwarnings("ignore::lincls_core.ConvergenceWarning")
def test_the_default_rates_approach_the_optimum(simulate):
    X, y = simulate(60, 2)
    best = weights(LogisticRegression(l2=3).fit(X, y))
    model = LogisticRegression(l2=3, solver="gd").fit(X, y)
    assert model.converged_
    assert_allclose(weights(model), best, atol=1e-6)
    runs = [LogisticRegression(3, "sgd", max_iter=40, seed=seed).fit(X, y) for seed in (0, 0, 1)]
    assert_allclose(weights(runs[0]), best, atol=0.1)
    assert runs[0].history_[-1].loss == runs[1].history_[-1].loss != runs[2].history_[-1].loss


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_a_diverging_rate_is_survived_and_named(simulate, solver):
    X, y = simulate(40, 2)
    with pytest.warns(ConvergenceWarning, match="Lower learning_rate"):
        model = LogisticRegression(l2=5, solver=solver, learning_rate=1e3).fit(X, y)
    assert np.isfinite(model.predict_proba(X)).all()


def test_descent_stalled_by_an_offset_does_not_claim_to_have_converged(simulate):
    X, y = simulate(40, 2)
    with pytest.warns(ConvergenceWarning, match="short of the optimum"):
        assert not LogisticRegression(solver="gd").fit(X + 1e7, y).converged_


def test_a_warning_points_at_the_callers_line(simulate):
    with pytest.warns(ConvergenceWarning, match="step 1 ") as caught:
        LogisticRegression(max_iter=1).fit(*simulate(40, 2))
    assert caught[0].filename == __file__


def test_a_score_of_zero_is_positive_and_tails_keep_their_digits():
    model = LogisticRegression(l2=1).fit([[-1], [1]], ["no", "yes"])
    model.coef_, model.intercept_ = np.ones((1, 1)), np.zeros(1)
    assert model.predict([[0]]) == ["yes"]
    assert_allclose(model.predict_proba([[100], [-800]]), [[np.exp(-100), 1], [1, 0]])


@pytest.mark.parametrize("unit", [1e8, 1e12])
def test_a_penalty_that_huge_units_make_tiny_still_sets_the_weight(unit):
    x = np.array([1.0, 2, 3, 6, 7, 8])
    model = LogisticRegression(l2=1).fit(unit * x[:, None], x > 4)
    # The two rows at 1.5 from the boundary pull with 3 exp(−1.5w), and the penalty with w / unit².
    w = model.coef_[0, 0] * unit
    assert_allclose(3 * np.exp(-1.5 * w), w / unit**2, rtol=1e-4)


@pytest.mark.parametrize("solver", ["gd", "sgd"])
def test_descent_runs_no_other_solver(simulate, monkeypatch, solver):
    monkeypatch.delattr(logistic, "newton_steps")  # with which every other solver begins
    with pytest.warns(ConvergenceWarning, match="step 2 "):
        LogisticRegression(solver=solver, max_iter=2).fit(*simulate(40, 2))


@pytest.mark.parametrize("l2", [0, 1])
@pytest.mark.parametrize("tails", [0, 1.5])
def test_many_weights_reach_newtons_optimum(simulate, tails, l2):
    X, y = simulate(1500, 45, 4)
    X = X * np.exp(tails * X)
    auto, exact = (SoftmaxRegression(l2, solver).fit(X, y) for solver in ("auto", "newton"))
    # The loss exceeds its least by half the squared distance in standard errors.
    assert auto.history_[-1].loss - exact.history_[-1].loss < 0.01**2 / 2
