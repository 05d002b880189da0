-- The counts and terms of a product or a campaign. Every change of stock locks its row here.
CREATE TABLE IF NOT EXISTS stocks (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    available BIGINT NOT NULL DEFAULT 0,
    held BIGINT NOT NULL DEFAULT 0,
    sold BIGINT NOT NULL DEFAULT 0,
    -- Units ever given to requests. It never falls, and it is the position of a campaign's next code.
    taken BIGINT NOT NULL DEFAULT 0,
    version BIGINT NOT NULL DEFAULT 0,
    -- Where the ledger ends. Kept apart from `available`, so that a count edited by hand cannot break the chain.
    ledger_sequence BIGINT NOT NULL DEFAULT 0,
    ledger_balance BIGINT NOT NULL DEFAULT 0,
    active BOOL NOT NULL,
    starts_at BIGINT,
    ends_at BIGINT,
    customer_limit BIGINT,
    CONSTRAINT stocks_never_negative CHECK (available >= 0 AND held >= 0 AND sold >= 0)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
