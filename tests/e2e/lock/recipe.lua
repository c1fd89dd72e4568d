-- A small painted world, and all that it has decided as one file. Files beside the recipe change it.
local json, world = require "json", require "world"

local function given(name)
  return fs.exists(name .. ".json") and json.decode(fs.read(name .. ".json")) or nil
end

local function picture(name)
  return fs.exists(name .. ".png") and name .. ".png" or nil
end

local made = world.declare {
  width = 256, height = 256, seed = option("seed", 1),
  land = "land.png",
  heights = picture "heights",
  provinces = picture "provinces" or { land_pixels = option("land_pixels", 130), sea_pixels = 450 },
  borders = { countries = picture "countries" },
  countries = given "countries" or { { tag = "AUR", color = "FF0000" }, { tag = "BOR", color = "0000FF" } },
  cities = given "cities",
  places = fs.exists "places.csv" and "places.csv" or fs.exists "places.xlsx" and "places.xlsx" or nil,
  operations = given "operations",
  rename = given "rename",
  lock = option("lock", true),
}

step("facts", { made.provinces, made.politics, made.names }, function(provinces, politics, names)
  local colors = {}
  for id in ipairs(provinces:list()) do
    colors[id] = { 0, id >> 8, id & 255 }
  end
  out.write("ids.png", provinces.ids:png(colors))
  out.write("facts.json", json.encode {
    provinces = provinces:list(), states = politics:states(), regions = politics:regions(),
    countries = politics:countries(), cities = politics:cities(), names = names:lists(),
  })
end)
step("ground", { made.heights, made.terrain, made.rivers }, function(heights, terrain, rivers)
  local colors = {}
  for biome = 1, #world.biomes do
    colors[biome] = { biome, 0, 0 }
  end
  out.write("heights.png", heights:png(-8000, 8000))
  out.write("biomes.png", terrain.biomes:png(colors))
  out.write("rivers.png", rivers:shapes():stroke(256, 256, 1, "flat"):png())
end)

for game in option("games", ""):gmatch "%w+" do
  require("export")[game] { world = made, name = "Locked", folder = game, keep = fs.exists(game) and game or nil }
end
