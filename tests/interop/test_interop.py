"""The official clients talk to real servers, bare and guarded, and the two are compared.

A client program reads a plan, `{server, mode, level, steps}`, and prints what it saw: `{modern,
capabilities, set_level, replies, logs, progress, complaints, token}`. `server` is a command, whose
stderr becomes the client's, or `{url, oauth}`.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from serving import EVERYTHING, Tap, certificates, free_port, serving

HERE = Path(__file__).parent
HUSH = os.environ["MCP_HUSH"]

# All made up. The last two are also in server.py.
EMAIL = "imogen.varga@larchfield.io"
SERVICE_KEY = "w3Hn8cLp" + "5TzQ1mRb6YdK9sVf2GxJ7uEa4NhC0oWi3PkM8tBz5LrD1qXy6FvS"
API_KEY = "c9Rw4mXe" + "7JpA2hUn6KsZ"
TOKEN = "ghp_" + "x7Kq2Zr9Vb4N" * 3
PASSWORD = "Tr4vel" + "Mug8Kettle"
CREDENTIALS = [SERVICE_KEY, API_KEY, TOKEN, PASSWORD]
SECRETS = [*CREDENTIALS, EMAIL]

URI = f"demo://resource/inbox/{EMAIL}?token={TOKEN}"

# server-everything answers straight after its last progress. When a TypeScript client reads both at
# once it handles the answer first and complains of the progress, with or without a sidecar.
LATE_PROGRESS = re.compile(r'unknown token: .*"progress":2,"total":2,"progressToken"')

CLIENTS = {
    "typescript1": (["node", "client.mjs", "v1"], "legacy"),
    "typescript2-initialize": (["node", "client.mjs", "v2"], "legacy"),
    "typescript2-discover": (["node", "client.mjs", "v2"], "auto"),
    "python-initialize": ([sys.executable, "client.py"], "legacy"),
    "python-discover": ([sys.executable, "client.py"], "auto"),
}


def call(name, **arguments):
    return ["call", {"name": name, "arguments": arguments}]


def careless(framework):
    return SimpleNamespace(
        command=[sys.executable, "server.py", framework],
        modern=True,
        good=[["list", {}], call("work", api_key=API_KEY, user=EMAIL)],
        bad=[
            call("refuse", api_key=API_KEY),
            call("crash", api_key=API_KEY),
            # Under 2026-07-28 an HTTP request with no credentials stands alone, so this one must name its secret too.
            ["read", {"uri": f"orders://open?api_key={API_KEY}"}],
        ],
        leaks={"logs": SECRETS, "progress": SECRETS, "errors": CREDENTIALS, "stderr": SECRETS},
    )


SERVERS = {
    "everything": SimpleNamespace(
        command=EVERYTHING,
        modern=False,
        good=[
            ["list", {}],
            ["subscribe", {"uri": URI}],
            call("echo", message=URI),
            call("get-tiny-image"),
            call("get-structured-content", location="Chicago"),
            call("get-env"),
            call("trigger-long-running-operation", duration=1, steps=2),
        ],
        bad=[call(TOKEN), ["read", {"uri": f"demo://missing?token={TOKEN}"}]],
        leaks={"logs": [EMAIL, TOKEN], "errors": [TOKEN]},
    ),
    "sdk": careless("sdk"),
    "fastmcp": careless("fastmcp"),
}


SERVERS["signed-in"] = careless("fastmcp")
SERVERS["signed-in"].good.append(call("whoami"))

ENV = {
    "SERVICE_API_KEY": SERVICE_KEY,
    "FASTMCP_CHECK_FOR_UPDATES": "off",
    "FASTMCP_SHOW_SERVER_BANNER": "false",
}

OPEN_SERVERS = ["everything", "sdk", "fastmcp"]
SCENARIOS = [
    *((way, client, server) for way in ("stdio", "http") for server in OPEN_SERVERS for client in CLIENTS),
    *(("sse", client, server) for server in OPEN_SERVERS for client in CLIENTS if CLIENTS[client][1] == "legacy"),
    ("https", "typescript2-discover", "sdk"),
    ("oauth", "typescript1", "signed-in"),
    ("oauth", "python-discover", "signed-in"),
]


def over_stdio(client, server, is_guarded):
    command, *args = [HUSH, "--", *server.command] if is_guarded else server.command
    return converse(client, server, {"command": command, "args": args, "env": ENV})


def over_http(way, client, server, is_guarded, folder):
    """For https, the bare server that is compared has no TLS: only the proxy is given the authority."""
    port, front = free_port(), free_port()
    command, env = [*server.command, "sse" if way == "sse" else "streamableHttp", str(port)], dict(ENV)
    if is_guarded:
        upstream = f"{'https' if way == 'https' else 'http'}://127.0.0.1:{port}"
        command = [HUSH, "proxy", "--listen", str(front), "--upstream", upstream, "--", *command]
        if way == "https":
            env["SSL_CERT_FILE"], env["HTTPS_FILE"] = certificates(folder)
    with Tap(front if is_guarded else port) as tap:
        if way == "oauth":
            env["PUBLIC_URL"] = tap.url
        with serving(command, env, tap.target) as console:
            url = f"{tap.url}/{'sse' if way == 'sse' else 'mcp'}"
            seen = converse(client, server, {"url": url, "oauth": way == "oauth"})
    # Successful results are the one place where the secrets belong.
    lines = tap.received().splitlines()
    seen.wire = "\n".join(line for line in lines if '"result":' not in line or '"isError":true' in line)
    seen.stderr = "".join(console)
    return seen


def converse(client, server, address):
    program, mode = CLIENTS[client]
    plan = {"server": address, "mode": mode, "level": "info", "steps": server.good + server.bad}
    run = subprocess.run(program, input=json.dumps(plan), cwd=HERE, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    seen = SimpleNamespace(**json.loads(run.stdout), stderr=run.stderr)
    if server is SERVERS["everything"]:
        seen.complaints = [text for text in seen.complaints if not LATE_PROGRESS.search(text)]
        seen.progress = seen.progress[:1]
        seen.logs = json.loads(re.sub(r"from session [^\"]+", "", json.dumps(seen.logs)))
    seen.results, seen.errors = seen.replies[: len(server.good)], seen.replies[len(server.good) :]
    return seen


@pytest.fixture(scope="module", params=SCENARIOS, ids="-".join)
def runs(request, tmp_path_factory):
    way, client, name = request.param
    server, folder = SERVERS[name], tmp_path_factory.mktemp(way)

    def run(is_guarded):
        if way == "stdio":
            return over_stdio(client, server, is_guarded)
        return over_http(way, client, server, is_guarded, folder)

    with ThreadPoolExecutor() as pool:
        bare, wrapped = pool.map(run, [False, True])
    return SimpleNamespace(way=way, server=server, mode=CLIENTS[client][1], bare=bare, wrapped=wrapped)


def shows(secret, value):
    """Whether ten characters of the secret in a row are there, even over a line break."""
    text = re.sub(r"\s", "", value if isinstance(value, str) else json.dumps(value))
    return any(secret[start : start + 10] in text for start in range(len(secret) - 9))


def failed(reply):
    return "error" in reply or reply.get("isError", False)


def only_masked(bare, wrapped):
    """Whether `wrapped` is `bare` with masks in place of some words."""
    pieces = re.split(r"\[REDACTED:[^]]+\]", json.dumps(wrapped))
    return re.fullmatch(r"\S+".join(map(re.escape, pieces)), json.dumps(bare)) is not None


def test_the_same_era_is_negotiated(runs):
    assert runs.bare.modern == runs.wrapped.modern == (runs.mode == "auto" and runs.server.modern)


def test_results_equal_the_bare_servers(runs):
    assert not any(map(failed, runs.bare.results))
    assert shows(TOKEN, runs.bare.results)
    assert runs.wrapped.results == runs.bare.results


def test_the_client_has_no_complaint(runs):
    assert runs.wrapped.complaints == []


def test_logging_is_declared_and_can_be_set(runs):
    assert runs.wrapped.capabilities == {"logging": {}, **runs.bare.capabilities}
    if not runs.wrapped.modern:
        assert runs.wrapped.set_level == {}


def test_secrets_leak_from_the_bare_server(runs):
    for channel, secrets in runs.server.leaks.items():
        for secret in secrets:
            assert shows(secret, getattr(runs.bare, channel)), (channel, secret)


@pytest.mark.parametrize("channel", ["logs", "progress", "errors", "stderr"])
def test_no_secret_passes(runs, channel):
    output = getattr(runs.wrapped, channel)
    for secret in SECRETS:
        assert not shows(secret, output), secret
    # An HTTP server's console also shows its session ids.
    if runs.way == "stdio" or channel != "stderr":
        assert ("[REDACTED:" in json.dumps(output)) == (channel in runs.server.leaks)


def test_no_secret_is_on_the_wire(runs):
    if runs.way == "stdio":
        pytest.skip("there is no wire")
    assert shows(TOKEN, runs.bare.wire)
    for secret in SECRETS:
        assert not shows(secret, runs.wrapped.wire), secret


def test_the_token_of_a_sign_in_is_masked(runs):
    if runs.way != "oauth":
        pytest.skip("there is no sign-in")
    for channel in ("logs", "stderr"):
        assert shows(runs.bare.token[-40:], getattr(runs.bare, channel))
        assert not shows(runs.wrapped.token[-40:], getattr(runs.wrapped, channel))


def test_logs_at_the_chosen_level_arrive_with_only_masks_changed(runs):
    assert only_masked([log for log in runs.bare.logs if log["level"] != "debug"], runs.wrapped.logs)


def test_progress_arrives_with_only_masks_changed(runs):
    assert runs.wrapped.progress
    assert only_masked(runs.bare.progress, runs.wrapped.progress)


def test_errors_arrive_with_only_masks_changed(runs):
    assert all(map(failed, runs.bare.errors))
    assert only_masked(runs.bare.errors, runs.wrapped.errors)
