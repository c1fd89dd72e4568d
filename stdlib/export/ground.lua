-- A world's biomes and landforms as a game's kinds of terrain.
local world = require "world"

local ground = {}

---Label n where the terrain is `names[n]`, and 0 over water.
---@param terrain any The value of a world's `terrain`.
---@param kinds table<string, string[]> For each biome, its terrain when flat, in hills and in mountains.
---@param names string[]
---@return Labels
function ground.labels(terrain, kinds, names)
  local label_of, result = {}, nil
  for label, name in ipairs(names) do
    label_of[name] = label
  end
  for form = 0, 2 do
    local changes = {}
    for biome, name in ipairs(world.biomes) do
      changes[biome] = label_of[kinds[name][form + 1]]
    end
    local own = terrain.biomes:replace(changes):paint(terrain.landforms:select({ form }):invert(), 0)
    result = result and result:overlay(own) or own
  end
  return result
end

return ground
