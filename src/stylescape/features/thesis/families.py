"""The set ``thesis``: Vieira's 100 features, in his order."""

from stylescape.core.errors import InputError
from stylescape.core.options import Measuring
from stylescape.features.family import Family
from stylescape.features.thesis import entropy, haralick, outline, spectrum

MAX_SLIC_K = 2500  # beyond it a superpixel is smaller than the smallest segment


def families(settings: Measuring) -> list[Family]:
    """List the four families, whose columns in turn are the 100 features."""
    segmenting = ("frame", "segmentation")
    if settings.segmentation == "slic":
        segmenting = (*segmenting, "slic_k")
        if not 1 <= settings.slic_k <= MAX_SLIC_K:
            raise InputError(f"SLIC's k is {settings.slic_k}. Choose one from 1 to {MAX_SLIC_K}.")
    return [
        Family("entropy", entropy.COLUMNS, entropy.measure, settings=("frame",)),
        Family("spectrum", spectrum.COLUMNS, spectrum.measure, settings=("frame",)),
        Family("haralick", haralick.COLUMNS, haralick.measure, settings=("frame",)),
        Family("outline", outline.COLUMNS, outline.measure, settings=segmenting),
    ]
