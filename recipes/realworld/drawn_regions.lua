-- ICBM's regions and factions from a modder's borders. Each country is a region.

local core = require("icbm.core")
local crops = require("realworld.crops")
local grouping = require("export.factions")
local settings = require("settings")
local stock = require("icbm.stock")

-- In kilometres. A country also gets the land this near to it, as its coast is seldom the same as ours.
local COAST_SLACK = 80
-- In square kilometres. Less land that no country covers is not a region.
local SMALLEST_NEUTRAL = 20000
-- People are counted at every nth pixel.
local STRIDE = 4
-- A country is played if this share of its land is in the part of the Earth that is played.
local LEAST_INSIDE = 0.3

local drawn_regions = {}

local function place_of(map, x, y)
  return { lon = (x + 0.5) / map.width * 360 - 180, lat = 90 - (y + 0.5) / map.height * 180 }
end

---Shares the people and the GDP of each district among the areas that lie on it.
local function count_people(areas, map, scenario, globe)
  local _, pieces = globe:pieces()
  local hits, totals, filled = {}, {}, map:spread(COAST_SLACK)
  local function hit(label, x, y)
    local area = areas[filled:get(x, y)]
    if area then
      hits[label], totals[label] = hits[label] or {}, (totals[label] or 0) + 1
      hits[label][area.number] = (hits[label][area.number] or 0) + 1
    end
  end
  for y = 0, globe.height - 1, STRIDE do
    for x = 0, globe.width - 1, STRIDE do
      local label = globe:get(x, y)
      if label > 0 then
        hit(label, x, y)
      end
    end
  end
  for _, piece in ipairs(pieces) do
    if not hits[piece.label] then
      hit(piece.label, piece.x, piece.y)
    end
  end
  for label, counts in pairs(hits) do
    for number, count in pairs(counts) do
      local area, district, share = areas[number], scenario.districts[label], count / totals[label]
      area.people, area.gdp = area.people + district.population * share, area.gdp + district.gdp * share
    end
  end
end

---The countries, and then the land that they leave, as the library's regions divide it.
local function survey(drawn, library, crop)
  local land, shifted, count = library.map:select(), {}, #drawn.countries
  for number in ipairs(library.names) do
    shifted[number] = count + number
  end
  local map = library.map:replace(shifted, 0):overlay(drawn.map:spread(COAST_SLACK):paint(land:invert(), 0))
  local sizes, areas, numbers = map:areas(), {}, {}
  local inside = crop and map:paint(crops.mask(crop, map.width, map.height):invert(), 0):areas() or sizes
  for label, size in pairs(sizes) do
    local country = drawn.countries[label]
    if country or label > 0 and size >= SMALLEST_NEUTRAL then
      numbers[label] = #areas + 1
      areas[#areas + 1] = settings.merge(country or { name = library.names[label - count] }, {
        number = #areas + 1, people = 0, gdp = 0, neighbors = {}, pixels = 0,
        is_played = country ~= nil and (inside[label] or 0) > LEAST_INSIDE * size,
      })
    end
  end
  map = map:replace(numbers, 0)
  for _, piece in ipairs((select(2, map:pieces()))) do
    local area, place = areas[piece.label], place_of(map, piece.x, piece.y)
    if piece.pixels > area.pixels then
      area.pixels, area.lon, area.lat = piece.pixels, place.lon, place.lat
    end
  end
  for _, contact in ipairs(map:borders()) do
    if contact.a > 0 then
      table.insert(areas[contact.a].neighbors, contact.b)
      table.insert(areas[contact.b].neighbors, contact.a)
    end
  end
  return areas, map
end

---Gives each area its `slot`, and returns the factions. If no country names one, the most populous lead them.
local function choose_factions(areas, path)
  local played, factions, slot_of = {}, {}, {}
  for _, area in ipairs(areas) do
    played[#played + 1], area.slot = area.is_played and area or nil, 0
    if area.is_played and area.faction then
      slot_of[area.faction] = slot_of[area.faction] or #factions + 1
      area.slot = slot_of[area.faction]
      factions[area.slot] = factions[area.slot] or { name = area.faction, color = area.color }
    end
  end
  if #factions > #stock.factions then
    local message = ("the borders name %d factions, and the game holds %d"):format(#factions, #stock.factions)
    settings.fail(message, "give some countries the same `faction`", { file = path })
  elseif #factions == 0 then
    local blocs = grouping.blocs(played, #stock.factions)
    for number, area in ipairs(played) do
      area.slot = blocs.slots[number]
    end
    for slot, leader in ipairs(blocs.leaders) do
      factions[slot] = { name = played[leader].name, color = played[leader].color, enemies = {} }
      for nth, enemy in ipairs(blocs.enemies[slot]) do
        factions[slot].enemies[nth] = played[blocs.leaders[enemy]].name
      end
    end
  end
  return factions
end

---@class realworld.DrawnDivision
---@field map Labels The regions on land.
---@field regions realworld.Region[] The region of each label.
---@field factions { name: string, color?: string, enemies?: string[] }[] The factions that own them.

---@param drawn realworld.Drawn
---@param library { map: Labels, names: string[] } The regions that the Earth has otherwise.
---@param scenario realworld.Scenario
---@param globe Labels The scenario's districts.
---@param data { borders: string, crop?: world.Crop }
---@return realworld.DrawnDivision
function drawn_regions.divide(drawn, library, scenario, globe, data)
  local areas, map = survey(drawn, library, data.crop)
  count_people(areas, map, scenario, globe)
  local factions, groups = choose_factions(areas, data.borders), {}
  for number, area in ipairs(areas) do
    area.country, area.region = area.slot > 0 and number or 0, number
    groups[number] = { states = { number }, seat = number }
  end
  if #groups > core.most_regions() then
    groups = grouping.joined(areas)
    local message = ("the game holds %d regions, so %d were joined in %d"):format(core.most_regions(), #areas, #groups)
    log.info({ code = "WORLD_LEFT_OUT", message = message, file = data.borders })
  end
  local regions, region_of, is_taken = {}, {}, {}
  for number, group in ipairs(groups) do
    local seat, people, gdp = areas[group.seat], 0, 0
    for _, member in ipairs(group.states) do
      region_of[member], people, gdp = number, people + areas[member].people, gdp + areas[member].gdp
    end
    local name, faction = seat.name, (factions[seat.slot] or {}).name
    while is_taken[name:lower()] do
      name = "Outer " .. name
    end
    is_taken[name:lower()], regions[number] = true, {
      name = name, faction = faction, cold_war_faction = faction or false, cold_war_name = false,
      population = math.ceil(people), gdp = math.ceil(gdp),
    }
  end
  return { map = map:replace(region_of, 0), regions = regions, factions = factions }
end

---The regions that have an outline.
---@param division realworld.DrawnDivision
---@param outlines Shapes
---@return realworld.Region[]
function drawn_regions.list(division, outlines)
  local list, is_drawn, lost = {}, {}, {}
  for number, properties in ipairs(outlines:properties()) do
    list[number], is_drawn[properties.label] = division.regions[properties.label], true
  end
  for number, region in ipairs(division.regions) do
    lost[#lost + 1] = not is_drawn[number] and region.name or nil
  end
  if #lost > 0 then
    local message = "left out these regions, which are too small or lie inside another: " .. table.concat(lost, ", ")
    log.info({ code = "WORLD_LEFT_OUT", message = message })
  end
  return list
end

return drawn_regions
