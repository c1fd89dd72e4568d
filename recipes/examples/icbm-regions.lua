-- Gives away, splits and joins regions of an existing map.
-- Start with `icbm-run init icbm DIR --from MAP`, and use this as DIR/build.lua.
local icbm = require "icbm"

icbm.edit({ map = option("map", "source/MAPS/EarthRRUltra.txt") }, function(map)
  map:give_region("Alaska", "Russia")
  map:join_regions("North Peru", "South Peru")
  map:split_region("Madagascar", {
    name = "North Madagascar",
    line = { { lon = 41.5, lat = -18 }, { lon = 60, lat = -18 } },
    at = { lon = 48.5, lat = -15 },
  })
  map:rebalance()
end)
