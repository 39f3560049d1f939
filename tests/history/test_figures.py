from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from stylescape.core.column import Column
from stylescape.history.trace import trace
from stylescape.report.figures.choice import evolution_drawings
from stylescape.report.figures.saving import figure_files

pytestmark = pytest.mark.filterwarnings("error")


def drawn(features, groups, **options):
    study = trace(features, groups, **options)
    histograms = pd.DataFrame(1 / 256, study.states.index, range(256))
    columns = [Column(name, r"Price in $\bad$" if name == "x0" else name) for name in features]
    drawings = evolution_drawings(study, features.to_numpy(), columns, histograms)
    return {name: drawing.figure() for name, drawing in drawings.items()}


def boxes(figure, texts):
    renderer = FigureCanvasAgg(figure).get_renderer()
    return [text.get_window_extent(renderer) for text in texts if text.get_text()]


def test_every_figure_is_saved_with_names_as_plain_text(collection, styles):
    features, groups = collection(styles(4, 2, 3), works=6)
    names = {"g0": "葛飾北斎", "g1": r"$\oops$", "g2": "_रवि वर्मा", "g3": "<a> & \x07b"}
    figures = drawn(features, groups.map(names), order=list(names.values()))
    assert set(figures) == {"space", "indices", "pairs", "confusion", "overlap", "histograms"}
    for files in map(figure_files, figures.values()):
        words = "".join(ElementTree.fromstring(files[".svg"]).itertext())
        assert all(names[group] in words for group in ("g0", "g1", "g2"))
        assert files[".png"].startswith(b"\x89PNG")


def test_notes_reach_the_figures_and_noise_gets_no_pairs(collection):
    figures = drawn(*collection(np.zeros((4, 50))), assume_order=True)
    assert "pairs" not in figures
    for name in ("space", "indices"):
        figure = figures[name]
        words = " ".join(text.get_text() for text in figure.texts)
        assert "row order" in words and "Nothing was found" in words
        assert all(figure.bbox.contains(box.x1, box.y0) for box in boxes(figure, figure.texts))


def test_labels_of_crowded_prototypes_do_not_collide(collection, styles):
    features, groups = collection(np.vstack([styles(18, 2, 0.3), [[9, 9], [-9, 9]]]), works=1)
    names = "Painter number " + groups
    figure = drawn(features, names, order=names)["space"]
    labels = boxes(figure, [t for t in figure.axes[0].texts if t.get_text().startswith("Painter")])
    assert len(labels) == 20
    assert not any(a.overlaps(b) for a, b in combinations(labels, 2))


def test_many_groups_keep_their_axis_labels_apart_and_on_the_page(collection, styles):
    features, groups = collection(styles(120, 3, 3), works=2)
    figures = drawn(features, "A painter with a rather long name, " + groups, years=features["x0"])
    for name in ("indices", "confusion", "histograms"):
        axes = figures[name].axes[0]
        axis = axes.yaxis if name == "histograms" else axes.xaxis
        labels = boxes(figures[name], axis.get_ticklabels())
        assert 10 < len(labels) <= 30
        assert not any(a.overlaps(b) for a, b in combinations(labels, 2))
        assert min(min(box.x0, box.y0) for box in labels) >= 0


@pytest.mark.parametrize(("works", "expected"), [([1], set()), ([5], set()), ([1, 1], {"indices"})])
def test_only_figures_with_something_to_show_are_drawn(collection, works, expected):
    features, groups = collection(np.zeros((len(works), 1)), works)
    figures = drawn(features, groups, order=groups.unique())
    assert set(figures) == {"space", "histograms"} | expected
    figure_files(figures["space"])
