-- Two lands between two seas, with all that a recipe can add to the lists of a map.
local eu4 = require "eu4"
local shapes = require "shapes"

local drawings = step("drawings", function()
  local head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 256 128">'
  out.write("parts.svg", head .. [[<path d="M0 0H108V128H0Z"/><path d="M148 0H256V128H148Z"/>
    <path d="M108 0H148V64H108Z"/><path d="M108 64H148V128H108Z"/></svg>]])
  out.write("canals.svg", head .. [[<g fill="none" stroke="blue">
    <path id="long_canal" d="M110 32.5H146"/><path id="dry_canal" d="M110 90H128"/></g></svg>]])
end)

eu4.mod {
  name = "Isthmus",
  provinces = step("provinces", { drawings }, function()
    return shapes.load("@out/parts.svg"):rasterize(256, 128, "flat"):replace { 1, 2, 10, 11 }
  end),
  kinds = { [1] = "sea", [2] = "sea" },
  river_catchment = 100,
  canals = step("canals", { drawings }, function() return shapes.load("@out/canals.svg") end),
  adjacencies = { { from = 10, to = 11, kind = "land", comment = "Pass" } },
  ambient_objects = {
    { model = "windmill", properties = { scale = "0.3" }, objects = { { name = "mill", position = { 120, 0, 20 } } } },
  },
  groups = { province_groups = { { name = "old_lands", members = { 10, 11 } } } },
  ignore = { "EU4_DEFINITIONS_UNUSED" },
}
