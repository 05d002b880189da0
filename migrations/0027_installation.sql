-- What the data depends on, and a setting therefore must not change. It has one row, from the first start of an API.
CREATE TABLE IF NOT EXISTS installation (
    id TINYINT NOT NULL PRIMARY KEY,
    currency VARBINARY(3) NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
