"""Principal component analysis of rows that are already centred. Needs only NumPy."""

import numpy as np

from stylescape.core.arrays import FloatArray


def scatter_eigenpairs(centred: FloatArray) -> tuple[FloatArray, FloatArray]:
    """Give all eigenvalues of centredᵀ centred, rising, and their eigenvectors as columns."""
    return np.linalg.eigh(centred.T @ centred)


def principal_directions(
    centred: FloatArray, count: int | None = None
) -> tuple[FloatArray, FloatArray]:
    """Give up to ``count`` nonzero sums of squares, falling, and their unit directions as rows."""
    wide = centred.shape[1] > len(centred)  # then the other Gram matrix is the smaller
    squares, vectors = scatter_eigenpairs(centred.T if wide else centred)
    real = np.flatnonzero(squares > 1e-12 * squares.max(initial=0))[::-1][:count]
    squares, vectors = squares[real], vectors[:, real]
    return squares, (vectors / np.sqrt(squares)).T @ centred if wide else vectors.T


def principal_axes(centred: FloatArray, count: int) -> FloatArray:
    """Give up to ``count`` directions of greatest variance, with fixed signs: (columns, axes)."""
    axes = principal_directions(centred, count)[1].T
    return axes * signs(axes)


def signs(columns: FloatArray) -> FloatArray:
    """Give the signs that make each column's largest entry positive, on any machine alike."""
    return np.array([np.sign(column[np.abs(column).argmax()]) for column in columns.T])


def randomized_loadings(centred: FloatArray, count: int, random: np.random.Generator) -> FloatArray:
    """Estimate the leading directions, each times its singular value, as (count, columns).

    A few rounds of subspace iteration find them, so wide tables cost no more than long ones.
    """
    basis = random.normal(size=(centred.shape[1], min(count + 8, centred.shape[1])))
    scatter = centred.T @ centred if centred.shape[1] < 12 * basis.shape[1] else None
    for _ in range(4):
        basis = np.linalg.qr(centred.T @ (centred @ basis) if scatter is None else scatter @ basis)[
            0
        ]
    squares, turns = scatter_eigenpairs(centred @ basis)
    found = (basis @ turns * np.sqrt(np.maximum(squares, 0))).T[::-1][:count]
    # An axis has no sign of its own. Unequal weights keep two equal loadings from cancelling.
    found *= np.where(found @ np.linspace(1, 2, found.shape[1]) < 0, -1, 1)[:, None]
    return np.pad(found, ((0, count - len(found)), (0, 0)))


def rough_first_scores(centred: FloatArray) -> FloatArray:
    """Order rows along their longest axis, by power iteration from the furthest row."""
    along = centred @ centred[np.vecdot(centred, centred).argmax()]
    for _ in range(4):
        along = centred @ (along @ centred) / (np.abs(along).max() or 1.0)
    return along
