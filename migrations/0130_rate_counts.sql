CREATE TABLE IF NOT EXISTS rate_counts (
    id BINARY(16) NOT NULL PRIMARY KEY,
    uses INT NOT NULL,
    resets_at BIGINT NOT NULL,
    KEY by_reset (resets_at)
) ENGINE = InnoDB
