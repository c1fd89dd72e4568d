-- The smallest countries and the closest cities, at the scale of the full-size Earth for EU4.
local expect = require "expect"
local realworld = require "realworld"

local PARTS = {
  europe = {
    width = 576, height = 384, crop = { west = 0, east = 36.8, north = 50, south = 30 },
    capitals = {
      VAT = "Vatican City", ITA = "Rome", MCO = "Monaco", SMR = "San Marino", ADR = "Andorra", LIE = "Vaduz",
      MLT = "Valletta",
    },
    cities = { "Tel Aviv", "Jerusalem", "Gaza", "Amman", "Vienna", "Bratislava" },
    -- Those of countries.csv. Most of them have districts of a few pixels.
    people = { "SVN", "CHE", "MKD", "MLT", "MCO", "LBN", "ITA" },
  },
  china = {
    width = 384, height = 256, crop = { west = 100, east = 124.5, north = 27, south = 12 },
    cities = { "Hong Kong", "Shenzhen", "Dongguan", "Guangzhou", "Macau", "Taipei", "New Taipei", "Quezon City" },
    people = { "TWN" },
  },
  berlin = {
    year = 1962, width = 256, height = 256, crop = { west = 5, east = 21.4, north = 57, south = 45 },
    owners = { ["West Berlin"] = "BRD", Berlin = "DDR" },
  },
  seam = { region = "world", width = 2048 },
}
local part = PARTS[option("part", "europe")]

local earth = realworld.world {
  year = part.year, width = part.width, height = part.height, crop = part.crop, region = part.region, lock = false,
  projection = part.crop and "miller", provinces = { land_pixels = 1350, sea_pixels = 11000 },
}

if part.region then
  -- Saint Lawrence Island lies across the seam.
  step("probes", { earth.land }, function(land)
    local dry = land:dry()
    expect.equal({ dry:crop(0, 0, 1, dry.height):count(), dry:crop(dry.width - 1, 0, 1, dry.height):count() }, { 0, 0 })
  end)
  return
end

step("probes", { earth.provinces, earth.politics, earth.names }, function(provinces, politics, names)
  local list, lists, states, owners, people = provinces:list(), names:lists(), politics:states(), {}, {}
  for _, state in ipairs(states) do
    local tag = lists.countries[state.country].tag
    for _, id in ipairs(state.provinces) do
      owners[lists.provinces[id]], people[tag] = tag, (people[tag] or 0) + list[id].population
    end
  end
  local capitals = {}
  for number, country in ipairs(politics:countries()) do
    local tag = lists.countries[number].tag
    capitals[tag] = (part.capitals or {})[tag] and lists.cities[states[country.capital].capital]
  end
  expect.equal(capitals, part.capitals or {})
  for _, name in ipairs(part.cities or {}) do
    assert(owners[name], name)
  end
  for name, tag in pairs(part.owners or {}) do
    expect.equal(owners[name], tag)
  end
  for _, row in ipairs((require("tables").load "realworld/data/countries.csv")) do
    if require("settings").contains(part.people or {}, row.code) then
      assert(math.abs(people[row.code] / row.population - 1) < 0.01, ("%s has %s"):format(row.code, people[row.code]))
    end
  end
end)
