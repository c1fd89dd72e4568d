-- Gives the provinces exactly the people of their districts. The world spreads people on a coarse grid, which
-- loses those of a small district, and lets those of a crowded one spill over its borders.

local crops = require("realworld.crops")

-- The cities of a district hold at most this share of its people, since their figures may include suburbs elsewhere.
local MOST_URBAN = 0.6

local census = {}

---@class realworld.Census
---@field people number[] The people that each district of the scenario has on the map.
---@field spots table<integer, integer[]> A pixel of each district, if one is known.

---The first pixel of the largest piece of each label.
local function largest_pieces(map, surface)
  local _, pieces = map:pieces(surface)
  local largest = {}
  for _, piece in ipairs(pieces) do
    largest[piece.label] = (largest[piece.label] or piece).pixels > piece.pixels and largest[piece.label] or piece
  end
  return largest
end

---Counts the people on a frame. A district that the map's edge cuts keeps only its share of them.
---@param frame world.Frame
---@param scenario realworld.Scenario
---@param map Labels The districts on the frame.
---@param globe Labels The districts on the globe.
---@return realworld.Census
function census.take(frame, scenario, map, globe)
  local inside = globe:paint(crops.mask(frame, globe.width, globe.height):invert(), 0)
  local areas, on_map, on_globe = inside:areas(), largest_pieces(map, "flat"), largest_pieces(inside)
  local whole, shown, result = {}, {}, { people = {}, spots = {} }
  for label, district in ipairs(scenario.districts) do
    whole[district.territory] = (whole[district.territory] or 0) + district.area
    shown[district.territory] = (shown[district.territory] or 0) + (areas[label] or 0)
  end
  for label, district in ipairs(scenario.districts) do
    local piece, far = on_map[label], on_globe[label]
    -- A district that is too small for the globe is on the map as much as its country is.
    local share = district.area > 0 and (areas[label] or 0) / district.area
      or piece and 1
      or shown[district.territory] / math.max(whole[district.territory], 1)
    result.people[label] = district.population * share
    if piece then
      result.spots[label] = { piece.x, piece.y }
    elseif far then
      local place = { lon = (far.x + 0.5) / globe.width * 360 - 180, lat = 90 - (far.y + 0.5) / globe.height * 180 }
      local x, y = crops.pixel(frame, place)
      result.spots[label] = x and { x, y }
    end
  end
  return result
end

---Sets the `population` of each land province. Cities get their people first. The people of a district that has
---no province join the province at its place, or else the most populous one of their country.
---@param made realworld.Made
---@param scenario realworld.Scenario
---@param taken realworld.Census
---@param group_of table<integer, integer> Districts with the same number count as one.
function census.apply(made, scenario, taken, group_of)
  local made_up, real, exact, chief, townsmen, urban = {}, {}, {}, {}, {}, {}
  for _, city in ipairs(made.cities) do
    local group = group_of[made.district_of[city.province]]
    if city.given then
      townsmen[city.province], urban[group] = city.population, (urban[group] or 0) + city.population
    end
  end
  local function country_of(id)
    return scenario.districts[made.district_of[id]].country
  end
  for id, label in pairs(made.district_of) do
    local group, people, country = group_of[label], made.provinces[id].population, country_of(id)
    made_up[group] = (made_up[group] or 0) + people
    chief[country] = chief[country] and made.provinces[chief[country]].population >= people and chief[country] or id
  end
  for label, people in ipairs(taken.people) do
    local group, spot, country = group_of[label], taken.spots[label], scenario.districts[label].country
    if made_up[group] then
      real[group] = (real[group] or 0) + people
    elseif chief[country] then
      local id = spot and made.shore:get(spot[1], spot[2])
      id = made.district_of[id] and country_of(id) == country and id or chief[country]
      exact[id] = (exact[id] or 0) + people
    end
  end
  for id, label in pairs(made.district_of) do
    local province, group = made.provinces[id], group_of[label]
    local in_cities = math.min(urban[group] or 0, MOST_URBAN * real[group])
    local people = (exact[id] or 0) + (real[group] - in_cities) * province.population / made_up[group]
    people = people + (in_cities > 0 and in_cities * (townsmen[id] or 0) / urban[group] or 0)
    province.population = math.max(math.floor(people + 0.5), 1)
  end
end

return census
