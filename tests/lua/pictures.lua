-- Pictures, shapes and tables, as a recipe uses them.
local expect = require "expect"
local heights = require "heights"
local image = require "image"
local labels = require "labels"
local mask = require "mask"
local shapes = require "shapes"
local tables = require "tables"
local view = require "view"

local function box(west, south, east, north, name)
  local ring = { { west, south }, { east, south }, { east, north }, { west, north } }
  return { kind = "area", parts = { ring }, properties = { name = name } }
end

-- Two countries that share a border, on a map of 36 by 18 pixels.
local countries = step("countries", function()
  return shapes.new { box(-100, -40, 0, 40, "West"), box(0, -40, 100, 40, "East") }
end)

local files = step("files", { countries }, function(map)
  local painted = map:rasterize(36, 18):image { "#FF0000", { 0, 0, 255 } }
  out.write("map.png", painted:png())
  out.write("map.bmp", painted:bmp())
  out.write("map.webp", painted:webp())
  out.write("map.jpg", painted:jpeg())
  out.write("land.png", map:fill(36, 18):png())
  out.write("distance.png", map:fill(36, 18):distance("flat"):png(0, 65.535))
  out.write("map.geojson", map:geojson())
  out.write("map.svg", map:with_property("id", { "west", "east" }):svg(360))
  out.write("towns.csv", "Name;Lon;LAT;Port\r\n007;2,5;48;yes\r\n\r\nRio;-43;-22,9;\r\n")
  out.write("towns.json", '[{"name": "Rio", "lon": -43}]')
end)

step("a painted picture becomes labels", { countries, files }, function(map)
  for _, ending in ipairs { "png", "bmp", "webp" } do
    local painted = image.load("@out/map." .. ending):labels { "FF0000", "0000FF", "000000" }
    expect.equal(painted:replace { [3] = 0 }, map:rasterize(36, 18))
  end
  local picture = image.load("@out/map.png")
  expect.equal(image.load("@out/map.jpg"):select("FF0000", 100), picture:select("FF0000"))
  expect.equal(picture:colors()[3], { color = "#FF0000", pixels = 80 })
  expect.equal(#picture:resize_nearest(50, 25):colors(), 3)
  expect.equal(picture:crop(17, 8, 2, 1):resize(1, 1):get(0, 0), "#800080")
  expect.equal(picture:blend(image.new(36, 18, "FFFFFF"), 0.5):get(0, 0), "#808080")
  expect.equal(picture:paint(map:fill(360, 180), "FFFFFF"):threshold(), map:fill(36, 18))
  expect.error("#000000 is not one of the expected colours", picture.labels, picture, { "FF0000", "0000FF" })
  expect.error("outside a picture of 36x18", picture.get, picture, 36, 0)
  expect.error("cannot be 0x5 pixels", picture.resize, picture, 0, 5)
end)

step("masks combine, grow and measure", { countries, files }, function(map)
  local land, west = mask.load("@out/land.png"), map:select({ 1 }):fill(36, 18)
  expect.equal({ land:count(), land:subtract(west):count(), land:intersect(west):count() }, { 160, 80, 80 })
  expect.equal(land:union(land:invert()):invert(), mask.new(36, 18))
  expect.equal({ land:grow(1):count(), land:shrink(1):count() }, { 160 + 56, 18 * 6 })
  expect.error("-2 is negative", land.grow, land, -2)
  expect.error("-2 is negative", land.shrink, land, -2)
  expect.equal({ land:at { lon = 95, lat = 35 }, land:get(0, 0) }, { true, false })
  expect.equal(land:without_specks(161, "flat"):count(), 0)
  expect.equal(land:trace():fill(72, 36), land:resize(72, 36))
  expect.equal(land:crop(8, 5, 3, 2):points().point_count, 6)
  expect.near(land:distance():get(18, 4), shapes.distance({ lon = 5, lat = 45 }, { lon = 5, lat = 35 }), 0.01)
  expect.near(shapes.distance({ lon = 179, lat = 0 }, { lon = -179, lat = 0 }), 222.39, 0.01)
  expect.error("one picture is 36x18 pixels and the other is 4x2", land.union, land, mask.new(4, 2))
end)

step("labels spread and know their neighbours", { countries, files }, function(map)
  local owners = map:rasterize(36, 18)
  expect.equal(owners:areas("flat"), { [0] = 488.0, 80.0, 80.0 })
  expect.equal(owners:borders()[3], { a = 1, b = 2, length = 8 })
  expect.equal({ owners:spread(1000):at { -105, 0 }, owners:spread(1200):at { -105, 0 } }, { 0, 1 })
  expect.equal(select(2, owners:pieces("flat"))[2], { label = 2, pixels = 80, area = 80.0, x = 18, y = 5 })
  expect.equal(labels.new(36, 18):paint(owners:select(), 1):overlay(owners:replace({ [2] = 2 }, 0)), owners)
  expect.equal(labels.load("@out/land.png"):select { 255 }, owners:select())
end)

step("heights keep their units", { countries, files }, function(map)
  local field = heights.load("@out/distance.png", { scale = 0.1, offset = -50 })
  expect.equal({ field:get(8, 8), field:get(5, 8), field:slope("flat"):get(5, 8) }, { -50.0, 250.0, 100.0 })
  expect.equal(field:scale(-1):above(0), map:fill(36, 18))
  expect.equal({ field:clamp_to(map:fill(360, 180)):range() }, { -1.0, 1.0 })
  expect.equal(field:bands({ 0, 100, 300 }):get(5, 8), 2)
  expect.equal(field:colorize({ { at = 550, color = "FFFFFF" }, { at = -50, color = "000000" } }):get(5, 8), "#808080")
end)

step("shapes keep their properties", { countries, files }, function(map)
  expect.equal(shapes.load("@out/map.geojson"):properties(), { { name = "West" }, { name = "East" } })
  expect.equal(shapes.load("@out/map.svg"):where("id", { "east" }):fill(36, 18), map:select({ 2 }):fill(36, 18))
  expect.equal({ map:find { 50, 0 }, map:find { 150, 0 } }, { 2 })
  expect.near(map:inner_point(1).lon, -50, 10)
  expect.equal(map:dissolve():simplify({ tolerance = 0.001 }).point_count, 4)
  expect.equal(#map:join(shapes.new { box(90, -10, 110, 10) }):crossings(), 2)
  expect.error("there is no shape 3", map.get, map, 3)
  expect.error("not a longitude and latitude", map.find, map, { 48, 100 })
end)

step("tables take the types that are asked for", { files }, function()
  local columns = { name = "text", lat = "number", port = "flag", note = "optional text" }
  local rows, lines = tables.load("@out/towns.csv", columns)
  expect.equal(rows, { { name = "007", lat = 48, port = true }, { name = "Rio", lat = -22.9, port = false } })
  expect.equal(lines, { 2, 4 })
  expect.equal(tables.load("@out/towns.json"), { { name = "Rio", lon = -43 } })
  expect.equal(tables.csv(rows, { "name", "lat" }), "name,lat\n007,48\nRio,-22.9\n")
  expect.error("there is no column `people`", tables.load, "@out/towns.csv", { people = "number" })
  expect.error("`Port` is empty", tables.load, "@out/towns.csv", { port = "text" })
end)

step("a small painted map has a preview", { countries }, function(map)
  local layers = { land = map:fill(36, 18), regions = map, colors = { "FF0000" }, width = 720, surface = "flat" }
  local picture = view.political(layers)
  expect.equal(picture:select("EEEEEA"):at { lon = 50, lat = 0 }, true)
  expect.equal(picture:select("E08080", 25):at { lon = -50, lat = 0 }, true)
  expect.equal(picture:select("3A6894", 25):at { lon = 170, lat = 80 }, true)

  local function ink(cities)
    return view.annotate(picture, { cities = cities }):select("1C1A24", 20):count()
  end
  local town = { name = "Town", lon = 50, lat = 0, population = 9 }
  assert(ink { town } > ink {} + 20, "the town is not drawn")
  expect.equal(ink { town, { name = "Suburb", lon = 50.1, lat = 0, population = 1 } }, ink { town })
end)

step("two masks in tables are not equal just because they print alike", function()
  local west = shapes.new({ box(-100, -40, 0, 40, "West") }):fill(36, 18)
  local east = shapes.new({ box(0, -40, 100, 40, "East") }):fill(36, 18)
  expect.equal({ west }, { west })
  expect.error("expected", expect.equal, { west }, { east })
end)
