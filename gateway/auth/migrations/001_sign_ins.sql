CREATE TABLE auth.sign_ins (
  -- A digest of the browser's cookie, so that a copy of this table signs nobody in.
  secret_hash text PRIMARY KEY,
  github_host text NOT NULL,
  github_id bigint NOT NULL,
  -- As they were at sign-in, for display only.
  login text NOT NULL,
  name text NOT NULL,
  create_time timestamptz NOT NULL DEFAULT now(),
  use_time timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX sign_ins_by_user ON auth.sign_ins (github_host, github_id);
CREATE INDEX sign_ins_by_use ON auth.sign_ins (use_time);
