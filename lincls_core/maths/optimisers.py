"""Ways downhill. Each yields its start and then every step, so `list(...)` is the whole path."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from lincls_core.maths.arrays import Array

Loss = Callable[[Array], float]
Derivative = Callable[[Array], Array]

ROUNDING = 1e-14  # a smaller share of a sum may be rounding error
TOO_MUCH = 1000  # a step that promises this many times the whole loss is not believed
LONG_TAIL = 0.6  # a parabola falls by half its promise; a loss that falls by more may go on falling


@dataclass(slots=True, eq=False)
class Step:
    """The weights after `step` steps, and the loss there."""

    w: Array
    loss: float
    step: int
    settled: bool = False  # has the solver itself checked that the loss is flat here?


def diverged(w: Array) -> bool:
    """Have the weights grown so large that the next loss might overflow?"""
    return not np.abs(w).max() < 1e100


def gradient_descent(
    loss: Loss, gradient: Derivative, w: Array, learning_rate: float, max_iter: int = 100
) -> Iterator[Step]:
    """w ← w − η ∇E(w). The path ends early if it diverges."""
    yield Step(w, loss(w), 0)
    for step in range(1, max_iter + 1):
        w = w - learning_rate * gradient(w)
        if diverged(w):
            return
        yield Step(w, loss(w), step)


def stochastic_gradient_descent(
    loss: Loss,
    gradient: Callable[[Array, Array], Array],
    w: Array,
    N: int,
    learning_rate: float,
    epochs: int = 1,
    batch_size: int = 1,
    seed: int = 0,
    every_update: bool = True,
) -> Iterator[Step]:
    """w ← w − η ∇Eₙ(w), taking the N rows in a new random order in each epoch.

    `gradient(w, rows)` is the gradient summed over the given row numbers alone.
    """
    rng = np.random.default_rng(seed)
    step = 0
    yield Step(w, loss(w), step)
    for _ in range(epochs):
        order = rng.permutation(N)
        for start in range(0, N, batch_size):
            w = w - learning_rate * gradient(w, order[start : start + batch_size])
            if diverged(w):
                return
            if every_update or start + batch_size >= N:  # otherwise once an epoch
                step += 1
                yield Step(w, loss(w), step)


def newton(
    loss: Loss,
    gradient: Derivative,
    hessian: Derivative,
    w: Array,
    max_iter: int = 100,
    tol: float = 1e-10,
    longest: int = 1,
) -> Iterator[Step]:
    """w ← w − H⁻¹∇E(w), halved if that would overshoot, or doubled up to `longest` times as far.

    A step's "promise" is gᵀH⁻¹g: how far the loss would fall if its slope g stayed the same. The
    path ends after a step that promised less than `tol` (times the loss, if that is below 1).
    """
    error = loss(w)
    yield Step(w, error, 0)
    for step in range(1, max_iter + 1):
        g, H = gradient(w), hessian(w)
        d = newton_direction(g, H)
        if (
            not 0 <= -float(np.vdot(g, d)) <= TOO_MUCH * abs(error)
        ):  # H is too flat here: add curvature
            d = newton_direction(g, H + np.linalg.norm(g) * np.eye(len(H)))
        promise, noise = -float(np.vdot(g, d)), ROUNDING * abs(error)

        length, lower = 1.0, loss(w + d)
        while not lower <= error + noise:
            if (length := length / 2) < ROUNDING**2:
                return
            lower = loss(w + length * d)
        while 1 <= length < longest and lower < error - LONG_TAIL * promise - noise:
            if (further := loss(w + 2 * length * d)) >= lower:
                break
            length, lower = 2 * length, further

        w, error = w + length * d, lower
        yield Step(w, error, step)
        if promise <= tol * min(abs(error), 1) + noise:
            return


def newton_direction(g: Array, H: Array) -> Array:
    """−H⁻¹g, in the shape of g."""
    return -np.linalg.solve(invertible(H), g.ravel()).reshape(g.shape)


def invertible(H: Array) -> Array:
    """H with a trace of extra curvature, in case it is singular (a repeated column, say)."""
    return H + np.diag(ROUNDING * H.diagonal() + ROUNDING**2)


def fixed_newton(loss: Loss, gradient: Derivative, H: Array, w: Array, tol: float) -> Step | None:
    """Newton's method with one H throughout, so that a step costs only a gradient.

    Returns the optimum, once the next step would promise less than `tol`; or None, if it is slow.
    """
    inverse, previous = np.linalg.inv(invertible(H)), np.inf
    while True:
        g = gradient(w)
        d = -inverse.dot(g.ravel()).reshape(g.shape)
        promise = -np.vdot(g, d)
        if not 0 <= promise < previous / 2:
            return None
        ratio = 1 if previous == np.inf else promise / previous  # by which each promise shrinks
        w, previous = w + d, promise
        if promise * ratio < tol:
            return Step(w, loss(w), 1, settled=True)
