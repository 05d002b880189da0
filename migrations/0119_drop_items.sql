CREATE TABLE IF NOT EXISTS drop_items (
    stock_id BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    drop_stock_id BIGINT NOT NULL,
    PRIMARY KEY (stock_id, ends_at),
    UNIQUE KEY by_drop (drop_stock_id, stock_id)
) ENGINE = InnoDB
