-- Codes that have an owner. The keys back "one owner a code" and "one coupon a customer a campaign, ever".
CREATE TABLE IF NOT EXISTS coupons (
    stock_id BIGINT NOT NULL,
    customer_id VARBINARY(128) NOT NULL,
    code BINARY(16) NOT NULL UNIQUE,
    claim_id BINARY(16) NOT NULL,
    issued_at BIGINT NOT NULL,
    revoked_at BIGINT,
    redeemed_at BIGINT,
    order_id BINARY(16),
    reference VARCHAR(255),
    PRIMARY KEY (stock_id, customer_id)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
