"""A whole Hearts of Iron IV map with as many records as the game's, and no error."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .cells import HEIGHT, WIDTH, Cells, Ints, make_cells, neighbour_pairs

# The sides of a state and of a strategic region, in pixels, on a map like the game's.
STATE_SIDE, REGION_SIDE = 68, 272
UNITS_A_PROVINCE = 10
STATE_BUILDINGS = ["air_base", "rocket_site_spawn", "fuel_silo", "radar_station"]
STATE_BUILDINGS += ["arms_factory", "industrial_complex"] * 6 + ["anti_air_building"] * 3


class Geography:
    """The provinces, by their number from 0; an ID is one more."""

    def __init__(self, cells: Cells) -> None:
        self.is_land = cells.is_land
        self.pairs = neighbour_pairs(cells.labels)
        self.neighbours: list[list[int]] = [[] for _ in cells.is_land]
        for a, b in self.pairs.tolist():
            self.neighbours[a].append(b)
            self.neighbours[b].append(a)
        flat = cells.labels.ravel()
        sizes = np.bincount(flat)
        middle = np.argsort(flat, kind="stable")[np.cumsum(sizes) - (sizes + 1) // 2]
        self.ys, self.xs = np.divmod(middle, WIDTH)

    def groups(self, side: int) -> list[list[int]]:
        """The provinces of one kind that hang together within each square of a grid."""
        key = ((self.ys // side) * WIDTH + self.xs // side) * 2 + self.is_land
        joined = self.pairs[key[self.pairs[:, 0]] == key[self.pairs[:, 1]]]
        graph = coo_array((np.ones(len(joined)), joined.T), shape=(len(key), len(key)))
        count, numbers = connected_components(graph, directed=False)
        groups: list[list[int]] = [[] for _ in range(count)]
        for province, number in enumerate(numbers):
            groups[number].append(province)
        return groups

    def shore(self, province: int) -> int | None:
        """A neighbour of the other kind."""
        own = self.is_land[province]
        return next((other for other in self.neighbours[province] if self.is_land[other] != own), None)

    def place(self, province: int) -> str:
        return f"{self.xs[province] + 0.5:.2f};10.25;{HEIGHT - self.ys[province] - 0.5:.2f}"


def ids(provinces: Iterable[int]) -> str:
    return " ".join(str(province + 1) for province in provinces)


def definitions(world: Geography, colors: Ints) -> Iterator[str]:
    # hoi4-agent-tools 2.6.0 refuses to rewrite a map whose row 0 is land, as the game's is.
    yield "0;0;0;0;sea;false;ocean;0"
    for province, (red, green, blue) in enumerate(colors.tolist()):
        coastal = "false" if world.shore(province) is None else "true"
        rest = f"land;{coastal};plains;1" if world.is_land[province] else f"sea;{coastal};ocean;0"
        yield f"{province + 1};{red};{green};{blue};{rest}"


def buildings(world: Geography, states: list[list[int]]) -> Iterator[str]:
    for state, members in enumerate(states, 1):
        for nth, building in enumerate(STATE_BUILDINGS):
            yield f"{state};{building};{world.place(members[nth % len(members)])};1.57;0"
        for province in members:
            for building in ("bunker", "supply_node"):
                yield f"{state};{building};{world.place(province)};0.00;0"
            if (sea := world.shore(province)) is not None:
                yield f"{state};naval_base_spawn;{world.place(province)};-0.79;{sea + 1}"


def state_file(state: int, members: list[int]) -> str:
    return f"""state = {{
	id = {state}
	name = "STATE_{state}"
	manpower = {len(members) * 100_000}
	state_category = town
	resources = {{ steel = {state % 20} }}
	history = {{
		owner = A{state % 100:02}
		add_core_of = A{state % 100:02}
		victory_points = {{ {members[0] + 1} {state % 10 + 1} }}
		buildings = {{
			infrastructure = 3
			arms_factory = 2
		}}
	}}
	provinces = {{
		{ids(members)}
	}}
}}"""


def texts(world: Geography, times: int) -> Iterator[tuple[str, Iterable[str]]]:
    """The path and lines of each text file but the definitions."""
    state_side = round(STATE_SIDE / times**0.5)
    states = [group for group in world.groups(state_side) if world.is_land[group[0]]]
    regions = world.groups(state_side * REGION_SIDE // STATE_SIDE)
    yield "descriptor.mod", ['name = "Benchmark"', 'supported_version = "1.16.*"']
    yield "map/default.map", ['definitions = "definition.csv"', 'provinces = "provinces.bmp"']
    yield "map/continent.txt", ["continents = { europe }"]
    header = "From;To;Type;Through;start_x;start_y;stop_x;stop_y;adjacency_rule_name;Comment"
    yield "map/adjacencies.csv", [header, "-1;-1;;-1;-1;-1;-1;-1;;"]
    yield "map/buildings.txt", buildings(world, states)
    units = np.ndindex(len(world.is_land), UNITS_A_PROVINCE)
    yield "map/unitstacks.txt", (f"{at + 1};{kind};{world.place(at)};0.52;0.35" for at, kind in units)
    weather = [(number, world.place(members[0])) for number, members in enumerate(regions, 1)]
    yield "map/weatherpositions.txt", (f"{n};{at};{size}" for n, at in weather for size in ("small", "big"))
    yield "map/supply_nodes.txt", (f"1 {members[0] + 1}" for members in states)
    tracks = ([members[0], *(at for at in world.neighbours[members[0]] if at in members)] for members in states)
    yield "map/railways.txt", (f"1 2 {ids(track[:2])}" for track in tracks if len(track) > 1)
    names = ["\ufeffl_english:"]
    for state, members in enumerate(states, 1):
        yield f"history/states/{state}-State.txt", [state_file(state, members)]
        names.append(f' STATE_{state}:0 "Shire {state} East"')
        names.append(f' VICTORY_POINTS_{members[0] + 1}:0 "Town {state}"')
    for region, members in enumerate(regions, 1):
        fields = [f"\tid = {region}", f'\tname = "STRATEGICREGION_{region}"', f"\tprovinces = {{ {ids(members)} }}"]
        yield f"map/strategicregions/{region}-Region.txt", ["strategic_region = {", *fields, "}"]
        names.append(f' STRATEGICREGION_{region}:0 "Region {region}"')
    yield "localisation/english/map_l_english.yml", names


def make_mod(folder: Path, times: int) -> None:
    """Writes a mod with `times` as many provinces, states, regions and files as the game has."""
    cells = make_cells(times)
    world = Geography(cells)
    # Multiplying by an odd number gives each province a colour of its own.
    packed = np.arange(1, len(cells.is_land) + 1) * 0x9E3779
    colors = (packed[:, None] >> [16, 8, 0] & 0xFF).astype(np.int32)
    for path, lines in [("map/definition.csv", definitions(world, colors)), *texts(world, times)]:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text("\n".join(lines) + "\n", "utf-8")
    Image.fromarray(colors.astype(np.uint8)[cells.labels]).save(folder / "map/provinces.bmp")
