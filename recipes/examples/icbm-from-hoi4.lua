-- The states and owners of a Hearts of Iron IV mod as a map for ICBM: Escalation.
--
--   icbm-run recipes/examples/icbm-from-hoi4.lua --root base=path/to/the/mod [--root game=path/to/the/game]
local core = require "export.core"
local factions = require "export.factions"
local hoi4 = require "hoi4"
local icbm = require "icbm"

-- Where the mod's map lies on the globe, and how wide the masks are.
local extent = { north = option("north", 78.0), south = option("south", -60.0) }
local width = option("width", 4096, "A power of two")
local PEOPLE_A_POINT = 100000

local source = step("hoi4", function()
  return hoi4.load("@base", { base = fs.has_root "game" and { "@game" } or {} })
end)

-- Groups the countries into at most ten factions, and the states into regions. Victory points
-- become cities.
local plan = step("plan", { source }, function(map)
  local provinces, states, countries, number_of, cities, taken = {}, {}, {}, {}, {}, {}
  local frame = { width = map.width, height = map.height, north = extent.north, south = extent.south }
  local function place(record)
    return core.place_on_globe(record.center.x, record.center.y, frame)
  end
  local function distinct(kind, name, id)
    name = taken[kind .. name:lower()] and ("%s %d"):format(name, id) or name
    taken[kind .. name:lower()] = true
    return name
  end
  for _, province in ipairs(map:provinces()) do
    provinces[province.id] = province
    if province.victory_points and province.center then
      local city = place(province) --[[@as table]]
      city.name = distinct("city", province.name or ("City " .. province.id), province.id)
      city.population = math.ceil(math.max(province.victory_points, 1) * PEOPLE_A_POINT)
      cities[#cities + 1] = city
    end
  end
  for _, state in ipairs(map:states()) do
    if state.owner and state.center then
      number_of[state.owner] = number_of[state.owner] or #countries + 1
      local country = countries[number_of[state.owner]] or { tag = state.owner, people = 0, largest = -1 }
      if state.manpower > country.largest then
        country.largest, country.lon, country.lat = state.manpower, place(state).lon, place(state).lat
      end
      countries[number_of[state.owner]], country.people = country, country.people + state.manpower
      state.country, state.region, state.people = number_of[state.owner], state.region_ids[1] or 0, state.manpower
      states[#states + 1] = state
    end
  end
  local blocs = factions.blocs(countries, 10)
  local result = { cities = cities, factions = {}, regions = {}, region_of = {}, dry = {} }
  for slot, leader in ipairs(blocs.leaders) do
    result.factions[slot] = { name = countries[leader].tag, events = false }
  end
  for _, state in ipairs(states) do
    state.slot = blocs.slots[state.country]
  end
  for number, region in ipairs(factions.regions(states)) do
    local seat = states[region.seat]
    result.regions[number] = {
      name = distinct("region", seat.name or ("State " .. seat.id), seat.id),
      faction = result.factions[region.slot].name,
      production = math.max(region.people, 1),
    }
    for _, state in ipairs(region.states) do
      for _, id in ipairs(states[state].province_ids) do
        result.region_of[id] = number
      end
    end
  end
  for id, province in pairs(provinces) do
    result.dry[#result.dry + 1] = province.type ~= "sea" and id or nil
  end
  return result
end)

local function part(name)
  return step("plan." .. name, { plan, name }, rawget)
end

local ids = step("ids", { source }, function(map)
  return core.labels_on_globe(map:labels(), extent, width)
end)

local map = icbm.map { id = "FromHoi4", name = option("name", "From Hearts of Iron IV") }
map:water { land = step("land", { ids, part "dry" }, function(all, dry) return all:select(dry) end), width = width }
map:regions {
  borders = step("areas", { ids, part "region_of" }, function(all, region_of) return all:replace(region_of, 0) end),
  list = part "regions",
}
map:factions(part "factions")
map:cities { list = part "cities", max_per_player = 130 }
map:publish()
