-- A Europa Universalis IV total conversion from two pictures. If this folder is MyMap, run `icbm-run MyMap` beside it.
-- See it with:  icbm-run MyMap eu4.preview  (then open preview/navigator.html in the result)
local eu4 = require "eu4"

eu4.mod {
  name = option("name", "My World"),

  -- Each province has a different colour. Both sides of the picture are multiples of 128.
  -- The folder world-lock keeps each colour's ID, name, area and owner when you repaint. Keep it with this file.
  provinces = "SRC/provinces.png",
  -- Grey 94 and lighter is land. Water that is small and closed becomes a lake.
  heights = "SRC/heights.png",
  wasteland_level = 150,

  -- The latitudes of the top and bottom decide the climate, the terrain and the winds.
  climate = { north = 68, south = 12 },
  river_catchment = 1200,
  longest_strait = 24,

  -- How many provinces make an area, areas a region, and so on.
  groups = { area_size = 4, region_size = 4, superregion_size = 3 },
  -- A number, or a list such as { { tag = "NRD", name = "Nordmark", provinces = { 20, 21 } } }.
  countries = 6,
  -- To set names, owners and goods in a spreadsheet, run:  icbm-run places MyMap
  -- places = "SRC/places.csv",

  -- To take a file over, copy it from the result into a folder laid out as a mod, and name that
  -- folder here.
  -- keep = "mod",
}
