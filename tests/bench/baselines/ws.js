import { WebSocketServer } from "ws";

import { GridStream } from "./grid-stream.js";

const server = new WebSocketServer({
  host: "127.0.0.1",
  port: Number(process.argv[2]),
  backlog: 4096,
  clientTracking: false,
  perMessageDeflate: false,
});

server.on("connection", (socket) => {
  const stream = new GridStream((frame) => socket.send(JSON.stringify(frame)));
  socket.on("message", (data) => stream.receive(JSON.parse(data)));
  socket.on("close", () => stream.close());
  socket.on("error", () => socket.terminate());
});
