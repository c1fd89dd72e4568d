-- Our generators against the files that the game made for its Earth. Needs the root `corpus`, and
-- prints the figures of docs/reference/icbm-formats.md.
local core = require "icbm.core"
local expect = require "expect"

local MOD = "@corpus/ICBM-LRP-Program-ICBM-LRP/"
local DATA = MOD .. "Maps/EarthRRUltraV3.virtual/"

local function at_least(floor, part, whole, what)
  print(("%s: %d of %d, %.3f%%"):format(what, part, whole, 100 * part / whole))
  assert(100 * part >= floor * whole, what)
end

--- A mask file read without the product's reader: the name of each edge, and the grid's entries.
local function edges_and_grid(bytes)
  local _, width, height, count, at = string.unpack("<i4i4i4i4", bytes)
  local function vertex()
    local x, y, z
    x, y, z, at = string.unpack("<fff", bytes, at)
    local column, row = math.atan(y, x) / math.pi + 1, math.atan(z, math.sqrt(x * x + y * y)) / math.pi + 0.5
    return math.floor(column * height * 100 + 0.5) % (width * 100) .. "," .. math.floor(row * height * 100 + 0.5)
  end
  local edges, grid = {}, {}
  for number = 1, count do
    local a, b = vertex(), vertex()
    edges[number] = a < b and a .. " " .. b or b .. " " .. a
  end
  for cell = 1, (width // 50) * (height // 50) do
    count, at = string.unpack("<i4", bytes, at)
    for _ = 1, count do
      grid[#grid + 1] = cell .. ":" .. edges[string.unpack("<i4", bytes, at) + 1]
      at = at + 4
    end
  end
  return edges, grid
end

--- How many items two lists share, and how many they have between them.
local function overlap(one, other)
  local counts, shared = {}, 0
  for _, item in ipairs(one) do
    counts[item] = (counts[item] or 0) + 1
  end
  for _, item in ipairs(other) do
    counts[item] = (counts[item] or 0) - 1
    shared = shared + (counts[item] >= 0 and 1 or 0)
  end
  return shared, #one + #other - shared
end

--- Seeded places on one side of the outlines, even over the globe.
local function places(outlines, on_land, count)
  local tried, found = {}, {}
  for nth = 1, 5 * count do
    tried[nth] = { math.random() * 360 - 180, math.deg(math.asin(2 * math.random() - 1)) }
  end
  for nth, is_land in ipairs(outlines:are_land(tried)) do
    if is_land == on_land and #found < count then
      found[#found + 1] = tried[nth]
    end
  end
  return found
end

local masks = {}
for name, mask in pairs {
  ships = { svg = "test_16K_ice", vec = "watermap_16K", passable = "water" },
  submarines = { svg = "test_16K", vec = "watermap_no_ice_16K", passable = "water" },
  armies = { svg = "test_16K_land", vec = "watermap_land_16K", passable = "land" },
} do
  masks[name] = step(name, function()
    return core.load_outlines(DATA .. "SRC/" .. mask.svg .. ".svg")
  end)
  local built = step(name .. "-paths", { masks[name] }, function(outlines)
    return outlines:navigation(mask.passable)
  end)
  step(name .. "-figures", { masks[name], built }, function(outlines, ours)
    local theirs = core.load_navigation(DATA .. mask.vec .. ".vec", mask.passable)
    local our_edges, our_grid = edges_and_grid(ours:bytes())
    local their_edges, their_grid = edges_and_grid(theirs:bytes())
    local shared, all = overlap(our_edges, their_edges)
    at_least(100, shared, all, "edges")
    shared, all = overlap(our_grid, their_grid)
    at_least(99.9, shared, all, "grid entries")
    print(("nodes: %d, the game's %d"):format(ours.node_count, theirs.node_count))

    local ends, trips = places(outlines, mask.passable == "land", 2000), {}
    for nth = 1, 1000 do
      trips[nth] = { ends[2 * nth - 1], ends[2 * nth] }
    end
    local our_km, their_km, close = ours:distances(trips), theirs:distances(trips), 0
    for nth, trip in ipairs(trips) do
      assert(our_km[nth] <= 1.01 * their_km[nth], "a route of ours is longer than the game's")
      if their_km[nth] <= 1.01 * our_km[nth] then
        close = close + 1
      else
        local from, to = trip[1], trip[2]
        local where = ("%.1f,%.1f to %.1f,%.1f"):format(from[1], from[2], to[1], to[2])
        print(("%s: %.0f km, the game's %.0f"):format(where, our_km[nth], their_km[nth]))
      end
    end
    at_least(99.5, close, #trips, "routes within 1%")
  end)
end

step("round-trips", function()
  for _, path in ipairs(fs.glob(DATA .. "**/*.{vec,cmap,bin}")) do
    local read = path:find "cmap$" and core.load_cells
      or path:find "split" and core.load_region_file
      or path:find "bin$" and core.load_landing_pairs
    local file = read and read(path) or core.load_navigation(path, path:find "land" and "land" or "water")
    assert(file:bytes() == fs.read(path), path)
  end
  local count = 0
  for _, path in ipairs(fs.glob "@corpus/*/[mM][aA][pP][sS]/*.txt") do
    for file, bytes in pairs(core.load(path):files(true)) do
      assert(bytes == fs.read(path:match "^@corpus/[^/]*/" .. file), file)
      count = count + 1
    end
  end
  expect.equal(count, 9)
end)

--- The pixels on which two label maps agree, among those of a mask.
local function agreement(one, other, mask)
  local same = 0
  for label in pairs(one:areas "flat") do
    same = same + one:select({ label }):intersect(other:select({ label })):intersect(mask):count()
  end
  return same, mask:count()
end

step("cells", function()
  local theirs = core.load_cells(DATA .. "watermap_4K.vec.cmap"):ground()
  local ours = core.load_navigation(DATA .. "watermap_4K.vec", "water"):outlines():cells():ground()
  local same, all = agreement(ours, theirs, theirs:select { 0, 1, 2 })
  at_least(99.9, same, all, "cells")
end)

step("regions", { masks.armies }, function(land)
  local map = core.load(MOD .. "Maps/EarthRRUltra.txt")
  local borders, file, names = map:borders(), core.load_region_file(DATA .. "V7_split.vec"), {}
  for nth, region in ipairs(map:regions()) do
    names[nth] = region.name
  end
  local ours, alike = borders:territory(4096, true), 0
  expect.equal(ours:names(), names)
  for _, centre in ipairs(borders:centers()) do
    alike = alike + (ours:region_at(centre) == names[file:at(centre).region + 1] and 1 or 0)
  end
  expect.equal(borders:faults(), {})
  at_least(100, alike, 152, "segments")
  local same, all = agreement(ours:labels(), file:territory(names):labels(), land:land(4096))
  at_least(99.9, same, all, "land cells in the same region")
end)

local drawing = step("drawing", function()
  out.write("borders.svg", core.load(MOD .. "Maps/EarthRRUltra.txt"):borders():svg(4096))
end)

step("an untouched drawing changes no file", { drawing }, function()
  local map = core.load(MOD .. "Maps/EarthRRUltra.txt")
  expect.equal(next(map:set_borders(map:borders():redraw "@out/borders.svg"):files()), nil)
end)

step("landings", { masks.ships, masks.armies }, function(ships, armies)
  local function cells(landings)
    local set = {}
    for _, pair in ipairs(landings:list()) do
      set[(pair.land.lon + 180) * 128 // 360 * 128 + (90 - pair.land.lat) * 128 // 180] = true
    end
    return set
  end
  local pairs_made = core.landing_pairs(ships, armies, 120)
  local ours, covered, all = cells(pairs_made), 0, 0
  for cell in pairs(cells(core.load_landing_pairs(DATA .. "landing_pairs.bin"))) do
    covered, all = covered + (ours[cell] and 1 or 0), all + 1
  end
  print(("pairs: %d"):format(pairs_made.count))
  at_least(95, covered, all, "landing cells")
end)
