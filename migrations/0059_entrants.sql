-- What a customer has in a drop.
CREATE TABLE IF NOT EXISTS entrants (
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    -- Held and sold, of all its products.
    units BIGINT NOT NULL,
    -- The entry that waits or has an offer.
    entry_id BINARY(16),
    -- Offers and orders that ran out unused.
    lapses INT NOT NULL,
    PRIMARY KEY (stock_id, customer_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
