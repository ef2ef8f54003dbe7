import { createServer } from "node:http";

import { Server } from "socket.io";

import { GridStream } from "./grid-stream.js";

const http = createServer();
const server = new Server(http, { transports: ["websocket"], serveClient: false });

// As Socket.IO's guide to performance advises: the handshake's request is not needed again.
server.engine.on("connection", (connection) => (connection.request = null));

server.on("connection", (socket) => {
  const stream = new GridStream((frame) => socket.emit("frame", frame));
  socket.on("frame", (frame) => stream.receive(frame));
  socket.on("disconnect", () => stream.close());
});

http.listen({ host: "127.0.0.1", port: Number(process.argv[2]), backlog: 4096 });
