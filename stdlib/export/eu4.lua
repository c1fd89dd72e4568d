-- A world as a Europa Universalis IV mod: each of its parts becomes a setting of `eu4.mod`.
local core = require "eu4.core"
local eu4 = require "eu4"
local lock = require "world.lock"
local mod = require "mod"
local settings = require "settings"

---@class export.Eu4People
---@field religion? string
---@field government? string
---@field technology_group? string
---@field culture? string

---@class export.Eu4: export.Settings, eu4.Options
---@field countries? table<string, export.Eu4People> By tag.

local SIDE_UNIT, CENSUS_DRIFT = 128, 0.25
-- The game's scripts name these, so six of the continents have them as keys.
local CONTINENTS = { "europe", "asia", "africa", "north_america", "south_america", "oceania" }
local CULTURES = "common/cultures/world_cultures.txt"

local function area_key(state) return ("state_%d_area"):format(state.serial) end
local function region_key(region) return ("land_%d_region"):format(region.serial) end
local function culture_key(culture) return "world_culture_" .. culture end

---The key of each continent. One that is called as one of the game's has that key; the others take what is left.
local function continent_keys(names)
  local all, keys, taken, free = names:lists().continents, {}, {}, {}
  for number, name in ipairs(all) do
    local key = name:lower():gsub(" ", "_")
    if settings.contains(CONTINENTS, key) and not taken[key] then
      keys[number], taken[key] = key, true
    end
  end
  for _, key in ipairs(CONTINENTS) do
    free[#free + 1] = not taken[key] and key or nil
  end
  for number in ipairs(all) do
    keys[number] = keys[number] or table.remove(free, 1) or ("continent_" .. number)
  end
  return keys
end

---What each province is. Barren land is wasteland unless it has a city, so every state keeps a province.
local function kinds_of(provinces, politics)
  local kinds = {}
  for id, province in ipairs(provinces:list()) do
    kinds[id] = province.barren and "wasteland" or province.cover
  end
  for _, city in ipairs(politics:cities()) do
    kinds[city.province] = "land"
  end
  return kinds
end

---The people and the number of the land provinces. The last census stands while the mean stays near it,
---so that an edit changes no development far away.
local function census_of(last, provinces, politics)
  local kinds, people, count = kinds_of(provinces, politics), 0, 0
  for id, province in ipairs(provinces:list()) do
    if kinds[id] == "land" then
      people, count = people + province.population, count + 1
    end
  end
  local drift = last.people and math.abs(people * last.count / (count * last.people) - 1)
  return drift and drift < CENSUS_DRIFT and last or { people = math.max(math.floor(people), 1), count = count }
end

---The total development of each land province, from its people beside the mean.
local function development_of(provinces, kinds, scale, census)
  local development = {}
  for id, province in ipairs(provinces:list()) do
    local share = province.population * census.count / census.people
    local total = math.floor(math.min(scale.most, scale.base + scale.factor * math.sqrt(share)))
    development[id] = kinds[id] == "land" and total or nil
  end
  return development
end

local function terrain_of(terrain, provinces, development, farmed_from)
  local rich = {}
  for id, total in pairs(development) do
    rich[#rich + 1] = total >= farmed_from and id or nil
  end
  return { natural = terrain, farmed = provinces.ids:select(rich) }
end

---The values of a table whose keys are numbers with gaps, in order.
local function packed(sparse)
  local list = {}
  for _, value in pairs(sparse) do
    list[#list + 1] = value
  end
  return list
end

---States become areas, and regions and continents stay what they are.
local function groups_of(politics, kinds, keys)
  local all, areas, regions, continents = politics:regions(), {}, {}, {}
  for number, state in ipairs(politics:states()) do
    local region = regions[state.region] or { name = region_key(all[state.region]), members = {} }
    local continent = continents[state.continent] or { name = keys[state.continent], members = {} }
    areas[number] = { name = area_key(state), members = {} }
    regions[state.region], continents[state.continent] = region, continent
    table.insert(region.members, area_key(state))
    for _, id in ipairs(state.provinces) do
      table.insert(continent.members, id)
      if kinds[id] == "land" then
        table.insert(areas[number].members, id)
      end
    end
  end
  return { areas = areas, regions = packed(regions), continents = continents }
end

---The countries without their names, so that a new name reruns only the localisation.
local function countries_of(politics, names, kinds, peoples)
  local states, cities, identities, countries = politics:states(), politics:cities(), names:lists().countries, {}
  local tags = {}
  for number, country in ipairs(politics:countries()) do
    local identity = identities[number]
    local rgb = tonumber(identity.color:sub(2, 7), 16)
    tags[identity.tag] = "table?"
    countries[number] = settings.merge({
      tag = identity.tag, color = { rgb >> 16, rgb >> 8 & 255, rgb & 255 }, provinces = {},
      capital = cities[states[country.capital].capital].province, culture = culture_key(identity.culture),
    }, peoples[identity.tag])
  end
  settings.check("`countries` of export.eu4", peoples, tags)
  for _, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      if kinds[id] == "land" then
        table.insert(countries[state.country].provinces, id)
      end
    end
  end
  return countries
end

local function texts_of(politics, names, keys)
  local lists, texts = names:lists(), { world_cultures = "Peoples of the World" }
  local regions = politics:regions()
  local function add(key, name)
    texts[key], texts[key .. "_name"], texts[key .. "_adj"] = name, name, name
  end
  for number, state in ipairs(politics:states()) do
    add(area_key(state), lists.states[number])
    add(region_key(regions[state.region]), lists.regions[state.region])
    texts[keys[state.continent]] = lists.continents[state.continent]
  end
  for _, country in ipairs(lists.countries) do
    texts[country.tag], texts[country.tag .. "_ADJ"] = country.name, country.adjective
  end
  for number, culture in ipairs(lists.cultures) do
    texts[culture_key(number)] = culture.name
  end
  return texts
end

---The world's languages as cultures. Their names are made of plain letters.
local function write_cultures(layout, names)
  local lines = { "world_cultures = {", "\tgraphical_culture = westerngfx" }
  for number, culture in ipairs(names:lists().cultures) do
    lines[#lines + 1] = ("\t%s = {"):format(culture_key(number))
    for key, words in pairs { male = culture.men, female = culture.women, dynasty = culture.families } do
      lines[#lines + 1] = ('\t\t%s_names = { "%s" }'):format(key, table.concat(words, '" "'))
    end
    lines[#lines + 1] = "\t}"
  end
  mod.write(layout, CULTURES, table.concat(lines, "\n") .. "\n}\n")
end

local function serials_of(provinces)
  local serials = {}
  for id, province in ipairs(provinces:list()) do
    serials[id] = province.serial
  end
  return serials
end

local function choose(last, layout, map, groups, serials)
  return core.choose(layout, map, groups, { choices = last, serials = serials })
end

---@param given export.Eu4
---@return table<string, Step>
local function declare(given)
  local world = given.world
  if world.width % SIDE_UNIT ~= 0 or world.height % SIDE_UNIT ~= 0 then
    local message = ("a map for Europa Universalis IV cannot be %dx%d pixels"):format(world.width, world.height)
    local side = world.width % SIDE_UNIT ~= 0 and "width" or "height"
    settings.fail(message, "make both sides of the world multiples of 128", { path = { side }, value = world[side] })
  end
  local function part(name, needs, work) return step(("%s.world.%s"):format(given.prefix, name), needs, work) end
  local provinces, politics, names = world.provinces, world.politics, world.names
  local tuning = mod.tuned("`tuning`", eu4.tuning, given.tuning)
  local kinds = part("kinds", { provinces, politics }, kinds_of)
  local census = lock.remember(world.lock, given.prefix .. ".census", { provinces, politics }, census_of)
  local development = part("development", { provinces, kinds, tuning.by_population, census }, development_of)
  local continents = part("continents", { names }, continent_keys)
  local parts = settings.merge(given, {
    provinces = part("ids", { provinces }, function(all) return all.ids end),
    kinds = kinds,
    seed = world.seed,
    heights = world.heights,
    climate = part("climate", { world.climate, world.frame }, function(climate, frame)
      return {
        north = frame.north, south = frame.south, projection = frame.projection,
        temperature = climate.temperature, rainfall = climate.rainfall,
      }
    end),
    -- The game needs a river, so a world with none gets those that its heights would have.
    rivers = part("rivers", { world.rivers }, function(rivers)
      local lines = rivers:shapes()
      return lines.count > 0 and lines or nil
    end),
    natural_terrain = part("terrain", { world.terrain, provinces, development, tuning.farmed_from }, terrain_of),
    groups = part("groups", { politics, kinds, continents }, groups_of),
    countries = part("countries", { politics, names, kinds, given.countries or {} }, countries_of),
    development = development,
    province_names = part("province_names", { names }, function(all) return all:lists().provinces end),
    names = part("texts", { politics, names, continents }, texts_of),
  })
  parts.world = nil
  part("cultures", { mod.layout(given), names }, write_cultures)
  return eu4.mod(parts, world.lock.file and function(layout, map)
    local serials = part("serials", { provinces }, serials_of)
    local needs = { layout, map, parts.groups, serials }
    return { choices = lock.remember(world.lock, given.prefix .. ".choices", needs, choose), serials = serials }
  end)
end

return { tuning = eu4.tuning, declare = declare }
