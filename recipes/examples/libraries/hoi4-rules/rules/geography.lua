-- Rules about which provinces can reach which. They need the province bitmap.
local house = require "house"
local records = require "records"

---The provinces that a unit can walk to from one in a single move.
---@param province hoi4.Province
---@return integer[]
local function exits(province)
  local ids = { table.unpack(province.neighbors) }
  for _, crossing in ipairs(province.adjacencies) do
    if crossing.type ~= "impassable" then
      ids[#ids + 1] = crossing.from == province.id and crossing.to or crossing.from
    end
  end
  return ids
end

---Divides some provinces into groups that hang together.
---@param provinces table<integer, hoi4.Province>
---@return hoi4.Province[][]
local function connected(provinces)
  local groups, seen = {}, {}
  for id, start in pairs(provinces) do
    if not seen[id] then
      local group, position = { start }, 1
      seen[id] = true
      while group[position] do
        for _, other in ipairs(exits(group[position])) do
          if provinces[other] and not seen[other] then
            seen[other], group[#group + 1] = true, provinces[other]
          end
        end
        position = position + 1
      end
      groups[#groups + 1] = group
    end
  end
  return groups
end

---The land provinces that are painted, by ID: those of a list, or else all.
local function painted_land(provinces, ids)
  local land = {}
  for key, item in pairs(ids or provinces) do
    local province = provinces[ids and item or key]
    if province and province.type == "land" and province.pixel_count > 0 then
      land[province.id] = province
    end
  end
  return land
end

local function has_any(provinces, field)
  for _, province in ipairs(provinces) do
    if province[field] then
      return true
    end
  end
  return false
end

---A finding that shows a province on the map.
local function at(province, message)
  local x, y = math.floor(province.center.x), math.floor(province.center.y)
  return { message = message, x = x, y = y, related = { { kind = "province", id = province.id } } }
end

---How far a province is from the nearest other one, on a map that wraps. It is nil if there is no other.
---@return number?
local function distance_to_others(province, provinces, width)
  local nearest
  for _, other in pairs(provinces) do
    if other ~= province then
      local across, down = math.abs(other.center.x - province.center.x), other.center.y - province.center.y
      nearest = math.min(nearest or math.huge, math.sqrt(math.min(across, width - across) ^ 2 + down ^ 2))
    end
  end
  return nearest
end

house.rule {
  code = "TEAM_ISLAND_NO_PORT",
  game = "hoi4",
  why = "Troops and supply reach an island only through a naval base. With none, its owner cannot defend its cities.",
  fix = "build a naval base on the island, or join it to other land with a strait",
  check = function(map, report)
    local states = {}
    for _, state in ipairs(records.states(map)) do
      states[state.id] = state
    end
    for _, island in ipairs(connected(painted_land(records.provinces(map)))) do
      -- If a state is not seen, its port is not seen either.
      local city, is_seen = nil, true
      for _, province in ipairs(island) do
        is_seen = is_seen and states[province.state_id] ~= nil
        city = city or province.victory_points and province
      end
      if city and is_seen and has_any(island, "coastal") and not has_any(island, "port") then
        local state = states[city.state_id]
        report(state, at(city, ("the island with province %d of %s has no port"):format(city.id, records.title(state))))
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_STRAY_PROVINCE",
  game = "hoi4",
  why = "A mistyped ID puts one province far from the rest of its state, as a speck inside another country.",
  fix = "move the province to the state around it; accept the finding if it is an exclave",
  -- How many pixels a province may lie from the nearest other one of its state.
  settings = { farthest = 100 },
  check = function(map, report, context)
    local provinces = records.provinces(map)
    for _, state in ipairs(records.states(map)) do
      local land = painted_land(provinces, state.province_ids)
      for _, piece in ipairs(connected(land)) do
        local lone = piece[1]
        local nearest = #piece == 1 and not lone.coastal and distance_to_others(lone, land, map.width)
        if nearest and nearest > context.settings.farthest then
          local message = "province %d lies %.0f pixels from the rest of %s"
          report(state, at(lone, message:format(lone.id, nearest, records.title(state))))
        end
      end
    end
  end,
}
