-- The real Earth as cached steps, for the recipes of any game. See docs/reference/earth.md.

local coasts = require("realworld.coasts")
local crops = require("realworld.crops")
local districts = require("realworld.districts")
local exports = require("realworld.exports")
local factions = require("realworld.factions")
local facts = require("realworld.facts")
local pictures = require("realworld.pictures")
local regions = require("realworld.regions")
local sea_level = require("realworld.sea_level")
local settings = require("settings")
local tables = require("tables")
local terrain = require("realworld.terrain")
local world = require("world")
local world_sources = require("realworld.framed")
local years = require("realworld.years")

local TABLES = {
  cities = here("data/cities.csv"),
  countries = here("data/countries.csv"),
  crossings = here("data/crossings.csv"),
  islands = here("data/islands.csv"),
  nations = here("data/nations.csv"),
  passages = here("data/passages.csv"),
  regions = here("data/regions.csv"),
}
-- The settings that `declare` and `world` share, and those of `world` alone.
local CHOICES = { year = "integer|string?", scenario = "string?", region = "string|table?", sea_level = "number?" }
local WORLD_CHOICES = settings.merge(CHOICES, { game = '"hoi4"|"eu4"?', economy = "boolean?" })
local FILES = { encoding = "string?", towns = "string?", elevation = "string?", width = "integer?" }
for name in pairs(TABLES) do
  FILES[name] = "string?"
end
local LIMITS = { sea_level = { least = -1000, most = 1000 } }
local LEAST_WIDTH, USUAL_WIDTH, MOST_WIDTH = 1024, 16384, 32768
-- Armies wade to an island over this many kilometres of water, even if crossings.csv lacks it.
local WADING_KM = 5

---@class realworld.Choices
---@field year? integer|string 1936, 1962 or "today"; any year with `scenario` or `borders`.
---@field scenario? string A folder with the tables of your own year.
---@field region? string|world.Crop "world", a name from data/crops.csv, or the degrees at the edges.
---@field sea_level? number Metres above today's sea, from -1000 to 1000.

---@class realworld.Settings: realworld.Choices
---@field width? integer The width of the masks and the terrain: an even number from 1024 to 32768.
---@field cities? string The path of a table to use in place of data/cities.csv.
---@field countries? string The same for data/countries.csv.
---@field crossings? string The same for data/crossings.csv.
---@field islands? string The same for data/islands.csv.
---@field nations? string The same for data/nations.csv.
---@field passages? string The same for data/passages.csv.
---@field regions? string The same for data/regions.csv.
---@field towns? string A table of more towns, which come before those of data/towns.csv.
---@field elevation? string A GeoTIFF with finer heights for a world.
---@field borders? string A file of areas that each have a `name`, or a picture in the colours of the `scenario`.
---@field encoding? string The encoding of the cities, countries, nations, regions and towns given here, if not Unicode.
---@field reading? table<string, TextOptions> Filled in from `encoding`: how each table is read.
---@field period? realworld.Year Filled in from `year` and `scenario`.
---@field game? string Filled in from the world's settings.

---@class realworld.WorldSettings: world.Settings, realworld.Choices
---@field game? "hoi4"|"eu4" Gives the countries that game's tags, and the land its real economy or peoples.
---@field economy? boolean With `false`, resources, factories and victory points come from the exporter's tuning.
---@field borders? table|string As for `realworld.declare`, or the setting of `world.declare`.

---@class realworld.World: world.World
---@field real table What `for_export` needs.

---@class realworld.Shared
---@field elevation Step Gives the Earth's heights.
---@field biomes Step Gives the Earth's biomes.
---@field cities Step Gives the list of cities.
---@field flood? table The steps of a `realworld.Flood`.
---@field scenario? Step Gives the year's `realworld.Scenario`.
---@field cuts? Step Gives the areas of the cuts that divide the districts of today in that year.
---@field globe? Step Gives the districts of the whole globe.

---@class realworld.City
---@field name string The name that players see.
---@field population number The number of its people.
---@field lon number Its longitude, in degrees east.
---@field lat number Its latitude, in degrees north.
---@field country? string The code of its country.
---@field capital boolean Whether it is its country's capital.
---@field today? string Its name today, while it is given that of another year.
---@field capital_of? integer The number of its country in a scenario.

---@class realworld.Earth
---@field width integer The width of its masks and its terrain, in pixels.
---@field year realworld.Year The year that it shows.
---@field crop? world.Crop The part that is played, unless that is all.
---@field drawn_factions? Step The factions that `borders` gives, for `realworld.factions`.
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

local realworld = {
  terrain_types = terrain.types,
  preview = pictures.preview,
  factions = factions.list,
  camera = factions.camera,
  for_export = exports.settings,
}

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
    city.source = { file = path, line = lines[number] }
    first_line[city.name] = first_line[city.name] or lines[number]
  end
  return cities
end

---@param given realworld.Settings
---@param choices realworld.Choices|realworld.WorldSettings
---@param has_borders boolean
---@return realworld.Settings
local function with_defaults(given, choices, has_borders)
  settings.check_limits(choices, LIMITS)
  local data = settings.merge(TABLES, { width = USUAL_WIDTH }, given, { reading = {} })
  for name in pairs(settings.merge(TABLES, { towns = true })) do
    data.reading[name] = { encoding = given[name] and given.encoding }
  end
  if data.width < LEAST_WIDTH or data.width > MOST_WIDTH or data.width % 2 ~= 0 then
    local remedy = ("use an even number from %d to %d"):format(LEAST_WIDTH, MOST_WIDTH)
    settings.fail("the Earth's `width` cannot be " .. data.width, remedy, { path = { "width" }, value = data.width })
  end
  data.width, data.period = math.tointeger(data.width), years.choose(choices, has_borders)
  return data
end

---Declares the steps that every Earth recipe has, so that they share them in the cache.
---@param data realworld.Settings
---@param level? number
---@return realworld.Shared
local function shared_steps(data, level)
  local elevation, biomes = terrain.sources()
  local cities = step("earth.cities", { data.cities, data.reading.cities }, read_cities)
  local reach = (level or 0) ~= 0 and step("earth.sea_reach", { elevation, level }, sea_level.reach)
  local flood = reach and { ground = elevation, reach = reach, level = level } or nil
  return { elevation = elevation, biomes = biomes, cities = cities, flood = flood }
end

---Declares the steps that make the whole globe, as outlines and masks.
---@param given? realworld.Settings
---@return realworld.Earth
function realworld.declare(given)
  local known = settings.merge(FILES, CHOICES, { borders = "string?" })
  given = settings.check("the Earth", given, known) --[[@as realworld.Settings]]
  local data = with_defaults(given, given, given.borders ~= nil)
  local shared = shared_steps(data, given.sea_level)
  local earth = { width = data.width, cities = shared.cities, year = data.period, crop = crops.find(given.region) }
  if data.borders or not data.period.is_today then
    shared = settings.merge(shared, districts.declare(data))
    earth.cities = step("earth.dated_cities", { earth.cities, shared.scenario, data.period }, districts.cities)
  end
  if shared.flood then
    earth.cities = step("earth.dry_cities", { earth.cities, shared.flood }, sea_level.dry)
  end
  coasts.declare(earth, data, shared.flood)
  regions.declare(earth, data, shared)
  terrain.declare(earth, shared)
  pictures.declare(earth)
  return earth
end

---Declares the Earth, or a crop of it, as a world with provinces. A recipe calls this or `declare`.
---@param given? realworld.WorldSettings Any setting of `world.declare` replaces the real data.
---@param files? realworld.Settings Tables to use in place of those in data/.
---@return realworld.World
function realworld.world(given, files)
  local known = settings.merge(settings.fields("world.Settings"), WORLD_CHOICES)
  known.borders = "string|table?"
  given = settings.check("the Earth", given, known) --[[@as realworld.WorldSettings]]
  if given.region and (given.crop or given.projection) then
    local remedy = "keep `region`, or those two"
    settings.fail("`region` chooses the `crop` and the `projection`", remedy, { path = { "region" } })
  elseif type(given.borders) == "string" and given.countries then
    local remedy = ("leave `countries` out, or write `borders = { countries = %q }`"):format(given.borders)
    settings.fail("a file of `borders` chooses the countries", remedy, { path = { "countries" } })
  end
  local data = with_defaults(settings.check("the Earth's tables", files, FILES), given, given.borders ~= nil)
  data.game = given.game
  local declared = settings.merge(given, given.region and crops.frame(given.region, given.width, given.height) or nil)
  local frame = world.frame(declared)
  local shared = settings.merge(shared_steps(data, given.sea_level), districts.declare(data))
  local real = world_sources(frame, data, shared, given)
  for name in pairs(WORLD_CHOICES) do
    declared[name] = nil
  end
  real.borders.countries = not given.countries and real.borders.countries or nil
  declared.borders = settings.merge(real.borders, type(given.borders) == "table" and given.borders or nil)
  -- The real landforms belong to the real heights.
  real.landforms = not given.heights and real.landforms or nil
  local earth = world.declare(settings.merge(real, declared)) --[[@as realworld.World]]
  earth.longest_strait = not given.land and math.floor(WADING_KM / crops.km_a_pixel(frame)) or nil
  earth.urban_people = step("earth.map.urban_people", { shared.scenario }, facts.urban_people)
  earth.real =
    { game = given.game, year = data.period, scenario = shared.scenario, has_economy = given.economy ~= false }
  return earth
end

return realworld
