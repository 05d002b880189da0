CREATE TABLE IF NOT EXISTS traces (
    drop_stock_id BIGINT NOT NULL,
    trace BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    PRIMARY KEY (drop_stock_id, trace, customer_id)
) ENGINE = InnoDB
