-- The city list: thinned as the game would thin it, and moved off the water.
local building = require "icbm.build"
local core = require "icbm.core"
local mod = require "mod"
local settings = require "settings"
local sources = require "icbm.sources"
local stock = require "icbm.stock"
local tables = require "tables"

local cities = {}

---@class icbm.Cities
---Rows of `name`, `population`, `lon`, `lat` and perhaps `images`. A path names a table with those columns, or a
---list in the game's format. Without it the cities are the game's.
---@field list? string|icbm.City[]|Step
---@field encoding? string The encoding of a CSV file that is not Unicode, such as `"windows-1250"`.
---@field max_per_player? integer The most cities that a faction keeps. The smaller of its two closest is dropped until it fits.
---@field renames? table<string, string> Other names to show for some cities.
---@field models? boolean Has the game's Cheats build make a 3D model of each city, in one more run. By default, only if `adopted` has some already.

-- A move of this many kilometres is a warning, and this many moves are reported one by one.
local FAR_KM, MOST_REPORTED = 25, 20
-- The radius of the game's globe.
local RADIUS_KM = 20480 / math.pi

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
  if not tables.is_workbook(path) and is_game_format(path) then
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
    seen[row.name], row.source = true, source
  end
  if #rows == 0 then
    sources.fail_at({ file = path }, "the list has no city", "add a row for each")
  end
  return rows
end

---@param from icbm.City
---@param to icbm.City
---@return number
local function km_between(from, to)
  local a, b = math.rad(from.lat), math.rad(to.lat)
  local cosine = math.sin(a) * math.sin(b) + math.cos(a) * math.cos(b) * math.cos(math.rad(from.lon - to.lon))
  return RADIUS_KM * math.acos(math.min(cosine, 1))
end

---Writes a table of the cities that were moved or left out, and reports those whose rows a user can edit.
---@param layout mod.Layout
---@param path string
---@param list icbm.City[] The cities as they were given.
---@param fate table<string, icbm.City|false> By name: a city's new place, or `false` if it has none.
---@param is_kept table<string, boolean> By name: whether `max_per_player` leaves it.
---@param least_km number Shorter moves are only in the table.
local function report_changes(layout, path, list, fate, is_kept, least_km)
  local changes, moves = {}, {}
  for _, city in ipairs(list) do
    local new, source = fate[city.name], city.source or {}
    local change = { name = city.name, file = source.file, line = source.line, lon = city.lon, lat = city.lat }
    local place = settings.merge(source, { lon = city.lon, lat = city.lat })
    if new then
      change.change, change.km = "moved", math.ceil(km_between(city, new))
      change.new_lon, change.new_lat = new.lon, new.lat
      moves[#moves + 1] = city.source and change.km >= least_km and { change = change, place = place } or nil
    elseif new == false then
      change.change = "left out: no land near"
      log.warning(settings.merge(place, {
        code = "ICBM_CITY_ON_WATER",
        message = ("`%s` is left out, since its region has no land within 400 km"):format(city.name),
        remedy = "correct its `lon` and `lat`, or take it off the list",
      }))
    elseif not is_kept[city.name] then
      change.change = "left out: over max_per_player"
    end
    changes[#changes + 1] = change.change and change or nil
  end
  local columns = { "name", "change", "km", "file", "line", "lon", "lat", "new_lon", "new_lat" }
  mod.write(layout, path, tables.csv(changes, columns))

  table.sort(moves, function(a, b) return a.change.km > b.change.km end)
  for nth = 1, math.min(#moves, MOST_REPORTED) do
    local change = moves[nth].change
    local message = ("`%s` was moved %d km onto land, to longitude %.2f, latitude %.2f")
      :format(change.name, change.km, change.new_lon, change.new_lat)
    if nth == MOST_REPORTED and #moves > nth then
      message = ("%s; `%s` lists %d more"):format(message, path, #moves - nth)
    end
    local report = change.km >= FAR_KM and log.warning or log.info
    report(settings.merge(moves[nth].place, {
      code = "ICBM_CITY_MOVED",
      message = message,
      remedy = "correct its `lon` and `lat`, unless the new place suits you",
    }))
  end
end

---Writes the list and the relocations, and returns the cities where they will stand.
---@param layout mod.Layout
---@param given { list: icbm.City[], limit?: integer, folder: string, is_from_file: boolean }
---@param land icbm.Outlines?
---@param territory icbm.Territory?
---@param assignment icbm.Assignment
---@return icbm.City[]
local function place(layout, given, land, territory, assignment)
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
  local fate, is_kept, listed, placed = {}, {}, {}, {}
  for _, city in ipairs(moved) do
    fate[city.name] = city
  end
  for _, city in ipairs(stranded) do
    fate[city.name] = false
  end
  for _, city in ipairs(list) do
    is_kept[city.name] = true
    if fate[city.name] ~= false then
      listed[#listed + 1], placed[#placed + 1] = city, settings.merge(rows[city.name], fate[city.name])
    end
  end
  mod.write(layout, given.folder .. "/cities.csv", core.city_list(listed))
  mod.write(layout, given.folder .. "/cities.reloc.txt", core.relocation_file(moved))
  -- A step's list comes from real data, where ports move by a cell or two of the mask as a matter of course.
  local cell_km = land and 2 * math.pi * RADIUS_KM / land.width or 0
  local least_km = given.is_from_file and 0 or math.max(FAR_KM, 2 * cell_km)
  report_changes(layout, given.folder .. "/SRC/derived/city_changes.csv", given.list, fate, is_kept, least_km)
  return placed
end

---@param build icbm.Build
---@param given icbm.Cities
function cities.declare(build, given)
  local folder, files = build.folder, stock.keywords.Cities
  if given.list then
    local list = type(given.list) == "string" and build:step("cities.rows", { given.list, given.encoding }, read)
      or given.list
    local is_from_file = type(given.list) == "string"
    local options = { list = list, limit = given.max_per_player, folder = folder, is_from_file = is_from_file }
    build.cities = build:writer("cities", { options, build.outlines.land, build.territory, build.assignment }, place)
    local has_models = given.models
    if build.is_normal_route then
      if has_models then
        building.warn_of_route "models"
      end
      has_models = false
    elseif has_models == nil then
      has_models = fs.glob(("adopted/%s/city-models-*/record.json"):format(build.id))[1] ~= nil
    end
    build.work.products["city-models"] = has_models
    files = {
      ModelsPath = { has_models and folder .. "/CityModels" or stock.city_models },
      FromFile = folder .. "/cities.csv",
      relocate = folder .. "/cities.reloc.txt",
    }
  end
  build.keywords.Cities = settings.merge(files, { MaxPerPlayer = given.max_per_player, rename = given.renames })
end

return cities
