-- A map that starts from a saved position. Hold Shift while saving in the game's Cheats build,
-- and copy world.txt and world.txt.remap.txt from the save's folder into `save` beside this recipe.
local icbm = require "icbm"

icbm.from_save({ save = "save/world.txt", id = "Aftermath", name = "Aftermath" }, function(map)
  map:set { peace_timer = 0 }
end)
