"""One call of hoi4-agent-tools, by the Model Context Protocol. A call takes minutes, so it is saved."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from .measure import Bench, Failure, Sample, digest, kept


@dataclass(frozen=True)
class Call:
    """`folder` holds `mod` as the call left it, and the tool's storage in `home`."""

    sample: Sample
    version: str
    folder: Path
    # The day of a saved measurement; none if it was made just now.
    saved: str | None


def cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_mib(process: int) -> float:
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def measure(command: list[str], mod: Path, tool: str, arguments: dict[str, Any], folder: Path) -> None:
    """Calls a new server on a copy of the mod. The time runs from the request to the reply."""
    shutil.copytree(mod, folder / "mod")
    (folder / "home").mkdir()
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder / "home")}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder / "mod", env=environment, stdin=pipe, stdout=pipe, text=True) as server:

        def send(**message: object) -> None:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        def ask(method: str, **parameters: object) -> Any:
            send(id=method, method=method, params=parameters)
            for reply in map(json.loads, server.stdout or ()):
                if reply.get("id") == method and "result" in reply:
                    return reply["result"]
                if reply.get("id") == method:
                    raise Failure(f"hoi4-agent-tools refused `{method}`: {reply['error']}")
            raise Failure("hoi4-agent-tools ended without a reply")

        client = {"name": "bench", "version": "1"}
        greeting = ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
        send(method="notifications/initialized")
        started, spent = time.perf_counter(), cpu_seconds(server.pid)
        answer = ask("tools/call", name=tool, arguments=arguments).get("structuredContent", {})
        wall, cpu, mib = time.perf_counter() - started, cpu_seconds(server.pid) - spent, peak_mib(server.pid)
        server.terminate()
    if answer.get("status") != "ok":
        raise Failure(f"hoi4-agent-tools answered {answer.get('code')}: {str(answer.get('blockers'))[:500]}")
    sample = {"wall": wall, "cpu": cpu, "mib": mib, "answer": answer}
    record = {"version": greeting["serverInfo"]["version"], "day": str(date.today()), "sample": sample}
    (folder / "call.json").write_text(json.dumps(record))


def call(bench: Bench, mod: Path, tool: str, arguments: dict[str, Any]) -> Call:
    """Measures the call if the tool's command is given, and else reuses one on the same files."""
    folder = bench.work / "agent-tools" / digest(mod.rglob("*"), tool, arguments)
    if command := bench.agent_tools:
        shutil.rmtree(folder, ignore_errors=True)
        kept(folder, lambda draft: measure(command, mod, tool, arguments, draft))
    elif not folder.exists():
        raise Failure("no measurement of hoi4-agent-tools is saved for this mod; give --agent-tools")
    record = json.loads((folder / "call.json").read_text())
    return Call(Sample(**record["sample"]), record["version"], folder, None if command else record["day"])
