-- The Earth's land and regions, as files that other programs can read.
local earth = require("realworld").declare { width = 16384 }

step("inputs", { earth.land_mask, earth.borders }, function(land, borders)
  out.write("land.png", land:png())
  out.write("regions.geojson", borders:geojson())
end)
