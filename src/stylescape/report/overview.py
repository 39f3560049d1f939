"""A study's main results in a few lines, for a terminal or a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any


def overview(summary: dict[str, Any]) -> list[str]:
    """Put a summary into sentences."""
    counts = summary["counts"]
    noun = "images" if "images" in counts else "rows"
    lines = [f"{counts[noun]:,} {noun}, {counts['features']:,} features."]
    if som := summary["map"]:
        others = [str(count) for count in som["levels"] if count != som["clusters"]]
        line = f"Map of {som['shape'][0]}×{som['shape'][1]}. Clusters: {som['clusters']}"
        if som["supported_clusters"] != som["clusters"]:
            line += f", of which the data alone sets {som['supported_clusters']} apart"
        lines.append(line + (f". Other levels: {', '.join(others)}." if others else "."))
    if validation := summary.get("validation"):
        line = (
            f"{summary['evolution']['groups']:,} groups, named correctly for "
            f"{validation['accuracy']:.0%} ± {validation['spread']:.0%} of held-out works; "
            f"chance gives {validation['chance']:.0%}"
        )
        if confound := summary["confound"]:
            line += f", and pixel size and file size alone {confound['accuracy']:.0%}"
        lines.append(line + ".")
    if pair := summary.get("evolution", {}).get("best_pair"):
        alpha = "undefined" if pair["alpha"] is None else f"{pair['alpha']:.1f}"
        lines.append(f"Best pair: {pair['a']} and {pair['b']}, α {alpha}.")
    return lines


def publication(summary: dict[str, Any]) -> str:
    """Say what the page gives away."""
    size = summary["settings"].get("picture_size")
    pictures = f", and pictures up to {size} pixels a side" if size else ""
    return f"The page includes {', '.join(summary['published'])}, the features{pictures}."


def overview_html(
    summary: dict[str, Any], galleries: Sequence[tuple[str, Sequence[bytes]]], moves: Any
) -> str:
    """Show the overview, each cluster's typical images and the table of moves."""
    parts = [f"<h3>{escape(summary['title'])}</h3>"]
    parts += [f"<p>{escape(line)}</p>" for line in overview(summary)]
    for name, thumbnails in galleries:
        pictures = "".join(
            '<img alt="" style="height:72px;margin:0 4px 0 0;display:inline" '
            f'src="data:image/jpeg;base64,{b64encode(jpeg).decode()}">'
            for jpeg in thumbnails
        )
        parts.append(f"<p><b>{escape(name)}</b><br>{pictures}</p>")
    if moves is not None:
        shown = moves[["from", "to", "opposition", "innovation", "length"]]
        parts.append(shown.to_html(index=False, max_rows=20, na_rep="", float_format="%.2f"))
    parts += [f"<p><small>{escape(note)}</small></p>" for note in summary["notes"]]
    return "\n".join(parts)
