"""Labels of any kind, turned into the class numbers 0 … K − 1."""

from numbers import Real
from typing import Any

import numpy as np

from lincls_core.estimator.validation import float_or_nan
from lincls_core.language import later, value_error

MAX_CLASSES = 1000
SLACK = 1e-6  # by which probabilities, typed or in single precision, may miss a sum of 1


def as_labels(y: Any) -> np.ndarray:
    """y as an (N,) array of all numbers or all text, with none missing."""
    labels = np.asarray(y)
    if labels.dtype.kind == "U" and not isinstance(y, np.ndarray):
        # NumPy would quietly turn the NaN in ["a", nan] into the text "nan".
        _check_objects(np.asarray(y, dtype=object).ravel())
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        got = "None" if y is None else f"shape={labels.shape}"
        raise value_error(
            "y should be a 1d array with one label per row, but got {got}. For one-hot targets T, "
            "pass T.argmax(axis=1).",
            got=got,
        )
    if labels.dtype.kind == "O" and len(labels):
        _check_objects(labels)
        if isinstance(labels[0], Real | np.bool_):
            labels = np.array(labels.tolist())
    if labels.dtype.kind in "fMm" and not np.isfinite(labels).all():
        _refuse_missing(labels, int(np.argmin(np.isfinite(labels))))
    if isinstance(y, np.ndarray) and hasattr(y, "mask") and y.mask.any():
        _refuse_missing(y, int(np.argmax(y.mask)))
    return labels


def encode_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes (K,), and each row's class number t (N,): classes[t] is y."""
    y = as_labels(y)
    if y.dtype.kind in "biu" and len(y) and y.min() >= 0 and y.max() < MAX_CLASSES:
        t = y.astype(np.intp, copy=False)  # small whole numbers are counted, not sorted
        present = np.bincount(t) > 0
        classes = present.nonzero()[0].astype(y.dtype)
        return classes, t if present.all() else (present.cumsum() - 1)[t]
    try:
        classes = np.unique(np.fromiter(set(y), dtype=object) if y.dtype.kind == "O" else y)
    except TypeError:
        fault = later("Labels such as {label!r} cannot be sorted. Use text or numbers.")
        raise value_error(fault, label=y[0]) from None
    return classes, np.searchsorted(classes, y)


def as_classes(y: Any, N: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes and each row's class number, if y is something to classify."""
    classes, t = encode_labels(y)
    check_lengths(N, len(t))
    K, limit, fault = len(classes), min(max(N // 2, 20), MAX_CLASSES), ""
    if K == 1:
        fault = later(
            "y has only one class ({label}), and a classifier needs at least two. If the rows are "
            "sorted by class, shuffle them before splitting."
        )
    elif classes.dtype.kind == "f" and min(20, max(N / 2, 2)) < K and np.any(classes % 1):
        fault = later(
            "y looks continuous: it has {K:,} different values, such as {label}. Use "
            "LinearRegression to predict a number, or cut y into classes."
        )
    elif limit < K:
        fault = later(
            "y has {K:,} different labels, and the limit for {N:,} rows is {limit:,}. Is it an ID "
            "or a measurement? Choose the column that holds the class."
        )
    if fault:
        raise value_error(fault, K=K, N=N, limit=limit, label=classes[K // 2])
    return classes, t


def as_priors(priors: Any, classes: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The given class probabilities or, if there are none, each class's share of the rows."""
    if priors is None:
        return counts / counts.sum()
    by_label = dict(priors) if hasattr(priors, "keys") else {}  # a dict, or a pandas Series
    if set(by_label) == set(classes):
        priors = [by_label[label] for label in classes]
    elif by_label and list(by_label) != list(range(len(classes))):
        fault = later("priors names {named}, but the classes are {classes}.")
        raise value_error(fault, named=list(by_label), classes=classes.tolist())
    p = np.array([float_or_nan(prior) for prior in np.atleast_1d(priors)])
    if p.shape != counts.shape or not (p.min() > 0 and abs(p.sum() - 1) < SLACK):
        fault = later("priors should be {K} numbers above 0 that sum to 1, but got {priors!r}.")
        raise value_error(fault, K=len(counts), priors=priors)
    return p / p.sum()


def check_lengths(N: int, labels: int) -> None:
    if labels != N:
        fault = later("X has {N:,} rows but y has {labels:,}. Give one target per row.")
        raise value_error(fault, N=N, labels=labels)


def _check_objects(labels: np.ndarray) -> None:
    if all(issubclass(kind, str) for kind in set(map(type, labels))):
        return
    for n, label in enumerate(labels):
        # NaN differs from itself; pandas' NA declines to say.
        if label is None or not isinstance(same := label == label, bool | np.bool_) or not same:
            _refuse_missing(labels, n)
        if isinstance(label, str) != isinstance(labels[0], str):
            fault = later(
                "y mixes text and numbers: row 0 is {first!r} and row {n} is {label!r}. Write "
                "every label in the same way."
            )
            raise value_error(fault, first=labels[0], n=n, label=label)


def _refuse_missing(labels: np.ndarray, n: int) -> None:
    fault = later("y is missing or infinite ({label}) in row {n}, counting from 0. Drop such rows.")
    raise value_error(fault, label=labels[n], n=n)
