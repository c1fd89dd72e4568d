#!/usr/bin/env python3
"""Confirms what `create_world` guarantees, from a HOI4 mod's bitmaps alone.

    pip install numpy pillow scipy
    scripts/world_guarantees.py MOD [--coverage 0.35]

It shares no code with icbm-run. The exit status is 1 if a guarantee is broken.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

LEAST_PIXELS = 20
COVERAGE_TOLERANCE = 0.02
SEA_LEVEL = 95
WIDEST_RIVER, RIVER_SOURCE = 11, 0
KINDS = {"land": 1, "sea": 2, "lake": 3}

Grid = NDArray[np.int32]


@dataclass
class Map:
    """The province ID and the kind of every pixel."""

    folder: Path
    ids: Grid
    kinds: Grid
    count: int

    @classmethod
    def read(cls, mod: Path) -> "Map":
        folder = mod / "map"
        with open(folder / "definition.csv", encoding="utf-8", newline="") as file:
            rows = list(csv.reader(file, delimiter=";"))[1:]
        id_of = np.zeros(1 << 24, np.int32)
        kind_of = np.zeros(len(rows) + 1, np.int32)
        for number, red, green, blue, kind, *_ in rows:
            id_of[int(red) << 16 | int(green) << 8 | int(blue)] = int(number)
            kind_of[int(number)] = KINDS[kind]
        rgb = np.asarray(Image.open(folder / "provinces.bmp"), np.int32)
        ids = id_of[rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]]
        return cls(folder, ids, kind_of[ids], len(rows))

    def indices(self, name: str) -> Grid:
        return np.asarray(Image.open(self.folder / name), np.int32)


def first(where: NDArray[np.bool_]) -> str:
    y, x = np.argwhere(where)[0]
    return f"{x},{y}"


def province_faults(world: Map) -> Iterator[str]:
    height, width = world.ids.shape
    if (world.ids == 0).any():
        yield f"the colour at {first(world.ids == 0)} has no definition"
    for number, box in enumerate(ndimage.find_objects(world.ids, world.count), 1):
        if box is None:
            yield f"province {number} has no pixels"
            continue
        own = world.ids[box] == number
        if own.sum() < LEAST_PIXELS:
            yield f"province {number} has {own.sum()} pixels"
        if ndimage.label(own)[1] != 1:
            yield f"province {number} is in pieces"
        if own.shape[0] * 8 > height or own.shape[1] * 8 > width:
            yield f"province {number} is {own.shape[1]}x{own.shape[0]} pixels"


def corner_faults(world: Map) -> Iterator[str]:
    east = np.roll(world.ids, -1, axis=1)
    a, b, c, d = world.ids[:-1], east[:-1], world.ids[1:], east[1:]
    crossed = (a != b) & (a != c) & (a != d) & (b != c) & (b != d) & (c != d)
    if crossed.any():
        yield f"four provinces meet at {first(crossed)}"


def edge_faults(world: Map) -> Iterator[str]:
    kinds = world.kinds
    edges = {"top": kinds[0], "bottom": kinds[-1], "left": kinds[:, 0], "right": kinds[:, -1]}
    for name, edge in edges.items():
        if (edge != KINDS["sea"]).any():
            yield f"the {name} edge is not all sea"


def ground_faults(world: Map) -> Iterator[str]:
    land, levels = world.kinds == KINDS["land"], world.indices("heightmap.bmp")
    wrong = np.where(land, levels <= SEA_LEVEL, levels >= SEA_LEVEL)
    if wrong.any():
        yield f"the height at {first(wrong)} is on the wrong side of the water"
    indices = world.indices("rivers.bmp")
    systems, _ = ndimage.label(indices <= WIDEST_RIVER)
    beside_water = ndimage.binary_dilation(~land)
    for number, box in enumerate(ndimage.find_objects(systems), 1):
        own = systems[box] == number
        sources = own & (indices[box] == RIVER_SOURCE)
        mouths = own & beside_water[box] & ~sources
        if sources.sum() != 1:
            yield f"the river at {first(systems == number)} has {sources.sum()} sources"
        elif not mouths.any():
            yield f"the river at {first(systems == number)} reaches no water"
        elif levels[box][sources][0] < levels[box][mouths].min():
            yield f"the river at {first(systems == number)} ends higher than it starts"


def faults(mod: Path, coverage: float | None = None) -> list[str]:
    """Every broken guarantee, as a sentence."""
    world = Map.read(mod)
    checks = (province_faults, corner_faults, edge_faults, ground_faults)
    found = [fault for check in checks for fault in check(world)]
    share = float((world.kinds == KINDS["land"]).mean())
    if coverage is not None and abs(share - coverage) > COVERAGE_TOLERANCE:
        found.append(f"land covers {share:.3f} of the map, not {coverage}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("mod", type=Path)
    parser.add_argument("--coverage", type=float, help="the share of land that was asked for")
    arguments = parser.parse_args()
    found = faults(arguments.mod, arguments.coverage)
    print("\n".join(found) or "Every guarantee holds.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
