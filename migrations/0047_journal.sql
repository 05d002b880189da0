-- What has happened. A row is the events of one type and one actor in one commit. It holds nothing personal or secret.
CREATE TABLE IF NOT EXISTS journal (
    id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
    type VARBINARY(32) NOT NULL,
    actor VARBINARY(240) NOT NULL,
    created_at BIGINT NOT NULL,
    size INT NOT NULL,
    -- JSON: what each event is about.
    subjects MEDIUMBLOB NOT NULL,
    -- Of its last event, and zero until it is given after the commit. Ids do not rise in the order of commits.
    number BIGINT NOT NULL DEFAULT 0,
    -- The latest `created_at` up to this number.
    listed_at BIGINT NOT NULL DEFAULT 0,
    KEY by_number (number),
    KEY by_type (type, number),
    KEY by_time (created_at)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
