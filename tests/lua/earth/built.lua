-- What must hold on the files that recipes/earth.lua wrote, read back from the root `built`.
local core = require "icbm.core"
local expect = require "expect"
local image = require "image"
local realworld = require "realworld"

local FOLDER = "@built/MAPS/Earth.virtual/"
local earth = realworld.declare { width = option("width", 16384) }

---The region list and the default file, read without our area parsers.
local function read_regions()
  local regions, owners = {}, {}
  for name, slot in fs.text(FOLDER .. "default.txt"):match("^(.-)VARIANT"):gmatch '"([^"]+)" (%d)' do
    owners[name] = tonumber(slot)
  end
  local pattern = '"([^"]+)" Production (%S+) Science (%S+) Espionage (%S+)([^\n]*)'
  for name, production, science, espionage, rest in fs.text(FOLDER .. "segment_names.txt"):gmatch(pattern) do
    local segments = {}
    for segment in rest:gmatch "%d+" do
      segments[#segments + 1] = tonumber(segment)
    end
    regions[#regions + 1] = {
      name = name,
      production = production + 0,
      science = science + 0,
      espionage = espionage + 0,
      segments = segments,
    }
  end
  return regions, owners
end

step("shares add up", function()
  local regions, owners = read_regions()
  assert(#regions >= 150 and #regions <= 250, #regions)
  for _, share in ipairs { "production", "science", "espionage" } do
    for slot = 0, 9 do
      local total = 0
      for _, region in ipairs(regions) do
        total = total + (owners[region.name] == slot and region[share] or 0)
      end
      expect.near(total, 1, 1e-5)
    end
  end
end)

step("the drawing gives the regions again", { earth.borders, earth.land_mask }, function(areas, mask)
  -- On a grid coarser than the borders' own, pixels' centres lie on the borders and belong to either side.
  local regions, land = read_regions(), mask:resize(8192, 4096)
  local drawn = core.load_borders(FOLDER .. "SRC/borders.svg", { centers = FOLDER .. "SRC/split.bin.points.txt" })
  expect.equal(drawn:faults(), {})
  local territory = drawn:named(regions):territory(land.width)
  local found, wanted, number_of = territory:labels(), areas:rasterize(land.width, land.height), {}
  for label, name in ipairs(territory:names()) do
    number_of[name] = label
  end
  local same, all = 0, 0
  for number, region in ipairs(regions) do
    local area = wanted:select({ number }):intersect(land)
    same, all = same + area:intersect(found:select { number_of[region.name] }):count(), all + area:count()
  end
  print(("%.3f%% of the land pixels"):format(100 * same / all))
  assert(same / all >= 0.999)
end)

step("every city stands on the land of a region", function()
  local cities, moved, names = core.load_cities(FOLDER .. "cities.csv"), {}, {}
  for name, x, y in fs.text(FOLDER .. "cities.reloc.txt"):gmatch 'reloc "([^"]+)" (%S+) (%S+)' do
    moved[name] = { lon = x * 360 - 180, lat = 90 - y * 180 }
  end
  local water = image.load(FOLDER .. "SRC/water_land.png"):threshold(200)
  local land = core.load_outlines(FOLDER .. "SRC/water_land.svg")
  local lines = core.load_borders(FOLDER .. "SRC/split.txt", { centers = FOLDER .. "SRC/split.bin.points.txt" })
  local territory, places, wet = lines:named((read_regions())):territory(), {}, {}
  for number, city in ipairs(cities) do
    assert(not names[city.name], city.name)
    names[city.name], places[number] = true, moved[city.name] or { lon = city.lon, lat = city.lat }
    assert(territory:region_at(places[number]), city.name)
    wet[#wet + 1] = water:at(places[number]) and city.name or nil
  end
  assert(#cities >= 1000, #cities)
  for number, is_land in ipairs(land:are_land(places)) do
    assert(is_land, cities[number].name)
  end
  expect.equal(wet, {})
end)

step("ships sail from the Black Sea and the Baltic to the Pacific", function()
  local pacific = { lon = -150, lat = 10 }
  for name, most in pairs { water = 3 * 4277, water_no_ice = 3 * 4613, water_land = 3 * 6138 } do
    local outlines = core.load_outlines(FOLDER .. "SRC/" .. name .. ".svg")
    assert(outlines.vertex_count <= most, name)
    expect.equal(outlines:crossings(), {})
    if name ~= "water_land" then
      local seas = image.load(FOLDER .. "SRC/" .. name .. ".png"):threshold(200):pieces()
      local paths = outlines:navigation "water"
      for _, port in ipairs { { lon = 34, lat = 43 }, { lon = 19.5, lat = 57.5 } } do
        assert(seas:at(port) > 0 and seas:at(port) == seas:at(pacific), name)
        -- Through Panama; round the Horn it would be over 25,000 km.
        assert(paths:route(port, pacific).km < 21000, name)
      end
    end
  end
end)
