"""A model is a dataclass of its parameters, with a `_fit` that receives clean arrays."""

import copy
import inspect
from functools import cache
from typing import Any, Self

import numpy as np

from lincls_core.estimator.parameters import check
from lincls_core.estimator.problems import NotFittedError, held_warnings, warn
from lincls_core.estimator.progress import progress
from lincls_core.estimator.validation import as_features, column_names, precision
from lincls_core.language import later, say, value_error

FITTING = later("Fitting {model}")
OTHER_COLUMNS = later(
    "X has the columns {names}, but {model} was fitted on {fitted}. Put the same columns in the "
    "same order: X[model.feature_names_in_]."
)
OTHER_WIDTH = later(
    "X has {D} features, but {model} is expecting {expected} features as input. Give it the "
    "columns that it was fitted on."
)

signature: Any = cache(inspect.signature)


def clone(model: Any) -> Any:
    """A new, unfitted model with the same parameters, or what its `__sklearn_clone__` gives."""
    if isinstance(model, list | tuple):  # the steps of a pipeline
        return type(model)(map(clone, model))
    if isinstance(model, type) or not hasattr(model, "get_params"):
        return copy.deepcopy(model)
    if hasattr(model, "__sklearn_clone__"):
        return model.__sklearn_clone__()
    return type(model)(**{name: clone(value) for name, value in model.get_params(False).items()})


class Model:
    _kind = "transformer"  # or "classifier" or "regressor", in scikit-learn's words
    _for_more_classes = ""  # set by a two-class model: what to use instead
    n_features_in_: int
    feature_names_in_: np.ndarray
    _precision_: np.ndarray  # the relative rounding of each column that came as a short float

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the rows of X (N, D) and their targets y (N,). Returns the model."""
        for name, parameter in signature(type(self)).parameters.items():
            check(name, getattr(self, name), parameter.annotation)
        trial = type(self)(**self.get_params(deep=False))  # so that a failed fit changes nothing
        with progress(FITTING, model=type(self).__name__), held_warnings() as problems:
            features = as_features(X)
            trial.n_features_in_, trial._precision_ = features.shape[1], precision(X)
            if names := column_names(X):
                trial.feature_names_in_ = np.fromiter(names, dtype=object)
            trial._fit(features, trial._targets(y, len(features)))
        for problem in problems:
            warn(problem)
        for name in [name for name in vars(self) if name.endswith("_")]:  # forget the last fit
            delattr(self, name)
        for name, value in vars(trial).items():
            setattr(self, name, value)
        return self

    def _targets(self, y: Any, N: int) -> Any:
        return None

    def _fit(self, X: np.ndarray, t: np.ndarray) -> None:
        raise NotImplementedError

    def _check_fitted(self) -> None:
        if not hasattr(self, "n_features_in_"):
            fault = later("This {model} is not fitted yet. Call fit first.")
            raise NotFittedError(say(fault, model=type(self).__name__))

    def _apply(self, function: Any, X: Any) -> np.ndarray:
        """function(X), if these new rows have the columns that the model was fitted on."""
        self._check_fitted()
        model = type(self).__name__
        names, fitted = column_names(X), list(getattr(self, "feature_names_in_", []))
        if names and fitted and names != fitted:
            raise value_error(OTHER_COLUMNS, names=names, model=model, fitted=fitted)
        with progress(later("Applying {model}"), model=model):
            X, expected = as_features(X), self.n_features_in_
            if X.shape[1] != expected:
                raise value_error(OTHER_WIDTH, D=X.shape[1], model=model, expected=expected)
            return function(X)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters; with `deep`, those of a wrapped model too, as `estimator__l2`."""
        params = {name: getattr(self, name) for name in signature(type(self)).parameters}
        for name, value in list(params.items()) if deep else ():
            if hasattr(value, "get_params") and not isinstance(value, type):
                params |= {f"{name}__{key}": v for key, v in value.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Change parameters, which take effect at the next `fit`."""
        own = list(self.get_params(deep=False))
        if unknown := [key for key in params if key.partition("__")[0] not in own]:
            fault = later("There is no parameter {name!r}. Choose from {own}.")
            raise value_error(fault, name=unknown[0], own=own)
        for key in sorted(params):  # a wrapped model is replaced before its parameters are set
            name, _, inner = key.partition("__")
            value = getattr(self, name).set_params(**{inner: params[key]}) if inner else params[key]
            setattr(self, name, value)
        return self

    # Only scikit-learn calls these two, so they may import it.
    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        tags = utils.Tags(None, utils.TargetTags(required=self._kind != "transformer"))
        if self._kind == "classifier":
            tags.classifier_tags = utils.ClassifierTags(multi_class=not self._for_more_classes)
        if self._kind == "regressor":
            tags.regressor_tags, tags.target_tags.multi_output = utils.RegressorTags(), True
        tags.estimator_type = None if self._kind == "transformer" else self._kind
        tags.transformer_tags = utils.TransformerTags() if hasattr(self, "transform") else None
        return tags

    def get_metadata_routing(self) -> Any:
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        return request


class Transformer(Model):
    def transform(self, X: Any) -> np.ndarray:
        """The new features of each row."""
        return self._apply(self._transform, X)

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        return self.fit(X, y).transform(X)

    def _transform(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError
