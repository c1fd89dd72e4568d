-- The cities and towns of a frame of the Earth.

local crops = require("realworld.crops")
local districts = require("realworld.districts")
local tables = require("tables")
local years = require("realworld.years")

-- This many of the Earth's largest cities, and all capitals, get a province each on any map.
local GREAT_CITIES = 300
-- More cities get one, until they have this share of the provinces.
local CITY_SHARE = 0.5
-- In pixels. A city that the map shows in the sea or abroad moves up to this far.
local CITY_REACH = 7
-- One town is kept in each square of this many pixels.
local TOWN_CELL = 6
-- In kilometres. A small town this near a border may be on either side, so it names no province.
local BORDER_DOUBT = 2
-- A town with at least these people becomes a city if no other is within these widths of a province.
local SPACINGS = { { people = 250000, widths = 0.6 }, { people = 40000, widths = 1.3 }, { people = 0, widths = 2.2 } }
-- A town that is this many times as large as a city may be this many times as near to it, as Nice is to Monaco.
local MUCH_LARGER = 3
-- The people of a town for which the table has no figure.
local SMALL_TOWN = 5000

local towns = {}

---What is on a frame, for placing towns.
---@class realworld.Setting
---@field scenario realworld.Scenario The year's countries and districts.
---@field districts Labels The scenario's districts, spread over the sea.
---@field land Mask The world's land.
---@field footholds Mask The land that was added for small countries.
---@field land_pixels number The mean area of a province.
---@field countries? table[] The countries that the world gets, unless the recipe has its own.
---@field drawn? Labels Their map, if they come from the modder's borders.

---@param setting realworld.Setting
---@return realworld.District|table
local function district_at(setting, x, y)
  return setting.scenario.districts[setting.districts:get(x, y)] or {}
end

---The nearest pixel of land that a country of the scenario holds, and that no larger city stands on.
---@param setting realworld.Setting
---@param is_built table<integer, boolean> By the number of the pixel.
---@return integer?, integer?
local function nearest_home(frame, setting, x, y, country, is_built)
  local best, least = {}, math.huge
  local function try(column, row)
    local away = (column - x) ^ 2 + (row - y) ^ 2
    local is_free = away < least and not is_built[row * frame.width + column] and setting.land:get(column, row)
    if is_free and district_at(setting, column, row).country == country then
      best, least = { column, row }, away
    end
  end
  try(x, y)
  for row = math.max(y - CITY_REACH, 0), least == 0 and -1 or math.min(y + CITY_REACH, frame.height - 1) do
    for column = math.max(x - CITY_REACH, 0), math.min(x + CITY_REACH, frame.width - 1) do
      try(column, row)
    end
  end
  return best[1], best[2]
end

---The number of the country that holds a city. Beside a border, its pixel may be on the wrong side.
---@param setting realworld.Setting
local function holder(frame, setting, city, x, y)
  for reach = 0, CITY_REACH do
    for cell = 0, reach == 0 and 0 or 8 do
      local column = math.min(math.max(x + (cell % 3 - 1) * reach, 0), frame.width - 1)
      local row = math.min(math.max(y + (cell // 3 - 1) * reach, 0), frame.height - 1)
      local district = district_at(setting, column, row)
      if district.territory == city.country then
        return district.country
      end
    end
  end
  return district_at(setting, x, y).country
end

---With the modder's borders, a capital that the scenario names for a country wins over the others in its land.
---@param setting realworld.Setting
local function seat_drawn_countries(cities, setting)
  local seats = {}
  for _, city in ipairs(cities) do
    local number = setting.drawn:get(city.x, city.y)
    local is_named = city.capital_of and (setting.countries[number] or {}).like == city.capital_of
    seats[number] = is_named and city or seats[number]
  end
  for _, city in ipairs(cities) do
    city.capital = city.capital and (seats[setting.drawn:get(city.x, city.y)] or city) == city
  end
end

---The cities of the table that are on the map, each at a pixel of its country's land.
---@param frame world.Frame
---@param list realworld.City[] From the largest.
---@param setting realworld.Setting
---@return world.CityRow[]
function towns.listed(frame, list, setting)
  local found, is_shown, is_taken, is_built = {}, {}, {}, {}
  local has_real_countries = setting.countries and not setting.drawn
  for _, country in ipairs(has_real_countries and setting.countries or {}) do
    is_shown[country.tag] = true
  end
  for rank, city in ipairs(list) do
    local x, y = crops.pixel(frame, city)
    if x then
      local number = city.capital_of or holder(frame, setting, city, x, y)
      local tag, column, row = (setting.scenario.countries[number] or {}).tag, nil, nil
      if has_real_countries then
        column, row = nearest_home(frame, setting, x, y, number, is_built)
      end
      is_built[(row or y) * frame.width + (column or x)] = true
      local is_capital = city.capital and (is_shown[tag] or not has_real_countries)
      found[#found + 1] = {
        name = city.name, population = city.population, x = column or x, y = row or y,
        capital = is_capital, capital_of = city.capital_of, country = is_shown[tag] and tag or nil,
        great = rank <= GREAT_CITIES or is_capital,
      }
      is_taken[city.name] = true
    end
  end
  if setting.drawn then
    seat_drawn_countries(found, setting)
  end
  for _, city in ipairs(found) do
    -- "Kochi (Japan)" needs its brackets only on a map that has the other Kochi.
    local plain = city.name:match("^(.-) %(")
    if plain and not is_taken[plain] then
      city.name, is_taken[plain] = plain, true
    end
    city.capital_of = nil
  end
  return found
end

---Whether another of today's countries is within `reach` pixels.
---@param setting realworld.Setting
local function is_on_border(frame, setting, x, y, reach)
  local home = district_at(setting, x, y).territory
  for _, way in ipairs({ { -reach, 0 }, { reach, 0 }, { 0, -reach }, { 0, reach } }) do
    local column, row = x + way[1], y + way[2]
    local is_on_map = column >= 0 and column < frame.width and row >= 0 and row < frame.height
    if is_on_map and district_at(setting, column, row).territory ~= home then
      return true
    end
  end
  return false
end

---The towns on the map, with the names of the year. Those of a modder's table come first.
---@param frame world.Frame
---@param data { period: realworld.Year, towns?: string, reading?: TextOptions }
---@param setting realworld.Setting
---@return table[]
function towns.all(frame, data, setting)
  local columns = { name = "text", lon = "number", lat = "number", population = "optional number" }
  local changes, found, is_taken = years.names(data.period), {}, {}
  local more = data.towns and tables.load(data.towns, columns, data.reading) or {}
  local bundled, doubt = tables.load(here("data/towns.csv"), columns), math.ceil(BORDER_DOUBT / crops.km_a_pixel(frame))
  for _, rows in ipairs({ more, bundled }) do
    for _, town in ipairs(rows) do
      -- Of several towns with one name, a change is for the largest.
      local change = changes[town.name] or {}
      changes[town.name] = nil
      local x, y = crops.pixel(frame, town)
      local cell = x and y // TOWN_CELL * frame.width + x // TOWN_CELL
      if cell and not is_taken[cell] and change.population ~= 0 then
        local district, is_bundled = district_at(setting, x, y), rows == bundled
        local home = setting.scenario.territories[district.territory]
        if not is_bundled or town.population or change.name or not is_on_border(frame, setting, x, y, doubt) then
          found[#found + 1], is_taken[cell] = {
            name = change.name or is_bundled and years.plain_name(town.name, district.territory) or town.name,
            x = x, y = y, today = town.population or is_bundled and SMALL_TOWN or nil,
          }, true
          local people = found[#found].today
          found[#found].population = change.population or people and districts.people_then(people, home)
        end
      end
    end
  end
  return found
end

---The cities, and the towns that are far enough from them, so that nearly every state has a real town as its seat.
---@param frame world.Frame
---@param list world.CityRow[]
---@param all_towns table[]
---@param setting realworld.Setting
---@return world.CityRow[]
function towns.cities(frame, list, all_towns, setting)
  local width, spots, is_taken = math.sqrt(setting.land_pixels), {}, {}
  local side = SPACINGS[#SPACINGS].widths * width
  local function key(place, east, south)
    return (place.y // side + south) * frame.width + place.x // side + east
  end
  local function note(city)
    spots[key(city, 0, 0)], is_taken[city.name] = spots[key(city, 0, 0)] or {}, true
    table.insert(spots[key(city, 0, 0)], city)
  end
  local function has_room(town)
    local gap
    for _, spacing in ipairs(SPACINGS) do
      gap = gap or town.today >= spacing.people and spacing.widths * width or nil
    end
    for cell = 0, 8 do
      for _, other in ipairs(spots[key(town, cell % 3 - 1, cell // 3 - 1)] or {}) do
        local needed = other.population * MUCH_LARGER < town.population and gap / MUCH_LARGER or gap
        if (other.x - town.x) ^ 2 + (other.y - town.y) ^ 2 < needed ^ 2 then
          return false
        end
      end
    end
    return setting.land:get(town.x, town.y) and not setting.footholds:get(town.x, town.y)
  end
  for _, city in ipairs(list) do
    note(city)
  end
  for _, town in ipairs(all_towns) do
    if town.today and not is_taken[town.name] and has_room(town) then
      list[#list + 1] = { name = town.name, x = town.x, y = town.y, population = town.population }
      note(town)
    end
  end
  local room = CITY_SHARE * setting.land:count() / setting.land_pixels
  for number, city in ipairs(list) do
    city.great = city.great or number <= room
  end
  return list
end

---The towns as `world.declare` takes them.
---@param all_towns table[]
---@return world.TownRow[]
function towns.namesakes(all_towns)
  local list = {}
  for number, town in ipairs(all_towns) do
    list[number] = { name = town.name, x = town.x, y = town.y }
  end
  return list
end

return towns
