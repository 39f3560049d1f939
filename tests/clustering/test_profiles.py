import numpy as np
import pandas as pd

from stylescape.clustering.profiles import profiles


def test_profiles_agree_with_pandas():
    random = np.random.default_rng(0)
    labels = random.choice([0, 1, 3], 50)
    features = pd.DataFrame({"x": random.normal(size=50), "kind": random.integers(0, 2, 50)})
    features = features.mask(random.random((50, 2)) < 0.2).assign(y=np.where(labels, 2.5, np.nan))
    found = profiles(features, labels, np.array([False, True, False]))
    found, grouped = found.set_index(["feature", "cluster"]), features.groupby(labels)
    for name, share in {"q1": 0.25, "median": 0.5, "q3": 0.75}.items():
        for feature in "xy":
            np.testing.assert_allclose(found[name][feature], grouped[feature].quantile(share))
    np.testing.assert_allclose(found["share"]["kind"], grouped["kind"].mean())
    assert found["size"]["x"].to_dict() == grouped.size().to_dict()
