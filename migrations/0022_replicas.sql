-- Each running program's heartbeat, with its totals since it started.
CREATE TABLE IF NOT EXISTS replicas (
    id BINARY(16) NOT NULL PRIMARY KEY,
    program ENUM('api', 'worker') NOT NULL,
    name VARCHAR(300) NOT NULL,
    seen_at BIGINT NOT NULL,
    accepted BIGINT NOT NULL,
    refused BIGINT NOT NULL,
    settled BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
