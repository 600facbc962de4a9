// Real libraries print planted values on stderr, as they do for a careless program.
// Usage: leaky.mjs SCENARIO VALUES_FILE. Without arguments it lists the scenarios.

import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const scenarios = {
  assert_diff(v) {
    const patient = { name: v.name, phone: v.phone, dateOfBirth: v.birth };
    try {
      assert.deepStrictEqual({ patient, apiKey: v.key }, { patient, apiKey: v.token });
    } catch (error) {
      console.error(error);
    }
  },

  async ajv_verbose(v) {
    const { Ajv } = await import("ajv");
    const schema = { type: "object", properties: { password: { type: "string", minLength: 64 } } };
    const validate = new Ajv({ verbose: true }).compile(schema);
    validate({ email: v.email, password: v.password });
    console.error(validate.errors);
  },

  async jose_jwk(v) {
    const { exportJWK } = await import("jose");
    console.error("signing with", await exportJWK(Buffer.from(v.jwk, "base64url")));
  },

  web_classes(v) {
    const body = new URLSearchParams({ grant_type: "password", username: v.email, password: v.password });
    console.error(body, new Headers({ "x-auth-token": v.key, cookie: `id=${v.session}` }));
    console.error(`POST /token ${body}`);
  },

  spawn_result(v) {
    const options = ["--user", v.email, "--api-key", v.key, `--password=${v.password}`];
    console.error(spawnSync("./no-such-program", options).error);
  },
};

const [name, file] = process.argv.slice(2);
if (name) await scenarios[name](JSON.parse(readFileSync(file, "utf8")));
else console.log(Object.keys(scenarios).join(" "));
