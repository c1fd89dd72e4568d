-- A small painted map for ICBM: Escalation. Build it with `icbm-run build.lua`, and look at preview.png.
local icbm = require "icbm"

local map = icbm.map { id = "MyMap", name = "My Map", description = "Three powers and the sea between them." }

-- The whole globe, twice as wide as high. Water is white and land is black.
map:water { land = "SRC/water.png", width = 4096 }

-- Each region has one colour: paint with a pencil, not a soft brush. The list names the colours.
map:regions { borders = "SRC/regions.png", list = "SRC/regions.csv" }

map:factions {
  { name = "Western League", color = "2F6FDE", model_prefix = "NA", enemies = { "Eastern Empire" } },
  { name = "Eastern Empire", color = "D8342C", model_prefix = "RU", enemies = { "Western League" } },
  { name = "Southern Isles", color = "E8B11E", model_prefix = "AP" },
}

-- Longitude runs from -180 at the left to 180, and latitude from 90 at the top to -90.
map:cities { list = "SRC/cities.csv" }

-- Any keyword of the map file. A game second has 60 ticks.
map:setup { peace_timer = 5 * 60 * 60, board_tolerance = 120 }

map:publish()
