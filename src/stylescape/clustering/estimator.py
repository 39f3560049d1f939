"""Clusters on a self-organising map, found without being told how many."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import ClusterMixin, clone
from sklearn.utils.validation import check_is_fitted

from stylescape.clustering.description import describe_levels
from stylescape.clustering.leaves import build_tree
from stylescape.clustering.results import Levels, Trait
from stylescape.clustering.sampling import representative_sample
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.checks import checked, checked_as
from stylescape.core.column import Column
from stylescape.core.errors import InputError
from stylescape.core.estimators import Estimator
from stylescape.core.settings import ClusterSettings, Method
from stylescape.som.dataset import Dataset, RandomState
from stylescape.som.map import SelfOrganizingMap


@dataclass(eq=False, repr=False)
class WatershedClustering(ClusterMixin, Estimator):
    """Cluster rows on a Kohonen map. A row's cluster is always that of its winning unit.

    Rows are used as given, not rescaled. Clusters are numbered from the largest. The methods
    that describe clusters take the table that was fitted, since the estimator keeps no copy.

    Parameters
    ----------
    n_clusters : where to cut the tree; None for the level that the data supports, which may be 1
    som : a :class:`SelfOrganizingMap`; a fitted one is used as it is, also by clones, and any
        other is copied and trained
    method : "merge" joins the basins of the data's density unless a significant valley parts
        them; "chapter" makes a cluster of each basin of the smoothed U-matrix
    smoothing : for "chapter", the Gaussian's deviation in cells of the U-matrix
    random_state : the seed of a map that has none; the search for clusters needs none

    Attributes
    ----------
    som_ : the fitted map
    labels_ : (rows,)
    n_clusters_ : the number of clusters in ``labels_``
    unit_labels_ : (units,), the cluster of each unit
    supported_ : the number of clusters that the data supports
    levels_ : a few numbers of clusters worth looking at, coarse to fine
    matches_ : each fitted row's unit and its distance from it

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, _ = make_blobs(300, centers=3, random_state=1)
    >>> clustering = WatershedClustering(random_state=0).fit(X)
    >>> labels, finer = clustering.labels_, clustering.cut(6)
    """

    n_clusters: int | None = None
    _: KW_ONLY
    som: SelfOrganizingMap | None = None
    method: Method = ClusterSettings.method
    smoothing: float = ClusterSettings.smoothing
    random_state: RandomState = None

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Train the map if need be, build the tree of its units, and cut it."""
        wanted = checked_as(ClusterSettings, "clusters", self.n_clusters, "n_clusters")
        settings = checked(ClusterSettings(method=self.method, smoothing=self.smoothing))
        self.som_ = self._fitted_map(X)
        values = self.som_.scaled(X)
        self.n_features_in_ = values.shape[1]
        self.__dict__.pop("feature_names_in_", None)
        if hasattr(self.som_, "feature_names_in_"):
            self.feature_names_in_ = self.som_.feature_names_in_
        elif self.som_.encoding_:
            self.feature_names_in_ = np.array(self.som_.encoding_.names, object)
        data = self.som_.dataset(values)
        self.matches_ = data.match(self.som_.units_)
        self.tree_ = build_tree(self.som_, data, self.matches_.units, settings)
        self.supported_ = self.tree_.supported
        self.n_clusters_ = wanted or self.supported_
        self.unit_labels_ = self.tree_.cut(self.n_clusters_)
        self.labels_ = self.unit_labels_[self.matches_.units]
        self.levels_ = self.tree_.levels({self.supported_, self.n_clusters_})
        return self

    def predict(self, X: ArrayLike, n_clusters: int | None = None) -> IntArray:
        """Give the cluster of each row's winning unit, at the fitted level or at another."""
        return self._unit_labels(n_clusters)[self.som_.predict(X)]

    def cut(self, n_clusters: int) -> IntArray:
        """Label the fitted rows with the same tree cut into so many clusters. Cuts are nested."""
        return self._unit_labels(n_clusters)[self.matches_.units]

    def describe(
        self,
        X: ArrayLike,
        counts: Sequence[int] | None = None,
        columns: Sequence[Column] | None = None,
    ) -> Levels:
        """Give the clusters' names, members, traits and distances, for each number of clusters.

        By default that is the fitted level alone, with features called as in the table. The list
        prints as a table of clusters, which ``to_frame`` gives.
        """
        data = self._fitted_dataset(X)
        if columns is None:
            numbered = (f"x{index}" for index in range(self.n_features_in_))
            columns = [Column(name, name) for name in getattr(self, "feature_names_in_", numbered)]
        cuts = [self._unit_labels(count) for count in counts or [self.n_clusters_]]
        return Levels(describe_levels(data, self.matches_.units, cuts, columns))

    def typical_members(self, X: ArrayLike, n: int = 5) -> list[IntArray]:
        """Give the ``n`` rows of each cluster that lie nearest to its mean, nearest first."""
        n = checked_as(ClusterSettings, "sample", n, "n")
        return [cluster.members[:n] for cluster in self.describe(X)[0].clusters]

    def representative_sample(self, X: ArrayLike, n: int) -> list[IntArray]:
        """Give ``n`` rows of each cluster that cover it in proportion."""
        n = checked_as(ClusterSettings, "sample", n, "n")
        space = self._fitted_dataset(X).read(slice(None))
        return [
            representative_sample(cluster.members, self.matches_.units, space, n)
            for cluster in self.describe(X)[0].clusters
        ]

    def distinguishing_features(self, X: ArrayLike) -> list[list[Trait]]:
        """Give the features that set each cluster apart, with their sizes and in words."""
        return [cluster.traits for cluster in self.describe(X)[0].clusters]

    def cluster_distances(self, X: ArrayLike) -> FloatArray:
        """Give the distances between the clusters' means, as (clusters, clusters)."""
        return self.describe(X)[0].distances

    def item_distances(self, X: ArrayLike, Y: ArrayLike | None = None) -> FloatArray:
        """Give the distances from the rows of X to those of Y, or to each other.

        An empty cell takes the value of the row's winning unit.
        """
        check_is_fitted(self)

        def filled(table: ArrayLike) -> FloatArray:
            values = self.som_.dataset(self.som_.scaled(table)).read(slice(None))
            return np.where(np.isnan(values), self.som_.units_[self.som_.predict(table)], values)

        distances = cdist(filled(X), filled(X if Y is None else Y))
        return distances**2 / 2 if self.som_.metric == "cosine" else distances

    def __sklearn_clone__(self) -> Self:
        """Copy the settings, of which a fitted map is one."""
        copy: Self = super().__sklearn_clone__()
        if isinstance(self.som, SelfOrganizingMap) and hasattr(self.som, "weights_"):
            copy.som = deepcopy(self.som)
        return copy

    def _fitted_map(self, X: ArrayLike) -> SelfOrganizingMap:
        given = getattr(self.som, "estimator", self.som)  # inside a FrozenEstimator
        if given is not None and not isinstance(given, SelfOrganizingMap):
            raise InputError(f"som is a {type(given).__name__}: give a SelfOrganizingMap.")
        if given is not None and hasattr(given, "weights_"):
            return SelfOrganizingMap.from_arrays(given.to_arrays())  # safe from later training
        if given is not self.som:
            raise InputError("The map inside som is not fitted. Fit it, or give it bare.")
        som = SelfOrganizingMap() if given is None else clone(given)
        if som.random_state is None:
            som.random_state = self.random_state
        return som.fit(X)

    def _unit_labels(self, n_clusters: int | None) -> IntArray:
        check_is_fitted(self)
        n_clusters = checked_as(ClusterSettings, "clusters", n_clusters, "n_clusters")
        return self.tree_.cut(n_clusters or self.n_clusters_)

    def _fitted_dataset(self, X: ArrayLike) -> Dataset:
        check_is_fitted(self)
        values = self.som_.scaled(X)
        if len(values) != len(self.labels_):
            raise InputError(
                f"The table has {len(values)} rows: give the one that was fitted, "
                f"which has {len(self.labels_)}."
            )
        return self.som_.dataset(values)
