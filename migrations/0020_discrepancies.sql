CREATE TABLE IF NOT EXISTS discrepancies (
    id BINARY(16) NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL,
    subject VARBINARY(32) NOT NULL,
    expected BIGINT NOT NULL,
    found BIGINT NOT NULL,
    resolution ENUM('ledger', 'counter', 'repaired'),
    resolved_at BIGINT,
    note VARCHAR(500),
    -- The part of the difference that an operator accepted. Later audits allow for it.
    accepted BIGINT NOT NULL DEFAULT 0,
    -- TRUE or NULL, so that the unique key records an open difference once.
    is_open BOOL,
    UNIQUE KEY one_open (is_open, stock_id, subject),
    KEY by_stock (stock_id, resolution)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
