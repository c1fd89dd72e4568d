-- Declares the steps that write a world as a Europa Universalis IV mod. `export.eu4` gives it a generated
-- world, and `eu4.mod` a painted one.
local campaign = require "eu4.campaign"
local core = require "eu4.core"
local economy = require "eu4.economy"
local guard = require "world.guard"
local image = require "image"
local nations = require "eu4.nations"
local parts = require "eu4.parts"
local places = require "world.places"
local settings = require "settings"
local shapes = require "shapes"

local writer = {}

---A world, and the form in which the writer takes its ground and its groups. A table may be a step.
---@class eu4.Source
---@field world? world.World Only a mod with nothing but `map/` can go without.
---@field is_painted? boolean Whether the painter's colours decide the IDs.
---@field shapes Step `Labels` that are IDs, or `eu4.Provinces`.
---@field kinds? Step The `eu4.Kind` of each province, by ID.
---@field levels? Step The grey levels of the height map.
---@field lift boolean Whether lakes rise to the land around them.
---@field climate eu4.WeatherOptions|Step
---@field rivers? string|Step Lines. Without any, the rivers follow the heights.
---@field natural? { natural: Step, farmed: Step }|Step
---@field groups eu4.GroupOptions|Step
---@field memory? { choices: Step, serials?: Step } The groups and the trade nodes that the lock keeps.
---@field keys? Step `eu4.Keys`
---@field peoples? table<string, eu4.People>|Step More settings for some countries, by tag.
---@field landless? Step The countries that own nothing.
---@field development? table<integer, integer>|Step Totals by ID, which win over the tuning tables.

local RESERVED_IDS, COLOR_TOLERANCE = 1000, 24

---The limits of the settings in `eu4.Options`.
---@type table<string, settings.Limit>
writer.limits = { longest_strait = { least = 0 } }

---Returns one of the recipe's lists, with the entries for its canals appended.
local function with_canals(options, name)
  local list = settings.merge(options.given)
  local more = options.canals and options.canals[name] or {}
  return table.move(more, 1, #more, #list + 1, list)
end

---The options of `core.terrain_maps`: the painted terrain, with that of a table of places over it.
local function terrain_options(given)
  local labels, names = given.terrain, settings.merge(given.names)
  if type(labels) == "string" then
    local colors = {}
    names = settings.keys(given.colors)
    for position, name in ipairs(names) do
      colors[position] = given.colors[name]
    end
    labels = image.load(labels):labels(colors, COLOR_TOLERANCE)
  end
  local members = {}
  for id, name in pairs(given.chosen or {}) do
    members[name] = members[name] or {}
    table.insert(members[name], id)
  end
  for name, list in pairs(members) do
    local ids = given.provinces.ids
    names[#names + 1] = name
    labels = (labels and labels:resize(ids.width, ids.height) or ids:replace({}, 0)):paint(ids:select(list), #names)
  end
  return settings.merge(given.natural, { labels = labels, names = names })
end

---The steps that make the pictures.
---@param build mod.Build
---@param source eu4.Source
---@param given eu4.Settings
---@param chosen { terrains?: Step, provinces?: Step } What a table of places says.
local function pictures(build, source, given, chosen)
  local steps, provinces = build.steps, build.steps.provinces
  build:add("heights", { provinces, { levels = source.levels, lift = source.lift } }, function(layout, map, options)
    core.height_map(layout, map, options.levels, options.lift)
  end)
  build:add("normals", { steps.heights }, function(layout) core.normal_map(layout) end)
  build:add("lakes", { provinces, steps.heights }, function(layout, map) core.lakes(layout, map) end)
  local weather = build:add("weather", { provinces, source.climate, steps.heights }, function(layout, map, options)
    return core.weather(layout, map, options)
  end)
  local rivers = { lines = source.rivers, catchment = given.river_catchment, weather = weather }
  build:add("rivers", { provinces, rivers }, function(layout, map, options)
    core.rivers(layout, map, settings.merge(options, { lines = parts.open(shapes, options.lines) }))
  end)
  if given.canals then
    local canals = { lines = given.canals, projects = given.total_conversion ~= false }
    build:add("canals", { provinces, canals, steps.rivers }, function(layout, map, options)
      return core.canals(layout, map, parts.open(shapes, options.lines), options.projects)
    end)
  end
  local extras = { reserve = given.random_new_world and RESERVED_IDS or 0, canals = steps.canals }
  build:add("definitions", { provinces, extras }, function(layout, map, options)
    core.definitions(layout, map, options.reserve, with_canals(options, "definitions"))
  end)
  local terrain = {
    terrain = given.terrain, colors = given.terrain_colors, names = given.terrain_names, natural = source.natural,
    chosen = chosen.terrains, provinces = chosen.provinces,
  }
  build:add("terrain_maps", { provinces, weather, terrain }, function(layout, map, climate, options)
    core.terrain_maps(layout, map, climate, terrain_options(options))
  end)
  build:add("colors", { weather, steps.terrain_maps }, function(layout, climate) core.color_maps(layout, climate) end)
  if given.textures then
    build:add("textures", { given.textures == true and {} or given.textures }, function(layout, options)
      local tiles = {}
      for index, picture in pairs(options.pictures or {}) do
        tiles[index] = parts.open(image, picture)
      end
      core.textures(layout, settings.merge(options, { pictures = tiles, sky = parts.open(image, options.sky) }))
    end)
  end
end

---The steps that make the text files of `map/`.
---@param build mod.Build
---@param source eu4.Source
---@param given eu4.Settings
---@param chosen { terrains?: Step, straits?: Step, moved?: Step } What a table of places says.
local function texts(build, source, given, chosen)
  local steps, provinces = build.steps, build.steps.provinces
  local needs = { provinces, chosen.terrains or {}, steps.terrain_maps, steps.rivers }
  build:add("terrain", needs, function(layout, map, categories)
    return core.terrain(layout, map, categories)
  end)
  build:add("climate", { provinces, steps.weather }, core.climate)
  local objects = { given = given.ambient_objects, canals = steps.canals }
  build:add("positions", { provinces, objects, chosen.moved }, function(layout, map, options, moved)
    core.positions(layout, map, with_canals(options, "ambient_objects"), moved)
  end)
  local links = { longest = given.longest_strait, given = given.adjacencies, canals = steps.canals }
  build:add("straits", { provinces, links, chosen.straits }, function(layout, map, options, straits)
    core.adjacencies(layout, map, options.longest, with_canals(options, "adjacencies"), straits)
  end)
  build:add("groups", { provinces, source.groups, source.memory }, core.groups)
end

---The game groups the sea differently from the world, so each named sea region gives its name to the
---region or area that overlaps it most. Returns the English text by localisation key.
local function sea_texts(layout, seas)
  local keys, all = #seas.names > 0 and core.counterparts(layout, seas.provinces) or {}, {}
  for number, name in ipairs(seas.names) do
    if keys[number] then
      all[keys[number]] = name
    else
      log.warning {
        code = "PLACE_NOT_APPLIED", remedy = "name fewer sea regions there, or raise `sea_provinces` in `regions`",
        message = ("the EU4 mod lacks the name `%s`, since other sea regions have named its areas"):format(name),
      }
    end
  end
  return all
end

---The steps that make what a total conversion needs beside `map/`.
---@param build mod.Build
---@param source eu4.Source
---@param given eu4.Settings
---@param tuning eu4.Tuning
local function conversion(build, source, given, tuning)
  local steps, provinces, world = build.steps, build.steps.provinces, assert(source.world)
  local function part(name, needs, work) return step(("%s.world.%s"):format(build.given.prefix, name), needs, work) end
  local based, owned = settings.merge(build.layout, { base = given.base }), world.by_owner
  local peoples = build:add("peoples", { world.names, world.religions }, core.peoples)
  local holders = { politics = owned.politics, names = world.names, faiths = world.faiths }
  local listed = part("countries", { holders, source.kinds, source.peoples or {} }, parts.countries)
  local cultures = part("cultures", { world.names }, function(names) return names:lists().cultures end)
  -- The files of `peoples` define names that the countries may use.
  local nation = { based, listed, source.landless or {}, cultures, tuning, given.stock_flags == true, peoples }
  local owners = build:add("owners", { nation }, function(_, values)
    local layout, countries, landless = table.unpack(values)
    table.move(landless, 1, #landless, #countries + 1, countries)
    return nations.complete(layout, countries, table.unpack(values, 4, 6))
  end)
  local start_date = given.start_date or "1444.11.11"
  build:add("countries", { provinces, owners, start_date }, core.countries)
  local land = { provinces = world.made_up.provinces, politics = owned.politics }
  local sites = part("sites", { land, source.kinds, owners, cultures }, parts.sites)
  build:add("wealth", { provinces, steps.terrain, owners, sites, tuning }, function(layout, map, terrains, ...)
    economy.check_terrains(select(3, ...).yields, core.terrain_names(layout))
    return economy.wealth(map, terrains, ...)
  end)
  local scene = {
    countries = owners, frame = world.frame, start_date = start_date, end_date = given.end_date,
    random_new_world = given.random_new_world == true,
    wild = part("wild", { sites }, function(all) return settings.keys(all.natives) end),
  }
  build:add("campaign", { scene, tuning, steps.countries }, function(layout, ...) campaign.write(layout, ...) end)
  local histories = world.places
    and part("history", { based, world.places, owned, world.made_up.politics, owners }, core.given_history)
  build:add("history", { provinces, owners, source.development or {}, steps.wealth, histories }, core.history)
  local choices = { memory = source.memory, histories = histories, groups = steps.groups }
  build:add("trade", { provinces, owners, choices }, function(layout, map, countries, chosen)
    core.trade(layout, map, countries, chosen.memory, chosen.histories)
  end)
  local naming = {
    politics = world.politics, names = world.names, made_up = world.made_up.names, rename = world.given_names.rename,
  }
  local seas = part("sea_names", { naming, source.keys }, parts.named_seas)
  local names = {
    seas = part("sea_texts", { build.layout, seas, steps.groups }, sea_texts),
    title = given.name, provinces = given.province_names, keys = given.names, peoples = peoples,
    made_up = part("province_names", { world.names }, function(all) return all:lists().provinces end),
    groups = part("texts", { world.politics, world.names, source.keys }, parts.texts),
    checked = places.check_names(world, assert(build.given.prefix), core.check_name_tables),
  }
  build:add("localisation", { provinces, owners, names, steps.trade, steps.definitions }, function(layout, map, ...)
    local countries, all = ...
    local keys = settings.merge(all.peoples, all.groups, all.seas, all.keys)
    local options = { title = all.title, provinces = all.provinces, made_up = all.made_up, keys = keys }
    core.localisation(layout, map, countries, options)
  end)
  local needs = { build.layout, world.politics, { sheet = world.places, steps.history, steps.trade } }
  places.list(world, assert(build.given.prefix), needs, function(layout, politics, more)
    return core.list_places(layout, politics, more.sheet)
  end)
end

---Declares the step that stops the build while a kept file names an ID that has changed.
---@param build mod.Build
---@param source eu4.Source
---@param given eu4.Settings
---@return Step?
local function guard_kept(build, source, given)
  local layout = settings.merge(build.layout, { base = given.base })
  if source.is_painted then
    -- That table gives painted colours their IDs, so it is never out of date.
    layout.remake = { "map/definition.csv", table.unpack(layout.remake) }
  end
  return source.world and guard.kept(source.world, assert(build.given.prefix), "eu4", layout, core.follow_ids)
end

---Declares the steps of a mod, and returns them by their short names.
---@param build mod.Build
---@param source eu4.Source
---@param given eu4.Settings
---@param tuning eu4.Tuning
---@return table<string, Step>
function writer.declare(build, source, given, tuning)
  local world, is_total, chosen = source.world, given.total_conversion ~= false, {}
  local options = { kinds = source.kinds, guard = guard_kept(build, source, given) }
  build:add("provinces", { source.shapes, options }, function(layout, map, from)
    return from.kinds and core.provinces(layout, map, { kinds = from.kinds }) or map
  end)
  if world and world.places then
    local prefix = build.given.prefix .. ".world."
    chosen.provinces = world.made_up.provinces
    chosen.terrains = step(prefix .. "given_terrain", { world.places }, core.given_terrain)
    chosen.straits = step(prefix .. "straits", { world.places }, function(sheet) return sheet.straits end)
    local needs = { build.layout, world.places, world.made_up }
    chosen.moved = step(prefix .. "given_positions", needs, core.given_positions)
  end
  if world then
    local models = { layout = build.layout, provinces = build.steps.provinces, moved = chosen.moved }
    places.for_editor(build.start .. "for_tools", { chosen.moved }, function() return core.features() end)
    places.for_editor(build.start .. "for_markers", models, function(values)
      return core.markers(values.layout, values.provinces, values.moved)
    end)
  end
  pictures(build, source, given, chosen)
  texts(build, source, given, chosen)
  if is_total then
    conversion(build, source, given, tuning)
  end
  local description = {
    name = given.name, version = given.version, supported_version = given.supported_version,
    total_conversion = is_total,
  }
  build:add("descriptor", { description, build.steps.countries }, function(layout, described)
    core.descriptor(layout, described)
  end)
  local checking = { game = "eu4", references = is_total }
  return build:finish(settings.merge(build.steps, { wealth = false }), core.load, checking)
end

return writer
