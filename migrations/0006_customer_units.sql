-- A customer's held and sold units of a product. Kept for every product, as a limit may be set mid-sale.
CREATE TABLE IF NOT EXISTS customer_units (
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    units BIGINT NOT NULL,
    PRIMARY KEY (stock_id, customer_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
