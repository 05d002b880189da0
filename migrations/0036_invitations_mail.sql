ALTER TABLE invitations
    -- `unknown` is for those that were made before this was kept.
    ADD COLUMN mail ENUM('unknown', 'none', 'waiting', 'sent', 'failed') NOT NULL DEFAULT 'unknown',
    ADD COLUMN mailed_at BIGINT,
    -- The key of the address that it went to.
    ADD COLUMN mailed_to BINARY(16),
    ADD COLUMN withdrawn_at BIGINT,
    -- The funnel is counted from this key alone.
    ADD KEY by_mail (stock_id, latest, mail, clicked_at)
