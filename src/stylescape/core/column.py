"""What a feature is called and what it means."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    """One feature, as tables, docs and the page describe it."""

    name: str  # in tables; begins with its family's name, as in "colour_chroma_mean"
    label: str  # for people, as in "Mean chroma"
    unit: str = ""
    meaning: str = ""  # one plain sentence
    high: str = ""  # what a high value looks like, as in "vivid colour"; empty if nothing plain
    low: str = ""  # and a low one, as in "muted colour"
    family: str = ""

    def phrase(self, *, high: bool) -> str:
        """Say in a few words that this feature is high, or low."""
        if high:
            return self.high or f"high {self.label}"
        return self.low or f"low {self.label}"
