"""How good are the predictions? `t` holds the true labels, of any kind.

Of two classes, the second in sorted order is the positive one.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from lincls_core.estimator import predictions
from lincls_core.language import value_error
from lincls_core.maths.arrays import Array, one_hot
from lincls_core.maths.information import cross_entropy


def accuracy(t: ArrayLike, predicted: ArrayLike, weights: ArrayLike | None = None) -> float:
    """The fraction of rows that are classified rightly, each counted by its weight if given."""
    t, predicted = predictions.paired(t, predicted)
    return float(np.average(t == predicted, weights=predictions.as_weights(weights, len(t))))


def confusion_matrix(t: ArrayLike, predicted: ArrayLike, classes: ArrayLike | None = None) -> Array:
    """Entry (j, k) counts the rows of true class j that were called k: [[TN, FP], [FN, TP]].

    The classes come in sorted order, or in the order of `classes`.
    """
    numbers, K = predictions.numbered(np.concatenate(predictions.paired(t, predicted)), classes)
    j, k = numbers.reshape(2, -1)
    return np.bincount(j * K + k, minlength=K * K).reshape(K, K)


def precision(t: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """TP / (TP + FP): the share of the rows called positive that are so; 0 if there are none."""
    real, called = predictions.positives(t, predicted, positive)
    return float(np.sum(real & called) / max(called.sum(), 1))


def recall(t: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """TP / (TP + FN): the share of the positive rows that are found; 0 if there are none."""
    real, called = predictions.positives(t, predicted, positive)
    return float(np.sum(real & called) / max(real.sum(), 1))


def f1(t: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """2TP / (2TP + FP + FN): the harmonic mean of precision and recall."""
    real, called = predictions.positives(t, predicted, positive)
    return float(2 * np.sum(real & called) / max(real.sum() + called.sum(), 1))


def log_loss(t: ArrayLike, probabilities: ArrayLike, classes: ArrayLike | None = None) -> float:
    """The mean of −ln p(tₙ | xₙ), from probabilities (N, K) or the positive class's (N,)."""
    k, P = predictions.with_probabilities(t, probabilities, classes)
    return float(cross_entropy(one_hot(k, P.shape[1]), P).mean())


def roc_curve(t: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """False positive rates, true positive rates and thresholds, from (0, 0) to (1, 1)."""
    tp, fp, thresholds = _sweep(*predictions.with_scores(t, scores))
    return fp / fp[-1], tp / tp[-1], thresholds


def precision_recall_curve(t: ArrayLike, scores: ArrayLike) -> tuple[Array, Array, Array]:
    """Precisions, recalls and falling thresholds. The curve starts at precision 1 and recall 0."""
    tp, fp, thresholds = _sweep(*predictions.with_scores(t, scores))
    return np.append(1, tp[1:] / (tp + fp)[1:]), tp / tp[-1], thresholds


def _sweep(t: Array, a: Array) -> tuple[Array, Array, Array]:
    """TP and FP among the rows with a score a ≥ the threshold, as that falls from ∞."""
    order = np.argsort(-a)
    a, t = a[order], t[order]
    last = np.append(a[1:] != a[:-1], True)  # equal scores cross the threshold together
    tp, fp = np.cumsum(t)[last], np.cumsum(1 - t)[last]
    return np.append(0, tp), np.append(0, fp), np.append(np.inf, a[last])


def calibration_curve(t: ArrayLike, p: ArrayLike, bins: int = 10) -> tuple[Array, Array, Array]:
    """For each occupied bin of p: the share of its rows that are positive, its mean p, its size."""
    positive, p = predictions.with_scores(t, p)
    if p.min() < 0 or p.max() > 1 or bins < 1:
        raise value_error("Give probabilities from 0 to 1, not scores, and at least one bin.")
    where = np.searchsorted(np.linspace(0, 1, bins + 1)[1:-1], p)
    _, where, sizes = np.unique(where, return_inverse=True, return_counts=True)
    return np.bincount(where, positive) / sizes, np.bincount(where, p) / sizes, sizes


def auc(fpr: Array, tpr: Array) -> float:
    """The area under a ROC curve: the chance that a positive row outscores a negative one."""
    if np.any(np.diff(fpr) < 0) or len(fpr) < 2:
        raise value_error("auc takes the rates that roc_curve returns: auc(fpr, tpr).")
    return float(np.trapezoid(tpr, fpr))
