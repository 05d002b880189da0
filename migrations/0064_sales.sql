-- A product's payments and refunds of one commit. They are only ever inserted, so no payment waits for another.
CREATE TABLE IF NOT EXISTS sales (
    stock_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    -- Of one of that commit's changes.
    record_id BINARY(16) NOT NULL,
    version BIGINT NOT NULL,
    units_paid BIGINT NOT NULL,
    units_refunded BIGINT NOT NULL,
    gross DECIMAL(36) NOT NULL,
    discount DECIMAL(36) NOT NULL,
    refunded DECIMAL(36) NOT NULL,
    -- Whether it is in `sales_totals`.
    is_summed BOOL NOT NULL DEFAULT FALSE,
    PRIMARY KEY (stock_id, at, record_id, version),
    KEY by_is_summed (is_summed)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
