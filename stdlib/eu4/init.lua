-- Declares the steps that make a whole Europa Universalis IV mod from painted provinces and heights,
-- or that complete one. docs/eu4.md describes the settings.
local core = require "eu4.core"
local economy = require "eu4.economy"
local heights = require "heights"
local image = require "image"
local lock = require "eu4.lock"
local mask = require "mask"
local mod = require "mod"
local settings = require "settings"
local shapes = require "shapes"

local eu4 = { load = core.load, text = core.text }

---The tuning tables. A change here is for every later mod of the recipe.
---@type eu4.Tuning
eu4.tuning = mod.tuned(economy.tuning)

---@class eu4.Textures
---@field tiles? integer The shader's NUM_TILES.
---@field texels? integer The shader's TEXELS_PER_TILE.
---@field pictures? table<integer, string|Image> A picture for each index of the terrain map that has one.
---@field sky? string|Image The picture that the water reflects.

---The settings that `eu4.mod` and `export.eu4` share.
---@class eu4.Options: mod.Settings
---@field supported_version? string The game versions that the mod supports.
---@field start_date? string By default 1444.11.11.
---@field longest_strait? integer The widest water that a strait crosses, in pixels. By default 12.
---@field canals? string|Step Lines from sea to sea in an SVG, GeoJSON or shapefile, or Shapes. Each has a `name` or an `id`.
---@field random_new_world? boolean Reserve 1000 province IDs for the Random New World.
---@field textures? boolean|eu4.Textures Make the atlases and the reflection.
---@field tuning? eu4.Tuning Changes to `eu4.tuning`.

---Any setting that is a path or a table may also be a step that gives the value.
---@class eu4.Settings: eu4.Options
---@field name string The mod's name in the launcher.
---@field version? string
---@field seed? integer
---@field lock? boolean With `false`, no lock keeps the IDs, the groups and the owners of a painted picture.
---@field provinces? string|Step A painted picture; or a step that gives an Image, or Labels that are IDs.
---@field heights? string|Step A grey picture; or a step that gives Heights in metres.
---@field sea_level? number The lowest grey level in the picture that is land.
---@field water? string|Step A picture that is white over water, or a Mask.
---@field lakes? string|Step The same for lakes.
---@field wasteland? string|Step The same for wasteland.
---@field wasteland_level? number Land mostly at or above this grey is wasteland.
---@field kinds? table<integer, "land"|"wasteland"|"sea"|"lake">|Step
---@field climate? eu4.WeatherOptions|Step
---@field rivers? string|Step Lines in an SVG, GeoJSON or shapefile, or Shapes.
---@field river_catchment? integer How many pixels of land must drain into a river for it to be drawn.
---@field terrain? string|Step A picture in `terrain_colors`; or Labels for `terrain_names`.
---@field terrain_colors? table<string, string|integer[]> The colour of each category in that picture.
---@field terrain_names? string[]|Step The category of each label.
---@field natural_terrain? Step Gives `{ natural, farmed }` as in `eu4.TerrainOptions`: the ground where `terrain` is blank.
---@field adjacencies? eu4.Adjacency[]|Step More rows, as `map:data("adjacencies")` gives them.
---@field ambient_objects? eu4.AmbientModel[]|Step Models and their places, as `map:data("ambient_objects")` gives them.
---@field groups? eu4.GroupOptions|Step
---@field total_conversion? boolean With `false`, only `map/` and the descriptor are made.
---@field countries? integer|eu4.Country[]|Step How many to make up, or the countries.
---@field development? table<integer, integer>|Step The development of some provinces, by ID.
---@field province_terrain? table<integer, string>|Step Categories by ID, which win over the terrain map.
---@field province_history? Step Gives what `given_history` makes of a world's table of places.
---@field straits? Step Gives the `straits` of a world's table of places.
---@field province_names? table<integer, string>|Step
---@field names? table<string, string>|Step Other texts, by localisation key.

local SEA_LEVEL, RESERVED_IDS, COUNTRIES, COLOR_TOLERANCE = 94, 1000, 8, 24
local LIMITS = {
  seed = { least = 0, most = (1 << 32) - 1 },
  river_catchment = { least = 100, most = 10000000 },
  longest_strait = { least = 0 },
  countries = { least = 0 },
}

---Loads a setting from its file if it is a path, and otherwise returns it as it is.
local function open(module, setting)
  return type(setting) == "string" and module.load(setting) or setting
end

---Returns one of the recipe's lists, with the entries for its canals appended.
local function with_canals(options, name)
  local list = settings.merge(options.given)
  local more = options.canals and options.canals[name] or {}
  return table.move(more, 1, #more, #list + 1, list)
end

---The path to read for a file that the mod keeps or that one of its bases has.
local function existing(layout, path)
  local place = mod.kept(layout, path)
  for _, folder in ipairs(layout.base or {}) do
    place = place or mod.kept({ keep = folder, remake = layout.remake }, path)
  end
  return place
end

---The options of `core.terrain_maps`.
local function terrain_options(given)
  local options = settings.merge(given.natural, { labels = given.terrain, names = given.names })
  if type(given.terrain) == "string" then
    local names, colors = settings.keys(given.colors), {}
    for position, name in ipairs(names) do
      colors[position] = given.colors[name]
    end
    options.labels, options.names = image.load(given.terrain):labels(colors, COLOR_TOLERANCE), names
  end
  return options
end

---Returns the step that gives the height map's grey levels, if they have a source, and whether that
---source is a picture.
local function levels_of(build, given)
  local kept = existing(build.layout, "map/heightmap.bmp")
  local source = kept or given.heights
  local relief = {
    source = source,
    sea_level = type(source) == "string" and (not kept and given.sea_level or SEA_LEVEL) or nil,
    is_overridden = kept ~= nil and given.heights ~= nil,
  }
  local levels = source and build:add("levels", { relief }, function(_, options)
    if options.is_overridden then
      log.warning {
        code = "RECIPE_SETTING",
        message = ("`heights` is not used, since there is `%s`"):format(options.source),
        remedy = 'for a kept file, add remake = { "map/heightmap.bmp" }; or leave `heights` out',
      }
    end
    return core.levels(open(heights, options.source), options.sea_level)
  end)
  return levels, type(source) == "string"
end

---The steps that find the provinces and make the pictures. What is not given comes from the stages of `world`.
local function pictures(build, given, locked)
  local steps, source = build.steps, given.provinces or existing(build.layout, "map/provinces.bmp")
  if not source then
    settings.fail("eu4.mod needs the setting `provinces`", "name a picture in which each province has its own colour")
  elseif type(given.terrain) == "string" and not given.terrain_colors then
    local remedy = 'add them, as in { forest = "#1B5E20" }'
    settings.fail("a `terrain` picture needs `terrain_colors`", remedy, { path = { "terrain" } })
  end
  local levels, is_painted = levels_of(build, given)
  local kinds = {
    kinds = given.kinds, water = given.water, lakes = given.lakes, wasteland = given.wasteland,
    wasteland_level = given.wasteland_level, levels = levels,
  }
  local needs = { source, kinds, locked and locked.ids }
  local provinces = build:add("provinces", needs, function(layout, picture, options, ids)
    local masks = { wasteland = open(mask, options.wasteland) }
    for _, name in ipairs { "water", "lakes" } do
      local water = options[name]
      masks[name] = type(water) == "string" and image.load(water):two_tone("water"):threshold() or water
    end
    return core.provinces(layout, open(image, picture), settings.merge(options, masks), ids)
  end)
  -- Heights in metres put all water below 0, even in the mountains, so their lakes have to be
  -- raised.
  build:add("heights", { provinces, { levels = levels, lift = not is_painted } }, function(layout, map, options)
    core.height_map(layout, map, options.levels, options.lift)
  end)
  build:add("normals", { steps.heights }, function(layout) core.normal_map(layout) end)
  build:add("lakes", { provinces, steps.heights }, function(layout, map) core.lakes(layout, map) end)
  local weather = build:add("weather", { provinces, given.climate or {}, steps.heights }, function(layout, map, options)
    return core.weather(layout, map, options)
  end)
  local rivers = { lines = given.rivers, catchment = given.river_catchment, weather = weather }
  build:add("rivers", { provinces, rivers }, function(layout, map, options)
    core.rivers(layout, map, settings.merge(options, { lines = open(shapes, options.lines) }))
  end)
  if given.canals then
    local canals = { lines = given.canals, projects = given.total_conversion ~= false }
    build:add("canals", { provinces, canals, steps.rivers }, function(layout, map, options)
      return core.canals(layout, map, open(shapes, options.lines), options.projects)
    end)
  end
  local extras = { reserve = given.random_new_world and RESERVED_IDS or 0, canals = steps.canals }
  build:add("definitions", { provinces, extras }, function(layout, map, options)
    core.definitions(layout, map, options.reserve, with_canals(options, "definitions"))
  end)
  local terrain = {
    terrain = given.terrain, colors = given.terrain_colors, names = given.terrain_names,
    natural = given.natural_terrain,
  }
  build:add("terrain_maps", { provinces, weather, terrain }, function(layout, map, climate, options)
    core.terrain_maps(layout, map, climate, terrain_options(options))
  end)
  build:add("colors", { weather, steps.terrain_maps }, function(layout, climate) core.color_maps(layout, climate) end)
  if given.textures then
    build:add("textures", { given.textures == true and {} or given.textures }, function(layout, options)
      local tiles = {}
      for index, picture in pairs(options.pictures or {}) do
        tiles[index] = open(image, picture)
      end
      core.textures(layout, settings.merge(options, { pictures = tiles, sky = open(image, options.sky) }))
    end)
  end
end

---The steps that make the text files of `map/`.
local function texts(build, given, memory)
  local steps, provinces = build.steps, build.steps.provinces
  local needs = { provinces, given.province_terrain or {}, steps.terrain_maps, steps.rivers }
  build:add("terrain", needs, function(layout, map, categories)
    return core.terrain(layout, map, categories)
  end)
  build:add("climate", { provinces, steps.weather }, core.climate)
  local objects = { given = given.ambient_objects, canals = steps.canals }
  build:add("positions", { provinces, objects }, function(layout, map, options)
    core.positions(layout, map, with_canals(options, "ambient_objects"))
  end)
  local links = { longest = given.longest_strait, given = given.adjacencies, canals = steps.canals }
  links.chosen = given.straits
  build:add("straits", { provinces, links }, function(layout, map, options)
    core.adjacencies(layout, map, options.longest, with_canals(options, "adjacencies"), options.chosen)
  end)
  build:add("groups", { provinces, given.groups or {}, memory }, core.groups)
end

---The steps that make what a total conversion needs beside `map/`.
local function conversion(build, given, tuning, memory, locked)
  local steps, provinces, countries = build.steps, build.steps.provinces, given.countries or COUNTRIES
  local known = { base = given.base or {}, goods = economy.goods(tuning) }
  local lands = locked and type(countries) ~= "table" and locked:lands(build, countries) or {}
  local owning = { provinces, countries, known, lands, steps.groups }
  local owners = build:add("owners", owning, function(layout, map, wanted, more, last)
    local list = type(wanted) == "number" and core.invent_countries(layout, map, wanted, last) or wanted
    return core.known_countries(settings.merge(layout, { base = more.base }), list, more.goods)
  end)
  build:add("countries", { provinces, owners, given.start_date or "1444.11.11" }, core.countries)
  build:add("wealth", { provinces, steps.terrain, tuning }, function(layout, map, terrains, tables)
    economy.check_terrains(tables.yields, core.terrain_names(layout))
    return economy.wealth(map, terrains, tables)
  end)
  local histories = given.province_history
  build:add("history", { provinces, owners, given.development or {}, steps.wealth, histories }, core.history)
  local choices = { memory = memory, histories = histories }
  build:add("trade", { provinces, owners, choices }, function(layout, map, nations, chosen)
    core.trade(layout, map, nations, chosen.memory, chosen.histories)
  end)
  local names = { title = given.name, provinces = given.province_names, keys = given.names }
  local needs = { provinces, owners, names, steps.trade, steps.definitions }
  build:add("localisation", needs, function(layout, map, nations, options)
    core.localisation(layout, map, nations, options)
  end)
end

---Declares the steps of a mod, and returns them by their short names. The step `files` depends on
---all the steps that write the mod.
---@param given eu4.Settings
---@param remember? function For `export.eu4`: given the layout and the step of the provinces, it gives an `eu4.Memory`.
---@return table<string, Step>
function eu4.mod(given, remember)
  settings.check("eu4.mod", given, "eu4.Settings")
  settings.check_limits(given, LIMITS)
  local shared = { name = "eu4.tuning", changes = eu4.tuning }
  local tuning = mod.tuned(economy.tuning, shared, { name = "tuning", changes = given.tuning })
  local build = mod.begin(settings.merge({ prefix = "eu4" }, given), given.seed)
  local is_total = given.total_conversion ~= false
  if given.provinces and is_total then
    -- A new world shares no map file with its base, so only the check and the preview read the
    -- base.
    build.layout.base = nil
  end
  local locked = lock.new(given, build)
  pictures(build, given, locked)
  local memory = locked and locked:groups(build, given.groups or {})
    or remember and remember(build.layout, build.steps.provinces)
  texts(build, given, memory)
  if is_total then
    conversion(build, given, tuning, memory, locked)
  end
  local description = {
    name = given.name, version = given.version, supported_version = given.supported_version,
    total_conversion = is_total,
  }
  build:add("descriptor", { description, build.steps.countries }, function(layout, options)
    core.descriptor(layout, options)
  end)
  -- The steps left out write no file, and their values are large.
  local writers = settings.merge(build.steps, { levels = false, wealth = false })
  return build:finish(writers, core.load, { references = is_total })
end

return eu4
