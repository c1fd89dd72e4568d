-- Maps for ICBM: Escalation. See docs/icbm.md.
local Build = require "icbm.build"
local NewMap = require "icbm.new_map"
local core = require "icbm.core"
local output = require "icbm.output"
local settings = require "settings"

local icbm = {
  ---The names and paths of the game's stock Earth.
  stock = require "icbm.stock",
  ---Begins a map made from sources. It ends with `map:publish()`.
  map = NewMap.new,
  ---Builds an existing map, with edits.
  edit = require "icbm.existing_map",
}

---@class icbm.Save
---@field save string The saved game's world.txt, with its world.txt.remap.txt beside it.
---@field id string Names the map file: MAPS/<id>.txt.
---@field name string|table<string, string> The name in the map list.
---@field description? string|table<string, string> The description in the lobby.
---@field events? table<string, string> An event script for some factions, by name.
---@field copy? string A folder whose files go into the mod as they are, such as those scripts.
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field prefix? string A prefix for the name of each step.

---Makes a mod whose map starts from a saved game. It shares the saved map's binaries, so the game makes nothing.
---The step `release` zips it.
---@param given icbm.Save
---@param edit? fun(map: icbm.Map) Further changes, such as lobby defaults.
---@return Step map Gives the `icbm.Map`.
function icbm.from_save(given, edit)
  settings.check("from_save", given, "icbm.Save")
  local build = Build.new(("MAPS/%s.txt"):format(given.id), given)
  local copied = given.copy and build:keep(given.copy)
  local made = build:step("map", { given, build.path }, function(args, path)
    local header = { path = path, name = args.name, description = args.description, events = args.events }
    local map = core.from_save(args.save, header, { base = Build.base() })
    if edit then
      edit(map)
    end
    log.report(map:faults())
    for file, bytes in pairs(map:files()) do
      output.write(file, bytes)
    end
    output.write("info.txt", core.info_file { icbm_mod = type(args.name) == "string" and args.name or args.id })
    return map
  end)
  build:finish({ runs = {}, made = {} }, { made, copied })
  return made
end

return icbm
