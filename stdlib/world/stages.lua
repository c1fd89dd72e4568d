-- Declares each stage of a world as a step that gets only the settings that it uses.
local core = require "world.core"
local import = require "world.import"
local lock = require "world.lock"
local locking = require "world.locking"
local operations = require "world.operations"
local places = require "world.places"
local settings = require "settings"
local sources = require "world.sources"

local stages = {}

local SEA_LEVEL, PEAKS = 95, 4800

---The settings of one stage that its generator takes.
function stages.options(given)
  local options = settings.merge(given)
  for _, name in ipairs { "from", "water", "polygons", "rim", "closed", "sea_level" } do
    options[name] = nil
  end
  return options
end

---Collects one field of each row, with `blank` where a row has none.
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
    list[number] = {
      at = spot(city), population = city.population, capital = city.capital, great = city.great,
      country = number_of[city.country],
    }
  end
  return list
end

local function words(countries, continents, districts, cities, waters, towns)
  local spots, namesakes = {}, {}
  for number, town in ipairs(towns) do
    namesakes[number] = { name = town.name, at = spot(town) }
  end
  for number, water in ipairs(waters) do
    spots[number] = { name = water.name, at = spot(water), lake = water.lake }
  end
  districts, cities = stages.column(districts, "name", ""), stages.column(cities, "name")
  countries = places.identities(countries)
  return {
    countries = countries, continents = continents, districts = districts, cities = cities, waters = spots,
    towns = namesakes,
  }
end

---Reports the given rows that the world had to leave out.
local function tell_left_out(what, rows, placed, cause)
  local is_placed, missing = {}, {}
  for _, entry in ipairs(placed) do
    is_placed[entry.given or 0] = true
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

local function locked_names(section, provinces, politics, texts, renamed)
  return locking.names(section, provinces, politics, words(table.unpack(texts)), renamed)
end

local function named(frame, provinces, politics, seed, texts, changes, decided, map)
  tell_left_out("countries", texts[1], politics:countries(), "with too little land")
  tell_left_out("cities", texts[4], politics:cities(), "off their country's land or in another's province")
  local names = decided and decided.value or core.names(frame, provinces, politics, seed, words(table.unpack(texts)))
  return (map and map:name(provinces, politics, names) or names):rename(changes)
end

---What the lock knows each country by.
local function known_as(countries)
  local list = {}
  for number, country in ipairs(countries) do
    list[number] = { tag = country.tag, name = country.name }
  end
  return list
end

local function fit(land, field)
  return land:fit(field)
end

local function ground(world, given, add, source)
  local frame, seed, land, relief = world.frame, given.seed, given.land, given.heights
  local level, peaks = relief.sea_level or SEA_LEVEL, relief.peaks or PEAKS
  local metres = relief.from and add("metres", { source("heights", relief.from), level, peaks }, sources.metres)
  if world.lock.is_taking then
    world.land = add("land", { world.lock.file, frame }, locking.taken_land)
  elseif given.imported then
    world.land = add("land", { land.from }, function(ready) return ready end)
  elseif land.polygons then
    world.land = add("land", { frame, land.polygons, land.rim ~= false }, function(extent, polygons, rim)
      return core.land_from(extent, sources.mask("land", sources.polygons(polygons, extent), extent), rim)
    end)
  elseif land.from or land.water then
    local needs = { frame, source("land", land.from or land.water), land.from == nil, land.rim == true }
    world.land = add("land", needs, function(extent, value, is_water, rim)
      local mask = sources.mask("land", value, extent, is_water)
      return core.land_from(extent, is_water and mask:invert() or mask, rim)
    end)
  elseif metres then
    world.land = add("land", { frame, metres, land.rim == true }, function(extent, field, rim)
      return core.land_from(extent, field:resize(extent.width, extent.height):above(0), rim)
    end)
  end
  if land.closed and not world.lock.is_taking then
    world.land = add("closed", { world.land }, core.close_edges)
  end
  local outlines, ranges = stages.options(land), stages.options(relief)
  world.land = world.land and lock.given(world.lock, "land", world.land)
    or lock.made_up(world.lock, "land", { outlines }, { frame, seed, outlines }, core.land)
  if metres then
    local fitted = add("heights", { world.land, metres }, fit)
    world.heights = lock.given(world.lock, "heights", fitted)
  else
    local plain, is_locked = { world.land, seed, ranges }, world.lock.file ~= nil
    local field = lock.made_up(world.lock, "heights", { world.land, ranges }, plain, core.heights, is_locked)
    world.heights = is_locked and add("heights", { world.land, field }, fit) or field
  end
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
    or given.imported and given.imported.biomes

  if given.climate.from then
    world.climate = add("climate", { source("climate", given.climate.from) }, function(fields)
      return core.climate_from(fields.temperature, fields.rainfall)
    end)
    lock.given(world.lock, "climate", world.climate, biomes)
  else
    local needs, plain = { land, heights, given.climate, biomes }, { land, heights, seed, given.climate, biomes }
    world.climate = lock.made_up(world.lock, "climate", needs, plain, core.climate)
  end
  if given.imported and given.imported.has_rivers then
    world.rivers = import.rivers(world, given.imported.map, add)
  elseif given.rivers.from then
    world.rivers = add("rivers", { source("rivers", given.rivers.from), heights }, function(lines, field)
      return core.rivers_from(sources.lines(lines), field)
    end)
    lock.given(world.lock, "rivers", world.rivers)
  else
    local needs = { land, heights, world.climate, given.rivers }
    world.rivers = lock.made_up(world.lock, "rivers", needs, needs, core.rivers)
  end
  local needs, plain = { land, heights, world.climate, biomes }, { land, heights, world.climate, seed, biomes }
  world.terrain = lock.made_up(world.lock, "terrain", needs, plain, core.terrain)
  if given.landforms then
    world.terrain = add("landforms", { world.terrain, source("landforms", given.landforms) }, core.with_landforms)
  end
end

local function people(world, given, add, source)
  local frame, seed, lists, borders = world.frame, given.seed, {}, {}
  for _, name in ipairs { "countries", "districts", "cities", "waters", "towns" } do
    local rows = source(name, given[name] or {})
    lists[name] = type(rows) == "table" and rows or add(name, { name, rows, given.encoding }, sources.rows)
  end
  local colors = given.borders.countries and add("paints", { lists.countries }, function(countries)
    return stages.column(countries, "color")
  end)
  for name, from in pairs(settings.merge(given.borders, { provinces = given.provinces.from })) do
    local needs = { name, source("borders." .. name, from), frame, name == "countries" and colors or nil }
    borders[name] = add("borders." .. name, needs, sources.labels)
  end
  local map = given.imported and given.imported.map
  borders = map and given.imported.borders or borders
  local cities = given.cities and add("sites", { lists.cities, lists.countries }, sites) or {}

  if given.population.from then
    world.population = add("population", { source("population", given.population.from) }, function(value)
      local field, is_grey = sources.field("population", value)
      return is_grey and field:scale(10) or field
    end)
    lock.given(world.lock, "population", world.population)
  else
    local counts = borders.districts and add("census", { lists.districts }, function(districts)
      return stages.column(districts, "population", -1)
    end)
    local census = { cities = cities, districts = borders.districts, people = counts }
    local needs = { world.land, world.climate, world.rivers, world.terrain, census }
    local plain = { world.land, world.climate, world.rivers, world.terrain, seed, census }
    world.population = lock.made_up(world.lock, "population", needs, plain, core.population)
  end

  local scene = {}
  for _, name in ipairs { "land", "heights", "rivers", "terrain", "population" } do
    scene[name] = world[name]
  end
  local lines = { countries = borders.countries, districts = borders.districts, provinces = borders.provinces }
  lines.keeps_ids = map and true
  world.has_generated_provinces = not borders.provinces
  lines.cities = cities
  local sizes = stages.options(given.provinces)
  local operated, cutting = operations.apply_to(world, given), { scene, seed, sizes, lines }
  world.provinces = lock.made_up(world.lock, "provinces", { scene, sizes, lines }, cutting, core.provinces, operated)
  local shares = add("shares", { lists.countries }, function(countries) return stages.column(countries, "share", 1) end)
  local groups = settings.merge(given.groups, { shares = shares, imported = map })
  local known = world.lock.file and step(given.prefix .. "-lock.countries", { lists.countries }, known_as)
  local plain = { frame, world.provinces, seed, groups, cities, borders.continents }
  local holdings = { world.provinces, known, groups, cities, borders.continents }
  world.politics = lock.made_up(world.lock, "politics", holdings, plain, core.politics, operated)
  if operated then
    operations.declare(world, given, { scene = scene, sizes = sizes })
  end

  local texts = { lists.countries, given.continents or {}, lists.districts, lists.cities, lists.waters, lists.towns }
  local naming = { world.provinces, world.politics, texts, world.lock.is_taking and given.rename or nil }
  local decided = lock.decide(world.lock, "names", naming, locked_names)
  world.changes = lock.finish(world.lock)
  lists.rename = source("rename", given.rename or {})
  world.names = add("names", { frame, world.provinces, world.politics, seed, texts, lists.rename, decided, map }, named)
  lock.serve(world.lock, world)
  if map then
    import.finish(world, given.imported, add)
  end
  places.declare(world, given, add, lists)
end

---Declares the pictures of a world. They are drawn only if a step needs them, or if `show` names them.
local function pictures(world, prefix, font)
  local function add(name, needs, work)
    return step(prefix .. "." .. name, settings.merge(needs, { lazy = true }), work)
  end
  local parts = places.view(world, "by_owner", add) --[[@as world.Parts]]
  local colors = add("colors", { world.names }, function(names)
    return stages.column(names:lists().countries, "color")
  end)
  local ground_needs = { world.land, world.heights, world.climate, world.rivers, world.terrain }
  world.by_owner, world.relief = parts, add("relief", ground_needs, core.relief_map)
  local political_needs = { world.relief, world.frame, world.provinces, parts.politics, colors }
  world.political = add("political", political_needs, core.political_map)
  local atlas_needs = { world.political, world.frame, parts.provinces, parts.politics, parts.names, font }
  world.atlas = add("atlas", atlas_needs, core.atlas)
end

-- The earlier stages that a user's function gets, after the frame.
local BEFORE = {
  climate = { "land", "heights" },
  terrain = { "land", "heights" },
  landforms = { "land", "heights" },
  rivers = { "land", "heights", "climate" },
  population = { "land", "heights", "terrain" },
}

---Adds the steps to `world`.
function stages.declare(world, given)
  local prefix = given.prefix
  local function add(name, needs, work)
    return step(prefix .. "." .. name, needs, work)
  end
  local function source(name, value)
    if type(value) ~= "function" then
      return value
    end
    local needs = { world.frame }
    for number, stage in ipairs(BEFORE[name] or {}) do
      needs[number + 1] = world[stage]
    end
    return add("given." .. name, needs, value)
  end
  world.lock = lock.new(world.frame, given)
  if world.lock.is_taking then
    -- These are about today's land, and the next build carries them out.
    given.operations, given.places, given.facts = nil, nil, nil
  end
  ground(world, given, add, source)
  nature(world, given, add, source)
  people(world, given, add, source)
  pictures(world, prefix, given.font)
  setmetatable(world, {
    __index = function(_, name)
      rawset(world, name, places.view(world, name, add))
      return rawget(world, name)
    end,
  })
end

return stages
