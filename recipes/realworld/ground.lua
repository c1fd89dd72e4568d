-- The land, heights, rivers, plants and waters of a frame of the Earth.

local core = require("world.core")
local crops = require("realworld.crops")
local heights = require("heights")
local image = require("image")
local labels = require("labels")
local routes = require("realworld.routes")
local sea_level = require("realworld.sea_level")
local shapes = require("shapes")
local tables = require("tables")
local terrain = require("realworld.terrain")
local world = require("world")

-- In pixels. A disc of this radius is just large enough for a province.
local ISLAND_RADIUS, CHANNEL_RADIUS, SMALLEST_LAKE, SMALLEST_SEA = 2.9, 1.3, 70, 600
-- Small islands are drawn only on a map with at least this many pixels to a degree.
local ISLAND_SCALE = 8
-- An island that is not listed needs this share of a province's pixels, or else this many square
-- kilometres.
local LEAST_ISLAND_SHARE, LEAST_ISLAND_AREA = 1 / 12, 150
-- On a map of the whole Earth, an island under this share of the map loses this many pixels beside the seam.
local SEAM_ISLAND, SEAM_STRIP = 1 / 2000, 2
-- Armies cross these on foot.
local CANALS = { Suez = true, Panama = true }
-- Natural Earth ranks rivers by size, with 0 the largest. This is the last rank drawn at 16 pixels
-- to a degree.
local LAST_RANK = 7
-- From space, forest is darker than this mean of red, green and blue, and fields are lighter.
local FOREST_GREY = 37
-- In the Köppen zones BSk, Csa, Dsa and Dsb, ground that is lighter than this is steppe.
local DRY_ZONES, STEPPE_GREY = { 6, 12, 22, 23 }, 66
-- A sea's place that is off the map by up to this many degrees names the water at the edge.
local SEA_REACH = 6

local BIOMES = {
  forest = { "Forest", "Rainforest", "Subtropical Forest", "Montane Forest" },
  grassland = { "Grassland" },
  woodland = { "Woodland", "Tropical Woodland" },
  jungle = { "Tropical Rainforest" },
  savanna = { "Savanna" },
  steppe = { "Semi-Arid", "Montane Grassland" },
  taiga = { "Taiga" },
  tundra = { "Tundra" },
  desert = { "Desert" },
  marsh = { "Swamp" },
  ice = { "Ice sheet" },
}

local ground = {}

local function projected(frame, name)
  return world.project(frame, shapes.load(here("data/" .. name .. ".shapes")))
end

---The pixels of a map that are inside outlines on the globe.
---@param frame world.Frame
---@param outlines Shapes
---@return Mask
function ground.fill(frame, outlines)
  return world.project(frame, outlines):fill(frame.width, frame.height, "flat")
end

---A disc of `radius` pixels round each place, with the `code` of its `province`. A map that is too
---coarse for islands has none.
---@param frame world.Frame
---@param places table[]
---@param radius? number
---@return Shapes
function ground.discs(frame, places, radius)
  local list, across = {}, (radius or ISLAND_RADIUS) / crops.scale(frame)
  for _, place in ipairs(crops.scale(frame) >= ISLAND_SCALE and places or {}) do
    local _, row = crops.pixel(frame, place)
    local _, above = crops.pixel(frame, { lon = place.lon, lat = place.lat + 10 * across })
    local ring, down = {}, row and above and row > above and across * across * 10 * crops.scale(frame) / (row - above)
    for corner = 1, 12 do
      local angle = math.rad(corner * 30)
      ring[corner] = { place.lon + across * math.cos(angle), place.lat + 1.1 * (down or across) * math.sin(angle) }
    end
    list[#list + 1] = row and { kind = "area", parts = { ring }, properties = { code = place.province } } or nil
  end
  return shapes.new(list)
end

---The rows of islands.csv.
---@param path string
---@return table[]
function ground.islands(path)
  return (tables.load(path, { lon = "number", lat = "number", province = "optional text" }))
end

---Heights above today's sea. A map that is finer than the data gets made-up detail.
---@param frame world.Frame
---@param globe Heights
---@param finer? string A GeoTIFF of the frame's part of the globe.
---@return Heights
function ground.metres(frame, globe, finer)
  globe = finer and heights.load(finer, { fit = "place" }) or globe
  local field, cell = world.project(frame, globe), crops.scale(frame) * 360 / globe.width
  return cell >= 2 and core.add_detail(frame, field, cell) or field
end

---The land with its islands kept off the seam, where they would show a cliff.
---@param dry Mask
local function off_the_seam(dry)
  local half, edge = 180 - SEAM_STRIP * 360 / dry.width, {}
  for number, side in ipairs({ -1, 1 }) do
    local ring = { { side * 180, -90 }, { side * half, -90 }, { side * half, 90 }, { side * 180, 90 } }
    edge[number] = { kind = "area", parts = { ring } }
  end
  local islands = dry:subtract(dry:without_specks(SEAM_ISLAND * dry.width * dry.height, "cylinder"))
  return dry:subtract(islands:intersect(shapes.new(edge):fill(dry.width, dry.height, "flat")))
end

---@param frame world.Frame
---@param data { islands: string, passages: string, land_pixels: number, year: integer }
---@param footholds Mask Land that small countries need for a province.
---@param flood? { metres: Heights, reach: Mask, level: number }
---@return Mask
function ground.land(frame, data, footholds, flood)
  local width, height = assert(frame.width), assert(frame.height)
  local passages, open = routes.load(data.passages, { name = "text" }), {}
  for number, passage in ipairs(passages:properties()) do
    open[#open + 1] = not CANALS[passage.name] and number or nil
  end
  local channels = world.project(frame, passages:select(open)):stroke(width, height, CHANNEL_RADIUS, "flat")
  local all, filled = projected(frame, "lakes"), {}
  for number, lake in ipairs(all:properties()) do
    filled[#filled + 1] = (lake.since or data.year) <= data.year and number or nil
  end
  local lakes = all:select(filled):fill(width, height, "flat"):without_specks(SMALLEST_LAKE, "flat")
  local least_island = math.min(LEAST_ISLAND_SHARE * data.land_pixels, LEAST_ISLAND_AREA / crops.km_a_pixel(frame) ^ 2)
  local dry = projected(frame, "land"):fill(width, height, "flat"):without_specks(least_island, "flat")
  dry = dry:union(ground.fill(frame, ground.discs(frame, ground.islands(data.islands)))):union(footholds)
  dry = dry:subtract(channels)
  if flood then
    dry = sea_level.land(dry, flood.metres, world.project(frame, flood.reach), flood.level)
  end
  dry = frame.east - frame.west >= 360 and off_the_seam(dry) or dry
  -- Inlets that the map is too coarse to join to the sea, and scraps of sea at its edges, are filled.
  local least = math.min(SMALLEST_SEA, width * height / 3000)
  return dry:invert():without_specks(least, "flat"):invert():subtract(lakes)
end

---@param frame world.Frame
---@return Shapes
function ground.rivers(frame)
  local all, last = projected(frame, "rivers"), LAST_RANK + math.log(crops.scale(frame) / 16, 2) * 1.5
  local kept, flows = {}, {}
  for number, river in ipairs(all:properties()) do
    if river.rank <= last + 0.5 then
      kept[#kept + 1], flows[#flows + 1] = number, math.exp(0.55 * math.max(last - river.rank, 0))
    end
  end
  return all:select(kept):with_property("flow", flows)
end

---The world's biomes on the globe. Where the climate suits forest, it stands only where it is seen
---from space.
---@param map Labels The terrain types.
---@return Labels
function ground.biomes(map)
  local label_of, changes = {}, {}
  for label, biome in ipairs(world.biomes) do
    label_of[biome] = label
    for _, name in ipairs(BIOMES[biome]) do
      label_of[name] = label
    end
  end
  for label, kind in ipairs(terrain.types) do
    changes[label] = label_of[kind.name]
  end
  map = map:replace(changes, 0)
  local photo = image.load(here("data/surface.jpg")):resize(map.width, map.height)
  -- Water is dark too, so the shores take after the land behind them.
  local inland = shapes.load(here("data/land.shapes")):fill(map.width, map.height):shrink(1)
  local tones = photo:threshold(FOREST_GREY):labels():replace({ [0] = 2 }):paint(inland:invert(), 0)
  local is_light = tones:spread(60):smooth(map.width, map.height, 1.5):select({ 1 })
  local is_dry = labels.load(here("data/climate.png")):select(DRY_ZONES):intersect(photo:threshold(STEPPE_GREY))
  return map
    :paint(map:select({ label_of.forest, label_of.woodland }):intersect(is_light), label_of.grassland)
    :paint(map:select({ label_of.grassland, label_of.woodland }):intersect(is_dry), label_of.steppe)
    :paint(map:select({ label_of.woodland }):intersect(photo:threshold(FOREST_GREY - 6):invert()), label_of.forest)
end

---@param frame world.Frame
---@return Labels
function ground.landforms(frame)
  return world.project(frame, labels.load(here("data/landforms.png")))
end

---The nearest place on the map to one that is on it or just off it.
local function drawn_in(frame, place)
  local middle, margin = (frame.west + frame.east) / 2, 12 / crops.scale(frame)
  local lon = (place.lon - middle + 180) % 360 - 180 + middle
  local near = {
    lon = math.min(math.max(lon, frame.west + margin), frame.east - margin),
    lat = math.min(math.max(place.lat, frame.south + margin), frame.north - margin),
  }
  local is_near = math.abs(near.lon - lon) + math.abs(near.lat - place.lat) < SEA_REACH
  near.lon = (near.lon + 180) % 360 - 180
  return is_near and near or nil
end

---@param frame world.Frame
---@return world.WaterRow[]
function ground.waters(frame)
  local list, lakes = {}, shapes.load(here("data/lakes.shapes"))
  for number, lake in ipairs(lakes:properties()) do
    local place = lake.name and lake.name ~= "" and not lake.name:find("%d") and lakes:inner_point(number)
    list[#list + 1] = place and { name = lake.name, lon = place.lon, lat = place.lat, lake = true } or nil
  end
  local seas = routes.load(here("data/seas.csv"), { name = "text", lake = "flag" })
  for number, sea in ipairs(seas:properties()) do
    for _, place in ipairs(seas:get(number).parts[1]) do
      local at = drawn_in(frame, place)
      -- The Caspian is a lake, unless the map's edge cuts it.
      if at then
        list[#list + 1] = { name = sea.name, lon = at.lon, lat = at.lat }
        list[#list + 1] = sea.lake and { name = sea.name, lon = at.lon, lat = at.lat, lake = true } or nil
      end
    end
  end
  return list
end

return ground
