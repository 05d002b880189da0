-- Tasks that keep failing. Workers pass over them, and try each alone from time to time.
CREATE TABLE IF NOT EXISTS set_aside (
    -- JSON, such as {"sell":7}.
    task VARBINARY(64) NOT NULL PRIMARY KEY,
    what VARCHAR(200) NOT NULL,
    cause VARCHAR(500) NOT NULL,
    since BIGINT NOT NULL,
    next_attempt_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
