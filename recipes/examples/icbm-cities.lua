-- Adds, moves and renames cities of an existing map.
-- Start with `icbm-run init icbm DIR --from MAP`, and use this as DIR/build.lua.
local icbm = require "icbm"

icbm.edit({ map = option("map", "source/MAPS/EarthRRUltra.txt") }, function(map)
  map:add_city { name = "Tromso", population = 77000, lon = 19.4, lat = 69.3 }
  map:move_city("Atlanta", { lon = -84.6, lat = 33.9 })
  map:rename_city("Boston", "New Boston")
end)
