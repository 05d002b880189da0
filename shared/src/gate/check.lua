-- Fails unless this server and user can serve as a gate. It runs every command that the gate needs, and leaves nothing.
local key = KEYS[1]
local function try(command, ...)
  local answer = redis.pcall(command, ...)
  if type(answer) == 'table' and answer.err then
    -- Redis 7.0 does not say which command it denied.
    error({ err = answer.err .. ' (' .. command .. ')' })
  end
end

-- A full server refuses a script only at its first write, and never a DEL. So this deletes only when it must.
try('TYPE', key)
if redis.call('TYPE', key).ok ~= 'none' then
  try('DEL', key)
end
try('HSET', key, 'field', 1)
try('EXPIRE', key, 60)
try('HGET', key, 'field')
try('HMGET', key, 'field')
try('HGETALL', key)
try('HLEN', key)
try('HSCAN', key, 0)
try('HDEL', key, 'field')
try('ZADD', key, 1, 'member')
try('ZRANGE', key, 0, -1)
try('ZREMRANGEBYSCORE', key, 0, 1)
try('DEL', key)
try('TIME')
