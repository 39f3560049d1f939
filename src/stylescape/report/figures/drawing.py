"""A figure that is yet to be drawn, perhaps by another process."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from stylescape.core.arrays import ByteArray

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Drawing:
    """A function of this package, as "module:name", and its arguments.

    It is named so that its caller need not import Matplotlib. An argument that is a Drawing is
    passed as its figure.
    """

    def __init__(self, function: str, *arguments: Any) -> None:
        self.function, self.arguments = function, arguments

    def figure(self) -> "Figure":
        """Draw it."""
        draw = resolve_name(f"{__package__}.{self.function}")
        given = (one.figure() if isinstance(one, Drawing) else one for one in self.arguments)
        figure: Figure = draw(*given)
        return figure

    def files(self) -> dict[str, bytes]:
        """Give the contents of its files, by suffix."""
        from stylescape.report.figures.saving import figure_files

        return figure_files(self.figure())

    def pixels(self) -> ByteArray:
        """Give its RGBA pixels."""
        from stylescape.report.figures.saving import figure_pixels

        return figure_pixels(self.figure())


Drawings = dict[str, Drawing]  # by file name, without a suffix
