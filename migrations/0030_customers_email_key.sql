ALTER TABLE customers
    -- A hash that all spellings of the address share.
    ADD COLUMN email_key BINARY(16),
    -- NULL for a customer who had the address in another spelling before this key, which frees the unique key.
    ADD COLUMN owns_email BOOL DEFAULT TRUE,
    ADD UNIQUE KEY one_owner (email_key, owns_email),
    ADD KEY by_owns_email (owns_email)
