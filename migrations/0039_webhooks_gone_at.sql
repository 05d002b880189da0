ALTER TABLE webhooks
    -- When an answer of 410 turned it off.
    ADD COLUMN gone_at BIGINT,
    -- JSON: the secrets that it had before, each with until when it signs too.
    ADD COLUMN former_secrets BLOB
