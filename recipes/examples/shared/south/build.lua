-- The other mod. It declares the library's step twice, as `early.towns` and `late.towns`.
local islands = require "islands"
local scope = require "scope"

local land = islands.land(2048)
for _, era in ipairs { "early", "late" } do
  scope.named(era, islands.towns, { land = land, list = era .. ".csv", output = era .. "/towns.csv" })
end
