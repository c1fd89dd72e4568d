-- The data that is derived from the masks, regions and cities: terrain, land paths, landing pairs
-- and AI points.
local building = require "icbm.build"
local core = require "icbm.core"
local json = require "json"
local keywords = require "icbm.keywords"
local mod = require "mod"
local settings = require "settings"
local sources = require "icbm.sources"
local stock = require "icbm.stock"

local derived = {}

---@class icbm.Derived
---@field terrain? string|Step A picture in the types' colours, or a step that gives one or `Labels`. Without it the terrain is the game's.
---@field terrain_types? icbm.TerrainType[] The types of terrain. By default the game's seventeen.
---@field ai? icbm.AiKeywords The keywords of AIConfig.txt, such as `max = { Default = 10 }`. By default `icbm.stock.ai`.

---The game's default for BOARD_TOLERANCE.
local BOARDING_KM = 200

---@param layout mod.Layout
---@param source string|Image|Labels
---@param colors string[]
---@param path string
local function write_terrain(layout, source, colors, path)
  local types = sources.is_picture(source) and sources.labels(source --[[@as string|Image]], colors)
    or sources.load(source)
  mod.write(layout, path, core.terrain_picture(types, colors))
end

---@param layout mod.Layout
---@param ships icbm.Outlines
---@param land icbm.Outlines
---@param given { km: number, folder: string, binary?: string }
---@return icbm.LandingPairs
local function landing_pairs(layout, ships, land, given)
  local pairs = core.landing_pairs(ships, land, given.km)
  mod.write(layout, given.folder .. "/SRC/derived/landing_pairs.geojson", pairs:shapes():geojson())
  if given.binary then
    mod.write(layout, given.binary, pairs:bytes())
  end
  return pairs
end

---@param layout mod.Layout
---@param land icbm.Outlines
---@param territory icbm.Territory
---@param folder string
---@return icbm.LandPaths
local function land_paths(layout, land, territory, folder)
  local paths = core.land_paths(land, territory)
  mod.write(layout, folder .. "/SRC/derived/land_gates.json", json.encode(paths:gates()))
  return paths
end

---@param inputs icbm.AiInputs
---@param assignment icbm.Assignment
---@return icbm.AiSites
local function ai_sites(inputs, assignment)
  inputs.owners = assignment.owners
  return core.ai_sites(inputs)
end

---@param layout mod.Layout
---@param sites icbm.AiSites
---@param cities icbm.City[]
---@param factions string[]
---@param folder string
local function ai_points(layout, sites, cities, factions, folder)
  mod.write(layout, folder .. "/SRC/derived/ai_points.csv", sites:csv(cities, factions))
end

---@param build icbm.Build
---@param given icbm.Derived
local function declare_terrain(build, given)
  if build.is_normal_route and given.terrain then
    building.warn_of_route "terrain"
    given = {}
  end
  local types = given.terrain_types or stock.terrain
  local file = given.terrain and build.folder .. "/terrain_type.vec" or stock.keywords.TerrainTypeMap
  build.keywords.TerrainTypeMap = { value = file, Terrain = keywords.terrain(types) }
  if given.terrain then
    local colors = {}
    for number, kind in ipairs(types) do
      colors[number] = kind.color
    end
    build.work.terrain, build.work.products.terrain = build.folder .. "/SRC/terrain.png", true
    build:writer("terrain", { given.terrain, colors, build.work.terrain }, write_terrain)
  end
end

---@param build icbm.Build
---@param given icbm.Derived
---@param setup icbm.MapKeywords
function derived.declare(build, given, setup)
  declare_terrain(build, given)
  local folder, products, map = build.folder, build.work.products, build.keywords
  local ships, land = build.outlines.ships, build.outlines.land
  local is_reshaped = land or build.territory
  map.ConditionalWaterMap = stock.keywords.ConditionalWaterMap
  map.LandingPairs, map.AICache = stock.keywords.LandingPairs, stock.keywords.AICache
  if products.territories or is_reshaped and build.is_normal_route then
    -- Only the Cheats build makes land paths, and only from dimmable borders, which a picture lacks.
    map.ConditionalWaterMap = nil
  elseif is_reshaped then
    map.ConditionalWaterMap, products["land-paths"] = folder .. "/Conditional.bin", true
  end
  -- Only the Cheats build makes landing pairs. Without it we write them, or the stock coasts keep theirs.
  local writes_pairs = land and (build.write_binaries or build.is_normal_route)
  if writes_pairs or (is_reshaped or build.cities) and not build.is_normal_route then
    map.LandingPairs, products["landing-pairs"] = folder .. "/landing_pairs.bin", not writes_pairs
  end
  if not (is_reshaped or build.cities or given.ai) then
    return
  end

  map.AICache, products["ai-cache"] = folder .. "/ai_cache.bin", true
  build.work.has_usual_ai = not given.ai
  local config = core.ai_config_file(settings.merge(given.ai or stock.ai))
  build:writer("ai.config", { folder .. "/SRC/AIConfig.txt", config }, mod.write)
  if not land then
    return
  end
  local km = keywords.find(setup, "BOARD_TOLERANCE") or BOARDING_KM
  local boarding = { km = km, folder = folder, binary = writes_pairs and map.LandingPairs or nil }
  local landings = build:writer("landing_pairs", { ships, land, boarding }, landing_pairs)
  build.landings = landings
  local paths = build.territory and build:writer("land_paths", { land, build.territory, folder }, land_paths)
  if paths and build.cities then
    local inputs = { land = paths, ships = ships, landings = landings, config = config }
    local sites = build:step("ai.sites", { inputs, build.assignment }, ai_sites)
    build:add("ai.points", { sites, build.cities, build.factions, folder }, ai_points)
  end
end

return derived
