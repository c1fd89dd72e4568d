-- Turns a world into a mod for each game. See docs/reference/world-export.md.

-- # Example
-- Turn a generated world into a HOI4 mod. `export.eu4` and `export.icbm` work in the same way.
--
-- ```lua
-- local export = require "export"
-- local world = require("world").declare { width = 256, height = 256, seed = 7, countries = 3 }
--
-- export.hoi4 { world = world, name = "Avalon", tuning = { capital_points = 50 } }
-- ```

local eu4 = require "export.eu4"
local hoi4 = require "export.hoi4"
local icbm = require "export.icbm"
local settings = require "settings"

local export = {}

---The tuning tables of each game. A change here is for every later mod of the recipe, and an
---exporter's setting `tuning` is for one mod.
---@type { hoi4: export.Hoi4Tuning, eu4: eu4.Tuning, icbm: export.IcbmTuning }
export.tuning = { hoi4 = hoi4.tuning, eu4 = eu4.tuning, icbm = icbm.tuning }

---What the mods of all three games take.
---@class export.Settings: mod.Place
---@field world world.World What `world.declare` returned.
---@field name string The mod's name in the game's launcher or map list.
---@field version? string The mod's version.

---@param game string
---@param given export.Settings
---@param class string The class of the game's settings.
---@return table given
---@return table? tuning What the recipe has in `export.tuning` for the game.
local function checked(game, given, class)
  -- Do not check the world against its class, since reading its pictures would declare their steps.
  settings.check("export." .. game, given, settings.merge(settings.fields(class), { world = "table" }))
  if settings.type_name(given.world.politics) ~= "Step" then
    settings.fail("`world` is not a world", "give it what `world.declare { … }` returned", { path = { "world" } })
  end
  local tuning = settings.check("`export.tuning`", export.tuning, { hoi4 = "table?", eu4 = "table?", icbm = "table?" })
  return settings.merge({ prefix = game }, given), tuning[game]
end

---Declares the steps of a Hearts of Iron IV total conversion, and returns them by their short names.
---@param given export.Hoi4
---@return table<string, Step>
function export.hoi4(given)
  return hoi4.declare(checked("hoi4", given, "export.Hoi4"))
end

---Declares the steps of a Europa Universalis IV total conversion, and returns them by their short names.
---@param given export.Eu4
---@return table<string, Step>
function export.eu4(given)
  return eu4.declare(checked("eu4", given, "export.Eu4"))
end

---Declares the steps of a map for ICBM: Escalation.
---@param given export.Icbm
---@return icbm.Published
function export.icbm(given)
  return icbm.declare(checked("icbm", given, "export.Icbm"))
end

return export
