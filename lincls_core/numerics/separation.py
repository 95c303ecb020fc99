"""Is it separated? Then the likelihood has no maximum.

That is so exactly when some change of the weights lowers no margin and raises at least one, a
margin being a row's own score less that of another class (Albert and Anderson, 1984).
"""

from itertools import count

import numpy as np

from lincls_core.language import later
from lincls_core.maths.activations import softmax
from lincls_core.maths.arrays import Array, one_hot, row_blocks
from lincls_core.maths.losses import softmax_curvature
from lincls_core.numerics.objective import Objective
from lincls_core.numerics.whitening import HALF_DIGITS

GLANCE = 50  # rows for each feature, which are enough to show most overlaps
FEW = 60  # weights, up to which the linear programme is quick with no help from the fit
DEAR = 1000  # weights, past which one Hessian takes longer than a whole fit should
MAX_WEIGHTS = 4000  # in a Hessian, which then takes 128 MB
RULED_OUT = 1e-3  # a fit that gives a class less is no longer torn over it
BATCH = 200  # the most constraints that one attempt adds to the linear programme
TIE = 1e-11  # a smaller margin is the linear programme's rounding
CLEAR = 10  # times a rounding error, which is then surely no rounding error

COMPLETE = later("The classes are completely separable: every training row can be got right.")
PARTIAL = later("The classes are partly separable: a boundary sets some rows apart without error.")


def separation(w: Array, E: Objective, noise: float, flat: bool) -> str | None:
    """COMPLETE, PARTIAL or None. w is a fit, where E may be `flat`; `noise` is Phi's rounding."""
    W, tie = by_class(w), TIE + CLEAR * noise
    if flat and plainly_overlap(W, E.Phi[:: E.N // (GLANCE * len(w)) + 1]):
        return None
    T = E.one_of_k()
    if np.array_equal(margins(W, E.Phi, T) <= 0, T):  # each row ties with its own class only
        return COMPLETE
    if w.size > DEAR and one_class_apart(w, E, tie):
        return PARTIAL
    torn = softmax(E.Phi @ W) > RULED_OUT if flat or W.size > FEW else T
    small = W.size - len(W) <= MAX_WEIGHTS
    return PARTIAL if small and separates(E.Phi, T, torn, W, tie) else None


def plainly_overlap(W: Array, Phi: Array) -> bool:
    """The usual case: the rows torn between each class and the commonest span every direction."""
    torn = softmax(Phi @ W).T > RULED_OUT
    common = torn.sum(axis=1).argmax()
    rivals = (Phi[torn[k] & torn[common]] for k in range(len(torn)) if k != common)
    return all(full_rank(rows.T @ rows) for rows in rivals)


def one_class_apart(w: Array, E: Objective, tie: float = TIE) -> bool:
    """Does a boundary set rows of one class apart from the rest? A far smaller question."""
    W = by_class(w)
    Y, T = softmax(E.Phi @ W), E.one_of_k()
    for k in range(W.shape[1]):
        torn = np.column_stack([1 - Y[:, k], Y[:, k]]) > RULED_OUT
        if separates(E.Phi, one_hot(T[:, k].astype(int), 2), torn, by_class(W[:, k]), tie):
            return True
    return False


def separates(Phi: Array, T: Array, torn: Array, W: Array, tie: float) -> bool:
    """Does some direction raise a margin and lower none? Class 0's weights stay at 0."""
    (M, K), torn = W.shape, np.maximum(torn, T)
    H, length = np.zeros((M * (K - 1),) * 2), np.linalg.norm(Phi, axis=1, keepdims=True)
    # It can move no margin over which the fit W is torn, or the fit would have gone that way.
    for rows in row_blocks(len(T), M * K):
        Y = torn[rows] / torn[rows].sum(axis=1, keepdims=True)
        block = softmax_curvature(Phi[rows] / length[rows], Y)  # a row's length changes no sign
        H += block.reshape(M, K, M, K)[:, 1:, :, 1:].reshape(H.shape)
        if full_rank(H):
            return False
    curvatures, axes = np.linalg.eigh(H)
    free, unit = axes[:, curvatures <= HALF_DIGITS * curvatures[-1]], np.eye(K)[:, 1:]
    total = (Phi.T @ ((K * T[:, 1:] - 1) / length)).ravel() @ free  # each one's sum of margins
    u = (W[:, 1:] - W[:, :1]).ravel() @ free  # the way that the fit went is the first guess
    G, used = np.empty((0, len(u))), np.zeros(T.shape, dtype=bool)
    for attempt in count():  # each must keep the margins that the attempts before it lowered
        direction = (free @ u).reshape(M, K - 1) @ unit.T / (np.linalg.norm(u) or 1)
        m = margins(direction, Phi, T) / length
        if m.min() >= -tie and m.max() > CLEAR * tie:
            return True
        lowered = np.flatnonzero((m < -tie) & ~used)
        if not len(u) or (attempt and not len(lowered)):
            break
        n, k = np.unravel_index(lowered[np.argsort(m.take(lowered))[:BATCH]], m.shape)
        new = (Phi[n, :, None] * (T[n, 1:] - unit[k])[:, None]).reshape(len(n), len(free)) @ free
        G, used[n, k] = np.vstack([G, new / np.linalg.norm(new, axis=1, keepdims=True)]), True
        from scipy.optimize import linprog

        u = linprog(-total, A_ub=-G, b_ub=np.zeros(len(G)), bounds=(-1, 1)).x
        if u is None or np.abs(u).max() < 0.5:  # any direction but 0 would reach a bound
            break
    return False


def by_class(w: Array) -> Array:
    """Weights (M, K). Logistic regression gives its first class the score 0."""
    return np.outer(w, [0, 1]) if w.ndim == 1 else w


def margins(W: Array, Phi: Array, T: Array) -> Array:
    """Each row's own score less that of each class (N, K)."""
    a = Phi @ W
    return np.einsum("nk,nk->n", a, T)[:, None] - a


def full_rank(H: Array) -> bool:
    """Does H curve in every direction? Cholesky is the quickest test."""
    try:
        np.linalg.cholesky(H - HALF_DIGITS * H.trace() * np.eye(len(H)))
    except np.linalg.LinAlgError:
        return False
    return True
