-- The real Earth as the sources of a `world`: each function crops and projects one layer of the data.

local routes = require("realworld.routes")
local shapes = require("shapes")
local tables = require("tables")
local terrain = require("realworld.terrain")
local world = require("world")

local PROVINCES = here("data/provinces.csv")

-- In pixels. A disc of this radius is just large enough for a province.
local ISLAND_RADIUS, CHANNEL_RADIUS, SMALLEST_LAKE = 2.9, 1.3, 70
-- Small islands are drawn only on a map with at least this many pixels to a degree.
local ISLAND_SCALE = 8
-- Armies cross these on foot.
local CANALS = { Suez = true, Panama = true }
-- Natural Earth ranks rivers by size, with 0 the largest. This is the last rank drawn at 16 pixels
-- to a degree.
local LAST_RANK = 7

-- Forest is cleared for fields near cities, and further out on flatter ground: within `reach` degrees, where
-- the slope is at most `slope` metres a kilometre.
local FIELDS = {
  { reach = 0.35, slope = 12 },
  { reach = 0.7, slope = 4 },
  { reach = 1.1, slope = 2 },
  { reach = 1.6, slope = 1.1 },
  { reach = 2.2, slope = 0.6 },
}
-- In square kilometres.
local SMALLEST_WOOD = 1500

local CONTINENTS = { "Europe", "North America", "South America", "Oceania", "Africa", "Asia" }
local EUROPE, ASIA = 1, 6
-- Land of a European country outside `EUROPE_BOX` is Asia if it is in `SIBERIA_BOXES`. Otherwise it
-- joins the nearest continent.
local EUROPE_BOX = { west = -32, east = 60, south = 34, north = 83 }
local SIBERIA_BOXES = {
  { west = 60, east = 180, south = 40, north = 83 },
  { west = -180, east = -169, south = 60, north = 75 },
}

local BIOMES = {
  forest = { "Forest", "Rainforest", "Subtropical Forest", "Montane Forest" },
  grassland = { "Grassland" },
  woodland = { "Woodland", "Tropical Woodland" },
  jungle = { "Tropical Rainforest" },
  savanna = { "Savanna" },
  steppe = { "Semi-Arid", "Montane Grassland" },
  taiga = { "Taiga" },
  tundra = { "Tundra" },
  desert = { "Desert" },
  marsh = { "Swamp" },
  ice = { "Ice sheet" },
}

local function scale(frame)
  return frame.width / (frame.east - frame.west)
end

local function projected(frame, name)
  return world.project(frame, shapes.load(here("data/" .. name .. ".shapes")))
end

local function fill(frame, outlines)
  return outlines:fill(frame.width, frame.height, "flat")
end

---A disc round each place of islands.csv, with the `code` of its district.
local function islands(frame, path)
  local list, across = {}, ISLAND_RADIUS / scale(frame)
  local down = ISLAND_RADIUS * (frame.north - frame.south) / frame.height * 1.15
  local columns = { lon = "number", lat = "number", province = "optional text" }
  for _, place in ipairs(scale(frame) >= ISLAND_SCALE and tables.load(path, columns) or {}) do
    local ring = {}
    for corner = 1, 12 do
      local angle = math.rad(corner * 30)
      ring[corner] = { place.lon + across * math.cos(angle), place.lat + down * math.sin(angle) }
    end
    list[#list + 1] = { kind = "area", parts = { ring }, properties = { code = place.province } }
  end
  return world.project(frame, shapes.new(list))
end

local function land(frame, islands_path, passages_path)
  local passages, open = routes.load(passages_path, { name = "text" }), {}
  for number, passage in ipairs(passages:properties()) do
    open[#open + 1] = not CANALS[passage.name] and number or nil
  end
  local channels = world.project(frame, passages:select(open)):stroke(frame.width, frame.height, CHANNEL_RADIUS, "flat")
  local lakes = fill(frame, projected(frame, "lakes")):without_specks(SMALLEST_LAKE, "flat")
  local dry = fill(frame, projected(frame, "land")):union(fill(frame, islands(frame, islands_path)))
  return dry:subtract(lakes):subtract(channels)
end

local function rivers(frame)
  local all, last = projected(frame, "rivers"), LAST_RANK + math.log(scale(frame) / 16, 2) * 1.5
  local kept, flows = {}, {}
  for number, river in ipairs(all:properties()) do
    if river.rank <= last + 0.5 then
      kept[#kept + 1], flows[#flows + 1] = number, math.exp(0.55 * math.max(last - river.rank, 0))
    end
  end
  return all:select(kept):with_property("flow", flows)
end

local function places(cities)
  local list = {}
  for number, city in ipairs(cities) do
    list[number] = { city.lon, city.lat }
  end
  return list
end

local function biomes(frame, map, ground, sites)
  local label_of, changes = {}, {}
  for label, biome in ipairs(world.biomes) do
    for _, name in ipairs(BIOMES[biome]) do
      label_of[name] = label
    end
  end
  for label, kind in ipairs(terrain.types) do
    changes[label] = label_of[kind.name]
  end
  map = map:replace(changes, 0)
  local degree, towns = map.width / 360, shapes.new({ { kind = "points", parts = { sites } } })
  local forest, slope = map:select({ label_of.Forest }), ground:slope()
  local woods = forest
  for _, ring in ipairs(FIELDS) do
    local near = towns:stroke(map.width, map.height, ring.reach * degree)
    woods = woods:subtract(near:subtract(slope:above(ring.slope)))
  end
  local fields = forest:subtract(woods:without_specks(SMALLEST_WOOD))
  return world.project(frame, map:paint(fields, label_of.Grassland))
end

---The countries and their districts, with the numbers that are their labels.
local function registry(countries_path, nations_path, reading)
  local fields = { code = "text", name = "text", population = "number", continent = "text" }
  local rows = tables.load(countries_path, fields, reading.countries)
  local all = { countries = {}, districts = {}, number_of = {}, country_of = {}, continent_of = {}, tag_of = {} }
  local row_of, nations, continents, number_of_tag, optional = {}, {}, {}, {}, "optional text"
  for label, name in ipairs(CONTINENTS) do
    continents[name] = label
  end
  local wanted = { code = "text", tag = optional, name = optional, adjective = optional, color = optional }
  for _, nation in ipairs((tables.load(nations_path, wanted, reading.nations))) do
    nations[nation.code] = nation
  end
  -- A code whose tag is another's code is a part of that country.
  for _, row in ipairs(rows) do
    row_of[row.code], all.tag_of[row.code] = row, (nations[row.code] or {}).tag or row.code
  end
  for _, row in ipairs(rows) do
    local nation, tag = nations[row.code] or {}, all.tag_of[row.code]
    if tag == row.code or all.tag_of[tag] ~= tag then
      local name = nation.name or row.name
      local adjective = nation.adjective or name
      table.insert(all.countries, { tag = tag, name = name, adjective = adjective, color = nation.color })
      number_of_tag[tag] = #all.countries
    end
  end
  local columns = { code = "text", country = "text", name = "optional text", population_percent = "number" }
  for number, district in ipairs((tables.load(PROVINCES, columns))) do
    local row = row_of[district.country] or { population = 0 }
    local people = row.population * district.population_percent / 100
    all.districts[number] = { name = district.name or row.name, population = people }
    all.number_of[district.code] = number
    all.country_of[number] = number_of_tag[all.tag_of[district.country]] or 0
    all.continent_of[number] = continents[row.continent] or 0
  end
  return all
end

local function districts(frame, number_of, islands_path)
  local layers, numbers = projected(frame, "provinces"):join(islands(frame, islands_path)), {}
  for number, district in ipairs(layers:properties()) do
    numbers[number] = number_of[district.code]
  end
  return layers:rasterize(frame.width, frame.height, "flat"):replace(numbers, 0)
end

local function continents(frame, map, continent_of)
  local function inside(boxes)
    local list = {}
    for number, box in ipairs(boxes) do
      local west, east, south, north = box.west, box.east, box.south, box.north
      local ring = { { west, south }, { east, south }, { east, north }, { west, north } }
      list[number] = { kind = "area", parts = { ring } }
    end
    return fill(frame, world.project(frame, shapes.new(list)))
  end
  map = map:replace(continent_of, 0)
  local abroad = map:select({ EUROPE }):subtract(inside({ EUROPE_BOX }))
  return map:paint(abroad, 0):paint(abroad:intersect(inside(SIBERIA_BOXES)), ASIA)
end

---Gives each city its country's tag. A city whose country is not listed goes to the country that
---holds its position.
local function cities(list, tag_of)
  for _, city in ipairs(list) do
    local tag = tag_of[city.country]
    city.capital, city.country = city.capital and (tag == city.country or not tag_of[tag]), tag
  end
  return list
end

local function waters()
  local list, lakes = {}, shapes.load(here("data/lakes.shapes"))
  for number, lake in ipairs(lakes:properties()) do
    local place = lake.name and lake.name ~= "" and lakes:inner_point(number)
    list[#list + 1] = place and { name = lake.name, lon = place.lon, lat = place.lat, lake = true } or nil
  end
  local seas = routes.load(here("data/seas.csv"), { name = "text", lake = "flag" })
  for number, sea in ipairs(seas:properties()) do
    for _, place in ipairs(seas:get(number).parts[1]) do
      list[#list + 1] = { name = sea.name, lon = place.lon, lat = place.lat, lake = sea.lake }
    end
  end
  return list
end

---Returns the settings of `world.declare` for a frame of the Earth.
---@param frame world.Frame
---@param data realworld.Settings
---@param shared { elevation: Step, biomes: Step, cities: Step }
---@return world.Settings
return function(frame, data, shared)
  local function add(name, needs, work)
    return step("earth.map." .. name, needs, work)
  end
  local all = add("registry", { data.countries, data.nations, data.reading }, registry)
  local function part(name)
    return add(name, { all, name }, function(whole, field) return whole[field] end)
  end
  local map = add("districts_map", { frame, part("number_of"), data.islands }, districts)
  local sites = add("places", { shared.cities }, places)
  return {
    land = add("land", { frame, data.islands, data.passages }, land),
    heights = add("heights", { frame, shared.elevation }, world.project),
    rivers = add("rivers", { frame }, rivers),
    terrain = add("biomes", { frame, shared.biomes, shared.elevation, sites }, biomes),
    borders = {
      districts = map,
      countries = add("countries_map", { map, part("country_of") }, function(labels, changes)
        return labels:replace(changes, 0)
      end),
      continents = add("continents_map", { frame, map, part("continent_of") }, continents),
    },
    countries = part("countries"),
    districts = part("districts"),
    continents = CONTINENTS,
    cities = add("cities", { shared.cities, part("tag_of") }, cities),
    waters = add("waters", {}, waters),
  }
end
