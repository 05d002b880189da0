CREATE TABLE IF NOT EXISTS customers (
    id VARBINARY(128) NOT NULL PRIMARY KEY,
    -- In lower case.
    email VARBINARY(254) UNIQUE,
    phone VARCHAR(32),
    status ENUM('active', 'blocked') NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    KEY by_status (status)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
