-- The last event of each type that has been removed for its age.
CREATE TABLE IF NOT EXISTS journal_pruned (
    type VARBINARY(32) NOT NULL PRIMARY KEY,
    number BIGINT NOT NULL
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
