"""The peers that are Python libraries. Each runs in a process of its own, and prints its seconds and its answer."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import numpy as np

from . import cells

T = TypeVar("T")


def best(runs: int, work: Callable[[], T]) -> tuple[float, T]:
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def neighbours(bitmap: str) -> tuple[float, object]:
    """The pairs of colours that touch, from the file."""
    seconds, pairs = best(1, lambda: cells.neighbour_pairs(cells.read_colors(Path(bitmap))))
    return seconds, pairs.tolist()


def voronoi(count: str) -> tuple[float, object]:
    """The number of cells round so many seeds."""
    places = np.random.default_rng(1).choice(cells.WIDTH * cells.HEIGHT, int(count), replace=False)
    ys, xs = np.divmod(places.astype(np.int32), cells.WIDTH)
    seconds, labels = best(2, lambda: cells.voronoi(xs, ys))
    return seconds, int(np.count_nonzero(np.bincount(labels.ravel())))


def contours(picture: str) -> tuple[float, object]:
    """The pixels within the outlines of a mask that is in memory."""
    import cv2

    mask = cv2.imread(picture, cv2.IMREAD_GRAYSCALE)
    assert mask is not None
    seconds, (rings, _) = best(3, lambda: cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE))
    mask.fill(0)
    return seconds, cv2.countNonZero(cv2.drawContours(mask, rings, -1, (1,), cv2.FILLED))


def rasterize(areas: str, width: str) -> tuple[float, object]:
    """The pixels of no area, then those of each."""
    from rasterio import features, transform

    numbered = [(area["geometry"], n) for n, area in enumerate(json.loads(Path(areas).read_bytes())["features"], 1)]
    rows, columns = int(width) // 2, int(width)
    globe = transform.from_bounds(-180, -90, 180, 90, columns, rows)
    kind = np.min_scalar_type(len(numbered))
    seconds, labels = best(3, lambda: features.rasterize(numbered, (rows, columns), transform=globe, dtype=kind))
    return seconds, np.sum([np.bincount(row, minlength=len(numbered) + 1) for row in labels], axis=0).tolist()


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
