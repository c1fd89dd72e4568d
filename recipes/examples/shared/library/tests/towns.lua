local expect = require "expect"
local islands = require "islands"
local rules = require "islands.rules"

local land = islands.land(256)

step("a town on land passes", { land }, function(mask)
  expect.equal(rules.check_towns(mask, { { name = "Port", lon = 20, lat = 50 } }, "a.csv", { 2 }), {})
end)

step("a town at sea is found at its line", { land }, function(mask)
  local finding = rules.check_towns(mask, { { name = "Wreck", lon = 0, lat = 0 } }, "a.csv", { 7 })[1]
  expect.equal({ finding.code, finding.line }, { "ISLANDS_TOWN_AT_SEA", 7 })
end)
