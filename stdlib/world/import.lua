-- Makes an existing map the source of a world's stages. See docs/guides/porting.md.
local core = require "world.core"
local importing = require "world.importing"
local lock = require "world.lock"
local locking = require "world.locking"
local settings = require "settings"

local import = {}

-- The map decides these, and a recipe cannot.
local DECIDED = { "land", "borders", "countries", "districts", "continents" }

local function part(map, method, ...)
  return map[method](map, ...)
end

---The map's rows of one setting, and then the recipe's.
local function joined(lists, name, more)
  local rows = lists[name]
  return table.move(more, 1, #more, #rows + 1, rows)
end

---@class world.PreparedSettings: world.Settings
---@field imported? table The steps that `import.prepare` has declared for the stages.

---Declares the step that reads the map, and fills the settings that the recipe leaves out with its parts.
---@param given world.PreparedSettings
---@param frame world.Frame
function import.prepare(given, frame)
  for _, name in ipairs(DECIDED) do
    if given[name] then
      local remedy = "take it out; edit the map itself, or change owners and names with `places`"
      settings.fail(("a world with `from` gets its `%s` from that map"):format(name), remedy, { path = { name } })
    end
  end
  local cut = given.provinces
  if cut and (type(cut) ~= "table" or cut.from) then
    settings.fail("a world with `from` cannot take painted `provinces`", "take it out", { path = { "provinces" } })
  end
  local function add(name, needs, work) return step(("%s.from.%s"):format(given.prefix, name), needs, work) end
  local origin = type(given.from) == "string" and { path = given.from } or assert(given.from)
  local map = add("map", { origin, frame, given.seed, given.width ~= nil and given.height ~= nil }, importing.read)
  local lists = add("lists", { map, "lists" }, part)
  given.imported = { map = map, path = origin.path, borders = {}, faiths = add("faiths", { lists, "faiths" }, rawget) }
  for _, name in ipairs { "countries", "districts", "continents", "provinces" } do
    given.imported.borders[name] = add("borders." .. name, { map, name }, part)
  end
  given.land = add("land", { map, "land" }, part)
  given.heights = given.heights or add("heights", { map, "heights", given.seed }, part)
  given.imported.biomes = not given.terrain and add("biomes", { map, "biomes" }, part) or nil
  given.imported.has_rivers = not given.rivers
  for _, name in ipairs { "countries", "districts", "continents", "cities", "waters" } do
    given[name] = given[name] or add(name, { lists, name }, rawget)
  end
  for _, name in ipairs { "cultures", "religions" } do
    given[name] = add(name, { lists, name, given[name] or {} }, joined)
  end
end

---Declares the step of the map's rivers. If it has none they are made up, and the lock keeps them.
---@param world world.World
---@param map Step
---@param add fun(name: string, needs: table, work: function): Step
---@return Step
function import.rivers(world, map, add)
  local needs = { add("from.rivers", { map, "rivers" }, part), world.land, world.heights, world.climate }
  local decided = lock.decide(world.lock, "rivers", needs, function(section, drawn, land, heights, climate)
    if drawn then
      return drawn, locking.note(section, drawn)
    end
    return locking.rivers(section, land, heights, climate, settings.merge(locking.defaults(section.file, "rivers")))
  end)
  if decided then
    return add("rivers", { decided, "value" }, rawget)
  end
  return add("rivers", needs, function(drawn, land, heights, climate)
    return drawn or core.rivers(land, heights, climate, {})
  end)
end

---Declares the steps that give the provinces the map's people, and that report what had to change.
---@param world world.World
---@param imported table What `prepare` has put in the settings.
---@param add fun(name: string, needs: table, work: function): Step
function import.finish(world, imported, add)
  world.provinces = add("from.people", { imported.map, "populate", world.provinces }, part)
  local parts = { provinces = world.provinces, politics = world.politics, names = world.names }
  world.ported = add("ported", { imported.map, "report", parts }, part)
  world.faiths = imported.faiths
end

return import
