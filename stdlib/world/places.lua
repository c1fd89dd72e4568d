-- Applies the recipe's languages and cultures, and then the modder's table of places, to a finished
-- world.
local core = require "world.core"
local guard = require "world.guard"
local lock = require "world.lock"
local settings = require "settings"
local unsettled = require "world.unsettled"

local places = {}

---@class world.Parts
---@field provinces Step `world.Provinces`
---@field politics Step `world.Politics`
---@field names Step Gives the names of the places as a `world.Names`.

local SPEECH = { "language", "names", "culture" }
-- What happens, in each view of the world, to a province whose owner is not its state's.
local VIEWS = { by_owner = "splits", by_state = "joins" }

---The countries without their `language`, `names` and `culture`, and without the `source` of a table's row.
---@param countries world.CountrySettings[]
---@return world.GivenCountry[]
function places.identities(countries)
  local list = {}
  for number, country in ipairs(countries) do
    list[number] = settings.merge(country)
    list[number].source = nil
    for _, field in ipairs(SPEECH) do
      list[number][field] = nil
    end
  end
  return list
end

---Whether a country may have chosen a language, names or a culture.
local function may_choose(countries)
  for _, country in ipairs(type(countries) == "table" and countries or {}) do
    for _, field in ipairs(SPEECH) do
      if country[field] then
        return true
      end
    end
  end
  return type(countries) ~= "table"
end

---A list of names, or the lines of a file that are not blank.
local function names_of(given)
  if type(given) ~= "string" then
    return given
  end
  local names = {}
  for _, line in ipairs(fs.lines(given)) do
    names[#names + 1] = line:match "^%s*(.*%S)"
  end
  return names
end

local function chosen_names(parts, seed, cultures, lists)
  local choices = { cultures = cultures, countries = {}, kept = {}, districts = {} }
  for number, country in ipairs(lists.countries) do
    local source = (country.language or country.culture) and country.source or {}
    choices.countries[number] = {
      language = country.language, culture = country.culture, names = names_of(country.names),
      file = source.file, line = source.line,
    }
  end
  for number, district in ipairs(lists.districts) do
    choices.districts[number] = district.name or ""
  end
  for _, name in pairs(lists.rename) do
    choices.kept[#choices.kept + 1] = name
  end
  return core.choose_names(parts, seed, choices)
end

---@return world.Parts
local function parts_of(world)
  return { provinces = world.provinces, politics = world.politics, names = world.names }
end

---Declares a step for each part of the step `applied`, so that a change to one part reruns only the
---steps that use it.
local function unpacked(applied, name, parts, add)
  local steps = {}
  for _, part in ipairs(parts) do
    steps[part] = add(name .. "." .. part, { applied, part }, function(all, key) return all[key] end)
  end
  return steps
end

---Declares the steps of `by_owner` or `by_state`. Any other name gives nothing.
---@param world world.World
---@param name string
---@param add fun(name: string, needs: table, work: function): Step
---@return world.Parts?
function places.view(world, name, add)
  if not (VIEWS[name] and world.places) then
    return VIEWS[name] and parts_of(world)
  end
  -- The step needs `world.politics`, so that a wrong row is reported only once.
  local needs = { world.places, world.made_up, VIEWS[name], world.politics }
  local applied = add(name, needs, function(sheet, parts, foreign)
    local all = core.apply_places(sheet, parts, foreign)
    return { politics = all.politics, names = all.names }
  end)
  return settings.merge(parts_of(world), unpacked(applied, name, { "politics", "names" }, add))
end

---Declares the step that lists some columns for the command `places`.
---@param world world.World
---@param prefix string The prefix of the world or of an exporter.
---@param needs table
---@param list fun(...): string
function places.list(world, prefix, needs, list)
  local name = prefix .. ".list_places"
  local path = world.prefix .. "/" .. name
  local options = { manual = true, description = "For the command `places`" }
  step(name, settings.merge(needs, options), function(...) out.write(path, list(...)) end)
end

---Declares the step that refuses a name at its row, if the world takes names from tables.
---@param world world.World
---@param prefix string The prefix of an exporter.
---@param check fun(names: world.Names, paths: string[], encoding?: string) The game's check.
---@return Step?
function places.check_names(world, prefix, check)
  local given = world.given_names
  if #given.tables > 0 then
    return step(prefix .. ".name_tables", { world.names, given.tables, given.encoding }, check)
  end
end

---Declares a step with which a game describes its railways or its models to the editor in the preview.
---@param name string It ends in `.for_tools` or in `.for_markers`.
---@param needs table
---@param work fun(values: table): string
function places.for_editor(name, needs, work)
  local options = { needs, manual = true, description = "For the editor in the preview" }
  step(name, options, function(values) out.write(name, work(values)) end)
end

---Declares the steps that describe the world to the editor in the preview: as it is, and without its
---table of places.
---@param world world.World
---@param given world.PreparedSettings
local function describe(world, given)
  local function path(source) return type(source) == "string" and source or nil end
  -- A painted map has no stages, so it has no `land`.
  local land = given.land --[[@as world.LandSettings?]]
  local files = {
    places = given.places, cities = path(given.cities), encoding = given.encoding,
    land = land and path(land.from or land.water), is_water = land and land.water ~= nil,
    can_operate = land ~= nil, can_add_cities = land and not given.cities, is_locked = world.lock.file ~= nil,
  }
  for ending, needs in pairs {
    [".places.for_editor"] = { files, world.frame, world.made_up, parts_of(world), world.places },
    [".made_up.for_probe"] = { files, world.frame, world.made_up, world.made_up },
  } do
    local name = world.prefix .. ending
    local options = { manual = true, description = "For the editor in the preview" }
    step(name, settings.merge(needs, options), function(...) out.write(name, core.describe_for_editor(...)) end)
  end
end

---Replaces the steps of `world` with those that have the recipe's choices and the table applied.
---@param world world.World
---@param given world.PreparedSettings
---@param add fun(name: string, needs: table, work: function): Step
---@param lists table The rows of `countries` and `districts`, and `rename`; or steps that give them.
function places.declare(world, given, add, lists)
  world.prefix, world.religions = given.prefix, given.religions or {}
  local tables = {}
  for _, name in ipairs { "countries", "districts", "cities", "waters", "towns" } do
    tables[#tables + 1] = type(given[name]) == "string" and given[name] or nil
  end
  world.given_names = { tables = tables, encoding = given.encoding, rename = lists.rename }
  if given.cultures or may_choose(lists.countries) then
    local texts = { countries = lists.countries, districts = lists.districts, rename = lists.rename }
    world.names = add("languages", { parts_of(world), world.seed, given.cultures or {}, texts }, chosen_names)
  end
  if (given.unsettled or 0) > 0 then
    world.politics = unsettled.declare(world, given.prefix, given.unsettled)
  end
  world.made_up = parts_of(world)
  if given.places then
    local reading = { given.places, world.frame, world.made_up, { encoding = given.encoding } }
    -- The lock notes the place of each row, so that a row stays with it when a border crosses the row's pixel.
    local serials = world.lock.decided.operations
      and lock.remember(world.lock, given.prefix .. "-lock.rows", reading, function(last, path, frame, parts, text)
        return core.row_serials(last, path, frame, parts, text.encoding)
      end)
    local needs = { given.places, world.frame, world.made_up, given.encoding, serials, guard.places(world, given) }
    world.places = add("places", needs, function(path, frame, parts, encoding, known)
      return core.read_places(path, frame, parts, encoding, known)
    end)
  end
  if given.imported then
    local needs = { given.imported.map, world.made_up, given.imported.path, given.unowned ~= "nearest", world.places }
    world.places = add("from.places", needs, function(map, ...) return map:places(...) end)
  end
  if given.facts then
    local needs = { world.places, world.frame, world.made_up, given.facts(world) }
    world.places = add("places.with_facts", needs, core.with_facts)
  end
  if world.places then
    local applied = add("places.applied", { world.places, world.made_up, "stays" }, core.apply_places)
    for part, changed in pairs(unpacked(applied, "places", { "provinces", "politics", "names" }, add)) do
      world[part] = changed
    end
    world.terrain = add("places.terrain", { world.places, world.provinces, world.terrain }, function(sheet, ...)
      return sheet:terrain(...)
    end)
  end
  places.list(world, world.prefix, { world.made_up, parts_of(world), world.places }, core.list_places)
  describe(world, given)
end

return places
