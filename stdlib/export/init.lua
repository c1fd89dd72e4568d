-- Turns a world into a mod for each game. See docs/world-export.md.
local eu4 = require "export.eu4"
local hoi4 = require "export.hoi4"
local icbm = require "export.icbm"
local settings = require "settings"

local export = {}

---The default tuning tables of each game. An exporter's setting `tuning` changes them.
---@type { hoi4: table, eu4: eu4.Tuning, icbm: export.IcbmTuning }
export.tuning = { hoi4 = hoi4.tuning, eu4 = eu4.tuning, icbm = icbm.tuning }

---What the mods of all three games take.
---@class export.Settings
---@field world world.World What `world.declare` returned.
---@field name string As the game's launcher or map list shows it.
---@field version? string The mod's version.
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field keep? string A folder laid out as a mod, whose files take the place of ours.
---@field prefix? string What the names of the steps begin with; by default the game's name.

local COMMON = {
  world = "table", name = "string", version = "string?", folder = "string?", keep = "string?", prefix = "string?",
  tuning = "table?",
}

---@param game string
---@param given any
---@param fields table<string, string>
---@return any
local function checked(game, given, fields)
  settings.check("export." .. game, given, settings.merge(fields, COMMON))
  if type(given.world.politics) ~= "userdata" then
    settings.fail("`world` is not a world", "give it what `world.declare { … }` returned")
  end
  return settings.merge({ prefix = game }, given)
end

---Declares the steps of a Hearts of Iron IV total conversion, and returns them by their short names.
---@param given export.Hoi4
---@return table<string, Step>
function export.hoi4(given)
  return hoi4.declare(checked("hoi4", given, hoi4.FIELDS))
end

---Declares the steps of a Europa Universalis IV total conversion, and returns them by their short names.
---@param given export.Eu4
---@return table<string, Step>
function export.eu4(given)
  return eu4.declare(checked("eu4", given, eu4.FIELDS))
end

---Declares the steps of a map for ICBM: Escalation.
---@param given export.Icbm
---@return icbm.Published
function export.icbm(given)
  return icbm.declare(checked("icbm", given, icbm.FIELDS))
end

return export
