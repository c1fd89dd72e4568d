-- A world as a map for ICBM: Escalation: each of its parts is laid on the globe, and given to `icbm.map`.
local building = require "icbm.build"
local core = require "export.core"
local factions = require "export.factions"
local icbm = require "icbm"
local icbm_core = require "icbm.core"
local json = require "json"
local keywords = require "icbm.keywords"
local lock = require "world.lock"
local mod = require "mod"
local settings = require "settings"

local BIOMES = require("world").biomes

---@class export.Icbm: export.Settings, mod.Settings
---@field id? string Names the files; by default the letters and digits of `name`.
---@field description? string The description in the lobby.
---@field factions? integer The most factions, up to 10. Smaller countries join the nearest.
---@field width? integer The width of the masks, a power of two. By default the world's, rounded up.
---@field max_per_player? integer The most cities that a faction keeps; by default 130.
---@field pack? string The globe's texture pack; by default the game's Earth.
---@field setup? icbm.MapKeywords Any other keywords of the map file.
---@field route? "normal"|"full" As for `icbm.map`.
---@field ai? icbm.AiKeywords The keywords of AIConfig.txt; by default `icbm.stock.ai`.
---@field city_models? boolean As `models` of `map:cities`.
---@field write_binaries? boolean As for `icbm.map`.
---@field tuning? export.IcbmTuning Changes to `export.tuning.icbm`.

---@class export.IcbmTuning
---@field terrain? table<string, string[]> For each biome, the game's terrain when flat, in hills and in mountains.
---@field frozen_below? number The sea is frozen where the year's mean is below this, in °C.
---@field forces? table<string, integer> How many units of each type every faction starts with. Write 0 to take a type out.

local MOST_FACTIONS, WIDEST, PICTURE_WIDTH = 10, 16384, 4096
local POLAR = 60
local ICE, DEEP_SEA, DEEP = "E4EDF3F0", "386692", -4000
-- The terrain of each biome: flat, in hills and in mountains.
local TERRAINS = {
  ice = { "Ice sheet", "Ice sheet", "Ice sheet" },
  tundra = { "Tundra", "Tundra", "Tundra" },
  taiga = { "Taiga", "Taiga", "Montane Forest" },
  forest = { "Forest", "Forest", "Montane Forest" },
  woodland = { "Woodland", "Woodland", "Montane Forest" },
  grassland = { "Grassland", "Grassland", "Montane Grassland" },
  steppe = { "Semi-Arid", "Semi-Arid", "Montane Grassland" },
  desert = { "Desert", "Desert", "Desert" },
  savanna = { "Savanna", "Tropical Woodland", "Montane Grassland" },
  jungle = { "Tropical Rainforest", "Rainforest", "Montane Forest" },
  marsh = { "Swamp", "Woodland", "Montane Forest" },
}
---@type mod.Tuning
local TUNING = {
  defaults = {
    terrain = TERRAINS,
    frozen_below = -9,
    forces = { Airport = 2, Army_Base = 2, Army_Division = 10, Destroyer = 2 },
  },
  fields = "export.IcbmTuning",
  limits = {
    terrain = { keys = BIOMES },
    ["terrain.*"] = { least = 3, most = 3 },
    frozen_below = { least = -100, most = 100 },
    ["forces.*"] = { least = 0 },
  },
}
local WATER = 1
-- The number of the country, and of the faction, of land that nobody owns.
local NOBODY = 0
-- A game second has 60 ticks.
local SETUP = { peace_timer = 10 * 60 * 60, board_tolerance = 120, available_points = -1 }

---A mask of the world on the globe.
local function on_globe(mask, frame, width)
  return core.labels_on_globe(mask:labels(), frame, width):select()
end

---Finds the frozen sea. If the world nearly covers the globe, the rest of the globe becomes polar
---caps.
local function ice_of(climate, frame, width, frozen_below)
  local has_caps = frame.east - frame.west >= 360 and math.min(frame.north, -frame.south) >= POLAR
  local warmth = core.heights_on_globe(climate.temperature, frame, width, frozen_below + (has_caps and -1 or 9))
  return warmth:above(frozen_below):invert()
end

---Whether the first release adopted a ships' mask for this map. That release had no world lock. The
---lock's rounding would move the edge of the ice by a few pixels, and so make every adopted file stale.
local function has_released_masks(id)
  for _, path in ipairs(fs.glob(("adopted/%s/ships-*/record.json"):format(id))) do
    if not fs.read(path):find '"adopted_by"' then
      return true
    end
  end
  return false
end

---Assigns countries to factions and states to regions. The result has no names, so renaming does
---not change it.
---@param choices table What `choose` gave before.
local function divide(choices, provinces, politics, most, frame)
  local list, states, cities, countries = provinces:list(), politics:states(), politics:cities(), {}
  local number_of = {}
  for number, country in ipairs(politics:countries()) do
    number_of[country.serial] = number
  end
  for number, country in ipairs(politics:countries()) do
    local capital = cities[states[country.capital].capital]
    local place = core.place_on_globe(capital.x, capital.y, frame)
    local leader = choices.factions == most and number_of[choices["leader of " .. country.serial]] or nil
    countries[number] = { people = 0, lon = place.lon, lat = place.lat, leader = leader }
  end
  local state_of = {}
  for number, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      state_of[id] = number
    end
  end
  for _, state in ipairs(states) do
    local place = core.place_on_globe(cities[state.capital].x, cities[state.capital].y, frame)
    state.people, state.neighbors, state.lon, state.lat = 0, {}, place.lon, place.lat
    for _, id in ipairs(state.provinces) do
      state.people = state.people + list[id].population
      for _, other in ipairs(list[id].neighbors) do
        state.neighbors[#state.neighbors + 1] = state_of[other]
      end
    end
    if state.country then
      countries[state.country].people = countries[state.country].people + state.people
    end
  end
  local blocs = factions.blocs(countries, most)
  for _, state in ipairs(states) do
    state.country, state.slot = state.country or NOBODY, blocs.slots[state.country] or NOBODY
  end
  local regions, level = factions.regions(states, choices.division, icbm_core.most_regions())
  return { blocs = blocs, regions = regions, level = level }
end

---What the world's lock keeps of the division.
local function choose(last, provinces, politics, most, frame)
  local division, countries = divide(last, provinces, politics, most, frame), politics:countries()
  local choices = { factions = most, division = division.level }
  for number, country in ipairs(countries) do
    choices["leader of " .. country.serial] = countries[division.blocs.leaders[division.blocs.slots[number]]].serial
  end
  return choices
end

local function borders_of(provinces, politics, division, frame, width)
  local states, region_of = politics:states(), {}
  for number, region in ipairs(division.regions) do
    for _, state in ipairs(region.states) do
      for _, id in ipairs(states[state].provinces) do
        region_of[id] = number
      end
    end
  end
  return core.labels_on_globe(provinces.ids:replace(region_of, 0), frame, width)
end

local function regions_of(division, names)
  local lists, rows = names:lists(), {}
  for number, region in ipairs(division.regions) do
    local weight, leader = math.max(region.people, 1), division.blocs.leaders[region.slot]
    rows[number] = {
      name = lists.states[region.seat], faction = leader and lists.countries[leader].name,
      production = weight, science = weight, espionage = math.sqrt(weight),
    }
  end
  return rows
end

---Says what a ported map loses to the game's limits.
local function tell_joined(division, politics)
  local countries, states, leaders = #politics:countries(), #politics:states(), #division.blocs.leaders
  if countries > leaders then
    log.info { code = "PORT_CHANGED", message = ("%d countries were joined in %d factions"):format(countries, leaders) }
  end
  if states > #division.regions then
    local message = ("%d states were joined in %d regions"):format(states, #division.regions)
    log.info { code = "PORT_CHANGED", message = message }
  end
end

local function factions_of(division, names)
  local countries, leaders, list = names:lists().countries, division.blocs.leaders, {}
  for slot, leader in ipairs(leaders) do
    local enemies = {}
    for nth, other in ipairs(division.blocs.enemies[slot]) do
      enemies[nth] = countries[leaders[other]].name
    end
    local country = countries[leader]
    list[slot] = { name = country.name, color = country.color:sub(2), enemies = enemies, events = true }
  end
  return list
end

---The cities of the land that has an owner, since the game has no use for one in a neutral region.
local function cities_of(politics, names, frame)
  local titles, rows, is_owned = names:lists().cities, {}, {}
  for _, state in ipairs(politics:states()) do
    for _, id in ipairs(state.provinces) do
      is_owned[id] = state.country ~= nil
    end
  end
  for number, city in ipairs(politics:cities()) do
    local place = core.place_on_globe(city.x, city.y, frame)
    local row = { name = titles[number], population = math.ceil(city.population), lon = place.lon, lat = place.lat }
    rows[#rows + 1] = is_owned[city.province] and row or nil
  end
  return rows
end

---The label of the game's terrain for each biome, when flat, in hills and in mountains.
local function terrain_labels(terrains)
  local names, label_of, labels = {}, {}, { {}, {}, {} }
  for label, kind in ipairs(icbm.stock.terrain) do
    names[label], label_of[kind.name] = kind.name, label
  end
  for landform, by_biome in ipairs(labels) do
    for number, biome in ipairs(BIOMES) do
      local name = terrains[biome][landform]
      if not label_of[name] then
        settings.fail(("the game has no terrain `%s`"):format(name), settings.suggest(name, names), { value = name })
      end
      by_biome[number] = label_of[name]
    end
  end
  return labels
end

local function terrain_of(terrain, labels, frame, width)
  local map = terrain.biomes:replace(labels[1])
  for landform = 1, 2 do
    local elsewhere = terrain.landforms:select({ landform }):invert()
    map = map:overlay(terrain.biomes:replace(labels[landform + 1]):paint(elsewhere, 0))
  end
  return core.labels_on_globe(map, frame, width):replace { [0] = WATER }
end

local function overview_of(relief, frame, width, ice, shores)
  local pack = ice:subtract(shores:resize(ice.width, ice.height))
  return core.image_on_globe(relief, frame, width, DEEP_SEA):paint(pack, ICE)
end

---@param given export.Icbm
---@param shared? table What the recipe has in `export.tuning`.
---@return icbm.Published
local function declare(given, shared)
  local world, most, frame = given.world, given.factions or MOST_FACTIONS, given.world.frame
  if most < 1 or most > MOST_FACTIONS then
    settings.fail(("a map cannot have %s factions"):format(most), "use 1 to 10", { path = { "factions" } })
  end
  local whole = world.width * 360 / (frame.east - frame.west)
  local width = given.width or math.min(WIDEST, math.max(1024, 1 << math.ceil(math.log(whole, 2))))
  local layout = mod.layout(given)
  local tuning =
    mod.tuned(TUNING, { name = "export.tuning.icbm", changes = shared }, { name = "tuning", changes = given.tuning })
  local small = math.min(width, PICTURE_WIDTH)
  local function part(name, needs, work) return step(("%s.world.%s"):format(given.prefix, name), needs, work) end
  local provinces, politics, names = world.provinces, world.by_owner.politics, world.by_owner.names

  local land = part("land", { world.land, frame, width }, function(cover, ...) return on_globe(cover:dry(), ...) end)
  local shores = part("shores", { world.land, frame, width }, function(cover, ...)
    return on_globe(cover:dry():union(cover:lakes()), ...)
  end)
  local id = given.id or given.name:gsub("[^%w_]", ""):match ".+" or "World"
  building.check_id(id)
  local climate = has_released_masks(id) and lock.unrounded_climate(world, given.prefix .. ".exact") or world.climate
  local ice = part("ice", { climate, frame, small, tuning.frozen_below }, ice_of)
  -- A table of places leaves no trace in the lock.
  local made_up = { world.made_up.provinces, world.made_up.politics, most, frame }
  local choices = lock.remember(world.lock, given.prefix .. ".choices", made_up, choose)
  local division = part("division", { choices, provinces, politics, most, frame }, divide)
  if rawget(world, "ported") then
    part("joined", { division, politics }, tell_joined)
  end
  local map = icbm.map {
    id = id,
    name = given.name,
    description = given.description,
    mod = { version = given.version or "1.0", description = given.description },
    folder = given.folder,
    prefix = given.prefix .. ".",
    route = given.route,
    write_binaries = given.write_binaries,
  }
  map:texture {
    pack = given.pack,
    heights = part("heights", { world.heights, frame, small, DEEP }, core.heights_on_globe),
    overview = part("overview", { world.relief, frame, small, ice, shores }, overview_of),
  }
  map:water {
    land = land,
    submarines = shores,
    ships = part("ships", { shores, ice }, function(coast, frozen)
      return coast:union(frozen:resize(coast.width, coast.height))
    end),
    width = width,
  }
  map:regions {
    borders = part("borders", { provinces, politics, division, frame, width }, borders_of),
    list = part("regions", { division, names }, regions_of),
  }
  map:factions(part("factions", { division, names }, factions_of))
  map:cities {
    list = part("cities", { politics, names, frame }, cities_of),
    max_per_player = given.max_per_player or 130,
    models = given.city_models,
  }
  local terrain = terrain_labels(tuning.terrain)
  map:derived {
    terrain = given.route ~= "normal" and part("terrain", { world.terrain, terrain, frame, width }, terrain_of) or nil,
    ai = given.ai,
  }
  local units = {}
  for name, count in pairs(tuning.forces) do
    units[name] = count > 0 and count or nil
  end
  local setup = settings.merge(SETUP, { default_available_units = next(units) and { ut = units } })
  map:setup(keywords.overlay(setup, given.setup or {}))
  -- The live preview reads this file to draw the world's last edit on the globe.
  local frame_file = ("MAPS/%s.virtual/SRC/world-frame.json"):format(id)
  part("frame", { layout, frame_file, json.encode(settings.merge(frame, { version = 1 })) }, mod.write)
  return map:publish {
    keep = given.keep, remake = given.remake, base = given.base, ignore = given.ignore, check = given.check,
    credits = world.credits,
  }
end

return { tuning = mod.tuned(TUNING), declare = declare }
