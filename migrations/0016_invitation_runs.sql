-- A campaign's latest "invite all customers" job.
CREATE TABLE IF NOT EXISTS invitation_runs (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    status ENUM('running', 'done') NOT NULL,
    expires_at BIGINT NOT NULL,
    send_email BOOL NOT NULL,
    last_customer_id VARBINARY(128),
    invited BIGINT NOT NULL,
    KEY by_status (status)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
