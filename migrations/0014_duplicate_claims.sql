-- How many claims were refused as `already_claimed`.
CREATE TABLE IF NOT EXISTS duplicate_claims (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    blocked BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
