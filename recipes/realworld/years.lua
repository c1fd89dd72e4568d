-- A year's countries, districts, people and names, from the tables in its folder.

local members = require("realworld.members")
local routes = require("realworld.routes")
local settings = require("settings")
local tables = require("tables")

local CUTS, PEOPLES, TAGS = here("data/cuts.csv"), here("data/peoples.csv"), here("data/tags.csv")
local TODAY = here("data/years/today")

-- The borders of today hold from this year on.
local FIRST_OF_TODAY = 2011
local SHIPPED = {
  { year = 1936, folder = here("data/years/1936"), date = "1936.1.1" },
  { year = 1962, folder = here("data/years/1962"), date = "1962.10.16" },
  { year = 2020, folder = TODAY, date = "2020.1.1" },
}
local OPTIONAL = "optional text"
local COUNTRY_COLUMNS = "tag name adjective color capital government leader subject_of autonomy faction members"
local DIRECTIONS = { north = "", south = "", east = "", west = "", central = "", centre = "", upper = "" }
-- In these countries the data has apostrophes for signs that English leaves out.
local SOFT_SIGNS = { RUS = true, UKR = true, BLR = true, KAZ = true, KOR = true, PRK = true }
-- Before this year, a country is a monarchy unless a table says otherwise.
local FIRST_OF_REPUBLICS = 1914

local years = {}

---What each form of government is in each game.
years.governments = {
  democracy = { hoi4 = "democratic", eu4 = "republic" },
  ["constitutional monarchy"] = { hoi4 = "democratic", eu4 = "monarchy" },
  monarchy = { hoi4 = "neutrality", eu4 = "monarchy" },
  dictatorship = { hoi4 = "neutrality", eu4 = "republic" },
  theocracy = { hoi4 = "neutrality", eu4 = "theocracy" },
  communist = { hoi4 = "communism", eu4 = "republic" },
  fascist = { hoi4 = "fascism", eu4 = "republic" },
}

---What each kind of subject is in each game. A `nominal` one obeys nobody.
years.autonomies = {
  puppet = { hoi4 = "puppet", eu4 = "vassal" },
  satellite = { hoi4 = "puppet", eu4 = "vassal" },
  colony = { hoi4 = "colony", eu4 = "vassal" },
  dominion = { hoi4 = "dominion", eu4 = "personal_union" },
  nominal = {},
}

---@class realworld.Year
---@field number integer The year, such as 1936.
---@field date string The date on which a game starts.
---@field folder string The folder with its countries.csv.
---@field nearest string The shipped folder that has the tables which `folder` lacks.
---@field is_today boolean Whether it is the present.
---@field is_borrowed boolean Whether the countries in `folder` are those of another year.

---Chooses the tables for the settings `year` and `scenario`.
---@param given { year?: integer|string, scenario?: string }
---@param has_borders boolean Whether the recipe brings borders, so that any year will do.
---@return realworld.Year
function years.choose(given, has_borders)
  local wanted, nearest = given.year or "today", SHIPPED[1]
  local number = wanted == "today" and SHIPPED[#SHIPPED].year or math.tointeger(tonumber(wanted) or 0.5)
  local culprit = { path = { "year" }, value = given.year }
  if not number then
    settings.fail(("`%s` is not a year"):format(wanted), 'write 1936, 1962 or "today"', culprit)
  end
  ---@cast number integer
  for _, shipped in ipairs(SHIPPED) do
    nearest = math.abs(shipped.year - number) < math.abs(nearest.year - number) and shipped or nearest
  end
  if nearest.year ~= number and number < FIRST_OF_TODAY and not (given.scenario or has_borders) then
    local remedy = 'use 1936, 1962 or "today", or give your own `scenario` or `borders`; see docs/reference/earth.md'
    settings.fail(("the Earth has no borders for %d"):format(number), remedy, culprit)
  end
  return {
    number = number,
    date = nearest.year == number and nearest.date or number .. ".1.1",
    folder = given.scenario or nearest.folder,
    nearest = nearest.folder,
    is_today = nearest.folder == TODAY and not given.scenario,
    is_borrowed = nearest.year ~= number and number < FIRST_OF_TODAY and not given.scenario,
  }
end

---The path of a table in a folder, as a CSV file or a workbook, if there is one.
local function table_in(folder, name)
  local found
  for _, ending in ipairs({ ".csv", ".xlsx", ".ods" }) do
    local path = folder .. "/" .. name .. ending
    if fs.exists(path) then
      if found then
        settings.fail(("both `%s` and `%s` could be the table"):format(found, path), "remove one", { file = path })
      end
      found = path
    end
  end
  return found
end

---The path of one of a year's tables, if there is such a table.
---@param year realworld.Year
---@param name string
---@return string?
function years.table(year, name)
  return table_in(year.folder, name) or table_in(year.nearest, name)
end

---@return realworld.Sheet
local function sheet_of(path, columns, reading)
  local sheet = { rows = {}, lines = {}, file = path, code = "EARTH_COUNTRY" }
  if path then
    sheet.rows, sheet.lines = tables.load(path, columns, reading)
  end
  return sheet
end

local function by_code(rows)
  local found = {}
  for _, row in ipairs(rows) do
    found[row.code] = row
  end
  return found
end

---The rows of a year's names.csv by today's name, and those of the cities that it adds.
---@param year realworld.Year
---@return table<string, table>, table[]
function years.names(year)
  local number = "optional number"
  local columns = { today = OPTIONAL, name = OPTIONAL, population = number, lon = number, lat = number }
  columns.since = number
  local changes, added = {}, {}
  for _, path in ipairs({ TODAY .. "/names.csv", years.table(year, "names") }) do
    local sheet = sheet_of(path, columns)
    added = {}
    for line, row in ipairs(sheet.rows) do
      if row.today then
        row.name = (row.since or year.number) <= year.number and row.name or nil
        changes[row.today] = row
      elseif row.name and row.population and row.lon and row.lat then
        added[#added + 1] = row
      else
        members.refuse(sheet, line, "the row has no `today`", "fill it in, or for a new city every other column")
      end
    end
  end
  return changes, added
end

---A year's countries.csv. A row whose code is that of a country of today has its land too.
local function read_countries(folder, index)
  local columns = { code = "text", factories = "optional number" }
  for name in COUNTRY_COLUMNS:gmatch("%S+") do
    columns[name] = OPTIONAL
  end
  local sheet, seen = sheet_of(table_in(folder, "countries") or folder .. "/countries.csv", columns), {}
  for number, row in ipairs(sheet.rows) do
    row.members = (index[row.code] and row.code .. ";" or "") .. (row.members or "")
    row.source = { file = sheet.file, line = sheet.lines[number] }
    if seen[row.code] then
      members.refuse(sheet, number, "two rows have the code " .. row.code, "join them")
    end
    seen[row.code] = true
  end
  for number, row in ipairs(sheet.rows) do
    for column, known in pairs({ government = years.governments, autonomy = years.autonomies, subject_of = seen }) do
      if row[column] and not known[row[column]] then
        local remedy = settings.suggest(row[column], settings.keys(known))
        members.refuse(sheet, number, ("`%s` cannot be `%s`"):format(column, row[column]), remedy)
      end
    end
  end
  return sheet
end

---The lines that divide districts, by name: the library's, and those in the year's folder.
local function read_cuts(year, index)
  local cuts = {}
  for _, path in ipairs({ CUTS, years.table(year, "cuts") }) do
    local all, lines = routes.load(path, { name = "text", members = "text" })
    for number, row in ipairs(all:properties()) do
      local sheet = { rows = { row }, lines = { lines[number] }, file = path, code = "EARTH_COUNTRY" }
      cuts[row.name] = { name = row.name, ring = all:get(number).parts[1], codes = members.assign(sheet, index) }
    end
  end
  return cuts
end

---Gives the parts of countries that people.csv names their people, by changing the percentages of the provinces.
local function settle_parts(sheet, provinces, figures, index)
  local row_of, sums, rests = members.assign(sheet, index), {}, {}
  for _, province in ipairs(provinces) do
    local key = row_of[province.code] or province.country
    sums[key] = (sums[key] or 0) + province.population_percent
  end
  for number, row in ipairs(sheet.rows) do
    local code = row.code:match("^%s*([^:]-)%s*:"):upper()
    row.percent = 100 * row.population / math.max((figures[code] or {}).population or 0, 1)
    rests[code] = (rests[code] or 100) - row.percent
    if rests[code] < 0 or row.code:find(";") then
      local remedy = "name parts of one country, and give them fewer people than its own row has"
      members.refuse(sheet, number, ("`%s` cannot have %s people"):format(row.code, row.population), remedy)
    end
  end
  local output = {}
  for _, province in ipairs(provinces) do
    if rests[province.country] then
      local number = row_of[province.code]
      local percent = number and sheet.rows[number].percent or rests[province.country]
      local factor = percent / math.max(sums[number or province.country], 1e-9)
      province.population_percent, province.gdp_percent =
        province.population_percent * factor, province.gdp_percent * factor
      output[province.country] = (output[province.country] or 0) + province.gdp_percent
    end
  end
  for _, province in ipairs(provinces) do
    province.gdp_percent = province.gdp_percent * 100 / (output[province.country] or 100)
  end
end

---The people and the GDP of each of today's countries in a year. Those that its table lacks have
---changed as the others did.
local function read_people(year, territories, provinces, index)
  local columns = { code = "text", population = "number", gdp_per_head = "optional number" }
  local sheet, listed = sheet_of(years.table(year, "people"), columns), {}
  local parts = settings.merge(sheet, { rows = {}, lines = {} })
  for number, row in ipairs(sheet.rows) do
    if row.code:find(":") then
      row.members, parts.rows[#parts.rows + 1], parts.lines[#parts.lines + 1] = row.code, row, sheet.lines[number]
    elseif row.gdp_per_head then
      listed[row.code] = row
    else
      members.refuse(sheet, number, row.code .. " has no `gdp_per_head`", "fill it in")
    end
  end
  local people, now, gdp, gdp_now = 1, 1, 1, 1
  for code, row in pairs(listed) do
    local today = territories[code] or { population = 0, gdp = 0 }
    row.gdp = row.population * row.gdp_per_head / 1e6
    people, now, gdp, gdp_now = people + row.population, now + today.population, gdp + row.gdp, gdp_now + today.gdp
  end
  local figures = {}
  for code, today in pairs(territories) do
    local row = listed[code] or { population = today.population * people / now, gdp = today.gdp * gdp / gdp_now }
    local growth = row.population / math.max(today.population, 1)
    figures[code] = { population = row.population, gdp = row.gdp, growth = growth, is_estimated = next(listed) ~= nil }
  end
  settle_parts(parts, provinces, figures, index)
  return figures
end

---Gives the countries their tags, and joins those that nations.csv gives the same one. Returns the
---countries that remain, and the number among them for each code.
local function tag_and_join(countries, nations, game)
  local of_game = by_code(tables.load(TAGS, { code = "text", hoi4 = OPTIONAL, eu4 = OPTIONAL }))
  local known, list, number_of, by_tag = by_code(countries), {}, {}, {}
  local function wish(code)
    local tag = (nations[code] or {}).tag
    return tag ~= code and tag or nil
  end
  local function host(code)
    return known[wish(code)] and not wish(wish(code)) and wish(code) or nil
  end
  -- Countries that nations.csv retags come last, so that they can join any other. Its first row leads.
  local order = { table.unpack(countries) }
  local function rank(country)
    return wish(country.code) and (host(country.code) and 2e6 or 1e6) + nations[country.code].line or country.rank
  end
  table.sort(order, function(a, b) return rank(a) < rank(b) end)
  for _, country in ipairs(order) do
    local code = country.code
    local tag = wish(code) or country.tag or (of_game[code] or {})[game] or code
    number_of[code] = number_of[host(code)] or wish(code) and by_tag[tag]
    if not number_of[code] then
      if by_tag[tag] and country.source then
        local message = ("%s and %s both have the tag %s"):format(list[by_tag[tag]].code, code, tag)
        local remedy = "give one of them another `tag`"
        log.error(settings.merge(country.source, { code = "EARTH_COUNTRY", message = message, remedy = remedy }))
      end
      for digit = 1, 9 do
        tag = by_tag[tag] and tag:sub(1, 2) .. digit or tag
      end
      list[#list + 1], country.tag = country, tag
      number_of[code], by_tag[tag] = #list, #list
    end
  end
  return list, number_of
end

---Completes the countries' names and colours from nations.csv and countries.csv.
local function describe(countries, nations, territories)
  for _, country in ipairs(countries) do
    local nation = nations[country.code] or {}
    country.adjective = country.adjective or not country.name and nation.adjective or nil
    country.name = country.name or nation.name or (territories[country.code] or {}).name or country.code
    country.adjective, country.color = country.adjective or country.name, country.color or nation.color
    country.members, country.rank = nil, nil
  end
end

---A name of the data, as English writes it.
---@param name string
---@param territory? string The code of its country of today.
---@return string
function years.plain_name(name, territory)
  return SOFT_SIGNS[territory] and (name:gsub("'", "")) or name
end

---A district's name in a year. One that is only a direction, such as "South West", is of no use on a map.
local function period_name(renames, name, territory)
  local words = (name or ""):lower():gsub("ern%f[%A]", ""):gsub("%a+", DIRECTIONS)
  local plain = words:find("%a") and years.plain_name(name, territory) or nil
  return (renames[name] or renames[plain] or {}).name or plain
end

---@class realworld.District
---@field code string That of its province of today. A piece of a cut has the same code.
---@field territory string The code of its country of today.
---@field country integer The number of its country in the year.
---@field cut? string The cut that it is a piece of.
---@field name? string Its name.
---@field group? string The larger area that its province belongs to, from provinces.csv.
---@field group_name? string The name of that area in the year.
---@field population number The number of its people.
---@field gdp number The size of its economy, in millions of US dollars.
---@field area? number In square kilometres.
---The culture, religion and technology group of its people, for EU4.
---@field people? { culture: string, religion: string, technology: string }

---@class realworld.Scenario
---@field countries table[] The rows of the year's table, and then the countries of today that it leaves.
---@field districts realworld.District[] The rows of provinces.csv, and then the pieces of the cuts.
---@field cuts { ring: Place[], pieces: table<integer, integer> }[] Each maps districts to their pieces.
---@field territories table<string, table> Today's countries with the year's figures.

---Reads a year's tables. A district that is cut still has all its people, and so has each piece.
---@param year realworld.Year
---@param data realworld.Settings
---@return realworld.Scenario
function years.read(year, data)
  local provinces, renames = members.provinces(), years.names(year)
  local index = members.index(provinces)
  local columns = { code = "text", name = "text", population = "number", gdp = "number", continent = "text" }
  local territories = by_code(tables.load(data.countries, columns, data.reading.countries))
  local cuts, figures = read_cuts(year, index), read_people(year, territories, provinces, index)
  local sheet, today = read_countries(year.folder, index), read_countries(TODAY, index)
  for _, row in ipairs(sheet.rows) do
    -- `color` may come from nations.csv later.
    row.is_modders, row.paint = year.folder ~= year.nearest, row.color
    if year.is_borrowed then
      row.leader, row.subject_of, row.government = nil, nil, nil
    end
  end
  local row_of, row_today = members.assign(sheet, index, cuts), members.assign(today, index)
  local peoples = sheet_of(years.table(year, "peoples") or PEOPLES, {
    culture = "text", religion = "text", technology = "text", members = "text",
  })
  local people_of = members.assign(peoples, index, cuts)

  local countries, known, districts, drawn = { table.unpack(sheet.rows) }, by_code(sheet.rows), {}, {}
  -- Land that no row names goes with the country that has it today.
  local function owner(province)
    local code = (today.rows[row_today[province.code]] or { code = province.country }).code
    local country = sheet.rows[row_of[province.code] or row_of[code]] or known[code] or { code = code }
    countries[#countries + 1], known[country.code] = not known[country.code] and country or nil, country
    return country.code
  end
  for number, province in ipairs(provinces) do
    local whole = figures[province.country] or { population = 0, gdp = 0 }
    districts[number] = {
      code = province.code, territory = province.country, country = owner(province),
      name = period_name(renames, province.name or (territories[province.country] or {}).name, province.country),
      group = province.group, group_name = period_name(renames, province.group),
      population = whole.population * province.population_percent / 100, gdp = whole.gdp * province.gdp_percent / 100,
      people = peoples.rows[people_of[province.code]],
    }
  end
  for name, cut in pairs(cuts) do
    local pieces = {}
    for number, province in ipairs(row_of[name] and provinces or {}) do
      if cut.codes[province.code] then
        local piece = { cut = name, country = sheet.rows[row_of[name]].code, people = peoples.rows[people_of[name]] }
        pieces[number], districts[#districts + 1] = #districts + 1, settings.merge(districts[number], piece)
      end
    end
    drawn[#drawn + 1] = row_of[name] and { ring = cut.ring, pieces = pieces } or nil
  end

  local wanted = { code = "text", tag = OPTIONAL, name = OPTIONAL, adjective = OPTIONAL, color = OPTIONAL }
  local listed = sheet_of(data.nations, wanted, data.reading.nations).rows
  for line, nation in ipairs(listed) do
    nation.line = line
  end
  for rank, country in ipairs(countries) do
    country.rank = rank
  end
  local nations = by_code(listed)
  local list, number_of = tag_and_join(countries, nations, data.game)
  describe(list, nations, territories)
  for number, country in ipairs(list) do
    country.government = country.government or year.number < FIRST_OF_REPUBLICS and "monarchy" or nil
    country.overlord = number_of[country.subject_of] ~= number and number_of[country.subject_of] or nil
  end
  for _, district in ipairs(districts) do
    district.country = number_of[district.country]
  end
  for code, territory in pairs(territories) do
    territories[code] = settings.merge(territory, figures[code])
  end
  return { countries = list, districts = districts, cuts = drawn, territories = territories }
end

return years
