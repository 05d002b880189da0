CREATE TABLE IF NOT EXISTS webhooks (
    id BINARY(16) NOT NULL PRIMARY KEY,
    url VARCHAR(2000) NOT NULL,
    -- A JSON list of event types, or NULL for all.
    events BLOB,
    secret BINARY(32) NOT NULL,
    active BOOL NOT NULL,
    -- The row stays until its deliveries have been removed.
    deleted_at BIGINT
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
