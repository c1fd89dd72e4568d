-- A Hearts of Iron IV total conversion from one picture.
-- If this folder is MyMap, run `icbm-run MyMap` beside it to build the mod. Add --serve to see the map as you work.
local export = require "export"
local world = require "world"

local mine = world.declare {
  -- Paint over this picture, or put another in its place: white is land and black is sea.
  -- If yours has the sea lighter than the land, write `water` for `from`. `rim` keeps the edges sea.
  land = { from = "SRC/land.png", rim = true },
  -- The picture is stretched to this size. Both are multiples of 256; the game's own map is 5632 by 2048.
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

  -- How large a province is, and how many make a state.
  provinces = { land_pixels = 400, sea_pixels = 2500 },
  states = { provinces = 5 },
  -- To paint the provinces and heights too, see the starter:  icbm-run init hoi4-painted DIR
}

export.hoi4 {
  world = mine,
  name = option("name", "My World"),
  ideologies = { NRD = "democratic", OST = "fascism", SUL = "communism" },
  leaders = { ISL = "Callum Reed" },

  -- Your own files go in a folder that is laid out as a mod. They replace generated files.
  -- keep = "mod",
}
