-- For pgbench: the statements that the game service runs for a PlayMove, without its announcement.
-- The table `boards` gives each client a game.
\set request random(1000000000000000000, 9000000000000000000)
BEGIN;
SELECT id FROM game.games WHERE id = (SELECT id FROM boards WHERE client = :client_id) FOR UPDATE \gset
SELECT version + 1 AS next, state, create_time, update_time, clock_timestamp() AS now,
       (SELECT owner FROM game.players WHERE game_id = id AND seat = 1) AS first_owner,
       (SELECT owner FROM game.players WHERE game_id = id AND seat = 2) IS NULL AS alone
FROM game.games WHERE id = :id \gset
SELECT request_digest FROM game.moves WHERE game_id = :id AND seat = 1 AND request_id = :request;
UPDATE game.games SET version = :next, state = :state, update_time = :now WHERE id = :id;
WITH forgotten AS (DELETE FROM game.moves WHERE game_id = :id AND version <= :next - 1000)
INSERT INTO game.moves (game_id, version, seat, request_id, request_digest)
VALUES (:id, :next, 1, :request, repeat('d', 43));
COMMIT;
