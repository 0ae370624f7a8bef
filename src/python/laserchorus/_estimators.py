"""The recogniser and its signatures, as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _core
from ._images import as_source, read_references
from ._job import Progress, job
from ._network import Network, NetworkLike, Settings, as_recogniser_network
from ._recogniser import Recogniser

_FEWEST_PIXELS = 64
# A table's columns have no neighbours and no strokes, so each one drives a laser as it is.
_TABLE_SETTINGS: Settings = {
    "signature.lasers": list(range(1, 9)),
    "decision.rule": "ridge",
    "decision.warp": 0,
}
# The reader takes a batch that is nearly black to be on another scale.
_TABLE_RANGE = (0.1, 1.0)


class _LaserEstimator(BaseEstimator):
    def __init__(
        self,
        preset: NetworkLike | None = None,
        settings: Settings | None = None,
        *,
        threads: int = 0,
        progress: Progress = None,
    ) -> None:
        self.preset = preset
        self.settings = settings
        self.threads = threads
        self.progress = progress

    def set_params(self, **params: Any) -> Self:
        """Also takes any setting under its full key, such as "network.injection_per_ns"."""
        changes = {key: params.pop(key) for key in list(params) if "." in key}
        super().set_params(**params)
        if changes:
            self.settings = {**(self.settings or {}), **changes}
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.three_d_array = True
        return tags

    def _plan(self, X: NDArray[Any]) -> tuple[NetworkLike | None, Settings]:
        """Judges whether X holds images or a table. Returns the preset and the settings for it."""
        settings = dict(self.settings or {})
        is_sized = as_recogniser_network(self.preset, settings)["images.width"] > 0
        self.scaler_ = None
        if X.ndim > 2 or X.shape[1] >= _FEWEST_PIXELS or is_sized:
            return self.preset, settings
        self.scaler_ = MinMaxScaler(_TABLE_RANGE, clip=True).set_output(transform="default").fit(X)
        settings |= {"images.height": 1, "images.width": X.shape[1], "images.preparation": "off"}
        if self.preset is None:
            return "paper", {**_TABLE_SETTINGS, **settings}
        return self.preset, settings

    def _as_images(self, X: NDArray[Any]) -> NDArray[Any]:
        if self.scaler_ is None:
            return X
        return np.asarray(self.scaler_.transform(X))[:, np.newaxis, :]

    def _checked(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        return self._as_images(validate_data(self, X, reset=False, allow_nd=True))


class LaserClassifier(ClassifierMixin, _LaserEstimator):
    """Classifies images by the simulated lasers' response to them.

    X holds images, flat or not. Full scale is 255 for integers and 1 for floats, unless the
    setting `images.full_scale` gives another. An X of two axes and fewer than 64 columns is a table
    of features instead, whose columns are each scaled to the range of the drive.

    Args:
        preset: A preset's name, a `Network` or a TOML file. By default, the best preset for the
            number of images.
        settings: Changes to it, such as `{"decision.image_noise": 0.6, "run.seed": 2}`.
        threads: The most cores to use; 0 means all.
        progress: True to print it, or a function that takes the fraction done.

    Attributes:
        classes_: The labels, in the order of the columns of `decision_function`.
        recogniser_: The fitted `Recogniser`, which also gives confidence, and saves itself.
        scaler_: What scales a table's columns. None for images.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Enrols the images."""
        checked, labels = validate_data(self, X, y, allow_nd=True)
        check_classification_targets(labels)
        preset, settings = self._plan(checked)
        self.recogniser_ = Recogniser.enroll(
            self._as_images(checked),
            labels,
            preset,
            settings,
            threads=self.threads,
            progress=self.progress,
        )
        self.classes_, first = np.unique(labels, return_index=True)
        self._columns = self.recogniser_._enrolled.reference_classes()[first]
        return self

    def decision_function(self, X: ArrayLike) -> NDArray[np.float32]:
        """A score for each image and class. For two classes, the second's less the first's."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Each image's best class."""
        best = self._scores(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def _scores(self, X: ArrayLike) -> NDArray[np.float32]:
        images = self._checked(X)
        scores = self.recogniser_.scores(images, threads=self.threads, progress=self.progress)
        return scores[:, self._columns]


class LaserFeatures(ClassNamePrefixFeaturesOutMixin, TransformerMixin, _LaserEstimator):
    """Turns each image into its signature: what the detectors read from the simulated lasers.

    X and the arguments are as for `LaserClassifier`, but the default preset for images is always
    "few-shot". An image's spontaneous emission is decided by its pixels and `run.seed`, so its
    signature does not depend on the images around it.

    Attributes:
        network_: Every setting, with those filled in that `fit` decided.
        scaler_: What scales a table's columns. None for images.
    """

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Notes the images' size and form. Classes, if y holds any, settle `encoder.straighten`."""
        checked = validate_data(self, X, allow_nd=True)
        preset, settings = self._plan(checked)
        network = as_recogniser_network(preset, settings)
        if y is None or type_of_target(y) not in ("binary", "multiclass"):
            y = np.zeros(len(checked), np.uint8)
            if network["encoder.straighten"] == "auto":
                network = network.replace({"encoder.straighten": "never"})
        references = read_references(self._as_images(checked), np.asarray(y).ravel(), network)
        self.network_ = Network._around(references.settle(network._settings))
        self._n_features_out = _core.signature_length(self.network_._settings)
        return self

    def transform(self, X: ArrayLike) -> NDArray[np.float32]:
        """A row of float32 for each image."""
        with as_source(self._checked(X)) as source:
            how = job(self.threads, self.progress)
            return _core.signatures(self.network_._settings, source, how)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
