"""Opens the pictures of the built starter in `mod` with Pillow, and compares them with its sources in `SRC`."""

from pathlib import Path

from PIL import Image

WHOLE, HALF = (768, 512), (384, 256)
EXPECTED = {
    "provinces.bmp": ("RGB", WHOLE),
    "heightmap.bmp": ("L", WHOLE),
    "terrain.bmp": ("P", WHOLE),
    "rivers.bmp": ("P", WHOLE),
    "trees.bmp": ("P", (96, 64)),
    "world_normal.bmp": ("RGB", HALF),
    "atlas0.dds": ("RGBA", (128, 128)),
    "atlas_normal0.dds": ("RGBA", (128, 128)),
    "reflection.dds": ("RGBA", (256, 256)),
    **{f"colormap_{name}.dds": ("RGBA", HALF) for name in ("winter", "spring", "summer", "autumn", "water")},
}
SEA, PEAK, DESERT = (5, 5), (225, 168), (320, 365)

pictures = {path.name: Image.open(path) for path in Path("mod/map").rglob("*") if path.suffix in (".bmp", ".dds")}
assert {name: (picture.mode, picture.size) for name, picture in pictures.items()} == EXPECTED, pictures


def at(name, place):
    picture = pictures[name]
    return picture.getpixel((place[0] * picture.width // WHOLE[0], place[1] * picture.height // WHOLE[1]))


assert pictures["provinces.bmp"].tobytes() == Image.open("SRC/provinces.png").convert("RGB").tobytes()
levels = pictures["heightmap.bmp"].tobytes()
assert levels == Image.open("SRC/heights.png").tobytes()
for level, ground, river in zip(levels, pictures["terrain.bmp"].tobytes(), pictures["rivers.bmp"].tobytes()):
    assert (ground in (15, 17)) == (level < 94) and (river <= 11 or river == (254 if level < 94 else 255))
assert pictures["terrain.bmp"].getpalette()[45:48] == [8, 31, 130] and pictures["rivers.bmp"].getpalette()[:3] == [0, 255, 0]
assert at("trees.bmp", SEA) == 0 and 6 in pictures["trees.bmp"].tobytes()

# Red is high on slopes that face east, and green on those that face north.
assert at("world_normal.bmp", SEA) == (128, 128, 255)
for x in range(180, 300, 2):
    for y in range(120, 300, 2):
        red, green, _ = at("world_normal.bmp", (x, y))
        east = at("heightmap.bmp", (x + 2, y)) - at("heightmap.bmp", (x - 1, y))
        south = at("heightmap.bmp", (x, y + 2)) - at("heightmap.bmp", (x, y - 1))
        assert abs(east) < 9 or (red < 128) == (east > 0), (x, y)
        assert abs(south) < 9 or (green > 128) == (south > 0), (x, y)

# The sea is at level 45 there: three eighths of the way from (8, 38, 60) at 30 to (10, 58, 80) at 70.
assert at("colormap_water.dds", SEA) == (9, 46, 68, 255)
assert min(at("colormap_winter.dds", PEAK)) > 170
for season in ("spring", "summer", "autumn"):
    red, green, blue, alpha = at(f"colormap_{season}.dds", DESERT)
    assert red > green > blue and alpha == 255
red, green, blue, _ = pictures["atlas0.dds"].getpixel((16, 16))
assert green > red > blue, "the first tile is grass"
assert pictures["atlas_normal0.dds"].getpixel((16, 16))[2] > 220
cube = Path("mod/map/terrain/reflection.dds").read_bytes()
assert cube[112:116] == b"\0\xfe\0\0" and len(cube) == 128 + 6 * 16 * (4096 + 1024 + 256 + 64 + 16 + 4 + 3)
red, _, blue, _ = pictures["reflection.dds"].resize((1, 1)).getpixel((0, 0))
assert blue > red + 30
assert [Image.open(path).size for path in Path("mod/gfx/flags").iterdir()] == [(128, 128)] * 6
