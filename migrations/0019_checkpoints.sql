-- What the audit expected of a stock at a ledger entry. The next audit goes on from there.
CREATE TABLE IF NOT EXISTS checkpoints (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    sequence BIGINT NOT NULL,
    available BIGINT NOT NULL,
    held BIGINT NOT NULL,
    sold BIGINT NOT NULL,
    breaks BIGINT NOT NULL,
    full_audit_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
