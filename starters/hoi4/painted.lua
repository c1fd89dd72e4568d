-- Makes a Hearts of Iron IV mod from painted provinces and heights. It is yours to change.
local heights = require "heights"
local hoi4 = require "hoi4"
local image = require "image"
local labels = require "labels"
local paradox = require "paradox"

local WRAP, SHORE = "cylinder", 95
-- From the lowest land up: the grey at which a terrain begins, its index in terrain.bmp, and its colour.
local TERRAINS = {
  { name = "plains", from = 0, index = 0, color = "#6B7F47" },
  { name = "forest", from = 106, index = 1, color = "#46633A" },
  { name = "hills", from = 114, index = 17, color = "#7F7A52" },
  { name = "mountain", from = 135, index = 6, color = "#857A6E" },
}
local OCEAN_INDEX, TREE_INDEX = 15, 5
local STATE_BUILDINGS = { "air_base", "rocket_site_spawn", "arms_factory", "industrial_complex", "anti_air_building" }
local REPLACED = { "history/states", "history/countries", "history/units", "map/strategicregions", "common/bookmarks" }

local function lines(path, rows) out.write(path, table.concat(rows, "\n")) end
local function far(a, x, y) return (a.x - x) ^ 2 + (a.y - y) ^ 2 end

---The entry of a list for which `cost` is least.
local function least(list, cost)
  local best = list[1]
  for _, entry in ipairs(list) do
    best = cost(entry) < cost(best) and entry or best
  end
  return best
end

---Gives each province a pixel near its middle, and each coastal one a port.
local function place(list, ids, seas)
  local _, pieces = ids:pieces(WRAP)
  local samples = {}
  for _, piece in ipairs(pieces) do
    samples[piece.label] = { piece }
  end
  for y = 0, ids.height - 1, 4 do
    for x = 0, ids.width - 1, 4 do
      table.insert(samples[ids:get(x, y)], { x = x, y = y })
    end
  end
  for id, own in ipairs(samples) do
    local x, y = 0, 0
    for _, sample in ipairs(own) do
      x, y = x + sample.x / #own, y + sample.y / #own
    end
    local middle = least(own, function(sample) return far(sample, x, y) end)
    list[id].x, list[id].y = middle.x, middle.y
  end
  local _, shores = ids:paint(seas:grow(1, WRAP):subtract(seas):invert(), 0):pieces(WRAP)
  for _, shore in ipairs(shores) do
    for _, side in ipairs { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } } do
      local x, y = (shore.x + side[1]) % ids.width, math.max(0, math.min(ids.height - 1, shore.y + side[2]))
      if seas:get(x, y) then
        local turn = math.atan(side[1], side[2])
        list[shore.label].port = { x = shore.x, y = shore.y, sea = ids:get(x, y), turn = turn }
      end
    end
  end
end

---The provinces by ID, which follows the order of their colours, and the ID of every pixel.
local function survey(picture, relief)
  local colors, list = {}, {}
  for id, entry in ipairs(picture:colors()) do
    colors[id], list[id] = entry.color, { id = id, color = entry.color, neighbors = {} }
  end
  local ids = picture:labels(colors)
  local all, dry, wet = ids:areas(WRAP), ids:paint(relief:above(SHORE - 1):invert(), 0):areas(WRAP), {}
  for id, province in ipairs(list) do
    province.kind = (dry[id] or 0) * 2 > all[id] and "land" or "lake"
    wet[#wet + 1] = province.kind == "lake" and id or nil
  end
  local waters, open, seas = ids:select(wet):pieces(WRAP), {}, {}
  for x = 0, ids.width - 1 do
    open[waters:get(x, 0)], open[waters:get(x, ids.height - 1)] = true, true
  end
  for _, piece in ipairs((select(2, ids:pieces(WRAP)))) do
    if list[piece.label].kind == "lake" and open[waters:get(piece.x, piece.y)] then
      list[piece.label].kind, seas[#seas + 1] = "sea", piece.label
    end
  end
  for _, border in ipairs(ids:borders(WRAP)) do
    local a, b = list[border.a], list[border.b]
    table.insert(a.neighbors, b.id)
    table.insert(b.neighbors, a.id)
    if a.kind ~= b.kind and a.kind ~= "lake" and b.kind ~= "lake" then
      a.coastal, b.coastal = true, true
    end
  end
  place(list, ids, ids:select(seas))
  for _, province in ipairs(list) do
    province.level = relief:get(province.x, province.y)
    province.terrain = province.kind == "sea" and "ocean" or "lakes"
    for _, terrain in ipairs(province.kind == "land" and TERRAINS or {}) do
      province.terrain = province.level >= terrain.from and terrain.name or province.terrain
    end
  end
  return { list = list, water = ids:select(wet), height = ids.height }
end

---Connected groups of about `size` provinces of one kind, as lists of IDs.
local function gather(list, kind, size)
  local groups, group_of = {}, {}
  for _, seed in ipairs(list) do
    if seed.kind == kind and not group_of[seed.id] then
      local group, home = { seed.id }, nil
      group_of[seed.id] = group
      for _, id in ipairs(group) do
        for _, other in ipairs(list[id].neighbors) do
          if list[other].kind == kind and not group_of[other] and #group < size then
            group[#group + 1], group_of[other] = other, group
          end
          home = group_of[other] ~= group and group_of[other] or home
        end
      end
      if #group == 1 and home then
        home[#home + 1], group_of[seed.id] = seed.id, home
      else
        groups[#groups + 1] = group
      end
    end
  end
  return groups
end

local function write_tables(map, states)
  local definitions, units, buildings = { "0;0;0;0;land;false;unknown;0" }, {}, {}
  local function at(spot, level)
    return ("%.2f;%.2f;%.2f"):format(spot.x + 0.5, math.max(level, SHORE) / 10, map.height - spot.y - 0.5)
  end
  for id, own in ipairs(map.list) do
    local rgb = tonumber(own.color:sub(2, 7), 16)
    definitions[#definitions + 1] = ("%d;%d;%d;%d;%s;%s;%s;%d"):format(
      id, rgb >> 16, rgb >> 8 & 255, rgb & 255, own.kind, own.coastal == true, own.terrain,
      own.kind == "land" and 1 or 0)
    for _, stance in ipairs(own.kind ~= "lake" and { 0, 1, 9, 10, 21, 38 } or {}) do
      units[#units + 1] = ("%d;%d;%s;0.00;0.00"):format(id, stance, at(own, own.level))
    end
  end
  for state, members in ipairs(states) do
    local function add(building, spot, level, sea)
      buildings[#buildings + 1] = ("%d;%s;%s;%.2f;%d"):format(
        state, building, at(spot, level), spot.turn or 0, sea or 0)
    end
    for nth, building in ipairs(STATE_BUILDINGS) do
      local own = map.list[members[nth % #members + 1]]
      add(building, own, own.level)
    end
    for _, id in ipairs(members) do
      local own = map.list[id]
      add("bunker", own, own.level)
      add("supply_node", own, own.level)
      if own.port then
        add("naval_base_spawn", own.port, SHORE, own.port.sea)
        add("coastal_bunker", own.port, SHORE)
      end
    end
  end
  lines("map/definition.csv", definitions)
  lines("map/unitstacks.txt", units)
  lines("map/buildings.txt", buildings)
  lines("map/adjacencies.csv", {
    "From;To;Type;Through;start_x;start_y;stop_x;stop_y;adjacency_rule_name;Comment", "-1;-1;;-1;-1;-1;-1;-1;-1" })
  for _, name in ipairs { "adjacency_rules", "railways" } do
    out.write(("map/%s.txt"):format(name), "")
  end
  out.write("map/continent.txt",
    "continents = { europe north_america south_america australia africa asia middle_east }\n")
end

---A strategic region for each state, with the lakes beside it, and for each group of seas.
local function write_regions(map, states, seas)
  local taken, weather = {}, {}
  for id, group in ipairs(table.move(seas, 1, #seas, #states + 1, { table.unpack(states) })) do
    local members, first = { table.unpack(group) }, map.list[group[1]]
    for _, member in ipairs(members) do
      for _, other in ipairs(map.list[member].neighbors) do
        if map.list[other].kind == "lake" and not taken[other] then
          members[#members + 1], taken[other] = other, true
        end
      end
    end
    lines(("map/strategicregions/%d.txt"):format(id), {
      "strategic_region = {", "\tid = " .. id, ('\tname = "STRATEGICREGION_%d"'):format(id),
      "\tprovinces = { " .. table.concat(members, " ") .. " }",
      "\tweather = {",
      "\t\tperiod = { between = { 0.0 30.11 } temperature = { 0.0 22.0 } no_phenomenon = 0.7 rain_light = 0.3 }",
      "\t}", "}\n" })
    for _, size in ipairs { "small", "big" } do
      weather[#weather + 1] = ("%d;%.2f;10.00;%.2f;%s"):format(id, first.x, map.height - 1 - first.y, size)
    end
  end
  lines("map/weatherpositions.txt", weather)
end

local function write_countries(map, states, countries)
  local capitals, hubs, tags, names, listed = {}, {}, {}, {}, {}
  for id, members in ipairs(states) do
    local town = map.list[members[1]]
    local owner = least(countries, function(country) return far(town, table.unpack(country.capital)) end)
    local distance = far(town, table.unpack(owner.capital))
    if distance < (capitals[owner.tag] or { distance = math.huge }).distance then
      capitals[owner.tag] = { state = id, distance = distance }
    end
    hubs[id] = "1 " .. town.id
    lines(("history/states/%d.txt"):format(id), {
      "state = {", "\tid = " .. id, ('\tname = "STATE_%d"'):format(id), "\tmanpower = " .. 200000 * #members,
      "\tstate_category = town", "\thistory = {", "\t\towner = " .. owner.tag, "\t\tadd_core_of = " .. owner.tag,
      ("\t\tvictory_points = { %d 1 }"):format(town.id),
      "\t\tbuildings = { infrastructure = 2 industrial_complex = 1 arms_factory = 1 }", "\t}",
      "\tprovinces = { " .. table.concat(members, " ") .. " }", "}\n" })
  end
  for nth, country in ipairs(countries) do
    local tag = country.tag
    if not capitals[tag] then
      error { message = tag .. " is nearest to no state", remedy = "move its capital, or remove the country" }
    end
    tags[nth] = ('%s = "countries/%s.txt"'):format(tag, tag)
    listed[nth] = ("\t\t%s = { ideology = neutrality }"):format(tag)
    names[nth] = tag
      .. " = { male = { names = { Arn Bram } } female = { names = { Edda Ines } } surnames = { Holm Reed } }"
    lines(("common/countries/%s.txt"):format(tag), {
      "graphical_culture = western_european_gfx", "graphical_culture_2d = western_european_2d",
      ("color = { %d %d %d }\n"):format(table.unpack(country.color)) })
    lines(("history/countries/%s - %s.txt"):format(tag, tag), {
      "capital = " .. capitals[tag].state, "set_politics = { ruling_party = neutrality elections_allowed = no }",
      "set_popularities = { neutrality = 100 }",
      ('create_country_leader = { name = "%s" ideology = despotism }\n'):format((country.leader:gsub('[%c"\\]', ""))) })
  end
  lines("map/supply_nodes.txt", hubs)
  lines("common/country_tags/painted.txt", tags)
  lines("common/names/painted.txt", names)
  lines("common/bookmarks/start.txt", {
    "bookmarks = {", "\tbookmark = {", '\t\tname = "PAINTED_START"', '\t\tdesc = "PAINTED_START"',
    "\t\tdate = 1936.1.1.12", "\t\tdefault_country = " .. countries[1].tag, table.concat(listed, "\n"),
    "\t}", "}\n" })
  -- The game's own tutorial names a state that this map lacks.
  out.write("tutorial/tutorial.txt", "tutorial = { }\n")
end

local function write_names(title, states, regions, countries)
  local rows = { "\u{FEFF}l_english:" }
  local function add(key, text) rows[#rows + 1] = (' %s:0 "%s"'):format(key, (text:gsub('[%c"\\]', ""))) end
  for id, members in ipairs(states) do
    add("STATE_" .. id, "State " .. id)
    add("VICTORY_POINTS_" .. members[1], "Town " .. members[1])
  end
  for id = 1, regions do
    add("STRATEGICREGION_" .. id, "Region " .. id)
  end
  for _, country in ipairs(countries) do
    for _, ending in ipairs { "", "_DEF", "_ADJ" } do
      add(country.tag .. ending, country.name)
    end
  end
  add("PAINTED_START", title)
  lines("localisation/english/replace/painted_l_english.yml", rows)
  rows = { ('name="%s"'):format((title:gsub('[%c"\\]', ""))), 'version="1.0"', 'supported_version="1.*"' }
  for _, folder in ipairs(REPLACED) do
    rows[#rows + 1] = ('replace_path="%s"'):format(folder)
  end
  lines("descriptor.mod", rows)
end

local function write_pictures(path, relief, water)
  local greys, edges, indices, stops = {}, {}, {}, {}
  for level = 0, 255 do
    greys[level + 1] = { level, level, level }
  end
  for nth, terrain in ipairs(TERRAINS) do
    edges[nth], indices[nth] = terrain.from - 1, terrain.index
    stops[nth] = { at = math.max(terrain.from, SHORE), color = terrain.color }
  end
  -- The game reads the indices. The colours are for whoever opens the pictures.
  local grounds, trees = table.move(greys, 1, #greys, 1, {}), table.move(greys, 1, #greys, 1, {})
  for _, terrain in ipairs(TERRAINS) do
    grounds[terrain.index + 1] = terrain.color
  end
  grounds[OCEAN_INDEX + 1], trees[TREE_INDEX + 1] = "#081F82", "#4C9C33"
  local width, height = relief.width, relief.height
  local terrain = relief:bands(edges):replace(indices):paint(water, OCEAN_INDEX)
  local woods = terrain:paint(water:grow(6, WRAP), 0):replace({ [TERRAINS[2].index] = TREE_INDEX }, 0)
  out.write("map/heightmap.bmp", paradox.indexed_bmp(labels.load(path), greys))
  out.write("map/terrain.bmp", paradox.indexed_bmp(terrain, grounds))
  out.write("map/trees.bmp", paradox.indexed_bmp(woods:resize(width * 75 // 256, height * 75 // 256), trees))
  out.write("map/cities.bmp", paradox.indexed_bmp(labels.new(width, height), greys))
  out.write("map/rivers.bmp", paradox.river_bmp(relief, water, 1200))
  local half = relief:resize(width // 2, height // 2)
  out.write("map/world_normal.bmp", half:normals(0.08, WRAP):bmp())
  -- The land's alpha is its lights at night.
  out.write("map/terrain/colormap_rgb_cityemissivemask_a.dds", paradox.dds(half:colorize(stops):with_alpha(0), "argb"))
  local depths = half:colorize { { at = 40, color = "#0A2A44" }, { at = SHORE, color = "#2A7488" } }
  for level = 0, 2 do
    local picture = depths:resize(half.width >> level, half.height >> level)
    out.write(("map/terrain/colormap_water_%d.dds"):format(level), paradox.dds(picture, "argb"))
  end
end

local painted = {}

---Declares the steps of the mod.
function painted.mod(own)
  local relief = step("heights", { own.heights }, function(path) return heights.load(path, {}) end)
  local map = step("provinces", { own.provinces, relief }, function(path, levels)
    local picture = image.load(path)
    out.write("map/provinces.bmp", picture:bmp())
    return survey(picture, levels)
  end)
  local states = step("states", { map, own.provinces_a_state }, function(found, size)
    return gather(found.list, "land", size)
  end)
  local seas = step("seas", { map, own.provinces_a_sea }, function(found, size)
    return gather(found.list, "sea", size)
  end)
  local files = {
    step("tables", { map, states }, write_tables),
    step("regions", { map, states, seas }, write_regions),
    step("countries", { map, states, own.countries }, write_countries),
    step("names", { own.name, states, seas, own.countries }, function(title, land, water, countries)
      write_names(title, land, #land + #water, countries)
    end),
    step("pictures", { own.heights, relief, map }, function(path, levels, found)
      write_pictures(path, levels, found.water)
    end),
  }
  step("check", files, function()
    log.report(hoi4.load("@out"):check { references = true, ignore = { "MAP_GAME_FILES_SKIPPED" } })
  end)
end

return painted
