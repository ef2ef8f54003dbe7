-- Notifications that have yet to be sent.
CREATE UNLOGGED TABLE payments.announcements (payload text NOT NULL);

-- A session that will not send them itself, such as the previous release's, notifies at once.
CREATE OR REPLACE FUNCTION payments.announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF current_setting('gridworks.announces_later', true) = 'on' THEN
    INSERT INTO payments.announcements VALUES (NEW.id || ' ' || NEW.owner);
  ELSE
    PERFORM pg_notify('gridworks_payments', NEW.id || ' ' || NEW.owner);
  END IF;
  RETURN NULL;
END $$;
