-- A deleted key keeps its row, so that its name stays its own.
CREATE TABLE IF NOT EXISTS api_keys (
    id BINARY(16) NOT NULL PRIMARY KEY,
    name VARCHAR(60) NOT NULL,
    -- In lower case.
    folded_name VARBINARY(360) NOT NULL UNIQUE,
    -- JSON.
    scopes BLOB NOT NULL,
    expires_at BIGINT,
    -- NULL once it is deleted.
    hash BINARY(32),
    KEY by_hash (hash)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
