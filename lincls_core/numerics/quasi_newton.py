"""SciPy's L-BFGS, which learns the curvature from its last few gradients and needs no Hessian."""

from collections.abc import Iterator
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from lincls_core.maths.activations import softmax
from lincls_core.maths.arrays import Array
from lincls_core.maths.optimisers import ROUNDING, Step
from lincls_core.numerics.objective import Objective
from lincls_core.numerics.separation import DEAR, MAX_WEIGHTS, by_class, one_class_apart

MANY = 150  # weights, past which many gradients are cheaper than a few Hessians
ROUNDS = [30, 60, 100, 200, 200]  # steps between fresh looks at the curvature, which soon settles
LEAST_DOUBT = 0.01  # as a share of the mean: a row that the fit is sure of still counts a little
STEPS_TO_COME = 1000  # so many more falls like the last must add up to less than the tolerance


def suits_quasi_newton(N: int, n_weights: int, far: bool) -> bool:
    """A sample keeps Hessians cheap on a tall table, and only they pass a far row safely."""
    return n_weights > MAX_WEIGHTS or (n_weights > max(MANY, (N / 2) ** 0.5) and not far)


def quasi_newton(E: Objective, w: Array, tol: float) -> Iterator[Step]:
    """Steps from w. They end unsettled if Newton's method would now do better, and can."""
    for length in ROUNDS if w.size <= MAX_WEIGHTS else chain(ROUNDS, repeat(ROUNDS[-1])):
        steps = one_round(E, w, length, tol)
        w = steps[-1].w
        # A separated fit would never end, and one of this size cannot be left to Newton's method.
        steps[-1].settled = len(steps) <= length or (
            w.size > DEAR and not E.l2.any() and one_class_apart(w, E)
        )
        yield from steps[1:] or steps
        if steps[-1].settled:
            return


def one_round(E: Objective, w: Array, length: int, tol: float) -> list[Step]:
    """w, and up to `length` steps. They move w by Bu, where B evens out the mean curvature."""
    from scipy.linalg import cholesky, lapack
    from scipy.optimize import minimize

    H = E.l2.copy()
    for Phi, _ in E.blocks:
        Y = softmax(Phi @ by_class(w))
        doubt = np.mean(Y * (1 - Y), axis=1)
        root = Phi.T * np.sqrt(doubt + LEAST_DOUBT * doubt.mean() + ROUNDING)
        H += root @ root.T
    B = lapack.dtrtri(cholesky(H))[0]
    B *= np.linalg.norm(B.T @ E.gradient(w)) or 1  # since SciPy's first step has length 1

    def both(u: Array) -> tuple[float, Array]:
        v = w + B @ u.reshape(w.shape)
        return E.loss(v), (B.T @ E.gradient(v)).ravel()

    def keep(intermediate_result: Any) -> None:  # SciPy looks for this name
        u, loss = intermediate_result.x, intermediate_result.fun
        steps.append(Step(w + B @ u.reshape(w.shape), loss, len(steps)))

    steps = [Step(w, E.loss(w), 0)]
    options = {"maxiter": length, "gtol": 0, "ftol": tol / STEPS_TO_COME / max(steps[0].loss, 1)}
    # NumPy and SciPy each have a pool of threads. Called by turns, the two fight over the cores.
    with _thread_pools().limit(limits=1, user_api="blas"):
        start = np.zeros(w.size)
        minimize(both, start, jac=True, method="L-BFGS-B", callback=keep, options=options)
    return steps


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
