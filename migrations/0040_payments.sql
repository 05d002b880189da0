-- Finds an order by its payment. A key on `records` would cost every order a write, paid or not.
CREATE TABLE IF NOT EXISTS payments (
    reference VARBINARY(1020) NOT NULL,
    record_id BINARY(16) NOT NULL,
    PRIMARY KEY (reference, record_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
