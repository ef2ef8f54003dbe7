-- Recent sign-outs. They tell a replica whether a cookie died before or after a socket opened.
CREATE TABLE auth.sign_outs (
  secret_hash text PRIMARY KEY,
  create_time timestamptz NOT NULL DEFAULT now()
);

CREATE INDEX sign_outs_by_age ON auth.sign_outs (create_time);
