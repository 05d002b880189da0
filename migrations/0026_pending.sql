-- How many records of each millisecond are pending. The API takes in a whole batch in one.
CREATE TABLE IF NOT EXISTS pending (
    accepted_at BIGINT NOT NULL PRIMARY KEY,
    size INT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
