-- Declares the steps that make a whole Europa Universalis IV mod from painted provinces and heights,
-- or that complete one. docs/eu4.md describes the settings.
local core = require "eu4.core"
local heights = require "heights"
local image = require "image"
local mask = require "mask"
local settings = require "settings"
local shapes = require "shapes"

local eu4 = { load = core.load, text = core.text }

---@class eu4.Country
---@field tag string Three capital letters or digits.
---@field provinces integer[] The IDs that it owns.
---@field name? string
---@field adjective? string
---@field color? integer[] Red, green and blue.
---@field capital? integer
---@field culture? string
---@field religion? string
---@field government? string
---@field technology_group? string

---Any setting that is a path or a table may also be a step that gives the value.
---@class eu4.Settings
---@field name string As the launcher shows it.
---@field version? string
---@field supported_version? string
---@field keep? string A folder laid out as a mod. Its files are kept, and only what it lacks is made.
---@field remake? string[] Files or patterns in that folder to make anew.
---@field base? string[] The layers that the mod builds on, such as `{ "@game" }`. What they have is not made, except in a total conversion with `provinces`.
---@field folder? string The mod's folder under `--out`.
---@field prefix? string What the names of the steps begin with.
---@field seed? integer
---@field provinces? string|Step A painted picture; or a step that gives an Image, or Labels that are IDs.
---@field heights? string|Step A grey picture; or a step that gives Heights in metres.
---@field sea_level? number The picture's lowest grey that is land.
---@field water? string|Step A picture that is white over water, or a Mask.
---@field lakes? string|Step The same for lakes.
---@field wasteland? string|Step The same for wasteland.
---@field wasteland_level? number Land mostly at or above this grey is wasteland.
---@field kinds? table<integer, "land"|"wasteland"|"sea"|"lake">|Step
---@field random_new_world? boolean Set 1000 IDs aside for it.
---@field climate? table The fields of `eu4.WeatherOptions`, or a step that gives them.
---@field rivers? string|Step Lines in an SVG, GeoJSON or shapefile, or Shapes.
---@field river_catchment? integer How many pixels of land feed the least river.
---@field terrain? string|Step A picture in `terrain_colors`; or Labels for `terrain_names`.
---@field terrain_colors? table<string, string> The colour of each category in that picture.
---@field terrain_names? string[]|Step The category of each label.
---@field textures? boolean|table Make the atlases and the reflection: `{ tiles, texels, pictures = { [index] = path }, sky = path }`.
---@field longest_strait? integer In pixels.
---@field adjacencies? table[]|Step More rows, as `map:data("adjacencies")` gives them.
---@field canals? string|Step Lines from sea to sea, as for `rivers`, each with a `name` or an `id`.
---@field ambient_objects? table[]|Step Models and their places, as `map:data("ambient_objects")` gives them.
---@field groups? table The fields of `eu4.GroupOptions`, or a step that gives them.
---@field total_conversion? boolean With `false`, only `map/` and the descriptor are made.
---@field countries? integer|eu4.Country[]|Step How many to make up, or the countries.
---@field development? table<integer, integer>|Step By ID.
---@field start_date? string
---@field province_names? table<integer, string>|Step
---@field names? table<string, string>|Step Other texts, by localisation key.
---@field ignore? string[] Codes that the check says nothing of.
---@field check? boolean With `false`, the result is not checked.

local PICTURE, DATA = "string|userdata?", "table|userdata?"
local FIELDS = {
  name = "string", version = "string?", supported_version = "string?", keep = "string?", remake = "table?",
  base = "table?", folder = "string?", prefix = "string?", seed = "number?",
  provinces = PICTURE, heights = PICTURE, sea_level = "number?", water = PICTURE, lakes = PICTURE,
  wasteland = PICTURE, wasteland_level = "number?", kinds = DATA, random_new_world = "boolean?",
  climate = DATA, rivers = PICTURE, river_catchment = "number?", terrain = PICTURE, terrain_colors = "table?",
  terrain_names = DATA, textures = "boolean|table?", longest_strait = "number?", groups = DATA,
  adjacencies = DATA, canals = PICTURE, ambient_objects = DATA,
  total_conversion = "boolean?", countries = "number|table|userdata?", development = DATA, start_date = "string?",
  province_names = DATA, names = DATA, ignore = "table?", check = "boolean?",
}
local SEA_LEVEL, RESERVED_IDS, COUNTRIES, COLOR_TOLERANCE = 94, 1000, 8, 24

---What a setting stands for: a file's contents if it is a path, or else itself.
local function open(module, setting)
  return type(setting) == "string" and module.load(setting) or setting
end

---One of the recipe's lists, and then what its canals add to that.
local function with_canals(own, name)
  local list = settings.merge(own.given)
  local more = own.canals and own.canals[name] or {}
  return table.move(more, 1, #more, #list + 1, list)
end

---The files under a folder that match a pattern, as paths within it.
local function within(folder, pattern)
  local paths, depth = {}, 0
  for part in folder:gmatch("[^/\\]+") do
    depth = depth + (part == "." and 0 or 1)
  end
  for _, path in ipairs(fs.glob(folder .. "/" .. pattern)) do
    paths[#paths + 1] = path:gsub("[^/]+/", "", depth)
  end
  return paths
end

---Where the generators read and write.
local function site_of(given)
  local remake = {}
  if given.keep and not fs.exists(given.keep) then
    settings.fail(("there is no folder `%s` to keep"):format(given.keep), "create it, or leave `keep` out")
  end
  for _, pattern in ipairs(given.remake or {}) do
    local paths = given.keep and within(given.keep, pattern) or {}
    if #paths == 0 then
      settings.fail(("`%s` in `remake` matches no kept file"):format(pattern), "write it as `map/positions.txt`")
    end
    table.move(paths, 1, #paths, #remake + 1, remake)
  end
  -- A new world shares no map file with its base, which only the check and the preview then read.
  local is_new_world = given.provinces and given.total_conversion ~= false
  local base = not is_new_world and given.base or nil
  return { keep = given.keep, remake = remake, base = base, folder = given.folder, seed = given.seed }
end

---A file of the mod or of its bases, if one has it.
local function kept(site, path)
  for _, remade in ipairs(site.remake) do
    if remade:lower() == path then
      return nil
    end
  end
  for _, folder in ipairs { site.keep or false, table.unpack(site.base or {}) } do
    if folder and fs.exists(folder .. "/" .. path) then
      return folder .. "/" .. path
    end
  end
end

local function painted_terrain(own)
  if type(own.terrain) ~= "string" then
    return { labels = own.terrain, names = own.names }
  end
  local names, colors = settings.keys(own.colors), {}
  for position, name in ipairs(names) do
    colors[position] = own.colors[name]
  end
  return { labels = image.load(own.terrain):labels(colors, COLOR_TOLERANCE), names = names }
end

---The steps that find the provinces and make the pictures.
local function pictures(steps, add, given, site)
  local source = given.provinces or kept(site, "map/provinces.bmp")
  if not source then
    settings.fail("eu4.mod needs the setting `provinces`", "name a picture in which each province has its own colour")
  elseif type(given.terrain) == "string" and not given.terrain_colors then
    settings.fail("a `terrain` picture needs `terrain_colors`", 'add them, as in { forest = "#1B5E20" }')
  end
  local own_heights = kept(site, "map/heightmap.bmp")
  local relief = own_heights or given.heights
  if relief then
    local sea_level = type(relief) == "string" and (not own_heights and given.sea_level or SEA_LEVEL) or nil
    local is_overridden = own_heights ~= nil and given.heights ~= nil
    add("levels", { { source = relief, sea_level = sea_level, is_overridden = is_overridden } }, function(_, own)
      if own.is_overridden then
        log.warning {
          code = "RECIPE_SETTING",
          message = ("`heights` is not used, since there is `%s`"):format(own.source),
          remedy = 'for a kept file, add remake = { "map/heightmap.bmp" }; or leave `heights` out',
        }
      end
      return core.levels(type(own.source) == "string" and heights.load(own.source, {}) or own.source, own.sea_level)
    end)
  end
  local kinds = {
    kinds = given.kinds, water = given.water, lakes = given.lakes, wasteland = given.wasteland,
    wasteland_level = given.wasteland_level, levels = steps.levels,
  }
  add("provinces", { source, kinds }, function(at, picture, own)
    local masks = {}
    for _, name in ipairs { "water", "lakes", "wasteland" } do
      masks[name] = open(mask, own[name])
    end
    return core.provinces(at, open(image, picture), settings.merge(own, masks))
  end)
  local provinces = steps.provinces
  -- Heights in metres have water below 0, even in the mountains.
  add("heights", { provinces, { levels = steps.levels, lift = type(relief) == "userdata" } }, function(at, all, own)
    core.height_map(at, all, own.levels, own.lift)
  end)
  add("normals", { steps.heights }, function(at) core.normal_map(at) end)
  add("lakes", { provinces, steps.heights }, function(at, all) core.lakes(at, all) end)
  add("weather", { provinces, given.climate or {}, steps.heights }, function(at, all, own)
    return core.weather(at, all, own)
  end)
  local rivers = { lines = given.rivers, catchment = given.river_catchment, weather = steps.weather }
  add("rivers", { provinces, rivers }, function(at, all, own)
    core.rivers(at, all, settings.merge(own, { lines = open(shapes, own.lines) }))
  end)
  if given.canals then
    local canals = { lines = given.canals, projects = given.total_conversion ~= false }
    add("canals", { provinces, canals, steps.rivers }, function(at, all, own)
      return core.canals(at, all, open(shapes, own.lines), own.projects)
    end)
  end
  local extras = { reserve = given.random_new_world and RESERVED_IDS or 0, canals = steps.canals }
  add("definitions", { provinces, extras }, function(at, all, own)
    core.definitions(at, all, own.reserve, with_canals(own, "definitions"))
  end)
  local terrain = { terrain = given.terrain, colors = given.terrain_colors, names = given.terrain_names }
  add("terrain_maps", { provinces, steps.weather, terrain }, function(at, all, weather, own)
    core.terrain_maps(at, all, weather, painted_terrain(own))
  end)
  add("colors", { steps.weather, steps.terrain_maps }, function(at, weather) core.color_maps(at, weather) end)
  if given.textures then
    add("textures", { given.textures == true and {} or given.textures }, function(at, own)
      local tiles = {}
      for index, picture in pairs(own.pictures or {}) do
        tiles[index] = open(image, picture)
      end
      core.textures(at, settings.merge(own, { pictures = tiles, sky = open(image, own.sky) }))
    end)
  end
end

---The steps that make the text files of `map/`.
local function texts(steps, add, given)
  local provinces = steps.provinces
  add("terrain", { provinces, steps.terrain_maps, steps.rivers }, function(at, all) return core.terrain(at, all) end)
  add("climate", { provinces, steps.weather }, function(at, all, weather) core.climate(at, all, weather) end)
  add("positions", { provinces, { given = given.ambient_objects, canals = steps.canals } }, function(at, all, own)
    core.positions(at, all, with_canals(own, "ambient_objects"))
  end)
  local links = { longest = given.longest_strait, given = given.adjacencies, canals = steps.canals }
  add("straits", { provinces, links }, function(at, all, own)
    core.adjacencies(at, all, own.longest, with_canals(own, "adjacencies"))
  end)
  add("groups", { provinces, given.groups or {} }, function(at, all, own) core.groups(at, all, own) end)
end

---The steps that make what a total conversion needs beside `map/`.
local function world(steps, add, given)
  local provinces = steps.provinces
  add("owners", { provinces, given.countries or COUNTRIES, steps.groups }, function(at, all, countries)
    return type(countries) == "number" and core.invent_countries(at, all, countries) or countries
  end)
  local owners = steps.owners
  add("countries", { provinces, owners, given.start_date or "1444.11.11" }, function(at, all, countries, date)
    core.countries(at, all, countries, date)
  end)
  add("history", { provinces, owners, given.development or {}, steps.terrain }, function(at, all, countries, totals)
    core.history(at, all, countries, totals)
  end)
  add("trade", { provinces, owners }, function(at, all, countries) core.trade(at, all, countries) end)
  local names = { title = given.name, provinces = given.province_names, keys = given.names }
  add("localisation", { provinces, owners, names, steps.trade, steps.definitions }, function(at, all, countries, own)
    core.localisation(at, all, countries, own)
  end)
end

local function copy_kept(site)
  local prefix = site.folder and site.folder .. "/" or ""
  for _, path in ipairs(site.keep and within(site.keep, "**") or {}) do
    local is_hidden = ("/" .. path):find("/.", 1, true)
    if not is_hidden and not fs.exists("@out/" .. prefix .. path) and kept(site, path:lower()) then
      out.copy(site.keep .. "/" .. path, prefix .. path)
    end
  end
end

local function load_made(site, base)
  return core.load(site.folder and "@out/" .. site.folder or "@out", { base = base })
end

---Declares the steps of a mod, and returns them by their short names. `files` needs all that write the mod.
---@param given eu4.Settings
---@return table<string, Step>
function eu4.mod(given)
  settings.check("eu4.mod", given, FIELDS)
  local steps, site, prefix = {}, site_of(given), given.prefix or "eu4"
  local function add(name, needs, work)
    steps[name] = step(prefix .. "." .. name, { site, manual = needs.manual, table.unpack(needs) }, work)
  end
  pictures(steps, add, given, site)
  texts(steps, add, given)
  if given.total_conversion ~= false then
    world(steps, add, given)
  end
  local description = {
    name = given.name, version = given.version, supported_version = given.supported_version,
    total_conversion = given.total_conversion,
  }
  add("descriptor", { description, steps.countries }, function(at, own) core.descriptor(at, own) end)
  add("files", { settings.merge(steps, { levels = false }) }, copy_kept)
  if given.check ~= false then
    local options = { references = given.total_conversion ~= false, ignore = given.ignore }
    add("check", { options, given.base or {}, steps.files }, function(at, own, base)
      log.report(load_made(at, base):check(own))
    end)
  end
  add("preview", { given.base or {}, steps.files, manual = true }, function(at, base)
    load_made(at, base):inspect({}, at.folder and at.folder .. "/preview" or "preview")
  end)
  return steps
end

return eu4
