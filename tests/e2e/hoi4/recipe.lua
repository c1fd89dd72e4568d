-- Uses the mod in `mod`, which the test writes beside this file.
local expect = require "expect"
local hoi4 = require "hoi4"
local paradox = require "paradox"

local loaded = step("map", function()
  return hoi4.load("mod")
end)

step("check", { loaded }, function(map)
  log.report(map:check { references = true })
end)

step("look", { loaded }, function(map)
  expect.equal({ map.width, map.counts.states, map.start_date }, { 256, 8, "1936.1.1.12" })
  expect.equal(map:states()[2].province_ids[1], 87)
  expect.equal(map:provinces()[71].name, "Åby")
  expect.equal(map:search("amber")[1].id, 2)
  expect.equal({ map:at_pixel(96, 96).province_id, map:at(96, 159).state_id }, { 106, 3 })
  local record = map:inspect({ province_ids = { 106 }, include_overview = false }).provinces[1]
  expect.equal(record.row_runs[1], { 96, 96, 112 })
  expect.equal(map:inspect({ state_ids = { 8 } }, "view").states[1].owner, "BBB")
  local answer = map:inspect {
    query = "amber", coordinates = { { kind = "pixel", x = 1, y = 1 } }, references = true, province_ids = { 106 },
    state_ids = { 8 }, region_ids = { 1 }, allocation_requests = { { kind = "state" } },
  }
  local settings = require "settings"
  expect.equal(settings.keys(answer), settings.keys(settings.fields "hoi4.Answer"))
  out.write("changes.txt", table.concat(settings.keys(map:write()), "\n"))
  expect.error("no field `stateIDs`", map.inspect, map, { stateIDs = { 1 } })
end)

step("files", function()
  local path = "mod/history/states/1-State.txt"
  local script = paradox.load_script(path)
  expect.equal({ script:get("state/history/owner"), script:entries()[1].entries[3].line }, { "AAA", 4 })
  script:set("state/manpower", 7):set("state/name", 'a "b"')
  expect.equal(script:bytes(), (fs.read(path):gsub("1000", "7"):gsub("STATE_1", 'a \\"b\\"')))
  expect.equal(paradox.load_localisation("mod/localisation/english/map_l_english.yml").STATE_8, "Eastmark")

  local rivers = paradox.load_bmp("mod/map/rivers.bmp")
  expect.equal(paradox.indexed_bmp(rivers.indices, rivers.palette):sub(55), fs.read("mod/map/rivers.bmp"):sub(55))
  local water = "mod/map/terrain/colormap_water_0.dds"
  expect.equal(paradox.dds(paradox.load_dds(water), "argb"), fs.read(water))
end)
