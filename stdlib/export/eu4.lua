-- Hands a generated world to the writer of Europa Universalis IV mods.
local core = require "eu4.core"
local eu4 = require "eu4"
local lock = require "world.lock"
local mod = require "mod"
local parts = require "eu4.parts"
local settings = require "settings"
local tables = require "eu4.tuning"
local writer = require "eu4.writer"

---@class export.Eu4: export.Settings, eu4.Options
---@field countries? table<string, eu4.People>|Step More settings for some countries, by tag.

-- `eu4.tuning` and `export.tuning.eu4` are this one table, until a recipe replaces either.
local FIRST_TUNING = eu4.tuning
local SIDE_UNIT, CENSUS_DRIFT = 128, 0.25
-- The game's scripts name these, so six of the continents have them as keys.
local CONTINENTS = { "europe", "asia", "africa", "north_america", "south_america", "oceania" }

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

---The key of each state's area, of each land region and of each continent.
---@return eu4.Keys
local function keys_of(politics, names)
  local keys, regions = { states = {}, regions = {}, continents = continent_keys(names) }, politics:regions()
  for number, state in ipairs(politics:states()) do
    keys.states[number] = ("state_%d_area"):format(state.serial)
    keys.regions[state.region] = ("land_%d_region"):format(regions[state.region].serial)
  end
  return keys
end

---The people and the number of the land provinces. The last census stands while the mean stays near it,
---so that an edit changes no development far away.
local function census_of(last, provinces, politics)
  local kinds, people, count = parts.kinds(provinces, politics), 0, 0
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

local function serials_of(provinces)
  local serials = {}
  for id, province in ipairs(provinces:list()) do
    serials[id] = province.serial
  end
  return serials
end

local function choose(last, layout, map, groups, serials)
  return (core.choose(layout, map, groups, { choices = last, serials = serials }))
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
  settings.check_limits(given, writer.limits)
  local tuning = mod.tuned(
    tables,
    { name = "eu4.tuning", changes = eu4.tuning },
    { name = "export.tuning.eu4", changes = shared ~= FIRST_TUNING and shared or nil },
    { name = "tuning", changes = given.tuning }
  )
  local build, made_up = mod.begin(given, world.seed), world.made_up
  -- A new world shares no map file with its base.
  build.layout.base = nil
  local function part(name, needs, work) return step(("%s.world.%s"):format(given.prefix, name), needs, work) end
  local ids = part("ids", { made_up.provinces }, function(all) return all.ids end)
  local kinds = part("kinds", { world.provinces, world.politics, world.places }, parts.kinds)
  local keys = part("keys", { made_up.politics, made_up.names }, keys_of)
  -- What the lock keeps comes from the made-up world, so that a table of places leaves no trace in it.
  local census =
    lock.remember(world.lock, given.prefix .. ".census", { made_up.provinces, made_up.politics }, census_of)
  local development = part("development", { world.provinces, kinds, tuning.by_population, census }, development_of)
  ---@type eu4.Source
  local source = {
    world = world,
    shapes = ids,
    kinds = kinds,
    levels = part("levels", { world.heights }, core.levels),
    lift = true,
    climate = part("climate", { world.climate, world.frame }, parts.climate),
    -- The game needs a river, so a world with none gets those that its heights would have.
    rivers = part("rivers", { world.rivers }, function(rivers)
      local lines = rivers:shapes()
      return lines.count > 0 and lines or nil
    end),
    natural = part("terrain", { world.terrain, world.provinces, development, tuning.farmed_from }, terrain_of),
    groups = part("groups", { world.politics, kinds, keys }, parts.groups),
    keys = keys,
    peoples = given.countries,
    development = development,
  }
  if world.lock.file then
    local plain, groups = kinds, source.groups
    if world.places then
      plain = part("made_up.kinds", { made_up.provinces, made_up.politics }, parts.kinds)
      groups = part("made_up.groups", { made_up.politics, plain, keys }, parts.groups)
    end
    local map = part("made_up.provinces", { build.layout, ids, { kinds = plain } }, core.provinces)
    local serials = part("serials", { made_up.provinces }, serials_of)
    local needs = { build.layout, map, groups, serials }
    local choices = lock.remember(world.lock, given.prefix .. ".choices", needs, choose)
    source.memory = { choices = choices, serials = serials }
  end
  build:credit(world.credits)
  build:former_tags(rawget(given.world, "ported"))
  local options = settings.merge({ longest_strait = world.longest_strait }, given)
  return writer.declare(build, source, options --[[@as eu4.Settings]], tuning)
end

return { tuning = FIRST_TUNING, declare = declare }
