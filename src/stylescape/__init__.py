"""Map a collection of images, find its clusters and trace how its style moved."""

from importlib import import_module
from typing import Any

from stylescape.core.errors import InputError
from stylescape.core.version import __version__

# Loaded on first use, so that --help is quick and the map loads no image library.
_HOMES = {
    "FeatureSpace": "space.estimator",
    "SelfOrganizingMap": "som.map",
    "StyleClassifier": "styles.classifier",
    "WatershedClustering": "som.clustering",
    "Study": "study.study",
    "cluster": "study.tabular",
    "evolution": "study.tabular",
    "extract": "study.extraction",
    "inspect": "study.files",
    "open": "study.study",
    "run": "study.running",
    "run_demo": "study.running",
}
__all__ = ["InputError", "__version__", *(_HOMES.keys() - {"open"})]  # * must not hide the built-in


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'stylescape' has no attribute {name!r}")
    return getattr(import_module(f"stylescape.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "open"]
