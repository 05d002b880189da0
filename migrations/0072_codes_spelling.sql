-- How a code is shown, unless it is a ULID. `code` is then a hash that all its look-alikes share.
ALTER TABLE codes ADD COLUMN spelling VARBINARY(64) NOT NULL DEFAULT ''
