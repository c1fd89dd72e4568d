-- Pictures of the Earth: a view from space, and a political map.

local image = require("image")
local shapes = require("shapes")
local view = require("view")

-- The colour of the sea at each depth in metres.
local SEA = {
  { at = -7000, color = "0A1F45" },
  { at = -4000, color = "10305F" },
  { at = -1500, color = "184578" },
  { at = -150, color = "215C8E" },
  { at = 0, color = "2E77A0" },
}
local ICE, NEUTRAL = "E4EDF3F0", "A8A49C"

-- A caption longer than this many letters is set on two lines.
local LONGEST_LINE = 11
-- A faction's name stands among the regions that are within this many kilometres of its richest.
local HOMELAND_KM = 4500

local pictures = {}

---@param ground Heights
---@param land Mask
---@param ships Mask
---@param submarines Mask
---@return Image
local function overview(ground, land, ships, submarines)
  local photo = image.load(here("data/surface.jpg")):resize(ground.width, ground.height):brighten(1.3)
  return photo:blend(ground:colorize(SEA), 0.8, land:invert()):paint(ships:subtract(submarines), ICE)
end

---@param picture Image
local function small(picture)
  return picture:resize(512, 256)
end

---@param earth table
function pictures.declare(earth)
  local needs = { earth.heights, earth.land_mask, earth.ship_mask, earth.submarine_mask }
  earth.overview = step("earth.overview", needs, overview)
  earth.overview_small = step("earth.overview_small", { earth.overview }, small)
end

---@param name string
---@return string
local function on_two_lines(name)
  local best
  for at in name:gmatch("()[ /%-]") do
    best = (not best or math.abs(at - #name / 2) < math.abs(best - #name / 2)) and at or best
  end
  if #name <= LONGEST_LINE or not best then
    return name
  end
  return name:sub(1, best):gsub(" $", "") .. "\n" .. name:sub(best + 1)
end

---The colour of each region's owner, by the region's number.
---@param regions realworld.Region[]
---@param factions realworld.Faction[]
local function owner_colors(regions, factions)
  local color_of, colors = {}, {}
  for _, faction in ipairs(factions) do
    color_of[faction.name] = faction.color
  end
  for number, region in ipairs(regions) do
    colors[number] = color_of[region.faction] or NEUTRAL
  end
  return colors
end

---Each faction's name, at the middle of its land.
---@param borders Shapes
---@param land Shapes
---@param regions realworld.Region[]
---@param factions realworld.Faction[]
---@return Caption[]
local function captions(borders, land, regions, factions)
  local map = borders:rasterize(360, 180):paint(land:fill(360, 180):invert(), 0)
  local list = {}
  for _, faction in ipairs(factions) do
    local owned, richest = {}, nil
    for number, region in ipairs(regions) do
      local is_richer = region.faction == faction.name and (region.gdp or 0) > (richest and regions[richest].gdp or 0)
      richest = is_richer and number or richest
    end
    local home = richest and borders:inner_point(richest)
    for number, region in ipairs(regions) do
      local place = region.faction == faction.name and borders:inner_point(number)
      owned[#owned + 1] = place and (not home or shapes.distance(home, place) < HOMELAND_KM) and number or nil
    end
    -- Longitudes are summed as directions, since a faction may lie across the date line.
    local east, greenwich, north, total = 0, 0, 0, 0
    for _, place in ipairs(map:select(owned):points():get(1).parts[1] or {}) do
      local lon, area = math.rad(place.lon), math.cos(math.rad(place.lat))
      east, greenwich = east + area * math.sin(lon), greenwich + area * math.cos(lon)
      north, total = north + area * place.lat, total + area
    end
    if total > 0 then
      local at = { lon = math.deg(math.atan(east, greenwich)), lat = north / total }
      list[#list + 1] = { text = on_two_lines(faction.name), at = at }
    end
  end
  return list
end

---@class realworld.Faction
---@field name string The name that players see.
---@field color string Its colour on the political map.

---@class realworld.PreviewSettings
---@field factions realworld.Faction[]|Step The factions, whose colours the map gets.
---@field regions? table[]|Step For each region a table with its `faction`; by default `earth.regions`.
---@field cities? realworld.City[]|Step By default `earth.cities`.
---@field width? integer By default 2560, or the Earth's width if that is less.

---Declares the steps that draw the political map, and returns the last, whose value is an `Image`.
---@param earth realworld.Earth
---@param settings realworld.PreviewSettings
---@return Step
function pictures.preview(earth, settings)
  local regions = settings.regions or earth.regions
  local layers = {
    land = earth.land_outlines,
    ice = earth.ice_outlines,
    regions = earth.borders,
    heights = earth.heights,
    colors = step("earth.owner_colors", { regions, settings.factions }, owner_colors),
    width = settings.width or math.min(earth.width, 2560),
  }
  local map = step("earth.political", { layers }, function(given)
    return view.political(given)
  end)
  local notes = {
    captions = step("earth.captions", { earth.borders, earth.land_outlines, regions, settings.factions }, captions),
    cities = settings.cities or earth.cities,
  }
  return step("earth.preview", { map, notes }, function(picture, given)
    return view.annotate(picture, given)
  end)
end

return pictures
