ALTER TABLE invitation_runs MODIFY status ENUM('running', 'done', 'stopped') NOT NULL
