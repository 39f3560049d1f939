"""Ask chardet how a text file is encoded, and refuse an answer that it is unsure of."""

import re
from itertools import islice
from pathlib import Path

from stylescape.core.errors import InputError

# Left free, the detector takes a lone accent in a Windows file for a rare code page.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp866"),
    *("cp874", "cp932", "cp949", "gb18030", "big5", "cp850"),
)
_WORD = re.compile(rb"(?:[\x80-\xff][0-9@-~]?|[A-Za-z])+")
_HEAD_BYTES, _SAMPLE_LINES = 4096, 5000
# Names from several Western languages resemble no one language, and so score low.
_WESTERN, _WESTERN_HANDICAP, _CLEAR_LEAD = "cp1252", 1.5, 2.5


def encoding_of(path: Path) -> str | None:
    """Name a file's encoding, or give None if it is not text."""
    if not (sample := _sample(path)):
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False
    )
    if guesses[0]["encoding"] is None:
        return None
    by_text: dict[str, tuple[str, float]] = {}
    for guess in guesses:
        name = str(guess["encoding"])
        by_text.setdefault(sample.decode(name, "replace"), (name, guess["confidence"]))
    (text, (best, score)), *others = by_text.items()
    if _WESTERN_HANDICAP * by_text.get(sample.decode(_WESTERN, "replace"), ("", -1))[1] >= score:
        return best if best.startswith("utf") else _WESTERN
    if others and score < _CLEAR_LEAD * others[0][1][1]:
        rival_text, (rival, _) = others[0]
        pairs = zip(text.split(), rival_text.split(), strict=False)
        one, other = next(((a, b) for a, b in pairs if a != b), (text, rival_text))
        raise InputError(
            f'{path.name} is not in UTF-8, and could read "{one}" ({best}) or "{other}" ({rival}). '
            f"Give --encoding, such as {best}, or save it as UTF-8."
        )
    return best


def _sample(path: Path) -> bytes:
    """Give the words that encodings disagree on: English titles would drown the few names."""
    with path.open("rb") as file:
        if b"\0" in (head := file.read(_HEAD_BYTES)):  # not a byte a letter, so not split so
            return head
        file.seek(0)
        blocks = iter(lambda: file.read(1 << 18) + file.readline(), b"")
        every = (line for block in blocks if not block.isascii() for line in block.split(b"\n"))
        lines = islice((line for line in every if not line.isascii()), _SAMPLE_LINES)
        found = (word for line in lines for word in _WORD.findall(line) if not word.isascii())
        return b" ".join([*dict.fromkeys(found), b""])
