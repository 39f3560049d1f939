"""The feature sets, and the families in each."""

from collections.abc import Sequence
from importlib import import_module

from stylescape.core.errors import InputError
from stylescape.core.options import Measuring
from stylescape.features.family import Family

# Each module has `families(settings) -> list[Family]`, and is imported only when asked for.
SETS = {
    "thesis": "thesis.families",
    "hu": "shape.hu",
    "style": "style.families",
    "silhouette": "shape.silhouette",
    "neural": "neural",
}


def families_of(sets: str | Sequence[str], settings: Measuring) -> list[Family]:
    """List the families of feature sets, named as in ``"thesis,style"``."""
    typed = sets.split(",") if isinstance(sets, str) else sets
    names = list(dict.fromkeys(name.strip().lower() for name in typed if name.strip()))
    if unknown := [name for name in names or [""] if name not in SETS]:
        raise InputError(f'No feature set "{unknown[0]}". Choose among {", ".join(SETS)}.')
    modules = [import_module(f"stylescape.features.{SETS[name]}") for name in names]
    return [family for module in modules for family in module.families(settings)]


def fixed_families() -> list[Family]:
    """List every family whose columns are always the same: all but the neural one."""
    return families_of([name for name in SETS if name != "neural"], Measuring())
