"""Ways downhill. A path yields its start and then every step, so `list(...)` is all of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from lincls_core.maths.arrays import Array

Loss = Callable[[Array], float]
Derivative = Callable[[Array], Array]

ROUNDING = 1e-14  # a smaller share of a sum may be rounding error
HUGE = 1e100  # a weight whose square, times a feature's, may overflow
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
    return not np.abs(w).max() < HUGE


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
    slowing: bool = False,
) -> Iterator[Step]:
    """w ← w − η ∇Eₙ(w), taking the N rows in a new random order in each epoch.

    `gradient(w, rows)` is the gradient summed over the given row numbers alone. Single rows
    pull different ways, so with `slowing` η falls to 0 over the run, which lets w settle.
    """
    rng = np.random.default_rng(seed)
    step = 0
    yield Step(w, loss(w), step)
    for epoch in range(epochs):
        order = rng.permutation(N)
        for start in range(0, N, batch_size):
            rate = learning_rate * (1 - (epoch + start / N) / epochs if slowing else 1)
            w = w - rate * gradient(w, order[start : start + batch_size])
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
    """w ← w − H⁻¹∇E(w), shortened if that would overshoot, or up to `longest` times as far.

    A step's "promise" is gᵀH⁻¹g: how far the loss would fall if its slope g stayed the same. The
    path ends after a step that promised less than `tol` (times the loss, if that is below 1).
    """
    error = loss(w)
    yield Step(w, error, 0)
    for step in range(1, max_iter + 1):
        g, H = gradient(w), hessian(w)
        d = newton_direction(g, H)
        if not 0 <= -float(np.vdot(g, d)) <= TOO_MUCH * abs(error):  # H is too flat to believe
            d = newton_direction(g, H + np.linalg.norm(g) * np.eye(len(H)))
        promise = -float(np.vdot(g, d))
        length, error = line_search(loss, w, d, error, promise, longest)
        if length == 0:
            return
        w = w + length * d  # a length of 1 is the textbook step
        yield Step(w, error, step)
        if promise <= tol * min(abs(error), 1) + ROUNDING * abs(error):
            return


def line_search(
    loss: Loss, w: Array, d: Array, error: float, promise: float, longest: int
) -> tuple[float, float]:
    """How far to go along d, and the loss there: 1, halved until the loss falls, or doubled."""
    length, new_error, noise = 1.0, loss(w + d), ROUNDING * abs(error)
    while not new_error <= error + noise:
        if (length := length / 2) < ROUNDING**2:
            return 0, error
        new_error = loss(w + length * d)
    while 1 <= length < longest and new_error < error - LONG_TAIL * promise - noise:
        if (further := loss(w + 2 * length * d)) >= new_error:
            break
        length, new_error = 2 * length, further
    return length, new_error


def newton_direction(g: Array, H: Array) -> Array:
    """−H⁻¹g, in the shape of g."""
    return -np.linalg.solve(invertible(H), g.ravel()).reshape(g.shape)


def invertible(H: Array) -> Array:
    """H with a trace of extra curvature, in case it is singular (a repeated column, say)."""
    return H + np.diag(ROUNDING * H.diagonal() + ROUNDING**2)


def fixed_newton(loss: Loss, gradient: Derivative, H: Array, w: Array, tol: float) -> Step | None:
    """Newton's method with one H throughout, so that a step costs only a gradient.

    It returns no path: only the optimum, once the next step would promise less than `tol`, or
    None if the promises shrink slowly.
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
