-- What is known of the Earth's provinces and states. A modder's table of places wins over it.

local census = require("realworld.census")
local crops = require("realworld.crops")
local crossings = require("realworld.crossings")
local economy = require("realworld.economy")
local settings = require("settings")
local tables = require("tables")

-- A place in the water belongs to land that is up to this many pixels away.
local SHORE_REACH = 8
-- A desert is open if it has a city this large, or this many people to a square kilometre. In the past
-- both are less, as the people of the whole Earth were fewer.
local LEAST_CITY, LEAST_DENSITY, PEOPLE_TODAY = 50000, 1, 7.7e9
-- In metres.
local HIGHEST_VALLEY = 450
-- In HOI4, a city of this many people makes its province urban today.
local URBAN_PEOPLE = 1.5e6

local facts = {}

---@class realworld.Made
---@field provinces world.Province[] The provinces of the generated world.
---@field states world.State[] Its states.
---@field countries world.Country[] Its countries.
---@field cities world.City[] Its cities.
---@field state_of table<integer, integer> The state of each land province.
---@field district_of table<integer, integer> Its district in the scenario.
---@field shore Labels The land provinces, reaching a little out to sea.
---@field people_in_all number The people of the whole Earth.

local function people_in_all(scenario)
  local people = 0
  for _, district in ipairs(scenario.districts) do
    people = people + district.population
  end
  return people
end

---The size from which a city is urban in a scenario's year. It is less in the past, as cities were smaller.
---@return number
function facts.urban_people(scenario)
  return URBAN_PEOPLE * people_in_all(scenario) / PEOPLE_TODAY
end

---@return realworld.Made
local function survey(provinces, politics, real)
  local made = { provinces = provinces:list(), states = politics:states(), countries = politics:countries() }
  local is_land = {}
  made.cities, made.state_of, made.district_of = politics:cities(), {}, {}
  made.people_in_all = people_in_all(real.scenario)
  for number, state in ipairs(made.states) do
    for _, id in ipairs(state.provinces) do
      local province = made.provinces[id]
      made.state_of[id], made.district_of[id], is_land[id] = number, real.districts:get(province.x, province.y), id
    end
  end
  made.shore = provinces.ids:replace(is_land, 0):spread(SHORE_REACH, "flat")
  return made
end

---Closes each state that is all desert or ice, is nearly empty, and has no capital and no large city.
local function close_wastes(frame, made, states)
  local is_open, growth = {}, made.people_in_all / PEOPLE_TODAY
  for _, city in ipairs(made.cities) do
    local number = made.state_of[city.province]
    is_open[number] = is_open[number] or city.given and city.population > LEAST_CITY * growth
  end
  for _, country in ipairs(made.countries) do
    is_open[country.capital] = true
  end
  for number, state in ipairs(made.states) do
    local people, area = 0, 0
    for _, id in ipairs(state.provinces) do
      local province = made.provinces[id]
      -- Armies can follow a desert's coast.
      local is_waste = province.biome == "ice" or province.biome == "desert" and not province.coastal
      is_open[number] = is_open[number] or not is_waste
      people, area = people + province.population, area + province.pixels * crops.km_a_pixel(frame) ^ 2
    end
    states[number].impassable = not is_open[number] and people < LEAST_DENSITY * growth * area and "yes" or nil
  end
end

---A city on a coast or in a low valley makes its province hills, although mountains cover much of it.
local function lower_cities(made, real, cells)
  local is_capital, urban_people = {}, facts.urban_people(real.scenario)
  for _, country in ipairs(made.countries) do
    is_capital[made.states[country.capital].capital] = true
  end
  for number, city in ipairs(made.cities) do
    local province = made.provinces[city.province]
    local is_low = city.given and real.metres:get(city.x, city.y) < HIGHEST_VALLEY
    -- A terrain that is set here would replace HOI4's `urban`.
    local is_urban = real.game == "hoi4" and (is_capital[number] or city.population >= urban_people)
    if province.landform == "mountains" and is_low and not is_urban then
      cells[city.province] = settings.merge(cells[city.province], { terrain = province.biome .. " hills" })
    end
  end
end

local function as_csv(states, provinces)
  local rows, headings = {}, {}
  for kind, all in pairs({ state = states, province = provinces }) do
    for id, cells in pairs(all) do
      headings = settings.merge(headings, cells)
      rows[#rows + 1] = next(cells) and settings.merge(cells, { kind = kind, id = id }) or nil
    end
  end
  return tables.csv(rows, { "kind", "id", table.unpack(settings.keys(headings)) })
end

---@return world.Facts
local function gather(frame, provinces, politics, real)
  local made, states, cells = survey(provinces, politics, real), {}, {}
  for number in ipairs(made.states) do
    states[number] = {}
  end
  if real.census then
    census.apply(made, real.scenario, real.census, real.group_of)
  end
  close_wastes(frame, made, states)
  if real.game == "hoi4" and real.has_economy then
    economy.fill(frame, real, made, states, cells)
  end
  for id, label in pairs(real.game == "eu4" and made.district_of or {}) do
    local people = not made.provinces[id].barren and real.scenario.districts[label].people
    cells[id] = people and { culture = people.culture, religion = people.religion } or nil
  end
  for id in pairs(real.census and made.district_of or {}) do
    cells[id] = settings.merge(cells[id], { people = made.provinces[id].population })
  end
  if real.metres then
    lower_cities(made, real, cells)
  end
  return {
    cells = as_csv(states, cells),
    crossings = crossings.straits(frame, provinces.ids, made.provinces, real.crossings),
    passages = crossings.passages(frame, provinces.ids, made.provinces),
  }
end

---Declares the step that gives the facts of a world.
---@param world world.World
---@param real table The year's steps, the game, and the path of the crossings.
---@return Step
function facts.declare(world, real)
  return step("earth.map.facts", { world.frame, world.made_up.provinces, world.made_up.politics, real }, gather)
end

return facts
