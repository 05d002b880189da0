CREATE TABLE IF NOT EXISTS imports (
    id BINARY(16) NOT NULL PRIMARY KEY,
    -- JSON: its options, its progress and what it has found.
    state MEDIUMBLOB NOT NULL,
    -- NULL once it has ended. Dry runs wait in a queue of their own.
    queue ENUM('dry', 'real'),
    -- Rises whenever a worker takes it up, and only the latest may write.
    run INT NOT NULL DEFAULT 0,
    -- How often it has been taken up since a row was last applied.
    stalls INT NOT NULL DEFAULT 0,
    kept_until BIGINT,
    KEY by_queue (queue)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
