-- Loads and edits the map of a Europa Universalis IV mod, or makes a mod from painted provinces and
-- heights. docs/reference/eu4.md describes the settings.

-- # Example
-- Load a mod's map, rename a province, and write the changed files. Here the mod is one that the recipe makes.
-- To load a mod beside the recipe, give the name of its folder.
--
-- ```lua
-- local eu4 = require "eu4"
-- local world = require("world").declare { width = 256, height = 256, seed = 7, countries = 3 }
-- local made = require("export").eu4 { world = world, name = "Avalon", folder = "original" }
--
-- step("rename", { made.files }, function()
--   local map = eu4.load("@out/original")
--   map:rename_province { province_id = 1, name = "Portby" }
--   map:write()
-- end)
-- ```

local core = require "eu4.core"
local mod = require "mod"
local painted = require "eu4.painted"
local settings = require "settings"
local tables = require "eu4.tuning"
local writer = require "eu4.writer"

local eu4 = { load = core.load, text = core.text }

---The tuning tables. A change here is for every later mod of the recipe.
---@type eu4.Tuning
eu4.tuning = mod.tuned(tables)

---@class eu4.Textures
---@field tiles? integer The shader's NUM_TILES.
---@field texels? integer The shader's TEXELS_PER_TILE.
---@field pictures? table<integer, string|Image> A picture for each index of the terrain map that has one.
---@field sky? string|Image The picture that the water reflects.

---The settings that `eu4.mod` and `export.eu4` share.
---@class eu4.Options: mod.Settings
---@field supported_version? string The game versions that the mod supports.
---@field start_date? string By default 1444.11.11.
---@field end_date? string By default 1821.1.2, or 377 years after a later start.
---@field stock_flags? boolean Countries with one of the game's tags keep the game's flags.
---@field longest_strait? integer The widest water that a strait crosses, in pixels. By default 12.
---@field canals? string|Step Lines from sea to sea in an SVG, GeoJSON or shapefile, or Shapes. Each has a `name` or an `id`.
---@field random_new_world? boolean Reserve 1000 province IDs for the Random New World.
---@field textures? boolean|eu4.Textures Make the atlases and the reflection.
---@field tuning? eu4.Tuning Changes to `eu4.tuning`.

---Any setting that is a path or a table may also be a step that gives the value.
---@class eu4.Settings: eu4.Options
---@field name string The mod's name in the launcher.
---@field version? string The version of your mod, which the launcher shows.
---@field seed? integer Another seed gives other made-up groups, countries and names.
---@field lock? boolean With `false`, no lock keeps the IDs, the groups, the owners and the names of a painted picture.
---@field provinces? string|Step A painted picture; or a step that gives an Image, or Labels that are IDs.
---@field heights? string|Step A grey picture; or a step that gives Heights in metres.
---@field sea_level? number The lowest grey level in the picture that is land.
---@field water? string|Step A picture that is white over water, or a Mask.
---@field lakes? string|Step A picture that is white over lakes, or a Mask.
---@field wasteland? string|Step A picture that is white over wasteland, or a Mask.
---@field wasteland_level? number Land mostly at or above this grey is wasteland.
---@field kinds? table<integer, eu4.Kind>|Step Says whether some provinces are land, wasteland, sea or lake, by ID.
---The settings of the generated climate, such as the latitudes of the map's edges.
---@field climate? eu4.WeatherOptions|Step
---@field rivers? string|Step Lines in an SVG, GeoJSON or shapefile, or Shapes.
---@field river_catchment? integer How many pixels of land must drain into a river for it to be drawn.
---@field terrain? string|Step A picture in `terrain_colors`; or Labels for `terrain_names`.
---@field terrain_colors? table<string, string|integer[]> The colour of each category in that picture.
---@field terrain_names? string[]|Step The category of each label.
---@field natural_terrain? Step Gives `{ natural, farmed }` as in `eu4.TerrainOptions`: the ground where `terrain` is blank.
---@field adjacencies? eu4.Adjacency[]|Step More rows, as `map:data("adjacencies")` gives them.
---@field ambient_objects? eu4.AmbientModel[]|Step Models and their places, as `map:data("ambient_objects")` gives them.
---@field groups? eu4.GroupOptions|Step How provinces are grouped into areas, regions and superregions.
---@field total_conversion? boolean With `false`, only `map/` and the descriptor are made.
---@field countries? integer|eu4.Country[]|Step How many to make up, or the countries.
---@field unsettled? number The share of the areas that nobody owns. By default 0.15 with made-up countries, and otherwise 0.
---@field development? table<integer, integer>|Step The development of some provinces, by ID.
---@field places? string A spreadsheet that sets the values of provinces and areas. See docs/reference/places.md.
---@field encoding? string The encoding of that file, such as `"windows-1250"`, if it is not Unicode.
---@field province_names? table<integer, string>|Step The names of some provinces, by ID.
---@field names? table<string, string>|Step Other texts, by localisation key.

local LIMITS = {
  seed = { least = 0, most = (1 << 32) - 1 },
  river_catchment = { least = 100, most = 10000000 },
  countries = { least = 0 },
  unsettled = { least = 0, most = 1 },
}

---Declares the steps of a mod, and returns them by their short names. The step `files` depends on
---all the steps that write the mod.
---@param given eu4.Settings
---@return table<string, Step>
function eu4.mod(given)
  settings.check("eu4.mod", given, "eu4.Settings")
  settings.check_limits(given, settings.merge(LIMITS, writer.limits))
  local shared = { name = "eu4.tuning", changes = eu4.tuning }
  local tuning = mod.tuned(tables, shared, { name = "tuning", changes = given.tuning })
  local build = mod.begin(settings.merge({ prefix = "eu4" }, given), given.seed)
  if given.provinces and given.total_conversion ~= false then
    -- A new world shares no map file with its base, so only the check and the preview read the
    -- base.
    build.layout.base = nil
  end
  return writer.declare(build, painted.declare(build, given), given, tuning)
end

return eu4
