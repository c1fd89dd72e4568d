#!/usr/bin/env python3
"""Remakes src/view/fonts from the Lato fonts (Debian: fonts-lato). Needs `pip install fonttools`.

The subsets keep Latin, Greek and Cyrillic letters. They are renamed, as the licence asks.
"""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

RANGES = [(0x20, 0x7E), (0xA0, 0x17F), (0x218, 0x21B), (0x386, 0x3CE), (0x400, 0x45F),
          (0x490, 0x491), (0x2013, 0x2019)]
COPYRIGHT, FAMILY = 0, 1

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("lato", type=Path, help="the folder that holds Lato-Semibold.ttf")
folder = parser.parse_args().lato
for weight in ["Semibold", "Heavy"]:
    font = TTFont(folder / f"Lato-{weight}.ttf", recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(
        hinting=False, layout_features=[], notdef_outline=True, name_IDs=[COPYRIGHT]))
    subsetter.populate(unicodes=[code for first, last in RANGES for code in range(first, last + 1)])
    subsetter.subset(font)
    font["name"].setName("Map Label", FAMILY, 3, 1, 0x409)
    font.save(Path(__file__).parent.parent / f"src/view/fonts/label-{weight.lower()}.ttf")
