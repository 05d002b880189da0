-- When an answer of 410 turned it off.
ALTER TABLE webhooks ADD COLUMN gone_at BIGINT
