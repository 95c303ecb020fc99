"""Logistic regression, y = σ(wᵀφ), and softmax regression, y = softmax(Wᵀφ).

Both minimise the cross-entropy E = −Σₙ ln p(tₙ | φₙ) + λ/2 ‖w‖², whose gradient is Φᵀ(y − t) + λw.
The penalty leaves out the bias. The formulas are in `maths.losses`, and the ways downhill in
`maths.optimisers`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, ClassVar

import numpy as np

from lincls_core.estimator.history import record
from lincls_core.estimator.parameters import Count, NotNegative, Positive, Seed, one_of
from lincls_core.estimator.problems import warn
from lincls_core.estimator.validation import check_square
from lincls_core.language import later
from lincls_core.maths import losses, optimisers
from lincls_core.maths.arrays import Array, add_bias, one_hot
from lincls_core.maths.optimisers import Step, fixed_newton, gradient_descent, newton
from lincls_core.models.classifier import ProbabilisticClassifier
from lincls_core.models.gaussian import linear_weights
from lincls_core.numerics.diagnosis import CLOSE, NEWTON_STEPS, diagnose
from lincls_core.numerics.far_rows import Whitened
from lincls_core.numerics.objective import Objective
from lincls_core.numerics.quasi_newton import quasi_newton, suits_quasi_newton

SEPARATED = 1e-4  # a loss to stop at: any below ln 2 proves that every row is on its own side
EXACT = 1e-17  # a tolerance for eight right digits, which cost little on a small table
FEW_STEPS = 12  # of Newton's method: enough to come near an optimum, if there is one
LONGEST = 4  # times Newton's step, which saves many steps where the classes are almost separable


def first_guess(E: Objective) -> Array:
    """The Gaussian classifier's weights, which often lie very near the optimum; or else 0."""
    T = E.one_of_k()
    sums = T.T @ E.Phi  # φ₀ = 1, so its column counts each class's rows
    counts = np.maximum(sums[:, 0], 1)  # a sample may lack a class
    priors, means = counts / E.N, sums[:, 1:] / counts[:, None]
    # The spread within the classes is the total, which whitening made I, less that between them.
    # A further 1% of the total keeps it from being 0.
    within = 1.01 * np.eye(means.shape[1]) - (means.T * priors) @ means
    W = linear_weights(priors, means, within)
    w = W[:, 1] - W[:, 0] if E.T.ndim == 1 else W - W.mean(axis=1, keepdims=True)
    # A guess must beat w = 0. One that already separates the classes would be needlessly large.
    return w if SEPARATED < E.loss(w) < E.N * np.log(len(priors)) else E.zero


def quick_newton(E: Objective) -> Iterator[Step]:
    """The default: a guess, a Newton step or two, then steps that keep H. It may end unsettled."""
    for part in E.samples():  # E itself; on a tall table, first the loss of a sample of its rows
        # Chance alone puts about 1 a weight into a step's promise, so a smaller one is near enough.
        limits = {"max_iter": FEW_STEPS, "tol": part.n_weights, "longest": LONGEST}
        path = list(newton(part.loss, part.gradient, part.hessian, first_guess(part), **limits))
        if part is E:  # the guess counts as a step, unless it is w = 0
            yield from (step for step in path if step.w.any())
        if path[-1].loss < np.log(2):  # the classes are apart, so H changes too quickly to keep
            continue
        w, share = path[-1].w, part.N / E.N
        tol = EXACT if part is E else CLOSE * share
        if optimum := fixed_newton(E.loss, E.gradient, part.hessian(w) / share, w, tol):
            yield optimum
            return


def newton_steps(E: Whitened, auto: bool) -> Iterator[Step]:
    """The steps after w = 0: with `auto` a quick way, and then, if need be, the careful way."""
    quick: Iterable[Step] = ()
    if auto and suits_quasi_newton(E.N, E.n_weights, E.far):  # so many weights that H is dear
        quick = quasi_newton(E, first_guess(E), CLOSE)
    elif auto and not E.far:  # a row that lies very far out would mislead the quick way
        quick = quick_newton(E)
    w = E.zero
    for step in quick:
        yield step
        if step.settled:
            return
        w = step.w
    check_square(E.n_weights, later('Use solver="auto".'))
    F = E.precise()  # the same loss, with less rounding error
    path = newton(F.loss, F.gradient, F.hessian, w, NEWTON_STEPS, tol=0, longest=LONGEST)
    yield from islice(path, 1, None)


@dataclass(eq=False)
class MaximumLikelihood(ProbabilisticClassifier):
    """Minimises the summed cross-entropy plus `l2`/2 ‖w‖², which leaves out the bias.

    `solver="newton"` is Newton's method with a line search, from w = 0; "auto" takes shortcuts.
    "gd" and "sgd" are the textbook algorithms on the raw features: from w = 0 they subtract
    `learning_rate` times the gradient of all rows, or of `batch_size` rows, for `max_iter` steps
    or epochs. `history_` holds a `Step` for each step or epoch, with the bias first in `.w`.
    With "auto" the guess counts as one step, and so do all the steps that keep one H.
    """

    l2: NotNegative = 0.0
    solver: Annotated[str, one_of("auto", "newton", "gd", "sgd")] = "auto"
    learning_rate: Positive | None = None
    max_iter: Count | None = None
    seed: Seed = 0
    batch_size: Count = 1

    _formulas: ClassVar[tuple[Callable, ...]]  # the loss, its gradient and its Hessian

    def _minimise(self, X: Array, T: Array) -> None:
        """Fit X (N, D) to targets of 0 and 1: (N,) for logistic regression, (N, K) for softmax."""
        # E.loss(w), E.gradient(w) and E.hessian(w) call the formulas, on whitened features.
        E = Whitened(self._formulas, X, T, self.l2, self._precision_)
        if self.solver in ("auto", "newton"):
            steps = self._until_done(newton_steps(E, self.solver == "auto"), E)
        else:  # on the raw features: E then serves only to judge the result
            steps = self._descent(add_bias(X), T)
        self.history_ = record(steps, X.shape[1] * T[0].size)  # only now are the steps taken
        self._set_weights(self.history_[-1].w)
        problem = diagnose(self, E)  # a warning, if the classes are separated or E could still fall
        self.n_iter_, self.converged_ = self.history_[-1].step, problem is None
        if problem:
            warn(problem)

    def _until_done(self, steps: Iterator[Step], E: Whitened) -> Iterator[Step]:
        """w = 0, then the steps in X's units, up to `max_iter` or until the classes are apart."""
        yield Step(E.unwhiten(E.zero), E.N * np.log(len(self.classes_)), 0)  # every p is 1/K
        for number, step in enumerate(islice(steps, self.max_iter), start=1):
            yield Step(E.unwhiten(step.w), step.loss, number, step.settled)
            if step.loss < SEPARATED and not self.l2:
                return

    def _descent(self, Phi: Array, T: Array) -> Iterator[Step]:
        """Gradient descent or its stochastic version, from w = 0."""
        N, E = len(Phi), Objective(self._formulas, Phi, T, self.l2)
        # No row can curve the loss more than this, so the default rates cannot diverge.
        curvatures = np.vecdot(Phi, Phi) / (4 if T.ndim == 1 else 2) + self.l2 / N
        if self.solver == "gd":
            rate = self.learning_rate or 1 / curvatures.sum()
            return gradient_descent(E.loss, E.gradient, E.zero, rate, self.max_iter or 1000)

        batch = min(self.batch_size, N)
        epochs = self.max_iter or int(np.clip(50_000 * batch // N, 1, 1000))  # a second's work
        rate = self.learning_rate or 1 / (batch * curvatures.max())
        _, gradient, _ = self._formulas

        def batch_gradient(w: Array, rows: Array) -> Array:
            return gradient(w, Phi[rows], T[rows], self.l2 * len(rows) / N)

        how = {"every_update": False, "slowing": not self.learning_rate}
        return optimisers.stochastic_gradient_descent(
            E.loss, batch_gradient, E.zero, N, rate, epochs, batch, self.seed, **how
        )


class LogisticRegression(MaximumLikelihood):
    """p(C₁ | x) = σ(wᵀx + w₀), with the parameters of `MaximumLikelihood`."""

    _for_more_classes = "SoftmaxRegression"
    _formulas = losses.logistic_loss, losses.logistic_gradient, losses.logistic_hessian

    def _fit(self, X: Array, t: Array) -> None:
        self._minimise(X, t.astype(float))


class SoftmaxRegression(MaximumLikelihood):
    """p(Cₖ | x) = exp(aₖ) / Σⱼ exp(aⱼ), with the parameters of `MaximumLikelihood`."""

    _formulas = losses.softmax_loss, losses.softmax_gradient, losses.softmax_hessian

    def _fit(self, X: Array, t: Array) -> None:
        self._minimise(X, one_hot(t, len(self.classes_)))
