-- A product in a drop had a copy of the drop's window.
REPLACE INTO drop_items (stock_id, ends_at, drop_stock_id)
SELECT p.stock_id, COALESCE(s.ends_at, 0), d.stock_id
FROM products p JOIN stocks s ON s.id = p.stock_id JOIN drops d ON d.id = p.drop_id
