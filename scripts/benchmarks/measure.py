"""Timing a command, and keeping the inputs that took long to make."""

import hashlib
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

SCRIPTS = Path(__file__).resolve().parent.parent
PROJECT = SCRIPTS.parent


class Failure(Exception):
    """A side failed, or the two sides disagree."""


@dataclass(frozen=True)
class Sample:
    """One run. Work within a process has no `cpu` or `mib` of its own."""

    wall: float
    cpu: float | None = None
    mib: float | None = None
    answer: Any = None


def timed(command: Sequence[str | Path], cwd: Path | None = None, statuses: Iterable[int] = (0,)) -> Sample:
    """Runs a command. Its answer is its standard output."""
    # A child of this process would be charged with this process's memory.
    with NamedTemporaryFile("r") as usage:
        started = time.perf_counter()
        done = subprocess.run(
            ["time", "-qf", "%U %S %M", "-o", usage.name, *command], cwd=cwd, capture_output=True, check=False
        )
        wall = time.perf_counter() - started
        user, system, kib = map(float, usage.read().split())
    if done.returncode not in statuses:
        raise Failure(f"`{' '.join(map(str, command))}` failed: {done.stderr.decode(errors='replace')[-1000:]}")
    return Sample(wall, user + system, kib / 1024, done.stdout)


def baseline(name: str, *arguments: str | Path) -> Sample:
    """Runs one of `baselines.py` in a process of its own. Its time leaves out Python's start and imports."""
    process = timed([sys.executable, "-m", "benchmarks.baselines", name, *arguments], SCRIPTS)
    seconds, answer = json.loads(process.answer)
    return Sample(seconds, None, process.mib, answer)


def fastest(samples: Iterable[Sample]) -> Sample:
    return min(samples, key=lambda sample: sample.wall)


def in_turn(runs: int, *sides: Callable[[], Sample]) -> list[Sample]:
    """The best run of each side. They take turns, so that a busy moment does not fall on one alone."""
    rounds = [[side() for side in sides] for _ in range(runs)]
    return [fastest(samples) for samples in zip(*rounds, strict=True)]


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Failure(f"the two sides disagree on {what}: {str(ours)[:200]} and {str(theirs)[:200]}")


def digest(files: Iterable[Path], *more: object) -> str:
    """Of some files' names and contents, and of anything else that counts."""
    hasher = hashlib.sha256(repr(more).encode())
    for file in sorted(filter(Path.is_file, files)):
        hasher.update(file.name.encode() + hashlib.sha256(file.read_bytes()).digest())
    return hasher.hexdigest()[:16]


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def kept(folder: Path, make: Callable[[Path], None]) -> Path:
    """A folder that `make` fills, unless an earlier run has."""
    if not folder.exists():
        draft = emptied(folder.with_name(folder.name + ".draft"))
        make(draft)
        draft.rename(folder)
    return folder


@dataclass(frozen=True)
class Bench:
    """What the command line chose."""

    binary: Path
    work: Path
    runs: int
    mod: Path | None
    real_mod: Path | None
    kernels: Path | None
    agent_tools: list[str] | None

    def run(self, *arguments: str | Path, statuses: Iterable[int] = (0,)) -> Sample:
        """Runs icbm-run. Its answer is its JSON."""
        sample = timed([self.binary, *arguments, "--json"], statuses=statuses)
        return Sample(sample.wall, sample.cpu, sample.mib, json.loads(sample.answer))

    def build(self, recipe: Path, folder: Path, *flags: str) -> Sample:
        """Builds a recipe, with its outputs and its cache in `folder`."""
        cache: list[str | Path] = [] if "--no-cache" in flags else ["--cache", folder / "cache"]
        return self.run(recipe, "--out", folder / "out", *cache, *flags)

    @property
    def slow_runs(self) -> int:
        return min(self.runs, 2)

    def scratch(self, name: str) -> Path:
        """An empty folder."""
        return emptied(self.work / "scratch" / name)
