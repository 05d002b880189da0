CREATE TABLE IF NOT EXISTS campaigns (
    id BINARY(16) NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL UNIQUE,
    name VARCHAR(200) NOT NULL,
    quota BIGINT NOT NULL,
    invitation_required BOOL NOT NULL,
    -- JSON.
    discount BLOB,
    pool ENUM('none', 'generating', 'ready') NOT NULL,
    -- Whether the pool has ever been ready. Claims go on during a top-up.
    opened BOOL NOT NULL,
    KEY by_pool (pool)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
