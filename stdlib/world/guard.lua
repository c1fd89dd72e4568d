-- Declares the steps that keep the IDs in the modder's files true. See docs/reference/world-lock.md.
local core = require "world.locking"

local guard = {}

local function renumbering(file, section, stages)
  local world = stages.operations and {
    provinces = stages.operations.value.provinces,
    politics = stages.operations.value.politics,
    decisions = { stages.provinces.decision, stages.politics.decision },
  } or stages
  world.file = file
  return core.renumbering(world, section)
end

---Declares the step `NAME.ids.guard`, which fails if some files name an ID that an edit has changed, and
---the step `NAME.ids.renumber` for the command of that name. Whatever reads the files should need the first.
---@param world world.World
---@param name string
---@param section string Stands for the files in the record of IDs.
---@param follow function Gets the renumbering and then `arguments`, and gives a `world.Following`.
---@param arguments table
---@return Step? guard Nothing for a world without a lock.
function guard.declare(world, name, section, follow, arguments)
  local lock = world.lock
  -- The files are written for a mod that is being taken as the lock.
  if not lock.file or lock.is_taking then
    return nil
  end
  local made = lock.decided
  local stages = lock.painted or { provinces = made.provinces, politics = made.politics, operations = made.operations }
  local places = { lock.file, (section:gsub("[^%w._-]", "_")), stages }
  local planner = name .. ".ids.renumber"
  local planning = { places, arguments, manual = true, description = "For the command `renumber`" }
  step(planner, planning, function(decided, given)
    local change = renumbering(table.unpack(decided))
    core.plan(change, follow(change, table.unpack(given)), planner, decided[1])
  end)
  -- It needs `world.changes` so that it runs exactly when the lock may be written.
  local guarding = { places, arguments, world.changes, locks = true, description = "Checks the IDs in your files" }
  return step(name .. ".ids.guard", guarding, function(decided, given)
    local change = renumbering(table.unpack(decided))
    core.guard(change, follow(change, table.unpack(given)), name)
  end)
end

---The same for the `keep` folder of a mod, if it has one.
---@param world world.World
---@param prefix string That of the mod's steps.
---@param game string
---@param layout mod.Layout
---@param follow function The game's `follow_ids`.
---@return Step?
function guard.kept(world, prefix, game, layout, follow)
  local folder = layout.keep and layout.keep:lower():gsub("^%.[/\\]", ""):gsub("[/\\]+$", "")
  return folder and guard.declare(world, prefix, game .. "." .. folder, follow, { layout })
end

---The same for the table of places, if the world has one.
---@param world world.World
---@param given world.Settings
---@return Step?
function guard.places(world, given)
  local arguments = { given.places, given.encoding }
  return given.places and guard.declare(world, given.prefix .. ".places", "places", core.follow_table, arguments)
end

return guard
