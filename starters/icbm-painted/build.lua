-- A small painted map for ICBM: Escalation. If this folder is MyMap, run `icbm-run MyMap` beside it.
-- Then look at build/MyMap/preview.png. Have the game finish the map with `icbm-run finish MyMap`.
local icbm = require "icbm"

local map = icbm.map {
  id = "MyMap",
  name = "My Map",
  description = "Three powers and the sea between them.",
  -- On the route "normal" each faction is one region, and three runs of the normal game finish the map.
  -- "full" has every region, and needs six runs, four of them in the game's Cheats build.
  route = option("route", "normal"),
}

-- The whole globe, twice as wide as high. Water is white and land is black.
map:water { land = "SRC/water.png", width = 4096 }

-- Each region has one colour: paint with a pencil, not a soft brush. The list names the colours.
map:regions { borders = "SRC/regions.png", list = "SRC/regions.csv" }

-- `events = true` gives a faction one of the game's scripts for its AI.
map:factions {
  { name = "Western League", color = "2F6FDE", model_prefix = "NA", events = true, enemies = { "Eastern Empire" } },
  { name = "Eastern Empire", color = "D8342C", model_prefix = "RU", events = true, enemies = { "Western League" } },
  { name = "Southern Isles", color = "E8B11E", model_prefix = "AP", events = true },
}

-- Longitude runs from -180 at the left to 180, and latitude from 90 at the top to -90.
map:cities { list = "SRC/cities.csv" }

-- Any keyword of the map file. A game second has 60 ticks.
map:setup {
  peace_timer = 5 * 60 * 60,
  board_tolerance = 120,
  -- The units that each faction starts with. -1 has the game work out the points that they cost.
  default_available_units = { ut = { Airport = 2, Army_Base = 2, Army_Division = 10, Destroyer = 2 } },
  available_points = -1,
}

map:publish()
