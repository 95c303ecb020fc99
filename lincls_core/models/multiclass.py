"""K classes from two-class models.

Each strategy is a code book (K, L). Column l sets model l's task: the classes marked +1 against
those marked −1, leaving out any marked 0. Row k is then the code word of class k.
"""

from dataclasses import dataclass
from itertools import combinations
from typing import Annotated, Any

import numpy as np

from lincls_core.estimator.model import clone
from lincls_core.estimator.parameters import Rule, Seed
from lincls_core.estimator.problems import held_warnings, warn
from lincls_core.estimator.progress import report
from lincls_core.estimator.validation import MAX_TERM, check_size
from lincls_core.language import later, say, value_error
from lincls_core.maths.arrays import Array
from lincls_core.maths.codes import as_code, output_code
from lincls_core.models.classifier import Classifier

MAX_MODELS = 5000
METHODS = {"decision_function", "predict_proba", "predict"}  # a wrapped model needs one of these
FOR_ONE = later("For {task}: {problem}")
FOR_SEVERAL = later("For {task} (and {more} more of the {L} models): {problem}")
MODEL = Rule(
    lambda model: not isinstance(model, type) and any(hasattr(model, name) for name in METHODS),
    later("{name} should be a model such as LinearSVM(), with its brackets, but got {value!r}."),
)


def hamming_distances(signs: Array, code: Array) -> Array:
    """In how many places does each row of signs (N, L) contradict each code word (K, L)? (N, K)"""
    # Each agreement adds 1 to the product, and each contradiction subtracts 1.
    return (np.abs(code).sum(axis=1) - signs @ code.T) / 2


def one_vs_rest_code(K: int) -> Array:
    """K models: class k against all the others."""
    return 2 * np.eye(K, dtype=int) - 1


def one_vs_one_code(K: int) -> Array:
    """K(K − 1)/2 models, one for each pair j < k, in which k is the positive class."""
    unit = np.eye(K, dtype=int)
    return np.column_stack([unit[k] - unit[j] for j, k in combinations(range(K), 2)])


@dataclass(eq=False)
class CodedClassifier(Classifier):
    """Fits a copy of `estimator` to each column of `code_`, and keeps them in `estimators_`."""

    estimator: Annotated[Any, MODEL]

    def _code(self, K: int) -> Array:
        raise NotImplementedError

    def _fit(self, X: Array, t: Array) -> None:
        self.code_ = self._code(len(self.classes_))
        if np.all(self._precision_ > 0):  # X came as float32, and each model should know
            X = X.astype(np.float32)
        self.estimators_, problems, L = [], dict[type, list[tuple]](), self.code_.shape[1]
        for number, column in enumerate(self.code_.T, 1):
            report(later("Model {number:,} of {L:,}"), number=number, L=L)
            side, model = column[t], clone(self.estimator)
            # `side` is the mark of each row's class: ±1, or 0 to leave the row out.
            rows = side != 0 if 0 in column else slice(None)  # a slice spares a copy of X
            with held_warnings() as raised:
                model.fit(X[rows], (side[rows] > 0).astype(int))
            self.estimators_.append(model)
            for warning in raised:
                problems.setdefault(type(warning), []).append((self._task(column), warning))
        for kind, cases in problems.items():  # one warning of each kind, in the words of the first
            task, warning = cases[0]
            text = FOR_SEVERAL if len(cases) > 1 else FOR_ONE
            warn(kind(say(text, task=task, more=len(cases) - 1, L=L, problem=warning)))

    def _task(self, column: Array) -> str:
        positive, negative = self.classes_[column > 0].tolist(), self.classes_[column < 0].tolist()
        if len(column) > 2 and column.all():
            return say("{positive} against the rest", positive=positive)
        return say("{positive} against {negative}", positive=positive, negative=negative)

    def binary_scores(self, X: Any) -> Array:
        """The score of each two-class model (N, L). A score ≥ 0 is a vote for its +1 side."""
        return self._apply(self._binary_scores, X)

    def _binary_scores(self, X: Array) -> Array:
        check_size(len(X) * len(self.estimators_), later("Pass fewer rows at a time."))
        scores = np.empty((len(self.estimators_), len(X)))
        for n, model in enumerate(self.estimators_):
            try:
                scores[n] = _score(model, X)
            except ValueError as error:
                task = self._task(self.code_[:, n])
                raise value_error(FOR_ONE, task=task, problem=error) from error
        return np.clip(scores.T, -MAX_TERM, MAX_TERM)  # a model that is certain says ±∞

    def _scores(self, X: Array) -> Array:
        """Minus the Hamming distance. The summed margins add a little, to break ties."""
        a = self._binary_scores(X)
        margins = a @ self.code_.T
        largest = np.abs(margins).max(axis=1, keepdims=True)
        tie_break = margins / np.where(largest, 3 * largest, 1)  # within ±⅓: never a whole vote
        return tie_break - hamming_distances(np.where(a >= 0, 1.0, -1.0), self.code_)


class OneVsRest(CodedClassifier):
    """One model per class, against all the others (two classes share one). The top score wins."""

    def _code(self, K: int) -> Array:
        return one_vs_rest_code(K) if K > 2 else one_vs_one_code(2)

    def _scores(self, X: Array) -> Array:
        return self._binary_scores(X)


class OneVsOne(CodedClassifier):
    """One model per pair of classes. Most votes wins; a tie goes to the largest summed margin."""

    def _code(self, K: int) -> Array:
        if (pairs := K * (K - 1) // 2) > MAX_MODELS:
            fault = later(
                "y has {pairs:,} pairs of classes; the limit is {limit:,}. Use OneVsRest."
            )
            raise value_error(fault, pairs=pairs, limit=MAX_MODELS)
        return one_vs_one_code(K)

    def votes(self, X: Any) -> Array:
        """How many of its K − 1 contests each class wins (N, K)."""
        signs = np.where(self.binary_scores(X) >= 0, 1.0, -1.0)
        return (len(self.code_) - 1 - hamming_distances(signs, self.code_)).astype(int)


@dataclass(eq=False)
class OutputCode(CodedClassifier):
    """The nearest code word in Hamming distance wins; a tie goes to the largest summed margin.

    `code` has a row per class, of ±1 or of 0/1 bits. Beside −1, a 0 leaves the class out. The
    default has every split of up to 7 classes, and well-spread random splits of more.
    """

    code: Any = None
    seed: Seed = 0

    def _code(self, K: int) -> Array:
        return output_code(K, self.seed) if self.code is None else as_code(self.code, K)


def _score(model: Any, X: Array) -> Array:
    """A score that is ≥ 0 for the positive class, from whatever the model offers."""
    if hasattr(model, "decision_function"):
        return np.ravel(model.decision_function(X))
    y = model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.predict(X)
    return y - 0.5
