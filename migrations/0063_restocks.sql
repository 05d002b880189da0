-- The units that an order's listed refunds have put back on sale. The audit takes them off `record_lines`.
CREATE TABLE IF NOT EXISTS restocks (
    stock_id BIGINT NOT NULL,
    record_id BINARY(16) NOT NULL,
    quantity INT NOT NULL,
    PRIMARY KEY (stock_id, record_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
