import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def collection():
    """Make works scattered normally about the given prototypes, in groups g0, g1, …"""

    def make(prototypes, works=20, seed=0, noise=1.0):
        prototypes = np.asarray(prototypes, float)
        labels = np.repeat(np.arange(len(prototypes)), works)
        scatter = np.random.default_rng(seed).normal(size=(len(labels), prototypes.shape[1]))
        features = pd.DataFrame(prototypes[labels] + noise * scatter).add_prefix("x")
        return features, pd.Series(labels).map("g{}".format)

    return make


@pytest.fixture
def styles():
    """Make random prototypes, (groups, columns), at a given separation."""
    return lambda groups, columns, gap: (
        gap * np.random.default_rng(9).normal(size=(groups, columns))
    )
