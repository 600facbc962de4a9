// Loaded before server-everything, which would listen on every interface. The last argument is the port.

import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function (_port, callback) {
  return listen.call(this, Number(process.argv.at(-1)), "127.0.0.1", callback);
};
