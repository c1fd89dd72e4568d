"""The rows on comparing and merging versions of a HOI4 mod."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from . import hoi4
from .measure import Bench, Sample, agree, in_turn
from .report import Growth, Row, memory_under, within

BESIDE = "our `rewrite` that splits a province"
TARGETS = [within(3), memory_under(1024)]


def copy(mod: Path, folder: Path) -> Path:
    shutil.copytree(mod, folder, ignore=shutil.ignore_patterns(".icbm-run"))
    return folder


def teammate(bench: Bench, mod: Path, name: str, fifth: int) -> Path:
    """A copy of the mod with a new province in some fifth of its width."""
    folder = bench.scratch(name)
    (folder / "request.json").write_text(json.dumps({"operations": [hoi4.split_operation(mod, fifth / 5)]}))
    bench.run("rewrite", copy(mod, folder / "mod"), folder / "request.json")
    return folder / "mod"


def diff_row(bench: Bench) -> Iterator[Row]:
    mod = hoi4.chosen_mod(bench)
    new, operation = teammate(bench, mod, "ours", 1), hoi4.split_operation(mod)
    ours, theirs = in_turn(
        bench.runs,
        lambda: bench.run("diff", mod, new, "--out", bench.scratch("page")),
        lambda: hoi4.rewrite(bench, mod, operation),
    )
    agree("the number of new provinces", len(ours.answer["changedIds"]["provinces"]["created"]), 1)
    yield Row("HOI4 `diff`, with its page", ours, BESIDE, theirs, TARGETS)


def merge_row(bench: Bench) -> Iterator[Row]:
    mod = hoi4.chosen_mod(bench)
    west, east = teammate(bench, mod, "ours", 1), teammate(bench, mod, "theirs", 3)
    operation = hoi4.split_operation(mod)

    def merge() -> Sample:
        return bench.run("merge", mod, copy(west, bench.scratch("merge") / "mod"), east)

    ours, theirs = in_turn(bench.runs, merge, lambda: hoi4.rewrite(bench, mod, operation))
    highest = max(hoi4.province_ids(mod).values())
    agree("their province's ID", ours.answer["changedIds"]["provinces"]["created"], [highest + 2])
    yield Row("HOI4 `merge` of two new provinces with one ID, applied", ours, BESIDE, theirs, TARGETS)


def more_provinces(bench: Bench) -> Iterator[Growth]:
    diffs, merges = [], []
    for mod in (hoi4.made_mod(bench), hoi4.made_mod(bench, 10)):
        west, east = teammate(bench, mod, "ours", 1), teammate(bench, mod, "theirs", 3)
        diffs.append(bench.run("diff", mod, west, "--out", bench.scratch("page")))
        merges.append(bench.run("merge", mod, west, east))
    yield Growth("Ten times the provinces: `diff`", 10, *diffs)
    yield Growth("The same: `merge`", 10, *merges)
