-- A Hearts of Iron IV total conversion from painted provinces and heights.
-- If this folder is MyMap, run `icbm-run MyMap` beside it to build the mod. Add --serve to see the map as you work.
local export = require "export"
local world = require "world"

local mine = world.declare {
  -- The size of the pictures. Both are multiples of 256.
  width = 768,
  height = 512,
  -- Grey 95 and lighter is land; water that does not reach an edge is a lake.
  heights = "SRC/heights.png",
  -- Each province has a different colour. Shapes that the game cannot handle are repaired.
  provinces = "SRC/provinces.png",
  -- The latitudes of the top and the bottom decide the climate.
  crop = { north = 66, south = 20 },
  states = { provinces = 4 },

  countries = {
    { tag = "NRD", name = "Nordmark", color = "466EAA" },
    { tag = "OST", name = "Ostmarch", color = "AA463C" },
    { tag = "SUL", name = "Sulia", color = "C8AA50" },
    { tag = "ISL", name = "Islay", color = "509664" },
  },
  -- To draw their borders too, paint each country in its colour:
  -- borders = { countries = "SRC/countries.png" },
}

export.hoi4 { world = mine, name = option("name", "My World"), leaders = { NRD = "Edda Holm" } }
