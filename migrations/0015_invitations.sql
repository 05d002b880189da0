-- A token is the id signed with the token secret, so none is stored.
CREATE TABLE IF NOT EXISTS invitations (
    id BINARY(16) NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    expires_at BIGINT NOT NULL,
    clicked_at BIGINT,
    consumed_at BIGINT,
    -- NULL once it has expired and been replaced, which frees the unique key.
    latest BOOL DEFAULT TRUE,
    UNIQUE KEY one_live (stock_id, customer_id, latest),
    KEY by_stock (stock_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
