ALTER TABLE campaigns
    ADD COLUMN archived BOOL NOT NULL DEFAULT FALSE,
    ADD COLUMN code_format VARBINARY(64),
    -- Whether its codes came from files.
    ADD COLUMN is_imported BOOL NOT NULL DEFAULT FALSE
