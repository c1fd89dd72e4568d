#!/usr/bin/env python3
"""Measures how much of a locked world stays as it is after each of six edits.

    pip install numpy pillow scipy
    scripts/world_edits.py target/release/icbm-run [--size 1024x512] [--games hoi4,eu4,icbm] [--keep DIR]
    scripts/world_edits.py target/release/icbm-run --random 50 --keep DIR

It paints a world, builds it, makes each edit in a copy, and compares the mods pixel by pixel. It reads
the mods with none of icbm-run's code. The exit status is 1 if less than 99% of the far land is kept.
With --random, it makes that many edits one after the other, and leaves pictures of the edited world
and of a new world with the same coasts.
"""

import argparse
import itertools
import json
import math
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

import world_guarantees

Grid = NDArray[np.int32]
Mask = NDArray[np.bool_]
# For each fact, such as "owner": a label for each pixel, and the value of each label.
Facts = dict[str, tuple[Grid, dict[int, Any]]]

FAR, TARGET = 3, 99.0
IDENTITY = ("province", "state", "name", "state name", "owner")
COLORS = ["C04040", "4060C0", "40A040", "C0A040", "8040A0", "40A0A0", "C06090", "806040"]
NORTH, SOUTH, SEA_LEVEL = 78, -70, 95

PAINTER = """
local made = require("world").declare { width = %d, height = %d, seed = 7, lock = false, countries = 8 }
step("paint", { made.land, made.heights, made.provinces, made.politics }, function(land, heights, provinces, politics)
  local owners = {}
  for _, state in ipairs(politics:states()) do
    for _, id in ipairs(state.provinces) do owners[id] = state.country end
  end
  out.write("land.png", land:dry():png())
  out.write("heights.png", heights:png(-94.5 * 4800 / 160.5, 4800))
  out.write("countries.png", provinces.ids:replace(owners, 0):png { %s })
end)
"""
RECIPE = """
local export, countries = require "export", {}
for number, color in ipairs { %s } do countries[number] = { color = color } end
if fs.exists "more.txt" then table.insert(countries, 3, { tag = "NEW", name = "Newland" }) end
local made = require("world").declare { width = %d, height = %d, countries = countries, %s }
for game in option("games", "hoi4"):gmatch "%%w+" do
  export[game] { world = made, name = "Edits", folder = game }
end
step("atlas", { made.atlas, made.relief, manual = true }, function(atlas, relief)
  out.write("atlas.png", atlas:png())
  out.write("relief.png", relief:png())
end)
"""
SOURCES = {
    "land": 'land = "land.png"',
    "heights": 'heights = "heights.png"',
    "borders": 'land = "land.png", borders = { countries = "countries.png" }',
}


def text_of(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


def texts(mod: Path) -> dict[str, str]:
    whole = "".join(text_of(path) for path in (mod / "localisation").rglob("*.yml"))
    return dict(re.findall(r'^ (\w+):\d* "(.*)"', whole, re.MULTILINE))


def province_ids(mod: Path) -> tuple[Grid, dict[int, list[str]]]:
    lines = [line.split(";") for line in text_of(mod / "map/definition.csv").splitlines()[1:]]
    id_of = np.zeros(1 << 24, np.int32)
    for number, red, green, blue, *_ in lines:
        id_of[int(red) << 16 | int(green) << 8 | int(blue)] = int(number)
    rgb = np.asarray(Image.open(mod / "map/provinces.bmp").convert("RGB"), np.int32)
    return id_of[rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]], {int(line[0]): line for line in lines}


def found(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return " ".join(match[1].split()) if match else ""


def read_hoi4(mod: Path) -> Facts:
    (ids, rows), names = province_ids(mod), texts(mod)
    facts: dict[str, dict[int, Any]] = {"province": {id: row[:4] for id, row in rows.items()}}
    facts["name"] = {id: names.get(f"VICTORY_POINTS_{id}") for id in rows}
    for path in (mod / "history/states").iterdir():
        text = text_of(path)
        state = found(r"\bid = (\d+)", text)
        values = {
            "state": state,
            "state name": names[f"STATE_{state}"],
            "owner": found(r"owner = (\w+)", text),
            "resources": found(r"resources = \{([^}]*)", text),
        }
        for id in found(r"provinces = \{([^}]*)", text).split():
            for fact, value in values.items():
                facts.setdefault(fact, {})[int(id)] = value
    facts["region"], facts["railways"], facts["positions"] = {}, {}, {}
    for path in (mod / "map/strategicregions").iterdir():
        facts["region"].update({int(id): path.name for id in found(r"provinces = \{([^}]*)", text_of(path)).split()})
    for line in text_of(mod / "map/railways.txt").splitlines():
        level, _, *stops = map(int, line.split())
        for a, b in itertools.pairwise(stops):
            facts["railways"].setdefault(a, set()).add((b, level))
            facts["railways"].setdefault(b, set()).add((a, level))
    for line in text_of(mod / "map/unitstacks.txt").splitlines():
        facts["positions"].setdefault(int(line.split(";")[0]), set()).add(line)
    return {fact: (ids, values) for fact, values in facts.items()}


def read_eu4(mod: Path) -> Facts:
    (ids, rows), names = province_ids(mod), texts(mod)
    facts: dict[str, dict[int, Any]] = {"province": {id: row[:4] for id, row in rows.items()}}
    facts["name"] = {id: names[f"PROV{id}"] for id in rows}
    areas = re.findall(r"(\w+) = \{([\d\s]*)\}", text_of(mod / "map/area.txt"))
    facts["state"] = {int(id): area for area, members in areas for id in members.split()}
    facts["state name"] = {id: names[area] for id, area in facts["state"].items()}
    histories = {int(path.name.split()[0]): text_of(path) for path in (mod / "history/provinces").iterdir()}
    facts["owner"] = {id: found(r"owner = (\w+)", text) for id, text in histories.items()}
    facts["goods"] = {id: found(r"trade_goods = (\w+)", text) for id, text in histories.items()}
    facts["development"] = {id: re.findall(r"base_\w+ = \d+", text) for id, text in histories.items()}
    nodes = text_of(mod / "common/tradenodes/00_tradenodes.txt")
    members = re.findall(r"^(\w+) = \{.*?members = \{([^}]*)", nodes, re.MULTILINE | re.DOTALL)
    facts["trade node"] = {int(id): node for node, listed in members for id in listed.split()}
    return {fact: (ids, values) for fact, values in facts.items()}


def read_icbm(mod: Path, shape: tuple[int, ...]) -> Facts:
    """A region stands for a state. Its pixels are found by drawing the borders and filling between them."""
    folder, (height, width) = mod / "MAPS/Edits.virtual", shape
    wide, high = 2 * width, width
    lines = Image.new("1", (wide, high), 1)
    for path in re.findall(r' d="([^"]*)"', text_of(folder / "SRC/borders.svg")):
        corners = [(float(x) * wide, float(y) * high) for x, y in re.findall(r"([\d.]+) ([\d.]+)", path)]
        ImageDraw.Draw(lines).line(corners, 0)
    faces = ndimage.label(np.asarray(lines))[0]
    points = [line.split()[1:] for line in text_of(folder / "SRC/split.bin.points.txt").splitlines()]
    face_of = [faces[min(int(float(y) * high), high - 1), min(int(float(x) * wide), wide - 1)] for x, y in points]
    players = re.findall(r'Player "([^"]*)"', text_of(mod / "MAPS/Edits.txt"))
    slots = dict(re.findall(r'"([^"]*)" (\d+)', text_of(folder / "default.txt")))
    regions = re.findall(r'"([^"]*)".*Espionage \S+ (.*)', text_of(folder / "segment_names.txt"))
    names = {int(face_of[int(segment)]): name for name, segments in regions for segment in segments.split()}
    names.pop(0, None)
    latitudes = NORTH + (SOUTH - NORTH) * (np.arange(height) + 0.5) / height
    labels = faces[((90 - latitudes) / 180 * high).astype(int)][:, 1::2]
    owners = {face: players[int(slots[name])] for face, name in names.items()}
    return {"state name": (labels, names), "owner": (labels, owners)}


def changed(before: tuple[Grid, dict[int, Any]], after: tuple[Grid, dict[int, Any]]) -> Mask:
    codes: dict[str, int] = {}

    def picture(labels: Grid, values: dict[int, Any]) -> Grid:
        shown = (values.get(label) for label in range(int(labels.max()) + 1))
        keys = (repr(sorted(value) if isinstance(value, set) else value) for value in shown)
        coded: Grid = np.array([codes.setdefault(key, len(codes)) for key in keys], np.int32)[labels]
        return coded

    differs: Mask = picture(*before) != picture(*after)
    return differs


def far_from(edit: Mask, ids: Grid) -> Mask:
    """The pixels of the provinces that are more than FAR provinces from those that the edit reaches into."""
    near = np.zeros(ids.max() + 1, bool)
    near[ids[edit]] = True
    pairs = [(a[a != b], b[a != b]) for a, b in ((ids, np.roll(ids, 1, 1)), (ids[1:], ids[:-1]))]
    for _ in range(FAR):
        reached = near.copy()
        for a, b in pairs:
            reached[a[near[b]]] = True
            reached[b[near[a]]] = True
        near = reached
    far: Mask = ~near[ids]
    return far


def blob(shape: tuple[int, ...], x: float, y: float, radius: float, dice: random.Random) -> Mask:
    """A round patch with an uneven edge."""
    waves = [(turns, dice.uniform(0, 7), dice.uniform(0, 0.45) / turns) for turns in range(2, 12)]
    corners = []
    for step in range(120):
        angle = step * math.tau / 120
        length = radius * (1 + sum(size * math.sin(turns * angle + phase) for turns, phase, size in waves))
        corners.append((x + length * math.cos(angle), y + length * math.sin(angle)))
    picture = Image.new("1", (shape[1], shape[0]))
    ImageDraw.Draw(picture).polygon(corners, 1)
    return np.asarray(picture)


def somewhere(where: Mask, dice: random.Random) -> tuple[int, int]:
    """A column and a row, away from the edges of the map."""
    rows, columns = np.nonzero(where[64:-64, 64:-64])
    choice = dice.randrange(len(rows))
    return int(columns[choice]) + 64, int(rows[choice]) + 64


def repaint(folder: Path, dice: random.Random, kind: str, radius: float) -> Mask:
    land = np.asarray(Image.open(folder / "land.png").convert("L")) > 127
    offshore = ndimage.distance_transform_edt(~land)
    if kind == "bridge":
        masses = ndimage.label(land)[0]
        largest = masses == np.argmax(np.bincount(masses[land]))
        away, nearest = ndimage.distance_transform_edt(~largest, return_indices=True)
        others = land & ~largest & (away > 12)
        x, y = somewhere(others & (away < away[64:-64, 64:-64][others[64:-64, 64:-64]].min() + 25), dice)
        picture = Image.new("1", land.shape[::-1])
        ImageDraw.Draw(picture).line([(x, y), (nearest[1][y, x], nearest[0][y, x])], 1, int(radius))
        patch = np.asarray(picture)
    else:
        where = (offshore > radius * 1.5) & (offshore < radius * 3) if kind == "island" else offshore == 1
        patch = blob(land.shape, *somewhere(where, dice), radius, dice)
    new = land & ~patch if kind == "bay" else land | patch
    Image.fromarray(new.astype(np.uint8) * 255).save(folder / "land.png")
    edit: Mask = new != land
    return edit


def move_border(folder: Path, dice: random.Random) -> Mask:
    colors = np.array(Image.open(folder / "countries.png").convert("RGB"))
    sums = colors.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1])
    x, y = somewhere((sums != np.roll(sums, 1, 1)) & (sums > 0) & (np.roll(sums, 1, 1) > 0), dice)
    edit: Mask = blob(sums.shape, x, y, 30, dice) & (sums > 0) & (sums != sums[y, x])
    colors[edit] = colors[y, x]
    Image.fromarray(colors).save(folder / "countries.png")
    return edit


def raise_range(folder: Path, dice: random.Random) -> Mask:
    levels = np.asarray(Image.open(folder / "heights.png"), np.float64)
    land = levels > SEA_LEVEL * 257
    x, y = somewhere((ndimage.distance_transform_edt(land) > 35) & (levels < 110 * 257), dice)
    rows, columns = np.ogrid[-y : land.shape[0] - y, -x : land.shape[1] - x]
    rise = np.clip(1 - np.hypot((columns + rows) / 70, (columns - rows) / 20), 0, 1) * land
    Image.fromarray(np.minimum(levels + 110 * 257 * rise, 65535).astype(np.uint16)).save(folder / "heights.png")
    edit: Mask = rise > 0
    return edit


def add_country(folder: Path, _: random.Random) -> None:
    (folder / "more.txt").write_text("", encoding="utf-8")


EDITS: dict[str, tuple[str, Callable[[Path, random.Random], Mask | None]]] = {
    "an island": ("land", lambda folder, dice: repaint(folder, dice, "island", 6.5)),
    "a bay": ("land", lambda folder, dice: repaint(folder, dice, "bay", 28)),
    "a land bridge": ("land", lambda folder, dice: repaint(folder, dice, "bridge", 9)),
    "a moved border": ("borders", move_border),
    "a raised range": ("heights", raise_range),
    "one more country": ("land", add_country),
}


@dataclass
class Study:
    binary: Path
    folder: Path
    size: tuple[int, int]
    games: list[str]

    def build(self, project: Path, *more: str) -> dict[str, Any]:
        command = [str(self.binary), "build.lua", "--out", "out", "--cache", str(self.folder / "cache"), "--json"]
        done = subprocess.run([*command, *more], cwd=project, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"the build in {project} failed:\n{done.stderr[-3000:]}")
        report: dict[str, Any] = json.loads(done.stdout)
        return report

    def export(self, project: Path) -> dict[str, Any]:
        return self.build(project, "--set", "games=" + ",".join(self.games))

    def project(self, source: str) -> Path:
        """A built world with this kind of source."""
        paints, project = self.folder / "paints", self.folder / source
        colors = ", ".join(f'"{color}"' for color in COLORS)
        if not (paints / "out/land.png").exists():
            paints.mkdir(parents=True, exist_ok=True)
            (paints / "build.lua").write_text(PAINTER % (*self.size, colors), encoding="utf-8")
            self.build(paints)
        if not project.exists():
            shutil.copytree(paints / "out", project, ignore=shutil.ignore_patterns(".*"))
            (project / "build.lua").write_text(RECIPE % (colors, *self.size, SOURCES[source]), encoding="utf-8")
            self.export(project)
        return project

    def read(self, project: Path, game: str) -> Facts:
        mod = project / "out" / game
        return read_icbm(mod, self.size[::-1]) if game == "icbm" else {"hoi4": read_hoi4, "eu4": read_eu4}[game](mod)

    def measure(self, name: str, seed: int) -> bool:
        """Prints the table's row for one edit, and says whether it meets the target."""
        source, make = EDITS[name]
        base, copy = self.project(source), self.folder / name.replace(" ", "-")
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(base, copy, ignore=shutil.ignore_patterns("out"))
        edit = make(copy, random.Random(seed))
        report = self.export(copy)
        facts = {game: (self.read(base, game), self.read(copy, game)) for game in self.games}
        world, after = world_guarantees.Map.read(base / "out/hoi4"), facts["hoi4"][1]["owner"]
        if edit is None:
            edit = np.isin(after[0], [id for id, owner in after[1].items() if owner == "NEW"])
        far = far_from(edit, world.ids) & (world.kinds == world_guarantees.KINDS["land"])
        shares, others = [], []
        for game, (old, new) in facts.items():
            # A pixel on one of ICBM's border lines is in no region.
            counted = far & (old["owner"][0] > 0) & (new["owner"][0] > 0)
            losses = {fact: changed(old[fact], new[fact])[counted] for fact in old}
            shares.append(100 - 100 * np.any([losses[fact] for fact in IDENTITY if fact in losses], 0).mean())
            others += [
                f"{game} {fact} {100 - 100 * lost.mean():.2f}%"
                for fact, lost in losses.items()
                if lost.any() and fact not in IDENTITY
            ]
        old_lock, new_lock = (next((project / "world-lock").iterdir()) for project in (base, copy))
        lines = set(text_of(old_lock).splitlines()) ^ set(text_of(new_lock).splitlines())
        diff = f"{len(lines)} lines, {sum(map(len, lines)) / 1000:.0f} kB"
        cells = [name, *(f"{share:.2f}%" for share in shares), ", ".join(others) or "all", diff]
        print("|", " | ".join(cells), "|", flush=True)
        for finding in report["diagnostics"]:
            print(f"    {finding['code']}: {finding['message']}", file=sys.stderr)
        faults = world_guarantees.faults(copy / "out/hoi4")
        print("".join(f"    {fault}\n" for fault in faults), end="", file=sys.stderr)
        return min(shares) >= TARGET and not faults

    def wander(self, edits: int, seed: int) -> bool:
        """Makes random edits one after the other, and says whether the guarantees hold at the end."""
        project, fresh, dice = self.folder / "edited", self.folder / "fresh", random.Random(seed)
        shutil.copytree(self.project("land"), project)
        for _ in range(edits):
            kind = dice.choice(["island", "bay", "bay", "cape", "cape", "cape", "bridge"])
            repaint(project, dice, kind, dice.uniform(6, 12 if kind == "bridge" else 32))
            self.build(project, "world-lock")
        shutil.copytree(project, fresh, ignore=shutil.ignore_patterns("world-lock", "out"))
        self.export(project)
        faults = world_guarantees.faults(project / "out/hoi4")
        for folder in (project, fresh):
            self.build(folder, "atlas")
        print("\n".join(faults) or f"Every guarantee holds. See out/atlas.png in {project} and in {fresh}.")
        return not faults


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("binary", type=Path)
    parser.add_argument("--size", default="1024x512")
    parser.add_argument("--games", default="hoi4,eu4,icbm", help="hoi4 must be among them")
    parser.add_argument("--only", action="append", choices=list(EDITS), help="make only this edit")
    parser.add_argument("--random", type=int, metavar="N", help="make N random edits in a row")
    parser.add_argument("--seed", type=int, default=1, help="another seed edits other places")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this folder, and leave it")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        study = Study(arguments.binary.resolve(), folder, (width, height), arguments.games.split(","))
        if arguments.random:
            return 0 if study.wander(arguments.random, arguments.seed) else 1
        print("| Edit |", " | ".join(study.games), "| Other values kept | Diff of the lock |")
        print("|---" * (len(study.games) + 3) + "|")
        results = [study.measure(name, arguments.seed) for name in arguments.only or EDITS]
        size = next((study.project("land") / "world-lock").iterdir()).stat().st_size
        print(f"\nThe lock has {size / 1e6:.2f} MB.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
