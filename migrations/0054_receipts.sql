-- Webhook deliveries that succeeded at once, many to a row. They never enter the outbox.
CREATE TABLE IF NOT EXISTS receipts (
    channel BINARY(16) NOT NULL,
    -- Of the first.
    id BINARY(16) NOT NULL,
    delivered_at BIGINT NOT NULL,
    size INT NOT NULL,
    -- JSON: each one's event, and the receiver's answer.
    deliveries MEDIUMBLOB NOT NULL,
    PRIMARY KEY (channel, id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
