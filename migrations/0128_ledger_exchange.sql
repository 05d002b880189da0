ALTER TABLE ledger MODIFY kind ENUM(
    'increase', 'decrease', 'order', 'hold', 'checkout', 'release', 'expire', 'cancel', 'refund', 'correction', 'claim',
    'revoke', 'exchange'
) NOT NULL
