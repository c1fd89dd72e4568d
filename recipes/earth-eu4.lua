-- The real Earth for Europa Universalis IV.    icbm-run recipes/earth-eu4.lua [--set width=2816 --set height=1024]
local export = require "export"
local realworld = require "realworld"

-- Real coasts, heights, rivers, climate, borders and cities. The seam runs through the Bering Strait.
-- For Europe alone: crop = { west = -25, east = 60, north = 72, south = 28 }.
local earth = realworld.world {
  width = option("width", 5632, "A multiple of 128"),
  height = option("height", 2048, "A multiple of 128"),
  crop = { west = -169.25, east = 190.75, north = 75, south = -56 },
  projection = "miller",

  -- Provinces are smaller where people live. They keep within real countries and their districts.
  provinces = {
    land_pixels = option("land_pixels", 1350, "The mean area of a land province"),
    sea_pixels = option("sea_pixels", 11000, "The mean area of a sea province"),
  },
  -- A state becomes an area.
  states = { provinces = 4 },
  regions = { land_provinces = 45, sea_provinces = 6 },
}

export.eu4 { world = earth, name = option("name", "Real Earth", "In the launcher") }

if option("atlas", false, "Also draw atlas.png, a picture of the map with names") then
  step("atlas", { earth.atlas }, function(picture)
    out.write("atlas.png", picture:png())
  end)
end
