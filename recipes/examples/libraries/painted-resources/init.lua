-- Resources from a painted picture. Paint each resource in its colour over a copy of the map, and
-- say how much of it the world has. Each state then gets its share of the paint.
--
--   require("painted-resources").submod {
--     mod = "@base", name = "New resources", picture = "SRC/resources.png",
--     kinds = { steel = { color = "808080", total = 2000 }, oil = { color = "000000", total = 900 } },
--   }
local hoi4 = require "hoi4"
local image = require "image"
local settings = require "settings"

local resources = {}

---@class resources.Painting
---@field picture string A picture with the map's proportions, at any size. Other colours in it are ignored.
---@field kinds table<string, { color: string, total: integer }> The colour of each resource, and its amount in the world.
---@field tolerance? integer How far a pixel may differ from a colour, in each channel. By default 8.

local PAINTING = {
  picture = "string",
  kinds = "table<string, { color: string, total: integer }>",
  tolerance = "integer?",
}
local LIMITS = { tolerance = { least = 0, most = 127 }, ["kinds.*.total"] = { least = 1, most = 1000000 } }

---Divides a whole number in proportion to some weights. The largest remainders are rounded up.
---@param total integer
---@param weights table<integer, integer>
---@return table<integer, integer>
local function divide(total, weights)
  local sum, ids = 0, settings.keys(weights)
  for _, weight in pairs(weights) do
    sum = sum + weight
  end
  local shares, left = {}, total
  for id, weight in pairs(weights) do
    shares[id] = total * weight // sum
    left = left - shares[id]
  end
  table.sort(ids, function(a, b) return total * weights[a] % sum > total * weights[b] % sum end)
  for position = 1, left do
    shares[ids[position]] = shares[ids[position]] + 1
  end
  return shares
end

---The state's ID for each pixel of land, and 0 elsewhere.
---@param map hoi4.Map
---@return Labels
local function state_labels(map)
  local provinces = map:labels() or error {
    code = "PAINTED_NO_MAP",
    message = "the mod has no map/provinces.bmp, so the picture cannot be laid over its states",
    remedy = 'give `base = { "@game" }`',
  }
  local state_of = {}
  for _, province in ipairs(map:provinces()) do
    state_of[province.id] = province.type == "land" and province.state_id or nil
  end
  return provinces:replace(state_of, 0)
end

---Works out the amounts, inside a step. Those of a resource add up to its total exactly.
---@param map hoi4.Map
---@param painting resources.Painting
---@return table<string, table<integer, integer>> amounts For each resource, the amount by state ID.
function resources.amounts(map, painting)
  settings.check_limits(settings.check("the painting", painting, PAINTING), LIMITS)
  local states, picture = state_labels(map), image.load(painting.picture)
  if math.abs(picture.width * states.height / states.width - picture.height) > 1 then
    local message = "the picture is %d by %d, but the map is %d by %d"
    error {
      code = "PAINTED_SIZE",
      message = message:format(picture.width, picture.height, states.width, states.height),
      remedy = "paint over a copy of map/provinces.bmp; you may scale it, but not crop it",
      file = painting.picture,
    }
  end
  picture = picture:resize_nearest(states.width, states.height)
  local amounts = {}
  for name, kind in pairs(painting.kinds) do
    local unpainted = picture:select(kind.color, painting.tolerance or 8):invert()
    local weights = {}
    for id, pixels in pairs(states:paint(unpainted, 0):areas "flat") do
      weights[id] = id > 0 and pixels > 0 and math.floor(pixels) or nil
    end
    if not next(weights) then
      error {
        code = "PAINTED_NOTHING",
        message = ("no state is painted in %s, the colour of %s"):format(kind.color, name),
        remedy = "paint it with a hard, opaque brush, or correct the colour",
        file = painting.picture,
      }
    end
    amounts[name] = divide(kind.total, weights)
  end
  return amounts
end

---Sets the painted resources of every state, inside a step. Other resources stay as they are.
---@param map hoi4.Map
---@param painting resources.Painting
function resources.apply(map, painting)
  local amounts = resources.amounts(map, painting)
  for _, state in ipairs(map:states()) do
    local values, differs = settings.merge(state.resources), false
    for name, by_state in pairs(amounts) do
      local amount = by_state[state.id] or 0
      differs = differs or amount ~= (values[name] or 0)
      values[name] = amount > 0 and amount or nil
    end
    if differs then
      map:update_state { state_id = state.id, changes = { resources = values } }
    end
  end
end

---@class resources.Submod: resources.Painting
---@field mod string The folder of the mod to change, such as `"@base"`.
---@field name string The submod's name.
---@field base? string[] The layers beneath that mod, such as `{ "@game" }`.

---Declares the step `resources`, which writes a submod of the states that change.
---@param given resources.Submod
---@return Step
function resources.submod(given)
  settings.check("submod", given, settings.merge(PAINTING, { mod = "string", name = "string", base = "string[]?" }))
  return step("resources", { given }, function(chosen)
    local map = hoi4.load(chosen.mod, { base = chosen.base })
    resources.apply(map, { picture = chosen.picture, kinds = chosen.kinds, tolerance = chosen.tolerance })
    map:write { name = chosen.name }
  end)
end

return resources
