-- Orders that name a hold. A hold does not expire while one of them is pending.
CREATE TABLE IF NOT EXISTS checkouts (
    hold_id BINARY(16) NOT NULL,
    order_id BINARY(16) NOT NULL,
    PRIMARY KEY (hold_id, order_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
