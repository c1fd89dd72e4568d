-- A world that is given as values: four lands around a mountain lake, in one sea.
local eu4 = require "eu4"
local shapes = require "shapes"

local drawings = step("drawings", function()
  local head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 256 128">'
  out.write("lands.svg", head .. [[<path d="M40 20H130V64H40Z"/><path d="M130 20H220V64H130Z"/>
    <path d="M40 64H120V110H40Z"/><path d="M120 64H220V110H120Z"/></svg>]])
  out.write("lake.svg", head .. '<path d="M170 76H190V90H170Z"/></svg>')
  out.write("rivers.svg", head .. [[<g fill="none" stroke="blue">
    <path d="M30 40 80 50 140 45"/><path d="M100 75 82 52"/></g></svg>]])
end)

local provinces = step("provinces", { drawings }, function()
  local lands = shapes.load("@out/lands.svg"):rasterize(256, 128, "flat"):replace({ 10, 11, 20, 21 }, 1)
  return lands:paint(shapes.load("@out/lake.svg"):rasterize(256, 128, "flat"):select(), 40)
end)

eu4.mod {
  name = "Boxes",
  folder = "eu4",
  provinces = provinces,
  kinds = { [1] = "sea", [40] = "lake" },
  heights = step("metres", { provinces }, function(ids)
    return ids:select({ 1 }):distance("flat"):scale(2, 580)
  end),
  rivers = step("lines", { drawings }, function() return shapes.load("@out/rivers.svg") end),
  terrain = step("biomes", { provinces }, function(ids) return ids:replace({ [10] = 1 }, 0) end),
  terrain_names = { "marsh" },
  groups = { areas = { { name = "home_area", members = { 10, 11 } } } },
  countries = { { tag = "ALB", name = "Albion", provinces = { 10, 11 }, capital = 11 } },
  development = { [10] = 10 },
  province_names = step("names", function() return { [10] = "Alba" } end),
  random_new_world = true,
  ignore = { "EU4_DEFINITIONS_UNUSED" },
}
