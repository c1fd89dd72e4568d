"""The rows on the Earth, each beside another build of it."""

import csv
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from .measure import PROJECT, Bench, Sample, agree, digest, fastest, in_turn
from .report import Row, faster, memory_under, time_share, within

CITIES = "realworld/data/cities.csv"


def copied_recipes(bench: Bench) -> Path:
    folder = bench.scratch("recipes")
    shutil.copytree(PROJECT / "recipes", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("build"))
    return folder


def read_cities(recipes: Path) -> list[dict[str, str]]:
    with (recipes / CITIES).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_cities(recipes: Path, cities: list[dict[str, str]]) -> None:
    with (recipes / CITIES).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, cities[0])
        writer.writeheader()
        writer.writerows(cities)


def outputs(folder: Path, sample: Sample) -> str:
    """The digest of what a build wrote."""
    return digest(folder / "out" / path for path in sample.answer["outputs"])


def cold(bench: Bench, recipes: Path, *flags: str) -> Sample:
    """The answer is the digest of the outputs."""
    folder = bench.scratch("cold")
    sample = bench.build(recipes / "earth.lua", folder, *flags)
    return replace(sample, answer=outputs(folder, sample))


def rows(bench: Bench) -> Iterator[Row]:
    recipes, folder = copied_recipes(bench), bench.scratch("warm")
    cached, two, one = in_turn(
        bench.slow_runs,
        lambda: cold(bench, recipes, "-j2"),
        lambda: cold(bench, recipes, "-j2", "--no-cache"),
        lambda: cold(bench, recipes, "-j1", "--no-cache"),
    )
    agree("the outputs", [cached.answer, one.answer], [two.answer] * 2)

    def warm() -> Sample:
        return bench.build(recipes / "earth.lua", folder, "-j2")

    warm()
    idle = fastest(warm() for _ in range(bench.runs))
    agree("the outputs", outputs(folder, idle), cached.answer)
    cities, moves = read_cities(recipes), []
    for _ in range(bench.runs):
        cities[0]["lat"] = f"{float(cities[0]['lat']) + 0.05:.4f}"
        write_cities(recipes, cities)
        moves.append(warm())
    agree("the outputs", outputs(folder, moves[-1]), cold(bench, recipes, "--no-cache").answer)

    yield Row("Earth, nothing to do", idle, "Earth, cold", cached, [time_share(0.5, 0.05)])
    yield Row("Earth, one city moved", fastest(moves), "Earth, cold", cached, [time_share(5)])
    yield Row("Earth, cold, two threads, no cache", two, "one thread", one, [faster(1.7)])
    yield Row("Earth, cold, through the cache", cached, "`--no-cache`", two, [within(1.1), memory_under(1024)])
