"""What a metric is given, checked against the true labels t."""

from typing import Any

import numpy as np

from lincls_core.estimator.labels import MAX_CLASSES, as_labels, encode_labels
from lincls_core.language import later, value_error


def paired(t: Any, predicted: Any) -> tuple[np.ndarray, np.ndarray]:
    t, predicted = as_labels(t), as_labels(predicted)
    if len(t) != len(predicted) or len(t) == 0:
        fault = later("There are {N} labels and {M} predictions. Give one of each per row.")
        raise value_error(fault, N=len(t), M=len(predicted))
    for one, other in (predicted, t), (t, predicted):
        # Fractions can be labels, but then the other side holds floats and shares some of them.
        fractions = set(one[one % 1 != 0].tolist()) if one.dtype.kind == "f" else set()
        if len(fractions) > (other.dtype.kind == "f") and fractions.isdisjoint(other.tolist()):
            raise value_error(
                "Values such as {value:g} look like scores, not labels. Apply a threshold first, "
                "as in p >= 0.5, or use the labels from model.predict(X).",
                value=min(fractions),
            )
    if isinstance(t[0], str) != isinstance(predicted[0], str):
        fault = later(
            "Labels such as {label!r} cannot be compared with predictions such as {prediction!r}: "
            "one is text and the other is not. Use the labels that the model was fitted with."
        )
        raise value_error(fault, label=t.item(0), prediction=predicted.item(0))
    return t, predicted


def positives(t: Any, predicted: Any, positive: Any) -> tuple[np.ndarray, np.ndarray]:
    """Which rows are of the positive class, and which were called so."""
    t, predicted = paired(t, predicted)
    seen = np.union1d(t, predicted).tolist()
    seen = [0, 1] if set(seen) <= {0, 1} else seen
    positive = seen[1] if positive is None and len(seen) == 2 else positive
    if positive not in seen:
        fault = later("Name the positive class with positive=, as one of {classes}.")
        raise value_error(fault, classes=seen[:20])
    return t == positive, predicted == positive


def numbered(t: Any, classes: Any) -> tuple[np.ndarray, int]:
    """Each label's place in `classes`, which are sorted by default; and how many those are."""
    seen, numbers = encode_labels(t)
    order = (seen if classes is None else as_labels(classes)).tolist()
    place, K = {label: k for k, label in enumerate(order)}, len(order)
    if K > MAX_CLASSES:
        raise value_error("There are {K:,} labels and the limit is 1,000. Are these scores?", K=K)
    if unlisted := sorted(set(seen.tolist()) - set(place)):
        raise value_error("The labels {labels} occur, so add them to `classes`.", labels=unlisted)
    if len(place) < K:
        fault = later("`classes` is {order}, which repeats a label. Name each class once.")
        raise value_error(fault, order=order)
    return np.array([place[label] for label in seen.tolist()])[numbers], K


def with_probabilities(t: Any, p: Any, classes: Any) -> tuple[np.ndarray, np.ndarray]:
    """Class numbers (N,), and a probability for every class (N, K)."""
    (t, K), p = numbered(t, classes), np.asarray(p, dtype=float)
    P = np.column_stack([1 - p, p]) if p.ndim == 1 else p
    if P.shape != (len(t), K):
        fault = later(
            "There are {N} labels of {K} classes, but probabilities of shape {shape}. Give a row "
            "for each label. If t lacks a class, pass model.classes_ too."
        )
        raise value_error(fault, N=len(t), K=K, shape=p.shape)
    return t, P


def with_scores(t: Any, scores: Any) -> tuple[np.ndarray, np.ndarray]:
    """Class numbers of 0 and 1, and a score for each."""
    (classes, t), a = encode_labels(t), np.asarray(scores, dtype=float)
    if len(classes) != 2 or a.shape != t.shape or np.isnan(a).any():
        fault = later(
            "This curve needs two classes and one score per row, none of them NaN, but got {K} "
            "classes, {N} rows and scores of shape {shape}."
        )
        raise value_error(fault, K=len(classes), N=len(t), shape=a.shape)
    return t, a


def as_weights(weights: Any, N: int) -> np.ndarray:
    """How much each of N rows counts in a score."""
    w = np.ones(N) if weights is None else np.asarray(weights, dtype=float)
    if w.shape != (N,) or not (w.min() >= 0 and 0 < w.max() < np.inf):
        fault = later("Give {N:,} finite weights, one a row: none negative, and not all 0.")
        raise value_error(fault, N=N)
    return w / w.max()
