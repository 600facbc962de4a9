"""Carries out a plan with the official Python client. test_interop.py describes both formats."""

import asyncio
import json
import logging
import sys
import warnings
from collections.abc import Awaitable
from typing import Any

import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.auth import OAuthClientProvider
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientInformationFull, OAuthClientMetadata, OAuthToken
from mcp.types import LoggingMessageNotificationParams
from pydantic import BaseModel

seen: dict[str, Any] = {"replies": [], "logs": [], "progress": [], "complaints": []}


class Complaints(logging.Handler):
    """This client reports a frame that it rejects by logging it."""

    def emit(self, record: logging.LogRecord) -> None:
        seen["complaints"].append(record.getMessage())


def plain(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


async def on_log(params: LoggingMessageNotificationParams) -> None:
    seen["logs"].append(plain(params))


async def on_progress(progress: float, total: float | None, message: str | None) -> None:
    seen["progress"].append({"progress": progress, "message": message})


async def on_message(message: object) -> None:
    if isinstance(message, Exception):
        seen["complaints"].append(repr(message))


async def reply(request: Awaitable[BaseModel]) -> dict[str, Any]:
    try:
        return plain(await request)
    except MCPError as error:
        return {"error": plain(error.error)}


class User:
    """Keeps what a sign-in gives, and visits its page, which approves at once."""

    tokens: OAuthToken | None = None
    client: OAuthClientInformationFull | None = None

    async def get_tokens(self) -> OAuthToken | None:
        return self.tokens

    async def set_tokens(self, tokens: OAuthToken) -> None:
        self.tokens, seen["token"] = tokens, tokens.access_token

    async def get_client_info(self) -> OAuthClientInformationFull | None:
        return self.client

    async def set_client_info(self, client: OAuthClientInformationFull) -> None:
        self.client = client

    async def visit(self, url: str) -> None:
        self.answer = httpx2.URL(httpx2.get(url, trust_env=False).headers["location"]).params

    async def come_back(self) -> AuthorizationCodeResult:
        return AuthorizationCodeResult(**self.answer)


def transport(server: dict[str, Any]) -> Any:
    if "url" not in server:
        return StdioServerParameters(**server)
    if server["url"].endswith("/sse"):
        return sse_client(server["url"])
    user, metadata = User(), OAuthClientMetadata(redirect_uris=["http://127.0.0.1/callback"])
    auth = OAuthClientProvider(server["url"], metadata, user, user.visit, user.come_back)
    return streamable_http_client(server["url"], http_client=httpx2.AsyncClient(auth=auth if server["oauth"] else None, timeout=60))


async def main(plan: dict[str, Any]) -> None:
    async with Client(
        transport(plan["server"]),
        mode=plan["mode"],
        log_level=plan["level"],
        logging_callback=on_log,
        message_handler=on_message,
    ) as client:
        seen["modern"] = client.protocol_version >= "2026-07-28"
        seen["capabilities"] = plain(client.server_capabilities)
        actions = {
            "list": client.list_tools,
            "call": lambda **params: client.call_tool(**params, progress_callback=on_progress),
            "read": client.read_resource,
            "subscribe": client.subscribe_resource,
        }
        if not seen["modern"]:
            seen["set_level"] = await reply(client.set_logging_level(plan["level"]))
        for action, params in plan["steps"]:
            seen["replies"].append(await reply(actions[action](**params)))


# Logging and subscriptions are deprecated, and used here on purpose.
warnings.simplefilter("ignore")
logging.getLogger().addHandler(Complaints(logging.WARNING))
asyncio.run(main(json.load(sys.stdin)))
print(json.dumps(seen))
