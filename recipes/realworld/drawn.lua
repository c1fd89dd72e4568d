-- The countries of a modder's borders: a file of named areas, or a picture in the colours of a scenario.

local settings = require("settings")
local shapes = require("shapes")
local sources = require("world.sources")
local world = require("world")

local PICTURES = { png = true, bmp = true, jpg = true, jpeg = true, webp = true }

local drawn = {}

---@class realworld.DrawnCountry
---@field name string The name that players see.
---@field tag? string Its tag of three letters.
---@field adjective? string Its adjective, such as "Swedish".
---@field color? string Its colour on the political map.
---@field faction? string The name of its ICBM faction.
---@field like? integer The number of the scenario's country that it is.

---@class realworld.Drawn
---@field countries realworld.DrawnCountry[] The countries that the modder's borders show.
---@field map Labels Label n is country n.

---The rows of the modder's scenario that have a colour, and their pixels in a picture.
local function from_picture(path, scenario, size)
  local countries, colors = {}, {}
  for number, country in ipairs(scenario.countries) do
    if country.is_modders and country.paint then
      countries[#countries + 1], colors[#colors + 1] = { name = country.name, like = number }, country.paint
    end
  end
  if #countries == 0 then
    local remedy = "name a `scenario` whose countries.csv has a `color` for each country in the picture"
    settings.fail("nothing says which country each colour of the picture is", remedy, { file = path })
  end
  return countries, sources.labels("borders", path, size, colors):resize(size.width, size.height)
end

---The named areas of a file. Areas with the same name are one country.
local function from_areas(path, frame, size)
  local areas, surface = shapes.load(path), frame and "flat" or "globe"
  local map = (frame and world.project(frame, areas) or areas):rasterize(size.width, size.height, surface)
  local pixels, countries, number_of, changes = map:areas(surface), {}, {}, {}
  for label, properties in ipairs(areas:properties()) do
    local row = {}
    for key, value in pairs(properties) do
      row[key:lower()] = tostring(value):match("^%s*(.*%S)")
    end
    if row.name and pixels[label] then
      local number = number_of[row.name] or #countries + 1
      local country = countries[number] or { name = row.name }
      for _, field in ipairs({ "tag", "color", "faction" }) do
        country[field] = country[field] or row[field]
      end
      countries[number], number_of[row.name], changes[label] = country, number, number
    end
  end
  if #countries == 0 then
    local remedy = "give each area the property `name`, and use longitudes and latitudes"
    settings.fail("no area on the map has a name", remedy, { file = path })
  end
  return countries, map:replace(changes, 0)
end

---Completes each country from the scenario's country that has its tag or its name.
local function complete(countries, scenario)
  local by_name, by_tag, is_used = {}, {}, {}
  for number, country in ipairs(scenario.countries) do
    by_name[country.name:lower()], by_tag[country.tag] = by_name[country.name:lower()] or number, number
  end
  for _, country in ipairs(countries) do
    is_used[country.tag or false] = true
  end
  for _, country in ipairs(countries) do
    country.like = country.like or by_tag[country.tag] or by_name[country.name:lower()]
    local known = scenario.countries[country.like]
    if known then
      country.tag = country.tag or not is_used[known.tag] and known.tag or nil
      country.adjective = known.name == country.name and known.adjective or nil
      country.color = country.color or known.color
      country.faction = country.faction or known.is_modders and known.faction or nil
      is_used[known.tag] = true
    end
  end
end

---Reads the borders for a frame, or with no frame for a globe of some size.
---@param path string
---@param scenario realworld.Scenario
---@param frame? world.Frame
---@param size { width: integer, height: integer }
---@return realworld.Drawn
function drawn.read(path, scenario, frame, size)
  local countries, map
  if PICTURES[path:lower():match("%.(%w+)$")] then
    countries, map = from_picture(path, scenario, size)
  else
    countries, map = from_areas(path, frame, size)
  end
  complete(countries, scenario)
  return { countries = countries, map = map }
end

---The countries as `world.declare` takes them.
---@param all realworld.Drawn
---@return world.CountrySettings[]
function drawn.identities(all)
  local list = {}
  for number, country in ipairs(all.countries) do
    list[number] = { name = country.name, tag = country.tag, adjective = country.adjective, color = country.color }
  end
  return list
end

return drawn
