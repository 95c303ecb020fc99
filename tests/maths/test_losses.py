import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from sklearn import metrics

from lincls_core.maths import losses
from lincls_core.maths.arrays import add_bias, one_hot
from lincls_core.maths.derivatives import numerical_gradient
from lincls_core.numerics.objective import Objective
from lincls_core.numerics.whitening import whiten

rng = np.random.default_rng(0)
X = rng.normal(size=(30, 3))
Phi, w, W = add_bias(X), rng.normal(size=4), rng.normal(size=(4, 3))
t, classes = rng.integers(2, size=30), rng.integers(3, size=30)
T = one_hot(classes, 3)


def numerical_hessian(gradient, w):
    entries = [lambda v, i=i: gradient(v).flat[i] for i in range(w.size)]
    return np.array([numerical_gradient(entry, w).ravel() for entry in entries])


def test_numerical_gradient_of_a_known_function():
    assert_allclose(numerical_gradient(lambda v: v[0] ** 2 * v[1], [3, 5]), [30, 9])


@pytest.mark.parametrize("l2", [0, 2.5])
@pytest.mark.parametrize(
    ("loss", "gradient", "hessian", "at", "targets"),
    [
        (losses.squared_error, losses.squared_error_gradient, None, w, t),
        (losses.squared_error, losses.squared_error_gradient, None, W, T),
        (losses.logistic_loss, losses.logistic_gradient, losses.logistic_hessian, w, t),
        (losses.softmax_loss, losses.softmax_gradient, losses.softmax_hessian, W, T),
    ],
)
def test_derivatives_match_finite_differences(loss, gradient, hessian, at, targets, l2):
    data = Phi, targets, l2
    assert_allclose(
        gradient(at, *data), numerical_gradient(lambda v: loss(v, *data), at), atol=1e-6
    )
    if hessian:
        expected = numerical_hessian(lambda v: gradient(v, *data), at)
        assert_allclose(hessian(at, *data), expected, atol=1e-6)


def test_losses_are_sums_that_agree_with_scikit_learn():
    a, signs = Phi @ w, 2 * t - 1
    assert_allclose(losses.logistic_loss(w, Phi, t), 30 * metrics.log_loss(t, special.expit(a)))
    Y = special.softmax(Phi @ W, axis=1)
    assert_allclose(losses.softmax_loss(W, Phi, T), 30 * metrics.log_loss(classes, Y))
    assert_allclose(losses.hinge_loss(w, Phi, signs), 30 * metrics.hinge_loss(signs, a))
    assert_allclose(losses.squared_error(w, Phi, t), 15 * metrics.mean_squared_error(t, a))
    assert_allclose(losses.perceptron_criterion(w, Phi, signs), np.abs(a[a * signs < 0]).sum())


def test_the_penalty_leaves_out_the_bias():
    assert losses.penalty(np.array([100.0, 3, 4]), 2) == 25


def test_the_loss_at_a_margin_of_minus_800_is_800():
    one = np.ones((1, 1))
    assert losses.logistic_loss(np.array([-800.0]), one, np.array([1])) == 800
    assert losses.softmax_loss(np.array([[0, -800.0]]), one, np.array([[0, 1]])) == 800


@pytest.mark.parametrize(("name", "at", "targets"), [("logistic", w, t), ("softmax", W, T)])
def test_the_whitened_objective_is_the_textbook_loss(name, at, targets):
    formulas = [getattr(losses, f"{name}_{part}") for part in ("loss", "gradient", "hessian")]
    raw = np.repeat(X * [1, 10, 0.1] + 3, 400, axis=0)  # enough rows for several blocks
    targets, white = np.repeat(targets, 400, axis=0), whiten(raw, ridge=0.3)

    def textbook(v):
        return formulas[0](white.unwhiten(v), add_bias(raw), targets, 2.5)

    E = Objective(formulas, white.design(raw), targets, white.penalty(2.5))
    assert len(E.blocks) > 1
    assert_allclose(E.loss(at), textbook(at))
    assert_allclose(E.gradient(at), numerical_gradient(textbook, at), atol=1e-4)
    # Softmax's steps keep the classes' weights summing to 0, so its H need hold only for those.
    steps = np.kron(np.eye(len(at)), np.eye(3) - 1 / 3 if name == "softmax" else 1)
    assert_allclose(E.hessian(at) @ steps, numerical_hessian(E.gradient, at) @ steps, atol=1e-4)


@pytest.mark.parametrize("N", [30, 3000])
@pytest.mark.parametrize("margin", [-800, 0, 3, 40])
def test_the_logistic_loss_keeps_its_digits_at_any_margin(N, margin):
    t = np.arange(N) % 2
    a = (2 * t - 1) * (margin + np.linspace(0, 1, N))
    expected = np.logaddexp(0, (1 - 2 * t) * a).sum()
    assert_allclose(losses.logistic_loss(np.ones(1), a[:, None], t), expected, rtol=1e-14)
