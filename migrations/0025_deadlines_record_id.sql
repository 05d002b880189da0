ALTER TABLE deadlines RENAME COLUMN request_id TO record_id
