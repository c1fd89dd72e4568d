-- Every stage of a world, replaced by what paint.lua made or by a function.
local shapes, world = require "shapes", require "world"

local painted = world.declare {
  width = 256,
  height = 128,
  heights = { from = "SRC/heights.png", peaks = 3000 },
  terrain = { from = "SRC/terrain.png", colors = { desert = "#FFFF00" } },
  rivers = function()
    return shapes.new { { kind = "lines", parts = { { { -100, 10 }, { 60, 10 } } } } }
  end,
  countries = { { tag = "ROS", name = "Rossa", color = "#FF0000" }, { name = "Azura", color = "#0000FF" } },
  borders = { countries = "SRC/countries.png" },
  cities = "SRC/cities.csv",
  waters = { { name = "The Main", x = 5, y = 5 } },
  rename = { Kish = "New Kish" },
}

step("painted", { painted }, function(made)
  assert(math.abs(made.land:dry():count() - 128 * 64) < 400)
  assert(math.abs(made.heights:get(176, 64) - 3000) < 1)
  assert(made.heights:get(100, 64) < 150 and made.heights:get(10, 10) < 0)
  assert(world.biomes[made.terrain.biomes:get(70, 64)] == "desert")
  assert(made.rivers:shapes():get(1).parts[1][1].lon > 59, "the river starts on the high ground")

  local names, states, cities = made.names:lists(), made.politics:states(), made.politics:cities()
  local provinces = made.provinces:list()
  for _, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      assert(names.countries[state.country].name == (provinces[id].x < 128 and "Rossa" or "Azura"))
    end
  end
  for number, name in ipairs { "Ur", "New Kish" } do
    local capital = states[made.politics:countries()[number].capital].capital
    assert(names.cities[capital] == name and names.provinces[cities[capital].province] == name)
  end
  assert(names.provinces[#provinces]:find("The Main", 1, true))
end)

local other = world.declare {
  prefix = "other",
  width = 256,
  height = 128,
  land = { water = "SRC/water.png" },
  climate = function(_, _, ground)
    return { temperature = ground:scale(0, -20), rainfall = ground:scale(0, 100) }
  end,
  population = function(_, _, ground) return ground:scale(0, 2) end,
  provinces = "SRC/provinces.png",
  countries = 1,
}

step("other", { other.terrain, other.provinces }, function(terrain, provinces)
  assert(world.biomes[terrain.biomes:get(128, 64)] == "ice" and terrain.biomes:get(5, 5) == 0)
  assert(provinces.ids:get(69, 64) ~= provinces.ids:get(74, 64), "the painted border is kept")
  local province = provinces:list()[provinces.ids:get(128, 64)]
  assert(province.population == 2 * province.pixels)
end)

local drawn = world.declare {
  prefix = "drawn",
  width = 256,
  height = 128,
  land = { polygons = { { { 0, 20 }, { x = 100, y = 20 }, { 100, 60 }, { 0, 60 } } } },
  countries = 2,
}

step("drawn", { drawn.land }, function(land)
  assert(land:dry():count() == 97 * 40, "the seam stays sea")
end)
