-- A row is the records that one commit gave this deadline: one in its column, and the others as a JSON list of ids.
ALTER TABLE deadlines
    RENAME COLUMN request_id TO record_id,
    ADD COLUMN size INT NOT NULL DEFAULT 1,
    ADD COLUMN others MEDIUMBLOB
