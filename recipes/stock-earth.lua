-- New factions and rules on the game's own Earth. Nothing has to be generated: build it and play.
local icbm = require "icbm"

local map = icbm.map { id = "ThreeBlocs", name = "Three Blocs", description = "Three alliances divide the Earth." }

-- `regions` lists the game's regions. The name of one of its factions stands for all that it owns.
map:factions {
  { name = "Atlantic Pact", color = "2F6FDE", model_prefix = "NA", enemies = { "Continental Union" },
    regions = { "North America", "Central America", "Europe", "North Japan", "South Japan" } },
  { name = "Continental Union", color = "D8342C", model_prefix = "RU", portrait = 17, enemies = { "Atlantic Pact" },
    regions = { "Russia", "East Asia", "Central/South Asia" } },
  { name = "Southern League", color = "E8B11E", model_prefix = "SA", rules = { production_boost = 1.2 },
    regions = { "South America", "Middle East-North Africa", "Sub-Saharan Africa", "Asia Pacific" } },
}

map:setup { peace_timer = 5 * 60 * 60, allow_alliances = false }
map:publish()
