"""Province bitmaps: reading one, and making one of warped Voronoi cells."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Ints = NDArray[np.int32]
Flags = NDArray[np.bool_]

WIDTH, HEIGHT = 5632, 2048
LAND_SHARE = 0.35
# The sides of a land and a sea province, in pixels, on a map like the game's.
LAND_SIDE, SEA_SIDE = 20.0, 50.0


@dataclass(frozen=True)
class Cells:
    """A picture of cells numbered from 0, and whether each is land."""

    labels: Ints
    is_land: Flags


def read_colors(bitmap: Path) -> Ints:
    """Each pixel as 0xRRGGBB."""
    with Image.open(bitmap) as image:
        pixels = np.asarray(image.convert("RGB")).astype(np.int32)
    return pixels[..., 0] << 16 | pixels[..., 1] << 8 | pixels[..., 2]


def neighbour_pairs(labels: Ints) -> NDArray[np.int64]:
    """The sorted pairs of values that share a pixel edge, across the seam too."""
    keys = []
    for one, other in ((labels, np.roll(labels, -1, axis=1)), (labels[:-1], labels[1:])):
        differs = one != other
        a, b = one[differs].astype(np.int64), other[differs].astype(np.int64)
        keys.append(np.minimum(a, b) << 32 | np.maximum(a, b))
    pairs = np.unique(np.concatenate(keys))
    return np.stack([pairs >> 32, pairs & 0xFFFFFFFF], axis=1)


def voronoi(xs: Ints, ys: Ints) -> Ints:
    """For each pixel, the number of the nearest seed."""
    from scipy.ndimage import distance_transform_edt

    seeds = np.full((HEIGHT, WIDTH), -1, np.int32)
    seeds[ys, xs] = np.arange(len(xs))
    rows, columns = distance_transform_edt(seeds < 0, return_distances=False, return_indices=True)
    nearest: Ints = seeds[rows, columns]
    return nearest


def noise(random: np.random.Generator, side: float) -> NDArray[np.float32]:
    """Smooth noise over the map, with features about `side` pixels wide."""
    coarse = random.standard_normal((int(HEIGHT / side) + 2, int(WIDTH / side) + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC))


def scatter(random: np.random.Generator, side: float, within: Flags) -> tuple[Ints, Ints]:
    """A jittered grid of seeds."""
    ys, xs = np.mgrid[0 : HEIGHT - side / 2 : side, 0 : WIDTH - side / 2 : side]
    x = np.minimum(xs + side * random.uniform(0.2, 0.8, xs.shape), WIDTH - 1).astype(np.int32)
    y = np.minimum(ys + side * random.uniform(0.2, 0.8, ys.shape), HEIGHT - 1).astype(np.int32)
    return x[within[y, x]], y[within[y, x]]


def thicken(labels: Ints) -> None:
    """Gives each pixel that is in no 2x2 block of its cell to a neighbour that is."""
    for _ in range(4):
        corner = labels[:-1, :-1]
        block = (corner == labels[1:, :-1]) & (corner == labels[:-1, 1:]) & (corner == labels[1:, 1:])
        solid = np.zeros(labels.shape, bool)
        for dy, dx in np.ndindex(2, 2):
            solid[dy : HEIGHT - 1 + dy, dx : WIDTH - 1 + dx] |= block
        ys, xs = np.nonzero(~solid)
        for dy, dx in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            y, x = np.clip(ys + dy, 0, HEIGHT - 1), np.clip(xs + dx, 0, WIDTH - 1)
            taken = solid[y, x]
            labels[ys[taken], xs[taken]] = labels[y[taken], x[taken]]


def corners(labels: Ints) -> NDArray[np.intp]:
    """The row and column of the top left pixel of each 2x2 block of four values, across the seam too."""
    right = np.roll(labels, -1, axis=1)
    a, b, c, d = labels[:-1], right[:-1], labels[1:], right[1:]
    return np.argwhere((a != b) & (a != c) & (a != d) & (b != c) & (b != d) & (c != d))


def part_corners(labels: Ints) -> None:
    """Repaints a pixel wherever four cells meet, which the game forbids."""
    for _ in range(8):
        ys, xs = corners(labels).T
        labels[ys + 1, xs] = labels[ys, xs]


def land(random: np.random.Generator) -> Flags:
    """Continents with smooth coasts."""
    ground = noise(random, 600) + 0.4 * noise(random, 200)
    dry: Flags = ground > np.quantile(ground[::8, ::8], 1 - LAND_SHARE)
    return dry


def make_cells(times: int) -> Cells:
    """About `times` as many provinces as the game has."""
    random = np.random.default_rng(1)
    dry = land(random)
    land_side, sea_side = LAND_SIDE / times**0.5, SEA_SIDE / times**0.5
    ashore, afloat = scatter(random, land_side, dry), scatter(random, sea_side, ~dry)
    plain = voronoi(np.append(ashore[0], afloat[0]), np.append(ashore[1], afloat[1]))

    def warped(straight: Ints, count: int) -> Ints:
        shift = noise(random, land_side) * land_side / 10
        moved: Ints = np.clip(straight + shift.round().astype(np.int32), 0, count - 1)
        return moved

    rows, columns = np.arange(HEIGHT, dtype=np.int32)[:, None], np.arange(WIDTH, dtype=np.int32)
    labels = plain[warped(rows, HEIGHT), warped(columns, WIDTH)]
    thicken(labels)
    part_corners(labels)
    kept = np.bincount(labels.ravel()) > 0
    numbers = (np.cumsum(kept) - 1).astype(np.int32)
    return Cells(numbers[labels], np.nonzero(kept)[0] < len(ashore[0]))
