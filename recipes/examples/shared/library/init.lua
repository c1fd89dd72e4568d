-- A world of round islands, and towns that are checked against it.
local rules = require "islands.rules"
local settings = require "settings"
local shapes = require "shapes"
local tables = require "tables"

local islands = {}

local CORNERS = 48

---The land as a mask. Its step is the same in every mod, so one cache runs it once for all.
---@param width integer
---@return Step
function islands.land(width)
  return step("land", { width }, function(pixels)
    local outlines = {}
    for _, island in ipairs(tables.load(here "data/islands.csv")) do
      local ring = {}
      for corner = 1, CORNERS do
        local angle = 2 * math.pi * corner / CORNERS
        ring[corner] = {
          lon = island.lon + island.radius * math.cos(angle),
          lat = island.lat + island.radius * math.sin(angle),
        }
      end
      outlines[#outlines + 1] = { kind = "area", parts = { ring } }
    end
    return shapes.new(outlines):fill(pixels, pixels // 2)
  end)
end

---Declares the step that checks a table of towns and writes it to the mod.
---@param given { land: Step, list: string, output: string }
---@return Step
function islands.towns(given)
  local checked = settings.check("islands.towns", given, { land = "userdata", list = "string", output = "string" })
  return step("towns", { checked.land, checked.list, checked.output }, function(land, list, output)
    local towns, lines = tables.load(list, { name = "text", lon = "number", lat = "number" })
    log.report(rules.check_towns(land, towns, list, lines))
    out.write(output, tables.csv(towns, { "name", "lon", "lat" }))
  end)
end

return islands
