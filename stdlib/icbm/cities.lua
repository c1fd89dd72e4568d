-- The city list: thinned as the game would thin it, and moved off the water.
local core = require "icbm.core"
local output = require "icbm.output"
local settings = require "settings"
local sources = require "icbm.sources"
local stock = require "icbm.stock"
local tables = require "tables"

local cities = {}

---@class icbm.Cities
---Rows of `name`, `population`, `lon`, `lat` and perhaps `images`. A path names a CSV file with those columns, or a
---list in the game's format. Without it the cities are the game's.
---@field list? string|icbm.City[]|Step
---@field encoding? string The encoding of a CSV file that is not Unicode, such as `"windows-1250"`.
---@field max_per_player? integer The most cities that a faction keeps. The smaller of its two closest is dropped until it fits.
---@field renames? table<string, string> Other names to show for some cities.

---Whether a city list is in the game's format: it has a line `Absolute`, or angles such as `;51 30 00 N;`.
---@param path string
---@return boolean
local function is_game_format(path)
  local content = "\n" .. fs.read(path):gsub("[\0\128-\255]", ""):lower() .. "\n"
  local heading, angle = '[\r\n][ \t"]*absolute[ \t";,]*[\r\n/]', ";%s*%d+ +%d+ +[%d.]+ *[ns]%s*;"
  return (content:find(heading) or content:find(angle)) ~= nil
end

---@param path string
---@param encoding string?
---@return icbm.City[]
local function read(path, encoding)
  local lines, seen = {}, {}
  local rows
  if is_game_format(path) then
    if encoding then
      settings.fail("`encoding` does not apply to a list in the game's format", "save the list as UTF-8")
    end
    rows = core.load_cities(path)
  else
    local columns = { name = "text", population = "number", lon = "number", lat = "number", images = "optional text" }
    rows, lines = tables.load(path, columns, { encoding = encoding })
  end
  for number, row in ipairs(rows) do
    local source = { file = path, line = lines[number] }
    if seen[row.name] then
      local message = ("two cities are named `%s`"):format(row.name)
      sources.fail_at(source, message, "rename one; `renames` can show it as before")
    elseif math.abs(row.lat) > 90 or math.abs(row.lon) > 360 then
      local message = ("`%s` is at longitude %s, latitude %s: off the globe"):format(row.name, row.lon, row.lat)
      sources.fail_at(source, message, "write degrees; `lat` runs from -90 to 90")
    end
    seen[row.name] = true
  end
  if #rows == 0 then
    sources.fail_at({ file = path }, "the list has no city", "add a row for each")
  end
  return rows
end

---Writes the list and the relocations, and returns the cities where they will stand.
---@param given { list: icbm.City[], limit?: integer, folder: string }
---@param land icbm.Outlines?
---@param territory icbm.Territory?
---@param assignment table
---@return icbm.City[]
local function place(given, land, territory, assignment)
  local rows, list, moved, stranded = {}, given.list, {}, {}
  for _, row in ipairs(list) do
    rows[row.name] = row
  end
  if territory and given.limit then
    list = core.thin_cities(list, territory, assignment.owners, given.limit)
  end
  if land then
    moved, stranded = core.relocate_cities(list, land, territory)
  end
  local fate, listed, placed = {}, {}, {}
  for _, city in ipairs(moved) do
    fate[city.name] = city
  end
  for _, city in ipairs(stranded) do
    fate[city.name] = false
  end
  for _, city in ipairs(list) do
    if fate[city.name] ~= false then
      listed[#listed + 1], placed[#placed + 1] = city, settings.merge(rows[city.name], fate[city.name])
    end
  end
  output.write(given.folder .. "/cities.csv", core.city_list(listed))
  output.write(given.folder .. "/cities.reloc.txt", core.relocation_file(moved))
  return placed
end

---@param build icbm.Build
---@param given icbm.Cities
function cities.declare(build, given)
  local folder, files = build.folder, stock.keywords.Cities
  if given.list then
    local list = type(given.list) == "string" and build:step("cities.rows", { given.list, given.encoding }, read)
      or given.list
    local options = { list = list, limit = given.max_per_player, folder = folder }
    build.cities = build:writer("cities", { options, build.outlines.land, build.territory, build.assignment }, place)
    build.work.products["city-models"] = true
    files = {
      ModelsPath = { folder .. "/CityModels" },
      FromFile = folder .. "/cities.csv",
      relocate = folder .. "/cities.reloc.txt",
    }
  end
  build.keywords.Cities = settings.merge(files, { MaxPerPlayer = given.max_per_player, rename = given.renames })
end

return cities
