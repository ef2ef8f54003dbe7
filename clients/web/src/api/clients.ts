import { createClient } from "@connectrpc/connect";
import { GameService } from "../gen/gridworks/game/v1/game_pb.js";
import { GridService } from "../gen/gridworks/grid/v1/grid_pb.js";
import { PaymentService } from "../gen/gridworks/payments/v1/payments_pb.js";
import { confirmAccount, doubtAccount } from "./account";
import { noteDial } from "./blockage";
import { Link } from "./link";
import { createLinkTransport } from "./transport";

const url = `${location.origin.replace(/^http/, "ws")}/ws`;
const link = new Link(url, doubtAccount, (outcome) => void noteDial(outcome));
const asOwner = createLinkTransport(link, confirmAccount);

export const gridClient = createClient(GridService, createLinkTransport(link));
/** In a room, the grid service asks who is setting the bias. */
export const roomGridClient = createClient(GridService, asOwner);
export const paymentClient = createClient(PaymentService, asOwner);
export const gameClient = createClient(GameService, asOwner);
