"""The rows on the map editor, which is worked by mouse events in a headless Chromium."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from . import hoi4, teams
from .measure import Bench, Failure, Sample, agree, fastest
from .report import Row, time_under

FLAGS = (
    "--headless --no-first-run --disable-background-networking --disable-component-update --disable-sync "
    "--remote-debugging-pipe --window-size=1400,900"
)
IS_IDLE = "document.getElementById('map')?.ariaBusy == 'false' && document.body.ariaBusy != 'true'"
# Milliseconds from the release of the mouse until the answer has been worked into the page.
STOPWATCH = """window.took = new Promise((done) => addEventListener('pointerup', ({ timeStamp }) =>
  document.addEventListener('answered', () => done(performance.now() - timeStamp), { once: true }),
  { once: true, capture: true })), 0"""
FRAME_SECONDS = 1 / 60

Spot = tuple[float, float]


class Page:
    """A tab of Chromium, driven over its debugging pipe."""

    def __init__(self, browser: "subprocess.Popen[bytes]") -> None:
        self.browser, self.calls, self.unread = browser, 0, b""
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        self.call("Performance.enable", timeDomain="threadTicks")

    def call(self, method: str, **parameters: Any) -> Any:
        assert self.browser.stdin and self.browser.stdout
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": parameters, **self.session}
        os.write(self.browser.stdin.fileno(), json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                if not (more := os.read(self.browser.stdout.fileno(), 1 << 16)):
                    raise Failure("Chromium has quit")
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            if (reply := json.loads(text)).get("id") == self.calls:
                return reply.get("result", {})

    def value(self, code: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=code, awaitPromise=True, returnByValue=True)
        return reply.get("result", {}).get("value")

    def settle(self) -> None:
        for _ in range(600):
            time.sleep(0.2)
            if self.value(IS_IDLE):
                return
        raise Failure("the editor's page does not come to rest")

    def middle(self, selector: str) -> Spot:
        box = self.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def drag(self, *spots: Spot) -> None:
        moves = [("mouseMoved", spot) for spot in spots[1:]]
        for kind, (x, y) in [("mousePressed", spots[0]), *moves, ("mouseReleased", spots[-1])]:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, selector: str) -> None:
        self.drag(self.middle(selector))
        self.settle()

    def busy_seconds(self) -> float:
        metrics = self.call("Performance.getMetrics")["metrics"]
        return float(next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration"))


@contextmanager
def editing(bench: Bench, mod: Path) -> Iterator[Page]:
    """The editor on a copy of a mod, zoomed in on its first victory point."""
    if not (chromium := shutil.which("chromium")):
        raise Failure("this row needs `chromium` on PATH")
    folder, pipe = bench.scratch("editor"), subprocess.PIPE
    serve: list[str | Path] = [bench.binary, "edit", teams.copy(mod, folder / "mod"), "--no-discover", "--json"]
    flags = [*FLAGS.split(), f"--user-data-dir={folder / 'profile'}", *(["--no-sandbox"] if os.getuid() == 0 else [])]
    browse = ["sh", "-c", 'exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', chromium, *flags]
    with subprocess.Popen(serve, stdout=pipe) as server, subprocess.Popen(browse, stdin=pipe, stdout=pipe) as browser:
        try:
            assert server.stdout
            page, reply = Page(browser), json.loads(server.stdout.readline())
            if not reply["ok"]:
                raise Failure(f"the editor does not start: {reply['diagnostics']}")
            page.call("Page.navigate", url=reply["url"])
            page.settle()
            data = "JSON.parse(document.getElementById('data').textContent)"
            x, y = page.value(f"{data}.overlays.find((overlay) => overlay.name == 'Victory points').points[0]")
            page.value(f"location.hash = 'view={x},{y},4&show=Names'")
            page.settle()
            yield page
        finally:
            server.kill()


def selection(page: Page) -> Sample:
    """The processor time of the page's main thread for a click that selects a province."""
    page.press("#tools [name=select]")
    spot, before = page.middle("#map"), page.busy_seconds()
    page.drag(spot)
    page.value("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    seconds = page.busy_seconds() - before
    agree("the selection", page.value("document.querySelector('#actions strong').textContent"), "1 province")
    page.press("#actions .plain")
    return Sample(seconds)


def edit(page: Page, tool: str) -> Sample:
    """A drag with a tool, which is then undone."""
    page.press(f"#tools [name={tool}]")
    x, y = page.middle("#map")
    page.value(STOPWATCH)
    page.drag((x, y), (x + 160, y + 40), (x + 300, y - 90))
    seconds = page.value("took") / 1000
    if refusal := page.value("document.querySelector('#refusal:not([hidden])')?.textContent"):
        raise Failure(f"the tool `{tool}` was refused: {refusal}")
    page.press("#undo")
    return Sample(seconds)


def rows(bench: Bench) -> Iterator[Row]:
    mod = hoi4.chosen_mod(bench)
    whole, beside = hoi4.rewrite(bench, mod, hoi4.split_operation(mod)), teams.BESIDE
    with editing(bench, mod) as page:
        ours = fastest(selection(page) for _ in range(bench.runs))
        yield Row("Map editor: a selection, drawn", ours, beside, whole, [time_under(FRAME_SECONDS)])
        for tool, work in [("state", "provinces dragged to a state"), ("brush", "a brush stroke")]:
            ours = fastest(edit(page, tool) for _ in range(bench.runs))
            yield Row(f"Map editor: {work}, checked", ours, beside, whole, [time_under(0.2)])
