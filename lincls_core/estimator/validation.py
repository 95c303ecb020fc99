"""A user's features, checked and turned into arrays that the formulas can trust."""

from collections.abc import Callable
from datetime import date, timedelta
from typing import Any

import numpy as np

from lincls_core.estimator.progress import report
from lincls_core.language import later, say, value_error

MAX_NUMBERS = 250_000_000  # in any one array that a model builds: 2 GB
WORKING_COPIES = 4  # of a matrix: about how many it takes to build, solve or decompose it
MAX_VALUE = 1e140  # sums of squares must not overflow
MAX_TERM = 1e290  # nor must a sum of such terms
SHORT_FLOATS: dict[Any, float] = {np.float32: 2.0**-23, np.float16: 2.0**-10}


def column_names(X: Any) -> list[Any] | None:
    return list(X.columns) if hasattr(X, "columns") else None


def precision(X: Any) -> np.ndarray:
    """The relative rounding of each column that came as a short float, and 0 for the others."""
    types = X.dtypes if hasattr(X, "columns") else [getattr(X, "dtype", None)]
    return np.array([SHORT_FLOATS.get(getattr(kind, "type", None), 0) for kind in types])


def check_size(numbers: int, advice: str) -> None:
    """Refuse an array that would exhaust memory, before any of it is built."""
    report(size=numbers)
    if numbers > MAX_NUMBERS:
        fault = later("This needs {numbers:,} numbers; the limit is {limit:,}. {advice}")
        raise value_error(fault, numbers=numbers, limit=MAX_NUMBERS, advice=say(advice))


def check_square(size: int, advice: str = later("Use fewer features.")) -> None:
    """Refuse a square matrix that would exhaust memory as it is solved or decomposed."""
    check_size(WORKING_COPIES * size**2, advice)


def without_overflow(formula: Callable, *arguments: Any) -> np.ndarray:
    """The values of a feature map or a kernel, if a score can safely add many of them up."""
    with np.errstate(over="ignore", invalid="ignore"):
        values = formula(*arguments)
    if not -MAX_TERM < values.min() <= values.max() < MAX_TERM:
        raise value_error("The result overflows. Standardise the features, or lower the degree.")
    return values


def as_features(X: Any, name: str = "X") -> np.ndarray:
    """X as an (N, D) array of finite floats. It may be the caller's own array: never change it."""
    if hasattr(X, "toarray"):
        fault = later("{name} is a sparse matrix, which is not supported. Pass X.toarray().")
        raise TypeError(say(fault, name=name))
    numeric = hasattr(X, "columns") and all(getattr(d, "kind", "O") in "biuf" for d in X.dtypes)
    try:  # NumPy alone would box every entry of a DataFrame of mixed types
        table = X.to_numpy(dtype=float, na_value=np.nan) if numeric else np.asarray(X)
    except ValueError:
        fault = later("The rows of {name} have different lengths. Make them alike.")
        raise value_error(fault, name=name) from None
    if fault := _fault_in_table(table):
        raise value_error(fault, name=name, shape=table.shape)
    report(size=table.size)
    try:
        values = table.astype(float, copy=False)
    except (ValueError, TypeError, OverflowError):
        values = np.frompyfunc(float_or_nan, 1, 1)(table).astype(float)
    if type(X) is not np.ndarray and isinstance(X, np.ma.MaskedArray):
        table = values = np.where(X.mask, np.nan, values)
    flat = values.ravel(order="K")
    # One fast pass: the sum of squares is small only if every entry is.
    if not np.vdot(flat, flat) < MAX_VALUE**2 and (bad := ~(np.abs(values) < MAX_VALUE)).any():
        n, d = np.unravel_index(bad.argmax(), bad.shape)
        column = repr(X.columns.tolist()[d]) if hasattr(X, "columns") else d
        fault = _fault_in_entry(table[n, d], values[n, d])
        fault = say(fault, name=name, n=n, column=column, entry=str(table[n, d]))
        whole = later("{fault} Positions count from 0. Unusable entries in all: {count:,}.")
        raise value_error(whole, fault=fault, count=bad.sum())
    return values


def float_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (ValueError, TypeError, OverflowError):
        return np.nan


def _fault_in_table(table: np.ndarray) -> str:
    if table.shape[:1] == (0,):
        return later("{name} has no rows. Check the step that loaded or filtered it.")
    if table.ndim != 2:
        return later(
            "{name} should be a table of shape (rows, features), but has shape {shape}. Reshape "
            "your data: X.reshape(-1, 1) for one feature, X.reshape(1, -1) for one row, "
            "X.reshape(len(X), -1) for images."
        )
    if table.shape[1] == 0:
        return later("{name} has 0 feature(s) (shape={shape}) while a minimum of 1 is required.")
    if table.dtype.kind in "Mm":
        return later("Dates and times are not supported. Turn {name} into elapsed days.")
    if table.dtype.kind == "c":
        return later("Complex data not supported. Turn {name} into real numbers first.")
    return ""


def _fault_in_entry(entry: Any, value: Any) -> str:
    if np.isinf(value):
        return later(
            "{name} has an infinite value in row {n}, column {column}. Look for a division by 0, "
            "or ln 0."
        )
    if np.isfinite(value) or isinstance(entry, int):
        return later("{name} has a number beyond ±1e140 in row {n}, column {column}. Rescale it.")
    if str(entry).strip().lower() in ("nan", "none", "<na>", "nat", ""):
        return later(
            "{name} has a missing value (NaN) in row {n}, column {column}. Drop such rows, or fill "
            "them in."
        )
    if isinstance(entry, date | timedelta):
        return later("{name} has a date or time in row {n}, column {column}. Use elapsed days.")
    return later(
        "{name} has '{entry:.40}', which is not a number, in row {n}, column {column}. Correct it, "
        "or turn a column of categories into 0/1 columns with pandas.get_dummies."
    )
