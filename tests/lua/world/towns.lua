-- Real towns, great cities, given landforms, closed edges and a library's facts, on a square island.
local expect, labels, world = require "expect", require "labels", require "world"

local towns = { { name = "Eger", x = 130, y = 40 }, { name = "Gyor", x = 131, y = 40 } }
for nth = 0, 7 do
  table.insert(towns, { name = "Eger" .. string.char(97 + nth), x = 20 + nth % 4 * 25, y = 30 + nth // 4 * 65 })
end

local made = world.declare {
  width = 256, height = 128, lock = false, countries = { { tag = "AUR" } },
  crop = { west = 0, east = 20, south = 40, north = 50 },
  land = { polygons = { { { 0, 20 }, { 150, 20 }, { 150, 110 }, { 0, 110 } } }, rim = false, closed = true },
  landforms = function(frame) return labels.new(frame.width, frame.height):replace { [0] = 2 } end,
  terrain = function(frame) return labels.new(frame.width, frame.height):replace { [0] = 6 } end,
  cities = {
    { name = "Buda", population = 9e5, x = 60, y = 60, great = true },
    { name = "Pest", population = 8e5, x = 64, y = 60, great = true },
  },
  towns = towns,
  places = "places.csv",
  facts = function()
    local cells = "kind,id,people,terrain\nprovince,1,111,marsh\nprovince,2,222,desert mountains\n"
    return step("facts", function() return { cells = cells } end)
  end,
}

step("probes", { made.provinces, made.names }, function(provinces, names)
  local list, of_provinces = provinces:list(), names:lists().provinces
  local function name_at(x, y) return of_provinces[provinces.ids:get(x, y)] end
  expect.equal({ name_at(60, 60), name_at(64, 60), name_at(131, 40) }, { "Buda", "Pest", "Eger" })
  for id, name in ipairs(of_provinces) do
    assert(name:find "Buda" or name:find "Pest" or name:find "Eger", name)
    assert(not name:find "%d", name)
    expect.equal(list[id].landform, list[id].cover == "land" and "mountains" or "flat")
  end
  for y = 0, 127 do
    expect.equal({ list[provinces.ids:get(0, y)].cover, list[provinces.ids:get(255, y)].cover }, { "lake", "lake" })
  end
  -- The modder's cell wins, and the library's fills the gap.
  expect.equal({ list[1].population, list[2].population }, { 5.0, 222.0 })
  expect.equal({ list[1].biome, list[2].biome }, { "grassland", "desert" })
end)
