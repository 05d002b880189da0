-- Orders, holds and claims. An id is a ULID, and its time is when the request was accepted.
CREATE TABLE IF NOT EXISTS requests (
    id BINARY(16) NOT NULL PRIMARY KEY,
    kind ENUM('order', 'hold', 'claim') NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    -- Hashes of the customer (8 bytes) and of customer and idempotency key (16), so one index serves both look-ups.
    request_key BINARY(24) NOT NULL,
    fingerprint BINARY(16) NOT NULL,
    -- JSON: the lines with the prices and terms that stood at acceptance. It never changes.
    details BLOB NOT NULL,
    status ENUM('pending', 'rejected', 'confirmed', 'paid', 'refunded', 'cancelled', 'expired',
                'held', 'ordered', 'released', 'issued', 'revoked') NOT NULL DEFAULT 'pending',
    reason VARBINARY(32),
    version BIGINT NOT NULL DEFAULT 1,
    -- In these four, zero stands for none. A NULL takes no room, so settling would have to move the row.
    updated_at BIGINT NOT NULL DEFAULT 0,
    settled_at BIGINT NOT NULL DEFAULT 0,
    expires_at BIGINT NOT NULL DEFAULT 0,
    code BINARY(16) NOT NULL DEFAULT '',
    paid_at BIGINT,
    payment_reference VARCHAR(255),
    restocked BOOL NOT NULL DEFAULT FALSE,
    UNIQUE KEY by_key (request_key),
    KEY by_status (status, kind)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
