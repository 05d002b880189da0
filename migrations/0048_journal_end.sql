-- The last event that has a number. Its one row is locked in order to give more.
CREATE TABLE IF NOT EXISTS journal_end (
    id TINYINT NOT NULL PRIMARY KEY,
    number BIGINT NOT NULL,
    listed_at BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
