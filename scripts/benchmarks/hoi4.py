"""The rows on Hearts of Iron IV."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from . import agent_tools, cells, synthetic
from .measure import Bench, Failure, Sample, agree, baseline, digest, fastest, in_turn, kept
from .report import Row, faster, memory_share, memory_under, within

# A real mod may have errors, which `check` and `inspect` report with this status.
WITH_FINDINGS = (0, 1)
SPLIT_SIDE = 4


def made_mod(bench: Bench, times: int = 1) -> Path:
    version = digest([Path(cells.__file__), Path(synthetic.__file__)])
    return kept(bench.work / f"hoi4-{times}-{version}", lambda folder: synthetic.make_mod(folder, times))


def chosen_mod(bench: Bench) -> Path:
    return bench.mod or made_mod(bench)


def province_ids(mod: Path) -> dict[int, int]:
    """By colour."""
    rows = (line.split(";") for line in (mod / "map/definition.csv").read_text("latin-1").splitlines())
    return {int(row[1]) << 16 | int(row[2]) << 8 | int(row[3]): int(row[0]) for row in rows if row[0].isdigit()}


def split_operation(mod: Path, left: float = 0.5) -> dict[str, Any]:
    return split_at(cells.read_colors(mod / "map/provinces.bmp"), province_ids(mod), left)


def split_at(colors: Any, ids: dict[int, int], left: float) -> dict[str, Any]:
    """Cuts a square out of the first province that has room for it, from the middle row and `left` of the width on."""
    around = SPLIT_SIDE + 2
    height, width = colors.shape
    places = ((x, y) for y in range(height // 2, height - around) for x in range(int(width * left), width - around))
    x, y = next((x, y) for x, y in places if (colors[y : y + around, x : x + around] == colors[y, x]).all())
    square = {"kind": "rectangle", "origin": {"x": x + 1, "y": y + 1}, "width": SPLIT_SIDE, "height": SPLIT_SIDE}
    source = ids[int(colors[y, x])]
    return {"id": "split", "kind": "create_province", "sourceProvinceId": source, "geometry": square}


def rewrite(bench: Bench, mod: Path | None, *operations: dict[str, Any]) -> Sample:
    """Applies operations to a copy of a mod, or to an empty folder. The answer is that folder."""
    folder = bench.scratch("rewrite")
    if mod:
        shutil.copytree(mod, folder / "mod", ignore=shutil.ignore_patterns(".icbm-run"))
    else:
        (folder / "mod").mkdir()
    (folder / "request.json").write_text(json.dumps({"operations": operations}))
    sample = bench.run("rewrite", folder / "mod", folder / "request.json")
    agree("the outcome", sample.answer["outcome"], "applied")
    return replace(sample, answer=folder / "mod")


def inspect(bench: Bench, mod: Path) -> Sample:
    """The answer is the path of the catalog."""
    out = bench.scratch("inspect")
    return replace(bench.run("inspect", mod, "--out", out, statuses=WITH_FINDINGS), answer=out / "catalog.json")


def check(bench: Bench, mod: Path) -> Sample:
    return bench.run("check", mod, "--references", statuses=WITH_FINDINGS)


def neighbours(catalog: Any, field: str) -> set[tuple[int, int]]:
    return {(own["id"], other) for own in catalog["provinces"] for other in own[field] if 0 < own["id"] < other}


def their_inspection(call: agent_tools.Call) -> Any:
    """The whole of the tool's answer, which it leaves in its storage."""
    for file in (call.folder / "home").rglob("map-inspect.*.json"):
        if "catalog" in (content := json.loads(file.read_bytes())):
            return content
    raise Failure("hoi4-agent-tools has stored no catalog")


def beside_agent_tools(work: str, ours: Sample, call: agent_tools.Call) -> Row:
    # The tool runs once, so a busy machine must not count against it.
    theirs = replace(call.sample, wall=min(call.sample.wall, call.sample.cpu or call.sample.wall))
    note = (
        call.saved
        and f"hoi4-agent-tools was not run again: its figures are saved from {call.saved}, on the same files."
    )
    return Row(work, ours, f"hoi4-agent-tools {call.version}", theirs, [faster(100)], note)


def inspect_row(bench: Bench) -> Iterator[Row]:
    mod = chosen_mod(bench)
    call = agent_tools.call(bench, mod, "hoi4.map_inspect", {})
    ours = fastest(inspect(bench, mod) for _ in range(bench.runs))
    catalog, theirs = json.loads(ours.answer.read_bytes()), their_inspection(call)["catalog"]
    agree("the states", len(catalog["states"]), len(theirs["states"]))
    agree("the regions", len(catalog["regions"]), len(theirs["strategicRegions"]))
    agree("the neighbours", neighbours(catalog, "neighbors"), neighbours(theirs, "neighborProvinceIds"))
    row = beside_agent_tools("HOI4 full inspection", ours, call)
    yield replace(row, targets=[*row.targets, memory_share(5)])


def lookup_row(bench: Bench) -> Iterator[Row]:
    mod, query, (x, y) = chosen_mod(bench), "Shire 500", (3087, 565)
    request = {"query": query, "coordinates": [{"kind": "pixel", "x": x, "y": y}], "includeOverview": False}
    call = agent_tools.call(bench, mod, "hoi4.map_inspect", request)
    flags = ["--lookup-only", "--query", query, "--pixel", f"{x},{y}"]
    ours, theirs = fastest(bench.run("inspect", mod, *flags) for _ in range(bench.runs)), their_inspection(call)
    agree("the province", ours.answer["coordinates"][0]["provinceId"], theirs["coordinateMatches"][0]["provinceId"])
    agree(
        "the matches", *({match["id"] for match in side} for side in (ours.answer["matches"], theirs["queryMatches"]))
    )
    yield beside_agent_tools("HOI4 lookup of a name and a pixel", ours, call)


def split_row(bench: Bench) -> Iterator[Row]:
    mod = chosen_mod(bench)
    operation, before = split_operation(mod), cells.read_colors(mod / "map/provinces.bmp")
    call = agent_tools.call(bench, mod, "hoi4.map_rewrite", {"operations": [operation]})
    ours = fastest(rewrite(bench, mod, operation) for _ in range(bench.runs))

    def repainted(folder: Path) -> list[tuple[int, int, int]]:
        after, ids = cells.read_colors(folder / "map/provinces.bmp"), province_ids(folder)
        return [(x, y, ids[int(after[y, x])]) for y, x in np.argwhere(after != before).tolist()]

    agree("the new province", repainted(ours.answer), repainted(call.folder / "mod"))
    yield beside_agent_tools("HOI4 province split, applied", ours, call)


def splits_row(bench: Bench) -> Iterator[Row]:
    mod = chosen_mod(bench)
    # Neighbouring starts can lead to one province, which is split only once.
    colors, ids = cells.read_colors(mod / "map/provinces.bmp"), province_ids(mod)
    splits = {split["sourceProvinceId"]: split for split in (split_at(colors, ids, left / 160) for left in range(150))}
    operations = [{**split, "id": str(source)} for source, split in splits.items()]
    agree("the number of splits", len(operations[:100]), 100)
    many, one = in_turn(
        bench.runs, lambda: rewrite(bench, mod, *operations[:100]), lambda: rewrite(bench, mod, operations[0])
    )
    yield Row("HOI4, 100 splits in one request", many, "one split", one, [within(4)])


def check_row(bench: Bench) -> Iterator[Row]:
    mod = bench.real_mod or chosen_mod(bench)
    ours, theirs = in_turn(
        bench.runs, lambda: check(bench, mod), lambda: baseline("neighbours", mod / "map/provinces.bmp")
    )
    ids = province_ids(mod)
    pairs = {tuple(sorted((ids.get(a, 0), ids.get(b, 0)))) for a, b in theirs.answer}
    catalog = json.loads(inspect(bench, mod).answer.read_bytes())
    agree("the neighbours", neighbours(catalog, "neighbors"), {pair for pair in pairs if pair[0]})
    work = f"HOI4 full check, {'a real' if bench.real_mod or bench.mod else 'the made'} mod"
    yield Row(work, ours, "numpy, listing only the neighbours", theirs, [faster(1), memory_under(200)])


def world_row(bench: Bench) -> Iterator[Row]:
    countries = [{"tag": f"A{number:02}", "name": f"Realm {number}"} for number in range(12)]
    operation = {"id": "world", "kind": "create_world", "width": cells.WIDTH, "height": cells.HEIGHT, "seed": 7}
    ours = fastest(rewrite(bench, None, {**operation, "countries": countries}) for _ in range(bench.slow_runs))
    count = bench.run("check", ours.answer).answer["counts"]["provinces"]
    theirs = baseline("voronoi", str(count))
    agree("the number of cells", count, theirs.answer)
    yield Row("`create_world`, 5632×2048, every file", ours, "SciPy, labelling only Voronoi cells", theirs, [within(3)])
