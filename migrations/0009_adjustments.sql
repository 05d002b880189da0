-- The idempotency keys of stock adjustments.
CREATE TABLE IF NOT EXISTS adjustments (
    key_hash BINARY(16) NOT NULL PRIMARY KEY,
    fingerprint BINARY(16) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
