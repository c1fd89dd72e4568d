-- The real Earth as cached steps, for the recipes of any game. See docs/earth.md.

local coasts = require("realworld.coasts")
local pictures = require("realworld.pictures")
local regions = require("realworld.regions")
local tables = require("tables")
local terrain = require("realworld.terrain")
local text = require("text")
local world = require("world")
local world_sources = require("realworld.framed")

local DEFAULTS = {
  width = 16384,
  cities = here("data/cities.csv"),
  countries = here("data/countries.csv"),
  islands = here("data/islands.csv"),
  nations = here("data/nations.csv"),
  passages = here("data/passages.csv"),
  regions = here("data/regions.csv"),
}

---@class realworld.Settings
---@field width? integer The width of the masks and the terrain: an even number from 1024 to 32768.
---@field cities? string The path of a table to use in place of data/cities.csv.
---@field countries? string The same for data/countries.csv.
---@field islands? string The same for data/islands.csv.
---@field nations? string The same for data/nations.csv.
---@field passages? string The same for data/passages.csv.
---@field regions? string The same for data/regions.csv.
---@field encoding? string The encoding of the cities, countries, nations and regions given here, if not Unicode.
---@field reading? table<string, TextOptions> Filled in from `encoding`: how each table is read.

---@class realworld.City
---@field name string
---@field population number
---@field lon number
---@field lat number
---@field country? string
---@field capital boolean

---@class realworld.Earth
---@field width integer
---@field ship_outlines Step `Shapes`: land and ice.
---@field submarine_outlines Step `Shapes`: land.
---@field land_outlines Step `Shapes`: where armies can go.
---@field ice_outlines Step `Shapes`: the sea ice.
---@field ship_mask Step `Mask`, set inside `ship_outlines`.
---@field submarine_mask Step `Mask`, set inside `submarine_outlines`.
---@field land_mask Step `Mask`, set inside `land_outlines`.
---@field terrain Step `Labels`: label n is `terrain_types[n]`.
---@field heights Step `Heights` in metres: above 0 on land and below 0 elsewhere.
---@field overview Step `Image` of the Earth from space.
---@field overview_small Step The same `Image`, 512 pixels wide.
---@field borders Step `Shapes`: shape n is region n.
---@field regions Step `realworld.Region[]`
---@field cities Step `realworld.City[]`

local realworld = { terrain_types = terrain.types, preview = pictures.preview }

---@param path string
---@param reading TextOptions
---@return realworld.City[]
local function read_cities(path, reading)
  local cities, lines = tables.load(path, {
    name = "text",
    population = "number",
    lon = "number",
    lat = "number",
    country = "optional text",
    capital = "flag",
  }, reading)
  local first_line = {}
  for number, city in ipairs(cities) do
    local function refuse(message, remedy)
      log.error({ code = "EARTH_CITY", message = message, remedy = remedy, file = path, line = lines[number] })
    end
    if math.abs(city.lon) > 180 or math.abs(city.lat) > 90 then
      refuse(city.name .. " is off the map", "`lon` runs from -180 to 180, and `lat` from -90 to 90")
    elseif city.population < 0 then
      refuse(city.name .. " has fewer than no people", "correct its `population`")
    elseif first_line[city.name] then
      refuse(("%s is also on line %d"):format(city.name, first_line[city.name]), "give each city a name of its own")
    end
    first_line[city.name] = first_line[city.name] or lines[number]
  end
  return cities
end

---@param given realworld.Settings
---@return realworld.Settings
local function with_defaults(given)
  ---@type table<string, any>
  local settings = { reading = {} }
  local known = { "encoding" }
  for name, default in pairs(DEFAULTS) do
    settings[name], known[#known + 1] = given[name] or default, name
    settings.reading[name] = { encoding = given[name] and given.encoding }
  end
  for name in pairs(given) do
    if not DEFAULTS[name] and name ~= "encoding" then
      local closest = text.closest(tostring(name), known)
      local hint = closest and "did you mean `" .. closest .. "`?" or "there are " .. table.concat(known, ", ")
      error(("the Earth has no setting `%s`; %s"):format(name, hint), 3)
    end
  end
  local width = type(settings.width) == "number" and math.tointeger(settings.width)
  if not width or width < 1024 or width > 32768 or width % 2 ~= 0 then
    error(("the Earth's `width` is %s; use an even number from 1024 to 32768"):format(settings.width), 3)
  end
  settings.width = width
  return settings
end

---Declares the steps that every Earth recipe has, so that they share them in the cache.
---@param settings realworld.Settings
local function shared_steps(settings)
  local elevation, biomes = terrain.sources()
  local cities = step("earth.cities", { settings.cities, settings.reading.cities }, read_cities)
  return { elevation = elevation, biomes = biomes, cities = cities }
end

---Declares the steps that make the whole globe, as outlines and masks.
---@param settings? realworld.Settings
---@return realworld.Earth
function realworld.declare(settings)
  settings = with_defaults(settings or {})
  local shared = shared_steps(settings)
  local earth = { width = settings.width, cities = shared.cities }
  coasts.declare(earth, settings)
  regions.declare(earth, settings)
  terrain.declare(earth, shared)
  pictures.declare(earth)
  return earth
end

---Declares the Earth, or a crop of it, as a world with provinces. A recipe calls this or `declare`.
---@param given? world.Settings Any of them replaces the real data.
---@param tables_of_data? realworld.Settings Tables to use in place of those in data/.
---@return world.World
function realworld.world(given, tables_of_data)
  local data = with_defaults(tables_of_data or {})
  local settings = world_sources(world.frame(given or {}), data, shared_steps(data))
  for name, value in pairs(given or {}) do
    settings[name] = value
  end
  return world.declare(settings)
end

return realworld
