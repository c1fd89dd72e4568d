-- Rectangles, pasted pictures, text and legends.
local expect = require "expect"
local image = require "image"

local function count(picture, color)
  return picture:select(color):count()
end

---The first and last column, and the first and last row, that are not white.
local function inked(picture)
  local left, right, top, bottom = math.huge, -1, math.huge, -1
  for y = 0, picture.height - 1 do
    for x = 0, picture.width - 1 do
      if picture:get(x, y) ~= "#FFFFFF" then
        left, right, top, bottom = math.min(left, x), math.max(right, x), math.min(top, y), math.max(bottom, y)
      end
    end
  end
  return left, right, top, bottom
end

step("a rectangle has exact pixels, and is cut at the edge", function()
  local white = image.new(20, 10, "FFFFFF")
  expect.equal({ inked(white:rectangle(2, 3, 5, 4, "123456")) }, { 2, 6, 3, 6 })
  expect.equal(count(white:rectangle(-5, 8, 10, 10, "123456"), "123456"), 10)
  expect.equal(count(white:rectangle(2, 2, 6, 6, "123456", 2), "123456"), 32)
  expect.equal(white:rectangle(50, 50, 4, 4, "123456"), white)
  expect.equal(white:rectangle(0, 0, 1, 1, "00000080"):get(0, 0), "#7F7F7F")
end)

step("pasting keeps transparency", function()
  local clear, red = image.new(8, 8, "00000000"), image.new(4, 4, "FF0000"):rectangle(3, 3, 1, 1, "0000FF")
  local pasted = clear:paste(red, -2, -2):paste(red, 6, 6, 0.5)
  expect.equal(
    { pasted:get(0, 0), pasted:get(1, 1), pasted:get(2, 2), pasted:get(7, 7) },
    { "#FF0000", "#0000FF", "#00000000", "#FF000080" }
  )
  expect.equal(image.new(8, 8, "00FF00"):paste(pasted, 0, 0):get(2, 2), "#00FF00")
end)

step("text lies at its anchor", function()
  local white = image.new(80, 40, "FFFFFF")
  local left, _, top = inked(white:text("HH", 40, 20))
  assert(left >= 40 and left <= 42 and top >= 20 and top <= 23)
  local _, right, _, bottom = inked(white:text("HH", 40, 20, { anchor = "bottom right" }))
  assert(right < 40 and right >= 37 and bottom < 20 and bottom >= 16)
  local west, east, north, south = inked(white:text("HH", 40, 20, { anchor = "center", size = 30 }))
  expect.near((west + east) / 2, 39.5, 1)
  expect.near((north + south) / 2, 19.5, 1.5)
  local edged = white:text("HH", 4, 4, { size = 30, color = "FF0000", outline = "0000FF" })
  assert(count(edged, "FF0000") > 100 and count(edged, "0000FF") > 100)
  expect.equal(white:text("far", 1e30, -1e9), white)
  expect.error("pixels high", white.text, white, "a", 0, 0, { size = 0 })
end)

step("a legend shows every colour, in columns if need be", function()
  local entries = {}
  for number = 1, 9 do
    entries[number] = { color = { number, 200, 0 }, text = "No. " .. number }
  end
  local map = image.new(260, 120, "FFFFFF"):legend(entries, { title = "Owners", at = "top right" })
  for _, entry in ipairs(entries) do
    expect.equal(count(map, entry.color), 100)
  end
  local _, right, top = inked(map)
  expect.equal({ right, top }, { 247, 12 })
  local small = image.new(60, 60, "FFFFFF")
  expect.error("does not fit", small.legend, small, entries)
end)
