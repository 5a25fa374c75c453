"""The scikit-learn face of `pathtree.fit`."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from .data.columns import Array
from .data.dataset import as_dataset
from .data.frames import Frame, frame_of
from .errors import InputError, require
from .learn.fit import fit

require("sklearn", "scikit-learn", "PathTreeClassifier")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data  # noqa: E402


class PathTreeClassifier(ClassifierMixin, BaseEstimator):
    """A C4.5, ID3 or CART tree that takes strings and missing values as they come.

    The parameters are those of `pathtree.fit`. After fitting, `table_` is the PathTable.

    >>> model = PathTreeClassifier(algorithm="id3").fit([["red"], ["blue"]], [0, 1])
    >>> model.predict([["blue"]]).tolist(), len(model.table_)
    ([1], 2)
    """

    def __init__(
        self,
        algorithm: str = "c45",
        *,
        criterion: str | None = None,
        min_leaf: float | None = None,
        confidence: float = 0.25,
        prune: bool | None = None,
        max_depth: int | None = None,
        thresholds: str | None = None,
        reuse_numeric: bool | None = None,
        max_paths: int | None = None,
        class_weight: Any = None,
        categorical: Any = None,
        feature_names: Any = None,
    ) -> None:
        self.algorithm = algorithm
        self.criterion = criterion
        self.min_leaf = min_leaf
        self.confidence = confidence
        self.prune = prune
        self.max_depth = max_depth
        self.thresholds = thresholds
        self.reuse_numeric = reuse_numeric
        self.max_paths = max_paths
        self.class_weight = class_weight
        self.categorical = categorical
        self.feature_names = feature_names

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> PathTreeClassifier:
        X = _two_dimensional(X)
        for count, what in zip(X.shape, ("sample", "feature")):
            if not count:
                raise InputError(f"Found array with 0 {what}(s) (shape={X.shape}) while a minimum of 1 is required.")
        # scikit-learn's own conversion would mangle mixed columns, so it checks only names and counts.
        validate_data(self, X, y, skip_check_array=True)
        labels = column_or_1d(y, warn=True)
        dtype = labels.dtype
        if dtype.kind in "US" and not hasattr(y, "dtype"):  # NumPy would make a class 'nan' of a missing label
            labels = np.array(y, dtype=object).reshape(labels.shape)
        if labels.dtype.kind in "fc":
            check_classification_targets(labels[~np.isnan(labels)])
        settings = self.get_params()
        data = as_dataset(
            X, y if hasattr(y, "name") else labels, settings.pop("categorical"), settings.pop("feature_names")
        )
        self.table_ = fit(data, sample_weight=sample_weight, **settings)
        # scikit-learn expects the classes that occur, sorted, whatever order a categorical dtype declares.
        present = np.flatnonzero(np.bincount(data.labels + 1)[1:])
        classes = self.table_.label_values[present]
        if (data.labels >= 0).all() and dtype.kind != "O":
            classes = classes.astype(dtype)
        order = np.argsort(classes)
        self.classes_, self._class_codes = classes[order], present[order]
        return self

    def predict(self, X: Any) -> Array:
        X = self._checked(X)
        position = np.zeros(len(self.table_.classes), np.intp)
        position[self._class_codes] = np.arange(len(self._class_codes))
        return self.classes_.take(position).take(self.table_.predict_codes(X))

    def predict_proba(self, X: Any) -> Array:
        X = self._checked(X)
        return self.table_.predict_proba(X).take(self._class_codes, axis=1)

    def predict_log_proba(self, X: Any) -> Array:
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))

    @property
    def feature_importances_(self) -> Array:
        check_is_fitted(self, "table_")
        return np.array(list(self.table_.importances.values()))

    def _checked(self, X: Any) -> Frame:
        """The columns by position, which scikit-learn has just found to be those of training."""
        check_is_fitted(self, "table_")
        X = _two_dimensional(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return replace(frame_of(X), names=None)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        # Unchecked, id3 grows until it fits the noise, and then no class weight can change a pure leaf's label.
        tags.classifier_tags.poor_score = self.algorithm == "id3" and self.min_leaf is None and not self.prune
        return tags


def _two_dimensional(X: Any) -> Any:
    if not hasattr(X, "shape"):
        X = np.asarray(X) if hasattr(X, "__array__") else np.array(X, dtype=object)
    if len(X.shape) != 2 and not hasattr(X, "toarray"):
        raise InputError(f"Expected 2D array, got shape {X.shape}. Reshape your data to rows x columns.")
    return X
