-- A campaign's pool, handed out by position. A row never changes.
CREATE TABLE IF NOT EXISTS codes (
    stock_id BIGINT NOT NULL,
    position BIGINT NOT NULL,
    code BINARY(16) NOT NULL UNIQUE,
    PRIMARY KEY (stock_id, position)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
