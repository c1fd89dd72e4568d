-- A Hearts of Iron IV world from two pictures. Build it with:  icbm-run build.lua
-- See it with:  icbm-run build.lua --serve
local painted = require "painted"

painted.mod {
  name = option("name", "My World"),

  -- Each province has a colour of its own, with hard edges. Both sides are multiples of 256.
  provinces = "SRC/provinces.png",
  -- Of the same size. Grey 95 and lighter is land; water that does not reach an edge is a lake.
  heights = "SRC/heights.png",

  provinces_a_state = 4,
  provinces_a_sea = 8,

  -- Each state goes to the country whose capital, a pixel counted from the top left, is nearest.
  countries = {
    { tag = "NRD", name = "Nordmark", color = { 70, 110, 170 }, capital = { 180, 130 }, leader = "Edda Holm" },
    { tag = "OST", name = "Ostmarch", color = { 170, 70, 60 }, capital = { 430, 170 }, leader = "Oto Brandt" },
    { tag = "SUL", name = "Sulia", color = { 200, 170, 80 }, capital = { 320, 380 }, leader = "Ines Mora" },
    { tag = "ISL", name = "The Isles", color = { 80, 150, 100 }, capital = { 610, 320 }, leader = "Callum Reed" },
  },
}
