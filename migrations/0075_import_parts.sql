-- The file of an import, until that ends.
CREATE TABLE IF NOT EXISTS import_parts (
    import_id BINARY(16) NOT NULL,
    number INT NOT NULL,
    bytes MEDIUMBLOB NOT NULL,
    PRIMARY KEY (import_id, number)
) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
