-- Webhook deliveries and mails, each written in the commit of what it tells.
CREATE TABLE IF NOT EXISTS outbox (
    -- A webhook's id, or one of the two fixed ids of mail.
    channel BINARY(16) NOT NULL,
    id BINARY(16) NOT NULL,
    event VARBINARY(32) NOT NULL,
    payload MEDIUMBLOB NOT NULL,
    status ENUM('pending', 'delivered', 'failed') NOT NULL DEFAULT 'pending',
    -- The next attempt while pending; afterwards, when it ended.
    due_at BIGINT NOT NULL,
    -- Failures since it was written or last sent again by hand.
    failures INT NOT NULL DEFAULT 0,
    -- A JSON list of the latest attempts.
    attempts BLOB,
    PRIMARY KEY (channel, id),
    KEY by_due (channel, status, due_at),
    KEY by_status (channel, status, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
