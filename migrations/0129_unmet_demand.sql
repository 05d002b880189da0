CREATE TABLE IF NOT EXISTS unmet_demand (
    drop_stock_id BIGINT NOT NULL,
    stock_id BIGINT NOT NULL,
    requests BIGINT NOT NULL,
    entries BIGINT NOT NULL,
    PRIMARY KEY (drop_stock_id, stock_id)
) ENGINE = InnoDB
