ALTER TABLE records
    DROP KEY by_status,
    -- The status, except that a request keeps its phase when it wins. So settling a winner writes to no key.
    ADD COLUMN phase ENUM('live', 'rejected', 'paid', 'refunded', 'cancelled', 'expired', 'ordered', 'released', 'revoked')
        AS (IF(status IN ('pending', 'confirmed', 'held', 'issued'), 'live', status)) STORED INVISIBLE
