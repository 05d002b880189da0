-- A mail is dropped if it would no longer be true, or is no longer wanted.
ALTER TABLE outbox MODIFY status ENUM('pending', 'delivered', 'failed', 'dropped') NOT NULL DEFAULT 'pending'
