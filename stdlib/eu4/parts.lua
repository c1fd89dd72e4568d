-- Translates the parts of a world into the terms of Europa Universalis IV.
local core = require "eu4.core"
local settings = require "settings"

local parts = {}

---@alias eu4.Kind "land"|"wasteland"|"sea"|"lake"

---What a recipe says of a country, beside its land and its name.
---@class eu4.People
---@field religion? string The key of its state religion, such as `catholic`.
---@field government? string The key of its government, such as `monarchy`.
---@field technology_group? string The key of its technology group, such as `western`.
---@field culture? string The key of its primary culture.
---@field rank? integer 1 for a duchy, 2 for a kingdom or 3 for an empire. By default it follows from its size.
---@field reform? string The first government reform. By default it follows from the government.
---@field religious_school? string The school of a Muslim country.
---@field graphical_culture? string The look of its units. By default it follows from the technology group.
---@field ruler? eu4.Ruler Its ruler at the start.
---@field overlord? string The tag of the country whose subject it is.
---@field subject? "vassal"|"march"|"personal_union"|"tributary_state" With `overlord`; by default a vassal.
---@field names? eu4.PersonalNames The names of its people. By default those of a made-up culture.
---@field units? string[] The units that it uses. By default those of the tuning tables.
---@field idea_groups? string[] The idea groups that it takes. By default those of the tuning tables.
---@field stock_flag? boolean Whether it keeps the game's flag, if its tag is one of the game's.

---Loads a setting from its file if it is a path, and otherwise returns it as it is.
---@generic T
---@param module { load: fun(path: string): T }
---@param setting string|T
---@return T
function parts.open(module, setting)
  return type(setting) == "string" and module.load(setting) or setting
end

---@param climate world.Climate
---@param frame world.Frame
---@return eu4.WeatherOptions
function parts.climate(climate, frame)
  return {
    north = frame.north, south = frame.south, projection = frame.projection,
    temperature = climate.temperature, rainfall = climate.rainfall,
  }
end

---What each province is. Barren land is wasteland unless it has a city, or the table of places says otherwise.
---@param provinces world.Provinces
---@param politics world.Politics
---@param sheet? world.Places
---@return table<integer, eu4.Kind>
function parts.kinds(provinces, politics, sheet)
  local kinds = {}
  for id, province in ipairs(provinces:list()) do
    kinds[id] = province.barren and "wasteland" or province.pixels > 0 and province.cover or nil
  end
  for _, city in ipairs(politics:cities()) do
    kinds[city.province] = "land"
  end
  for id, is_waste in pairs(sheet and core.given_wasteland(sheet) or {}) do
    kinds[id] = is_waste and "wasteland" or "land"
  end
  return kinds
end

---The values of a table whose keys are numbers with gaps, in order.
local function packed(sparse)
  local list = {}
  for _, value in pairs(sparse) do
    list[#list + 1] = value
  end
  return list
end

---States become areas, unless they are all wasteland. States with the same key form one area. Regions
---and continents stay what they are.
---@param politics world.Politics
---@param kinds table<integer, eu4.Kind>
---@param keys eu4.Keys
---@return eu4.GroupOptions
function parts.groups(politics, kinds, keys)
  local areas, regions, continents, by_key = {}, {}, {}, {}
  for number, state in ipairs(politics:states()) do
    local key = keys.states[number]
    local area = by_key[key] or { name = key, members = {} }
    continents[state.continent] = continents[state.continent]
      or { name = keys.continents[state.continent], members = {} }
    for _, id in ipairs(state.provinces) do
      table.insert(continents[state.continent].members, id)
      if kinds[id] == "land" then
        table.insert(area.members, id)
      end
    end
    if #area.members > 0 and not by_key[key] then
      regions[state.region] = regions[state.region] or { name = keys.regions[state.region], members = {} }
      table.insert(regions[state.region].members, key)
      areas[#areas + 1], by_key[key] = area, area
    end
  end
  return { areas = areas, regions = packed(regions), continents = continents }
end

---The countries without their names, so that a new name reruns only the localisation.
---@param world { politics: world.Politics, names: world.Names, faiths?: { religion?: string }[] }
---@param kinds table<integer, eu4.Kind>
---@param peoples table<string, eu4.People> More settings for some countries, by tag.
---@return eu4.Country[]
function parts.countries(world, kinds, peoples)
  local states, cities, lists = world.politics:states(), world.politics:cities(), world.names:lists()
  local tags, countries = {}, {}
  for number, country in ipairs(world.politics:countries()) do
    local identity = lists.countries[number]
    local rgb = tonumber(tostring(identity.color):sub(2, 7), 16)
    tags[identity.tag] = "eu4.People?"
    countries[number] = settings.merge({
      tag = identity.tag, color = { rgb >> 16, rgb >> 8 & 255, rgb & 255 }, provinces = {},
      capital = cities[states[country.capital].capital].province, culture = lists.cultures[identity.culture].key,
    }, world.faiths and world.faiths[country.given], peoples[identity.tag])
  end
  settings.check("`countries`", peoples, tags)
  for _, state in ipairs(states) do
    for _, id in ipairs(state.provinces) do
      if kinds[id] == "land" and state.country then
        table.insert(countries[state.country].provinces, id)
      end
    end
  end
  return countries
end

---The chief towns, and the natives' cultures. Land that nobody owns has the culture of the nearest capital.
---@param world { provinces: world.Provinces, politics: world.Politics }
---@param kinds table<integer, eu4.Kind>
---@param countries eu4.Country[]
---@param cultures world.Culture[]
---@return eu4.Sites
function parts.sites(world, kinds, countries, cultures)
  local list, cities, sites = world.provinces:list(), world.politics:cities(), { towns = {}, natives = {} }
  for _, state in ipairs(world.politics:states()) do
    local town, culture, least = cities[state.capital], cultures[1].key, math.huge
    sites.towns[town.province] = true
    for _, country in ipairs(state.country and {} or countries) do
      local capital = list[country.capital]
      local distance = capital and (capital.x - town.x) ^ 2 + (capital.y - town.y) ^ 2 or math.huge
      if distance < least then
        culture, least = country.culture, distance
      end
    end
    for _, id in ipairs(state.country and {} or state.provinces) do
      sites.natives[id] = kinds[id] == "land" and culture or nil
    end
  end
  return sites
end

---The English text of the world's groups and countries, by localisation key.
---@param politics world.Politics
---@param names world.Names
---@param keys eu4.Keys
---@return table<string, string>
function parts.texts(politics, names, keys)
  local lists, texts = names:lists(), {}
  for _, level in ipairs { "states", "regions" } do
    for number, key in pairs(keys[level]) do
      texts[key] = texts[key] or lists[level][number]
      texts[key .. "_name"], texts[key .. "_adj"] = texts[key], texts[key]
    end
  end
  for _, state in ipairs(politics:states()) do
    texts[keys.continents[state.continent]] = lists.continents[state.continent]
  end
  for _, country in ipairs(lists.countries) do
    texts[country.tag], texts[country.tag .. "_ADJ"] = country.name, country.adjective
  end
  return texts
end

---The sea regions that the modder has named, and that have no key in the game.
---@param world { politics: world.Politics, names: world.Names, made_up: world.Names, rename?: table<string, string> }
---@param keys eu4.Keys
---@return { names: string[], provinces: integer[][] }
function parts.named_seas(world, keys)
  local names, made_up, is_chosen = world.names:lists().regions, world.made_up:lists().regions, {}
  for _, name in pairs(world.rename or {}) do
    is_chosen[name] = true
  end
  local seas = { names = {}, provinces = {} }
  for number, region in ipairs(world.politics:regions()) do
    local name = names[number]
    if region.sea and not keys.regions[number] and (name ~= made_up[number] or is_chosen[name]) then
      table.insert(seas.names, name)
      table.insert(seas.provinces, region.provinces)
    end
  end
  return seas
end

return parts
