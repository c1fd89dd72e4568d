-- A crop of the Earth, probed where an atlas gives the answer.
local realworld, shapes, world = require "realworld", require "shapes", require "world"

local europe = realworld.world {
  width = 384,
  height = 384,
  crop = { west = -11, east = 20, north = 59, south = 35 },
  projection = "mercator",
}

step("probes", { europe }, function(made)
  local function place(lon, lat)
    local point = shapes.new { { kind = "points", parts = { { { lon, lat } } } } }
    return world.project(made.frame, point):get(1).parts[1][1]
  end
  local names, states, owner_of = made.names:lists(), made.politics:states(), {}
  for _, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      owner_of[id] = names.countries[state.country].tag
    end
  end
  for tag, at in pairs { FRA = { 2.4, 47 }, ESP = { -3, 40 }, PRT = { -8, 39.5 }, CHE = { 8, 46.8 } } do
    assert(owner_of[made.provinces.ids:at(place(at[1], at[2]))] == tag, tag)
  end
  local capitals = {}
  for number, country in ipairs(made.politics:countries()) do
    capitals[names.countries[number].tag] = names.cities[states[country.capital].capital]
  end
  assert(capitals.FRA == "Paris" and capitals.ITA == "Rome" and capitals.GBR == "London" and not capitals.USA)
  assert(names.provinces[made.provinces.ids:at(place(3, 56))]:find("North Sea"))
  assert(made.heights:at(place(8, 46.4)) > 1500 and made.heights:at(place(5, 52.2)) < 100)
  assert(made.terrain.landforms:at(place(8, 46.4)) == 2 and made.terrain.landforms:at(place(10, 53)) == 0)

  local people = 0
  for id, province in ipairs(made.provinces:list()) do
    people = people + (owner_of[id] == "DEU" and province.population or 0)
  end
  assert(math.abs(people / 83e6 - 1) < 0.1, people)
end)
