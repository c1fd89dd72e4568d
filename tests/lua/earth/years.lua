-- The years' countries and ICBM's regions, which need no map of provinces.
local districts = require "realworld.districts"
local economy = require "realworld.economy"
local expect = require "expect"
local realworld = require "realworld"
local years = require "realworld.years"

local function read(year, game, nations)
  local data = { countries = "realworld/data/countries.csv", nations = nations or "realworld/data/nations.csv" }
  data.reading, data.game = {}, game
  return years.read(years.choose({ year = year }, false), data)
end

---The tag of the country that has each of today's countries, or a part of it that is not cut off.
local function holders(scenario)
  local tags = {}
  for _, district in ipairs(scenario.districts) do
    tags[district.territory] = not district.cut and scenario.countries[district.country].tag or tags[district.territory]
  end
  return tags
end

step("tags", function()
  local tags = holders(read(1936, "hoi4"))
  expect.equal({ tags.DEU, tags.KOS, tags.AUT, tags.AUS, tags.KOR }, { "GER", "YUG", "AUS", "AST", "JAP" })
  tags = holders(read("today", "eu4"))
  expect.equal({ tags.AUT, tags.ESP, tags.GRL }, { "HAB", "SPA", "DAN" })
  tags = holders(read("today", nil, "joined.csv"))
  expect.equal({ tags.RUS, tags.UKR, tags.GBR, tags.ESB, tags.LUX }, { "SOV", "SOV", "ENG", "ENG", "BEL" })
end)

step("no country of a later time is left", function()
  for _, year in ipairs { 1936, 1962 } do
    local scenario = read(year)
    for _, country in ipairs(scenario.countries) do
      assert(country.government or country.code == "ATA", country.code)
    end
    -- Each capital is a city.
    local cities = require("tables").load("realworld/data/cities.csv")
    districts.cities(cities, scenario, years.choose({ year = year }, false))
  end
end)

local earth = realworld.declare { width = 1024, year = 1962, region = "europe" }

step("ranks", function()
  local scenario = read(1936)
  local _, industries = economy.industries(scenario)
  local by_code = {}
  for number, country in ipairs(scenario.countries) do
    by_code[country.code] = industries[number]
  end
  local order = { "USA", "DEU", "FRA", "ITA", "POL", "PRT" }
  for rank = 2, #order do
    assert(by_code[order[rank - 1]] > by_code[order[rank]], order[rank])
  end
end)

step("regions", { earth.borders, earth.regions, realworld.factions(earth) }, function(borders, regions, factions)
  local function owner(lon, lat)
    return regions[borders:find { lon, lat }].faction or "neutral"
  end
  expect.equal(
    { owner(8, 51), owner(13, 51.5), owner(37, 55), owner(15, 60), owner(-100, 40), owner(110, 30) },
    { "Western Europe", "Warsaw Pact", "Soviet Union", "neutral", "neutral", "neutral" }
  )
  for _, faction in ipairs(factions) do
    assert(faction.name ~= "Latin America" and #faction.enemies > 0, faction.name)
  end
  expect.near(realworld.camera(earth).CenterX, 197 / 360, 0.001)
end)

step("names hold only since their year", function()
  local function name(year) return years.names(years.choose({ year = year }, true))["St. Petersburg"].name end
  expect.equal({ name(1936), name(1914) }, { "Leningrad" })
end)

step("people.csv can give the people of a part", function()
  local manchuria, china = 0, 0
  for _, district in ipairs(read(1936).districts) do
    local people = district.territory == "CHN" and not district.cut and district.population or 0
    local is_northeast = require("settings").contains({ "Heilongjiang", "Jilin", "Liaoning" }, district.name)
    china, manchuria = china + people, manchuria + (is_northeast and people or 0)
  end
  expect.near(manchuria / 1e6, 33, 0.1)
  expect.near(china / 1e6, 508, 0.5)
end)

step("markup", function()
  for _, year in ipairs { 1936, 1962, "today" } do
    for _, district in ipairs(read(year).districts) do
      local names = (district.name or "") .. (district.group_name or "")
      assert(not names:find "[][$]", names)
    end
  end
end)
