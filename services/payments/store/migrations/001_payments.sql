CREATE TABLE payments.payments (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  owner text NOT NULL,

  -- What the creating request was called, and a digest of what it asked for.
  request_id text,
  request_fingerprint text NOT NULL,

  name text NOT NULL,
  search_key text NOT NULL,
  -- With no declared scale, a value keeps the decimals of its currency.
  amount numeric NOT NULL CHECK (amount > 0),
  currency_code text NOT NULL,

  -- Ten lines of ten characters.
  grid_rows text NOT NULL,
  grid_code text NOT NULL,
  grid_time timestamptz NOT NULL,
  grid_bias text NOT NULL,
  grid_seal text NOT NULL,

  create_time timestamptz NOT NULL DEFAULT now(),
  update_time timestamptz NOT NULL DEFAULT now(),
  delete_time timestamptz,

  UNIQUE (owner, request_id)
);

CREATE INDEX payments_in_order ON payments.payments (owner, create_time, id)
  WHERE delete_time IS NULL;

CREATE FUNCTION payments.announce_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('gridworks_payments', NEW.id || ' ' || NEW.owner);
  RETURN NULL;
END $$;

CREATE TRIGGER announce_change AFTER INSERT OR UPDATE ON payments.payments
  FOR EACH ROW EXECUTE FUNCTION payments.announce_change();
