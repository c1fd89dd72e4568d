-- A map's records, made once for all the rules. Listing the provinces of a large map is slow.
local records = {}

local current, states, provinces

local function follow(map)
  if not rawequal(map, current) then
    current, states, provinces = map, nil, nil
  end
end

---@param map hoi4.Map
---@return hoi4.State[]
function records.states(map)
  follow(map)
  states = states or map:states()
  return states
end

---The provinces by ID, without the positions of their buildings and units.
---@param map hoi4.Map
---@return table<integer, hoi4.Province>
function records.provinces(map)
  follow(map)
  if not provinces then
    provinces = {}
    for _, province in ipairs(map:provinces { positions = false }) do
      provinces[province.id] = province
    end
  end
  return provinces
end

---How messages name a state.
---@param state hoi4.State
---@return string
function records.title(state)
  return state.name and ("state %d (%s)"):format(state.id, state.name) or "state " .. state.id
end

return records
