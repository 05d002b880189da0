ALTER TABLE products DROP COLUMN drop_id
