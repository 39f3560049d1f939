import numpy as np
import pytest

from stylescape.core.errors import InputError
from stylescape.groups.splits import GroupedSplitter, originals_of
from stylescape.groups.validation import validate


def test_distinct_groups_are_found(collection, styles):
    result = validate(*collection(styles(4, 100, 0.5)), splits=20)
    assert result.found
    assert result.accuracy > 0.95
    assert result.chance == 0.25
    assert list(result.confusion.index) == ["g0", "g1", "g2", "g3"]
    assert result.confusion.sum(axis=1).to_numpy() == pytest.approx(1)
    assert np.diag(result.confusion).mean() == pytest.approx(result.accuracy)


@pytest.mark.parametrize("works", [12, [60, 10, 6, 4]])
def test_noise_gives_chance_whatever_the_sizes(collection, works):
    results = [
        validate(*collection(np.zeros((4, 80)), works, seed), splits=15) for seed in range(20)
    ]
    assert np.mean([result.accuracy for result in results]) == pytest.approx(0.25, abs=0.04)
    assert sum(result.found for result in results) <= 2


def test_copies_cannot_vouch_for_one_another(collection):
    features, groups = collection(np.zeros((4, 200)), works=10)
    twice, names = np.tile(features, (2, 1)), np.tile(groups, 2)
    rescanned = twice + 0.01 * np.random.default_rng(1).normal(size=twice.shape)
    assert validate(rescanned, names, splits=10).found
    assert not validate(rescanned, names, copies=np.tile(range(40), 2), splits=10).found
    assert not validate(twice, names, splits=10).found


def test_copies_chain_through_identical_rows():
    values = np.random.default_rng(0).normal(size=(5, 4))
    values[3] = values[1]
    assert originals_of(values, np.array([7, 7, 8, 9, 9])).tolist() == [0, 0, 2, 0, 0]


def test_equal_scores_on_a_coarse_scale_are_not_copies():
    scores = np.repeat([[1.0], [2.0]], 10, axis=0)
    assert validate(scores, np.repeat(["a", "b"], 10), splits=5).accuracy == 1


def test_halves_are_even_in_every_group_and_keep_copies_together():
    labels, originals = np.repeat([0, 1, 2], [10, 7, 2]), np.arange(19)
    originals[10] = 0
    splitter = GroupedSplitter(labels, originals, seed=0)
    for _ in range(20):
        sides = splitter.split(2)
        assert sides[10] == sides[0]
        assert np.bincount(np.delete(labels, 10), np.delete(sides, 10)).tolist() == [5, 3, 1]


def test_a_sample_thins_only_large_groups():
    labels = np.repeat([0, 1, 2], [1000, 300, 20])
    sample = GroupedSplitter(labels, np.arange(len(labels)), seed=0).sample(220)
    assert np.bincount(labels[sample]).tolist() == [100, 100, 20]


def test_a_group_of_one_work_takes_no_part(collection, styles):
    result = validate(*collection(styles(3, 5, 2), works=[10, 1, 10]), splits=5)
    assert (list(result.confusion.index), result.chance) == (["g0", "g2"], 0.5)


def test_refuses_what_cannot_be_validated(collection):
    features, groups = collection(np.zeros((2, 3)), works=[5, 1])
    with pytest.raises(InputError, match="two groups"):
        validate(features, groups)
    features.iloc[2, 1] = np.inf
    with pytest.raises(InputError, match="row 2, column 'x1'"):
        validate(features, groups)


def test_only_equal_rows_are_copies():
    values = np.array([[1, 2, 0], [2, 1, 0], [1, 2, -0.0], [3, np.nan, 5], [3, np.nan, 5]])
    assert originals_of(values).tolist() == [0, 1, 0, 3, 3]
