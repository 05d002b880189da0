-- The console's sessions that were ended before their time. An id has the time of its login.
CREATE TABLE IF NOT EXISTS logouts (
    id BINARY(16) NOT NULL PRIMARY KEY
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
