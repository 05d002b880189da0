-- The line: for each product and quantity, the entries that wait for it, in order.
CREATE TABLE IF NOT EXISTS wishes (
    drop_stock_id BIGINT NOT NULL,
    stock_id BIGINT NOT NULL,
    quantity INT NOT NULL,
    place BIGINT NOT NULL,
    entry_id BINARY(16) NOT NULL,
    PRIMARY KEY (drop_stock_id, stock_id, quantity, place)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
