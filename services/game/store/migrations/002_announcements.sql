-- Notifications that have yet to be sent.
CREATE UNLOGGED TABLE game.announcements (payload text NOT NULL);
