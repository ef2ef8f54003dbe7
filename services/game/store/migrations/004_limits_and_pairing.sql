-- One row. Every replica renews beat_time, and a long gap between two beats is added to downtime.
CREATE TABLE game.clock (
  beat_time timestamptz NOT NULL,
  downtime bigint NOT NULL  -- In microseconds.
);
INSERT INTO game.clock VALUES (now(), 0);

ALTER TABLE game.games
  -- When a match's limit passes, less the clock's downtime, so that an outage changes no row here.
  -- It only says which matches to look at: the state decides.
  ADD COLUMN due_time timestamptz,
  ADD COLUMN hint_seen boolean NOT NULL DEFAULT false;

CREATE INDEX games_due ON game.games (due_time) WHERE due_time IS NOT NULL;

-- With the seat, so that every release removes it when the player leaves or is erased.
ALTER TABLE game.players ADD COLUMN login text;

-- The open FindOpponent calls.
CREATE UNLOGGED TABLE game.seekers (
  replica text NOT NULL,
  ticket bigint NOT NULL,
  owner text NOT NULL,
  -- The guest that the same browser is; the owner, if none is known.
  browser text NOT NULL,
  login text NOT NULL,
  arrive_time timestamptz NOT NULL DEFAULT statement_timestamp(),
  -- The call was still open at some time after this.
  open_time timestamptz NOT NULL,
  game_id uuid,
  PRIMARY KEY (replica, ticket)
);
