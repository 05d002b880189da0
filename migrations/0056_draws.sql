-- A drop's draw. An entry is stored under a shared lock on this row, so closing the list waits for it.
CREATE TABLE IF NOT EXISTS draws (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    status ENUM('open', 'closed', 'drawn') NOT NULL DEFAULT 'open',
    secret BINARY(32) NOT NULL,
    -- The drop's start.
    closes_at BIGINT NOT NULL,
    -- From now on, no entry with an earlier time is stored.
    is_sealed BOOL NOT NULL DEFAULT FALSE,
    size BIGINT NOT NULL DEFAULT 0,
    entries_hash BINARY(32),
    public_value VARCHAR(500),
    -- How many entries have their rank, in order of id, and how many their wishes, in order of rank.
    ranked BIGINT NOT NULL DEFAULT 0,
    queued BIGINT NOT NULL DEFAULT 0,
    KEY by_status (status, closes_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
