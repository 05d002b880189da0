-- Products that are sold together. A drop has a row in `stocks` with no units, as the one lock over all of them.
CREATE TABLE IF NOT EXISTS drops (
    stock_id BIGINT NOT NULL PRIMARY KEY,
    id BINARY(16) NOT NULL UNIQUE,
    name VARCHAR(200) NOT NULL,
    -- JSON: its products' stocks, and its terms.
    members BLOB NOT NULL,
    terms BLOB NOT NULL,
    -- JSON: the counts of its line. They change under the drop's lock, as do its entries, entrants and wishes.
    tally MEDIUMBLOB NOT NULL,
    has_waiting BOOL NOT NULL,
    KEY by_has_waiting (has_waiting)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
