-- A row is a stock's lines of one batch: the last in its columns, and the others as JSON, each `["<id in hex>", quantity]`.
ALTER TABLE record_lines
    RENAME COLUMN request_id TO record_id,
    ADD COLUMN size INT NOT NULL DEFAULT 1,
    ADD COLUMN earlier MEDIUMBLOB
