// One room in one Node process: each tick's message is made once, and sent to every socket.
import { WebSocketServer } from "ws";

import { makeGrid } from "./grid-stream.js";

const server = new WebSocketServer({
  host: "127.0.0.1",
  port: Number(process.argv[2]),
  backlog: 4096,
  perMessageDeflate: false,
});

server.on("connection", (socket) => socket.on("error", () => socket.terminate()));

setInterval(() => {
  const message = Buffer.from(JSON.stringify({ id: 1, message: { grid: makeGrid("") } }));
  for (const socket of server.clients) socket.send(message, { binary: false });
}, 2000);
