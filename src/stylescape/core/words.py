"""Lists and counts in sentences."""

from collections.abc import Iterable


def listed(names: Iterable[object], most: int = 12, joint: str = ", ") -> str:
    """Join names for a message, cutting a long list short."""
    texts = [str(name) for name in names]
    shown = joint.join(text if len(text) <= 80 else text[:79] + "…" for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def counted(count: int, noun: str, plural: str = "") -> str:
    """Give "1 row" or "1,200 rows"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
