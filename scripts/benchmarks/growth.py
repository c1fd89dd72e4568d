"""Maps of ten times the usual size, and the largest Earth."""

import json
import math
import random
from collections.abc import Callable, Iterator
from itertools import pairwise, product
from pathlib import Path

from . import earth, hoi4
from .measure import Bench, Sample, fastest
from .report import Growth

TIMES = 10
# The Earth has about so many regions, with this many points on the border between two.
REGIONS, POINTS_A_SIDE = 200, 27

CHESSBOARD = """
local map = require("icbm").map { id = "Board", name = "Board" }
map:water { land = "land.geojson", width = 8192 }
map:regions { borders = "regions.geojson", list = "regions.csv" }
map:factions { { name = "Black", color = "222222" }, { name = "White", color = "EEEEEE" } }
map:cities { list = "cities.csv" }
map:publish()
"""

Place = tuple[float, float]


def provinces(bench: Bench) -> Iterator[Growth]:
    mods = [hoi4.made_mod(bench), hoi4.made_mod(bench, TIMES)]
    usual, large = (hoi4.check(bench, mod).answer["counts"] for mod in mods)
    sizes = " and ".join(f"{usual[kind]:,} to {large[kind]:,} {kind}" for kind in ("provinces", "states"))
    works: dict[str, Callable[[Path], Sample]] = {
        f"{sizes}: `check`": lambda mod: hoi4.check(bench, mod),
        "The same: `inspect`": lambda mod: hoi4.inspect(bench, mod),
        "The same: a province split": lambda mod: hoi4.rewrite(bench, mod, hoi4.split_operation(mod)),
    }
    for name, work in works.items():
        samples = (fastest(work(mod) for _ in range(bench.slow_runs)) for mod in mods)
        yield Growth(name, large["provinces"] / usual["provinces"], *samples)


def cities(bench: Bench) -> Iterator[Growth]:
    """Times the steps that follow from the city list."""
    recipes, folder, dice = earth.copied_recipes(bench), bench.scratch("cities"), random.Random(1)
    listed = earth.read_cities(recipes)

    def suburb(city: dict[str, str], number: int) -> dict[str, str]:
        lon, lat = (float(city[axis]) + dice.uniform(-0.1, 0.1) for axis in ("lon", "lat"))
        return city | {"name": f"{city['name']} {number}", "lon": f"{lon:.4f}", "lat": f"{lat:.4f}", "capital": ""}

    def rebuild(times: int) -> Sample:
        earth.write_cities(recipes, [suburb(city, number) for city in listed for number in range(times)])
        return bench.build(recipes / "earth.lua", folder, "--set", f"max_per_player={130 * times}")

    rebuild(1)
    yield Growth(
        f"{len(listed):,} to {TIMES * len(listed):,} cities, on a warm cache", TIMES, rebuild(1), rebuild(TIMES)
    )


def chessboard(folder: Path, regions: int) -> int:
    """Writes a map of wavy squares, each with an island, and gives the number of its border points."""
    rows = round(math.sqrt(regions / 2))
    side, squares = 140 / rows, list(product(range(2 * rows), range(rows)))

    def place(column: float, row: float) -> Place:
        x, y = column + 0.04 * math.sin(row * 4 * math.pi), row + 0.04 * math.sin(column * 6 * math.pi)
        return round(side * x - 140, 5), round(side * y - 70, 5)

    def square(column: int, row: int) -> list[Place]:
        corners = pairwise([(column, row), (column + 1, row), (column + 1, row + 1), (column, row + 1), (column, row)])
        shares = [step / POINTS_A_SIDE for step in range(POINTS_A_SIDE)]
        return [
            place(x + (to_x - x) * share, y + (to_y - y) * share)
            for (x, y), (to_x, to_y) in corners
            for share in shares
        ]

    def island(column: int, row: int) -> list[Place]:
        angles = (step / POINTS_A_SIDE * math.pi for step in range(2 * POINTS_A_SIDE))
        return [place(column + 0.5 + 0.3 * math.cos(angle), row + 0.5 + 0.3 * math.sin(angle)) for angle in angles]

    for name, outline in (("regions", square), ("land", island)):
        rings = (outline(*at) for at in squares)
        polygons = ({"type": "Polygon", "coordinates": [[*ring, ring[0]]]} for ring in rings)
        features = [{"type": "Feature", "properties": {}, "geometry": polygon} for polygon in polygons]
        (folder / f"{name}.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    owners = (f"Square {x} {y},{'Black' if x < rows else 'White'}\n" for x, y in squares)
    (folder / "regions.csv").write_text("name,faction\n" + "".join(owners))
    towns = ("Town {} {},100000,{},{}\n".format(x, y, *place(x + 0.5, y + 0.5)) for x, y in squares)
    (folder / "cities.csv").write_text("name,population,lon,lat\n" + "".join(towns))
    (folder / "board.lua").write_text(CHESSBOARD)
    return len({point for at in squares for point in square(*at)})


def borders(bench: Bench) -> Iterator[Growth]:
    def build(regions: int) -> tuple[int, Sample]:
        sources = bench.scratch("board")
        return chessboard(sources, regions), bench.build(sources / "board.lua", bench.scratch("board-built"))

    (few, usual), (many, large) = build(REGIONS), build(TIMES * REGIONS)
    yield Growth(
        f"{few:,} to {many:,} border points, with regions and islands to match, cold", many / few, usual, large
    )


def pixels(bench: Bench) -> Iterator[Growth]:
    recipes = earth.copied_recipes(bench)
    usual, large = (earth.cold(bench, recipes, "--set", f"width={width}") for width in (16384, 32768))
    yield Growth("The Earth, 16384×8192 to 32768×16384, cold", 4, usual, large)
