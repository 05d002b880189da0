
-- Returns the snapshot that the gate holds.
return { available, version }
