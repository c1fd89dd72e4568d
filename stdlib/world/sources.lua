-- Turns what a user gives in place of a stage (a file, a function or a step) into the stage's value.
local core = require "world.core"
local heights = require "heights"
local image = require "image"
local labels = require "labels"
local places = require "world.places"
local settings = require "settings"
local shapes = require "shapes"
local tables = require "tables"

local sources = {}

local SHAPE_FILES = { svg = true, geojson = true, json = true, shp = true, shapes = true }
-- A painted colour may be this far from the one that is named, in each of red, green and blue.
local TOLERANCE = 24
local WHITE, DEEPEST = 255, 5000

local function ending(path)
  return (path:match("%.(%w+)$") or ""):lower()
end

local function is(value, type_name)
  return settings.type_name(value) == type_name
end

---Loads a file as shapes or a picture. Any other value is returned as it is.
---@return any
local function loaded(given)
  if type(given) ~= "string" then
    return given
  end
  return SHAPE_FILES[ending(given)] and shapes.load(given) or image.load(given)
end

---@return any never
local function refuse(what, wanted)
  local message = ("`%s` of the world was given something else than %s"):format(what, wanted)
  return settings.fail(message, "see docs/reference/world.md", { path = { what } })
end

---Polygons whose corners are pixels.
---@return Shapes
function sources.polygons(polygons, frame)
  local list = {}
  for number, polygon in ipairs(polygons) do
    local ring = {}
    for corner, point in ipairs(type(polygon) == "table" and polygon or {}) do
      local x, y = type(point) == "table" and (point.x or point[1]), type(point) == "table" and (point.y or point[2])
      if type(x) ~= "number" or type(y) ~= "number" or x < 0 or y < 0 or x > frame.width or y > frame.height then
        local message = ("corner %d of polygon %d is not a pixel of the map"):format(corner, number)
        local remedy = ("write it as { x, y }, from { 0, 0 } to { %d, %d }"):format(frame.width, frame.height)
        settings.fail(message, remedy, { path = { "polygons", number, corner } })
      end
      ring[corner] = { x / frame.width * 360 - 180, 90 - y / frame.height * 180 }
    end
    if #ring < 3 then
      local message = ("polygon %d has fewer than 3 corners"):format(number)
      settings.fail(message, "write it as { { x, y }, { x, y }, … }", { path = { "polygons", number } })
    end
    list[number] = { kind = "area", parts = { ring } }
  end
  return shapes.new(list)
end

---Makes a mask from a picture's land (or its water, with `is_water`), from the inside of shapes, or
---from a mask.
---@return Mask
function sources.mask(what, given, frame, is_water)
  local value = type(given) == "string" and ending(given) == "svg" and shapes.load_land(given) or loaded(given)
  if is(value, "Shapes") then
    return value:fill(frame.width, frame.height, "flat")
  elseif is(value, "Image") then
    value = value:two_tone(is_water and "water" or "land")
    -- Enlarge before thresholding, to keep the detail that soft edges hold about the coast.
    return (value.width < frame.width and value:resize(frame.width, frame.height) or value):threshold(WHITE // 2)
  end
  return is(value, "Mask") and value or refuse(what, "a picture, shapes or a Mask")
end

---Loads a grey picture as 0 to 255, or a GeoTIFF file or `Heights` unchanged. Also returns whether
---it was a grey picture.
---@return Heights, boolean
function sources.field(what, given)
  if type(given) ~= "string" then
    return is(given, "Heights") and given or refuse(what, "a grey picture or Heights"), false
  elseif ending(given):match("^tiff?$") then
    return heights.load(given), false
  end
  local field = heights.load(given)
  return select(2, field:range()) > WHITE and field:scale(WHITE / 65535) or field, true
end

---Loads heights in metres. In a grey picture, `sea_level` is the darkest land and white is `peaks`.
---@return Heights
function sources.metres(given, sea_level, peaks)
  local field, is_grey = sources.field("heights", given)
  if not is_grey then
    return field
  end
  local factor = math.min(peaks / (WHITE + 0.5 - sea_level), DEEPEST)
  return field:scale(factor, (0.5 - sea_level) * factor)
end

---@return Shapes
function sources.lines(given)
  local value = loaded(given)
  return is(value, "Shapes") and value or refuse("rivers", "lines in an SVG, GeoJSON or shapefile, or Shapes")
end

---Label n for shape n, or for the pixels of `colors[n]`. Without `colors`, each flat colour is a label.
---@param colors? table<integer, string|integer[]>
---@return Labels
function sources.labels(what, given, frame, colors)
  local value = loaded(given)
  if is(value, "Shapes") then
    return value:rasterize(frame.width, frame.height, "flat")
  elseif not is(value, "Image") then
    return is(value, "Labels") and value or refuse(what, "a picture, shapes or Labels")
  elseif not colors then
    return what == "provinces" and core.outlined(value) or core.painted(value)
  elseif not next(colors) then
    local message = ("the picture for `%s` of the world needs colours to look for"):format(what)
    settings.fail(message, "see docs/reference/world.md")
  end
  local map = labels.new(value.width, value.height)
  -- The nearest colour wins, since each round paints over the looser one before it.
  for _, tolerance in ipairs { TOLERANCE, TOLERANCE // 4, 0 } do
    for label, color in pairs(colors) do
      local area = value:select(color, tolerance)
      if tolerance == TOLERANCE and area:count() == 0 then
        local name = type(color) == "table" and table.concat(color, ", ") or color
        local message = ("the picture for `%s` has no pixel of the colour %s"):format(what, name)
        log.warning { code = "WORLD_COLOR_MISSING", message = message, remedy = "paint it, or correct the colour" }
      end
      map = map:paint(area, label)
    end
  end
  return map
end

local ROWS = {
  countries = "world.CountrySettings", districts = "world.District",
  cities = "world.CityRow", waters = "world.WaterRow", towns = "world.TownRow",
}

---Refuses a city or a water that cannot be placed.
function sources.check_places(what, rows)
  for number, row in ipairs(rows) do
    local fault, remedy
    if not (row.lon and row.lat or row.x and row.y) then
      fault, remedy = "has no place", "give it `lon` and `lat`, or the pixel's `x` and `y`"
    elseif type(row.lat) == "number" and math.abs(row.lat) > 90 then
      fault, remedy = "is at latitude " .. row.lat, "write degrees; `lat` runs from -90 to 90"
    elseif type(row.population) == "number" and row.population < 0 then
      fault, remedy = "has a population of " .. row.population, "use 0 or more"
    end
    if fault then
      settings.fail(("`%s` %s"):format(row.name, fault), remedy, row.source or { path = { what, number } })
    end
  end
end

---A list, or the rows of a table, with the fields that `what` has.
---@param what "countries"|"districts"|"cities"|"waters"|"towns"
---@return table[]
function sources.rows(what, given, encoding)
  local rows, lines = given, {}
  if type(given) == "string" then
    local columns = {}
    for name, field_type in pairs(settings.fields(ROWS[what])) do
      local kind = (field_type:find "%?$" and "optional " or "") .. (field_type:find "^number" and "number" or "text")
      columns[name] = field_type:find "^boolean" and "flag" or kind
    end
    rows, lines = tables.load(given, columns, { encoding = encoding })
    if what == "countries" then
      core.check_countries(places.identities(rows), given, lines)
    end
    for number, row in ipairs(rows) do
      if row.name and row.name:find "[\0-\31]" then
        local source = { file = given, line = lines[number] }
        settings.fail("a name cannot hold a line break or a tab", "write the name on one line", source)
      end
    end
  else
    settings.check("the world", { [what] = rows }, { [what] = ROWS[what] .. "[]" })
  end
  for number, row in ipairs(type(given) == "string" and what ~= "districts" and rows or {}) do
    row.source = { file = given, line = lines[number] }
  end
  if what == "cities" or what == "waters" or what == "towns" then
    sources.check_places(what, rows)
  end
  return rows
end

return sources
