"""The rows on the build engine alone: many steps and many files, with next to no work in each."""

from collections.abc import Iterator
from pathlib import Path

from .measure import Bench, Sample, agree, digest, fastest, in_turn, kept, timed
from .report import Growth, Row, within

STEPS = 10_000
FILES_A_FOLDER = 500

STEP_A_FILE = """
for _, path in ipairs(fs.glob("src/*/*.txt")) do
  step(path, { path }, function(source)
    out.write(source, fs.read(source))
  end)
end
"""
ONE_STEP = """
step("all", function()
  for _, path in ipairs(fs.glob("src/*/*.txt")) do
    out.write(path, fs.read(path))
  end
end)
"""


def project(bench: Bench, files: int) -> Path:
    """Small files, and three ways to copy them."""

    def make(folder: Path) -> None:
        paths = [f"src/{number // FILES_A_FOLDER}/{number}.txt" for number in range(files)]
        for path in paths:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(path)
        edges = (f"build ../ninja/{path}: copy {path}\n" for path in paths)
        (folder / "build.ninja").write_text(
            "builddir = ../ninja\nrule copy\n  command = cp $in $out\n" + "".join(edges)
        )
        (folder / "steps.lua").write_text(STEP_A_FILE)
        (folder / "files.lua").write_text(ONE_STEP)

    version = digest([], STEP_A_FILE, ONE_STEP, FILES_A_FOLDER)
    return kept(bench.work / f"copies-{files}-{version}" / "project", make)


def steps_row(bench: Bench) -> Iterator[Row]:
    sources, folder = project(bench, STEPS), bench.scratch("steps")

    def ours() -> Sample:
        return bench.build(sources / "steps.lua", folder)

    def ninja() -> Sample:
        return timed(["ninja"], sources)

    in_turn(2, ours, ninja)
    idle, theirs = in_turn(bench.runs, ours, ninja)
    agree("the work to do", {step["status"] for step in idle.answer["steps"]}, {"cached"})
    agree("the work to do", b"ninja: no work to do.\n", theirs.answer)
    agree("the copies", *(digest((top / "src").rglob("*")) for top in (folder / "out", sources.parent / "ninja")))
    yield Row(f"Nothing to do, {STEPS:,} steps", idle, "ninja, on the same graph", theirs, [within(1.2)])


def cold_and_idle(bench: Bench, recipe: str, files: int) -> tuple[Sample, Sample]:
    path, folder = project(bench, files) / recipe, bench.scratch("copies")
    cold = bench.build(path, folder)
    agree("the number of copies", len(cold.answer["outputs"]), files)
    return cold, fastest(bench.build(path, folder) for _ in range(bench.runs))


def tenfold(bench: Bench, recipe: str, files: int, what: str) -> Iterator[Growth]:
    usual, large = cold_and_idle(bench, recipe, files), cold_and_idle(bench, recipe, 10 * files)
    for case, before, after in zip(["cold", "nothing to do"], usual, large, strict=True):
        yield Growth(f"{files:,} to {10 * files:,} {what}, {case}", 10, before, after)


def more_steps(bench: Bench) -> Iterator[Growth]:
    return tenfold(bench, "steps.lua", 2_000, "steps")


def more_files(bench: Bench) -> Iterator[Growth]:
    return tenfold(bench, "files.lua", 2_000, "files in one step")
