-- Groups any number of countries into the few factions that ICBM allows, and states into its
-- regions.
local factions = {}

-- About as many regions as the game's stock Earth has.
local MOST_REGIONS, LEEWAY = 160, 1.5
local ENEMIES = 2

---The square of the straight distance between two places on a globe of radius 1.
local function apart(a, b)
  local north, other = math.rad(a.lat), math.rad(b.lat)
  local along = math.cos(north) * math.cos(other) * math.cos(math.rad(a.lon - b.lon))
  return 2 - 2 * (math.sin(north) * math.sin(other) + along)
end

---The numbers from 1 to `count`, in ascending order of `cost`.
local function ranked(count, cost)
  local order, costs = {}, {}
  for number = 1, count do
    order[number], costs[number] = number, cost(number)
  end
  table.sort(order, function(a, b) return costs[a] < costs[b] end)
  return order
end

---The most populous countries lead the factions, and every other joins the nearest of them. A country that
---was in a faction before stays in it, for as long as its leader leads.
---@param countries { people: number, lon: number, lat: number, leader?: integer }[] Each at its capital.
---@param most integer
---@return { leaders: integer[], slots: integer[], enemies: integer[][] } blocs By slot, by country, and by slot.
function factions.blocs(countries, most)
  local largest = ranked(#countries, function(number) return -countries[number].people end)
  local leaders, slots, enemies, slot_of = {}, {}, {}, {}
  for _, has_led in ipairs { true, false } do
    for _, number in ipairs(largest) do
      leaders[#leaders + 1] = #leaders < most and (countries[number].leader == number) == has_led and number or nil
    end
  end
  table.sort(leaders)
  for slot, leader in ipairs(leaders) do
    slot_of[leader] = slot
  end
  local function nearest(number)
    return ranked(#leaders, function(slot)
      return leaders[slot] == number and -1 or apart(countries[number], countries[leaders[slot]])
    end)
  end
  for number, country in ipairs(countries) do
    slots[number] = slot_of[number] or slot_of[country.leader] or nearest(number)[1]
  end
  for slot, leader in ipairs(leaders) do
    enemies[slot] = { table.unpack(nearest(leader), 2, math.min(1 + ENEMIES, #leaders)) }
  end
  return { leaders = leaders, slots = slots, enemies = enemies }
end

---@class export.GroupedState
---@field slot integer
---@field country integer
---@field region integer The world's region that it is in.
---@field people number
---@field neighbors integer[] The states that it touches.
---@field lon number
---@field lat number

---@class export.Region
---@field states integer[]
---@field seat integer Its most populous state.
---@field slot integer
---@field people number

-- From the finest to the coarsest. A world's lock keeps the position of the one that was chosen.
local DIVISIONS = {
  function(_, number) return number end,
  function(state) return state.country .. " " .. state.region end,
  function(state) return state.slot .. " " .. state.region end,
  function(state) return state.country end,
}
local COUNTRY_PARTS, JOINED = 2, #DIVISIONS + 1

local function add(region, states, number)
  region.seat = states[number].people > states[region.seat].people and number or region.seat
  region.people, region.states[#region.states + 1] = region.people + states[number].people, number
end

---@return export.Region[]
local function grouped(states, key_of)
  local found, by_key = {}, {}
  for number, state in ipairs(states) do
    local key = key_of(state, number)
    if not by_key[key] then
      by_key[key] = { states = {}, seat = number, slot = state.slot, people = 0 }
      found[#found + 1] = by_key[key]
    end
    add(by_key[key], states, number)
  end
  return found
end

---Joins the smallest region to its smallest neighbour, again and again. An island joins the nearest region.
---@param field "country"|"slot" Only regions that agree in this are joined.
local function join_smallest(regions, states, field)
  local region_of = {}
  for _, region in ipairs(regions) do
    region.is_alone = nil
    for _, number in ipairs(region.states) do
      region_of[number] = region
    end
  end
  while #regions > MOST_REGIONS do
    local at
    for position, region in ipairs(regions) do
      at = not region.is_alone and (not at or #region.states < #regions[at].states) and position or at
    end
    if not at then
      return
    end
    local small, touches, heir, least = regions[at], {}, nil, math.huge
    for _, number in ipairs(small.states) do
      for _, other in ipairs(states[number].neighbors) do
        touches[region_of[other].seat] = true
      end
    end
    for _, region in ipairs(regions) do
      local seat, home = states[region.seat], states[small.seat]
      if region ~= small and seat[field] == home[field] then
        local cost = touches[region.seat] and #region.states or #states + apart(seat, home)
        heir, least = cost < least and region or heir, math.min(cost, least)
      end
    end
    small.is_alone = not heir or nil
    for _, number in ipairs(heir and table.remove(regions, at).states or {}) do
      add(heir, states, number)
      region_of[number] = heir
    end
  end
end

---Joins the parts of each country until there are few enough regions. If the game cannot hold even the
---countries, small countries are joined within their factions.
---@param states export.GroupedState[]
---@param limit number
---@return export.Region[]
local function joined(states, limit)
  local regions = grouped(states, DIVISIONS[COUNTRY_PARTS])
  join_smallest(regions, states, "country")
  if #regions > limit then
    join_smallest(regions, states, "slot")
  end
  return regions
end

---Groups whole states into regions, each within one faction. It uses the finest division that gives
---few enough regions.
---@param states export.GroupedState[]
---@param earlier? integer The division that was chosen before. It stays unless it gives far too many.
---@param limit? number How many regions the game holds. Above it, small neighbours are joined.
---@return export.Region[] regions
---@return integer division
function factions.regions(states, earlier, limit)
  limit = limit or math.huge
  local regions, chosen
  for nth = earlier or 1, #DIVISIONS do
    local found = grouped(states, DIVISIONS[nth])
    -- Whole countries are the last resort, if there are enough of them.
    if nth < #DIVISIONS or #found * 2 > MOST_REGIONS or not regions then
      regions, chosen = found, nth
    end
    if #regions <= MOST_REGIONS * (nth == earlier and LEEWAY or 1) then
      break
    end
  end
  if not regions or #regions > limit then
    return joined(states, limit), JOINED
  end
  return regions, chosen
end

return factions
