import { randomBytes } from "node:crypto";

import { afterAll, expect, test } from "vitest";

import { CreatePaymentRequestSchema } from "../../../clients/web/src/gen/gridworks/payments/v1/payments_pb.js";
import { BridgeSocket, ENCODINGS } from "../../support/bridge.ts";
import { failure, gridClient, paymentsClient } from "../../support/grpc.ts";
import { newPayer } from "../../support/payments.ts";
import type { Program } from "../../support/program.ts";
import { Stack } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";

const stack = await Stack.start();
afterAll(() => stack.close());

function newTrace() {
  const id = randomBytes(16).toString("hex");
  const lineIn = (program: Program, message = "call") =>
    until(`the trace in ${program.name}'s log`, () =>
      program.logs.find((line) => line.trace_id === id && line.message === message),
    );
  return { id, traceparent: `00-${id}-b7ad6b7169203331-01`, lineIn };
}

test.for(ENCODINGS)("a %s frame's trace reaches all three programs", async (encoding) => {
  const { token, grid } = await newPayer(stack);
  const { traceparent, lineIn } = newTrace();
  using socket = await BridgeSocket.open(stack.url, { token, encoding });
  socket.send({
    id: 1,
    method: "gridworks.payments.v1.PaymentService/CreatePayment",
    message: socket.encode(CreatePaymentRequestSchema, { name: "Rent", amount: "1", grid }),
    traceparent,
  });
  const method = (name: string) => ({ method: expect.stringContaining(name), code: "OK" });
  expect(await lineIn(stack.gateway)).toMatchObject(method("/CreatePayment"));
  expect(await lineIn(stack.payments)).toMatchObject(method("/CreatePayment"));
  expect(await lineIn(stack.grid)).toMatchObject(method("/VerifyGrid"));
});

test("a stream's trace crosses the relay", async () => {
  const { id, traceparent, lineIn } = newTrace();
  using socket = await BridgeSocket.open(stack.url);
  const method = "gridworks.grid.v1.GridService/StreamGrids";
  socket.send({ id: 1, method, halfClose: true, traceparent });
  expect(await lineIn(stack.grid, "relayed call opened")).toMatchObject({ trace_id: id });
});

test("a gRPC client's own x-request-id is logged beside the trace", async () => {
  const { traceparent, lineIn } = newTrace();
  const headers = { traceparent, "x-request-id": "order-7" };
  await gridClient(stack.grid).generateGrid({}, { headers });
  expect(await lineIn(stack.grid)).toMatchObject({ request_id: "order-7" });
});

test("the log has the cause of a failed seal check, and the client does not", async () => {
  const misled = await stack.add("payments", { GRID_ADDR: stack.game.address });
  await stack.databaseReady();
  const { token, grid } = await newPayer(stack);
  const { traceparent, lineIn } = newTrace();
  const payment = { name: "Rent", amount: "1", grid };
  const refusal = await failure(
    paymentsClient(misled, token).createPayment(payment, { headers: { traceparent } }),
  );
  expect(refusal.code).toBe("Unavailable");
  expect(refusal.message).not.toContain("UNIMPLEMENTED");
  expect((await lineIn(misled)).cause).toContain("UNIMPLEMENTED");
});
