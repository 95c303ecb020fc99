"""The SVM's quadratic programme, solved by Mehrotra's predictor–corrector method.

Minimise ½‖w‖² + C Σξₙ subject to sₙ = tₙwᵀφₙ + ξₙ − 1 ≥ 0 and ξₙ ≥ 0. With multipliers α and β
for those constraints, the optimum has

    w = Σ αₙtₙφₙ (and Σ αₙtₙ = 0 for the bias),   α + β = C,   αₙsₙ = 0,   βₙξₙ = 0.

Newton's method solves these equations, keeping α, β, s and ξ positive while their products
shrink. It takes a few dozen steps whatever the scale of the features.
"""

import numpy as np

from lincls_core.estimator.progress import report
from lincls_core.language import later
from lincls_core.maths.arrays import Array
from lincls_core.maths.losses import penalty_gradient, penalty_hessian
from lincls_core.maths.optimisers import newton_direction

AIM, ENOUGH = 1e-11, 1e-7  # gaps over the objective: to stop at, and to accept if digits run out
INSIDE = 0.995  # the share of the way to 0 that a step may take any of α, β, s and ξ


def widest_margin(Phi: Array, t: Array, C: float) -> tuple[list[Array], Array, bool]:
    """The path of w, the final α (0 off the support vectors), and whether the optimum was met."""
    N, M = Phi.shape
    G = t[:, None] * Phi  # Gw is the margins
    w = np.zeros(M)
    dual = np.full((2, N), C / 2)  # α and β
    slack = np.array([np.ones(N), np.full(N, 2.0)])  # s and ξ
    path = [w]
    for step in range(200):
        report(later("Step {step}"), step=step)
        gap = np.vdot(dual, slack)  # how far the objective can be above its minimum
        objective = w[1:] @ w[1:] / 2 + C * slack[1].sum()
        if gap < AIM * objective:
            break
        # Newton's equations at this point, reduced to M equations in the change of w.
        weight = 1 / (slack / dual).sum(axis=0)
        H = (G.T * weight) @ G + penalty_hessian(w, 1.0)
        stationarity = penalty_gradient(w, 1.0) - dual[0] @ G
        feasibility = G @ w + slack[1] - 1 - slack[0]
        change = -dual * slack  # in the products αs and βξ: first aim straight at the optimum
        for predicting in True, False:
            pull = change[0] / dual[0] - change[1] / dual[1] - feasibility
            dw = newton_direction(stationarity - (weight * pull) @ G, H)
            d_alpha = weight * (pull - G @ dw)
            d_dual = np.array([d_alpha, -d_alpha])
            d_slack = (change - slack * d_dual) / dual
            length = INSIDE / max(-(d_dual / dual).min(), -(d_slack / slack).min(), INSIDE)
            if predicting:  # then correct for that step's curvature, and for the gap that it leaves
                left = np.vdot(dual + length * d_dual, slack + length * d_slack)
                change = (left / gap) ** 3 * gap / (2 * N) + change - d_dual * d_slack
        w, dual, slack = w + length * dw, dual + length * d_dual, slack + length * d_slack
        path.append(w)
    alpha = dual[0]
    return path, np.where(alpha > slack[0] * alpha.max(), alpha, 0), bool(gap < ENOUGH * objective)
