-- Turns a world into a mod for each game. See docs/world-export.md.
local eu4 = require "export.eu4"
local hoi4 = require "export.hoi4"
local icbm = require "export.icbm"
local settings = require "settings"

local export = {}

---What the mods of all three games take.
---@class export.Settings
---@field world world.World What `world.declare` returned.
---@field name string As the game's launcher or map list shows it.
---@field version? string The mod's version.
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field keep? string A folder laid out as a mod, whose files go into the result.
---@field prefix? string What the names of the steps begin with; by default the game's name.

local COMMON =
  { world = "table", name = "string", version = "string?", folder = "string?", keep = "string?", prefix = "string?" }

---@param game string
---@param given any
---@param fields table<string, string>
---@return any
local function checked(game, given, fields)
  settings.check("export." .. game, given, settings.merge(fields, COMMON))
  if type(given.world.politics) ~= "userdata" then
    settings.fail("`world` is not a world", "give it what `world.declare { … }` returned")
  elseif given.keep and not fs.exists(given.keep) then
    settings.fail(("there is no folder `%s` to keep"):format(given.keep), "create it, or leave `keep` out")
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
