"""A server on the official SDK with the tools that the conformance suite calls. Its argument is a port."""

import asyncio
import sys
import warnings

from mcp.server.mcpserver import Audio, Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import EmbeddedResource, SamplingMessage, TextContent, TextResourceContents
from pydantic import BaseModel

server = MCPServer("conformance")
PAUSE_SECONDS = 0.05
IMAGE = Image(data=b"pixels", format="png")
RESOURCE = EmbeddedResource(type="resource", resource=TextResourceContents(uri="test://embedded-resource", mime_type="text/plain", text="embedded"))

for name, content in {
    "test_simple_text": ["text"],
    "test_image_content": [IMAGE],
    "test_audio_content": [Audio(data=b"samples", format="wav")],
    "test_embedded_resource": [RESOURCE],
    "test_multiple_content_types": ["text", IMAGE, RESOURCE],
}.items():
    server.add_tool((lambda fixed: lambda: fixed)(content), name=name, description="Returns fixed content.")


@server.tool()
@server.tool(name="test_logging_tool")
async def test_tool_with_logging(ctx: Context) -> str:
    """Logs three times."""
    for text in ("started", "processing data", "completed"):
        await ctx.info(text)
        await asyncio.sleep(PAUSE_SECONDS)
    return "done"


@server.tool()
async def test_tool_with_progress(ctx: Context) -> str:
    """Reports progress three times."""
    for percent in (0, 50, 100):
        await ctx.report_progress(percent, 100)
        await asyncio.sleep(PAUSE_SECONDS)
    return "done"


@server.tool()
def test_error_handling() -> str:
    """Fails."""
    raise ToolError("it failed on purpose")


@server.tool()
async def test_sampling(prompt: str, ctx: Context) -> str:
    """Asks the client's model."""
    message = SamplingMessage(role="user", content=TextContent(type="text", text=prompt))
    return str(await ctx.session.create_message([message], max_tokens=100, related_request_id=ctx.request_id))


class Account(BaseModel):
    username: str
    email: str


@server.tool()
async def test_elicitation(message: str, ctx: Context) -> str:
    """Asks the user."""
    return str(await ctx.elicit(message, Account))


@server.tool()
async def test_trigger_tool_change(ctx: Context) -> str:
    """Tells subscribers that the tools have changed."""
    await ctx.notify_tools_changed()
    return "done"


@server.tool()
async def test_trigger_prompt_change(ctx: Context) -> str:
    """Tells subscribers that the prompts have changed."""
    await ctx.notify_prompts_changed()
    return "done"


@server.resource("test://static-text")
def static_text() -> str:
    """A text."""
    return "text"


@server.resource("test://static-binary", mime_type="image/png")
def static_binary() -> bytes:
    """An image."""
    return b"pixels"


@server.resource("test://template/{id}/data")
def template(id: str) -> str:
    """A text with its id."""
    return f"data for {id}"


@server.prompt()
def test_simple_prompt() -> str:
    """A fixed prompt."""
    return "a prompt"


@server.prompt()
def test_prompt_with_arguments(arg1: str, arg2: str) -> str:
    """A prompt with its arguments."""
    return f"{arg1} and {arg2}"


# Logging and sampling are deprecated, and used here on purpose.
warnings.simplefilter("ignore")
server.run("streamable-http", port=int(sys.argv[1]))
