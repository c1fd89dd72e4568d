-- Declares each stage of a world as a step that gets only its own slice of the settings.
local core = require "world.core"
local settings = require "settings"
local sources = require "world.sources"

local stages = {}

local SEA_LEVEL, PEAKS = 95, 4800

---The settings of one stage that its generator takes.
function stages.options(given)
  local options = settings.merge(given)
  for _, name in ipairs { "from", "water", "polygons", "rim", "sea_level" } do
    options[name] = nil
  end
  return options
end

---One field of each row; `blank` where a row has none.
function stages.column(rows, field, blank)
  local values = {}
  for number, row in ipairs(rows) do
    values[number] = row[field] or blank
  end
  return values
end

local function spot(row)
  return { lon = row.lon, lat = row.lat, x = row.x, y = row.y }
end

---The cities without their names. A city names its country by the tag.
local function sites(cities, countries)
  local number_of, list = {}, {}
  for number, country in ipairs(countries) do
    number_of[country.tag or number] = number
  end
  for number, city in ipairs(cities) do
    if city.country and not number_of[city.country] then
      local message = ("the city %s is in `%s`, but no country has that tag"):format(city.name, city.country)
      local culprit = city.source or { path = { "cities", number, "country" } }
      settings.fail(message, "correct its `country`, or leave that out", culprit)
    end
    list[number] =
      { at = spot(city), population = city.population, capital = city.capital, country = number_of[city.country] }
  end
  return list
end

local function words(countries, continents, districts, cities, waters)
  local spots = {}
  for number, water in ipairs(waters) do
    spots[number] = { name = water.name, at = spot(water), lake = water.lake }
  end
  districts, cities = stages.column(districts, "name", ""), stages.column(cities, "name")
  return { countries = countries, continents = continents, districts = districts, cities = cities, waters = spots }
end

---Says which of the given rows are not among those that the world has.
local function tell_left_out(what, rows, placed, cause)
  local is_placed, missing = {}, {}
  for _, own in ipairs(placed) do
    is_placed[own.given or 0] = true
  end
  for number, row in ipairs(rows) do
    missing[#missing + 1] = not is_placed[number] and (row.name or row.tag or "number " .. number) or nil
  end
  if #missing > 0 then
    local some = table.concat(missing, ", ", 1, math.min(#missing, 5)) .. (#missing > 5 and ", …" or "")
    local message = ("left out %d of the %d %s, %s: %s"):format(#missing, #rows, what, cause, some)
    log.info { code = "WORLD_LEFT_OUT", message = message }
  end
end

local function named(frame, provinces, politics, seed, texts, changes)
  tell_left_out("countries", texts[1], politics:countries(), "with too little land")
  tell_left_out("cities", texts[4], politics:cities(), "off their country's land or in another's province")
  return core.names(frame, provinces, politics, seed, words(table.unpack(texts))):rename(changes)
end

local function ground(world, given, add, source)
  local frame, seed, land, relief = world.frame, given.seed, given.land, given.heights
  local level, peaks = relief.sea_level or SEA_LEVEL, relief.peaks or PEAKS
  local metres = relief.from and add("metres", { source("heights", relief.from), level, peaks }, sources.metres)
  if land.polygons then
    world.land = add("land", { frame, land.polygons, land.rim ~= false }, function(own, polygons, rim)
      return core.land_from(own, sources.mask("land", sources.polygons(polygons, own), own), rim)
    end)
  elseif land.from or land.water then
    local needs = { frame, source("land", land.from or land.water), land.from == nil, land.rim == true }
    world.land = add("land", needs, function(own, value, is_water, rim)
      local mask = sources.mask("land", value, own, is_water)
      return core.land_from(own, is_water and mask:invert() or mask, rim)
    end)
  elseif metres then
    world.land = add("land", { frame, metres, land.rim == true }, function(own, field, rim)
      return core.land_from(own, field:resize(own.width, own.height):above(0), rim)
    end)
  else
    world.land = add("land", { frame, seed, stages.options(land) }, core.land)
  end
  world.heights = metres and add("heights", { world.land, metres }, function(own, field) return own:fit(field) end)
    or add("heights", { world.land, seed, stages.options(relief) }, core.heights)
end

local function nature(world, given, add, source)
  local frame, seed, land, heights = world.frame, given.seed, world.land, world.heights
  local colors, label_of = {}, {}
  for label, name in ipairs(core.biomes()) do
    label_of[name] = label
  end
  for name, color in pairs(given.terrain.colors or {}) do
    if not label_of[name] then
      local culprit = { path = { "terrain", "colors", name } }
      settings.fail(("there is no biome `%s`"):format(name), settings.suggest(name, core.biomes()), culprit)
    end
    colors[label_of[name]] = color
  end
  local biomes = given.terrain.from
    and add("biomes", { "terrain", source("terrain", given.terrain.from), frame, colors }, sources.labels)

  if given.climate.from then
    world.climate = add("climate", { source("climate", given.climate.from) }, function(own)
      return core.climate_from(own.temperature, own.rainfall)
    end)
  else
    world.climate = add("climate", { land, heights, seed, given.climate, biomes }, core.climate)
  end
  world.rivers = given.rivers.from
      and add("rivers", { source("rivers", given.rivers.from), heights }, function(lines, field)
        return core.rivers_from(sources.lines(lines), field)
      end)
    or add("rivers", { land, heights, world.climate, given.rivers }, core.rivers)
  world.terrain = add("terrain", { land, heights, world.climate, seed, biomes }, core.terrain)
end

local function people(world, given, add, source)
  local frame, seed, lists, borders = world.frame, given.seed, {}, {}
  for _, name in ipairs { "countries", "districts", "cities", "waters" } do
    local own = source(name, given[name] or {})
    lists[name] = type(own) == "table" and own or add(name, { name, own, given.encoding }, sources.rows)
  end
  local colors = given.borders.countries and add("paints", { lists.countries }, function(countries)
    return stages.column(countries, "color")
  end)
  for name, own in pairs(settings.merge(given.borders, { provinces = given.provinces.from })) do
    local needs = { name, source("borders." .. name, own), frame, name == "countries" and colors or nil }
    borders[name] = add("borders." .. name, needs, sources.labels)
  end
  local cities = given.cities and add("sites", { lists.cities, lists.countries }, sites) or {}

  if given.population.from then
    world.population = add("population", { source("population", given.population.from) }, function(own)
      local field, is_grey = sources.field("population", own)
      return is_grey and field:scale(10) or field
    end)
  else
    local counts = borders.districts and add("census", { lists.districts }, function(districts)
      return stages.column(districts, "population", -1)
    end)
    local census = { cities = cities, districts = borders.districts, people = counts }
    local needs = { world.land, world.climate, world.rivers, world.terrain, seed, census }
    world.population = add("population", needs, core.population)
  end

  local scene = {}
  for _, name in ipairs { "land", "heights", "rivers", "terrain", "population" } do
    scene[name] = world[name]
  end
  local lines = { countries = borders.countries, districts = borders.districts, provinces = borders.provinces }
  world.provinces = add("provinces", { scene, seed, stages.options(given.provinces), lines }, core.provinces)
  local shares = add("shares", { lists.countries }, function(countries) return stages.column(countries, "share", 1) end)
  local groups = settings.merge(given.groups, { shares = shares })
  world.politics = add("politics", { frame, world.provinces, seed, groups, cities, borders.continents }, core.politics)

  local texts = { lists.countries, given.continents or {}, lists.districts, lists.cities, lists.waters }
  local needs = { frame, world.provinces, world.politics, seed, texts, source("rename", given.rename or {}) }
  world.names = add("names", needs, named)
end

-- Each picture's step is declared when a recipe first asks for it, since most need none.
local PICTURES = {}

function PICTURES.relief(world, add)
  return add("relief", { world.land, world.heights, world.climate, world.rivers, world.terrain }, core.relief_map)
end

function PICTURES.political(world, add)
  local colors = add("colors", { world.names }, function(names)
    return stages.column(names:lists().countries, "color")
  end)
  return add("political", { world.relief, world.frame, world.provinces, world.politics, colors }, core.political_map)
end

function PICTURES.atlas(world, add)
  return add("atlas", { world.political, world.frame, world.provinces, world.politics, world.names }, core.atlas)
end

-- The earlier stages that a user's function gets, after the frame.
local BEFORE = {
  climate = { "land", "heights" },
  terrain = { "land", "heights" },
  rivers = { "land", "heights", "climate" },
  population = { "land", "heights", "terrain" },
}

---Adds the steps to `world`.
function stages.declare(world, given)
  local prefix = given.prefix
  local function add(name, needs, work)
    return step(prefix .. "." .. name, needs, work)
  end
  local function source(name, own)
    if type(own) ~= "function" then
      return own
    end
    local needs = { world.frame }
    for number, stage in ipairs(BEFORE[name] or {}) do
      needs[number + 1] = world[stage]
    end
    return add("given." .. name, needs, own)
  end
  ground(world, given, add, source)
  nature(world, given, add, source)
  people(world, given, add, source)
  setmetatable(world, {
    __index = function(_, name)
      rawset(world, name, PICTURES[name] and PICTURES[name](world, add))
      return rawget(world, name)
    end,
  })
end

return stages
