ALTER TABLE discrepancies
    MODIFY resolution ENUM('ledger', 'counter', 'repaired', 'gone'),
    -- JSON: the counts that each resolution would leave.
    ADD COLUMN choices BLOB,
    DROP COLUMN accepted
