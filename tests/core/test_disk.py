import numpy as np
import pytest

from stylescape.core import disk

VALUES = np.random.default_rng(0).normal(size=(1003, 7)).astype(np.float32)
SOME = np.random.default_rng(1).integers(-1003, 1003, 60)


@pytest.fixture
def matrix(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "MEMORY_CELLS", 0)
    monkeypatch.setattr(disk, "WINDOW_CELLS", 700)
    return disk.stacked(np.array_split(VALUES, 9), VALUES.shape, np.float32, tmp_path)


@pytest.mark.parametrize(
    "index",
    [
        *np.s_[5, -1, :, 90:2000, ::7, ::-3, 4:4, SOME, SOME.reshape(4, -1), [], VALUES[:, 0] > 0],
        *np.s_[(SOME, 2), (SOME, SOME % 7), np.ix_(SOME, [5, 1]), (3, 4)],
        *(np.s_[:, 2], np.s_[:, 1:4], np.s_[:, [6, 0]], np.s_[:, VALUES[0] > 0]),
        *(np.s_[10:300, [2, 3]], np.s_[SOME, 1:3], np.s_[5, :]),
    ],
)
def test_it_is_indexed_as_an_array_is(matrix, index):
    np.testing.assert_array_equal(matrix[index], VALUES[index], strict=True)


def test_columns_products_and_the_whole(matrix):
    assert isinstance(matrix, disk.DiskMatrix)
    np.testing.assert_array_equal(list(matrix.T), VALUES.T)
    np.testing.assert_allclose(matrix @ VALUES[0], VALUES @ VALUES[0], atol=1e-5)
    np.testing.assert_array_equal(matrix.max(axis=0), VALUES.max(axis=0))
    assert matrix.astype(np.float32, copy=False) is matrix
    with pytest.raises(IndexError):
        matrix[[1003]]


def test_a_small_matrix_stays_in_memory(tmp_path):
    small = disk.stacked(np.array_split(VALUES, 9), VALUES.shape, np.float32, tmp_path)
    assert type(small) is np.ndarray and (small == VALUES).all()
