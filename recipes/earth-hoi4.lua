-- The real Earth for Hearts of Iron IV.    icbm-run recipes/earth-hoi4.lua [--set width=2816 --set height=1024]
local export = require "export"
local realworld = require "realworld"

-- Real coasts, heights, rivers, climate, borders and cities. The seam runs through the Bering Strait.
-- For Europe alone: crop = { west = -25, east = 60, north = 72, south = 28 }.
local earth = realworld.world {
  width = option("width", 5632, "A multiple of 256"),
  height = option("height", 2048, "A multiple of 256"),
  crop = { west = -169.25, east = 190.75, north = 75, south = -56 },
  projection = "miller",
  lock = false, -- As a demo, it keeps no lock. For a mod of your own, take this line out.

  -- Provinces are smaller where people live. They stay within real countries and their districts.
  provinces = {
    land_pixels = option("land_pixels", 385, "The mean area of a land province"),
    sea_pixels = option("sea_pixels", 2700, "The mean area of a sea province"),
  },
  states = { provinces = 9 },
  regions = { land_provinces = 55, sea_provinces = 28 },
}

export.hoi4 { world = earth, name = option("name", "Real Earth", "In the launcher") }

if option("atlas", false, "Also draw atlas.png, a picture of the map with names") then
  step("atlas", { earth.atlas }, function(picture)
    out.write("atlas.png", picture:png())
  end)
end
