"""The formats of the store, and the way from each to the next. A new store goes the same way."""

import sqlite3
from pathlib import Path
from zlib import crc32

from stylescape.core.errors import InputError

FORMAT = 2
APPLICATION = 0x53545953  # "STYS"
# Raise it when a file gives other pixels than before, and a run measures every image again.
# Decoding 1, that of format 1, gave the same pixels as decoding 2 for JPEG files only.
DECODING = 2
RESULT = 0  # in `checks`, the image of a result, whose key is its name
HOLE = bytes(500)  # what is left of a sector that a disk lost, even at the end of a page

FIRST_SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = 1;
CREATE TABLE images (id INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE, size INTEGER NOT NULL);
CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT NOT NULL, image INTEGER NOT NULL);
CREATE TABLE measures (key TEXT, image INTEGER, value BLOB NOT NULL, PRIMARY KEY (key, image));
CREATE TABLE failures (path TEXT PRIMARY KEY, attempt TEXT NOT NULL, reason TEXT NOT NULL);
CREATE TABLE results (name TEXT, part INTEGER, value BLOB NOT NULL, PRIMARY KEY (name, part));
COMMIT;
"""
# A table of its own, so that an upgrade writes no picture again.
CHECKS = """CREATE TABLE checks (
    key TEXT, image INTEGER, checksum INTEGER NOT NULL, decoding INTEGER, PRIMARY KEY (key, image)
) WITHOUT ROWID"""


class DamagedStore(InputError):
    """A store that does not hold what was written to it."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path}: damaged. Repeat the run that made it, which measures again what was lost."
        )


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Tell damage from a full disk or a lock. Python's own error for garbled text has no code."""
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    garbled = code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT)
    return garbled and not isinstance(error, sqlite3.ProgrammingError)


def checksum(value: object, image: int) -> int:
    """Sum up a value and whose it is. Damage may have turned it into another type."""
    return crc32(value, image) if isinstance(value, bytes | bytearray | memoryview) else -1


def format_of(connection: sqlite3.Connection, path: Path) -> int:
    """Give a store's format, and refuse a file that we cannot read."""
    try:
        application = connection.execute("PRAGMA application_id").fetchone()[0]
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.DatabaseError as error:
        if is_damage(error) or error.sqlite_errorcode == sqlite3.SQLITE_NOTADB:
            raise InputError(f"{path}: {error}. Move it away to start afresh.") from error
        raise
    if application != APPLICATION:
        raise InputError(f"{path}: not a store of stylescape's. Choose another folder.")
    if version > FORMAT:
        raise InputError(
            f"{path}: written by a newer stylescape (format {version}; this one reads up to "
            f"{FORMAT}). Upgrade stylescape to open it."
        )
    return version


def upgrade(connection: sqlite3.Connection) -> None:
    """Take a store from format 1 to 2, whole or not at all. Its values and results all stay."""
    run = connection.execute
    run("BEGIN")
    run(CHECKS)
    connection.create_function("crc32", 2, crc32)
    # No checksum vouches for these. Only a histogram has long runs of zeros as a rule.
    query = """INSERT INTO checks SELECT key, image, crc32(value, image),
        CASE WHEN key GLOB 'histogram*' OR NOT instr(value, ?) THEN 1 END FROM measures
        WHERE typeof(value) = 'blob' AND typeof(key) = 'text' AND typeof(image) = 'integer'"""
    run(query, (HOLE,))
    sums: dict[str, int] = {}
    for name, part in run("SELECT name, value FROM results ORDER BY name, part"):
        sums[name] = checksum(part, sums.get(name, RESULT))
    connection.executemany(f"INSERT INTO checks VALUES (?, {RESULT}, ?, NULL)", sums.items())
    run("DELETE FROM failures")
    run("PRAGMA user_version = 2")
    connection.commit()
