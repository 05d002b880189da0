CREATE TABLE IF NOT EXISTS guesses (
    guesser BINARY(16) NOT NULL PRIMARY KEY,
    wrong INT NOT NULL,
    resets_at BIGINT NOT NULL,
    KEY by_reset (resets_at)
) ENGINE = InnoDB
