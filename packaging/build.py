#!/usr/bin/env python3
"""Builds the packages for one platform: a wheel, an archive, and the npm tarballs.

All hold the same binary, and nothing is published. Needs Rust, npm and maturin.
Other arguments go to `maturin build`.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NAME = "mcp-hush"
# By their names in a package. pyproject.toml lists the wheel's.
TEXTS = {
    "README.md": "README.md",
    "LICENSE-APACHE": "LICENSE-APACHE",
    "LICENSE-MIT": "LICENSE-MIT",
    "NOTICE-WORD-LISTS.md": "crates/detect/lexicon/README.md",
}

# By the start of a Rust target and a word in it: the names that Node.js has for a platform.
CPUS = {"x86_64": "x64", "aarch64": "arm64"}
SYSTEMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}


def run(program: str, *args: str | Path) -> str:
    # On Windows `npm` is `npm.cmd`, which only `which` finds.
    path = shutil.which(program) or sys.exit(f"{program} isn't installed")
    return subprocess.run([path, *args], cwd=ROOT, check=True, text=True, stdout=subprocess.PIPE).stdout


def node_platform(target: str) -> tuple[str, str]:
    cpu, *words = target.split("-")
    systems = [SYSTEMS[word] for word in words if word in SYSTEMS]
    if cpu not in CPUS or not systems:
        sys.exit(f"there is no package for {target}")
    return systems[0], CPUS[cpu]


def manifest() -> dict[str, Any]:
    """What every npm package says of itself, from Cargo.toml."""
    cargo = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))
    shared = {key: cargo["workspace"]["package"][key] for key in ("version", "license", "keywords")}
    return {"description": cargo["package"]["description"], **shared}


def folder_with_texts(folder: Path) -> Path:
    folder.mkdir()
    for name, source in TEXTS.items():
        shutil.copy(ROOT / source, folder / name)
    return folder


def build_wheel(scratch: Path, options: list[str], out: Path) -> Path:
    run("maturin", "build", "--out", scratch / "wheel", *options)
    (wheel,) = (scratch / "wheel").iterdir()
    return Path(shutil.copy(wheel, out))


def extract_binary(wheel: Path, folder: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        (script,) = (name for name in archive.namelist() if ".data/scripts/" in name)
        binary = folder / Path(script).name
        binary.write_bytes(archive.read(script))
    binary.chmod(0o755)


def npm_pack(folder: Path, fields: dict[str, Any], out: Path) -> None:
    (folder / "package.json").write_text(json.dumps({**fields, **manifest()}, indent=2) + "\n")
    run("npm", "pack", "--loglevel=warn", "--pack-destination", out, folder)


def launcher_fields(version: str) -> dict[str, Any]:
    platforms = [f"{system}-{cpu}" for system in SYSTEMS.values() for cpu in CPUS.values()]
    return {
        "name": NAME,
        "bin": {NAME: f"bin/{NAME}"},
        "scripts": {"postinstall": "node install.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {f"@{NAME}/{platform}": version for platform in platforms},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--target", help="a Rust target [default: this machine's]")
    parser.add_argument("--profile", default="release", help="a Cargo profile [default: release]")
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="[default: dist]")
    args, options = parser.parse_known_args()
    options += ["--profile", args.profile, *(["--target", args.target] if args.target else [])]
    target = args.target or run("rustc", "--print", "host-tuple").strip()
    if target.endswith("-musl"):
        # A static binary runs on any Linux, and pip on most of them takes only `manylinux` wheels.
        options += ["--compatibility", "manylinux_2_17", "musllinux_1_1"]
    system, cpu = node_platform(target)
    version, out = manifest()["version"], args.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        binary = folder_with_texts(scratch / f"{NAME}-v{version}-{target}")
        extract_binary(build_wheel(scratch, options, out), binary)
        form = "zip" if system == "win32" else "gztar"
        shutil.make_archive(str(out / binary.name), form, scratch, binary.name)

        # Yarn would otherwise keep the binary in a zip file, where it can't run.
        fields = {"name": f"@{NAME}/{system}-{cpu}", "os": [system], "cpu": [cpu], "preferUnplugged": True}
        npm_pack(binary, fields, out)
        launcher = folder_with_texts(scratch / "launcher")
        shutil.copytree(ROOT / "packaging" / "npm", launcher, dirs_exist_ok=True)
        npm_pack(launcher, launcher_fields(version), out)


if __name__ == "__main__":
    main()
