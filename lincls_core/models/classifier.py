"""What the classifiers share: labels, and the way from scores to predictions."""

from typing import Any

from lincls_core.estimator.labels import as_classes
from lincls_core.estimator.model import Model
from lincls_core.estimator.validation import check_size
from lincls_core.language import later, value_error
from lincls_core.maths.activations import sigmoid, softmax
from lincls_core.maths.arrays import Array
from lincls_core.maths.metrics import accuracy


class Classifier(Model):
    """Scores, linear unless a model says otherwise, and the class that they choose.

    `fit` checks its input, then calls the model's `_fit` with X (N, D) and class numbers t (N,).
    `_precision_` tells whitening of any float32 columns, whose rounding must not pass for data.
    """

    _kind = "classifier"

    def _targets(self, y: Any, N: int) -> Array:
        self.classes_, t = as_classes(y, N)
        K = len(self.classes_)
        if K > 2 and self._for_more_classes:
            fault = later(
                "Only binary classification is supported. {model} separates two classes, and y has "
                "{K}: use {instead}."
            )
            raise value_error(fault, model=type(self).__name__, K=K, instead=self._for_more_classes)
        check_size(N * K, later("Use fewer rows, or fewer classes."))
        return t

    def _set_weights(self, W: Array) -> None:
        """Store w (D + 1,) or W (D + 1, K), bias first. Two classes need only a₁ − a₀."""
        W, D, K = W.reshape(len(W), -1), self.n_features_in_, len(self.classes_)
        if W.shape not in ((D + 1, K), (D + 1, 1 if K == 2 else K)):
            fault = later("The weights should be {expected}, bias first, but are {shape}.")
            raise value_error(fault, expected=(D + 1, K), shape=W.shape)
        if W.shape[1] == 2:
            W = W[:, 1:] - W[:, :1]
        self.intercept_, self.coef_ = W[0].copy(), W[1:].T.copy()

    def _scores(self, X: Array) -> Array:
        return (self.coef_ @ X.T + self.intercept_[:, None]).T  # quickest class by class

    def decision_function(self, X: Any) -> Array:
        """Scores (N, K); for two classes (N,), where a score ≥ 0 means `classes_[1]`."""
        a = self._apply(self._scores, X)
        if a.shape[1:] == (2,):
            return a[:, 1] - a[:, 0]
        return a[:, 0] if a.shape[1:] == (1,) else a

    def predict(self, X: Any) -> Array:
        """The class with the largest score; among three or more, the first of any that tie."""
        a = self.decision_function(X)
        return self.classes_.take(a >= 0 if a.ndim == 1 else a.argmax(axis=1))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The fraction of rows that are classified rightly."""
        return accuracy(y, self.predict(X), sample_weight)


class ProbabilisticClassifier(Classifier):
    """A classifier whose scores are log-probabilities, up to a constant."""

    def predict_proba(self, X: Any) -> Array:
        """p(Cₖ | x) as (N, K), in the order of `classes_`."""
        a = self.decision_function(X)
        return softmax(a) if a.ndim == 2 else sigmoid([-a, a]).T
