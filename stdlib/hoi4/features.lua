-- Declares the steps that lay the railways and positions of a table of places over the generated ones,
-- and that describe them to the editor in the preview.
local core = require "export.core"
local places = require "world.places"
local settings = require "settings"

local features = {}

---The stages whose files a table of places can change.
features.stages = { positions = true, supply = true }

---Declares the steps of those stages, if the world has a table of places, and the editor's steps.
---@param build mod.Build
---@param world world.World
---@param stages table<string, table> For each of those stages: its name, its parts, and then its other needs.
function features.declare(build, world, stages)
  local layout, start, made = build.layout, build.start, {}
  for _, name in ipairs(settings.keys(stages)) do
    local needs = { layout, stages[name], manual = not world.places }
    made[name] = step(start .. name .. ".generated", needs, function(place, values)
      return core.hoi4_make(place, values[1], values[2])
    end)
  end
  local shapes, drawn = build.steps.provinces, nil
  if world.places then
    local needs = { layout, world.places, world.by_state, made.supply, shapes }
    drawn = step(start .. "places.drawn", needs, function(place, sheet, parts, supply)
      return core.hoi4_drawn(place, sheet, parts, supply)
    end)
    for _, name in ipairs(settings.keys(stages)) do
      local heights = name == "positions" and build.steps.relief or nil
      build:add(name, { made[name], drawn, heights }, function(place, generated, rows)
        core.hoi4_write_drawn(place, generated, rows)
      end)
    end
  end
  local network = { layout = layout, supply = made.supply, sheet = world.places, drawn = drawn, shapes = shapes }
  network.politics = world.places and world.by_state.politics
  places.for_editor(start .. "for_tools", network, function(given)
    return core.hoi4_features(given.layout, given.supply, given.sheet, given.drawn, given.politics)
  end)
  local models = { layout = layout, positions = made.positions, provinces = world.provinces, drawn = drawn }
  places.for_editor(start .. "for_markers", models, function(given)
    return core.hoi4_markers(given.layout, given.positions, given.provinces, given.drawn)
  end)
end

return features
