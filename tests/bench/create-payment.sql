-- For pgbench: the statement that the payments service runs for a CreatePayment.
\set request random(1000000000000000000, 9000000000000000000)
INSERT INTO payments.payments (
  owner, request_id, request_fingerprint, name, search_key, amount, currency_code,
  grid_rows, grid_code, grid_time, grid_bias, grid_seal, request_date, given_date)
SELECT
  :client_id::text, :request, repeat('f', 43), 'Monthly rent', 'monthly rent', 1250.00, 'USD',
  repeat('g', 109), '79', now(), '', repeat('s', 43), '', NULL
WHERE NOT EXISTS (
  SELECT FROM payments.accounts WHERE owner = :client_id::text AND payment_count >= 2000000)
ON CONFLICT (owner, request_id) DO NOTHING
RETURNING *;
