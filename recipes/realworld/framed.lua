-- The real Earth as the sources of a `world`: its countries, districts, cities and towns in a frame.

local census = require("realworld.census")
local crops = require("realworld.crops")
local districts = require("realworld.districts")
local drawn = require("realworld.drawn")
local facts = require("realworld.facts")
local ground = require("realworld.ground")
local labels = require("labels")
local sea_level = require("realworld.sea_level")
local tables = require("tables")
local towns = require("realworld.towns")
local world = require("world")

-- In pixels. A country of footholds.csv that is smaller gets a disc of this radius.
local LEAST_FOOTHOLD, FOOTHOLD_RADIUS = 40, 3.6
-- A country's districts give way to their groups if they hold fewer provinces than this on average.
local LEAST_PROVINCES = 2.5

local CREDITS = [[
Place names from GeoNames (geonames.org), CC BY 4.0 (creativecommons.org/licenses/by/4.0).
A selection of the names is used, in English letters, and some are changed.
Made with Natural Earth, NOAA's ETOPO5 and ETOPO1, NASA's Blue Marble, and the climate zones of Rubel and others (2016).
]]

local CONTINENTS = { "Europe", "North America", "South America", "Oceania", "Africa", "Asia" }
local EUROPE, ASIA = 1, 6
-- Land of a European country outside `EUROPE_BOX` is Asia if it is in `SIBERIA_BOX`. Otherwise it
-- joins the nearest continent.
local EUROPE_BOX = { west = -32, east = 60, south = 34, north = 83 }
local SIBERIA_BOX = { west = 60, east = 191, south = 40, north = 83 }

---The districts, with discs for small islands. Label n is district n of the scenario.
local function district_map(frame, cuts, islands_path)
  local outlines = ground.discs(frame, ground.islands(islands_path)):join(districts.outlines())
  local map = world.project(frame, outlines):rasterize(frame.width, frame.height, "flat")
  return districts.cut(map:replace(districts.labels(outlines), 0), cuts, function(outline)
    return ground.fill(frame, outline)
  end)
end

---Discs for the small countries that the map is too coarse for, with the labels of their districts.
---@param holdings { place: string, country: integer }[] For each district its cut or its country of today, and its owner.
local function footholds(frame, map, holdings)
  local areas, pixels, first = map:areas("flat"), {}, {}
  for label, holding in ipairs(holdings) do
    pixels[holding.place] = (pixels[holding.place] or 0) + (areas[label] or 0)
    first[holding.place] = first[holding.place] or label
  end
  local discs = labels.new(frame.width, frame.height)
  local rows = tables.load(here("data/footholds.csv"), {
    country = "text", lon = "number", lat = "number", east = "number", north = "number", beside = "optional text",
  })
  for _, row in ipairs(rows) do
    local label, neighbor = first[row.country], holdings[first[row.beside]]
    if label and pixels[row.country] < LEAST_FOOTHOLD and (neighbor or {}).country ~= holdings[label].country then
      local scale = crops.scale(frame)
      local place = { lon = row.lon + row.east / scale, lat = row.lat + row.north / scale }
      discs = discs:paint(ground.fill(frame, ground.discs(frame, { place }, FOOTHOLD_RADIUS)), label)
    end
  end
  return discs
end

---The codes of today's countries whose districts are too small to be states, and are in groups.
local function finely_divided(scenario, areas, land_pixels)
  local tallies, codes = {}, {}
  for label, district in ipairs(scenario.districts) do
    local tally = tallies[district.territory] or { count = 0, grouped = 0, pixels = 0 }
    if areas[label] then
      tallies[district.territory], tally.count, tally.pixels = tally, tally.count + 1, tally.pixels + areas[label]
      tally.grouped = tally.grouped + (district.group and not district.group:find("?", 1, true) and 1 or 0)
    end
  end
  for code, tally in pairs(tallies) do
    codes[code] = tally.grouped >= 0.95 * tally.count and tally.pixels < LEAST_PROVINCES * land_pixels * tally.count
  end
  return codes
end

---The countries and districts that the map shows, and the new number of each of the scenario's.
local function shown(scenario, map, taken, land_pixels)
  local areas = map:areas("flat")
  local all = { countries = {}, districts = {}, district_of = {}, country_of = {}, continent_of = {} }
  local is_grouped = finely_divided(scenario, areas, land_pixels)
  local is_shown, numbers, by_key, continent_labels = {}, {}, {}, {}
  for label, name in ipairs(CONTINENTS) do
    continent_labels[name] = label
  end
  for label, district in ipairs(scenario.districts) do
    is_shown[district.country] = is_shown[district.country] or areas[label]
  end
  for number, country in ipairs(scenario.countries) do
    if is_shown[number] then
      numbers[number] = #all.countries + 1
      all.countries[numbers[number]] =
        { tag = country.tag, name = country.name, adjective = country.adjective, color = country.color }
    end
  end
  for label, district in ipairs(scenario.districts) do
    local group = is_grouped[district.territory] and district.group
    local key = group and ("%s %s %d"):format(district.territory, group, district.country) or label
    if areas[label] then
      by_key[key] = by_key[key] or #all.districts + 1
      local merged = all.districts[by_key[key]] or { name = district[group and "group_name" or "name"], population = 0 }
      all.districts[by_key[key]], merged.population = merged, merged.population + taken.people[label]
      all.district_of[label], all.country_of[label] = by_key[key], numbers[district.country]
      all.continent_of[label] = continent_labels[(scenario.territories[district.territory] or {}).continent]
    end
  end
  return all
end

local function relabelled(map, changes)
  return map:replace(changes, 0)
end

local function continents(frame, map, continent_of)
  local function inside(box)
    return world.project(frame, crops.mask(box, 360, 180):trace()):fill(frame.width, frame.height, "flat")
  end
  map = map:replace(continent_of, 0)
  local abroad = map:select({ EUROPE }):subtract(inside(EUROPE_BOX))
  return map:paint(abroad, 0):paint(abroad:intersect(inside(SIBERIA_BOX)), ASIA)
end

local function above_level(metres, level)
  return metres:scale(1, -level)
end

local function part(whole, field)
  return whole[field]
end

---Returns the settings of `world.declare` for a frame of the Earth.
---@param frame world.Frame
---@param data realworld.Settings
---@param shared realworld.Shared
---@param given realworld.WorldSettings
---@return world.Settings
return function(frame, data, shared, given)
  local function add(name, needs, work)
    return step("earth.map." .. name, needs, work)
  end
  local scenario, flood = shared.scenario, shared.flood
  local holdings = add("holdings", { scenario }, function(all)
    local list = {}
    for label, district in ipairs(all.districts) do
      list[label] = { place = district.cut or district.territory, country = district.country }
    end
    return list
  end)
  local outlined = add("outlined", { frame, shared.cuts, data.islands }, district_map)
  local discs = add("footholds", { frame, outlined, holdings }, footholds)
  local map = add("with_footholds", { outlined, discs }, function(below, top) return below:overlay(top) end)
  local filled = add("filled", { map }, function(all) return all:spread(frame.width, "flat") end)
  local land_pixels = type(given.provinces) == "table" and given.provinces.land_pixels or 400
  local taken = add("census", { frame, scenario, map, shared.globe }, census.take)
  local all = add("shown", { scenario, map, taken, land_pixels }, shown)
  local function of_all(name)
    return add(name, { all, name }, part)
  end

  local countries, owners = of_all("countries"), add("countries_map", { map, of_all("country_of") }, relabelled)
  local district_of = of_all("district_of")
  local setting = { scenario = scenario, districts = filled, land_pixels = land_pixels }
  setting.countries = not given.countries and countries or nil
  if type(given.borders) == "string" then
    local read = add("drawn", { given.borders, scenario, frame, frame }, drawn.read)
    countries, owners = add("identities", { read }, drawn.identities), add("drawn_map", { read, "map" }, part)
    setting.countries = add("drawn_countries", { read, "countries" }, part)
    setting.drawn = add("drawn_filled", { owners }, function(top) return top:spread(frame.width, "flat") end)
  end

  local metres = add("metres", { frame, shared.elevation, data.elevation }, ground.metres)
  local extra = add("foothold_land", { discs }, function(top) return top:select() end)
  local changing = flood and { metres = metres, reach = flood.reach, level = flood.level }
  local drawing =
    { islands = data.islands, passages = data.passages, land_pixels = land_pixels, year = data.period.number }
  local land = add("land", { frame, drawing, extra, changing }, ground.land)
  local dated = add("dated_cities", { shared.cities, scenario, data.period, flood }, function(list, year, period, sea)
    return sea_level.dry(districts.cities(list, year, period), sea)
  end)
  setting.land, setting.footholds = land, extra
  local listed = add("listed", { frame, dated, setting }, towns.listed)
  local wanted = { period = data.period, towns = data.towns, reading = data.reading.towns }
  local all_towns = add("all_towns", { frame, wanted, { scenario = scenario, districts = filled } }, towns.all)
  local real = {
    scenario = scenario, districts = filled, year = data.period, game = data.game, crossings = data.crossings,
    has_economy = given.economy ~= false,
    metres = not (given.heights or given.landforms) and metres or nil,
  }
  if not (given.population or given.districts or type(given.borders) == "table" and given.borders.districts) then
    real.census, real.group_of = taken, district_of
  end
  return {
    land = { from = land, closed = frame.east - frame.west < 360 },
    heights = flood and add("heights", { metres, flood.level }, above_level) or metres,
    rivers = add("rivers", { frame }, ground.rivers),
    terrain = add("biomes", { frame, step("earth.plants", { shared.biomes }, ground.biomes) }, world.project),
    landforms = add("landforms", { frame }, ground.landforms),
    borders = {
      districts = add("districts_map", { map, district_of }, relabelled),
      countries = owners,
      continents = add("continents_map", { frame, map, of_all("continent_of") }, continents),
    },
    countries = countries,
    districts = of_all("districts"),
    continents = CONTINENTS,
    credits = CREDITS,
    cities = add("cities", { frame, listed, all_towns, setting }, towns.cities),
    towns = add("towns", { all_towns }, towns.namesakes),
    waters = add("waters", { frame }, ground.waters),
    facts = function(made)
      return facts.declare(made, real)
    end,
  }
end
