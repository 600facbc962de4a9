// Finds the binary, which is in a package of its own for each platform.

"use strict";

const { optionalDependencies } = require("./package.json");

/**
 * @returns {string} the binary's path
 * @throws {Error} with a message for the user, if it isn't installed
 */
module.exports = function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@mcp-hush/${platform}`;
  if (!(name in optionalDependencies)) {
    throw new Error(`there is no binary for ${platform}; build one with \`cargo install\``);
  }
  try {
    return require.resolve(`${name}/mcp-hush${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    throw new Error(
      `the package ${name} is missing; install mcp-hush again on this machine, with its optional dependencies`,
    );
  }
};
