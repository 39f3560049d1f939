"""Write the explorer: a folder that works from disk and on any static host."""

import io
import shutil
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from PIL import Image

from stylescape.clustering.results import ClusteredMap, Level
from stylescape.core.arrays import FloatArray
from stylescape.core.progress import stage
from stylescape.core.scaling import centre_and_spread
from stylescape.core.threads import deterministic_threads
from stylescape.report.content import Content
from stylescape.report.explorer import galleries, items, terrain
from stylescape.report.explorer.history import describe_evolution
from stylescape.report.explorer.measures import write_measures
from stylescape.report.explorer.palette import cluster_colours, palette
from stylescape.report.explorer.pictures import write_pictures
from stylescape.report.explorer.scripts import write_script
from stylescape.space.neighbours import EXACT_UP_TO

# The page as it is served. `npm run build` bundles the modules of page/ into this folder.
STATIC = Path(__file__).with_name("static")


@stage("Writing the page")
def write_explorer(folder: Path, content: Content, scripts: Mapping[str, object] = {}) -> None:
    """Write the page and all its data, with any further scripts, into an empty folder."""
    content = content.public()
    (folder / "data").mkdir(parents=True)
    # Copied without their modes: the installed files may be read-only.
    for source in STATIC.iterdir():
        shutil.copyfile(source, folder / source.name)
    # A run's space has no empty cells, and may be too large to look through.
    space = content.space if content.pictures else _filled(content.space)
    # Details are mostly arithmetic, which goes on beside the writing of all else.
    with deterministic_threads(), ThreadPoolExecutor(1) as beside:
        details = beside.submit(items.write_details, folder, content, space)
        study = _write_study(folder, content, space) | {"scripts": list(scripts)}
        for name, payload in {**scripts, "study": study}.items():
            write_script(folder, name, payload)
        details.result()


def _write_study(folder: Path, content: Content, space: FloatArray) -> dict[str, object]:
    """Write what the page loads when it is wanted; give what it needs from the start."""
    count, clustered = len(content.items), content.clustered
    groups, codes = galleries.number_groups(content)
    items.write_records(folder, content)
    partitions = galleries.write_galleries(folder, content, space, codes)
    if content.evolution:
        write_script(folder, "evolution", describe_evolution(content.evolution))
    if clustered:
        Image.fromarray(terrain.relief(clustered)).save(relief := io.BytesIO(), "JPEG", quality=88)
        write_script(folder, "relief", relief.getvalue())
    pictures = content.pictures
    return {
        "title": content.title,
        "count": count,
        "chunk": items.CHUNK,
        "exactNeighbours": count <= EXACT_UP_TO,
        "pictures": pictures is not None,
        "evolution": content.evolution is not None,
        "palette": palette(),
        "shown": [str(name) for name in content.shown.columns],
        "groups": groups,
        "groupOf": codes,
        "years": content.items["year"].to_numpy(float),
        "map": _describe_map(clustered) if clustered else None,
        **(write_pictures(folder, pictures, count, clustered, partitions) if pictures else {}),
        **items.write_values(folder, content),
        **write_measures(folder, content, space),
    }


def _filled(space: FloatArray) -> FloatArray:
    """Put the column's mean in a table's empty cells."""
    if not np.isnan(space.sum()):
        return space
    return np.where(np.isnan(space), centre_and_spread(space)[0], space)


def _describe_map(clustered: ClusteredMap) -> dict[str, object]:
    order, starts = terrain.by_unit(clustered)
    sides, lines = terrain.walls(clustered)
    return {
        "columns": clustered.shape[1],
        "extent": terrain.extent(clustered),
        "toroidal": clustered.grid.toroidal,
        "corners": terrain.corners(clustered),
        "edgeSides": sides,
        "edgeLines": lines,
        "order": order,
        "starts": starts,
        "chosen": clustered.chosen,
        "supported": clustered.supported,
        "tossUp": bool(clustered.trust and clustered.trust.toss_up),
        "levels": [
            {
                "labels": level.unit_labels,
                "colours": cluster_colours(clustered, level.unit_labels),
                "names": [cluster.name for cluster in level.clusters],
                "shortNames": _short_names(level),
                "sizes": [len(cluster.members) for cluster in level.clusters],
            }
            for level in clustered.levels
        ],
    }


def _short_names(level: Level) -> list[str]:
    """Name each cluster by its strongest trait alone, unless another cluster shares it."""
    firsts = [cluster.traits[0].words if cluster.traits else "" for cluster in level.clusters]
    counts = Counter(firsts)
    return [
        first if first and counts[first] == 1 else cluster.name
        for first, cluster in zip(firsts, level.clusters, strict=True)
    ]
