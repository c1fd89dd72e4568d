local expect = require "expect"
local image = require "image"
local navigator = require "navigator"

step("page", function()
  local world = require("labels").new(64, 32):replace({}, 1)
  out.write("map.html", navigator.page {
    title = "One land",
    labels = world,
    records = {
      { name = "West", labels = { 1 }, fields = { { "Population", 12 } } },
      { kind = "City", name = "Portby", at = { lon = 90, lat = 10 } },
    },
    layers = {
      { name = "Owners", classes = { { name = "Red", color = "#CC4444", labels = { 1 } } } },
      { name = "Relief", picture = image.new(8, 4, "#208040") },
    },
    overlays = { { name = "Border", lines = world:trace(), points = { { at = { x = 3, y = 3 }, name = "Cape" } } } },
    findings = { { message = "a test", x = 1, y = 1 } },
  })
  expect.error("no field `label`", navigator.page, { label = world })
  expect.error("cannot show", navigator.page, { labels = world:replace({}, 4000000000) })
end)
