-- Europe in 1936 as a world, probed where an atlas of the time gives the answer.
local crops = require "realworld.crops"
local expect = require "expect"
local realworld = require "realworld"

local europe = realworld.world {
  game = "hoi4", year = 1936, lock = false,
  width = 1024, height = 768, projection = "miller", crop = { west = -11, east = 45, north = 62, south = 27 },
  provinces = { land_pixels = 110, sea_pixels = 900 },
}

-- A place on each shore.
local CROSSINGS = {
  Bosporus = { 28.3, 41.4, 30, 40.9 }, Dardanelles = { 26.8, 41, 27, 39.9 }, Kerch = { 34.3, 45.2, 38.5, 45.2 },
  Messina = { 14.3, 37.5, 16.4, 39.2 }, Oresund = { 11.8, 55.5, 13.6, 55.9 },
  ["Great Belt"] = { 10.4, 55.3, 11.8, 55.5 },
  ["Little Belt"] = { 9, 55.7, 10.4, 55.3 }, ["Kalmar Strait"] = { 15.5, 57, 16.62, 56.65 },
  ["Muhu Strait"] = { 25, 58.7, 22.5, 58.4 }, Hiiumaa = { 22.5, 58.4, 22.6, 58.88 },
  ["North Channel"] = { -4, 55.3, -6.6, 54.6 }, Skye = { -4.5, 57.3, -6.2, 57.3 },
  ["Pentland Firth"] = { -4, 58.2, -3.1, 59.02 }, Bonifacio = { 9.1, 42.2, 9, 40.2 },
  Corfu = { 20.9, 39.7, 19.82, 39.65 },
  Lesbos = { 27.6, 39.2, 26.05, 39.22 }, Chios = { 27.6, 38.6, 26.03, 38.4 }, Rhodes = { 28.7, 37.3, 27.95, 36.2 },
  Euripus = { 22.5, 38.7, 23.8, 38.58 }, Storstrom = { 11.8, 55.5, 11.5, 54.78 },
}
-- These are narrower than a pixel of this map, so armies cross them on land. The others need a strait.
local TOO_NARROW = { Euripus = true, ["Little Belt"] = true, Skye = true, Storstrom = true }
local NO_CROSSINGS = {
  Dover = { -1, 52, 2.5, 49 }, Gibraltar = { -4, 38, -5, 34 }, Otranto = { 16.5, 41, 20.2, 40.7 },
  ["Strait of Sicily"] = { 14.3, 37.5, 9.5, 36 }, Malta = { 14.3, 37.5, 14.43, 35.9 },
  Corsica = { 9.1, 42.2, 11.3, 43.3 },
  Crete = { 24.8, 35.2, 22.3, 37.4 }, Cyprus = { 33, 35, 33, 37 }, Gotland = { 18.5, 57.5, 15.5, 57 },
  Majorca = { 3, 39.6, 0, 41 }, ["Isle of Man"] = { -4.5, 54.22, -2.5, 54.3 },
}
-- In pixels.
local DETOUR = 45
-- Two seas that these rules of the game close off from each other.
local SEA_WAYS = {
  GIBRALTAR_STRAIT = { -9, 35, 5, 38.5 }, BOSPHORUS_STRAIT = { 31, 43.5, 25, 38.8 },
  SUEZ_CANAL = { 31, 33.5, 33.5, 28 },
  ["DANISH_BELTS_STRAIT KIEL_CANAL"] = { 3, 56, 19.5, 56.5 },
}

local CITIES = {
  GER = "Berlin flat, Hamburg flat, Munich flat, Breslau flat, Stettin flat, Konigsberg flat, Leipzig flat",
  POL = "Warsaw flat, Lodz flat, Poznan flat, Wilno flat, Lwow flat, Brzesc flat",
  SOV = "Moscow flat, Leningrad flat, Kiev flat, Minsk flat, Kharkov flat, Odessa flat, Stalingrad flat",
  ENG = "London flat, Birmingham flat, Valletta flat, Jerusalem rugged",
  FRA = "Paris flat, Bordeaux flat, Lille flat, Algiers rugged, Beirut rugged, Casablanca flat",
  ITA = "Milan flat, Genoa rugged, Florence rugged, Tripoli flat",
  YUG = "Belgrade flat, Sarajevo rugged, Skopje rugged",
  ROM = "Bucharest flat, Chisinau flat",
  CZE = "Prague flat", DNZ = "Danzig flat", LIT = "Kaunas flat", FIN = "Viipuri flat", NOR = "Bergen rugged",
  SWI = "Bern rugged", SPR = "Bilbao rugged", HOL = "Amsterdam flat", HUN = "Budapest flat", EGY = "Cairo flat",
  ALB = "Tirana rugged",
}

local function pixel(lon, lat)
  return crops.pixel(europe.frame, { lon = lon, lat = lat })
end

local mod = require("export").hoi4(realworld.for_export(europe, { name = "Europe" }))

---The rows of adjacencies.csv, as the game reads them.
local function links()
  local rows = {}
  for _, line in ipairs(fs.lines "@out/map/adjacencies.csv") do
    local from, to, rule = line:match "^(%d+);(%d+);.*;([%u_]*);[^;]*$"
    rows[#rows + 1] = from and { from = tonumber(from), to = tonumber(to), rule = rule } or nil
  end
  return rows
end

---Whether provinces of one cover lead from one place to another, with no long way round.
local function is_reached(provinces, way, cover, rows, is_shut)
  local list, from_x, from_y = provinces.list, pixel(way[1], way[2])
  local to_x, to_y = pixel(way[3], way[4])
  local function is_near(province)
    local function away(x, y) return math.sqrt((province.x - x) ^ 2 + (province.y - y) ^ 2) end
    local straight = math.sqrt((from_x - to_x) ^ 2 + (from_y - to_y) ^ 2)
    return province.cover == cover and (cover == "sea" or away(from_x, from_y) + away(to_x, to_y) < straight + DETOUR)
  end
  local pending, seen, shut, linked = { provinces.ids:get(from_x, from_y) }, {}, {}, {}
  local has_ends = list[pending[1]].cover == cover and list[provinces.ids:get(to_x, to_y)].cover == cover
  assert(has_ends, ("%s is not %s at both ends"):format(table.concat(way, " "), cover))
  for _, row in ipairs(rows) do
    for id, other in pairs { [row.from] = row.to, [row.to] = row.from } do
      linked[id] = linked[id] or { table.unpack(list[id].neighbors) }
      table.insert(linked[id], other)
      shut[id .. " " .. other] = is_shut and is_shut[row.rule]
    end
  end
  for _, id in ipairs(pending) do
    for _, other in ipairs(linked[id] or list[id].neighbors) do
      if not seen[other] and is_near(list[other]) and not shut[id .. " " .. other] then
        pending[#pending + 1], seen[other] = other, true
      end
    end
  end
  return seen[provinces.ids:get(to_x, to_y)] == true
end

step("crossings", { europe.provinces, mod.provinces }, function(all)
  local provinces, rows, wrong = { ids = all.ids, list = all:list() }, links(), {}
  for wanted, ways in pairs { [true] = CROSSINGS, [false] = NO_CROSSINGS } do
    for name, way in pairs(ways) do
      local is_land = is_reached(provinces, way, "land", {})
      local is_right = is_reached(provinces, way, "land", rows) == wanted and is_land == (TOO_NARROW[name] == true)
      wrong[#wrong + 1] = not is_right and name or nil
    end
  end
  for rules, way in pairs(SEA_WAYS) do
    local is_shut = {}
    for rule in rules:gmatch "%S+" do
      is_shut[rule] = true
    end
    local is_right = is_reached(provinces, way, "sea", rows) and not is_reached(provinces, way, "sea", rows, is_shut)
    wrong[#wrong + 1] = not is_right and rules or nil
  end
  expect.equal(wrong, {})
end)

step("cities", { europe.provinces, europe.politics, europe.names }, function(provinces, politics, names)
  local list, lists, id_of, tag_of, count, wrong = provinces:list(), names:lists(), {}, {}, 0, {}
  for id, name in ipairs(lists.provinces) do
    id_of[name] = id
  end
  for _, state in ipairs(politics:states()) do
    for _, id in ipairs(state.provinces) do
      tag_of[id] = lists.countries[state.country].tag
    end
  end
  for tag, cities in pairs(CITIES) do
    for name, ground in cities:gmatch "(%a+) (%a+)" do
      local id = id_of[name]
      local found = id and tag_of[id] .. (list[id].landform == "flat" and " flat" or " rugged")
      count, wrong[name] = count + 1, found ~= tag .. " " .. ground and (found or "missing") or nil
    end
  end
  expect.equal({ count, wrong }, { 50, {} })
  for _, kind in ipairs { "provinces", "states", "regions" } do
    for _, name in ipairs(lists[kind]) do
      assert(not name:find "%d", name)
    end
  end
  for biome, at in pairs { forest = { 14.5, 57 }, grassland = { 1.7, 48.2 }, desert = { 25, 29.8 } } do
    expect.equal(list[provinces.ids:get(pixel(at[1], at[2]))].biome, biome)
  end
end)

step("low_cities", { europe.names, mod.definitions }, function(names)
  local provinces, terrain_of = names:lists().provinces, {}
  for _, line in ipairs(fs.lines "@out/map/definition.csv") do
    local id, terrain = line:match "^(%d+);.*;(%a+);%d+$"
    terrain_of[provinces[tonumber(id)] or ""] = terrain
  end
  for _, city in ipairs { "Florence", "Genoa", "Naples", "Palermo", "Barcelona", "Nice" } do
    assert(assert(terrain_of[city], city) ~= "mountain", city)
  end
  expect.equal({ terrain_of.Sarajevo, terrain_of.Tirana, terrain_of.Athens }, { "mountain", "urban", "urban" })
  -- They had under 1.5 million people, but were among the largest cities of 1936.
  expect.equal({ terrain_of.Milan, terrain_of.Naples, terrain_of.Barcelona }, { "urban", "urban", "urban" })
  assert(terrain_of.Nice ~= "urban")
end)

step("states", { europe.provinces, europe.politics, europe.names }, function(provinces, politics, names)
  local list, lists, state_of, people = provinces:list(), names:lists(), {}, {}
  for number, state in ipairs(politics:states()) do
    local tag = lists.countries[state.country].tag
    for _, id in ipairs(state.provinces) do
      state_of[lists.provinces[id]], people[tag] = lists.states[number], (people[tag] or 0) + list[id].population
    end
  end
  for _, city in ipairs { "Paris", "Berlin", "Moscow", "Istanbul", "Bucharest", "Warsaw" } do
    expect.equal(state_of[city], city)
  end
  assert(state_of.Cologne and state_of.Liverpool and not state_of["Milton Keynes"])
  -- The censuses of the time, in millions.
  for tag, millions in pairs { SWI = 4.2, CZE = 15.2, POL = 34, GER = 67.3, HUN = 9, HOL = 8.5 } do
    expect.near(people[tag] / 1e6 / millions, 1, 0.07)
  end
end)
