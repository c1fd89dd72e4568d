"""Rows, their targets, and the Markdown tables of docs/contributing/performance.md."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from .measure import Sample


@dataclass(frozen=True)
class Target:
    """`judge` takes our sample and theirs, and gives the measured figure, if it has one, and whether that is enough."""

    text: str
    judge: Callable[[Sample, Sample], tuple[str | None, bool]]


@dataclass(frozen=True)
class Row:
    work: str
    ours: Sample
    beside: str
    theirs: Sample
    targets: list[Target]
    note: str | None = None


@dataclass(frozen=True)
class Growth:
    """The same work at its usual size, and `times` as large."""

    work: str
    times: float
    usual: Sample
    large: Sample


def figure(value: float) -> str:
    """To about three digits."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def faster(times: float) -> Target:
    def judge(ours: Sample, theirs: Sample) -> tuple[str, bool]:
        return f"{figure(theirs.wall / ours.wall)}× its speed", theirs.wall / ours.wall >= times

    return Target("faster" if times == 1 else f"{times:g}× its speed", judge)


def within(times: float) -> Target:
    def judge(ours: Sample, theirs: Sample) -> tuple[str, bool]:
        return f"{figure(ours.wall / theirs.wall)}× its time", ours.wall / theirs.wall <= times

    return Target(f"within {times:g}×", judge)


def time_share(percent: float, or_seconds: float = 0) -> Target:
    def judge(ours: Sample, theirs: Sample) -> tuple[str, bool]:
        share = 100 * ours.wall / theirs.wall
        return f"{figure(share)}% of its time", share < percent or ours.wall < or_seconds

    return Target(f"under {percent:g}%" + (f" or {or_seconds * 1000:g} ms" if or_seconds else ""), judge)


def time_under(seconds: float) -> Target:
    return Target(f"under {seconds * 1000:.0f} ms", lambda ours, _: (None, ours.wall < seconds))


def memory_share(parts: int) -> Target:
    def judge(ours: Sample, theirs: Sample) -> tuple[str, bool]:
        assert ours.mib and theirs.mib
        return f"1/{theirs.mib / ours.mib:.1f} of its memory", theirs.mib / ours.mib >= parts

    return Target(f"1/{parts} of its memory", judge)


def memory_under(mib: int) -> Target:
    return Target(f"under {mib:,} MiB", lambda ours, _: (None, ours.mib is not None and ours.mib < mib))


def cost(sample: Sample) -> str:
    time = f"{figure(sample.wall)} s" if sample.wall >= 1 else f"{figure(sample.wall * 1000)} ms"
    return time if sample.mib is None else f"{time}, {sample.mib:,.0f} MiB"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    rule = "|" + "---|" * len(header)
    first, *rest = (f"| {' | '.join(cells)} |" for cells in (header, *lines))
    return "\n".join([first, rule, *rest])


def row_cells(row: Row) -> list[str]:
    results = [(target.text, *target.judge(row.ours, row.theirs)) for target in row.targets]
    ratios = ", ".join(measured for _, measured, _ in results if measured)
    verdicts = "; ".join(f"{text}: {'met' if is_met else '**missed**'}" for text, _, is_met in results)
    return [row.work, cost(row.ours), row.beside, cost(row.theirs), ratios, verdicts]


def growth_cells(growth: Growth) -> list[str]:
    usual, large = growth.usual, growth.large
    pairs = [(usual.wall, large.wall), (usual.cpu, large.cpu), (usual.mib, large.mib)]
    ratios = [f"{after / before:.1f}×" if before and after else "" for before, after in pairs]
    return [growth.work, cost(usual), cost(large), f"{growth.times:.1f}×", *ratios]


def tables(results: Sequence[Row | Growth]) -> str:
    rows = [result for result in results if isinstance(result, Row)]
    growths = [result for result in results if isinstance(result, Growth)]
    parts = []
    if rows:
        parts.append(table(["Work", "icbm-run", "Beside", "That", "Ratio", "Target"], map(row_cells, rows)))
    parts.extend(dict.fromkeys(row.note for row in rows if row.note))
    if growths:
        parts.append(table(["Growth", "Usual", "Large", "Job", "Time", "CPU", "Memory"], map(growth_cells, growths)))
    return "\n\n".join(parts)
