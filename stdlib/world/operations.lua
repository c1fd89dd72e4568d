-- Declares the steps that carry out a world's `operations`. See docs/reference/world-operations.md.
local core = require "world.locking"
local lock = require "world.lock"

local operations = {}

---Whether the provinces and the politics pass through the operations. Under a lock they always do,
---since the lock may know of an operation that has been taken out.
---@param world world.World
---@param given world.Settings
---@return boolean
function operations.apply_to(world, given)
  return world.lock.file ~= nil or next(given.operations or {}) ~= nil
end

---Replaces the steps of the made provinces and politics with those after the operations.
---@param world world.World
---@param given world.Settings
---@param ground table The `scene` and the `sizes` that the provinces were made from.
function operations.declare(world, given, ground)
  local list = given.operations or {}
  core.check_operations(world.frame, list)
  local needs = { world.provinces, world.politics, list, #list > 0 and ground or nil }
  local decided = lock.decide(world.lock, "operations", needs, core.operations)
    or step(given.prefix .. ".operations", { world.frame, world.seed, needs }, function(frame, seed, values)
      return { value = core.operations_unlocked(frame, seed, table.unpack(values, 1, 4)) }
    end)
  for _, part in ipairs { "provinces", "politics" } do
    local name = given.prefix .. "." .. part
    world[part] = step(name, { decided, part }, function(result, key) return result.value[key] end)
  end
end

return operations
