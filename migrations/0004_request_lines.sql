-- Finds a stock's requests, for lists and the audit. No foreign key: it would share-lock the hot stock row.
CREATE TABLE IF NOT EXISTS request_lines (
    stock_id BIGINT NOT NULL,
    request_id BINARY(16) NOT NULL,
    quantity INT NOT NULL,
    PRIMARY KEY (stock_id, request_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
