import { fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { afterAll, describe, expect, test } from "vitest";

import { GridSchema } from "../../../clients/web/src/gen/gridworks/grid/v1/grid_pb.js";
import { CreatePaymentRequestSchema } from "../../../clients/web/src/gen/gridworks/payments/v1/payments_pb.js";
import { BridgeSocket, ENCODINGS } from "../../support/bridge.ts";
import { newGrid } from "../../support/grids.ts";
import { failure, gridClient, paymentsClient } from "../../support/grpc.ts";
import { allPayments, type NewPayment, newPayer } from "../../support/payments.ts";
import { Stack } from "../../support/stack.ts";
import { until } from "../../support/waiting.ts";
import { BROKEN_UTF8, withBytes } from "../../support/wire.ts";

const stack = await Stack.start({
  programs: ["grid", "payments", "gateway"],
  replicas: { payments: 2 },
});
afterAll(() => stack.close());

const naming = (field: string) => ({
  code: "InvalidArgument",
  message: expect.stringContaining(field),
});

describe("CreatePayment", () => {
  test("keeps the grid that was sent, which still verifies when read back", async () => {
    const { client, pay } = await newPayer(stack);
    const copied = toJsonString(GridSchema, await newGrid(stack.grid, "😀"));
    const grid = fromJsonString(GridSchema, copied);
    const created = await pay({ grid });
    expect(created).toMatchObject({ name: "Rent", amount: "12.50", currencyCode: "USD", grid });
    expect(created.updateTime).toEqual(created.createTime);
    expect(created.paidDate).toBe(timestampDate(created.createTime!).toISOString().slice(0, 10));
    expect(created.deleteTime).toBeUndefined();

    const { payment } = await client.getPayment({ paymentId: created.id });
    expect(payment).toEqual(created);
    expect((await gridClient(stack.grid).verifyGrid({ grid: payment?.grid })).valid).toBe(true);
  });

  test.for(ENCODINGS)("works through the bridge in %s", async (encoding) => {
    const { token, client } = await newPayer(stack);
    using socket = await BridgeSocket.open(stack.url, { token, encoding });
    const request = { name: 'Café "Zoë" \\ 😀', amount: "3.00", grid: await newGrid(socket, "é") };
    const { payment } = await paymentsClient(socket).createPayment(request);
    expect(payment).toMatchObject(request);
    expect(await allPayments(client)).toEqual([payment]);
  });

  test.for<[NewPayment, NewPayment]>([
    [{ amount: "5" }, { amount: "5.00" }],
    [{ amount: "0.1" }, { amount: "0.10" }],
    [{ amount: " 007.50 " }, { amount: "7.50" }],
    [{ amount: "999999999999.99" }, { amount: "999999999999.99" }],
    [
      { amount: "500", currencyCode: "jpy" },
      { amount: "500", currencyCode: "JPY" },
    ],
    [
      { amount: "1.234", currencyCode: " Kwd " },
      { amount: "1.234", currencyCode: "KWD" },
    ],
    [{ paidDate: " 2024-02-29 " }, { paidDate: "2024-02-29" }],
    [{ name: "\u00a0 Rent\n" }, { name: "Rent" }],
    [{ name: "😀".repeat(200) }, { name: "😀".repeat(200) }],
  ])("stores %j", async ([typed, stored]) => {
    const { client, pay } = await newPayer(stack);
    await pay(typed);
    expect(await allPayments(client)).toMatchObject([stored]);
  });

  test.for<[string, NewPayment]>([
    ...["", " \t ", "a\0b", "a\nb", "a\u009bb", "x".repeat(201)].map(
      (name): [string, NewPayment] => ["name", { name }],
    ),
    ...["", "0", "0.00", "-1", "1e3", "NaN", "Infinity", "0x10", "1,000", "1.2.3", ".", "1\0"].map(
      (amount): [string, NewPayment] => ["amount", { amount }],
    ),
    ["amount", { amount: "1000000000000" }],
    ["amount", { amount: "18446744073709551617" }],
    ["amount", { amount: "1.001" }],
    ["amount", { amount: "1.5", currencyCode: "JPY" }],
    ["currency_code", { currencyCode: "ABC" }],
    ["currency_code", { currencyCode: "$" }],
    ["currency_code", { currencyCode: "USD\0" }],
    ["paid_date", { paidDate: "2026-02-29" }],
    ["paid_date", { paidDate: "0026-03-31" }],
    ["paid_date", { paidDate: "yesterday" }],
    ["request_id", { requestId: "x".repeat(129) }],
    ["request_id", { requestId: "a\0b" }],
    ["grid", { grid: undefined }],
    ["grid", { grid: {} }],
  ])("refuses a bad %s, %j, and stores nothing", async ([field, fields]) => {
    const { client, pay } = await newPayer(stack);
    expect(await failure(pay(fields))).toEqual(naming(field));
    expect(await allPayments(client)).toEqual([]);
  });

  test("refuses a name of broken UTF-8", async () => {
    const { client, grid } = await newPayer(stack);
    const request = withBytes(
      CreatePaymentRequestSchema,
      { amount: "1", grid },
      "name",
      BROKEN_UTF8,
    );
    expect(await failure(client.createPayment(request))).toEqual(naming("name"));
    expect(await allPayments(client)).toEqual([]);
  });

  test("refuses an altered grid", async () => {
    const { client, grid, pay } = await newPayer(stack);
    for (const change of [{ code: "00" }, { rows: grid.rows.toReversed() }, { bias: "\0" }]) {
      expect(await failure(pay({ grid: { ...grid, ...change } }))).toEqual(naming("grid"));
    }
    expect(await allPayments(client)).toEqual([]);
  });
});

describe("a request_id", () => {
  test("makes one row of 50 concurrent creates on two replicas", async () => {
    const { token, client, grid } = await newPayer(stack);
    const request = { name: "Rent", amount: "1", grid, requestId: "once" };
    const replies = await Promise.all(
      Array.from({ length: 50 }, (_, i) =>
        paymentsClient(stack.replica("payments", i % 2), token).createPayment(request),
      ),
    );
    const stored = await allPayments(client);
    expect(stored).toHaveLength(1);
    expect(replies.map((reply) => reply.payment)).toEqual(Array(50).fill(stored[0]));
  });

  test("returns the payment as it now is, and changes nothing", async () => {
    const { client, pay } = await newPayer(stack);
    const paymentId = (await pay({ requestId: "r" })).id;
    const updated = await client.updatePayment({ paymentId, name: "Fixed", amount: "2" });
    expect(await pay({ requestId: "r" })).toEqual(updated.payment);
    const deleted = await client.deletePayment({ paymentId });
    expect(await pay({ requestId: "r" })).toEqual(deleted.payment);
    expect(await allPayments(client)).toEqual([]);
  });

  test("is ALREADY_EXISTS with other content", async () => {
    const { client, pay } = await newPayer(stack);
    const payment = await pay({ requestId: "r" });
    const grid = await newGrid(stack.grid);
    for (const change of [
      { name: "Food" },
      { amount: "1" },
      { currencyCode: "EUR" },
      { paidDate: "2020-01-01" },
      { grid },
    ]) {
      expect(await failure(pay({ requestId: "r", ...change }))).toEqual({
        code: "AlreadyExists",
        message: expect.stringContaining("request_id"),
      });
    }
    expect(await allPayments(client)).toEqual([payment]);
  });

  test("belongs to its owner, and is not implied", async () => {
    const [ada, grace] = [await newPayer(stack), await newPayer(stack)];
    const payments = [
      await ada.pay({ requestId: "r" }),
      await grace.pay({ requestId: "r", grid: ada.grid }),
      await ada.pay(),
      await ada.pay(),
    ];
    expect(new Set(payments.map((payment) => payment.id)).size).toBe(4);
  });

  test("is looked up before the seal, so a retry needs no grid service", async () => {
    const { client, pay } = await newPayer(stack);
    const payment = await pay({ requestId: "r" });
    await stack.grid.kill();
    expect(await pay({ requestId: "r" })).toEqual(payment);
    expect((await failure(pay({ requestId: "new" }))).code).toBe("Unavailable");
    expect(await allPayments(client)).toEqual([payment]);

    await stack.grid.start();
    await until("a payment", () => pay({ requestId: "new" }));
  });
});
