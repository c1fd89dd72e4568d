-- Regions: which provinces each has, its border, and its people and economy.

local crops = require("realworld.crops")
local districts = require("realworld.districts")
local drawn = require("realworld.drawn")
local drawn_regions = require("realworld.drawn_regions")
local members = require("realworld.members")
local settings = require("settings")
local shapes = require("shapes")
local tables = require("tables")
local years = require("realworld.years")

-- Borders are computed at this size, whatever the size of the masks.
local WIDTH, HEIGHT = 4096, 2048
local MAX_POINTS = 11000

-- In kilometres. A region reaches MARGIN out to sea, and across any water narrower than twice
-- REACH.
local MARGIN, REACH = 220, 620

-- In square kilometres.
local SMALLEST_ISLAND, SMALLEST_REMOTE_LAND, SMALLEST_PIECE, SMALLEST_OPEN_SEA = 200, 5000, 9000, 300000

-- A channel from the North Pole to the open Atlantic. No region takes this water, so that no chain
-- of regions runs all the way round the globe.
local HIGH_SEAS = {
  { 20, 88 }, { 9, 83 }, { -1, 80 }, { -4, 75.5 }, { -15, 72 }, { -16, 69.5 }, { -6, 67 }, { -10.5, 63.3 }, { -25, 54 },
}
local HIGH_SEAS_PIXELS = 9

-- In square kilometres. Less land of another faction does not divide a region.
local SMALLEST_PART = 6000
-- A region keeps its owner if this share of its land is in the part of the Earth that is played.
local LEAST_INSIDE = 0.3

---@class realworld.Region
---@field name string The name that players see.
---@field faction? string Its owner.
---@field cold_war_faction string|false Its owner in the Cold War.
---@field cold_war_name string|false Its name in the Cold War, if that is different.
---@field population integer The number of its people.
---@field gdp integer Millions of US dollars.
---@field source { file: string, line: integer } Its row, for messages.

local regions = {}

---@class realworld.Division
---@field region_of integer[] The number of each district's region.
---@field parts table[] For each region its `row` in the table, or else a `name`. In a year, also its `faction`.

---Divides each region among the factions of a year. The pieces of each cut are a region too.
---@param division realworld.Division
---@param scenario realworld.Scenario
local function divide_by_faction(division, scenario)
  local groups, keys, areas = {}, {}, {}
  for label, district in ipairs(scenario.districts) do
    local number, faction = division.region_of[label], scenario.countries[district.country].faction
    areas[district.territory] = (areas[district.territory] or 0) + district.area
    if number and not division.parts[number].is_unlisted then
      keys[label], groups[number] = (faction or "") .. "/" .. (district.cut or ""), groups[number] or {}
      local group = groups[number][keys[label]] or { area = 0, people = 0, faction = faction, seat = district }
      groups[number][keys[label]], group.area = group, group.area + district.area
      group.people = district.cut and -1 or group.people + district.population
      group.seat = district.area > group.seat.area and district or group.seat
    end
  end
  for number, all in pairs(groups) do
    local main
    for _, group in pairs(all) do
      main = (not main or group.people > main.people) and group or main
    end
    division.parts[number].faction = main.faction
    for _, group in pairs(all) do
      if group.faction ~= main.faction and group.area >= SMALLEST_PART then
        local seat, home = group.seat, scenario.territories[group.seat.territory]
        local whole = home and group.area >= 0.9 * areas[seat.territory] and home.name
        local name = seat.cut or whole or seat.name or scenario.countries[seat.country].name
        table.insert(division.parts, { name = name, faction = group.faction })
        group.number = #division.parts
      end
    end
  end
  for label, key in pairs(keys) do
    division.region_of[label] = groups[division.region_of[label]][key].number or division.region_of[label]
  end
end

---Finds the region of each district. Land that no row names is in neutral regions, with the borders
---that the library's table gives them.
---@param path string
---@param reading TextOptions
---@param scenario? realworld.Scenario
---@return realworld.Division
local function divide(path, reading, scenario)
  local provinces, sheet = members.provinces(), { file = path, code = "EARTH_REGION" }
  sheet.rows, sheet.lines = tables.load(path, { name = "text", members = "text" }, reading)
  local division, named, neutral = { region_of = {}, parts = {} }, {}, {}
  for number, row in ipairs(sheet.rows) do
    if named[row.name:lower()] then
      members.refuse(sheet, number, "two regions are called " .. row.name, "rename one")
    end
    named[row.name:lower()], division.parts[number] = true, { row = number }
  end
  local region_of = members.assign(sheet, members.index(provinces))
  for _, province in ipairs(provinces) do
    local name = not region_of[province.code] and province.region
    if name then
      neutral[name] = neutral[name] or #division.parts + 1
      region_of[province.code], division.parts[neutral[name]] = neutral[name], { name = name, is_unlisted = true }
    end
  end
  for label, district in ipairs(scenario and scenario.districts or provinces) do
    division.region_of[label] = region_of[district.code]
  end
  if scenario then
    divide_by_faction(division, scenario)
  end
  return division
end

---Makes a small square of its province at each place. The corners are `reach` pixels from the
---centre of the place's pixel.
---@param places table[]
---@param reach number
---@return Shapes
local function dots(places, reach)
  local list, pixel = {}, 360 / WIDTH
  for number, place in ipairs(places) do
    local lon, lat = (place.lon // pixel + 0.5) * pixel, (place.lat // pixel + 0.5) * pixel
    local side = reach * pixel
    local ring = { { lon - side, lat }, { lon, lat - side }, { lon + side, lat }, { lon, lat + side } }
    list[number] = { kind = "area", parts = { ring }, properties = { code = place.province } }
  end
  return shapes.new(list)
end

---Rasterizes the regions on land. Islands and landmarks are added as dots, since they may be
---smaller than a pixel or less than a pixel from a border.
---@param region_of integer[]
---@param cuts table[]
---@param islands table[]
---@param landmarks table[]
---@return Labels, Mask
local function on_land(region_of, cuts, islands, landmarks)
  local layers = dots(islands, 1.2)
    :join(districts.outlines())
    :join(dots(landmarks, 1.2))
    :join(dots(landmarks, 0.5))
  local map = layers:rasterize(WIDTH, HEIGHT):replace(districts.labels(layers), 0)
  map = districts.cut(map, cuts, function(outline) return outline:fill(WIDTH, HEIGHT) end):replace(region_of, 0)
  local land = map:select():without_specks(SMALLEST_ISLAND):union(dots(islands, 1.2):fill(WIDTH, HEIGHT))
  return map:paint(land:invert(), 0), land
end

local function read_places(islands_path)
  local columns = { lon = "number", lat = "number", province = "optional text" }
  return tables.load(islands_path, columns), (tables.load(here("data/landmarks.csv"), columns))
end

---The borders of the regions on land, reaching out to sea.
---@param map Labels
---@param land Mask
---@param islands table[]
---@param landmarks table[]
---@return Shapes
local function outlined(map, land, islands, landmarks)
  -- Spreading far out and then shrinking part of the way leaves a smooth edge that spans the bays.
  map = map:spread(REACH)
  local open_sea = map:select({ 0 }):without_specks(SMALLEST_OPEN_SEA)
  local channel = shapes.new({ { kind = "lines", parts = { HIGH_SEAS } } }):stroke(WIDTH, HEIGHT, HIGH_SEAS_PIXELS)
  map = map:spread(REACH):paint(open_sea:labels():spread(REACH - MARGIN):select():union(channel), 0)

  -- Drop remote rocks, which would each be one more piece of a region with nothing on it.
  local numbers = map:select():pieces()
  local wanted = {}
  for number, area in pairs(numbers:paint(land:invert(), 0):areas()) do
    wanted[#wanted + 1] = number > 0 and area >= SMALLEST_REMOTE_LAND and number or nil
  end
  for _, island in ipairs(islands) do
    wanted[#wanted + 1] = numbers:at(island)
  end
  map = map:paint(numbers:select(wanted):invert(), 0):join_seam():tidy(SMALLEST_PIECE)

  local keep = shapes.new({ { kind = "points", parts = { islands, landmarks } } })
  return map:trace():simplify({ max_points = MAX_POINTS, keep = keep, gap = 0.6 / WIDTH })
end

---@param division realworld.Division
---@param islands_path string
---@param cuts? table[]
---@return Shapes
local function borders(division, islands_path, cuts)
  local islands, landmarks = read_places(islands_path)
  local map, land = on_land(division.region_of, cuts or {}, islands, landmarks)
  return outlined(map, land, islands, landmarks)
end

---The regions of a table on land, and their names.
local function plain_regions(path, reading, islands_path)
  local division, names = divide(path, reading), {}
  local rows = tables.load(path, { name = "text" }, reading)
  for number, part in ipairs(division.parts) do
    names[number] = part.name or rows[part.row].name
  end
  return { map = on_land(division.region_of, {}, read_places(islands_path)), names = names }
end

---Declares the regions of a modder's borders.
local function declare_drawn(earth, data, shared)
  local size = { width = WIDTH, height = HEIGHT }
  local read = step("earth.drawn", { data.borders, shared.scenario, false, size }, drawn.read)
  local library = step("earth.plain_regions", { data.regions, data.reading.regions, data.islands }, plain_regions)
  local needs = { read, library, shared.scenario, shared.globe, { borders = data.borders, crop = earth.crop } }
  local division = step("earth.members", needs, drawn_regions.divide)
  earth.borders = step("earth.borders", { division, data.islands }, function(all, islands_path)
    return outlined(all.map, all.map:select(), read_places(islands_path))
  end)
  earth.regions = step("earth.regions", { division, earth.borders }, drawn_regions.list)
  earth.drawn_factions = step("earth.drawn_factions", { division }, function(all) return all.factions end)
end

---The rows of the table, with any columns that the user added, so that a variant can name them.
local function read_rows(path, reading)
  local optional, figure = "optional text", "optional number"
  local wanted = {
    name = "text", faction = optional, cold_war_faction = optional, cold_war_name = optional,
    population = figure, gdp = figure,
  }
  local list, lines = tables.load(path, wanted, reading)
  local whole_rows, whole_lines = tables.load(path, nil, reading)
  local row_at = {}
  for number, row in ipairs(whole_rows) do
    row_at[whole_lines[number] or number] = row
  end
  for number, region in ipairs(list) do
    for column, value in pairs(row_at[lines[number] or number] or {}) do
      if not wanted[column:lower()] and column:lower() ~= "members" then
        region[column] = value
      end
    end
    region.source = { file = path, line = lines[number] }
  end
  return list
end

---The people and the GDP of each of today's provinces.
local function todays_figures(path, reading)
  local countries, figures = {}, {}
  for _, country in ipairs((tables.load(path, { code = "text", population = "number", gdp = "number" }, reading))) do
    countries[country.code] = country
  end
  for label, province in ipairs(members.provinces()) do
    local whole = countries[province.country] or { population = 0, gdp = 0 }
    figures[label] = {
      population = whole.population * province.population_percent / 100, gdp = whole.gdp * province.gdp_percent / 100,
    }
  end
  return figures
end

---Whether each region lies mostly outside a crop, by its place in the list.
local function outside(outlines, crop)
  local land = shapes.load(here("data/land.shapes")):fill(WIDTH // 2, HEIGHT // 2)
  local map, is_outside = outlines:rasterize(land.width, land.height), {}
  local inside = crops.mask(crop, land.width, land.height)
  local dry, shown = map:paint(land:invert(), 0):areas(), map:paint(land:intersect(inside):invert(), 0):areas()
  for number = 1, outlines.count do
    is_outside[number] = (shown[number] or 0) <= LEAST_INSIDE * (dry[number] or 0)
  end
  return is_outside
end

---@param division realworld.Division
---@param outlines Shapes
---@param data table The paths of the tables, the year and the crop.
---@param scenario? realworld.Scenario
---@return realworld.Region[]
local function describe(division, outlines, data, scenario)
  local rows, list, sums, is_drawn, is_taken = read_rows(data.regions, data.reading.regions), {}, {}, {}, {}
  local renames = scenario and years.names(data.period) or {}
  local is_outside = data.crop and outside(outlines, data.crop) or {}
  for _, properties in ipairs(outlines:properties()) do
    is_drawn[properties.label] = true
  end
  local figures = scenario and scenario.districts or todays_figures(data.countries, data.reading.countries)
  for label, district in ipairs(figures) do
    local number = division.region_of[label] or 0
    local sum = sums[number] or { population = 0, gdp = 0 }
    sums[number], sum.population, sum.gdp = sum, sum.population + district.population, sum.gdp + district.gdp
  end
  for number, part in ipairs(division.parts) do
    local region = rows[part.row] or { name = part.name }
    if is_drawn[number] then
      list[#list + 1], region.name = region, (renames[region.name] or {}).name or region.name
      while is_taken[region.name:lower()] do
        region.name = "Outer " .. region.name
      end
      is_taken[region.name:lower()] = true
      if scenario then
        region.faction, region.cold_war_faction, region.cold_war_name = part.faction, nil, nil
      end
      if is_outside[#list] then
        region.faction, region.cold_war_faction = nil, nil
      end
      region.cold_war_faction = region.cold_war_faction or region.faction or false
      region.cold_war_name = region.cold_war_name or false
      for figure, sum in pairs(sums[number]) do
        region[figure] = region[figure] or math.floor(sum + 0.5)
      end
    elseif part.row then
      log.error(settings.merge(region.source, {
        code = "EARTH_REGION",
        message = region.name .. " has too little land to draw",
        remedy = "give it more members, or add a point of its land to islands.csv",
      }))
    end
  end
  return list
end

---@param earth table
---@param data realworld.Settings
---@param shared realworld.Shared
function regions.declare(earth, data, shared)
  if data.borders then
    return declare_drawn(earth, data, shared)
  end
  local division = step("earth.members", { data.regions, data.reading.regions, shared.scenario }, divide)
  earth.borders = step("earth.borders", { division, data.islands, shared.cuts }, borders)
  local wanted = {
    regions = data.regions, countries = data.countries, reading = data.reading, period = data.period, crop = earth.crop,
  }
  earth.regions = step("earth.regions", { division, earth.borders, wanted, shared.scenario }, describe)
end

return regions
