-- The stretches of the journal that a webhook is still to be told of. Turning it off, or changing its events, ends one.
CREATE TABLE IF NOT EXISTS subscriptions (
    channel BINARY(16) NOT NULL,
    -- The number of the last event, or the highest number for the stretch that goes on.
    until BIGINT NOT NULL,
    -- Each event up to here is unwanted, has a receipt, or is in the outbox.
    position BIGINT NOT NULL,
    -- A JSON list of event types, or NULL for all.
    events BLOB,
    PRIMARY KEY (channel, until)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
