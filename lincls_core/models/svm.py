"""The linear support vector machine: minimise ½‖w‖² + C Σₙ max(0, 1 − tₙ wᵀφₙ), with t = ±1.

The hinge has a corner, so `widest_margin` turns it into a constraint on each row, and meets the
constraints by Newton's method (an interior-point method). Row n's Lagrange multiplier αₙ, from
0 to C, is how hard that row pushes on the boundary.
"""

from dataclasses import dataclass

import numpy as np

from lincls_core.estimator.history import record
from lincls_core.estimator.parameters import Positive
from lincls_core.estimator.problems import ConvergenceWarning, warn
from lincls_core.estimator.validation import check_square
from lincls_core.language import say
from lincls_core.maths.arrays import Array, add_bias
from lincls_core.maths.losses import hinge_loss, penalty
from lincls_core.maths.optimisers import Step
from lincls_core.models.classifier import Classifier
from lincls_core.numerics.columns import moments
from lincls_core.numerics.interior_point import widest_margin


def svm_objective(w: Array, Phi: Array, t: Array, C: float) -> float:
    """½‖w‖² + C Σₙ max(0, 1 − tₙ wᵀφₙ), with t = ±1. The bias is not part of ‖w‖."""
    return penalty(w, 1) + C * hinge_loss(w, Phi, t)


@dataclass(eq=False)
class LinearSVM(Classifier):
    """The widest margin, at a price of C for each unit by which a row intrudes on it.

    `support_` numbers the rows that hold the boundary in place, `support_vectors_` are those
    rows, and `dual_coef_` (1, S) is their αₙtₙ, so that w = Σₙ αₙtₙxₙ. `margin_` is 1/‖w‖.
    """

    C: Positive = 1.0

    _for_more_classes = "OneVsRest(LinearSVM())"

    def _fit(self, X: Array, t: Array) -> None:
        check_square(min(X.shape))
        t = 2.0 * t - 1
        # The bias is free and ‖w‖ is a length, so moving and turning the axes changes nothing.
        # Along the principal axes, collinear columns can no longer upset the solver.
        mean = moments(X)[0]
        U, lengths, axes = np.linalg.svd(X - mean, full_matrices=False)
        Phi = add_bias(U * lengths)  # = (X − mean) @ axes.T: the rows along those axes
        path, alpha, self.converged_ = widest_margin(Phi, t, self.C)

        def in_original_axes(step: int, turned: Array) -> Step:
            """Weights on Phi → the weights on (1, x) that give the same scores."""
            w, loss = turned[1:] @ axes, svm_objective(turned, Phi, t, self.C)
            return Step(np.append(turned[0] - mean @ w, w), loss, step)

        self.history_ = record(map(in_original_axes, range(len(path)), path), X.shape[1])
        self.n_iter_ = self.history_[-1].step
        self._set_weights(self.history_[-1].w)
        self.support_ = np.flatnonzero(alpha)
        self.support_vectors_ = X[self.support_]
        self.dual_coef_ = (alpha * t)[None, self.support_]
        length = float(np.linalg.norm(self.coef_))
        self.margin_ = 1 / length if length else np.inf
        if not self.converged_:
            text = say("The SVM solver ran out of digits. Standardise X, or bring C nearer to 1.")
            warn(ConvergenceWarning(text))
