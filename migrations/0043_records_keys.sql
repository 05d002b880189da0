ALTER TABLE records
    ADD KEY by_phase (phase, kind),
    -- A customer's records in order of time, so that a page of them costs a page however many they have.
    ADD KEY by_customer (customer_id, kind)
