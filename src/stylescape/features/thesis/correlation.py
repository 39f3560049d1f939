import numpy as np


def maximal_correlation(pairs):
    if len(pairs) < 2:
        return 0.0
    root = np.sqrt(pairs.sum(axis=0))
    return np.sort(np.abs(np.linalg.eigvalsh(pairs / np.outer(root, root))))[-2]
