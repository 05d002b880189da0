CREATE TABLE IF NOT EXISTS products (
    sku VARCHAR(64) CHARACTER SET ascii COLLATE ascii_general_ci NOT NULL PRIMARY KEY,
    stock_id BIGINT NOT NULL UNIQUE,
    name VARCHAR(200) NOT NULL,
    price BIGINT NOT NULL,
    hold_seconds BIGINT NOT NULL,
    payment_seconds BIGINT,
    created_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
