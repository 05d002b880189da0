-- The copy of the drop's window is removed, because a product's own window now applies between its drops.
UPDATE drop_items i JOIN products p ON p.stock_id = i.stock_id JOIN stocks s ON s.id = i.stock_id
SET p.has_drops = TRUE, s.starts_at = NULL, s.ends_at = NULL
