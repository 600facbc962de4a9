#!/usr/bin/env python3
"""Rebuilds given-names.txt, surnames.txt and vocabulary.txt from the sources in README.md.

Run it on Debian or Ubuntu, with pip and npm on PATH. It fetches the packages in packages.txt, and
runs no code of theirs.
"""

import ast
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

HERE = Path(__file__).resolve().parent
FAKER, MIMESIS = "faker==40.83.0", "mimesis==22.2.0"
SOURCE_ENDINGS = (".py", ".pyi", ".js", ".ts", ".cjs")
# Bundles and tables of data say nothing about the words that programmers write.
LARGEST_SOURCE = 600_000
# In how many packages a word must stand: any word, and one from the dictionary.
LEAST_PACKAGES, LEAST_FOR_ENGLISH = 5, 3
# The same for one that is also a name: an everyday word such as `mark`, and a term such as `max`.
LEAST_FOR_NAME, LEAST_FOR_TERM = 8, 20
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
IDENTIFIER = re.compile(r"(?<![A-Za-z0-9+/\\])[A-Za-z][A-Za-z_]{1,40}(?![A-Za-z0-9+])")


def listed(name: str) -> list[str]:
    """The words of a file beside this one, without its comments."""
    return re.sub(r"#.*", "", (HERE / name).read_text(encoding="utf-8")).split()


def fetch(package: str, folder: Path) -> Path:
    """Downloads `name==version` from PyPI or `name@version` from npm."""
    target = Path(tempfile.mkdtemp(dir=folder))
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary", ":all:"]
    command = pip if "==" in package else ["npm", "pack", "--silent"]
    subprocess.run([*command, package], cwd=target, check=True, capture_output=True)
    return next(target.iterdir())


def sources(archive: Path) -> Iterator[tuple[str, str]]:
    """The path and the text of each source file."""
    if archive.suffix == ".whl":
        with zipfile.ZipFile(archive) as wheel:
            files = [(name, wheel.read(name)) for name in wheel.namelist() if name.endswith(SOURCE_ENDINGS)]
    else:
        with tarfile.open(archive) as tar:
            files = [(it.name, tar.extractfile(it).read()) for it in tar if it.isfile() and it.name.endswith(SOURCE_ENDINGS)]
    yield from ((name, content.decode(errors="replace")) for name, content in files)


def faker_names(archive: Path, variable: str) -> Iterator[str]:
    """The names in the lists that Faker's locales keep under this variable."""
    for path, text in sources(archive):
        for node in ast.walk(ast.parse(text)) if "/providers/person/" in path else []:
            if isinstance(node, (ast.Assign, ast.AnnAssign)) and variable in ast.unparse(node).split("=")[0]:
                yield from (it.value for it in ast.walk(node) if isinstance(it, ast.Constant) and isinstance(it.value, str))


def mimesis_names(archive: Path, key: str) -> Iterator[str]:
    """The names that Mimesis's locales keep under this key, in one list or in one for each gender."""
    with zipfile.ZipFile(archive) as wheel:
        for path in (it for it in wheel.namelist() if it.endswith("/person.json")):
            lists = json.loads(wheel.read(path)).get(key, [])
            yield from chain(*lists.values()) if isinstance(lists, dict) else lists


def name_words(*lists: Iterator[str]) -> set[str]:
    """Only a script with capitals shows where a name starts."""
    words = {word for name in chain(*lists) for word in name.split()}
    return {word.lower() for word in words if len(word) > 2 and word.isalpha() and word[0].isupper()}


def dictionary(folder: Path, kind: str, size: int) -> set[str]:
    """SCOWL's lists of one kind, up to a size: the smaller, the more common the words."""
    lists = (folder / "usr/share/dict/scowl").glob(f"*-{kind}.*")
    wanted = [it for it in lists if int(it.suffix[1:]) <= size and it.name.startswith(("english", "american", "british"))]
    return {word.lower() for it in wanted for word in it.read_text(encoding="utf-8").split()}


def words(archive: Path) -> set[str]:
    """The words of a package's code, comments and messages. A capitalised word alone may be a name."""
    texts = (text for _, text in sources(archive) if len(text) <= LARGEST_SOURCE)
    identifiers = {it for text in texts for it in IDENTIFIER.findall(text) if not it.istitle()}
    return {word.lower() for it in identifiers for word in WORD.findall(it) if len(word) > 1}


def save(name: str, entries: set[str]) -> None:
    (HERE / name).write_text("".join(f"{entry}\n" for entry in sorted(entries)), encoding="utf-8")
    print(f"{name}: {len(entries)}")


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        subprocess.run("apt-get download scowl && dpkg --extract scowl_*.deb .", shell=True, cwd=folder, check=True, capture_output=True)
        english, everyday = dictionary(folder, "words", 50), dictionary(folder, "words", 35)
        proper = dictionary(folder, "upper", 70) | dictionary(folder, "proper-names", 70)
        faker, mimesis = fetch(FAKER, folder), fetch(MIMESIS, folder)
        given = name_words(faker_names(faker, "first_"), mimesis_names(mimesis, "names"))
        surnames = name_words(faker_names(faker, "last_"), mimesis_names(mimesis, "surnames"))
        uses = Counter(word for package in listed("packages.txt") for word in words(fetch(package, folder)))

    def is_kept(word: str, packages: int) -> bool:
        if word in given or word in surnames or word in proper:
            return packages >= (LEAST_FOR_NAME if word in everyday else LEAST_FOR_TERM)
        return packages >= (LEAST_FOR_ENGLISH if word in english else LEAST_PACKAGES)

    vocabulary = {word for word, packages in uses.items() if is_kept(word, packages)}
    save("vocabulary.txt", (vocabulary | set(listed("added.txt"))) - set(listed("removed.txt")))
    save("given-names.txt", given)
    save("surnames.txt", surnames)


if __name__ == "__main__":
    main()
