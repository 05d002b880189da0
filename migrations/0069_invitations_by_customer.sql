ALTER TABLE invitations ADD KEY by_customer (customer_id)
