-- Live holds and unpaid orders by when they expire. A table of its own, so that other records pay for no index.
CREATE TABLE IF NOT EXISTS deadlines (
    expires_at BIGINT NOT NULL,
    request_id BINARY(16) NOT NULL,
    PRIMARY KEY (expires_at, request_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
