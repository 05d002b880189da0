-- Returns the time in seconds. Every use of the set of stocks lately asked about starts here, so this also removes
-- whatever else has taken that key.
if redis.call('TYPE', KEYS[1]).ok ~= 'zset' then
  redis.call('DEL', KEYS[1])
end
return redis.call('TIME')[1]
