CREATE TABLE IF NOT EXISTS ledger (
    stock_id BIGINT NOT NULL,
    sequence BIGINT NOT NULL,
    kind ENUM('increase', 'decrease', 'order', 'hold', 'checkout', 'release', 'expire', 'cancel', 'refund',
              'correction', 'claim', 'revoke') NOT NULL,
    delta BIGINT NOT NULL,
    -- Of `available`. The count before is this less `delta`.
    balance BIGINT NOT NULL,
    held_delta INT NOT NULL,
    sold_delta INT NOT NULL,
    reference BINARY(16),
    created_at BIGINT NOT NULL,
    note VARCHAR(500),
    PRIMARY KEY (stock_id, sequence)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
