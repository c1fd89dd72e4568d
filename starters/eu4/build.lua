-- A Europa Universalis IV total conversion from one picture.
-- If this folder is MyMap, run `icbm-run MyMap` beside it to build the mod. Add --serve to see the map as you work.
local export = require "export"
local world = require "world"

local mine = world.declare {
  -- Paint over this picture, or put another in its place: white is land and black is sea.
  -- If yours has the sea lighter than the land, write `water` for `from`. `rim` keeps the edges sea.
  land = { from = "SRC/land.png", rim = true },
  -- The picture is stretched to this size. Both are multiples of 128; the game's own map is 5632 by 2048.
  width = 1024,
  height = 512,
  -- Another number gives other mountains, rivers, borders and names.
  seed = option("seed", 1),

  -- What you leave out is made up. A country with a `share` of 2 is twice as large.
  countries = {
    { tag = "NRD", name = "Nordmark", adjective = "Nordish", color = "466EAA" },
    { tag = "OST", name = "Ostmarch", adjective = "Ostish", color = "AA463C", share = 1.5 },
    { tag = "SUA", name = "Sulia", adjective = "Sulian", color = "C8AA50" },
    { tag = "ILY", name = "Islay", adjective = "Islander", color = "509664", share = 0.5 },
  },
  -- This share of the land has no owner, and can be colonised.
  unsettled = 0.15,

  -- How large a province is, and how many make an area.
  provinces = { land_pixels = 500, sea_pixels = 3000 },
  states = { provinces = 4 },
  -- To paint the provinces and heights too, see the starter:  icbm-run init eu4-painted DIR
}

export.eu4 {
  world = mine,
  name = option("name", "My World"),
  countries = { SUA = { religion = "sunni", technology_group = "muslim" } },

  -- Your own files go in a folder that is laid out as a mod. They replace generated files.
  -- keep = "mod",
}
