"""Installs the packages in the folder $DIST as a user without Rust would, and runs each.

Every test runs through the plain binary too, so a package must behave as that does.
"""

import json
import os
import shutil
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pytest

DIST = Path(os.environ["DIST"]).resolve()
ROOT = Path(__file__).resolve().parent.parent
INTEROP = ROOT / "tests" / "interop"
IS_WINDOWS = sys.platform == "win32"
PATIENCE = 30
RUST = ("cargo", "rustc", "rustup")

unix = pytest.mark.skipif(IS_WINDOWS, reason="Windows has no signals")

# Says what happens to it, on stdout as frames. The end of its input makes it exit with 5.
SERVER = """
import json, os, signal, sys
def say(result):
    os.write(1, json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"it": result}}).encode() + b"\\n")
for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGUSR1"):
    if hasattr(signal, name):
        signal.signal(getattr(signal, name), lambda number, _: say(number))
say([os.getpid(), *sys.argv[1:]])
for line in sys.stdin:
    exec(json.loads(line)["method"])
say("end")
sys.exit(5)
"""


def one(pattern):
    (file,) = DIST.glob(pattern)
    return file


@pytest.fixture(scope="session", autouse=True)
def no_rust(tmp_path_factory):
    def without_rust(folder):
        if not any(shutil.which(tool, path=folder) for tool in RUST):
            return folder
        others = tmp_path_factory.mktemp("path")
        for program in Path(folder).iterdir():
            if not program.name.startswith(RUST):
                (others / program.name).symlink_to(program)
        return str(others)

    os.environ["PATH"] = os.pathsep.join(map(without_rust, os.get_exec_path()))


def from_archive(home):
    shutil.unpack_archive(one("mcp-hush-v*"), home)
    return next(home.iterdir())


def from_wheel(home):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    pip = [sys.executable, "-m", "pip", "--python", home]
    subprocess.run([*pip, "install", "--quiet", "--no-index", one("*.whl")], check=True)
    return home / ("Scripts" if IS_WINDOWS else "bin")


def npm_install(home, *args):
    (home / "package.json").write_text("{}")
    # With an empty cache, offline: whatever had to be downloaded would be missing.
    npm = [shutil.which("npm"), "install", "--offline", "--cache", home / "cache", "--no-audit", "--no-fund"]
    subprocess.run([*npm, *args], cwd=home, check=True)
    return home / "node_modules" / ".bin"


INSTALLS = {
    "binary": from_archive,
    "wheel": from_wheel,
    "npm": lambda home: npm_install(home, *DIST.glob("*.tgz")),
    "npm without scripts": lambda home: npm_install(home, "--ignore-scripts", *DIST.glob("*.tgz")),
}


@pytest.fixture(scope="session", params=INSTALLS)
def hush(request, tmp_path_factory):
    return shutil.which("mcp-hush", path=INSTALLS[request.param](tmp_path_factory.mktemp("install")))


class Client:
    def __init__(self, command, home):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=home, start_new_session=True, **pipes)

    def hear(self):
        return json.loads(self.process.stdout.readline())["result"]["it"]

    def order(self, code):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", "method": code}).encode() + b"\n")
        self.process.stdin.flush()

    def finish(self):
        self.process.stdin.close()
        return self.hear(), self.process.wait(PATIENCE)


@pytest.fixture
def start(hush, tmp_path):
    (tmp_path / "server.py").write_text(SERVER)
    clients = []

    def start(*args, under=()):
        clients.append(client := Client([*under, hush, "--", sys.executable, "-IS", "server.py", *args], tmp_path))
        client.server, *client.args = client.hear()
        return client

    yield start
    for client in clients:
        with client.process:
            client.process.kill()


def wait_for_exit(pid):
    deadline = time.monotonic() + PATIENCE
    state = ["ps", "-o", "stat=", "-p", str(pid)]
    while subprocess.run(state, capture_output=True, text=True).stdout.strip()[:1] not in ("", "Z"):
        assert time.monotonic() < deadline, "the server lives on"
        time.sleep(0.05)


def test_the_official_client_reaches_a_real_server_and_sees_no_address(hush, tmp_path):
    server = ["node", str(INTEROP / "node_modules/@modelcontextprotocol/server-everything/dist/index.js")]
    plan = {
        "server": {"command": hush, "args": ["--", *server], "cwd": str(tmp_path), "stderr": "ignore"},
        "level": "debug",
        "steps": [
            ["subscribe", {"uri": "demo://people/ada@example.org"}],
            ["call", {"name": "echo", "arguments": {"message": "ada@example.org"}}],
        ],
    }
    client = ["node", INTEROP / "client.mjs", "v1"]
    seen = json.loads(subprocess.check_output(client, input=json.dumps(plan).encode(), timeout=PATIENCE))
    assert "ada@example.org" in seen["replies"][1]["content"][0]["text"]
    logs = json.dumps(seen["logs"])
    assert "[REDACTED:email]" in logs and "ada@" not in logs


def test_arguments_and_the_end_of_input_reach_the_server(start):
    client = start("two words", "", "--version")
    assert client.args == ["two words", "", "--version"]
    assert client.finish() == ("end", 5)


@pytest.mark.parametrize("status", [0, 1, 77])
def test_the_exit_status_is_the_servers(start, status):
    client = start()
    client.order(f"os._exit({status})")
    assert client.process.wait(PATIENCE) == status


@unix
def test_a_killed_server_shows_in_the_status(start):
    client = start()
    os.kill(client.server, signal.SIGKILL)
    assert client.process.wait(PATIENCE) == 128 + signal.SIGKILL


@unix
def test_a_server_may_close_its_stdout_and_live_on(start):
    client = start()
    client.order("os.close(1)")
    assert client.process.stdout.read() == b""
    assert client.process.poll() is None


@unix
@pytest.mark.parametrize("send", ["kill", "killpg"])
def test_each_signal_arrives_once(start, send):
    client = start()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1):
        getattr(os, send)(client.process.pid, number)
        assert client.hear() == number
        time.sleep(0.3)
    assert client.finish() == ("end", 5)


@unix
@pytest.mark.parametrize("victim", ["mcp-hush", "client"])
def test_a_server_does_not_outlive_a_killed(start, victim):
    parent = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    client = start(under=parent if victim == "client" else ())
    client.process.kill()
    wait_for_exit(client.server)


@pytest.mark.parametrize("package", sorted(DIST.iterdir()), ids=lambda package: package.name)
def test_a_package_holds_the_licences_and_the_word_lists_notice(package, tmp_path):
    shutil.unpack_archive(package, tmp_path, "zip" if package.suffix == ".whl" else None)
    held = {file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    for notice in ("LICENSE-APACHE", "LICENSE-MIT", "crates/detect/lexicon/README.md"):
        assert (ROOT / notice).read_bytes() in held, notice


def test_the_launcher_names_a_missing_platform_package(tmp_path):
    hush = shutil.which("mcp-hush", path=npm_install(tmp_path, one("mcp-hush-[0-9]*.tgz")))
    outcome = subprocess.run([hush, "--version"], capture_output=True, text=True)
    assert outcome.returncode == 127 and "the package @mcp-hush/" in outcome.stderr


@unix
def test_cat_is_relayed_and_the_start_up_time_shown(hush, request, capsys):
    frame, times = b'{"jsonrpc":"2.0","id":1,"result":{}}\n', []
    for _ in range(21):
        began = time.perf_counter()
        with subprocess.Popen([hush, "--", "cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
            process.stdin.write(frame)
            assert process.stdout.readline() == frame
            times.append(time.perf_counter() - began)
            process.stdin.close()
            process.wait(PATIENCE)
    with capsys.disabled():
        print(f"\n{request.node.callspec.id}: {statistics.median(times) * 1000:.1f} ms from start to first reply")
