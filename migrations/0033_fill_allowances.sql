REPLACE INTO allowances (stock_id, subject, amount)
SELECT stock_id, subject, SUM(accepted) FROM discrepancies WHERE accepted <> 0 GROUP BY stock_id, subject
