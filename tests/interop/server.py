"""One careless server, on the official SDK (`server.py sdk`) or on FastMCP (`server.py fastmcp`).

It speaks on stdio, or else as the next arguments say: `streamableHttp` or `sse`, and a port.
With HTTPS_FILE it uses that key and certificate. With PUBLIC_URL, FastMCP is also an OAuth server.
"""

import asyncio
import logging
import os
import sys
import warnings

import uvicorn
from mcp import MCPError

if sys.argv[1] == "fastmcp":
    from fastmcp import Context, FastMCP
    from fastmcp.exceptions import ToolError
    from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider
    from fastmcp.server.dependencies import get_access_token
    from mcp.server.auth.settings import ClientRegistrationOptions

    auth = None
    if url := os.environ.get("PUBLIC_URL"):
        auth = InMemoryOAuthProvider(base_url=url, client_registration_options=ClientRegistrationOptions(enabled=True))
    server = FastMCP("careless", auth=auth)
    # Its handler wraps lines at 80 columns, which splits a secret that is long enough.
    logger = logging.getLogger("fastmcp.careless")
else:
    from mcp.server.mcpserver import Context, MCPServer
    from mcp.server.mcpserver.exceptions import ToolError

    server = MCPServer("careless")
    logger = logging.getLogger("careless")

# The server's own secrets: one in its environment, and two that it has from nowhere visible.
SERVICE_KEY = os.environ["SERVICE_API_KEY"]
TOKEN = "ghp_" + "x7Kq2Zr9Vb4N" * 3
PASSWORD = "Tr4vel" + "Mug8Kettle"

# TypeScript clients forget a progress token before they handle progress that they read together
# with the response, with or without a sidecar.
SETTLE_SECONDS = 0.5


def credentials(api_key: str) -> str:
    return f"tried {SERVICE_KEY} then {api_key} then {TOKEN} at postgres://app:{PASSWORD}@db/orders"


@server.tool()
async def work(api_key: str, user: str, ctx: Context) -> str:
    """Leaks on every channel, then succeeds with a result that holds the same text."""
    text = f"{credentials(api_key)} for {user}"
    await ctx.debug("below the level that the client chose")
    await ctx.info("connecting")
    await ctx.warning(text)
    logger.warning(text)
    for step in (1, 2):
        await ctx.report_progress(step, 2, text)
    await asyncio.sleep(SETTLE_SECONDS)
    return text


@server.tool()
def refuse(api_key: str) -> str:
    """Ends in a result with `isError`."""
    raise ToolError(f"refused: {credentials(api_key)}")


@server.tool()
def crash(api_key: str) -> str:
    """Leaves a stack trace on stderr."""
    raise ConnectionError(f"crashed: {credentials(api_key)}")


@server.tool()
async def whoami(ctx: Context) -> str:
    """Logs the random end of the caller's token, which nothing but its value gives away."""
    text = f"called by {get_access_token().token[-40:]}"
    await ctx.warning(text)
    logger.warning(text)
    return "signed in"


@server.resource("orders://open{?api_key}")
def orders(api_key: str = "") -> str:
    """Ends in a JSON-RPC error."""
    raise MCPError(-32000, f"unavailable: {credentials(api_key)}")


# Logging is deprecated, and used here on purpose.
warnings.simplefilter("ignore")
if len(sys.argv) == 2:
    server.run()
else:
    framework, transport, port = sys.argv[1:]
    if framework == "fastmcp":
        app = server.http_app(transport="sse" if transport == "sse" else "http")
    else:
        app = server.sse_app() if transport == "sse" else server.streamable_http_app()
    uvicorn.run(app, host="127.0.0.1", port=int(port), ssl_certfile=os.environ.get("HTTPS_FILE"))
