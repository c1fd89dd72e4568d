-- One of two mods on the same islands. Whichever is built second finds `land` in the cache.
local islands = require "islands"

local land = islands.land(2048)
islands.towns { land = land, list = "towns.csv", output = "towns.csv" }

step("picture", { land }, function(mask)
  out.write("land.png", mask:png())
end)
