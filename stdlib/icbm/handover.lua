-- Hands a map to the game. It collects what earlier runs made, and writes a map file that asks for
-- the next run.
--
-- `icbm-run adopt` reads the handover.json that this writes, and stores the game's binaries under
-- adopted/<map>/<product>-<inputs>/ with a record.json. Its fields are in docs/contributing/stored-files.md.
local advice = require "icbm.advice"
local json = require "json"
local mod = require "mod"
local survey = require "icbm.products"

local handover = {}

local VERSION = 1

---@class icbm.Handover
---@field map icbm.Map The finished map. It is edited into the one for the next run.
---@field path string The map file.
---@field layout mod.Layout
---@field id string
---@field folder string
---@field work icbm.Work
---@field read fun(path: string): string? Reads a file of the mod.
---@field products? icbm.Product[] By default those that a survey of the map finds.
---@field spell? fun(path: string): string Respells a path's folders in the mod's letter case.

---@param given icbm.Handover
---@return icbm.Product[]
function handover.products(given)
  return given.products or survey(given.map, given.work, given.folder, given.read)
end

---@param path string
---@return table
local function read_record(path)
  local record = json.load(path)
  if type(record) ~= "table" or record.version ~= VERSION or type(record.files) ~= "table" then
    error {
      code = "ICBM_ADOPTED",
      message = "this record is damaged, or a newer icbm-run wrote it",
      file = path,
      remedy = "update icbm-run, or delete this folder to have the game make its files again",
    }
  end
  record.folder = path:match "^(.*)/"
  return record
end

---@param path string
---@return string
local function file_name(path)
  return path:match "[^/\\]*$"
end

---Records where a product's files are, if the game has made it from exactly these inputs.
---@param product icbm.Product
---@param store string
---@param found table<string, string|false> By path in the mod: the adopted copy, or `false` for a stale file.
---@return boolean
local function take_files(product, store, found)
  local record, inputs = {}, product.inputs
  for _, digest in ipairs { product.inputs, product.earlier_inputs } do
    local path = ("%s/%s-%s/record.json"):format(store, product.name, digest:sub(1, 16))
    if not next(record) and fs.exists(path) then
      record, inputs = read_record(path), digest
    end
  end
  if record.in_place then
    return true
  end
  local is_whole = record.inputs == inputs
  for _, file in ipairs(product.files) do
    is_whole = is_whole and fs.exists(record.folder .. "/" .. file_name(file))
  end
  for _, files in ipairs { product.files, product.optional or {} } do
    for _, file in ipairs(files) do
      local copy = is_whole and record.folder .. "/" .. file_name(file)
      if copy and fs.exists(copy) then
        found[file] = copy
      elseif files == product.files then
        found[file] = false
      end
    end
  end
  return is_whole
end

---The same for city models. Each model is valid separately, and the game makes only the missing
---ones.
---@param product icbm.Product
---@param store string
---@param found table<string, string|false>
---@return boolean
local function take_models(product, store, found)
  local models, is_made, is_whole = assert(product.models), {}, true
  for _, path in ipairs(fs.glob(("%s/%s-*/record.json"):format(store, product.name))) do
    local record = read_record(path)
    for city, digest in pairs(record.cities or {}) do
      is_made[city] = is_made[city] or models.cities[city] == digest
    end
    for _, name in ipairs(record.files) do
      local city = name:gsub("%.[^.]*$", "")
      if record.cities[city] and record.cities[city] == models.cities[city] then
        local copy = record.folder .. "/" .. name
        found[models.folder .. "/" .. name], is_made[city] = fs.exists(copy) and copy, fs.exists(copy)
      end
    end
  end
  for city in pairs(models.cities) do
    if not is_made[city] then
      found[("%s/%s.bin"):format(models.folder, city)], is_whole = false, false
    end
  end
  return is_whole
end

---@param map icbm.Map
---@param product icbm.Product
---@param found table<string, string|false>
local function stand_in(map, product, found)
  local edits = product.stand_in or {}
  if edits.prefer and found[edits.prefer] then
    map:set { OwnershipMap = { value = edits.prefer } }
  else
    map:set(edits.set or {}):add(edits.add or {})
  end
end

---@param given icbm.Handover
---@param name string
---@param products icbm.Product[]
local function write_list(given, name, products)
  local list = {}
  for number, product in ipairs(products) do
    list[number] = {
      name = product.name,
      title = product.title,
      inputs = product.inputs,
      files = product.files,
      optional = product.optional,
      rewritten = product.rewritten,
      models = product.models,
      drawing = product.drawing,
    }
  end
  local text = json.encode { version = VERSION, map = given.id, products = list }
  mod.write(given.layout, ("%s/SRC/%s"):format(given.folder, name), text)
end

---Writes the inputs of every product, for `icbm-run adopt --as-is`.
---@param given icbm.Handover
function handover.write_inputs(given)
  write_list(given, "inputs.json", handover.products(given))
end

---Whether the named product is still to be made.
---@param given icbm.Handover
---@param name string
---@return boolean
function handover.is_due(given, name)
  for _, product in ipairs(handover.products(given)) do
    if product.name == name then
      return not take_files(product, "adopted/" .. given.id, {})
    end
  end
  return false
end

---The paths of all the files that the game makes for a map.
---@param given icbm.Handover
---@return string[]
function handover.paths(given)
  local paths = {}
  for _, product in ipairs(given.products or survey(given.map, given.work, given.folder, given.read, true)) do
    table.move(product.files, 1, #product.files, #paths + 1, paths)
    paths[#paths + 1] = product.models and product.models.folder
  end
  return paths
end

---The first name of a map, which the game's map list shows unless it has a translation.
---@param map icbm.Map
---@return string?
local function listed_name(map)
  local first = (map:settings().Name or {})[1]
  return type(first) == "table" and first[#first] or first
end

---Edits the map for the next run, and writes the adopted binaries and handover.json. While runs are
---left it also writes the finished map, which `icbm-run check` counts and `inspect` draws.
---@param given icbm.Handover
---@return icbm.Status
---@return table<string, boolean> taken The paths, in lower case, of the game's files that are adopted or stale.
function handover.prepare(given)
  local map, store = given.map, "adopted/" .. given.id
  local status, found, asked, due = { runs = {}, made = {} }, {}, {}, {}
  for _, product in ipairs(handover.products(given)) do
    local is_made = (product.models and take_models or take_files)(product, store, found)
    if is_made then
      status.made[#status.made + 1] = product.title
    else
      local is_new_run = #due == 0 or due[#due].run ~= product.run
      status.runs[#status.runs + (is_new_run and 1 or 0)] = is_new_run and { titles = {} } or status.runs[#status.runs]
      local run = status.runs[#status.runs]
      run.titles[#run.titles + 1], run.cheats = product.title, run.cheats or product.cheats or false
      run.usual_start, run.waiting = run.usual_start or product.usual_start or false, run.waiting or product.waiting
      due[#due + 1] = product
    end
  end

  if #due > 0 then
    mod.write(given.layout, given.folder .. "/SRC/finished.txt", map:files(true)[given.path])
  end
  -- Handle the last run first, so that the earlier run wins if two set the same keyword.
  for number = #due, 1, -1 do
    local product = due[number]
    if product.lacks then
      error {
        code = "ICBM_HANDOVER",
        message = ("the game has to make %s again, but the map lacks %s"):format(product.title, product.lacks),
        remedy = "add what it lacks to the mod's sources",
      }
    end
    -- A ProcessBorders step runs after the map has loaded, so it needs its stand-in even when it is
    -- due.
    if product.run ~= due[1].run or product.request.ProcessBorders then
      stand_in(map, product, found)
    end
    if product.run == due[1].run then
      map:set(product.request)
      table.insert(asked, 1, product)
    end
  end

  local taken = {}
  for path, copy in pairs(found) do
    taken[path:gsub("\\", "/"):lower()] = true
    if copy then
      mod.copy(given.layout, copy, given.spell and given.spell(path) or path)
    end
  end
  if #asked > 0 then
    write_list(given, "handover.json", asked)
    status.name = listed_name(map) or given.id
    mod.write(given.layout, given.folder .. "/SRC/next-run.txt", advice.instructions(status))
  end
  return status, taken
end

return handover
