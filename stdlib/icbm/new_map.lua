-- A map made from sources, with one call for each step of making it. Parts that are left out come
-- from the stock Earth.
local advice = require "icbm.advice"
local building = require "icbm.build"
local cities = require "icbm.cities"
local core = require "icbm.core"
local derived = require "icbm.derived"
local handover = require "icbm.handover"
local keywords = require "icbm.keywords"
local mod = require "mod"
local pictures = require "icbm.pictures"
local regions = require "icbm.regions"
local scope = require "scope"
local settings = require "settings"
local stock = require "icbm.stock"
local water = require "icbm.water"

---@class icbm.Header
---@field id string Names the files: MAPS/<id>.txt and MAPS/<id>.virtual.
---@field name? string|table<string, string> The name in the map list, or a name for each language with `idx` for all others.
---@field description? string|table<string, string> The description in the lobby.
---@field mod? icbm.InfoKeywords|false The keywords of info.txt, such as `version`; `false` for a second map in one mod.
---With `"normal"`, each faction is one region, and three runs of the normal game finish the map. The default is
---`"full"`, which needs the Cheats build.
---@field route? "normal"|"full"
---@field write_binaries? boolean Writes the masks' `.vec` files and the landing pairs instead of asking the game. Untested in the game.
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field prefix? string A prefix for the name of each step, for a recipe with several maps.

---@class icbm.Publishing: mod.Finishing
---@field credits? string Whose data the map is made of. The mod gets this text as MAP-CREDITS.txt.
---@field preview? Step|false Gives the `Image` for preview.png; by default a political map, if there are masks and regions.
---@field font? string A .ttf, .otf or .ttc file for the names in preview.png that are not in Latin, Greek or Cyrillic.
---@field keep? string A folder laid out as a mod, such as event scripts and portraits. Its files replace the generated ones.
---@field copy? string What the first release called `keep`.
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
  building.check_id(header.id)
  return setmetatable({ given = { header = header } }, NewMap)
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
  local unconfirmed = {}
  for slot, faction in ipairs(list) do
    factions.players[slot] = keywords.player(faction, slot)
    factions.names[slot], factions.colors[slot] = faction.name, factions.players[slot].Color.value
    if faction.events == nil and faction.name ~= stock.factions[slot].name then
      local script = stock.factions[slot].events --[[@as string]]
      table.insert(unconfirmed, ("`%s` runs `%s`"):format(faction.name, script:match "[^/]*$"))
    end
  end
  if #unconfirmed > 0 then
    log.info {
      code = "ICBM_STOCK_SCRIPT",
      message = "the game's event scripts, which its reference says fit any faction, are given out by slot: "
        .. table.concat(unconfirmed, ", "),
      remedy = "write `events = true` to confirm that, a path for a script of yours, or `false` for none",
    }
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
  return self:record("factions", type(list) == "userdata" and list or read_factions(list))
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

---The map as it will be after the game's runs. `text` is a step until the step that needs it runs.
---@alias icbm.Finished { path: string, text: string|Step, id: string, folder: string, work: icbm.Work }

---Loads the finished map from the outputs of a step's needs. In SRC, only text files are read.
---@param layout mod.Layout
---@param given icbm.Finished
---@return icbm.Handover
---@return table<string, string> files
local function load_finished(layout, given)
  local files = {}
  for path, place in pairs(mod.files("@out/" .. layout.folder)) do
    files[path] = (not place:find "/SRC/" or place:find "%.txt$") and fs.read(place) or nil
  end
  files[given.path] = given.text
  local function read(path) return mod.read(layout, path) end
  return settings.merge(given, { layout = layout, map = core.load_files(files, given.path), read = read }), files
end

---@param layout mod.Layout
---@param given icbm.Finished
---@param prefix string The prefix of the map's step names.
---@return icbm.Status
local function hand_over(layout, given, prefix)
  local request = load_finished(layout, given)
  local status = handover.prepare(request)
  mod.write(layout, given.path, request.map:files(true)[given.path])
  advice.log(status, given.path, prefix)
  return status
end

---@param layout mod.Layout
---@param ignore string[]
---@param given icbm.Finished
---@param geography icbm.Checking
---@return Finding[]
---@return string start The findings name files by their paths in the mod.
local function check_finished(layout, ignore, given, geography)
  local request, files = load_finished(layout, given)
  local options = { map = given.path, pending = handover.paths(request), ignore = ignore }
  local picture = given.work.territories
  if picture then
    files[picture] = request.read(picture)
  end
  return building.findings(files, settings.merge(geography, options)), ""
end

---Describes the map to the editor in the preview, if the editor can change one of its sources.
---@param build icbm.Build
---@param parts table<string, any>
---@param finished icbm.Finished
---@param writers Step[]
local function describe(build, parts, finished, writers)
  local function path(source) return type(source) == "string" and source or nil end
  local listed, placed, masks = parts.regions or {}, parts.cities or {}, parts.water or {}
  local files = {
    regions = path(listed.list), regions_encoding = listed.encoding,
    cities = path(placed.list), cities_encoding = placed.encoding,
    pictures = {}, water_black = masks.water_black,
  }
  -- The brush knows only pictures of the whole globe.
  for _, mask in ipairs(not (masks.map_size or masks.shift_x or masks.shift_y) and water.MASKS or {}) do
    files.pictures[#files.pictures + 1] = path(masks[mask.name])
  end
  if files.regions or files.cities then
    local owned = build.regions or { territory = build.territory, assignment = build.assignment }
    local needs = { build.layout, finished, files, owned, { land = build.outlines.land }, writers }
    building.describe(build, needs, function(layout, given, sources, ground, outlines)
      local map, owners = load_finished(layout, given).map, ground.assignment.owners
      return settings.merge(sources, { map = map, land = outlines.land, territory = ground.territory, owners = owners })
    end)
  end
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
  local header, texture, setup = parts.header, parts.texture or {}, parts.setup or {}
  local place = { folder = header.folder, prefix = header.prefix }
  local build = building.begin(("MAPS/%s.txt"):format(header.id), settings.merge(given, place))
  build.write_binaries, build.is_normal_route = header.write_binaries, header.route == "normal"
  local map, pack = build.keywords, texture.pack or stock.pack
  local factions = type(parts.factions) == "userdata" and factions_later(build, parts.factions) or parts.factions
  build.factions, build.colors = factions.names, factions.colors

  if header.mod ~= false then
    local name = type(header.name) == "string" and header.name or header.id
    local info = header.mod or {}
    info = keywords.find(info, "ICBM MOD") and info or settings.merge(info, { icbm_mod = name })
    build:writer("info", { "info.txt", core.info_file(info) }, mod.write)
  end
  build:credit(given.credits)
  water.declare(build, parts.water or {})
  for _, mask in ipairs(water.MASKS) do
    map[mask.keyword] = parts.water and build.folder .. "/" .. mask.file or stock.keywords[mask.keyword]
  end
  regions.declare(build, parts.regions or {}, factions.owners)
  cities.declare(build, parts.cities or {})
  derived.declare(build, parts.derived or {}, setup)

  map.Name, map.Description = header.name or header.id, header.description
  map.TextureMap, map.HeightMap = pack, texture.height_map or pack .. "/HeightMap.cmap"
  if texture.height_map_size and build.is_normal_route then
    building.warn_of_route "height_map_size"
  elseif texture.height_map_size then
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
  local status = build:add("map", { finished, scope.full_name(build.start), others }, hand_over)
  local geography = {
    base = given.base, ships = build.outlines.ships, land = build.outlines.land,
    borders = build.borders, landings = build.landings,
  }
  local checked = build:check({ finished, geography, others }, check_finished) or {}
  describe(build, parts, finished, others)
  local previews = pictures.declare(build, texture, given.preview, given.font)
  local released = building.finish(build, status, { checked, previews }, given.with and given.with.released)
  return {
    outlines = build.outlines,
    borders = build.borders,
    territory = build.territory,
    cities = build.cities,
    released = released,
  }
end

return NewMap
