-- Copies and edits an existing map, and asks the game to remake the files that the edits made
-- stale.
local advice = require "icbm.advice"
local building = require "icbm.build"
local core = require "icbm.core"
local handover = require "icbm.handover"
local keywords = require "icbm.keywords"
local mod = require "mod"
local modes = require "icbm.modes"
local scope = require "scope"
local settings = require "settings"
local stock = require "icbm.stock"
local water = require "icbm.water"

---@class icbm.Existing
---@field map string The map file, within its mod's folder: `"source/MAPS/Europe.txt"`. The whole mod is copied.
---@field water? icbm.Water New sources for any of its masks.
---@field evidence? string A folder of the output for the changed lines, and for a page with the map before and after.
---@field prefix? string A prefix for the name of each step.

---@alias icbm.Copy { source: string, path: string, id: string, folder: string, work: icbm.Work, layout: mod.Layout }

local PRODUCTS = {
  "territories",
  "segments",
  "regions",
  "faction-borders",
  "city-models",
  "land-paths",
  "landing-pairs",
  "terrain",
  "ai-cache",
}

---The clauses that a modder may have left switched on. From now on the hand-over writes them.
local NO_GENERATION = {
  WaterMap = "Generate from",
  WaterMapNoIce = "Generate from",
  WaterMapLand = "Generate from",
  ConditionalWaterMap = "generate",
  LandingPairs = "generate",
  AICache = "generate from",
}

---Whether a keyword's setting has a clause.
---@param setting any
---@param clause string?
---@return boolean
local function has(setting, clause)
  return type(setting) == "table" and setting[clause] ~= nil
end

---The products that the game makes from the masks and a picture, and the picture's usual name in SRC.
local PAINTED = {
  terrain = { keyword = "TerrainTypeMap", needs = "Terrain", picture = "terrain.png" },
  territories = { keyword = "OwnershipMap", needs = "Player", picture = "owners.png" },
}

---Finds the pictures of the painted products, which new masks make stale.
---@param given icbm.Copy
---@return table<string, string> pictures By product: the path of its picture in the mod.
---@return table<string, string> lacking By product: the path of a stale file whose picture the mod lacks.
local function painted_products(given)
  local pictures, lacking = {}, {}
  local present = next(given.work.drawings) and core.load(given.source .. "/" .. given.path):settings() or {}
  for name, kind in pairs(PAINTED) do
    local block = present[kind.keyword]
    if has(block, kind.needs) and not block.MultiCountry then
      local picture = keywords.value(block["Generate from"]) or given.folder .. "/SRC/" .. kind.picture
      if fs.exists(given.source .. "/" .. picture) then
        pictures[name] = picture
      elseif not block["Generate from"] and fs.exists(given.source .. "/" .. block.value) then
        lacking[name] = block.value
      end
    end
  end
  return pictures, lacking
end

---Switches off the map's generation clauses. A mask that is not generated yet keeps its clause,
---because the hand-over takes charge of a mask only if `water` names it.
---@param map icbm.Map
---@param given icbm.Copy
local function switch_generation_off(map, given)
  local present = map:settings()
  for keyword, clause in pairs(NO_GENERATION) do
    if has(present[keyword], clause) then
      local is_made = fs.exists(given.source .. "/" .. present[keyword].value)
      if is_made or given.work.drawings[keyword] or not keyword:find "^WaterMap" then
        map:set { [keyword] = { [clause] = false } }
      end
    end
  end
  for name in pairs((painted_products(given))) do
    if has(present[PAINTED[name].keyword], "Generate from") then
      map:set { [PAINTED[name].keyword] = { ["Generate from"] = false } }
    end
  end
  if type(present.ProcessBorders) == "table" then
    map:set { ProcessBorders = false }
  end
end

---The map before the recipe's edits.
---@param given icbm.Copy
---@return icbm.Map
local function load_original(given)
  local map = core.load(given.source .. "/" .. given.path, { base = building.base() })
  switch_generation_off(map, given)
  return map
end

---Whether the modder's map file was still asking the game for a product that is missing.
---@param product icbm.Product
---@param present icbm.MapKeywords The keywords as the modder left them.
---@param read fun(path: string): string?
---@return boolean
local function is_awaited(product, present, read)
  local keyword, steps = settings.keys(product.request)[1], product.request.ProcessBorders
  local clause = steps and settings.keys(steps)[1] or NO_GENERATION[keyword]
  return has(present[keyword], clause) and not read(product.files[1])
end

---Returns a function that spells a path's folders as the mod does, for systems that distinguish
---`Maps` from `MAPS`.
---@param given icbm.Copy
---@return fun(path: string): string
local function speller(given)
  local folders = {}
  ---@param path string
  local function spell(path)
    local spelt = ""
    for name in path:gmatch "([^/\\]+)[/\\]" do
      local folder = spelt .. name .. "/"
      spelt = folders[folder:lower()] or folder
      folders[folder:lower()] = spelt
    end
    return spelt .. path:match "[^/\\]*$"
  end
  spell(given.folder .. "/SRC/")
  for path in pairs(mod.files(given.source)) do
    spell(path)
  end
  return spell
end

---The mod's files with the map's edits, by their paths in lower case.
---@param source string
---@param map icbm.Map
---@return icbm.Files
local function mod_files(source, map)
  local files = {}
  for path, place in pairs(mod.files(source)) do
    files[path:lower()] = { path = path, bytes = fs.read(place) }
  end
  for path, bytes in pairs(map:files()) do
    files[path:lower()] = { path = path, bytes = bytes }
  end
  return files
end

---Lists the products of a map that reads some of the game's files. A product that no edit affects
---is digested from the mod's files alone, so that granting the root `game` makes nothing stale.
---@param request icbm.Handover
---@param file string
---@return icbm.Product[]
local function products_over_game(request, file)
  ---@param base string[]?
  local function unedited(base)
    local by_name = {}
    for _, product in ipairs(handover.products(settings.merge(request, { map = core.load(file, { base = base }) }))) do
      by_name[product.name] = product
    end
    return by_name
  end
  local over_game, alone, products = unedited(building.base()), unedited(), {}
  for _, product in ipairs(handover.products(request)) do
    local before, plain = over_game[product.name], alone[product.name]
    local is_untouched = before and before.inputs == product.inputs and not next(request.work.drawings)
    if plain or not is_untouched then
      products[#products + 1] = settings.merge(product, { inputs = is_untouched and plain.inputs or nil })
    end
  end
  return products
end

---@param map icbm.Map
---@param given icbm.Copy
---@return icbm.Handover
---@return icbm.Files
local function survey(map, given)
  local files = mod_files(given.source, map)
  ---@param path string
  local function read(path)
    local file = files[path:gsub("\\", "/"):lower()]
    return mod.read(given.layout, path) or file and file.bytes
  end
  local work = settings.merge(given.work, (painted_products(given)))
  local request = settings.merge(given, { map = map, read = read, spell = speller(given), work = work })
  request.products = building.base() and products_over_game(request, given.source .. "/" .. given.path)
  return request, files
end

---@param map icbm.Map
---@param given icbm.Copy
local function write_inputs(map, given)
  local request, present, made = survey(map, given), core.load(given.source .. "/" .. given.path):settings(), {}
  for _, product in ipairs(handover.products(request)) do
    made[#made + 1] = not is_awaited(product, present, request.read) and product or nil
  end
  handover.write_inputs(settings.merge(request, { products = made }))
end

---Moves region files that replace the stock Earth's into the map's folder. All the stock regions
---have to load while the game makes the new ones, and they would not with the map's list in place
---of theirs.
---@param map icbm.Map
---@param folder string
---@return table<string, string> moved The new paths, by the old ones in lower case.
local function step_aside(map, folder)
  local block, moved = map:settings().OwnershipMap --[[@as table]], {}
  for part, stock_path in pairs(stock.keywords.OwnershipMap) do
    local old = block[part] and block[part]:gsub("\\", "/"):lower()
    if old == stock_path:lower() then
      moved[old] = ("%s/SRC/%s"):format(folder, block[part]:match "[^/\\]*$")
      moved[old .. ".cmap"] = moved[old] .. ".cmap"
      map:set { OwnershipMap = { [part] = moved[old] } }
    end
  end
  return moved
end

---Copies the sources of the border segments to where the segments have moved. `inspect` draws the
---finished map from them, and seeks them beside that file.
---@param request icbm.Handover
---@param moved table<string, string>
local function copy_border_sources(request, moved)
  local segments, sources = moved[stock.keywords.OwnershipMap.Borders:lower()], request.map:sources()
  if segments and sources.points and sources.centers then
    for path, source in pairs {
      [segments:gsub("%.bin$", ".txt")] = sources.points,
      [segments .. ".points.txt"] = sources.centers,
    } do
      out.write(request.spell(path), request.map:files(true)[source])
    end
  end
end

---@param map icbm.Map
---@param given icbm.Copy
---@param geography icbm.Checking
---@param prefix string The prefix of the map's step names.
---@return icbm.Status
local function hand_over(map, given, geography, prefix)
  local request, files = survey(map, given)
  modes.follow(load_original(given), map, given, files)
  local pending, finished, moved = handover.paths(request), {}, {}
  if handover.is_due(request, "regions") then
    moved = step_aside(map, given.folder)
    request = survey(map, given)
    copy_border_sources(request, moved)
  end
  local status, taken = handover.prepare(request)
  for old in pairs(moved) do
    taken[old] = not old:find "%.txt$"
  end
  for key, file in pairs(files) do
    finished[file.path] = not taken[key] and file.bytes or nil
  end
  local away = {}
  for _, path in ipairs(pending) do
    away[#away + 1] = taken[path:gsub("\\", "/"):lower()] and path or nil
  end
  log.report(building.findings(finished, settings.merge(geography, { map = given.path, pending = away })))

  for path, bytes in pairs(settings.merge(finished, map:files())) do
    if not fs.exists("@out/" .. path) then
      out.write(request.spell(moved[path:lower()] or path), bytes)
    end
  end
  for name, file in pairs(select(2, painted_products(given))) do
    log.warning {
      code = "ICBM_STALE",
      message = "the game made this file for the old masks, and cannot make it again without its picture",
      file = file,
      remedy = ("put the picture at %s/%s/SRC/%s"):format(given.source, given.folder, PAINTED[name].picture),
    }
  end
  advice.log(status, given.path, prefix)
  return status
end

---How many changes a build lists.
local LISTED_CHANGES = 30

---Reports how the built map differs from the mod that it was copied from.
---@param given icbm.Copy
---@param options { evidence?: string }
---@return icbm.Changes
local function report_changes(given, options)
  local comparing = { map = given.path, base = building.base(), evidence = options.evidence }
  local changes = core.compare(given.source, "@out/" .. given.layout.folder, comparing)
  local count = #changes.meaning
  local lines = { "the edit has changed this:", table.unpack(changes.meaning, 1, math.min(count, LISTED_CHANGES)) }
  if count > LISTED_CHANGES then
    lines[#lines + 1] = ("... and %d more; set `evidence` for a page with all"):format(count - LISTED_CHANGES)
  end
  if count > 0 then
    log.info { code = "DIFF_MEANING", message = table.concat(lines, "\n") }
  end
  return changes
end

---Declares the steps for an existing map. `edit` may change it.
---@param given icbm.Existing
---@param edit? fun(map: icbm.Map)
---@return Step map Gives the edited `icbm.Map`.
return function(given, edit)
  settings.check("an existing map", given, "icbm.Existing")
  local file = given.map:gsub("\\", "/"):gsub("^%./", "")
  -- Use the spelling on disk, since the paths of the generated files are derived from it.
  file = fs.glob((file:gsub("[[{*?]", "[%0]")))[1] or file
  local source, path = file:match "^(.+)/([Mm][Aa][Pp][Ss]/[^/]+)$"
  if not source then
    settings.fail(
      ("`%s` is not in the MAPS folder of a mod"):format(given.map),
      'name it like "source/MAPS/Europe.txt"',
      { value = given.map }
    )
  end
  local build = building.begin(path, { prefix = given.prefix })
  water.declare(build, given.water or {})
  for _, product in ipairs(PRODUCTS) do
    build.work.products[product] = true
  end
  local original =
    { source = source, path = path, id = build.id, folder = build.folder, work = build.work, layout = build.layout }
  local edited = build:step("edit", { original }, function(copy)
    local map = load_original(copy)
    if edit then
      edit(map)
    end
    return map
  end)
  local geography = { ships = build.outlines.ships, land = build.outlines.land }
  build:step("inputs", { edited, original, build.writers }, write_inputs)
  local needs = { edited, original, geography, scope.full_name(build.start), build.writers }
  local written = build:step("map", needs, hand_over)
  if edit or given.water or given.evidence then
    build:step("changes", { original, { evidence = given.evidence }, written, build.writers }, report_changes)
  end
  building.describe(build, { edited, source }, function(map, folder) return { map = map, source = folder } end)
  building.finish(build, written, {})
  return edited
end
