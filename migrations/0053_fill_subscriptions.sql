INSERT IGNORE INTO subscriptions (channel, until, position, events)
SELECT id, 9223372036854775807, 0, events FROM webhooks WHERE active AND deleted_at IS NULL
