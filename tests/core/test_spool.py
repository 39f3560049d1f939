import numpy as np
import pytest

from stylescape.core import spool


@pytest.mark.parametrize("block", [50, 1000, 10**6])
def test_runs_are_read_in_rising_order_and_given_in_their_own(tmp_path, monkeypatch, block):
    for name, value in {"FEW": 0, "BLOCK_BYTES": block, "READ_AT_ONCE": 20}.items():
        monkeypatch.setattr(spool, name, value)
    random = np.random.default_rng(0)
    values = [random.bytes(size) for size in random.integers(30, size=500)]
    runs, asked = np.split(random.permutation(500)[:450], [1, 2, 40, 300, 310]), []

    def read(items):
        asked.append(items)
        return [values[item] for item in items]

    assert list(spool.read_runs(read, runs, tmp_path)) == [[values[n] for n in run] for run in runs]
    assert (np.diff(np.concatenate(asked[1:])) > 0).all()  # after a sample
    assert not list(tmp_path.iterdir())
