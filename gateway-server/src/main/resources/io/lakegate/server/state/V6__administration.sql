CREATE TABLE console_logins (
  cookie_hash TEXT PRIMARY KEY,
  identity_json TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
