"""The command line of `scripts/bench`."""

import argparse
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from . import earth, editor, engine, growth, hoi4, kernels, teams, world
from .measure import PROJECT, Bench, Failure
from .report import Growth, Row, tables

Job = Callable[[Bench], Iterator[Row | Growth]]

ROWS: dict[str, Job] = {
    "inspect": hoi4.inspect_row,
    "lookup": hoi4.lookup_row,
    "split": hoi4.split_row,
    "splits": hoi4.splits_row,
    "diff": teams.diff_row,
    "merge": teams.merge_row,
    "editor": editor.rows,
    "check": hoi4.check_row,
    "world": hoi4.world_row,
    "recipe": world.rows,
    "scan": kernels.scan_row,
    "parse": kernels.parse_row,
    "trace": kernels.trace_row,
    "rasterize": kernels.rasterize_row,
    "steps": engine.steps_row,
    "earth": earth.rows,
}
GROWTH: dict[str, Job] = {
    "more-provinces": growth.provinces,
    "more-versions": teams.more_provinces,
    "more-locked": world.more_provinces,
    "more-cities": growth.cities,
    "more-borders": growth.borders,
    "more-steps": engine.more_steps,
    "more-files": engine.more_files,
    "more-pixels": growth.pixels,
}
JOBS = ROWS | GROWTH
GROUPS = {"table": list(ROWS), "growth": list(GROWTH)}


def resolved(text: str) -> Path:
    return Path(text).resolve()


def parser() -> argparse.ArgumentParser:
    description = "Runs icbm-run beside its peers, confirms that they agree, and prints Markdown tables."
    command = argparse.ArgumentParser("scripts/bench", description=description)
    add = command.add_argument
    add("binary", type=resolved, help="a release build of icbm-run")
    groups = "; ".join(f"`{group}` is {', '.join(names)}" for group, names in GROUPS.items())
    add("rows", nargs="*", default=["table"], help=f"what to measure, by default `table`. {groups}")
    add("--runs", type=int, default=5, help="the best of so many counts (5); slow rows run at most twice")
    add("--work", type=resolved, default=PROJECT / "target/bench", help="keeps inputs and saved measurements")
    add("--mod", type=resolved, help="a HOI4 mod with a whole map, in place of the made one")
    add("--real-mod", type=resolved, help="the same, for the rows check, scan and parse only")
    add("--kernels", type=resolved, help="a build of benches/kernels.rs; by default the newest beside the binary")
    tools = "starts hoi4-agent-tools; without it, the last measurement of the same files is reused"
    add("--agent-tools", type=shlex.split, metavar="COMMAND", help=tools)
    return command


def main() -> int:
    command = parser()
    settings = vars(command.parse_intermixed_args())
    names = [name for asked in settings.pop("rows") for name in GROUPS.get(asked, [asked])]
    bench = Bench(**settings)
    if unknown := [name for name in names if name not in JOBS]:
        command.error(f"there is no row `{unknown[0]}`; see --help")
    if not bench.binary.is_file() or bench.runs < 1:
        command.error("give a built icbm-run, and at least one run")
    if not shutil.which("time"):
        command.error("GNU time measures the memory: `apt-get install time`")
    results: list[Row | Growth] = []
    status = 0
    for name in names:
        started = time.perf_counter()
        try:
            results.extend(JOBS[name](bench))
            print(f"{name}: measured in {time.perf_counter() - started:.0f} s", file=sys.stderr)
        except (Failure, OSError) as failure:
            print(f"{name}: {failure}", file=sys.stderr)
            status = 1
    shutil.rmtree(bench.work / "scratch", ignore_errors=True)
    print(tables(results))
    return status


sys.exit(main())
