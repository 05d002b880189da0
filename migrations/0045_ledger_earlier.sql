-- A row is a run of like entries of one commit. The deltas are their sums, and the other columns are the last one's.
-- This has those before the last, as JSON, each `["<reference>", units]`.
ALTER TABLE ledger ADD COLUMN earlier MEDIUMBLOB
