"""A long job in parts: on all cores, with its progress shown."""

from collections.abc import Callable, Sequence

from stylescape.core.progress import stage
from stylescape.core.threads import Part, Result, in_threads


def in_parts(
    name: str, function: Callable[[Part], Result], parts: Sequence[Part], worth: bool = True
) -> list[Result]:
    """Do as `in_threads` does, as a stage of that name."""
    with stage(name, len(parts)) as running:

        def counted(part: Part) -> Result:
            result = function(part)
            running.advance()
            return result

        return in_threads(counted, parts, worth)
