-- `customer_units` counts the records that were accepted before this time. Stocks from before this column count all.
ALTER TABLE stocks ADD COLUMN usage_before BIGINT NOT NULL DEFAULT 281474976710655
