-- Takes a map's borders to a drawing and back. Segments keep their numbers.
-- Build once, copy borders.svg from the result to beside this recipe, edit it in Inkscape, and build again.
local icbm = require "icbm"

local map = icbm.edit({ map = option("map", "source/MAPS/EarthRRUltra.txt") }, function(map)
  if fs.exists "borders.svg" then
    map:set_borders(map:borders():redraw "borders.svg")
  end
end)

step("drawing", { map }, function(edited)
  out.write("borders.svg", edited:borders():svg(4096))
end)
