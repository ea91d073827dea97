"""Three usual ways from strokes to labels, to set beside `segment`."""

import numpy as np
from harness import Voxels
from scipy import ndimage, sparse
from skimage.segmentation import random_walker
from sklearn.ensemble import RandomForestClassifier


def forest(scan: Voxels, strokes: Voxels, spacing: Voxels) -> Voxels:
    """100 trees on the value, on position, and at five scales on smoothing, gradient and the Hessian."""
    found = [scan]
    for sigma in (0.7, 1, 1.6, 3.5, 5):
        smooth = ndimage.gaussian_filter(scan, sigma / spacing, mode="nearest")
        slopes = np.gradient(smooth, *spacing)
        hessian = np.stack([np.stack(np.gradient(slope, *spacing), -1) for slope in slopes], -1)
        eigenvalues = np.moveaxis(np.linalg.eigvalsh(hessian), -1, 0)
        found += [smooth, np.linalg.norm(slopes, axis=0), eigenvalues.sum(0), *eigenvalues]
    features = np.stack([*found, *np.indices(scan.shape)], -1, dtype=np.float32)
    model = RandomForestClassifier(100, n_jobs=-1, random_state=0).fit(features[strokes > 0], strokes[strokes > 0])
    labels = model.predict(features.reshape(-1, features.shape[-1])).reshape(strokes.shape)
    return np.where(strokes > 0, strokes, labels)


def walker(scan: Voxels, strokes: Voxels, spacing: Voxels) -> Voxels:
    """Grady's random walker as scikit-image has it, on the lightly smoothed scan."""
    smooth = ndimage.gaussian_filter(scan, 0.7 / spacing, mode="nearest")
    # Its weights divide by the standard deviation and not by the variance, so they depend on the scan's unit.
    smooth = (smooth - smooth.mean()) / smooth.std()
    return np.asarray(random_walker(smooth, strokes.astype(np.int32), mode="cg_j", spacing=tuple(spacing)))


def growing(scan: Voxels, strokes: Voxels, spacing: Voxels) -> Voxels:
    """Each voxel takes the class of the stroke with the cheapest path to it, by Dijkstra's algorithm."""
    smooth = ndimage.gaussian_filter(scan, 0.7 / spacing, mode="nearest")
    numbers = np.arange(scan.size, dtype=np.int32).reshape(scan.shape)
    changes = [np.abs(np.diff(smooth, axis=axis)).ravel() for axis in range(3)]
    usual = np.mean([change.mean() for change in changes])
    costs = np.concatenate([change / usual + 0.1 * step for change, step in zip(changes, spacing, strict=True)])
    ends = [np.concatenate([np.delete(numbers, end, axis).ravel() for axis in range(3)]) for end in (-1, 0)]
    graph = sparse.csr_array((costs, tuple(ends)), shape=(scan.size, scan.size))
    _, _, nearest = sparse.csgraph.dijkstra(
        graph, directed=False, indices=np.flatnonzero(strokes), return_predecessors=True, min_only=True
    )
    return np.asarray(strokes.ravel()[nearest]).reshape(scan.shape)
