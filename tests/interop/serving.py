"""Runs HTTP servers on loopback, and records what they send."""

import datetime
import ipaddress
import itertools
import os
import socket
import socketserver
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

HERE = Path(__file__).parent
EVERYTHING = ["node", "--import", "./loopback.mjs", "node_modules/@modelcontextprotocol/server-everything/dist/index.js"]
PATIENCE_SECONDS = 120

# Below the ports that the system hands out, so that no other socket takes one before its server does.
_ports = itertools.count(20_000 + os.getpid() % 40 * 250)


def free_port() -> int:
    while True:
        with suppress(OSError), socket.create_server(("127.0.0.1", port := next(_ports))):
            return port


@contextmanager
def serving(command: list[str], env: dict[str, str], port: int) -> Iterator[list[str]]:
    """Runs a command until it listens on `port`. Afterwards the list holds its stdout and stderr."""
    console: list[str] = []
    with tempfile.TemporaryFile("w+") as output:
        env = {"PATH": os.environ["PATH"], **env}
        process = subprocess.Popen(command, env=env, cwd=HERE, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not is_open(port):
                assert process.poll() is None and time.monotonic() < deadline, "the server didn't start"
                time.sleep(0.05)
            yield console
        finally:
            process.terminate()
            process.wait(PATIENCE_SECONDS)
            output.seek(0)
            console.extend(output)


def is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Tap(socketserver.ThreadingTCPServer):
    """Relays connections to a port, and keeps every byte that comes back."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, target: int) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.target = target
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.streams: list[bytearray] = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def finish_request(self, client: socket.socket, _address: object) -> None:
        self.streams.append(kept := bytearray())
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target)) as server:
            threading.Thread(target=relay, args=(client, server, bytearray()), daemon=True).start()
            relay(server, client, kept)

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def received(self) -> str:
        return b"\n".join(self.streams).decode(errors="replace")


def relay(source: socket.socket, sink: socket.socket, kept: bytearray) -> None:
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        while chunk := source.recv(1 << 16):
            kept += chunk
            sink.sendall(chunk)
        sink.shutdown(socket.SHUT_WR)


def certificates(folder: Path) -> tuple[str, str]:
    """Writes a new authority's certificate, and the key and certificate that it gives 127.0.0.1."""
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    authority, own = ec.generate_private_key(ec.SECP256R1()), ec.generate_private_key(ec.SECP256R1())

    def issue(name: str, key: ec.EllipticCurvePrivateKey, extension: x509.ExtensionType) -> bytes:
        issuer, subject = (x509.Name.from_rfc4514_string(f"CN={it}") for it in ("authority", name))
        builder = x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day)
        return builder.add_extension(extension, critical=True).sign(authority, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)

    roots, server = folder / "roots.pem", folder / "server.pem"
    roots.write_bytes(issue("authority", authority, x509.BasicConstraints(ca=True, path_length=None)))
    key = own.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    server.write_bytes(key + issue("server", own, x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])))
    return str(roots), str(server)
