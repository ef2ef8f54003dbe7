-- The database derives all that is new here, so it holds for the previous release's writes too.

-- A text that ICU has freed of letter case, without its accents and apostrophes. No locale has a
-- say in it. Characters go by number, so that this file can be read in any encoding.
CREATE FUNCTION payments.plain(folded text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
  folded := translate(folded, '''`', '');
  IF octet_length(folded) = length(folded) OR getdatabaseencoding() <> 'UTF8' THEN
    RETURN folded;
  END IF;
  folded := regexp_replace(normalize(folded, NFD) COLLATE "C",
    -- An acute accent that was typed for an apostrophe, and the other apostrophes.
    ' \u0301|[\u02b9\u02bb-\u02bf\u2018\u2019\u201b\u2032'
    -- The accents of Latin, Greek and Cyrillic.
    || '\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f'
    -- The optional marks of Hebrew and Arabic.
    || '\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0640\u064b-\u065f\u0670]', '', 'g');
  -- What Unicode does not take apart: eth, the dotless i, letters with a stroke, and ligatures.
  folded := translate(folded,
    chr(240) || chr(305) || chr(248) || chr(273) || chr(295) || chr(322) || chr(359), 'diodhlt');
  RETURN replace(replace(replace(folded, chr(230), 'ae'), chr(339), 'oe'), chr(254), 'th');
END $$;

ALTER TABLE payments.payments
  -- The day that the creating request named, or ''. NULL from a release that knows of no days.
  ADD request_date text,
  -- The day that its owner last named, if any.
  ADD given_date date,
  ADD paid_date date NOT NULL
    GENERATED ALWAYS AS (coalesce(given_date, (create_time AT TIME ZONE 'UTC')::date)) STORED,
  -- What searches and the order by name go by.
  ADD name_key text COLLATE "C" NOT NULL GENERATED ALWAYS AS ( payments.plain(search_key) ) STORED,
  ADD change_count integer NOT NULL DEFAULT 0,
  -- Its account's last_change as of its own last change.
  ADD last_change bigint NOT NULL DEFAULT 0;

CREATE INDEX payments_by_day ON payments.payments (owner, paid_date, create_time, id)
  WHERE delete_time IS NULL;
CREATE INDEX payments_by_amount ON payments.payments (owner, amount, create_time, id)
  WHERE delete_time IS NULL;
-- Folding can make a name too long for an index.
CREATE INDEX payments_by_name ON payments.payments (owner, left(name_key, 200), create_time, id)
  WHERE delete_time IS NULL;
CREATE INDEX payments_deleted ON payments.payments (owner, create_time, id)
  WHERE delete_time IS NOT NULL;

CREATE TABLE payments.accounts (
  owner text PRIMARY KEY,
  payment_count bigint NOT NULL DEFAULT 0,
  -- Numbers the changes to the owner's payments. The row's lock makes them commit in that order.
  last_change bigint NOT NULL DEFAULT 0
);

INSERT INTO payments.accounts SELECT owner, count(*) FROM payments.payments GROUP BY owner;

CREATE FUNCTION payments.count_payments() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO payments.accounts AS account (owner, payment_count)
    SELECT owner, count(*) FROM added GROUP BY owner
    ON CONFLICT (owner) DO UPDATE SET payment_count = account.payment_count + excluded.payment_count;
  RETURN NULL;
END $$;

CREATE TRIGGER count_payments AFTER INSERT ON payments.payments REFERENCING NEW TABLE AS added
  FOR EACH STATEMENT EXECUTE FUNCTION payments.count_payments();

-- Each payment as it stood before each change. A foreign key would slow the erasing of an account.
CREATE TABLE payments.revisions (
  payment_id uuid NOT NULL,
  change_count integer NOT NULL,
  owner text NOT NULL,
  -- The number of the account's change that ended this revision.
  next_change bigint NOT NULL,

  name text NOT NULL,
  name_key text COLLATE "C" NOT NULL,
  amount numeric NOT NULL,
  currency_code text NOT NULL,
  paid_date date NOT NULL,
  update_time timestamptz NOT NULL,
  delete_time timestamptz,

  PRIMARY KEY (payment_id, change_count)
);

CREATE INDEX revisions_in_order ON payments.revisions (owner, next_change);

CREATE FUNCTION payments.keep_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO payments.accounts AS account (owner, last_change) VALUES (OLD.owner, 1)
    ON CONFLICT (owner) DO UPDATE SET last_change = account.last_change + 1
    RETURNING account.last_change INTO NEW.last_change;
  INSERT INTO payments.revisions VALUES (
    OLD.id, OLD.change_count, OLD.owner, NEW.last_change, OLD.name, OLD.name_key, OLD.amount,
    OLD.currency_code, OLD.paid_date, OLD.update_time, OLD.delete_time);
  NEW.change_count := OLD.change_count + 1;
  RETURN NEW;
END $$;

CREATE TRIGGER keep_revision BEFORE UPDATE ON payments.payments FOR EACH ROW
  WHEN ((OLD.name, OLD.amount, OLD.currency_code, OLD.given_date, OLD.delete_time) IS DISTINCT FROM
        (NEW.name, NEW.amount, NEW.currency_code, NEW.given_date, NEW.delete_time))
  EXECUTE FUNCTION payments.keep_revision();

ANALYZE payments.payments;
