"""Errors, summed over the rows, each beside its derivatives.

Phi is the (N, M) design matrix, whose first column is all ones, so w[0] is the bias. `l2` is the
penalty's λ. A fit that has changed coordinates passes the (M, M) matrix that λ has become.
"""

import numpy as np

from lincls_core.maths.activations import log_softmax, sigmoid, softmax, softplus
from lincls_core.maths.arrays import Array


def penalty(w: Array, l2: float | Array) -> float:
    """λ/2 ‖w‖², leaving out the bias."""
    return float(np.vdot(w, penalty_gradient(w, l2))) / 2


def penalty_gradient(w: Array, l2: float | Array) -> Array:
    """λw, with 0 for the bias."""
    gradient = np.dot(l2, w)  # l2 * w for a number, and l2 @ w for a whitened fit's matrix
    gradient[0] = 0
    return gradient


def penalty_hessian(w: Array, l2: float | Array) -> Array:
    """λI (M, M), with 0 for the bias."""
    return penalty_gradient(np.eye(len(w)), l2)


def squared_error(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> float:
    """E = ½ Σₙ (wᵀφₙ − tₙ)². Also takes W (M, K) with T (N, K)."""
    return float(np.sum((Phi @ w - t) ** 2) / 2) + penalty(w, l2)


def squared_error_gradient(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> Array:
    """∇E = Φᵀ(Φw − t)."""
    return Phi.T @ (Phi @ w - t) + penalty_gradient(w, l2)


def perceptron_criterion(w: Array, Phi: Array, t: Array) -> float:
    """E = −Σₙ tₙ wᵀφₙ over the misclassified rows, with t = ±1."""
    return float(np.maximum(0, -t * (Phi @ w)).sum())


def hinge_loss(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> float:
    """E = Σₙ max(0, 1 − tₙ wᵀφₙ), with t = ±1."""
    return float(np.maximum(0, 1 - t * (Phi @ w)).sum()) + penalty(w, l2)


def logistic_loss(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> float:
    """E = −Σₙ [tₙ ln yₙ + (1 − tₙ) ln(1 − yₙ)], with y = σ(Φw) and t = 0 or 1."""
    # Either way a row costs ln(1 + exp(−margin)), and this form never takes ln 0.
    margins = (2.0 * t - 1) * (Phi @ w)
    return float(softplus(-margins).sum()) + penalty(w, l2)


def logistic_gradient(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> Array:
    """∇E = Φᵀ(y − t): each row's features, weighted by its y − t."""
    y = sigmoid(Phi @ w)
    return Phi.T @ (y - t) + penalty_gradient(w, l2)


def logistic_hessian(w: Array, Phi: Array, t: Array, l2: float = 0.0) -> Array:
    """H = ΦᵀRΦ, where R is diagonal with entries yₙ(1 − yₙ). The targets drop out."""
    y = sigmoid(Phi @ w)
    return (Phi.T * (y * (1 - y))) @ Phi + penalty_hessian(w, l2)


def softmax_loss(W: Array, Phi: Array, T: Array, l2: float = 0.0) -> float:
    """E = −Σₙ Σₖ tₙₖ ln yₙₖ, with Y = softmax(ΦW). W is (M, K) and T is (N, K), one-hot."""
    return float(-np.sum(T * log_softmax(Phi @ W))) + penalty(W, l2)


def softmax_gradient(W: Array, Phi: Array, T: Array, l2: float = 0.0) -> Array:
    """∇E = Φᵀ(Y − T), of shape (M, K) like W."""
    Y = softmax(Phi @ W)
    return Phi.T @ (Y - T) + penalty_gradient(W, l2)


def softmax_hessian(W: Array, Phi: Array, T: Array, l2: float = 0.0) -> Array:
    """The (MK, MK) matrix of second derivatives, in the order of W.ravel()."""
    H, K = softmax_curvature(Phi, softmax(Phi @ W)), W.shape[1]
    for k in range(K):
        H[k::K, k::K] += penalty_hessian(W, l2)
    return H


def softmax_curvature(Phi: Array, Y: Array) -> Array:
    """∂²E / ∂wᵢₖ ∂wⱼₗ = Σₙ yₙₖ(δₖₗ − yₙₗ) φₙᵢ φₙⱼ, from the probabilities Y (N, K)."""
    (N, M), K = Phi.shape, Y.shape[1]
    B = (Phi.T[:, None] * Y.T).reshape(M * K, N)  # row iK + k is φᵢyₖ, so k::K picks class k
    H = -(B @ B.T)  # right where l ≠ k
    rest = (1 - np.eye(K)) @ Y.T  # 1 − yₖ as the other classes' sum, which keeps its digits
    for k in range(K):  # now replace the entries with l = k
        H[k::K, k::K] = (B[k::K] * rest[k]) @ Phi
    return H
