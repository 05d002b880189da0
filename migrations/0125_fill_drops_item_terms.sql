UPDATE drops SET item_terms = '{}', terms = CONCAT('{"strict_order":false,', SUBSTRING(terms, 2)) WHERE item_terms = ''
