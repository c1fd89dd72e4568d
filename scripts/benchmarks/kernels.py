"""The rows for work within one process, which benches/kernels.rs times."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from . import cells, earth, hoi4
from .measure import PROJECT, Bench, Failure, Sample, agree, baseline, digest, fastest, kept, timed
from .report import Row, faster, within

EARTH_WIDTH = 16384
SCRIPT_FOLDERS = ["common", "events", "history", "map/strategicregions"]
# Tools differ in which side takes a pixel on a border, and potrace rounds corners.
TOLERANCE = 0.001


def kernel(bench: Bench, *arguments: str | Path) -> Sample:
    built = [file for file in bench.binary.parent.glob("deps/kernels-*") if os.access(file, os.X_OK)]
    program = bench.kernels or max(built, key=lambda file: file.stat().st_mtime, default=None)
    if not program:
        raise Failure("build both programs with `cargo build --release --bin icbm-run --bench kernels`")
    seconds, answer = json.loads(timed([program, *arguments]).answer)
    return Sample(seconds, answer=answer)


def agree_closely(what: str, ours: list[float], theirs: list[float]) -> None:
    if len(ours) != len(theirs) or np.abs(np.subtract(ours, theirs)).sum() > TOLERANCE * sum(theirs):
        agree(what, ours, theirs)


def earth_inputs(bench: Bench) -> Path:
    recipe = Path(__file__).with_name("earth_inputs.lua")

    def make(folder: Path) -> None:
        copy = shutil.copy(recipe, earth.copied_recipes(bench))
        bench.run(copy, "inputs", "--no-cache", "--out", folder)
        Image.MAX_IMAGE_PIXELS = None
        with Image.open(folder / "land.png") as land:
            land.point(lambda level: 255 - level).convert("1", dither=Image.Dither.NONE).save(folder / "land.pbm")

    return kept(bench.work / f"earth-{digest([recipe, *(PROJECT / 'recipes/realworld').rglob('*')])}", make)


def scan_row(bench: Bench) -> Iterator[Row]:
    mod, colors = bench.real_mod or hoi4.chosen_mod(bench), bench.scratch("scan") / "colors"
    bitmap = mod / "map/provinces.bmp"
    pixels = cells.read_colors(bitmap)
    painted = np.unique(pixels)
    colors.write_bytes(b"".join(color.to_bytes(3) for color in painted.tolist()))
    ours, theirs = kernel(bench, "scan", bitmap, colors), kernel(bench, "memcpy", bitmap)
    counted = [len(painted), len(cells.neighbour_pairs(pixels)), len(cells.corners(pixels))]
    agree("the provinces, neighbours and corners", ours.answer, counted)
    yield Row(
        "Province scan: IDs, bounds, neighbours, corners", ours, "one `memcpy` of the bitmap", theirs, [within(8)]
    )


def parse_row(bench: Bench) -> Iterator[Row]:
    mod, listing = bench.real_mod or hoi4.chosen_mod(bench), bench.scratch("parse") / "files"

    def both(files: list[Path]) -> tuple[Sample, Sample]:
        listing.write_text("\n".join(map(str, files)))
        return kernel(bench, "parse", listing), kernel(bench, "jomini", listing)

    # jomini stops at a fault, where icbm-run reads on.
    files = sorted(file for folder in SCRIPT_FOLDERS for file in (mod / folder).rglob("*.txt"))
    counts = zip(*(side.answer for side in both(files)), strict=True)
    files = [file for file, words in zip(files, counts, strict=True) if None not in words]
    ours, theirs = both(files)
    agree("the words of each script", ours.answer, theirs.answer)
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    work = f"Parsing {len(files):,} scripts, {megabytes:.1f} MB, losslessly, on one core"
    yield Row(work, ours, "jomini's tape parser", theirs, [faster(0.5)])


def potrace(bench: Bench, mask: Path) -> Sample:
    """The answer is the pixels within its outlines."""
    traced = bench.scratch("potrace") / "land.geojson"
    sample = timed(["potrace", "--backend", "geojson", "--turdsize", "0", "--output", traced, mask])
    rings = (
        np.array(ring)
        for area in json.loads(traced.read_bytes())["features"]
        for ring in area["geometry"]["coordinates"]
    )
    twice = sum(ring[:-1, 0] @ ring[1:, 1] - ring[1:, 0] @ ring[:-1, 1] for ring in rings)
    return Sample(sample.wall, answer=abs(twice) / 2)


def trace_row(bench: Bench) -> Iterator[Row]:
    if not shutil.which("potrace"):
        raise Failure("one baseline is missing: `apt-get install potrace`")
    inputs = earth_inputs(bench)
    ours, opencv = kernel(bench, "trace", inputs / "land.png"), baseline("contours", inputs / "land.png")
    peers = {
        "OpenCV `findContours`, which beats potrace": Sample(opencv.wall, answer=opencv.answer),
        "potrace, which beats OpenCV": fastest(potrace(bench, inputs / "land.pbm") for _ in range(bench.slow_runs)),
    }
    for peer in peers.values():
        agree_closely("the area of the land", [ours.answer], [peer.answer])
    name = min(peers, key=lambda name: peers[name].wall)
    yield Row("Tracing the Earth's coasts, 16384×8192", ours, name, peers[name], [faster(2)])


def rasterize_row(bench: Bench) -> Iterator[Row]:
    arguments = (earth_inputs(bench) / "regions.geojson", str(EARTH_WIDTH))
    ours, theirs = kernel(bench, "rasterize", *arguments), baseline("rasterize", *arguments)
    agree_closely("the regions' areas", ours.answer, theirs.answer)
    yield Row("Rasterising its regions at that size", ours, "GDAL, by rasterio", Sample(theirs.wall), [faster(3)])
