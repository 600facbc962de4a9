"""Real libraries print planted values on stderr, as they do for a careless program.

Usage: leaky.py SCENARIO VALUES_FILE. Without arguments it lists the scenarios.
"""

import json
import logging
import sys
from types import SimpleNamespace

SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def say(*parts):
    print(*parts, file=sys.stderr)


@scenario
def websockets_debug(v):
    import threading

    from websockets.sync.client import connect
    from websockets.sync.server import serve

    logging.basicConfig(level=logging.DEBUG)
    with serve(lambda socket: socket.recv(), "127.0.0.1", 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"ws://127.0.0.1:{server.socket.getsockname()[1]}/feed?access_token={v.token}"
        headers = {"X-Api-Key": v.key, "Cookie": f"sid={v.session}"}
        with connect(url, additional_headers=headers, proxy=None) as socket:
            socket.send(json.dumps({"op": "auth", "password": v.password}))


@scenario
def rich_traceback(v):
    from rich.console import Console

    def sign_in(email, password, options):
        raise TimeoutError("no answer")

    try:
        sign_in(v.email, v.password, {"api_key": v.key, "retries": 3, "client_secret": v.token})
    except TimeoutError:
        del v  # It holds every planted value, under names that no program would use.
        Console(stderr=True, width=100).print_exception(show_locals=True)


@scenario
def rich_table(v):
    from rich.console import Console
    from rich.table import Table

    table = Table("Customer", "Email", "Phone", "API key", title="Accounts")
    table.add_row(v.name, v.email, v.phone, v.key)
    Console(stderr=True, width=160).print(table)


@scenario
def sqlite_trace(v):
    import sqlite3

    db = sqlite3.connect(":memory:")
    db.execute("create table users (id, full_name, email, password, birth_date, api_token)")
    db.set_trace_callback(say)
    db.execute(
        "insert into users (id, full_name, email, password, birth_date) values (?, ?, ?, ?, ?)",
        (7, v.name, v.email, v.password, v.birth),
    )
    db.execute("update users set api_token = ? where id = ?", (v.key, 7))


@scenario
def configparser_write(v):
    import configparser

    settings = configparser.RawConfigParser()
    settings["smtp"] = {"host": "mail.internal", "user": v.email, "password": v.password}
    settings["storage"] = {"region": "eu-west-1", "secret_access_key": v.key}
    settings.write(sys.stderr)


@scenario
def jsonschema_error(v):
    import jsonschema

    account = {"owner": {"name": v.name, "email": v.email}, "tokens": [v.key, v.token]}
    try:
        jsonschema.validate(account, {"type": "object", "required": ["plan"]})
    except jsonschema.ValidationError as error:
        say(error)


@scenario
def argparse_namespace(v):
    import argparse

    parser = argparse.ArgumentParser()
    parser.add_argument("--db-password")
    parser.add_argument("--header", action="append")
    parser.add_argument("--notify")
    header = f"Authorization: Token {v.key}"
    say(parser.parse_args([f"--db-password={v.password}", "--header", header, "--notify", v.email]))


@scenario
def cookie_jar(v):
    import httpx2

    cookies = httpx2.Cookies()
    cookies.set("remember_me", v.token, domain="shop.internal")
    cookies.set("sessionid", v.session, domain="shop.internal")
    say(cookies)
    say(repr(cookies.jar))


@scenario
def email_message(v):
    from email.message import EmailMessage

    message = EmailMessage()
    message["To"] = f"{v.name} <{v.email}>"
    message["Subject"] = "Your account"
    message.set_content(f"Dear {v.name},\n\nYour temporary password is {v.password}\n")
    say(message)


@scenario
def pprint_service_account(v):
    import pprint

    lines = [v.pem_1, v.pem_2, v.pem_3]
    key = "\n".join(["-----BEGIN PRIVATE " + "KEY-----", *lines, "-----END PRIVATE KEY-----", ""])
    pprint.pprint({"type": "service_account", "private_key": key}, stream=sys.stderr)


@scenario
def unittest_diff(v):
    import unittest

    try:
        unittest.TestCase().assertEqual(
            {"client_secret": v.key, "scope": "read", "user": v.email},
            {"client_secret": v.token, "scope": "read", "user": v.email},
        )
    except AssertionError as error:
        say(error)


@scenario
def plist_dump(v):
    import plistlib

    variables = {"API_TOKEN": v.key, "DB_PASSWORD": v.password, "LANG": "en_GB"}
    say(plistlib.dumps({"Label": "sync", "EnvironmentVariables": variables}).decode())


@scenario
def dotenv_values(v):
    import io

    import dotenv

    text = f"SMTP_PASS='{v.password}'\nSIGNING_KEY={v.key}\nADMIN={v.email}\n"
    say(dotenv.dotenv_values(stream=io.StringIO(text), interpolate=False))


if __name__ == "__main__":
    if len(sys.argv) == 1:
        print(*SCENARIOS)
    else:
        with open(sys.argv[2], encoding="utf-8") as file:
            SCENARIOS[sys.argv[1]](SimpleNamespace(**json.load(file)))
