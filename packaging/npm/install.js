// Puts the binary in the place of its launcher, so that Node.js needn't start at all.
// It downloads nothing. Where it doesn't run, or fails, the launcher works as it is.

"use strict";

const fs = require("node:fs");
const path = require("node:path");

// On Windows, and under other package managers, a script of theirs hands the launcher to Node.js.
if (process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) {
  const launcher = path.join(__dirname, "bin", "mcp-hush");
  const link = `${launcher}.new`;
  try {
    fs.linkSync(require("./binary.js")(), link);
    fs.renameSync(link, launcher);
  } catch {
    // The launcher says what is wrong, if anything, when it is run.
  }
  // Renaming leaves it behind if an earlier run has made the two the same file.
  fs.rmSync(link, { force: true });
}
