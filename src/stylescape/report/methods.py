"""A paragraph that says what a run did, with its references, for the methods of a paper."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from typing import Any

from stylescape.clustering.results import ClusteredMap
from stylescape.core.settings import FeatureSettings, MapSettings
from stylescape.core.version import __version__
from stylescape.core.words import counted
from stylescape.features.catalog import feature_sets
from stylescape.history.evolution import Evolution
from stylescape.report.content import Content
from stylescape.report.section import Section

# A work is listed if the paragraph holds its key. Feature sets bring more.
REFERENCES = {
    "Hastie et al. 2009": "Hastie, T., Tibshirani, R., and Friedman, J. (2009). The Elements of "
    "Statistical Learning, 2nd ed. Springer.",
    "Kohonen 1982": "Kohonen, T. (1982). Self-organized formation of topologically correct "
    "feature maps. Biol. Cybern. 43, 59–69.",
    "Soille and Ansoult 1990": "Soille, P. J., and Ansoult, M. M. (1990). Automated basin "
    "delineation from digital elevation models using mathematical morphology. Signal Process. 20, "
    "171–182.",
    "Vieira et al. 2012": "Vieira, V., Fabbri, R., Travieso, G., Oliveira Jr., O. N., and Costa, "
    "L. da F. (2012). A quantitative approach to evolution of music and philosophy. "
    "J. Stat. Mech., P08010.",
}


def methods_paragraph(
    settings: Mapping[str, Any], content: Content, sections: Sequence[Section]
) -> str:
    """Describe a run from its settings, by name, and its results; then list the works cited."""
    evolution, items = content.evolution, len(content.items)
    subset = f" (those with {' and '.join(settings['where'])})" if settings["where"] else ""
    sentences = [
        f"We analysed {counted(items, 'image' if content.pictures else 'row')}{subset} with "
        f"stylescape {__version__}, using {counted(len(content.columns), 'feature')}."
    ]
    references = dict(REFERENCES)
    if content.pictures:
        measuring = FeatureSettings(**{f.name: settings[f.name] for f in fields(FeatureSettings)})
        sentences.append("Each image was turned upright, converted to sRGB and measured by itself.")
        for feature_set in feature_sets(measuring.features).values():
            sentences.append(feature_set.method(measuring))
            references |= feature_set.references
    if content.pictures and any(settings[name] for name in ("families", "columns", "ignore")):
        families = dict.fromkeys(column.family for column in content.columns)
        sentences.append(
            f"Of all those, we used only features of the families {', '.join(families)}."
        )
    if settings.get("periods"):
        sentences.append(
            "Works were grouped by the periods found in them. The accuracy and the tests against "
            "random orders used half the works, with breaks placed anew on the other half."
        )
    if settings.get("span"):
        sentences.append(f"Works were grouped by spans of {settings['span']} years.")
    if content.clustered:
        sentences += _map(content.clustered, settings)
    if evolution:
        dated = settings["date"] or content.pictures
        ordering = "the given" if settings["order"] else "time" if dated else "the table's"
        space = _space(evolution, settings)
        sentences += [*_checks(evolution), *space, *_indices(evolution, ordering)]
    for section in sections:
        sentences += section.methods
        references |= section.references
    sentences.append(f"The random seed was {settings['seed']}.")
    paragraph = " ".join(sentences)
    cited = [entry for key, entry in sorted(references.items()) if key in paragraph]
    return "\n\n".join([paragraph, *["References"] * bool(cited), *cited])


def _map(clustered: ClusteredMap, settings: Mapping[str, Any]) -> Iterator[str]:
    images = "picture_size" in settings  # a table's own section says how it was scaled
    if images and settings["scaling"] == "robust":
        yield (
            "For the map, features were scaled by their medians and deciles, with outliers "
            "bounded, and weighted so that correlated features of a family share one vote."
        )
    elif images:
        yield "For the map, each feature was standardised."
    rest = {
        field.name: settings[field.name]
        for field in fields(MapSettings)
        if field.name not in ("shape", "topology", "toroidal", "rule")
        and settings[field.name] is not None
    }
    given = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in rest.items())
    yield (
        f"A self-organising map (Kohonen 1982) of {clustered.shape[0]} × {clustered.shape[1]} "
        f"units on a {'toroidal ' * settings['toroidal']}{settings['topology']} grid "
        f"was trained by the {settings['rule']} rule"
        f"{', on samples and with twicing' * clustered.twicing}"
        f"{f' ({given})' if given else ''}; its quantisation error was "
        f"{clustered.quantization_error:.3g} and its topographic error "
        f"{clustered.topographic_error:.1%}."
    )
    chosen, supported = (
        len(clustered.levels[at].clusters) for at in (clustered.chosen, clustered.supported)
    )
    if settings["method"] == "chapter":
        how = "A watershed (Soille and Ansoult 1990) of the smoothed U-matrix gave"
    else:
        how = (
            "Basins of the nearest-neighbour density were merged unless a significant valley "
            "parted them. Beyond three dimensions, a coarser or finer cut replaced them if its "
            "silhouette times its modularity was clearly higher. Each unit took the cluster of "
            "most of its items. That gave"
        )
    other = f"; we report {chosen:,}, joined or divided from those by Ward's rule"
    yield f"{how} {counted(supported, 'cluster')}{other * (chosen != supported)}."


def _checks(evolution: Evolution) -> Iterator[str]:
    works, groups = evolution.states["works"].sum(), len(evolution.states)
    yield f"Styles were compared over {counted(works, 'work')} in {counted(groups, 'group')}."
    if validation := evolution.validation:
        yield (
            "Groups were classified by linear discriminant analysis of rank-based normal scores, "
            "with the pooled covariance shrunk toward its diagonal (Hastie et al. 2009, §18.3). "
            "In each of "
            f"{validation.splits} random splits, half of each of {len(validation.confusion)} "
            "groups trained and half tested; "
            "scaling and shrinkage were fitted on the training half, and copies of a work "
            f"counted once. The accuracy, averaged over groups, was {validation.accuracy:.1%} "
            f"(standard deviation over splits {validation.spread:.1%}; chance "
            f"{validation.chance:.1%})"
            + ("." if validation.found else ", which is not beyond what shuffled labels give.")
        )
    if confound := evolution.confound:
        yield f"The files' pixel size and bytes per pixel alone gave {confound.accuracy:.1%}."


def _space(evolution: Evolution, settings: Mapping[str, Any]) -> Iterator[str]:
    count, names = evolution.dimensions, evolution.coordinates.columns
    if evolution.space == "lda":
        space = (
            f"{counted(count, 'discriminant axis', 'discriminant axes')} "
            f"({evolution.surviving} held up on held-out works), each work by a cross-validation "
            "fit that excluded it"
        )
    elif evolution.space == "pca":
        space = counted(count, "principal component")
        if evolution.surviving == 0:
            space += ", as no discriminant axis held up on held-out works"
    elif evolution.space == "pair":
        space = f"the features {names[0]} and {names[1]}"
        if not settings["pair"]:
            space += ", the pair with the greatest ratio of between-group to within-group scatter"
    else:
        space = counted(count, "feature")
    yield f"Works were placed on {space}."
    if evolution.space == "lda":
        if settings["standardize"] and not evolution.nothing_found:
            yield (
                "Features were first put on a logarithmic curve where that evened their scatter "
                "within groups, and outliers were bounded."
            )
        yield "The unit is the deviation of held-out works within groups."
    scaled = "standardised " * (settings["standardize"] and evolution.space != "lda")
    yield f"A group's prototype is the mean of its works' {scaled}coordinates."


def _indices(evolution: Evolution, ordering: str) -> Iterator[str]:
    if evolution.moves.empty:
        return
    reach = "end" if evolution.average == "published" else "start"
    yield (
        "Opposition, innovation and counter-dialectics (Vieira et al. 2012) were computed along "
        f"the prototypes in {ordering} order, each move against the average of the prototypes "
        f"up to its {reach}."
    )
    if evolution.moves["length_low"].notna().any():
        yield (
            "Their 95% intervals come from a wild bootstrap over works within groups, with the "
            "axes held fixed, inverted so that a distance's interval can reach zero."
        )
    if len(tests := evolution.shuffled_orders["p"]):
        found = ", ".join(f"{name.replace('_', '-')} p = {p:.3f}" for name, p in tests.items())
        yield (
            "Each index's median was compared with its medians under random orders of the groups "
            f"({found}), and each move with the range of those orders at its own place."
        )
