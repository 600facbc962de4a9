"""Scores the default policy on what real libraries print. `./run -s -k leaks` shows the score.

Each scenario runs bare, to see which planted values it prints, and then behind the sidecar, which
is told none of them. A value is gone if no six characters of it in a row are left.
"""

import json
import os
import random
import re
import string
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).parent
HUSH = os.environ["MCP_HUSH"]
PROGRAMS = [[sys.executable, "leaky.py"], ["node", "leaky.mjs"]]
ROUNDS = 3
PIECE = 6
PERSONAL = {"name", "email", "phone", "birth"}
LEAST_SHARE = 0.97

ALNUM = string.ascii_letters + string.digits
GIVEN_NAMES = ["Ifeoma", "Lars", "Priyanka", "Mateo", "Siobhan", "Haruto", "Zainab", "Marek"]
SURNAMES = ["Okonjo", "Lindqvist", "Raghavan", "Echeverría", "Tennant", "Kowalczyk", "Haddad"]
WORDS = ["Walnut", "Heron", "Juniper", "Cobalt", "Saffron", "Pelican"]


def plant(seed):
    rng = random.Random(seed)

    def draw(alphabet, length):
        return "".join(rng.choices(alphabet, k=length))

    passwords = [
        f"{rng.choice(WORDS)}{draw(string.digits, 4)}!",
        draw(ALNUM, 14),
        f"{draw(ALNUM, 5)}#{draw(ALNUM, 4)}*{draw(ALNUM, 3)}",
    ]
    return {
        "password": rng.choice(passwords),
        "key": rng.choice([draw("0123456789abcdef", 32), draw(ALNUM, 24)]),
        "token": draw(ALNUM + "-_", 42) + "A",
        "session": draw(string.ascii_lowercase + string.digits, 32),
        "jwk": draw(ALNUM + "-_", 44),
        **{f"pem_{line}": draw(ALNUM + "+/", 64) for line in (1, 2, 3)},
        "name": f"{rng.choice(GIVEN_NAMES)} {rng.choice(SURNAMES)}",
        "email": f"{draw(string.ascii_lowercase, 7)}@{draw(string.ascii_lowercase, 6)}.org",
        "phone": f"+44 7700 9{draw(string.digits, 5)}",
        "birth": f"19{rng.randint(40, 99)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}",
    }


def run(command):
    done = subprocess.run(command, cwd=HERE, input="", capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done


def shows(text, value):
    text = re.sub(r"\[REDACTED:\w+\]", "\0", text)
    return any(value[at : at + PIECE] in text for at in range(len(value) - PIECE + 1))


def outcomes(program, scenario, seed, folder):
    """For each value that the bare program prints: its group, and the masked output if it leaks."""
    values, file = plant(f"{scenario}{seed}"), folder / f"{scenario}{seed}.json"
    file.write_text(json.dumps(values), encoding="utf-8")
    command = [*program, scenario, file]
    bare, masked = run(command).stderr, run([HUSH, "--policy", "default", "--", *command]).stderr
    printed = {kind: value for kind, value in values.items() if shows(bare, value)}
    assert printed, f"{scenario} printed no planted value: {bare}"
    return [
        (
            "personal" if kind in PERSONAL else "credentials",
            shows(masked, value) and f"{scenario} shows its {kind}, {value}:\n{masked}",
        )
        for kind, value in printed.items()
    ]


def test_leaks_are_masked(tmp_path):
    runs = [(it, name, seed) for it in PROGRAMS for name in run(it).stdout.split() for seed in range(ROUNDS)]
    with ThreadPoolExecutor(4) as pool:
        results = sum(pool.map(lambda job: outcomes(*job, tmp_path), runs), [])
    print(*(leak for _, leak in results if leak), sep="\n")
    planted, gone = Counter(group for group, _ in results), Counter(group for group, leak in results if not leak)
    print(*(f"{group}: {gone[group]} of {count} masked" for group, count in planted.items()), sep="\n")
    assert all(gone[group] >= LEAST_SHARE * count for group, count in planted.items())
