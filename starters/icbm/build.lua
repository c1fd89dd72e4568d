-- A map for ICBM: Escalation from one picture.
-- If this folder is MyMap, run `icbm-run MyMap` beside it to build the mod. Add --serve to see the map as you work.
-- Have the game finish it with:  icbm-run finish MyMap
local export = require "export"
local world = require "world"

local mine = world.declare {
  -- Paint over this picture, or put another in its place: white is land and black is sea.
  -- If yours has the sea lighter than the land, write `water` for `from`. `rim` keeps the edges sea.
  land = { from = "SRC/land.png", rim = true },
  -- The picture is stretched to this size, and goes all the way round the globe.
  width = 1024,
  height = 512,
  -- Another number gives other mountains, rivers, borders and names.
  seed = option("seed", 1),

  -- What you leave out is made up. A country with a `share` of 2 is twice as large.
  countries = {
    { tag = "NRD", name = "Nordmark", adjective = "Nordish", color = "466EAA" },
    { tag = "OST", name = "Ostmarch", adjective = "Ostish", color = "AA463C", share = 1.5 },
    { tag = "SUL", name = "Sulia", adjective = "Sulian", color = "C8AA50" },
    { tag = "ISL", name = "Islay", adjective = "Islander", color = "509664", share = 0.5 },
  },

  -- How many provinces make a region, on the full route.
  states = { provinces = 8 },
  -- To paint the regions and place the cities too, see the starter:  icbm-run init icbm-painted DIR
}

-- The picture on the globe stays the game's Earth, since nobody knows how to make another.
-- icbm.preview.png shows yours.
export.icbm {
  world = mine,
  id = "MyMap",
  name = option("name", "My Map"),
  description = "Four powers and the sea between them.",

  -- On the route "normal" each faction is one region, and three runs of the normal game finish the map.
  -- "full" has every region and the terrain, and needs six runs, four of them in the game's Cheats build.
  route = option("route", "normal"),

  -- The units that each faction starts with.
  tuning = { forces = { Airport = 2, Army_Base = 2, Army_Division = 10, Destroyer = 2 } },

  -- Any keyword of the map file. A game second has 60 ticks.
  setup = { peace_timer = 5 * 60 * 60 },
}
