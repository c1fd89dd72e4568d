-- A submod as a short list of edits. When the base mod updates, build again: the edits are replayed
-- on its new files, and only the files that they change are written.
--
--   icbm-run recipes/examples/hoi4-submod.lua --root base=path/to/the/mod --root game=path/to/the/game
local hoi4 = require "hoi4"

local settings = {
  -- The provinces of the new state. They must all be in one state.
  provinces = option("provinces", "6521 3499"),
  -- The ID is fixed. If the base mod takes it, the build fails instead of choosing another.
  state_id = option("state_id", 940),
}

step("submod", { settings }, function(chosen)
  local map = hoi4.load("@base", { base = fs.has_root("game") and { "@game" } or {} })

  local provinces = {}
  for id in chosen.provinces:gmatch("%d+") do
    provinces[#provinces + 1] = tonumber(id)
  end
  map:create_state { state_id = chosen.state_id, province_ids = provinces, display_name = "Free City" }
  map:update_state { state_id = chosen.state_id, changes = { category = "city" } }

  -- Owners, cores and values of any number of states.
  map:import_states { file = "hoi4-submod.csv" }

  for _, sentence in ipairs(map:write { name = "Free City" }.meaning) do
    print(sentence)
  end
end)
