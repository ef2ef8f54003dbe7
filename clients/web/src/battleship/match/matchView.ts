import type { LiveGame } from "../../games/useGame";
import {
  Match_Ending,
  Match_Phase,
  Opponent,
  Seat,
  Shot_Result,
  type Match,
  type Side,
} from "../../gen/gridworks/game/v1/battleship_pb.js";
import type { Tone } from "../../ui/tone";
import { cellNamed } from "../cells";
import { NO_PEGS, type Pegs } from "../pegs";

export interface MatchProps extends Pick<LiveGame, "pending" | "play"> {
  gameId: string;
  match: Match;
}

const OPPONENT_NAMES: Record<Opponent, string> = {
  [Opponent.UNSPECIFIED]: "an opponent",
  [Opponent.FRIEND]: "a friend",
  [Opponent.COMPUTER_EASY]: "the easy computer",
  [Opponent.COMPUTER_NORMAL]: "the normal computer",
  [Opponent.COMPUTER_HARD]: "the hard computer",
};

export const isPlayer = (match: Match) => match.yourSeat !== Seat.UNSPECIFIED;
export const isAgainstComputer = (match: Match) => match.opponent !== Opponent.FRIEND;
export const otherSeat = (seat: Seat) => (seat === Seat.FIRST ? Seat.SECOND : Seat.FIRST);

export function sideOf(match: Match, seat: Seat): Side | undefined {
  return seat === Seat.FIRST ? match.first : match.second;
}

export function friendHasLeft(match: Match): boolean {
  return isPlayer(match) && sideOf(match, otherSeat(match.yourSeat))?.left === true;
}

export function titleOf(match: Match): string {
  return isPlayer(match) ? `Match against ${OPPONENT_NAMES[match.opponent]}` : "Battleship match";
}

/** What to call whoever has a seat, at the start of a sentence. */
export function nameOf(match: Match, seat: Seat): string {
  if (!isPlayer(match)) return seat === Seat.FIRST ? "Player 1" : "Player 2";
  if (seat === match.yourSeat) return "You";
  return isAgainstComputer(match) ? "The computer" : "Your friend";
}

/** A side's hits and misses, and the shots at `aimed` cells that have no answer yet. */
export function pegsOf(side: Side | undefined, aimed: readonly string[] = []): Pegs {
  const pegs = [...NO_PEGS];
  for (const cell of aimed) pegs[cellNamed(cell)] = "aimed";
  for (const { cell, result } of side?.shots ?? []) {
    pegs[cellNamed(cell)] = result === Shot_Result.MISS ? "white" : "red";
  }
  return pegs;
}

interface Standing {
  text: string;
  /** "info" means that the match is waiting for the viewer. */
  tone: Tone;
}

function standingWhilePlacing(match: Match): Standing {
  if (!isPlayer(match)) {
    return match.joinable
      ? { text: "You are invited", tone: "info" }
      : { text: "Placing fleets", tone: "neutral" };
  }
  if (!sideOf(match, match.yourSeat)?.placed) return { text: "Place your fleet", tone: "info" };
  const text = match.second?.seated ? "Waiting for their fleet" : "Waiting for a friend";
  return { text, tone: "neutral" };
}

/** How the match stands for its viewer, in a few words. */
export function standingOf(match: Match): Standing {
  const { phase, turn, winner, yourSeat } = match;
  if (phase === Match_Phase.PLACING) return standingWhilePlacing(match);
  if (phase === Match_Phase.PLAYING) {
    if (turn === yourSeat) return { text: "Your turn", tone: "info" };
    return {
      text: isPlayer(match) ? "Their turn" : `${nameOf(match, turn)}’s turn`,
      tone: "neutral",
    };
  }
  if (winner === Seat.UNSPECIFIED) return { text: "Called off", tone: "neutral" };
  if (!isPlayer(match)) return { text: `${nameOf(match, winner)} won`, tone: "neutral" };
  return winner === yourSeat
    ? { text: "You won", tone: "success" }
    : { text: "You lost", tone: "danger" };
}

export const awaitsViewer = (match: Match) => standingOf(match).tone === "info";

function latestShotBy(match: Match, seat: Seat): string {
  const shot = sideOf(match, otherSeat(seat))?.shots.at(-1);
  if (!shot) return "";
  const who = nameOf(match, seat);
  if (shot.ship) return `${who} sank the ${shot.ship.name} at ${shot.cell}.`;
  return `${who} ${shot.result === Shot_Result.MISS ? "missed" : "hit"} at ${shot.cell}.`;
}

function endingOf(match: Match): string {
  const { winner, ending } = match;
  if (winner === Seat.UNSPECIFIED) return "The match ended before anyone joined.";
  const loser = otherSeat(winner);
  if (ending === Match_Ending.RESIGNED) return `${nameOf(match, loser)} resigned.`;
  const shots = sideOf(match, loser)?.shots.length ?? 0;
  return `${nameOf(match, winner)} sank the whole fleet in ${shots} shots.`;
}

/** What has just happened, or what the match is waiting for. */
export function newsOf(match: Match): string {
  if (match.phase === Match_Phase.OVER) {
    return endingOf(match) + (friendHasLeft(match) ? " Your friend has left." : "");
  }
  if (match.phase === Match_Phase.PLAYING) {
    // Turns alternate, so whoever fires next also fired the older of the last two shots.
    const shots = [match.turn, otherSeat(match.turn)].map((seat) => latestShotBy(match, seat));
    return shots.join(" ").trim() || `${nameOf(match, match.turn)} will fire first.`;
  }
  if (match.joinable) return "Join to take the second seat. You need no account.";
  if (!isPlayer(match)) return "Both seats are taken. You can watch from here.";
  if (!match.second?.seated) return "Nobody has joined yet. Send a friend the link.";
  if (isAgainstComputer(match)) return "The computer is ready, and you fire first.";
  const ready = sideOf(match, otherSeat(match.yourSeat))?.placed;
  return ready ? "Your friend is ready." : "Your friend has a seat, and has yet to place a fleet.";
}
