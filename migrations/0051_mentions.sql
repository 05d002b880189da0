-- The customer whom an operator's change is about. The journal has only the random id.
CREATE TABLE IF NOT EXISTS mentions (
    id BINARY(16) NOT NULL PRIMARY KEY,
    customer_id VARBINARY(128) NOT NULL,
    KEY by_customer (customer_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
