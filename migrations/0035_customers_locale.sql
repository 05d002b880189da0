ALTER TABLE customers
    -- A language tag, such as `ko` or `zh-cn`.
    ADD COLUMN locale VARBINARY(35),
    -- Stops invitations, and no other mail.
    ADD COLUMN unsubscribed BOOL NOT NULL DEFAULT FALSE
