-- The differences that an operator has accepted. Later audits allow for them.
CREATE TABLE IF NOT EXISTS allowances (
    stock_id BIGINT NOT NULL,
    subject VARBINARY(32) NOT NULL,
    amount BIGINT NOT NULL,
    PRIMARY KEY (stock_id, subject)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
