// Carries out a plan with an official TypeScript client. test_interop.py describes both formats.

import { readFileSync } from "node:fs";

const plan = JSON.parse(readFileSync(0, "utf8"));
const seen = { replies: [], logs: [], progress: [], complaints: [] };
const info = { name: "interop", version: "1" };
const onLog = ({ params }) => seen.logs.push(params);

/** Keeps what a sign-in gives, and visits its page, which approves at once. */
const user = {
  redirectUrl: "http://127.0.0.1/callback",
  clientMetadata: { redirect_uris: ["http://127.0.0.1/callback"] },
  clientInformation: () => user.client,
  saveClientInformation: (client) => (user.client = client),
  tokens: () => user.saved,
  saveTokens: (tokens) => ([user.saved, seen.token] = [tokens, tokens.access_token]),
  codeVerifier: () => user.verifier,
  saveCodeVerifier: (verifier) => (user.verifier = verifier),
  redirectToAuthorization: async (url) => {
    const page = await fetch(url, { redirect: "manual" });
    user.code = new URL(page.headers.get("location")).searchParams.get("code");
  },
};

/** @param {Record<string, any>} sdk the SDK's transports and its `auth` function */
async function transportOf(sdk) {
  const { url, oauth } = plan.server;
  if (!url) return new sdk.StdioClientTransport(plan.server);
  if (url.endsWith("/sse")) return new sdk.SSEClientTransport(new URL(url));
  if (oauth) {
    await sdk.auth(user, { serverUrl: url });
    await sdk.auth(user, { serverUrl: url, authorizationCode: user.code });
  }
  return new sdk.StreamableHTTPClientTransport(new URL(url), oauth ? { authProvider: user } : {});
}

async function v1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const parts = ["auth", "sse", "stdio", "streamableHttp"];
  const modules = await Promise.all(parts.map((it) => import(`@modelcontextprotocol/sdk/client/${it}.js`)));
  const { LoggingMessageNotificationSchema } = await import("@modelcontextprotocol/sdk/types.js");
  const client = new Client(info);
  client.setNotificationHandler(LoggingMessageNotificationSchema, onLog);
  return {
    client,
    transport: await transportOf(Object.assign({}, ...modules)),
    call: (params, options) => client.callTool(params, undefined, options),
  };
}

async function v2() {
  const { Client, ...sdk } = await import("@modelcontextprotocol/client");
  const stdio = await import("@modelcontextprotocol/client/stdio");
  const client = new Client(info, { versionNegotiation: { mode: plan.mode } });
  client.setNotificationHandler("notifications/message", onLog);
  return {
    client,
    transport: await transportOf({ ...sdk, ...stdio }),
    call: (params, options) => client.callTool(params, options),
  };
}

const { client, transport, call } = await { v1, v2 }[process.argv[2]]();
client.onerror = (error) => seen.complaints.push(error.message);
await client.connect(transport);
seen.modern = client.getProtocolEra?.() === "modern";
seen.capabilities = client.getServerCapabilities();

const _meta = seen.modern ? { "io.modelcontextprotocol/logLevel": plan.level } : undefined;
const onprogress = ({ progress, message }) => seen.progress.push({ progress, message });
const actions = {
  list: () => client.listTools(),
  call: (params) => call({ ...params, _meta }, { onprogress }),
  read: (params) => client.readResource({ ...params, _meta }),
  subscribe: (params) => client.subscribeResource(params),
};
const failure = ({ code, message, data }) => ({ error: { code, message, data } });

if (!seen.modern) {
  seen.set_level = await client.setLoggingLevel(plan.level).catch(failure);
}
for (const [action, params] of plan.steps) {
  seen.replies.push(await actions[action](params).catch(failure));
}
// Closing aborts the open streams, which the client would complain of.
client.onerror = undefined;
await client.close();
console.log(JSON.stringify(seen));
