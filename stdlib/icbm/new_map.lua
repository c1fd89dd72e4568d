-- A map made from sources, with one call for each step of making it. Parts that are left out come
-- from the stock Earth.
local Build = require "icbm.build"
local cities = require "icbm.cities"
local core = require "icbm.core"
local derived = require "icbm.derived"
local handover = require "icbm.handover"
local keywords = require "icbm.keywords"
local mod = require "mod"
local output = require "icbm.output"
local pictures = require "icbm.pictures"
local regions = require "icbm.regions"
local scope = require "scope"
local settings = require "settings"
local stock = require "icbm.stock"
local water = require "icbm.water"

local check, files_so_far = Build.check, Build.files_so_far

---@class icbm.Header
---@field id string Names the files: MAPS/<id>.txt and MAPS/<id>.virtual.
---@field name? string|table<string, string> The name in the map list, or a name for each language with `idx` for all others.
---@field description? string|table<string, string> The description in the lobby.
---@field mod? icbm.InfoKeywords|false The keywords of info.txt, such as `version`; `false` for a second map in one mod.
---@field write_binaries? boolean Writes the masks' `.vec` files and the landing pairs instead of asking the game. Untested in the game.
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field prefix? string A prefix for the name of each step, for a recipe with several maps.

---@class icbm.Publishing: mod.Finishing
---@field preview? Step|false Gives the `Image` for preview.png; by default a political map, if there are masks and regions.
---@field copy? string A folder whose files go into the mod as they are: event scripts, portraits.
---@field include? Step[] Further steps whose files belong to the mod.
---@field with? icbm.Published What an earlier map's `publish` returned. This map's `release` then zips both.

---Steps that your steps can depend on. Each exists only if the map makes that part itself.
---@class icbm.Published
---@field outlines table<"ships"|"submarines"|"land", Step> Each gives `icbm.Outlines`.
---@field borders? Step Gives `icbm.Borders`.
---@field territory? Step Gives `icbm.Territory`.
---@field cities? Step Gives each `icbm.City` where it will stand.
---@field package released icbm.Released[]

local WHOLE_GLOBE = { MinScale = 0.75, MaxScale = 100, CenterX = 0.5, CenterY = 0.5, ShiftX = 2, ShiftY = 2 }

---@class icbm.NewMap
---@field private given table<string, any>
local NewMap = {}
NewMap.__index = NewMap

---@param header icbm.Header
---@return icbm.NewMap
function NewMap.new(header)
  settings.check("a map", header, "icbm.Header")
  core.map_file { Name = header.name, Description = header.description }
  return setmetatable(
    { given = { header = header, build = Build.new(("MAPS/%s.txt"):format(header.id), header) } },
    NewMap
  )
end

---@private
---@param part string
---@param given any
---@return icbm.NewMap
function NewMap:record(part, given)
  if self.given.published then
    settings.fail(
      ("`%s` comes after `publish`, which has declared the steps already"):format(part),
      "move `publish` to the end"
    )
  elseif self.given[part] then
    settings.fail(("the map has its `%s` already"):format(part), "join the two calls")
  end
  self.given[part] = given
  return self
end

---@param map any
---@param name string
local function check_receiver(map, name)
  if getmetatable(map) ~= NewMap then
    settings.fail(
      ("`%s` is a method of the map"):format(name),
      ("call it with a colon: `map:%s { … }`"):format(name)
    )
  end
end

---Step 1: the globe's texture and heights.
---@param given icbm.Texture
---@return icbm.NewMap
function NewMap:texture(given)
  check_receiver(self, "texture")
  settings.check("texture", given, "icbm.Texture")
  if given.height_map and given.height_map_size then
    settings.fail("`height_map` names a file that exists, and `height_map_size` asks for a new one", "give only one")
  end
  core.map_file { HeightMap = { value = "checked.cmap", generate = given.height_map_size } }
  return self:record("texture", given)
end

---Step 2: the masks of water and land.
---@param given icbm.Water
---@return icbm.NewMap
function NewMap:water(given)
  check_receiver(self, "water")
  settings.check("water", given, "icbm.Water")
  local ships = given.ships or given.land or settings.fail("water needs the setting `ships` or `land`", "add one")
  return self:record("water", settings.merge({ ships = ships, submarines = ships, land = ships }, given))
end

---Step 3: the regions, and who owns them.
---@param given icbm.Regions
---@return icbm.NewMap
function NewMap:regions(given)
  check_receiver(self, "regions")
  regions.check(given)
  return self:record("regions", given)
end

---@param list icbm.Faction[]
---@return table
local function read_factions(list)
  local factions = { names = {}, players = {}, colors = {}, enemies = {}, owners = {} }
  if type(list) ~= "table" or #list == 0 or #list ~= #settings.keys(list) then
    settings.fail("factions takes a list of factions", 'write `{ { name = "North" }, { name = "South" } }`')
  end
  settings.check("the map", { factions = list }, { factions = "icbm.Faction[]" })
  for slot, faction in ipairs(list) do
    factions.players[slot] = keywords.player(faction, slot)
    factions.names[slot], factions.colors[slot] = faction.name, factions.players[slot].Color.value
  end
  for slot, faction in ipairs(list) do
    for nth, enemy in ipairs(faction.enemies or {}) do
      if not settings.contains(factions.names, enemy) then
        settings.fail(
          ("the enemy `%s` is no faction of this map"):format(enemy),
          settings.suggest(enemy, factions.names),
          { path = { slot, "enemies", nth }, value = enemy }
        )
      end
      table.insert(factions.enemies, { faction.name, enemy })
    end
    for nth, region in ipairs(faction.regions or {}) do
      if factions.owners[region] then
        settings.fail(
          ("both `%s` and `%s` own `%s`"):format(factions.owners[region], faction.name, region),
          "leave it to one",
          { path = { slot, "regions", nth }, value = region }
        )
      end
      factions.owners[region] = faction.name
    end
  end
  core.map_file { OwnershipMap = { value = "checked.vec", Player = factions.players } }
  return factions
end

---Splits a list of factions that a step gives into one step per part, so that a change reruns only
---what depends on that part.
---@param build icbm.Build
---@param list Step
---@return table
local function factions_later(build, list)
  local all, factions = build:step("factions", { list }, read_factions), {}
  for _, part in ipairs { "names", "players", "colors", "enemies", "owners" } do
    factions[part] = build:step("factions." .. part, { all, part }, rawget)
  end
  return factions
end

---Step 3, continued: up to ten factions, in slot order.
---@param list icbm.Faction[]|Step
---@return icbm.NewMap
function NewMap:factions(list)
  check_receiver(self, "factions")
  local is_step = type(list) == "userdata"
  local factions = is_step and factions_later(self.given.build, list --[[@as Step]]) or read_factions(list)
  return self:record("factions", factions)
end

---Step 4: the cities.
---@param given icbm.Cities
---@return icbm.NewMap
function NewMap:cities(given)
  check_receiver(self, "cities")
  return self:record("cities", settings.check("cities", given, "icbm.Cities"))
end

---Step 5: terrain and the AI's settings. Land paths, landing pairs and the AI cache are added
---automatically.
---@param given icbm.Derived
---@return icbm.NewMap
function NewMap:derived(given)
  check_receiver(self, "derived")
  core.ai_config_file(settings.check("derived", given, "icbm.Derived").ai or {})
  return self:record("derived", given)
end

---Step 6: any other keywords of the map file: starting forces, lobby defaults, display, tolerances.
---@param given icbm.MapKeywords Keywords in any case, with or without `_`.
---@return icbm.NewMap
function NewMap:setup(given)
  check_receiver(self, "setup")
  core.map_file(
    keywords.overlay(settings.merge(stock.keywords, { TextureMap = stock.pack, Restrictions = WHOLE_GLOBE }), given)
  )
  return self:record("setup", given)
end

---@param given { path: string, text: string, id: string, folder: string, work: icbm.Work }
---@param prefix string The prefix of the map's step names.
---@return icbm.Status
local function hand_over(given, prefix)
  local map = core.load_files(settings.merge(files_so_far(), { [given.path] = given.text }), given.path)
  local status = handover.prepare(settings.merge(given, { map = map, read = output.read }))
  output.write(given.path, map:files(true)[given.path])
  handover.advise(status, given.path, prefix)
  return status
end

---@param given { path: string, text: string, id: string, folder: string, work: icbm.Work }
---@param geography icbm.Checking
local function check_finished(given, geography)
  local files = settings.merge(files_so_far(), { [given.path] = given.text })
  local pending =
    handover.paths(settings.merge(given, { map = core.load_files(files, given.path), read = output.read }))
  check(files, settings.merge(geography, { map = given.path, pending = pending }))
end

---Step 7: declares the steps that write, check and hand over the map, and `status` and `release`.
---@param given? icbm.Publishing
---@return icbm.Published
function NewMap:publish(given)
  check_receiver(self, "publish")
  local first = type(given) == "table" and given.with
  if type(first) == "table" and not first.released then
    local remedy = "write `local first = map:publish()`"
    settings.fail("`with` takes what another map's `publish` returned", remedy, { path = { "with" } })
  end
  given = settings.check("publish", given, "icbm.Publishing")
  local parts = self.given
  if not parts.factions then
    self:factions(stock.factions)
  end
  self:record("published", true)
  local build, header, texture, setup = parts.build, parts.header, parts.texture or {}, parts.setup or {}
  local map, pack, factions = build.keywords, texture.pack or stock.pack, parts.factions
  build.factions, build.colors = factions.names, factions.colors

  build.checking = { base = given.base, ignore = mod.ignored(given) }
  if given.copy or given.remake then
    build:keep(given.copy, given.remake)
  end
  if header.mod ~= false then
    local name = type(header.name) == "string" and header.name or header.id
    local info = header.mod or {}
    info = keywords.find(info, "ICBM MOD") and info or settings.merge(info, { icbm_mod = name })
    build:writer("info", { "info.txt", core.info_file(info) }, output.write)
  end
  water.declare(build, parts.water or {})
  for _, mask in ipairs(water.MASKS) do
    map[mask.keyword] = parts.water and build.folder .. "/" .. mask.file or stock.keywords[mask.keyword]
  end
  regions.declare(build, parts.regions or {}, factions.owners)
  cities.declare(build, parts.cities or {})
  derived.declare(build, parts.derived or {}, setup)

  map.Name, map.Description = header.name or header.id, header.description
  map.TextureMap, map.HeightMap = pack, texture.height_map or pack .. "/HeightMap.cmap"
  if texture.height_map_size then
    map.HeightMap = build.folder .. "/HeightMap.cmap"
    build.work.height_map_size, build.work.products["height-map"] = texture.height_map_size, true
  end
  map.OwnershipMap.Player = factions.players
  map.Restrictions, map.DefaultEnemy = WHOLE_GLOBE, factions.enemies
  local finished = { path = build.path, id = build.id, folder = build.folder, work = build.work }
  finished.text = build:step("keywords", { map, setup }, function(generated, overrides)
    return core.map_file(keywords.overlay(generated, overrides))
  end)
  local others = { table.unpack(given.include or {}) }
  table.move(build.writers, 1, #build.writers, #others + 1, others)
  local geography =
    { ships = build.outlines.ships, land = build.outlines.land, borders = build.borders, landings = build.landings }
  local status = build:step("map", { finished, scope.full_name(build.prefix), others }, hand_over)
  local checking = settings.merge(geography, build.checking)
  local checked = given.check ~= false and build:step("check", { finished, checking, others }, check_finished) or {}
  local earlier = given.with and given.with.released
  local released = build:finish(status, { checked, pictures.declare(build, texture, given.preview) }, earlier)
  return {
    outlines = build.outlines,
    borders = build.borders,
    territory = build.territory,
    cities = build.cities,
    released = released,
  }
end

return NewMap
