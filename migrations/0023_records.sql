-- Programs of schema 22 look for `requests`, so from here on they can neither take nor settle one.
RENAME TABLE requests TO records, request_lines TO record_lines
