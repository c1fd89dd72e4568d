-- Regions: which provinces each has, its border, and its people and economy.

local shapes = require("shapes")
local tables = require("tables")
local text = require("text")

local PROVINCES = here("data/provinces.csv")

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

---@class realworld.Region
---@field name string
---@field faction? string Its owner.
---@field cold_war_faction string|false Its owner in the Cold War.
---@field cold_war_name string|false Its name in the Cold War, if that is different.
---@field population integer
---@field gdp integer Millions of US dollars.
---@field source { file: string, line: integer } Its row, for messages.

local regions = {}

---@param list string
---@param separator string
---@return string[]
local function split(list, separator)
  local items = {}
  for item in list:gmatch("[^" .. separator .. "]+") do
    items[#items + 1] = item:match("^%s*(.*%S)")
  end
  return items
end

---For each country, the codes of its provinces: all of them, by group and by name.
local function index_provinces()
  local countries = {}
  local columns = { code = "text", country = "text", name = "optional text", group = "optional text" }
  for _, province in ipairs((tables.load(PROVINCES, columns))) do
    local country = countries[province.country] or { all = {}, group = {}, name = {} }
    countries[province.country] = country
    table.insert(country.all, province.code)
    for _, by in ipairs({ "group", "name" }) do
      if province[by] then
        country[by][province[by]] = country[by][province[by]] or {}
        table.insert(country[by][province[by]], province.code)
      end
    end
  end
  return countries
end

---@param name string
---@param ... table<string, any>
---@return string
local function remedy_for(name, ...)
  local known = {}
  for _, names in ipairs({ ... }) do
    for key in pairs(names) do
      known[#known + 1] = key
    end
  end
  local closest = text.closest(name, known)
  return closest and "did you mean `" .. closest .. "`?" or "look it up in " .. PROVINCES
end

---Finds the number of each province's region. Naming a province takes priority over naming its
---group, and that over naming its country.
---@param path string
---@param reading TextOptions
---@return table<string, integer>
local function members(path, reading)
  local countries = index_provinces()
  local rows, lines = tables.load(path, { name = "text", members = "text" }, reading)
  local region_of, rank_of, named = {}, {}, {}
  local function refuse(number, message, remedy)
    log.error({ code = "EARTH_REGION", message = message, remedy = remedy, file = path, line = lines[number] })
  end
  local function claim(number, what, codes, rank)
    for _, code in ipairs(codes) do
      if rank_of[code] == rank and region_of[code] ~= number then
        return refuse(number, ("`%s` is in %s too"):format(what, rows[region_of[code]].name), "keep it in one region")
      elseif (rank_of[code] or 0) < rank then
        region_of[code], rank_of[code] = number, rank
      end
    end
  end

  for number, row in ipairs(rows) do
    if named[row.name:lower()] then
      refuse(number, "two regions are called " .. row.name, "rename one")
    end
    named[row.name:lower()] = true
    for _, member in ipairs(split(row.members, ";")) do
      local code, parts = member:match("^([^:]-)%s*:(.*)$")
      local country = countries[(code or member):upper()]
      if not country then
        refuse(number, ("there is no country `%s`"):format(code or member), "use a code from " .. PROVINCES)
      elseif not parts then
        claim(number, member, country.all, 1)
      end
      for _, part in ipairs(country and split(parts or "", ",") or {}) do
        local codes = country.group[part] or country.name[part]
        if codes then
          claim(number, part, codes, country.group[part] and 2 or 3)
        else
          refuse(number, ("%s has no province `%s`"):format(code, part), remedy_for(part, country.name, country.group))
        end
      end
    end
  end
  return region_of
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
---@param region_of table<string, integer>
---@param islands table[]
---@param landmarks table[]
---@return Labels, Mask
local function on_land(region_of, islands, landmarks)
  local layers = dots(islands, 1.2)
    :join(shapes.load(here("data/provinces.shapes")))
    :join(dots(landmarks, 1.2))
    :join(dots(landmarks, 0.5))
  local numbers = {}
  for number, province in ipairs(layers:properties()) do
    numbers[number] = region_of[province.code]
  end
  local map = layers:rasterize(WIDTH, HEIGHT):replace(numbers, 0)
  local land = map:select():without_specks(SMALLEST_ISLAND):union(dots(islands, 1.2):fill(WIDTH, HEIGHT))
  return map:paint(land:invert(), 0), land
end

---@param region_of table<string, integer>
---@param islands_path string
---@return Shapes
local function borders(region_of, islands_path)
  local columns = { lon = "number", lat = "number", province = "optional text" }
  local islands, landmarks = tables.load(islands_path, columns), tables.load(here("data/landmarks.csv"), columns)
  local map, land = on_land(region_of, islands, landmarks)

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

---@param region_of table<string, integer>
---@param outlines Shapes
---@param path string
---@param countries_path string
---@param reading table<string, TextOptions>
---@return realworld.Region[]
local function describe(region_of, outlines, path, countries_path, reading)
  local optional, figure = "optional text", "optional number"
  local wanted = {
    name = "text", faction = optional, cold_war_faction = optional, cold_war_name = optional,
    population = figure, gdp = figure,
  }
  local list, lines = tables.load(path, wanted, reading.regions)
  -- Keep any extra columns that the user added, so that a variant can name them.
  local whole_rows, whole_lines = tables.load(path, nil, reading.regions)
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
  end
  local sums = {}
  local drawn = {}
  for _, properties in ipairs(outlines:properties()) do
    drawn[properties.label] = true
  end
  for number, region in ipairs(list) do
    sums[number], region.source = { population = 0, gdp = 0 }, { file = path, line = lines[number] }
    region.cold_war_faction = region.cold_war_faction or region.faction or false
    region.cold_war_name = region.cold_war_name or false
    if not drawn[number] then
      log.error({
        code = "EARTH_REGION",
        message = region.name .. " has too little land to draw",
        remedy = "give it more members, or add a point of its land to islands.csv",
        file = path,
        line = lines[number],
      })
    end
  end

  local countries = {}
  local figures = { code = "text", population = "number", gdp = "number" }
  for _, country in ipairs((tables.load(countries_path, figures, reading.countries))) do
    countries[country.code] = country
  end
  local columns = { code = "text", country = "text", population_percent = "number", gdp_percent = "number" }
  for _, province in ipairs((tables.load(PROVINCES, columns))) do
    local region, country = sums[region_of[province.code]], countries[province.country]
    if region and country then
      region.population = region.population + country.population * province.population_percent / 100
      region.gdp = region.gdp + country.gdp * province.gdp_percent / 100
    end
  end
  for number, region in ipairs(list) do
    region.population = region.population or math.floor(sums[number].population + 0.5)
    region.gdp = region.gdp or math.floor(sums[number].gdp + 0.5)
  end
  return list
end

---@param earth table
---@param settings realworld.Settings
function regions.declare(earth, settings)
  local region_of = step("earth.members", { settings.regions, settings.reading.regions }, members)
  earth.borders = step("earth.borders", { region_of, settings.islands }, borders)
  local needs = { region_of, earth.borders, settings.regions, settings.countries, settings.reading }
  earth.regions = step("earth.regions", needs, describe)
end

return regions
