"""Clusters and groups as the page shows them: members, most typical first, and traits."""

from pathlib import Path

import numpy as np
import pandas as pd

from stylescape.clustering.description import describe_groups
from stylescape.clustering.results import Cluster
from stylescape.core.arrays import FloatArray, IntArray
from stylescape.core.matrices import members_by_label
from stylescape.report.content import Content
from stylescape.report.explorer.scripts import write_script

NEAREST = 3


def number_groups(content: Content) -> tuple[list[str], IntArray]:
    """List the groups, in time order where there is one; give each item's, from 1, or else 0."""
    codes, names = pd.factorize(content.items["group"].fillna("").astype(str))
    first = [str(name) for name in content.evolution.prototypes.index] if content.evolution else []
    groups = first + sorted(set(names) - {"", *first}, key=lambda name: (name.casefold(), name))
    return groups, pd.Index(groups).get_indexer(names)[codes] + 1


def write_galleries(
    folder: Path, content: Content, space: FloatArray, codes: IntArray
) -> list[list[IntArray]]:
    """Write a script for each level of clusters, and one for the groups.

    Returns
    -------
    for each script its galleries' members: the chosen level, the groups, then the other levels
    """
    clustered, partitions = content.clustered, []
    for number, level in enumerate(clustered.levels if clustered else []):
        galleries = _galleries(level.clusters, np.argsort(level.distances, axis=1))
        write_script(folder, f"clusters-{number}", galleries)
        partitions.append(level.clusters)
    if clustered:
        partitions.insert(0, partitions.pop(clustered.chosen))
    if members := members_by_label(codes)[1:]:
        groups, ranked = describe_groups(space, members, content.columns, NEAREST)
        # Groups that cannot be told apart get no traits or neighbours.
        alike = content.evolution is not None and content.evolution.nothing_found
        more = {"alike": alike, **({"traits": [], "nearest": []} if alike else {})}
        write_script(folder, "groups", [gallery | more for gallery in _galleries(groups, ranked)])
        partitions.insert(1, groups)
    return [[cluster.members for cluster in clusters] for clusters in partitions]


def _galleries(clusters: list[Cluster], ranked: IntArray) -> list[dict[str, object]]:
    return [
        {
            "members": cluster.members,
            "traits": [vars(trait) for trait in cluster.traits],
            "nearest": [other for other in ranked[own, : NEAREST + 1].tolist() if other != own][
                :NEAREST
            ],
        }
        for own, cluster in enumerate(clusters)
    ]
