-- The entries of a draw. From the drop's start on, this list never changes.
CREATE TABLE IF NOT EXISTS tickets (
    drop_stock_id BIGINT NOT NULL,
    entry_id BINARY(16) NOT NULL,
    -- JSON: `[quantity, [stock, …]]`.
    wanted VARBINARY(128) NOT NULL,
    PRIMARY KEY (drop_stock_id, entry_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
