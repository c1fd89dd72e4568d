-- What must hold on the built Earth. The test copies this beside the `realworld` library.
local expect = require "expect"
local labels = require "labels"
local realworld = require "realworld"
local routes = require "realworld.routes"
local shapes = require "shapes"
local tables = require "tables"

local earth = realworld.declare { width = option("width", 16384) }

-- Read from the original data: place, region, metres, Köppen climate, and our terrain for those.
local ON_LAND = {
  { { 2.35, 48.86 }, "Northern France", 27, 10, "Forest" },
  { { 37.62, 55.75 }, "Moscow", 152, 19, "Forest" },
  { { -104.99, 39.74 }, "Rocky Mountains", 1658, 6, "Grassland" },
  { { -99.13, 19.43 }, "Central Mexico", 2240, 16, "Montane Forest" },
  { { -62, -5 }, "Amazonas", 30, 1, "Tropical Rainforest" },
  { { -67.5, -18 }, "Bolivia", 3718, 6, "Montane Grassland" },
  { { 5, 27 }, "Algeria", 671, 7, "Desert" },
  { { 23, -2 }, "DR Congo", 442, 1, "Tropical Rainforest" },
  { { 28.3, -29.5 }, "South Africa", 2362, 16, "Montane Forest" },
  { { 88, 33 }, "Tibet", 5181, 31, "Tundra" },
  { { 77.2, 28.6 }, "Northern India", 221, 5, "Semi-Arid" },
  { { 133.9, -23.7 }, "Central Australia", 712, 7, "Desert" },
  { { 178, -17.8 }, "Fiji and Western Polynesia", 411, 1, "Tropical Rainforest" },
  { { -175, 67 }, "Kamchatka and Chukotka", 0, 31, "Tundra" },
  { { 47.5, 47 }, "Lower Volga", -30, 6, "Grassland" },
  { { -40, 73 }, "Greenland", 3139, 30, "Ice sheet" },
  { { 90, -80 }, nil, 3871, 30, "Ice sheet" },
}

-- Place, metres, and whether ships and submarines can be there.
local ON_WATER = {
  { { -87.5, 47.7 }, 0, false, false },
  { { 33, -1.2 }, 0, false, false },
  { { 51, 39 }, -30, true, true },
  { { 34, 43 }, -2175, true, true },
  { { 3, 56 }, -57, true, true },
  { { 0, 0 }, -4876, true, true },
  { { 142.5, 11.35 }, -10146, true, true },
  { { 0, 89 }, -4322, false, true },
  { { -175, -81 }, 0, false, true },
}

local ON_BORDERS = {
  Bangui = "Central African Republic",
  Brazzaville = "Gabon and Congo",
  Detroit = "Great Lakes",
  Kinshasa = "DR Congo",
  Ndjamena = "Chad",
  Tijuana = "Northwest Mexico",
  Vientiane = "Laos",
}

local MASKS = { earth.ship_mask, earth.submarine_mask, earth.land_mask }
local OUTLINES = { earth.ship_outlines, earth.submarine_outlines, earth.land_outlines }

local function check(holds, ...)
  assert(holds, table.concat({ ... }, " "))
end

step("masks", MASKS, function(ships, submarines, land)
  for number, probe in ipairs(ON_LAND) do
    check(ships:at(probe[1]) and submarines:at(probe[1]) and land:at(probe[1]), "land probe", number)
  end
  for _, probe in ipairs(ON_WATER) do
    local place = probe[1]
    expect.equal({ not ships:at(place), not submarines:at(place), land:at(place) }, { probe[3], probe[4], false })
  end
  local islands = tables.load("realworld/data/islands.csv", { name = "text", lon = "number", lat = "number" })
  for _, island in ipairs(islands) do
    check(land:at(island) or island.name == "Singapore" and land.width < 8192, island.name, "is under water")
  end
end)

step("passages", MASKS, function(ships, submarines, land)
  local passages = routes.load("realworld/data/passages.csv", { name = "text" })
  for _, obstacles in ipairs { ships, submarines } do
    -- Each is followed within a narrow corridor, so that a way round does not count.
    for number = 1, passages.count do
      local passage = passages:get(number)
      local corridor = passages:select({ number }):stroke(obstacles.width, obstacles.height, 3)
      local waters, route = corridor:subtract(obstacles):pieces(), passage.parts[1]
      local from, to = waters:at(route[1]), waters:at(route[#route])
      check(from > 0 and from == to, passage.properties.name, "is shut")
    end
    local seas = obstacles:invert():pieces()
    for _, sea in ipairs { { 34, 43 }, { 19.5, 57 }, { 51, 27 }, { 37, 46.2 } } do
      expect.equal(seas:at(sea), seas:at { -150, 0 })
    end
    check(seas:at { 51, 39 } ~= seas:at { -150, 0 }, "the Caspian is open")
  end
  local continents = land:pieces()
  expect.equal(continents:at { 5, 27 }, continents:at { 88, 33 })
  expect.equal(continents:at { -105, 40 }, continents:at { -62, -5 })
  check(continents:at { -1, 52.5 } ~= continents:at { 2.35, 48.86 }, "Britain is no island")
end)

-- The heights at which rings leave the frame, on its west and its east side.
local function seam(shape)
  local sides = { [-180] = {}, [180] = {} }
  for _, ring in ipairs(shape.parts) do
    for _, place in ipairs(ring) do
      (sides[math.tointeger(place.lon) or 0] or {})[place.lat] = true
    end
  end
  return sides[-180], sides[180]
end

step("outlines", OUTLINES, function(...)
  for number, real_count in ipairs { 4277, 4613, 6138 } do
    local outline = select(number, ...)
    check(outline.point_count > real_count and outline.point_count < 3 * real_count, outline.point_count, "points")
    expect.equal(outline:crossings(), {})
    expect.equal(seam(outline:get(1)))
    local seen = {}
    for _, ring in ipairs(outline:get(1).parts) do
      for _, place in ipairs(ring) do
        local key = place.lon .. "," .. place.lat
        check(not seen[key], "rings touch at", key)
        seen[key] = true
      end
    end
  end
end)

step("ground", { earth.heights, earth.terrain }, function(heights, terrain)
  local climate = labels.load("realworld/data/climate.png")
  for _, probe in ipairs(ON_LAND) do
    check(heights:at(probe[1]) > 0, "land is below the sea")
    expect.near(heights:at(probe[1]), probe[3], 300)
    expect.equal(climate:at(probe[1]), probe[4])
    expect.equal(realworld.terrain_types[terrain:at(probe[1])].name, probe[5])
  end
  for _, probe in ipairs(ON_WATER) do
    check(heights:at(probe[1]) < 0, "water is above the sea")
    expect.near(heights:at(probe[1]), probe[2], 100 - probe[2] / 10)
    expect.equal(realworld.terrain_types[terrain:at(probe[1])].name, "Water")
  end
  local areas = terrain:areas()
  expect.equal({ #areas, areas[0] }, { 17 })
end)

local function square_degrees(ring)
  local twice = 0
  for index, from in ipairs(ring) do
    local to = ring[index % #ring + 1]
    twice = twice + from.lon * to.lat - to.lon * from.lat
  end
  return math.abs(twice) / 2
end

step("regions", { earth.borders, earth.regions, earth.cities }, function(borders, regions, cities)
  check(#regions >= 150 and #regions <= 250 and borders.count == #regions, #regions, "regions")
  expect.equal(borders:crossings(), {})
  check(borders.point_count < 2 * 15000, borders.point_count, "points")
  local map = borders:rasterize(4096, 2048)
  for _, probe in ipairs(ON_LAND) do
    expect.equal((regions[map:at(probe[1])] or {}).name, probe[2])
  end

  local pieces = 0
  for number, region in ipairs(regions) do
    local west, east = seam(borders:get(number))
    expect.equal(west, east)
    -- A hole is a ring that lies inside the region's other rings.
    local rings = borders:get(number).parts
    for index = 1, #rings do
      local ring = table.remove(rings, index)
      pieces = pieces + 1
      check(square_degrees(ring) > 0.5, "a sliver of", region.name)
      check(not shapes.new({ { kind = "area", parts = rings } }):find(ring[1]), region.name, "has a hole")
      table.insert(rings, index, ring)
    end
  end

  check(pieces <= 255, pieces, "pieces")

  for _, city in ipairs(cities) do
    if ON_BORDERS[city.name] then
      expect.equal(regions[borders:find(city)].name, ON_BORDERS[city.name])
    end
  end

  local people, has_city = 0, {}
  check(#cities >= 1000, #cities, "cities")
  for _, city in ipairs(cities) do
    has_city[map:at(city)] = true
    check(map:at(city) > 0, city.name, "is in no region")
  end
  for number, region in ipairs(regions) do
    check(has_city[number] and region.population > 0 and region.gdp > 0 and region.faction, region.name, "is empty")
    people = people + region.population
  end
  expect.near(people, 7.67e9, 0.05e9)
end)

local preview = realworld.preview(earth, { factions = { { name = "Russia", color = "FF0011" } }, width = 1024 })

step("pictures", { preview, earth.overview_small }, function(map, small)
  local function red_over_blue(picture, lon, lat)
    local color = picture:get((lon + 180) * picture.width // 360, (90 - lat) * picture.height // 180)
    return tonumber(color:sub(2, 3), 16) - tonumber(color:sub(6, 7), 16)
  end
  check(red_over_blue(map, 120, 70) > 60 and red_over_blue(map, -130, -30) < -60, "the preview's colours")
  check(red_over_blue(small, 5, 27) > 30 and red_over_blue(small, -130, -30) < -30, "the overview's colours")
end)
