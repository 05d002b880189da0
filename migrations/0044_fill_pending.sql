REPLACE INTO pending (accepted_at, size)
SELECT CONV(HEX(LEFT(id, 6)), 16, 10) AS accepted_at, COUNT(*) FROM records WHERE status = 'pending' GROUP BY accepted_at
