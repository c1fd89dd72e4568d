-- A map that exists already: copied, edited, and handed to the game for whatever the edits made stale.
local Build = require "icbm.build"
local core = require "icbm.core"
local handover = require "icbm.handover"
local settings = require "settings"
local sources = require "icbm.sources"
local water = require "icbm.water"

local check, read_output = Build.check, Build.read_output

---@class icbm.Existing
---@field map string The map file, within its mod's folder: `"source/MAPS/Europe.txt"`. The whole mod is copied.
---@field water? icbm.Water New sources for any of its masks.
---@field prefix? string Starts the name of each step.

local PRODUCTS = { "segments", "regions", "faction-borders", "city-models", "land-paths", "landing-pairs", "ai-cache" }

---The clauses that a modder may have left switched on. From now on the hand-over writes them.
local NO_GENERATION = {
  WaterMap = "Generate from",
  WaterMapNoIce = "Generate from",
  WaterMapLand = "Generate from",
  ConditionalWaterMap = "generate",
  LandingPairs = "generate",
  AICache = "generate from",
}

---@param map icbm.Map
local function switch_generation_off(map)
  local present = map:settings()
  for keyword, clause in pairs(NO_GENERATION) do
    if type(present[keyword]) == "table" and present[keyword][clause] then
      map:set { [keyword] = { [clause] = false } }
    end
  end
  if type(present.ProcessBorders) == "table" then
    map:set { ProcessBorders = false }
  end
end

---The mod's files with the map's edits, by their paths in lower case.
---@param source string
---@param map icbm.Map
---@return table<string, { path: string, bytes: string }>
local function mod_files(source, map)
  local files = {}
  for path, place in pairs(sources.under(source)) do
    files[path:lower()] = { path = path, bytes = fs.read(place) }
  end
  for path, bytes in pairs(map:files()) do
    files[path:lower()] = { path = path, bytes = bytes }
  end
  return files
end

---@alias icbm.Copy { source: string, path: string, id: string, folder: string, work: icbm.Work }

---@param map icbm.Map
---@param given icbm.Copy
---@return icbm.Handover
---@return table<string, { path: string, bytes: string }>
local function survey(map, given)
  local files = mod_files(given.source, map)
  ---@param path string
  local function read(path)
    local file = files[path:gsub("\\", "/"):lower()]
    return read_output(path) or file and file.bytes
  end
  return settings.merge(given, { map = map, read = read }), files
end

---@param map icbm.Map
---@param given icbm.Copy
local function write_inputs(map, given)
  handover.write_inputs((survey(map, given)))
end

---@param map icbm.Map
---@param given icbm.Copy
---@param geography icbm.Checking
---@return icbm.Status
local function hand_over(map, given, geography)
  local own, files = survey(map, given)
  local pending, finished = handover.paths(own), {}
  local status, taken = handover.prepare(own)
  for key, file in pairs(files) do
    finished[file.path] = not taken[key] and file.bytes or nil
  end
  local away = {}
  for _, path in ipairs(pending) do
    away[#away + 1] = taken[path:gsub("\\", "/"):lower()] and path or nil
  end
  check(finished, settings.merge(geography, { map = given.path, pending = away }))

  for path, bytes in pairs(settings.merge(finished, map:files())) do
    if not fs.exists("@out/" .. path) then
      out.write(path, bytes)
    end
  end
  handover.advise(status, given.path)
  return status
end

---Declares the steps for an existing map. `edit` may change it.
---@param given icbm.Existing
---@param edit? fun(map: icbm.Map)
---@return Step map Gives the edited `icbm.Map`.
return function(given, edit)
  settings.check("an existing map", given, { map = "string", water = "table?", prefix = "string?" })
  local file = given.map:gsub("\\", "/"):gsub("^%./", "")
  local source, path = file:match "^(.+)/([Mm][Aa][Pp][Ss]/[^/]+)$"
  if not source then
    settings.fail(
      ("`%s` is not in the MAPS folder of a mod"):format(given.map),
      'name it like "source/MAPS/Europe.txt"'
    )
  end
  local build = Build.new(path, { prefix = given.prefix })
  water.declare(build, settings.check("water", given.water, water.FIELDS))
  for _, product in ipairs(PRODUCTS) do
    build.work.products[product] = true
  end
  local edited = build:step("edit", { file }, function(place)
    local map = core.open(place, { base = fs.has_root "game" and { "@game" } or nil })
    switch_generation_off(map)
    if edit then
      edit(map)
    end
    return map
  end)
  local own = { source = source, path = path, id = build.id, folder = build.folder, work = build.work }
  local geography = { ships = build.outlines.ships, land = build.outlines.land }
  build:step("inputs", { edited, own, build.writers }, write_inputs)
  build:finish(build:step("map", { edited, own, geography, build.writers }, hand_over), {})
  return edited
end
