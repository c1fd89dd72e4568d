"""The rows on a painted world of HOI4's size: cold, after a brush stroke, and after a changed row of places."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from . import cells
from .measure import Bench, Sample, agree, baseline, digest, fastest
from .report import Growth, Row, faster, memory_under, time_share, within

STROKE_PIXELS = 40
VORONOI = "SciPy, labelling only Voronoi cells"
RECIPE = """
local world = require("world").declare {
  width = %d, height = %d, countries = 60, places = "places.csv",
  land = { from = "land.png", rim = true },
  provinces = { land_pixels = %d, sea_pixels = %d },
}
require("export").hoi4 { world = world, name = "Bench" }
"""


class Project:
    """A recipe with its sources, and the edits that a modder makes to them."""

    def __init__(self, bench: Bench, times: int = 1) -> None:
        self.bench, self.folder, self.edits = bench, bench.scratch("world"), 0
        land = cells.land(np.random.default_rng(1))
        self.picture = Image.fromarray(land).convert("L")
        self.coast = np.argwhere(land[100:-100, 1:] != land[100:-100, :-1]) + np.array([100, 0])
        self.picture.save(self.folder / "land.png")
        (self.folder / "places.csv").write_text("kind,id,manpower\n")
        (self.folder / "build.lua").write_text(RECIPE % (cells.WIDTH, cells.HEIGHT, 400 // times, 2500 // times))

    def build(self, folder: Path | None = None, *flags: str) -> Sample:
        return self.bench.build(self.folder / "build.lua", folder or self.folder, *flags)

    def stroke(self) -> Sample:
        """Paints a disc of land on another part of the coast, and builds."""
        self.edits += 1
        (y, x), radius = self.coast[self.edits * 7919 % len(self.coast)].tolist(), STROKE_PIXELS // 2
        ImageDraw.Draw(self.picture).ellipse([x - radius, y - radius, x + radius, y + radius], fill=255)
        self.picture.save(self.folder / "land.png")
        sample = self.build()
        agree("that the provinces changed", "map/provinces.bmp" in sample.answer["changed"], True)
        return sample

    def change_row(self) -> Sample:
        self.edits += 1
        (self.folder / "places.csv").write_text(f"kind,id,manpower\nstate,5,{1000 + self.edits}\n")
        sample = self.build()
        agree("the changed files", sample.answer["changed"], ["history/states/5-State.txt"])
        return sample

    def agree_with_clean_build(self) -> None:
        clean = self.bench.scratch("clean")
        paths = self.build(clean, "--no-cache", "--locked").answer["outputs"]
        agree("the outputs", *(digest(top / "out" / path for path in paths) for top in (self.folder, clean)))


def rows(bench: Bench) -> Iterator[Row]:
    colds = []
    for _ in range(bench.slow_runs):
        project = Project(bench)
        colds.append(project.build())
    cold = fastest(colds)
    count = bench.run("check", project.folder / "out").answer["counts"]["provinces"]
    theirs = fastest(baseline("voronoi", str(count)) for _ in range(bench.slow_runs))
    agree("the number of cells", count, theirs.answer)
    stroke = fastest(project.stroke() for _ in range(bench.runs))
    row = fastest(project.change_row() for _ in range(bench.runs))
    project.agree_with_clean_build()
    yield Row("A HOI4 world by recipe, 5632×2048, cold", cold, VORONOI, theirs, [within(3), memory_under(1024)])
    yield Row(f"That world, one {STROKE_PIXELS}-pixel stroke", stroke, VORONOI, theirs, [faster(1)])
    yield Row("That world, one row of `places`", row, "That world, cold", cold, [time_share(10)])


def more_provinces(bench: Bench) -> Iterator[Growth]:
    """Provinces cannot be smaller than 60 pixels, so the large world has six times as many."""
    samples, counts = [], []
    for times in (1, 6):
        project = Project(bench, times)
        samples.append((project.build(), project.stroke()))
        counts.append(bench.run("check", project.folder / "out", statuses=(0, 1)).answer["counts"]["provinces"])
    names = [f"A locked world of {counts[0]:,} to {counts[1]:,} provinces, cold", "The same: one stroke"]
    for name, usual, large in zip(names, *samples, strict=True):
        yield Growth(name, counts[1] / counts[0], usual, large)
