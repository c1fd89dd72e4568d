-- Generates a world with land, provinces and countries, which `export` turns into a mod for any game.
-- See docs/reference/world.md.

-- # Example
-- Generate a small world, and save a picture of its land.
--
-- ```lua
-- local world = require("world").declare { width = 256, height = 128, seed = 7, countries = 3 }
--
-- step("picture", { world.heights }, function(heights)
--   out.write("land.png", heights:above(0):png())
-- end)
-- ```

local core = require "world.core"
local import = require "world.import"
local places = require "world.places"
local settings = require "settings"
local sources = require "world.sources"
local stages = require "world.stages"

local world = {}

---The biome of each label, from 1.
---@type string[]
world.biomes = core.biomes()

---A file, a step, or a function that is run as a step and gets the world's frame.
---@alias world.Source string|Step|function

---@class world.LandSettings: world.LandOptions
---@field from? world.Source A picture that is light on land, shapes, or a `Mask`.
---@field water? world.Source Use this in place of `from` if water is light in your picture.
---@field polygons? (number[]|{ x: number, y: number })[][] Lists of `{ x, y }` in pixels.
---@field rim? boolean Make the seam and the poles sea. It is on for polygons.
---@field closed? boolean Lay a strip of lake along the west and the east edge, so that nothing crosses the seam.

---@class world.HeightSettings: world.HeightOptions
---@field from? world.Source A grey picture whose white is `peaks`; or a GeoTIFF file or `Heights` in metres.
---@field sea_level? number The picture's darkest grey that is land. By default 95.

---@class world.ClimateSettings: world.ClimateOptions
---@field from? Step|function Gives `{ temperature, rainfall }` as `Heights`.

---@class world.RiverSettings: world.RiverOptions
---@field from? world.Source A file or a step with the rivers as lines.

---@class world.ProvinceSettings: world.ProvinceOptions
---@field from? world.Source A picture with a colour for each or with black lines between them, shapes, or `Labels`.

---The degrees at the edges of a map.
---@class world.Crop
---@field west? number The longitude of the left edge, in degrees east. By default -180.
---@field east? number The longitude of the right edge. By default 180.
---@field north? number The latitude of the top edge, in degrees north. By default 78.
---@field south? number The latitude of the bottom edge. By default -70.

---@class world.District
---@field name? string The district's name.
---@field population? number The number of its people.

---A place by `lon` and `lat`, or by the pixel's `x` and `y`.
---@class world.Position
---@field lon? number The longitude, in degrees east.
---@field lat? number The latitude, in degrees north.
---@field x? number The pixel's column, counted from the left.
---@field y? number The pixel's row, counted from the top.

---@class world.CityRow: world.Position
---@field name string The city's name.
---@field population number The number of its people.
---@field capital? boolean Whether it is its country's capital.
---@field country? string The tag of the country whose land it must be on.
---@field great? boolean Whether it gets a province that it shares with no other great city.

---@class world.TownRow: world.Position
---@field name string The town's name.

---@class world.WaterRow: world.Position
---@field name string The name of the sea or the lake.
---@field lake? boolean Whether it is a lake, and not a sea.

---@class world.CountrySettings: world.GivenCountry
---@field language? string The language of its made-up names, such as `"norse"`. See docs/reference/places.md.
---@field names? string[]|string Names for its places, the capital's first; or a text file with one on each line.
---@field culture? string One of the world's `cultures`.

---@class world.Settings
---@field from? string|world.Origin A mod of any game, or an export of Azgaar's generator. See docs/guides/porting.md.
---@field unowned? "nobody"|"nearest" With `from`, who gets the land that has no owner. By default nobody does.
---@field width? integer The width in pixels. By default 2048.
---@field height? integer The height in pixels. By default 1024.
---@field crop? world.Crop The longitudes and latitudes of the map's edges. They decide the climate.
---How latitudes are spaced on the map. By default "equirectangular".
---@field projection? "equirectangular"|"miller"|"mercator"
---@field seed? integer Another seed gives another world.
---@field land? world.LandSettings|world.Source Your picture or shapes of the land, or the settings for generated land.
---@field heights? world.HeightSettings|world.Source Your height map, or the settings for generated heights.
---@field climate? world.ClimateSettings|Step|function A source gives `{ temperature, rainfall }` as `Heights`.
---@field rivers? world.RiverSettings|world.Source Your rivers, or the settings for generated rivers.
---@field terrain? { from?: world.Source, colors?: table<string, string|integer[]> }|world.Source A picture with each biome's colour, or `Labels`.
---@field landforms? Step|function `Labels` that are 0 on flat ground, 1 in hills and 2 in mountains.
---@field population? { from?: world.Source }|world.Source A grey picture, or `Heights` of people for each pixel.
---@field provinces? world.ProvinceSettings|world.Source Your painted provinces, or the sizes of generated ones.
---@field states? { provinces?: integer } About how many provinces a state has.
---@field regions? { land_provinces?: integer, sea_provinces?: integer } About how many provinces a region has.
---@field countries? integer|world.CountrySettings[]|world.Source How many to make up, or a list or table of them.
---@field unsettled? number The share of the states that nobody owns, from 0 to 1. They lie furthest from their capitals.
---@field borders? { countries?: world.Source, districts?: world.Source, continents?: world.Source } Pictures, shapes or `Labels`.
---@field districts? world.District[]|world.Source One for each label of `borders.districts`.
---@field continents? string[]|Step The continents' names.
---@field cities? world.CityRow[]|world.Source Your cities, as a list or a table file.
---@field waters? world.WaterRow[]|world.Source The names of seas and lakes, each with a place in it.
---@field towns? world.TownRow[]|world.Source Towns that provinces are named after, from the most important.
---@field facts? fun(world: world.World): Step For libraries: declares a step that gives `world.Facts`. They lie under `places`.
---@field font? string A .ttf, .otf or .ttc file for the names on `atlas` that are not in Latin, Greek or Cyrillic.
---@field encoding? string The encoding of its CSV and JSON files, such as `"windows-1250"`, if they are not Unicode.
---@field rename? table<string, string>|Step New names for places, by their old ones.
---@field operations? world.Operation[] Split, merge and move provinces and states, in this order.
---@field lock? boolean With `false` the world keeps no lock, so any edit can change all its borders and IDs.
---@field places? string A spreadsheet that sets the values of provinces and states. See docs/reference/places.md.
---@field cultures? world.GivenCulture[] Cultures for countries and places to have.
---@field religions? eu4.Religion[] Religions for countries and places to have. Only EU4 uses them.
---@field credits? string Whose data the world is made of. Every mod of it gets this text as MAP-CREDITS.txt.
---@field prefix? string What the names of the steps begin with. By default `world`.

---@class world.World
---@field width integer The width in pixels.
---@field height integer The height in pixels.
---@field frame world.Frame Its size, the degrees at its edges and its projection.
---@field seed integer The seed that it is generated from.
---@field credits? string The text of the setting `credits`.
---@field tags string[] The tags that `countries` gives, if it is a list.
---@field land Step Gives the land, sea and lakes as a `world.Land`.
---@field heights Step `Heights` in metres, at the size of the map.
---@field climate Step `world.Climate`
---@field rivers Step `world.Rivers`
---@field terrain Step `world.Terrain`
---@field population Step `Heights`: people for each pixel of the map.
---@field provinces Step `world.Provinces`
---@field has_generated_provinces? boolean Whether the recipe gives no picture of the provinces.
---@field politics Step `world.Politics`
---@field names Step Gives the names of the places as a `world.Names`.
---@field lock world.Lock For the exporters.
---@field given_names { tables: string[], encoding?: string, rename?: table<string, string>|Step } For the exporters.
---@field changes? Step What the last edit changed, if the world has a lock. See docs/reference/world-lock.md.
---@field prefix string What the names of its steps begin with.
---@field religions eu4.Religion[] Those that the recipe defines.
---@field places? Step `world.Places`, if it has a table of places.
---@field ported? Step With `from`, a row for each place that had to change.
---@field faiths? Step With `from`, a row with the `religion` of each of the map's countries.
---@field longest_strait? integer What the exporters use if their setting of this name is left out.
---@field urban_people? Step Likewise, a number for the HOI4 exporter.
---@field made_up world.Parts Its parts before that table is applied.
---@field by_owner world.Parts Its parts with each state divided among the owners of its provinces.
---@field by_state world.Parts Its parts with each province in a state of its owner.
---@field relief Step `Image` of the ground in natural colours.
---@field political Step An `Image` of the relief with provinces, states and countries.
---@field atlas Step An `Image` like `political`, with names too.

-- For each stage, the class of its generator's settings, and one of those settings that also
-- applies with a source.
local STAGES = {
  land = { "world.LandOptions", "continents" },
  heights = { "world.HeightOptions", "peaks" },
  climate = { "world.ClimateOptions" },
  rivers = { "world.RiverOptions" },
  terrain = {},
  population = {},
  provinces = { "world.ProvinceOptions" },
}
local USUAL_COUNTRIES, MOST_COUNTRIES, USUAL_CONTINENTS = 12, 1000, 3

---Returns a stage's settings as a table, and whether it has a source. A setting that would have no
---effect is refused.
local function stage_settings(name, given, has_source)
  local what, class, shared = ("the world's `%s`"):format(name), table.unpack(STAGES[name])
  local generated = class and settings.fields(class) or {}
  given = type(given) == "table" and given or { from = given }
  local count = (given.from and 1 or 0) + (given.water and 1 or 0) + (given.polygons and 1 or 0)
  if count > 1 then
    local remedy = "keep one of `from`, `water` and `polygons`"
    settings.fail(what .. " has more than one source", remedy, { path = { name } })
  end
  has_source = has_source or count > 0
  for field in pairs(given) do
    if field ~= shared and (generated[field] ~= nil) == has_source then
      local cause = has_source and "does nothing when that is given" or "does nothing when that is made up"
      settings.fail(("`%s` of %s %s"):format(field, what, cause), "take it out", { path = { name, field } })
    end
  end
  return given, has_source
end

local function countries_of(given)
  if type(given) ~= "number" then
    return given
  end
  local count, list = math.floor(given), {}
  if count < 1 or count > MOST_COUNTRIES then
    local remedy = ("use 1 to %d"):format(MOST_COUNTRIES)
    settings.fail(("a world cannot have %s countries"):format(given), remedy, { path = { "countries" } })
  end
  for number = 1, count do
    -- Made-up countries are not all of one size.
    list[number] = { share = ({ 2, 1, 1.4, 0.6, 3, 0.8, 1, 0.4 })[(number - 1) % 8 + 1] }
  end
  return list
end

---The frame that a world with these settings has, for `project`.
---@param given world.Settings Only its size, `crop` and `projection` count.
---@return world.Frame
function world.frame(given)
  settings.check("the world", { crop = given.crop }, { crop = "world.Crop?" })
  local size = { width = given.width, height = given.height, projection = given.projection }
  return core.frame(settings.merge(given.crop, size)) --[[@as world.Frame]]
end

---Crops and projects data that covers the whole globe, as files from a GIS do. Call it in a step.
---@generic T: Shapes|Heights|Labels|Mask
---@param frame world.Frame What a source's function is given.
---@param data T
---@return T
function world.project(frame, data)
  return core.project(frame, data)
end

---Declares the steps that make a world. Invalid settings are refused at once.
---@param options? world.Settings
---@return world.World
function world.declare(options)
  settings.check("world.declare", options, "world.Settings")
  settings.check_limits(options or {}, { unsettled = { least = 0, most = 1 } })
  local given = settings.merge({ seed = 1, prefix = "world", states = {} }, options)
  if given.from then
    import.prepare(given, world.frame(given))
  elseif given.unowned then
    settings.fail("`unowned` does nothing without `from`", "take it out", { path = { "unowned" } })
  end
  given.borders = given.borders or {}
  local has_source = {}
  for name in pairs(STAGES) do
    -- Given heights decide the land too. They are handled first, since `pairs` is in alphabetical
    -- order.
    given[name], has_source[name] = stage_settings(name, given[name], name == "land" and has_source.heights)
  end
  local seed, level = given.seed, given.heights.sea_level or 0
  if seed < 0 or seed >= 1 << 32 then
    settings.fail(("a world's `seed` cannot be %s"):format(seed), "use 0 to 4294967295", { path = { "seed" } })
  elseif level < 0 or level > 254 then
    settings.fail(("`sea_level` cannot be %s"):format(level), "use a grey from 0 to 254", { path = { "sea_level" } })
  end
  given.countries = countries_of(given.countries or USUAL_COUNTRIES)
  given.groups = settings.merge(given.regions, {
    state_provinces = given.states.provinces,
    continents = given.land.continents or not has_source.land and USUAL_CONTINENTS or nil,
  })
  for _, name in ipairs { "cities", "waters", "towns" } do
    if type(given[name]) == "table" then
      sources.check_places(name, given[name])
    end
  end

  local frame, countries = world.frame(given), type(given.countries) == "table" and given.countries or { {} }
  core.check(frame, {
    land = not has_source.land and stages.options(given.land) or nil,
    heights = stages.options(given.heights),
    climate = stages.options(given.climate),
    rivers = stages.options(given.rivers),
    provinces = stages.options(given.provinces),
    politics = settings.merge(given.groups, { shares = stages.column(countries, "share", 1) }),
    names = { countries = places.identities(countries) },
  })
  local result = { width = frame.width, height = frame.height, frame = frame, seed = given.seed, tags = {} }
  result.credits = given.credits
  for _, country in ipairs(countries) do
    result.tags[#result.tags + 1] = country.tag
  end
  stages.declare(result, given)
  return result
end

return world
