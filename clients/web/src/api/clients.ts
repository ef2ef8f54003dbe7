import { createClient } from "@connectrpc/connect";
import { GameService } from "../gen/gridworks/game/v1/game_pb.js";
import { GridService } from "../gen/gridworks/grid/v1/grid_pb.js";
import { PaymentService } from "../gen/gridworks/payments/v1/payments_pb.js";
import { recheckAccount } from "./account";
import { noteDial } from "./blockage";
import { Link } from "./link";
import { createLinkTransport } from "./transport";

const url = `${location.origin.replace(/^http/, "ws")}/ws`;
const link = new Link(url, recheckAccount, (opened) => void noteDial(opened));
const transport = createLinkTransport(link);

export const gridClient = createClient(GridService, transport);
export const paymentClient = createClient(PaymentService, transport);
export const gameClient = createClient(GameService, transport);
