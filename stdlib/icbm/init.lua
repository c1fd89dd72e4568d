-- Makes and edits maps for ICBM: Escalation. See docs/reference/icbm.md.

-- # Example
-- Make a map with new cities. What the recipe leaves out comes from the game's Earth.
--
-- ```lua
-- local icbm = require "icbm"
--
-- local map = icbm.map { id = "Duel", name = "The Duel" }
-- map:cities {
--   list = {
--     { name = "Paris", population = 11000000, lon = 2.35, lat = 48.86 },
--     { name = "Cairo", population = 20000000, lon = 31.24, lat = 30.04 },
--   },
-- }
-- map:publish()
-- ```

local NewMap = require "icbm.new_map"
local building = require "icbm.build"
local core = require "icbm.core"
local mod = require "mod"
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
---@field keep? string A folder whose files go into the mod as they are, such as those scripts.
---@field copy? string What the first release called `keep`.
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field prefix? string A prefix for the name of each step.

---Makes a mod whose map starts from a saved game. It shares the saved map's binaries, so the game makes nothing.
---The step `release` zips it.
---@param given icbm.Save
---@param edit? fun(map: icbm.Map) Further changes, such as lobby defaults.
---@return Step map Gives the `icbm.Map`.
function icbm.from_save(given, edit)
  settings.check("from_save", given, "icbm.Save")
  building.check_id(given.id)
  local build = building.begin(("MAPS/%s.txt"):format(given.id), given --[[@as mod.Settings]])
  local made = build:add("map", { given, build.path }, function(layout, args, path)
    local header = { path = path, name = args.name, description = args.description, events = args.events }
    local map = core.from_save(args.save, header, { base = building.base() })
    if edit then
      edit(map)
    end
    log.report(map:faults())
    for file, bytes in pairs(map:files()) do
      mod.write(layout, file, bytes)
    end
    local name = type(args.name) == "string" and args.name or args.id
    mod.write(layout, "info.txt", core.info_file { icbm_mod = name })
    return map
  end)
  building.finish(build, { runs = {}, made = {} }, { made, build.writers })
  return made
end

return icbm
