"""Runs the official conformance suite against two servers, bare and through the proxy.

    MCP_HUSH=$PWD/target/release/mcp-hush tests/interop/.venv/bin/python tests/interop/conformance.py

It needs Node.js 22 and what `tests/interop/run` installs. It fails if a check passes only bare.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from serving import EVERYTHING, free_port, serving

HUSH = os.environ["MCP_HUSH"]
SDK = [sys.executable, "conformance_server.py"]
RUNS = [
    ("server-everything", [*EVERYTHING, "streamableHttp"], "0.1.16", "2025-11-25"),
    ("Python SDK", SDK, "0.1.16", "2025-11-25"),
    ("Python SDK", SDK, "0.2.0-alpha.12", "2026-07-28"),
]


def outcomes(server: list[str], suite: str, revision: str, is_guarded: bool) -> dict[str, Counter[str]]:
    """For each status, such as SUCCESS, the checks that ended so."""
    port = front = free_port()
    command = [*server, str(port)]
    if is_guarded:
        front = free_port()
        command = [HUSH, "proxy", "--listen", str(front), "--upstream", f"http://127.0.0.1:{port}", "--", *command]
    found: dict[str, Counter[str]] = {"SUCCESS": Counter(), "FAILURE": Counter()}
    with serving(command, {}, front), tempfile.TemporaryDirectory() as folder:
        options = ["--url", f"http://127.0.0.1:{front}/mcp", "--suite", "all", "--spec-version", revision, "-o", folder]
        subprocess.run(["npx", "--yes", f"@modelcontextprotocol/conformance@{suite}", "server", *options], capture_output=True)
        for file in Path(folder).glob("*/checks.json"):
            scenario = re.sub(r"-\d{4}-\d\d-\d\dT.*", "", file.parent.name)
            for check in json.loads(file.read_text()):
                found.setdefault(check["status"], Counter())[f"{scenario}: {check['id']}"] += 1
    assert found["SUCCESS"], "the suite didn't run"
    return found


def score(found: dict[str, Counter[str]]) -> str:
    return f"{found['SUCCESS'].total()}/{found['SUCCESS'].total() + found['FAILURE'].total()}"


lost: list[str] = []
print("| Server | Suite | Revision | Bare | Through the proxy |\n|---|---|---|--:|--:|")
for name, server, suite, revision in RUNS:
    bare, guarded = (outcomes(server, suite, revision, is_guarded) for is_guarded in (False, True))
    print(f"| {name} | {suite} | {revision} | {score(bare)} | {score(guarded)} |", flush=True)
    lost += (f"{name}, {check}" for check in bare["SUCCESS"] - guarded["SUCCESS"])
sys.exit("\n".join(["These pass only bare:", *lost]) if lost else 0)
