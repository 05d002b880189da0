ALTER TABLE records ADD COLUMN duplicate_until BIGINT, ADD COLUMN fulfilment BLOB
