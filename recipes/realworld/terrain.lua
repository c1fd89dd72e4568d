-- Heights, and terrain types from climate and relief.

local heights = require("heights")
local labels = require("labels")
local routes = require("realworld.routes")
local shapes = require("shapes")

---@class realworld.TerrainType
---@field name string The name of the terrain type.
---@field color string Its colour in the terrain picture.
---@field group? string The earlier type that it is a kind of.

---@type realworld.TerrainType[]
local TYPES = {
  { name = "Water", color = "8CC8FA" },
  { name = "Forest", color = "53CA4C" },
  { name = "Grassland", color = "9FD549" },
  { name = "Woodland", color = "84B84B" },
  { name = "Rainforest", color = "178935" },
  { name = "Tropical Rainforest", color = "389E54", group = "Rainforest" },
  { name = "Savanna", color = "C6CF5D", group = "Grassland" },
  { name = "Tropical Woodland", color = "9BBC64", group = "Woodland" },
  { name = "Semi-Arid", color = "E9CF70", group = "Grassland" },
  { name = "Montane Forest", color = "33784A", group = "Forest" },
  { name = "Montane Grassland", color = "80A770", group = "Grassland" },
  { name = "Subtropical Forest", color = "47A547", group = "Forest" },
  { name = "Taiga", color = "389E61" },
  { name = "Tundra", color = "CCCABF" },
  { name = "Desert", color = "E3B34F" },
  { name = "Swamp", color = "07F9B2" },
  { name = "Ice sheet", color = "E6EFE7" },
}

-- The Köppen climates, in the order of the grey levels of climate.png, from 1.
local CLIMATES = "Af Am As Aw BSh BSk BWh BWk Cfa Cfb Cfc Csa Csb Csc Cwa Cwb Cwc "
  .. "Dfa Dfb Dfc Dfd Dsa Dsb Dsc Dsd Dwa Dwb Dwc Dwd EF ET"

-- A later rule overrides an earlier one. `above` is in metres, and `steeper` in metres per
-- kilometre.
local RULES = {
  { "Tropical Rainforest", "Af Am" },
  { "Savanna", "As Aw" },
  { "Tropical Woodland", "Cwa Cwb" },
  { "Semi-Arid", "BSh" },
  { "Grassland", "BSk Dfa" },
  { "Desert", "BWh BWk" },
  { "Subtropical Forest", "Cfa" },
  { "Forest", "Cfb Cfc Dfb Dwb" },
  { "Woodland", "Csa Csb Csc Dsa Dsb Dwa" },
  { "Taiga", "Dfc Dfd Dsc Dsd Dwc Dwd" },
  { "Montane Grassland", "Cwc" },
  { "Tundra", "ET" },
  { "Tropical Woodland", "As Aw", steeper = 14 },
  { "Rainforest", "Cfb Cfc", steeper = 22 },
  { "Montane Forest", "Af Am As Aw Cfa Cfb Cfc Csb Csc Cwa Cwb Dfb Dfc Dsb Dsc Dwb Dwc", above = 1700 },
  { "Montane Grassland", "BSh BSk Cfc Csc Cwb Dfc Dsb Dsc Dwc ET", above = 3000 },
  { "Tundra", "ET", above = 5100 },
  { "Ice sheet", "EF" },
}

-- In metres per kilometre.
local STEEPEST_PLAIN = 6

local KM_A_DEGREE = 111.2

local LABEL = {}
for label, kind in ipairs(TYPES) do
  LABEL[kind.name] = label
end

local terrain = { types = TYPES }

---@return Heights
local function elevation()
  return heights.load(here("data/heights.png"), { scale = 10, offset = -11000 })
end

---Makes an irregular blot of about this radius. Its shape depends on its position.
---@param lon number
---@param lat number
---@param radius number In degrees of latitude.
---@return Shape
local function blot(lon, lat, radius)
  local ring, phase = {}, lon * 7 + lat * 13
  for corner = 1, 36 do
    local angle = math.rad(corner * 10)
    local waves = 0.3 * math.sin(2 * angle + phase) + 0.25 * math.sin(3 * angle + 2 * phase)
    local reach = radius * (0.85 + waves + 0.15 * math.sin(7 * angle + 3 * phase))
    ring[corner] = { lon + reach * math.cos(angle) / math.cos(math.rad(lat)), lat + reach * math.sin(angle) }
  end
  return { kind = "area", parts = { ring } }
end

---Draws the steppes and wetlands that climate alone does not predict, as blots along their routes.
---@param width integer
---@param height integer
---@return Labels
local function landscapes(width, height)
  local all = routes.load(here("data/landscapes.csv"), { terrain = "text", radius_km = "number" })
  local blots, label_of = {}, {}
  for number = 1, all.count do
    local landscape = all:get(number)
    local route, radius = landscape.parts[1], landscape.properties.radius_km
    local label = LABEL[landscape.properties.terrain]
    assert(label and radius >= 10, "each row of landscapes.csv needs a known terrain and a radius of 10 km or more")
    for index, from in ipairs(route) do
      local to = route[index + 1] or from
      local count = shapes.distance(from, to) // (1.2 * radius) + 1
      for share = 0, 1 - 0.5 / count, 1 / count do
        local lon, lat = from.lon + (to.lon - from.lon) * share, from.lat + (to.lat - from.lat) * share
        blots[#blots + 1] = blot(lon, lat, radius / KM_A_DEGREE)
        label_of[#blots] = label
      end
    end
  end
  return shapes.new(blots):rasterize(width, height):replace(label_of)
end

---The terrain that each pixel would have if it were land, at the size of the data.
---@param ground Heights
---@return Labels
local function biomes(ground)
  local width, height = ground.width, ground.height
  local climate, slope = labels.load(here("data/climate.png")), ground:slope()
  local level_of, count = {}, 0
  for code in CLIMATES:gmatch("%S+") do
    count = count + 1
    level_of[code] = count
  end

  local map = labels.new(width, height)
  for _, rule in ipairs(RULES) do
    local levels = {}
    for code in rule[2]:gmatch("%S+") do
      levels[#levels + 1] = level_of[code]
    end
    local area = climate:select(levels)
    area = rule.above and area:intersect(ground:above(rule.above)) or area
    area = rule.steeper and area:intersect(slope:above(rule.steeper)) or area
    map = map:paint(area, LABEL[rule[1]])
  end
  return map
    :overlay(landscapes(width, height):paint(slope:above(STEEPEST_PLAIN), 0))
    :paint(shapes.load(here("data/glaciers.shapes")):fill(width, height), LABEL["Ice sheet"])
    :smooth(width, height, 3.5)
end

---@param map Labels
---@param land Mask
local function on_land(map, land)
  return map:smooth(land.width, land.height, 2):paint(land:invert(), LABEL["Water"])
end

---@param ground Heights
---@param land Mask
---@param level? number The sea level.
local function clamped(ground, land, level)
  local width = math.min(land.width, 4096)
  return ground:resize(width, width // 2):scale(1, -(level or 0)):clamp_to(land)
end

---Declares the steps that do not depend on the frame: the heights, and the terrain as if all were
---land.
---@return Step, Step
function terrain.sources()
  local ground = step("earth.elevation", elevation)
  return ground, step("earth.biomes", { ground }, biomes)
end

---@param earth table
---@param shared realworld.Shared
function terrain.declare(earth, shared)
  earth.terrain = step("earth.terrain", { shared.biomes, earth.land_mask }, on_land)
  earth.heights = step("earth.heights", { shared.elevation, earth.land_mask, (shared.flood or {}).level }, clamped)
end

return terrain
