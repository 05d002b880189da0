-- `sales` by the quarter of an hour. Every time zone's days begin at one.
CREATE TABLE IF NOT EXISTS sales_totals (
    stock_id BIGINT NOT NULL,
    at BIGINT NOT NULL,
    units_paid BIGINT NOT NULL,
    units_refunded BIGINT NOT NULL,
    gross DECIMAL(36) NOT NULL,
    discount DECIMAL(36) NOT NULL,
    refunded DECIMAL(36) NOT NULL,
    PRIMARY KEY (stock_id, at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
