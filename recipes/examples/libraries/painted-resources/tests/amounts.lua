local expect = require "expect"
local hoi4 = require "hoi4"
local image = require "image"
local resources = require "painted-resources"
local shapes = require "shapes"

---A picture of upright stripes, each 8 pixels wide and high.
local function stripes(colors)
  local picture, width = image.new(8 * #colors, 8, "FFFFFF"), 360 / #colors
  for number, color in ipairs(colors) do
    local west, east = (number - 1) * width - 180, number * width - 180
    local ring = {
      { lon = west, lat = -90 }, { lon = east, lat = -90 }, { lon = east, lat = 90 }, { lon = west, lat = 90 },
    }
    picture = picture:paint(shapes.new { { kind = "area", parts = { ring } } }:fill(picture.width, 8), color)
  end
  return picture
end

local STEEL, OIL, BLANK = "808080", "000000", "FFFFFF"

-- From the west: the sea, state 1 with two stripes, and states 2 and 3 with one each.
local files = step("a mod and a painting", function()
  out.write("mod/map/provinces.bmp", stripes { "010000", "020000", "020000", "030000", "040000" }:bmp())
  local rows = { "0;0;0;0;land;false;unknown;0", "1;1;0;0;sea;true;ocean;0" }
  for id = 1, 3 do
    rows[#rows + 1] = ("%d;%d;0;0;land;true;plains;1"):format(id + 1, id + 1)
    local text = "state = {\n id = %d\n resources = { steel = 50 rubber = 4 }\n provinces = { %d }\n}\n"
    out.write(("mod/history/states/%d.txt"):format(id), text:format(id, id + 1))
  end
  out.write("mod/map/definition.csv", table.concat(rows, "\n") .. "\n")
  out.write("painted.png", stripes { STEEL, STEEL, "838080", STEEL, BLANK }:resize_nearest(80, 16):png())
  out.write("cropped.png", stripes { STEEL, STEEL }:png())
end)

local function painting(name, color, picture)
  return { picture = picture or "@out/painted.png", kinds = { [name] = { color = color, total = 100 } } }
end

step("the total is shared by painted land, and the sea gets none", { files }, function()
  expect.equal(resources.amounts(hoi4.load "@out/mod", painting("steel", STEEL)), { steel = { 67, 33 } })
end)

step("an unpainted state loses that resource, and keeps its others", { files }, function()
  local map = hoi4.load "@out/mod"
  resources.apply(map, painting("steel", STEEL))
  expect.equal(map:states()[1].resources.steel, 67)
  expect.equal({ map:states()[3].resources.steel, map:states()[3].resources.rubber == 4 }, { nil, true })
end)

step("a missing colour and a cropped picture are refused", { files }, function()
  local map = hoi4.load "@out/mod"
  expect.error("no state is painted", resources.amounts, map, painting("oil", OIL))
  expect.error("16 by 8", resources.amounts, map, painting("steel", STEEL, "@out/cropped.png"))
end)
