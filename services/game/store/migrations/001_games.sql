CREATE TABLE game.games (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  kind smallint NOT NULL,  -- The number of a gridworks.game.v1.GameKind.
  version integer NOT NULL DEFAULT 1,
  state bytea NOT NULL,  -- A gridworks.game.stored.State.
  create_time timestamptz NOT NULL DEFAULT now(),
  update_time timestamptz NOT NULL DEFAULT now()
);

-- Who sits where. A game lasts while it has a row here; the computer has none.
CREATE TABLE game.players (
  game_id uuid NOT NULL REFERENCES game.games ON DELETE CASCADE,
  seat smallint NOT NULL,  -- The number of a gridworks.game.v1.Seat.
  owner text NOT NULL,
  is_guest boolean GENERATED ALWAYS AS (starts_with(owner, 'guest:')) STORED,
  -- The game's place in its owner's list.
  list_time timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- The CreateGame request that made the game, if it had an id.
  request_id text,
  request_digest text,
  PRIMARY KEY (game_id, seat),
  UNIQUE (game_id, owner),
  UNIQUE (owner, request_id)
);

CREATE INDEX players_list ON game.players (owner, list_time DESC, game_id DESC);

-- The latest moves that had a request id. They belong to the seat, so they survive a sign-in.
CREATE TABLE game.moves (
  game_id uuid NOT NULL REFERENCES game.games ON DELETE CASCADE,
  version integer NOT NULL,
  seat smallint NOT NULL,
  request_id text NOT NULL,
  request_digest text NOT NULL,
  PRIMARY KEY (game_id, version),
  UNIQUE (game_id, seat, request_id)
);

-- One row, so that the limit on guests' games is checked exactly and without counting them.
CREATE TABLE game.totals (guest_seats integer NOT NULL);
INSERT INTO game.totals VALUES (0);

CREATE FUNCTION game.count_guest_seats() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  change integer := (NEW.is_guest IS TRUE)::integer - (OLD.is_guest IS TRUE)::integer;
BEGIN
  UPDATE game.totals SET guest_seats = guest_seats + change WHERE change <> 0;
  RETURN NULL;
END
$$;

CREATE TRIGGER count_guest_seats AFTER INSERT OR UPDATE OR DELETE ON game.players
  FOR EACH ROW EXECUTE FUNCTION game.count_guest_seats();
