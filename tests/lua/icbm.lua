-- The ICBM core on a small world: two continents, one across the date line.
local core = require "icbm.core"
local expect = require "expect"
local shapes = require "shapes"

local function box(west, south, east, north)
  return { kind = "area", parts = { { { west, south }, { east, south }, { east, north }, { west, north } } } }
end

local NAMES = { "Hill", "Dale", "Far", "Far" }
local OWNERS = { Hill = 0, Dale = 0, Far = 1 }
local CITIES = {
  { name = "Port", population = 9000, lon = -21, lat = 0, country = "ignored" },
  { name = "Mill", population = 800, lon = 10, lat = 5 },
  { name = "Ford", population = 700, lon = 11, lat = 5 },
  { name = "Edge", population = 5000, lon = -175, lat = 0 },
}

local land = step("land", function()
  local areas = shapes.new { box(-20, -10, 20, 10), box(160, -10, 180, 10), box(-180, -10, -170, 10) }
  return core.outlines(areas, { height = 1024 })
end)

local borders = step("borders", function()
  local areas = { box(-25, -15, 0, 15), box(0, -15, 25, 15), box(155, -15, 180, 15), box(-180, -15, -165, 15) }
  return core.borders(shapes.new(areas), NAMES)
end)

step("cities", { land, borders }, function(outlines, lines)
  local territory = lines:territory(1024)
  local kept, removed = core.thin_cities(CITIES, territory, OWNERS, 2)
  expect.equal({ #kept, removed[1].name }, { 3, "Ford" })
  local moved = core.relocate_cities(CITIES, outlines, territory)
  expect.equal({ #moved, outlines:is_land(moved[1]), territory:region_at(moved[1]) }, { 1, true, "Hill" })
  expect.near(moved[1].lon, -20, 0.1)
end)

step("derived", { land, borders }, function(outlines, lines)
  expect.equal(lines:segments(), { Hill = { 0 }, Dale = { 1 }, Far = { 2 } })
  local paths = core.land_paths(outlines, lines:territory(1024))
  expect.near(paths:gates().Hill.Dale.lon, 0, 0.5)
  expect.near(paths:route({ -10, 0 }, { 10, 0 }).km, 20480 / 9, 80)
  expect.equal(paths:route({ -10, 0 }, { 10, 0 }, { "Hill" }), nil)
  expect.near(paths:route({ 175, 0 }, { -175, 0 }, { "Far" }).km, 20480 / 18, 80)

  local landings = core.landing_pairs(outlines, outlines, 120)
  local function km(a, b)
    local north, south = math.rad(a.lat), math.rad(b.lat)
    local cosine = math.sin(north) * math.sin(south)
      + math.cos(north) * math.cos(south) * math.cos(math.rad(a.lon - b.lon))
    return math.acos(math.min(cosine, 1)) * 20480 / math.pi
  end
  assert(landings.count > 500)
  for _, pair in ipairs(landings:list()) do
    assert(km(pair.sea, pair.land) <= 120 and outlines:is_land(pair.land) and not outlines:is_land(pair.sea))
  end

  local config = core.ai_config_file {
    min_positioning_distance = 150,
    min_ai_shore_points = 3,
    max = { Default = 4, Radar = { ["for"] = { East = 2 } } },
    dist = { { value = 1000, min = 500, ["for"] = { "Industry" } } },
  }
  local by_type = {}
  local sites = core.ai_sites { land = paths, ships = outlines, landings = landings, owners = OWNERS, config = config }
  for _, point in ipairs(sites:points(CITIES, { "West", "East" })) do
    local key = point.type .. point.slot
    by_type[key] = by_type[key] or {}
    for _, other in ipairs(by_type[key]) do
      assert(point.type:find "^Region" or km(point, other) >= 149.9, key)
    end
    table.insert(by_type[key], point)
  end
  expect.equal({ #by_type.Radar0, #by_type.Radar1, #by_type.RegionShore0, by_type.BorderDefence0 }, { 4, 2, 6 })
  expect.near(km(by_type.Industry1[1], CITIES[4]), 750, 250)
  expect.equal({ by_type.MarinesLanding0[1].region, outlines:is_land(by_type.SubmarineHide0[1]) }, { "Far", false })
end)

local mod = step("mod", { borders }, function(lines)
  local regions = {}
  for _, name in ipairs { "Hill", "Dale", "Far" } do
    local segments = lines:segments()[name]
    table.insert(regions, { name = name, production = 3, science = 1, espionage = 0, segments = segments })
  end
  local function data(name)
    return "Maps/T.virtual/" .. name
  end
  local files = {
    ["info.txt"] = core.info_file { icbm_mod = "Test" },
    [data "regions.txt"] = core.region_list(regions, OWNERS),
    [data "owners.txt"] = core.default_file {
      owners = OWNERS,
      variants = { { name = "War", owners = { Hill = 1, Dale = 0 }, renames = { Dale = "Vale" } } },
    },
    [data "cities.csv"] = core.city_list(CITIES):gsub("\n", "\r\n"),
    [data "reloc.txt"] = core.relocation_file { { name = "Port", population = 0, lon = -19, lat = 0 } },
    [data "split.txt"] = lines:points_file(),
    [data "split.bin.points.txt"] = lines:centers_file(),
    ["Maps/T.txt"] = core.map_file {
      default_enemy = { { "West", "East" } },
      cities = { from_file = data "cities.csv", relocate = data "reloc.txt" },
      ownership_map = {
        value = data "default.vec", multi_country = data "regions.txt", borders = data "split.bin",
        ownership = data "split.vec", default = data "owners.txt",
        player = { { value = "West", color = "FF0000" }, { value = "East", color = "0000FF" } },
      },
      peace_timer = 600,
      texture_map = "Maps/EARTH256K",
      water_map = data "water.vec",
      name = { GER = "Probe", idx = "Test" },
    }:gsub("PeaceTimer 600", "%0 // ten seconds"),
  }
  for path, text in pairs(files) do
    out.write(path, text)
  end
  return files
end)

local PENDING = {}
for _, name in ipairs { "default.vec", "split.bin", "split.vec", "water.vec" } do
  table.insert(PENDING, "Maps/T.virtual/" .. name)
end

--- The codes of a check, but for those that every unfinished map has.
local function codes(files, outlines)
  local found = {}
  for _, finding in ipairs(core.check(files, { pending = PENDING, ships = outlines }).diagnostics) do
    if finding.code ~= "ICBM_PENDING" and finding.code ~= "ICBM_FROM_GAME" then
      table.insert(found, finding.code)
    end
  end
  return found
end

step("check", { mod, land }, function(_, outlines)
  expect.equal(codes("@out", outlines), {})
  expect.equal(core.check("@out").counts, { players = 2, regions = 3, cities = 4 })
  expect.equal(core.check("@out", { pending = PENDING, release = true }).ok, false)
end)

step("an edit changes only its own text", { mod }, function(files)
  local function changes(edit, expected)
    local map = core.load "@out/Maps/T.txt"
    edit(map)
    local wanted = {}
    for name, swaps in pairs(expected) do
      local path = name == "map" and "Maps/T.txt" or "Maps/T.virtual/" .. name
      wanted[path] = files[path]
      for at = 1, #swaps, 2 do
        local first, last = wanted[path]:find(swaps[at], 1, true)
        wanted[path] = wanted[path]:sub(1, first - 1) .. swaps[at + 1] .. wanted[path]:sub(last + 1)
      end
    end
    expect.equal(map:files(), wanted)
  end
  changes(function(map) map:rebalance():give_region("hill", 0) end, {})
  changes(function(map) map:set { peace_timer = 5, no_nukes_timer = 6 } end,
    { map = { "600 // ten seconds", "5 // ten seconds\nNoNukesTimer 6" } })
  changes(function(map) map:set { default_enemy = false, cities = { relocate = { generate = true } } } end,
    { map = { 'DefaultEnemy "West" "East"\n', "", 'reloc.txt"', 'reloc.txt"\n  generate' } })
  changes(function(map) map:set_faction("East", { color = "00FF00" }):rename_faction(1, "Far East") end,
    { map = { '"East" Color "0000FF"', '"Far East" Color "00FF00"', '"West" "East"', '"West" "Far East"' } })
  changes(function(map) map:add_city { name = "New", population = 1, lon = 0, lat = 0 } end,
    { ["cities.csv"] = { "END", "New;1;0.500000;0.500000\r\nEND" } })
  changes(function(map) map:move_city("Port", { -18, 0 }):remove_city "Ford" end, {
    ["cities.csv"] = { "0.441667", "0.450000", "Ford;700;0.530556;0.472222\r\n", "" },
    ["reloc.txt"] = { 'reloc "Port" 0.447222 0.500000\n', "" },
  })
  changes(function(map) map:rename_city("Port", "Quay"):rename_city("Quay", "Haven") end,
    { map = { 'reloc.txt"', 'reloc.txt"\n  rename "Port" "Haven"' } })
  changes(function(map) map:give_region("Far", "West", "War") end, { ["owners.txt"] = { "END", '"Far" 0\nEND' } })
  changes(function(map) map:join_regions("Hill", "Dale") end, {
    ["owners.txt"] = { '"Dale" 0\n', "", '  RENAME "Dale" "Vale"\n  "Dale" 0\n', "" },
    ["regions.txt"] = {
      "0.500000 Science 0.500000 Espionage 0.500000 0", "1.000000 Science 1.000000 Espionage 1.000000 0 1",
      '"Dale" Production 0.500000 Science 0.500000 Espionage 0.500000 1\n', "",
    },
  })
  changes(function(map) map:set_shares("Hill", { science = 0.25 }) end,
    { ["regions.txt"] = { "Science 0.500000", "Science 0.250000" } })
  expect.error("no region `Dael`", function() core.load("@out/Maps/T.txt"):give_region("Dael", 0) end)
end)

step("regions change and the map stays sound", { mod, land }, function(files, outlines)
  local map = core.load "@out/Maps/T.txt"
  map:split_region("Far", { name = "Farther", line = { { -178, 20 }, { -178, -20 } }, at = { -170, 0 }, share = 0.25 })
  map:give_region("Dale", "East")
  local function edited()
    local all = map:files(true)
    all["info.txt"] = files["info.txt"]
    return all
  end
  expect.equal(codes(edited(), outlines), { "ICBM_SHARES", "ICBM_SHARES" })
  map:rebalance()
  expect.equal(codes(edited(), outlines), {})
  local territory = map:borders():territory(512)
  expect.equal({ territory:region_at { 179, 0 }, territory:region_at { -175, 0 } }, { "Far", "Farther" })
  expect.near(map:regions()[4].production, 0.25 / 1.5, 1e-6)
end)

local save = step("save", { mod }, function(files)
  local world = files["Maps/T.txt"]
    :gsub("^MAP.-WaterMap", "Time 77\nMAP Name ID 5\nWaterMap")
    :gsub('Default "[^"]*"', "Default AUTO_FROM_SAVE")
    :gsub('Color "%x+"', '%0\n    Events FromFile "Scenario/MY_SCENARIO_NAME/a.txt"')
    :gsub("END\n$", "UID 9\n[UNITS]\n")
  out.write("SAVE1/world.txt", world)
  out.write("SAVE1/world.txt.remap.txt", '"Hill" 1\n"Dale" 0\n"Far" 1\nEND\n')
end)

step("a saved game becomes a map with its own mod", { mod, save, land }, function(files, _, outlines)
  local map = core.from_save("@out/SAVE1/world.txt", { path = "Maps/T.txt", name = "After", description = "Later" })
  local options = { folder = "Maps/T.virtual/Mod", name = "After", extend = { ["Tech.txt"] = "// more" } }
  options.files = { ["tech.TXT"] = "" }
  expect.error("already", function() map:add_mod(options) end)
  options.files = { ["shaders/GLSL/water.txt"] = "void" }
  map:add_mod(options)
  for path, bytes in pairs(map:files()) do
    files[path] = bytes
  end
  local header = '^MAP\nName idx "After"\nDescription ENG "Later"\nMapSpecificMod "Maps/T.virtual/Mod"\nWaterMap'
  assert(files["Maps/T.txt"]:find(header))
  expect.equal(files["Maps/T.virtual/Mod/Tech.txt"], 'USE PREVIOUS "Tech.txt"\n// more')
  expect.equal(files["Maps/T.virtual/Mod/shaders/GLSL/water.txt"], "void")
  expect.equal(codes(files, outlines), {})
end)

step("small files", function()
  expect.equal(core.default_map_file { default_map = "MAPS/T.txt" }, 'DefaultMap "MAPS/T.txt"\n\nEND\n')
  expect.equal(core.pack_config_file { id = { { 4, "Globe" } } }, 'ID 4 "Globe"\n')

  local owners = '"Hill" 0 Original 1 OccupiedSince 60 OccupationBitscale 2 highlight "FF0000"\nEND\n'
  local map = core.load_files({ ["m.txt"] = 'MAP OwnershipMap "o" Default "d.txt"', ["d.txt"] = owners }, "m.txt")
  expect.equal(core.default_file(map:assignment()), owners)
  expect.equal(core.default_file { owners = { Hill = 0 }, originals = { HILL = 1 } }, '"Hill" 0 Original 1\nEND\n')

  local function totals(values)
    return core.map_file { cities = { from_file = "c.csv", set_total_initial_population = values } }
  end
  assert(totals({ { "West", 2 }, { "East", 1 } }):find '"West" 2 "East" 1')
  expect.error("slot order", function() totals { West = 2, East = 1 } end)
end)

step("a huge world has no more regions than the game holds", function()
  local factions = require "export.factions"
  ---A row of states, in which each country is one stretch.
  local function row(count, countries)
    local states = {}
    for number = 1, count do
      local country = (number - 1) * countries // count
      states[number] = {
        slot = country * 10 // countries + 1, country = country + 1, region = number // 2, people = 1,
        neighbors = { math.max(number - 1, 1), math.min(number + 1, count) }, lon = number / 10, lat = 0,
      }
    end
    return states
  end
  for field, countries in pairs { country = 10, slot = 300 } do
    local states = row(900, countries)
    local regions, division = factions.regions(states, nil, 255)
    expect.equal({ #regions, #factions.regions(states, division, 255) }, { 160, 160 })
    for _, region in ipairs(regions) do
      local first, last = math.min(table.unpack(region.states)), math.max(table.unpack(region.states))
      expect.equal({ last - first + 1, states[first][field] }, { #region.states, states[last][field] })
      assert(#region.states <= 12)
    end
  end
end)
