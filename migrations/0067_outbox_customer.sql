-- Whom a delivery is about, so that an erasure finds it.
ALTER TABLE outbox ADD COLUMN customer_id VARBINARY(128), ADD KEY by_customer (customer_id)
