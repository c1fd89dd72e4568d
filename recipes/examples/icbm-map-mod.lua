-- Game rules that apply to one map only. Start with `icbm-run init icbm DIR --from MAP`, and use
-- this as DIR/build.lua.
local icbm = require "icbm"

icbm.edit({ map = option("map", "source/MAPS/EarthRRUltra.txt") }, function(map)
  map:add_mod {
    folder = "Maps/Boom.virtual/Mod",
    name = "Boom Years",
    extend = {
      -- A technology that costs nothing and has no parent is known to all from the start.
      ["Tech.txt"] = '[TECHNOLOGY] "BOOM_YEARS"\n  Name "Boom years"\n[END]',
      ["Units/Units.txt"] = '[UNIT] "VirtualCity" MODIFY\n  ImprovedBy "BOOM_YEARS" Production 1.5\n[END]',
    },
  }
end)
