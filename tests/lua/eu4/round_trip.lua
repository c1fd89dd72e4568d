-- The mod in the root `mod` gives back its bytes, and its data survives being written and read again.
local eu4 = require "eu4"
local json = require "json"

local PATHS = {
  default_map = "map/default.map", definitions = "map/definition.csv", adjacencies = "map/adjacencies.csv",
  areas = "map/area.txt", regions = "map/region.txt", superregions = "map/superregion.txt",
  continents = "map/continent.txt", province_groups = "map/provincegroup.txt", climate = "map/climate.txt",
  terrain = "map/terrain.txt", positions = "map/positions.txt", ambient_objects = "map/ambient_object.txt",
  trade_winds = "map/trade_winds.txt", seasons = "map/seasons.txt", lakes = "map/lakes/00_lakes.txt",
  trade_nodes = "common/tradenodes/00_tradenodes.txt",
}

local written = step("written", function()
  local map = eu4.load("@mod")
  for path, bytes in pairs(map:files()) do
    assert(bytes == fs.read("@mod/" .. path), path)
  end
  local data = {}
  for file, path in pairs(PATHS) do
    data[file] = map:data(file)
    out.write("copy/" .. path, eu4.text(file, data[file]))
  end
  local counts = {
    map.counts.provinces, #data.areas, #data.regions, #data.definitions, #data.superregions, #data.continents,
    #data.positions, #data.adjacencies, #data.terrain.categories, #data.trade_nodes,
  }
  out.write("counts.txt", table.concat(counts, " "))
  return data
end)

step("read", { written }, function(data)
  local map = eu4.load("@out/copy")
  for file in pairs(PATHS) do
    assert(json.encode(map:data(file)) == json.encode(data[file]), file)
  end
end)
