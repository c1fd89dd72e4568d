#!/usr/bin/env python3
"""Builds recipes/fantasy.lua for many seeds and sizes, and checks the three mods of each.

    pip install numpy pillow scipy
    scripts/world_seeds.py target/release/icbm-run [--seeds 50] [--first 1]

The exit status is 1 if a build fails, `check` finds an error, or a guarantee is broken.
"""

import argparse
import collections
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import world_guarantees

RECIPE = Path(__file__).resolve().parent.parent / "recipes" / "fantasy.lua"
# The lengths have no factor in common, so that the seeds meet them in ever new combinations.
SIZES = [
    (512, 256), (768, 512), (256, 256), (1024, 512), (512, 512), (512, 768), (768, 256),
    (512, 256), (1024, 256), (768, 512), (256, 512), (512, 512), (2048, 1024),
]
COVERAGES = [0.35, 0.2, 0.5, 0.3, 0.65, 0.1, 0.8]
CONTINENTS = [3, 1, 5, 2, 8]
COUNTRIES = [4, 2, 12]
PIXELS_A_COUNTRY = 4000


def settings_of(seed: int) -> dict[str, float]:
    (width, height), coverage = SIZES[seed % len(SIZES)], COVERAGES[seed % len(COVERAGES)]
    room = max(1, int(width * height * coverage) // PIXELS_A_COUNTRY)
    return {
        "seed": seed, "width": width, "height": height, "land": coverage,
        "continents": CONTINENTS[seed % len(CONTINENTS)],
        "countries": min(room, COUNTRIES[seed % len(COUNTRIES)]),
    }


def findings(binary: Path, *arguments: str | Path) -> list[dict[str, Any]]:
    run = subprocess.run([binary, *arguments, "--json"], capture_output=True, check=False)
    if not run.stdout:
        return [{"severity": "error", "code": "CRASH", "message": run.stderr.decode()[-500:]}]
    return list(json.loads(run.stdout)["diagnostics"])


def try_seed(binary: Path, settings: dict[str, float], warnings: collections.Counter[str]) -> list[str]:
    """What is wrong with one world's mods."""
    with tempfile.TemporaryDirectory() as folder:
        out, cache = Path(folder, "out"), Path(folder, "cache")
        options = [f"--set={name}={value}" for name, value in settings.items()]
        found = findings(binary, RECIPE, "--out", out, "--cache", cache, *options)
        broken = []
        if all(finding["severity"] != "error" for finding in found):
            found = findings(binary, "check", out / "icbm")
            for game in ("eu4", "hoi4"):
                found += findings(binary, "check", out / game, "--references")
            broken = world_guarantees.faults(out / "hoi4", settings["land"])
    warnings.update({finding["code"] for finding in found if finding["severity"] == "warning"})
    return broken + [f"{own['code']}: {own['message']}" for own in found if own["severity"] == "error"]


def main() -> int:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("binary", type=Path)
    parser.add_argument("--seeds", type=int, default=50)
    parser.add_argument("--first", type=int, default=1)
    arguments = parser.parse_args()
    warnings: collections.Counter[str] = collections.Counter()
    failed = 0
    for seed in range(arguments.first, arguments.first + arguments.seeds):
        settings, start = settings_of(seed), time.monotonic()
        faults = try_seed(arguments.binary, settings, warnings)
        failed += bool(faults)
        asked = " ".join(f"{name}={value}" for name, value in settings.items())
        print(f"{'FAIL' if faults else 'ok  '} {asked} ({time.monotonic() - start:.1f} s)", flush=True)
        print("".join(f"     {fault}\n" for fault in faults[:5]), end="")
    print(f"{arguments.seeds - failed} of {arguments.seeds} worlds are sound.")
    for code, count in sorted(warnings.items()):
        print(f"Worlds with the warning {code}: {count}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
