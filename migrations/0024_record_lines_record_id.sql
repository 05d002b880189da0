ALTER TABLE record_lines RENAME COLUMN request_id TO record_id
