-- A world as a Europa Universalis IV mod: each of its parts becomes a setting of `eu4.mod`.
local core = require "eu4.core"
local economy = require "eu4.economy"
local eu4 = require "eu4"
local guard = require "world.guard"
local lock = require "world.lock"
local mod = require "mod"
local places = require "world.places"
local settings = require "settings"

---@class export.Eu4People
---@field religion? string
---@field government? string
---@field technology_group? string
---@field culture? string

---@class export.Eu4: export.Settings, eu4.Options
---@field countries? table<string, export.Eu4People> By tag.

-- `eu4.tuning` and `export.tuning.eu4` are this one table, until a recipe replaces either.
local FIRST_TUNING = eu4.tuning
local SIDE_UNIT, CENSUS_DRIFT = 128, 0.25
-- The game's scripts name these, so six of the continents have them as keys.
local CONTINENTS = { "europe", "asia", "africa", "north_america", "south_america", "oceania" }

local function area_key(state) return ("state_%d_area"):format(state.serial) end
local function region_key(region) return ("land_%d_region"):format(region.serial) end

---Chooses the key of each continent. One that has the name of a stock continent gets that key, and
---the others take the remaining keys.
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

---What each province is. Barren land is wasteland unless it has a city, or the table of places says otherwise.
local function kinds_of(provinces, politics, sheet)
  local kinds = {}
  for id, province in ipairs(provinces:list()) do
    kinds[id] = province.barren and "wasteland" or province.cover
  end
  for _, city in ipairs(politics:cities()) do
    kinds[city.province] = "land"
  end
  for id, is_waste in pairs(sheet and core.given_wasteland(sheet) or {}) do
    kinds[id] = is_waste and "wasteland" or "land"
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

---The total development of each land province, from its population relative to the mean.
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

---States become areas, unless they are all wasteland. Regions and continents stay what they are.
local function groups_of(politics, kinds, keys)
  local all, areas, regions, continents = politics:regions(), {}, {}, {}
  for _, state in ipairs(politics:states()) do
    local area = { name = area_key(state), members = {} }
    continents[state.continent] = continents[state.continent] or { name = keys[state.continent], members = {} }
    for _, id in ipairs(state.provinces) do
      table.insert(continents[state.continent].members, id)
      if kinds[id] == "land" then
        table.insert(area.members, id)
      end
    end
    if #area.members > 0 then
      regions[state.region] = regions[state.region] or { name = region_key(all[state.region]), members = {} }
      table.insert(regions[state.region].members, area.name)
      table.insert(areas, area)
    end
  end
  return { areas = areas, regions = packed(regions), continents = continents }
end

---The countries without their names, so that a new name reruns only the localisation.
local function countries_of(politics, names, kinds, peoples)
  local states, cities, identities, countries = politics:states(), politics:cities(), names:lists().countries, {}
  local tags, cultures = {}, names:lists().cultures
  for number, country in ipairs(politics:countries()) do
    local identity = identities[number]
    local rgb = tonumber(identity.color:sub(2, 7), 16)
    tags[identity.tag] = "table?"
    countries[number] = settings.merge({
      tag = identity.tag, color = { rgb >> 16, rgb >> 8 & 255, rgb & 255 }, provinces = {},
      capital = cities[states[country.capital].capital].province, culture = cultures[identity.culture].key,
    }, peoples[identity.tag])
  end
  settings.check("`countries` of export.eu4", peoples, tags)
  for _, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      if kinds[id] == "land" and state.country then
        table.insert(countries[state.country].provinces, id)
      end
    end
  end
  return countries
end

local function texts_of(politics, names, keys, peoples)
  local lists, texts, regions = names:lists(), settings.merge(peoples), politics:regions()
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
  return texts
end

---The categories that a table of places gives, each once.
local function terrain_names(terrains)
  local is_given = {}
  for _, name in pairs(terrains) do
    is_given[name] = true
  end
  return settings.keys(is_given)
end

---Label n on each province whose given terrain is the nth of `terrain_names`.
local function terrain_labels(ids, terrains)
  local label_of, labels = {}, {}
  for label, name in ipairs(terrain_names(terrains)) do
    label_of[name] = label
  end
  for id, name in pairs(terrains) do
    labels[id] = label_of[name]
  end
  return ids:replace(labels, 0)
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
---@param shared? table What the recipe has in `export.tuning`.
---@return table<string, Step>
local function declare(given, shared)
  local world = given.world
  if world.width % SIDE_UNIT ~= 0 or world.height % SIDE_UNIT ~= 0 then
    local message = ("a map for Europa Universalis IV cannot be %dx%d pixels"):format(world.width, world.height)
    local side = world.width % SIDE_UNIT ~= 0 and "width" or "height"
    settings.fail(message, "make both sides of the world multiples of 128", { path = { side }, value = world[side] })
  end
  local function part(name, needs, work) return step(("%s.world.%s"):format(given.prefix, name), needs, work) end
  local provinces, politics, names = world.provinces, world.politics, world.names
  local tuning = mod.tuned(
    economy.tuning,
    { name = "eu4.tuning", changes = eu4.tuning },
    { name = "export.tuning.eu4", changes = shared ~= FIRST_TUNING and shared or nil },
    { name = "tuning", changes = given.tuning }
  )
  local guarded = guard.kept(world, given.prefix, "eu4", mod.layout(given), core.follow_ids)
  local kinds = part("kinds", { provinces, politics, world.places }, kinds_of)
  -- What the lock keeps comes from the made-up world, so that a table of places leaves no trace in it.
  local made_up = world.made_up
  local census =
    lock.remember(world.lock, given.prefix .. ".census", { made_up.provinces, made_up.politics }, census_of)
  local development = part("development", { provinces, kinds, tuning.by_population, census }, development_of)
  local layout, owned = mod.layout(given), world.by_owner
  local unbased = settings.merge(layout, { base = {} })
  local peoples = part("cultures", { unbased, names, world.religions }, core.peoples)
  local listed = part("given_countries", { owned.politics, names, kinds, given.countries or {} }, countries_of)
  -- The files of `peoples` define names that the countries may use.
  local countries = part("countries", { layout, listed, peoples }, function(mod_layout, list)
    return core.known_countries(mod_layout, list, {})
  end)
  local continents = part("continents", { made_up.names }, continent_keys)
  local parts = settings.merge(given, {
    provinces = part("ids", { made_up.provinces, guarded }, function(all) return all.ids end),
    kinds = kinds,
    seed = world.seed,
    tuning = tuning,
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
    countries = countries,
    development = development,
    province_names = part("province_names", { names }, function(all) return all:lists().provinces end),
    names = part("texts", { politics, names, continents, peoples }, texts_of),
  })
  parts.world = nil
  if world.places then
    local terrains = part("given_terrain", { world.places }, core.given_terrain)
    parts.province_terrain = terrains
    parts.terrain_names = part("terrain_names", { terrains }, terrain_names)
    parts.terrain = part("terrain_labels", { parts.provinces, terrains }, terrain_labels)
    parts.straits = part("straits", { world.places }, function(sheet) return sheet.straits end)
    local needs = { layout, world.places, owned, made_up.politics, countries }
    parts.province_history = part("history", needs, core.given_history)
  end
  local steps = eu4.mod(parts, world.lock.file and function(mod_layout, map)
    local serials, groups = part("serials", { made_up.provinces }, serials_of), parts.groups
    if world.places then
      local plain = part("made_up.kinds", { made_up.provinces, made_up.politics }, kinds_of)
      groups = part("made_up.groups", { made_up.politics, plain, continents }, groups_of)
      map = part("made_up.provinces", { mod_layout, parts.provinces, { kinds = plain } }, core.provinces)
    end
    local needs = { mod_layout, map, groups, serials }
    return { choices = lock.remember(world.lock, given.prefix .. ".choices", needs, choose), serials = serials }
  end)
  local needs = { unbased, politics, { sheet = world.places, steps.history, steps.trade } }
  places.list(world, given.prefix, needs, function(mod_layout, states, more)
    return core.list_places(mod_layout, states, more.sheet)
  end)
  return steps
end

return { tuning = FIRST_TUNING, declare = declare }
