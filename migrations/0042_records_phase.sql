ALTER TABLE records
    DROP KEY by_status,
    MODIFY kind ENUM('order', 'hold', 'claim', 'entry') NOT NULL,
    MODIFY status ENUM('pending', 'rejected', 'confirmed', 'paid', 'refunded', 'cancelled', 'expired',
                       'held', 'ordered', 'released', 'issued', 'revoked',
                       'waiting', 'offered', 'lapsed', 'left', 'lost') NOT NULL DEFAULT 'pending',
    -- The code's key, and then any spelling.
    MODIFY code VARBINARY(80) NOT NULL DEFAULT x'00000000000000000000000000000000',
    -- Of an entry: its place in the line. Zero stands for none, so that the draw need not move the row.
    ADD COLUMN place BIGINT NOT NULL DEFAULT 0,
    -- The id of its offer's hold, then which of its choices that is.
    ADD COLUMN offer BINARY(17),
    -- JSON: an order's refunds, unless it was refunded all at once.
    ADD COLUMN refunds MEDIUMBLOB,
    -- The status, except that a request keeps its phase when it wins. So settling a winner writes to no key.
    ADD COLUMN phase ENUM('live', 'rejected', 'paid', 'refunded', 'cancelled', 'expired', 'ordered', 'released', 'revoked',
                          'offered', 'lapsed', 'left', 'lost')
        AS (IF(status IN ('pending', 'confirmed', 'held', 'issued', 'waiting'), 'live', status)) STORED INVISIBLE
