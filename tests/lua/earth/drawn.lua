-- Iberia in 1492, from a file of areas and from a picture. The step `sources` writes those.
local crops = require "realworld.crops"
local expect = require "expect"
local realworld = require "realworld"
local shapes = require "shapes"
local world = require "world"

local game, borders = option("game", "eu4"), option("borders", "1492.geojson")
local is_painted = borders:find "png$"
local CROP = { west = -10, east = 4, north = 47, south = 35.5 }
local frame = world.frame(crops.frame(CROP, 256, 256))

step("sources", function()
  local function box(name, west, east, south, north)
    local ring = { { west, south }, { east, south }, { east, north }, { west, north } }
    return { kind = "area", parts = { ring }, properties = { NAME = name } }
  end
  local areas = shapes.new {
    box("Castile", -7, 3.5, 36, 43), box("Portugal", -10, -7, 36, 44), box("France", -7, 8, 43, 51),
  }
  local colors = { "#C0A020", "#208040", "#2040C0" }
  out.write("1492.geojson", areas:geojson())
  out.write("1492.png", world.project(frame, areas):rasterize(256, 256, "flat"):png(colors))
  out.write("globe.png", areas:rasterize(720, 360):png(colors))
end)

local given = { year = 1492, borders = borders, scenario = is_painted and "1492" or nil }
-- Vigo is in Portugal and Bilbao in France, unlike today.
local PLACES = { { -3.7, 40.4 }, { -8.4, 42.4 }, { -3, 43.2 }, { 1, 45.5 } }

if game == "icbm" then
  given.width = 1024
  local earth = realworld.declare(given)
  step("probes", { earth.borders, earth.regions, realworld.factions(earth) }, function(outlines, regions, factions)
    local found, names = {}, {}
    for number, place in ipairs { PLACES[1], PLACES[2], PLACES[4], { 13, 52 } } do
      local region = regions[outlines:find(place)]
      found[number] = region.name .. "/" .. (region.faction or "")
    end
    for slot, faction in ipairs(factions) do
      names[slot] = faction.name
      assert(#faction.enemies > 0, faction.name)
    end
    if is_painted then
      expect.equal(found, { "Castile/Crown", "Portugal/Aviz", "France/Crown", "Eastern Germany/" })
      expect.equal(names, { "Crown", "Aviz" })
    else
      expect.equal(found, { "Castile/Castile", "Portugal/Portugal", "France/France", "Eastern Germany/" })
      expect.equal(names, { "Castile", "Portugal", "France" })
    end
    -- The people are those of 1936, the nearest year.
    expect.near(regions[outlines:find(PLACES[2])].population / 1e6, 9, 1.5)
  end)
  return
end

given.game, given.region, given.width, given.height, given.lock = game, CROP, 256, 256, false
local earth = realworld.world(given)
local peoples = realworld.for_export(earth, { name = "Iberia" }).countries

step("probes", { earth.provinces, earth.politics, earth.names, peoples }, function(provinces, politics, names, by_tag)
  local lists, states, owner_of, found = names:lists(), politics:states(), {}, {}
  for _, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      owner_of[id] = state.country
    end
  end
  for number, place in ipairs(PLACES) do
    local x, y = crops.pixel(frame, { lon = place[1], lat = place[2] })
    found[number] = lists.countries[owner_of[provinces.ids:get(x, y)]].name
  end
  expect.equal(found, { "Castile", "Portugal", "France", "France" })
  local castile = politics:countries()[1]
  expect.equal(lists.cities[states[castile.capital].capital], is_painted and "Valladolid" or "Madrid")
  -- France has the game's tag, and neither the leader nor the republic of 1936.
  expect.equal({ lists.countries[3].tag, by_tag.FRA.government, by_tag.FRA.ruler }, { "FRA", "monarchy" })
end)
