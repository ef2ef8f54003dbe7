ALTER TABLE auth.sign_ins
  -- Names the sign-in on the account page.
  ADD COLUMN id uuid NOT NULL DEFAULT gen_random_uuid(),
  -- As they were at sign-in, so that a person can tell their browsers apart.
  ADD COLUMN address text NOT NULL DEFAULT '',
  ADD COLUMN user_agent text NOT NULL DEFAULT '',
  -- The entry of GRIDWORKS_ALLOWED_ORGS that the user belonged to at create_time, if any.
  ADD COLUMN organization text NOT NULL DEFAULT '';

CREATE TABLE auth.api_keys (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  -- A digest of the key, so that a copy of this table opens nothing.
  secret_hash text NOT NULL UNIQUE,
  github_host text NOT NULL,
  github_id bigint NOT NULL,
  -- As they were at the user's latest sign-in, and when that was.
  login text NOT NULL,
  organization text NOT NULL,
  sign_in_time timestamptz NOT NULL,
  name text NOT NULL,
  read_only boolean NOT NULL,
  create_time timestamptz NOT NULL DEFAULT now(),
  expire_time timestamptz,
  use_time timestamptz
);

CREATE INDEX api_keys_by_user ON auth.api_keys (github_host, github_id);

-- Deleted accounts, until the services have been told for the last time.
CREATE TABLE auth.erasures (
  owner text PRIMARY KEY,
  create_time timestamptz NOT NULL DEFAULT now(),
  -- When they are to be told next.
  due_time timestamptz NOT NULL DEFAULT now(),
  -- Whether all of them have answered, and nobody is telling them now.
  is_erased boolean NOT NULL DEFAULT false
);
