-- Paints the sources that sources.lua reads, at half the size of its map.
local image, shapes = require "image", require "shapes"

local WIDTH, HEIGHT = 128, 64

local function painted(ground, ...)
  local picture = image.new(WIDTH, HEIGHT, ground)
  for _, box in ipairs { ... } do
    local west, east, color = table.unpack(box)
    local ring = { { west, -45 }, { east, -45 }, { east, 45 }, { west, 45 } }
    picture = picture:paint(shapes.new({ { kind = "area", parts = { ring } } }):fill(WIDTH, HEIGHT), color)
  end
  return picture:png()
end

step("paint", function()
  out.write("black.png", painted("#000000"))
  out.write("water.png", painted("#FFFFFF", { -90, 90, "#000000" }))
  out.write("heights.png", painted("#202020", { -90, 90, "#646464" }, { 45, 90, "#FFFFFF" }))
  out.write("terrain.png", painted("#000000", { -90, -45, "#FFFF00" }))
  out.write("countries.png", painted("#FFFFFF", { -80, 0, "#FF0000" }, { 0, 80, "#0000F8" }))
  out.write("provinces.png", painted("#000080", { -90, -80, "#FF0000" }, { -80, 90, "#00FF00" }))
  out.write("cities.csv", "Name;Population;x;y;Capital;Country\nUr;5000;80;60;yes;ROS\nKish;9000;170;60;;\n")
end)
