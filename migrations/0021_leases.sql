-- Which worker runs a job that must run on one at a time.
CREATE TABLE IF NOT EXISTS leases (
    name VARBINARY(64) NOT NULL PRIMARY KEY,
    holder BINARY(16) NOT NULL,
    expires_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
