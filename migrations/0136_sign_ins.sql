CREATE TABLE IF NOT EXISTS sign_ins (
    id BINARY(16) NOT NULL PRIMARY KEY,
    email VARBINARY(254) NOT NULL,
    email_key BINARY(16) NOT NULL,
    locale VARBINARY(35) NOT NULL,
    next_page VARBINARY(512) NOT NULL,
    customer_id VARBINARY(128),
    used_by BINARY(16),
    expires_at BIGINT NOT NULL,
    KEY by_address (email_key),
    KEY by_customer (customer_id),
    KEY by_expiry (expires_at)
) ENGINE = InnoDB
