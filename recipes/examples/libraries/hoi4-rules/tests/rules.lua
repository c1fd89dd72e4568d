-- Each test changes one thing in a tidy mod, and expects exactly the findings of that change.
local expect = require "expect"
local house = require "house"

-- One pixel for each province: the sea (1), a mainland (2 to 6), and an island (7).
local ROW = { 1, 2, 3, 4, 5, 6, 1, 7, 1, 1, 1, 1 }

local function bitmap()
  local pixels = ""
  for _, id in ipairs(ROW) do
    pixels = pixels .. string.char(0, 0, id)
  end
  local header = "<c2I4I4I4I4i4i4I2I2I4I4i4i4I4I4"
  return header:pack("BM", 54 + #pixels, 0, 54, 40, #ROW, 1, 1, 24, 0, #pixels, 0, 0, 0, 0) .. pixels
end

local function state(id, provinces, city)
  local text = "state = { id = %d name = STATE_%d manpower = 2000000 provinces = { %s } history = { owner = AAA "
    .. "add_core_of = AAA victory_points = { %d 1 } buildings = { %d = { naval_base = 1 } } } }"
  return text:format(id, id, provinces, city, city)
end

local NAMES = "localisation/english/names_l_english.yml"
local WEST, EAST, ISLE = "history/states/1-West.txt", "history/states/2-East.txt", "history/states/3-Isle.txt"

local function tidy_mod()
  local definitions = "0;0;0;0;land;false;unknown;0\n1;1;0;0;sea;true;ocean;0\n"
  for id = 2, 7 do
    definitions = definitions .. ("%d;%d;0;0;land;%s;plains;1\n"):format(id, id, id == 2 or id >= 6)
  end
  return {
    ["map/provinces.bmp"] = bitmap(),
    ["map/definition.csv"] = definitions,
    [WEST] = state(1, "2 3", 2),
    [EAST] = state(2, "4 5 6", 6),
    [ISLE] = state(3, "7", 7),
    [NAMES] = '\u{FEFF}l_english:\n STATE_1:0 "West"\n STATE_2:0 "East"\n STATE_3:0 "Isle"\n'
      .. ' VICTORY_POINTS_2:0 "A"\n VICTORY_POINTS_6:0 "B"\n VICTORY_POINTS_7:0 "C"\n',
  }
end

---@param name string
---@param edits string[][] Each has a file, a text in it, and what replaces that text.
---@param expected table<string, integer[]> The states that each code is reported for.
---@param options? house.CheckOptions
local function test(name, edits, expected, options)
  local written = step(name .. ": its mod", function()
    local files = tidy_mod()
    for _, edit in ipairs(edits) do
      files[edit[1]] = files[edit[1]]:gsub(edit[2], edit[3], 1)
    end
    for path, bytes in pairs(files) do
      out.write(name .. "/mod/" .. path, bytes)
    end
    out.write(name .. "/game/readme.txt", "")
  end)
  step(name, { written }, function()
    local findings = {}
    for code, ids in pairs(expected) do
      for _, id in ipairs(ids) do
        findings[#findings + 1] = { code = code, subject = { kind = "state", id = id } }
      end
    end
    local folder = "@out/" .. name
    expect.findings(house.check("hoi4", folder .. "/mod", options or { base = { folder .. "/game" } }), findings)
  end)
end

test("a tidy mod", {}, {})
test("swapped IDs", { { WEST, "id = 1", "id = 2" }, { EAST, "id = 2", "id = 1" } }, { TEAM_STATE_FILE_NAME = { 1, 2 } })
test("no people", { { EAST, "2000000", "1" } }, { TEAM_STATE_FEW_PEOPLE = { 2 } })
test("a wasteland", { { EAST, "2000000", "1 state_category = wasteland" } }, {})
test("no core", { { WEST, "add_core_of = AAA", "" } }, { TEAM_STATE_NO_CORE = { 1 } })
test("no city", { { WEST, "victory_points = %b{}", "" } }, { TEAM_STATE_NO_VICTORY_POINT = { 1 } })
test("one name twice", { { NAMES, "East", "WEST" } }, { TEAM_STATE_NAME_TWICE = { 2 } })
test("a tool's name", { { NAMES, "East", "State 2" } }, { TEAM_STATE_NAME_UNFINISHED = { 2 } })
test("a real name", { { NAMES, "East", "Todos Santos" } }, {})
test("a city with no name", { { NAMES, "POINTS_7", "POINTS_8" } }, { TEAM_VICTORY_POINT_UNNAMED = { 3 } })
test("a name that the game may have", { { NAMES, "POINTS_7", "POINTS_8" } }, {}, {})
test("an island with no port", { { ISLE, "naval_base", "bunker" } }, { TEAM_ISLAND_NO_PORT = { 3 } })
test("a mainland with one port", { { WEST, "naval_base", "bunker" } }, {})

local function only(code, settings)
  return { only = code, settings = settings }
end

local STRAY = { { WEST, "2 3", "2 3 5" }, { EAST, "4 5 6", "4 6" } }
test("a near exclave", STRAY, {})
test("a far one", STRAY, { TEAM_STATE_STRAY_PROVINCE = { 1, 2 } }, only("TEAM_STATE_STRAY_PROVINCE", { farthest = 1 }))
test("a large state", {}, { TEAM_STATE_TOO_LARGE = { 2 } }, only("TEAM_STATE_TOO_LARGE", { most_provinces = 2 }))
local languages = only("TEAM_STATE_NAME_UNTRANSLATED", { languages = { "l_english", "l_german" } })
test("no translation", {}, { TEAM_STATE_NAME_UNTRANSLATED = { 1, 2, 3 } }, languages)
