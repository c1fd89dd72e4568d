-- One made-up world, as a mod for each of the three games.
--
--   icbm-run recipes/fantasy.lua --set seed=7
--
-- The mods are the folders icbm, eu4 and hoi4 of the result, and atlas.png shows the world.
local export = require "export"
local world = require "world"

local name = option("name", "Fantasy World", "In each game's list of mods")

local fantasy = world.declare {
  seed = option("seed", 1, "Each gives another world"),
  width = option("width", 2048, "A multiple of 256"),
  height = option("height", 1024, "A multiple of 256"),
  land = {
    coverage = option("land", 0.35, "The share of the map that is land"),
    continents = option("continents", 3, "How many"),
  },
  -- Or a list such as { { tag = "AUR", name = "Aurelia", share = 2 }, { name = "Borea" } }.
  countries = option("countries", 16, "How many"),
  lock = false, -- As a demo, it keeps no lock. For a mod of your own, take this line out.
}

step("atlas", { fantasy.atlas }, function(picture)
  out.write("atlas.png", picture:png())
end)

export.icbm { world = fantasy, name = name, folder = "icbm" }
export.eu4 { world = fantasy, name = name, folder = "eu4" }
export.hoi4 { world = fantasy, name = name, folder = "hoi4" }
