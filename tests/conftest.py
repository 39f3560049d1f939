import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of outside data; a test that asks for it skips without it."""
    folder = os.environ.get("STYLESCAPE_DATA")
    if not folder:
        pytest.skip("STYLESCAPE_DATA is not set")
    return Path(folder).resolve()
