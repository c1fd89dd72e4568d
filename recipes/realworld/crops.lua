-- The part of the Earth that the setting `region` names, and where places lie on a map of it.

local settings = require("settings")
local shapes = require("shapes")
local tables = require("tables")
local world = require("world")

local CROPS = here("data/crops.csv")
-- The seam runs through the Bering Strait.
local WHOLE = { west = -169.25, east = 190.75, north = 75, south = -56 }
local WHOLE_WIDTH, WHOLE_HEIGHT = 5632, 2048
-- The size of a region's map, and what its sides are multiples of.
local PIXELS, UNIT = 2560 * 2048, 256
-- Miller's projection applies Mercator's formula to this share of the latitude.
local MILLER = 0.8
local KM_A_DEGREE = 111.2

local crops = {}

---The degrees at the edges of a region, or nothing for the whole world.
---@param region? string|world.Crop
---@return world.Crop?
function crops.find(region)
  if type(region) == "table" then
    settings.check("`region`", region, { west = "number", east = "number", north = "number", south = "number" })
    world.frame({ crop = region })
    return region
  elseif (region or "world") == "world" then
    return nil
  end
  local names = { "world" }
  local columns = { name = "text", west = "number", east = "number", north = "number", south = "number" }
  for _, row in ipairs((tables.load(CROPS, columns))) do
    names[#names + 1] = row.name
    if row.name == region then
      return { west = row.west, east = row.east, north = row.north, south = row.south }
    end
  end
  local culprit = { path = { "region" }, value = region }
  settings.fail(("the Earth has no region `%s`"):format(region), settings.suggest(tostring(region), names), culprit)
end

local function northing(lat)
  return math.deg(math.log(math.tan(math.pi / 4 + math.rad(lat) / 2)))
end

local function latitude(north)
  return math.deg(2 * math.atan(math.exp(math.rad(north)))) - 90
end

local function side(pixels)
  return math.max(math.floor(pixels / UNIT + 0.5), 1) * UNIT
end

---The size, crop and projection of a map of a region. The crop grows so that shapes keep their
---proportions. A side that is left out or 0 is chosen to suit.
---@param region string|world.Crop
---@param width? integer
---@param height? integer
---@return world.Settings
function crops.frame(region, width, height)
  local crop = crops.find(region)
  width, height = width ~= 0 and width or nil, height ~= 0 and height or nil
  if not crop then
    width = width or height and side(height * WHOLE_WIDTH / WHOLE_HEIGHT) or WHOLE_WIDTH
    height = height or side(width * WHOLE_HEIGHT / WHOLE_WIDTH)
    return { width = width, height = height, crop = WHOLE, projection = "miller" }
  end
  -- Miller's projection is stretched, so that shapes are true at the middle latitude.
  local middle = math.rad(crop.north + crop.south) / 2
  local stretch = math.cos(MILLER * middle) / math.cos(middle) / MILLER
  local top, bottom = northing(MILLER * crop.north), northing(MILLER * crop.south)
  local across, down = crop.east - crop.west, (top - bottom) * stretch
  width = width or side(height and height * across / down or math.sqrt(PIXELS * across / down))
  height = height or side(width * down / across)
  local degrees = math.max(across / width, down / height)
  local wider, taller = (math.min(degrees * width, 360) - across) / 2, (degrees * height - down) / 2 / stretch
  local function rounded(value)
    return math.floor(value * 1000 + 0.5) / 1000
  end
  local fitted = {
    west = rounded(crop.west - wider), east = rounded(crop.east + wider),
    north = rounded(math.min(latitude(top + taller) / MILLER, 90)),
    south = rounded(math.max(latitude(bottom - taller) / MILLER, -90)),
  }
  return { width = width, height = height, crop = fitted, projection = "miller" }
end

---How far east of the crop's west edge a longitude is.
local function eastward(crop, lon)
  return (lon - crop.west) % 360
end

---@param crop world.Crop
---@param place { lon: number, lat: number }
---@return boolean
function crops.holds(crop, place)
  return eastward(crop, place.lon) < crop.east - crop.west and place.lat > crop.south and place.lat < crop.north
end

---The pixels of a map of the globe that are in a crop.
---@param crop world.Crop|world.Frame
---@param width integer
---@param height integer
---@return Mask
function crops.mask(crop, width, height)
  local boxes = {}
  for _, turn in ipairs({ -360, 0, 360 }) do
    local west, east = math.max(crop.west + turn, -180), math.min(crop.east + turn, 180)
    local ring = { { west, crop.south }, { east, crop.south }, { east, crop.north }, { west, crop.north } }
    boxes[#boxes + 1] = west < east and { kind = "area", parts = { ring } } or nil
  end
  return shapes.new(boxes):fill(width, height)
end

---The pixel of a place, if it is on the map.
---@param frame world.Frame
---@param place { lon: number, lat: number }
---@return integer?, integer?
function crops.pixel(frame, place)
  if not crops.holds(frame --[[@as world.Crop]], place) then
    return nil
  end
  local share = ({ miller = MILLER, mercator = 1 })[frame.projection]
  local function down(lat)
    return share and northing(lat * share) or lat
  end
  local x = eastward(frame, place.lon) / (frame.east - frame.west) * frame.width
  local y = (down(frame.north) - down(place.lat)) / (down(frame.north) - down(frame.south)) * frame.height
  return math.min(math.floor(x), frame.width - 1), math.min(math.floor(y), frame.height - 1)
end

---The pixels to a degree of longitude.
---@param frame world.Frame
---@return number
function crops.scale(frame)
  return frame.width / (frame.east - frame.west)
end

---The width of a pixel at the map's middle latitude.
---@param frame world.Frame
---@return number
function crops.km_a_pixel(frame)
  return KM_A_DEGREE * math.cos(math.rad((frame.north + frame.south) / 2)) / crops.scale(frame)
end

return crops
