ALTER TABLE sales_totals ADD COLUMN drop_stock_id BIGINT NOT NULL DEFAULT 0 AFTER stock_id,
    DROP PRIMARY KEY, ADD PRIMARY KEY (stock_id, drop_stock_id, at)
