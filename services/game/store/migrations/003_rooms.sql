-- The last minute's changes to rooms, deletions among them, which grid replicas ask for.
CREATE TABLE game.room_changes (room_id uuid NOT NULL, change_time timestamptz NOT NULL);
CREATE INDEX room_changes_by_time ON game.room_changes (change_time);

CREATE FUNCTION game.note_room_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  -- The lock that rooms.h describes.
  PERFORM pg_advisory_xact_lock_shared(hashtext('game.room_changes'), 0);
  INSERT INTO game.room_changes VALUES (OLD.id, clock_timestamp());
  DELETE FROM game.room_changes WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM game.room_changes WHERE change_time < now() - interval '1 minute'
    LIMIT 100 FOR UPDATE SKIP LOCKED));
  RETURN NULL;
END
$$;

-- Deferred, so that the lock is the last that a transaction takes, and is held only for its commit.
CREATE CONSTRAINT TRIGGER note_room_change AFTER UPDATE OR DELETE ON game.games
  INITIALLY DEFERRED FOR EACH ROW WHEN (OLD.kind = 4) EXECUTE FUNCTION game.note_room_change();
