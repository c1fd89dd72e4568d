-- The state that the parts of one map share while its steps are declared, and the final steps of
-- every map.
local core = require "icbm.core"
local handover = require "icbm.handover"
local mod = require "mod"
local output = require "icbm.output"
local settings = require "settings"
local zip = require "zip"

---@class icbm.Build
---@field id string
---@field path string The map file.
---@field folder string The map's `.virtual` folder.
---@field layout mod.Layout
---@field checking icbm.Checking The `base` and the `ignore` of its checks.
---@field prefix string The prefix of each step's name.
---@field write_binaries? boolean
---@field work icbm.Work
---@field writers Step[] The steps whose files the map names.
---@field keywords icbm.MapKeywords The keywords of the finished map.
---@field outlines table<string, Step> `icbm.Outlines` by mask.
---@field factions string[]|Step
---@field colors string[]|Step
---@field assignment? icbm.Assignment|Step
---@field borders? Step
---@field territory? Step
---@field cities? Step
---@field landings? Step
local Build = {}
Build.__index = Build

---@param path string The map file's path in the mod.
---@param given { folder?: string, prefix?: string, write_binaries?: boolean }
---@return icbm.Build
function Build.new(path, given)
  local stem = path:gsub("%.[^./]*$", "")
  local id = stem:match "[^/]*$"
  if not id:find "^[%w_][%w_ .-]*$" then
    local message = ("`%s` cannot name a map's files"):format(id)
    settings.fail(message, "use plain letters, digits, `_` and `-`", { path = { "id" } })
  end
  return setmetatable({
    id = id,
    path = path,
    folder = stem .. ".virtual",
    layout = mod.layout { folder = given.folder },
    checking = {},
    prefix = given.prefix or "",
    write_binaries = given.write_binaries,
    work = { products = {}, drawings = {} },
    writers = {},
    keywords = {},
    outlines = {},
  }, Build)
end

---Declares a step whose name starts with the map's `prefix`.
---@param name string
---@param needs table
---@param body function
---@return Step
function Build:step(name, needs, body)
  return step(self.prefix .. name, needs, output.within(self.layout, body))
end

---Declares a step whose files the hand-over and the checks read.
---@param name string
---@param needs table
---@param body function
---@return Step
function Build:writer(name, needs, body)
  self.writers[#self.writers + 1] = self:step(name, needs, body)
  return self.writers[#self.writers]
end

---Reads the outputs of a step's needs, by path. In SRC, only text files are read.
---@return table<string, string>
function Build.files_so_far()
  local files = {}
  for path, place in pairs(output.places()) do
    if not place:find "/SRC/" or place:find "%.txt$" then
      files[path] = fs.read(place)
    end
  end
  return files
end

---Declares the step that copies a folder into the mod. Its files replace those that later steps
---would make.
---@param folder? string
---@param remake? string[] Files or patterns in the folder to leave out.
---@return Step
function Build:keep(folder, remake)
  if folder and not fs.exists(folder) then
    local message = ("there is no folder `%s` to copy"):format(folder)
    settings.fail(message, "create it, or correct `copy`", { value = folder })
  end
  self.layout = mod.layout { folder = self.layout.folder, keep = folder, remake = remake }
  if mod.kept(self.layout, self.path) then
    local message = ("`%s/%s` cannot be kept, since the build asks the game for its binaries through that file")
    settings.fail(message:format(folder, self.path), "delete it, and set its keywords with `setup`")
  end
  return self:writer("copy", { self.layout }, mod.copy_kept)
end

---The folders beneath a mod: the game's, if the user granted it or it was found.
---@return string[]?
function Build.base()
  return fs.has_root "game" and { "@game" } or fs.has_root "icbm" and { "@icbm" } or nil
end

---Checks a mod against the roots that the user granted.
---@param files table<string, string>
---@param options icbm.Checking
---@return Finding[]
local function findings_of(files, options)
  options.base = options.base or Build.base()
  if fs.has_root "documents" then
    local inner = "@documents/My Games/ICBM-Escalation"
    options.documents = fs.exists(inner) and inner or "@documents"
  elseif fs.has_root "icbm-documents" then
    options.documents = "@icbm-documents"
  end
  return core.check(files, options).diagnostics
end

---Checks a finished map. Findings about files that the game makes are left to the hand-over.
---@param files table<string, string>
---@param options icbm.Checking
function Build.check(files, options)
  local findings = {}
  for _, finding in ipairs(findings_of(files, options)) do
    findings[#findings + 1] = finding.code ~= "ICBM_PENDING" and finding.code ~= "ICBM_FROM_GAME" and finding or nil
  end
  mod.report(output.layout, findings, "")
end

---One map of a release. `status` is a step until the release runs.
---@alias icbm.Released { status: Step|icbm.Status, path: string, sources: string, checking: icbm.Checking, others: Step[] }

---@param id string
---@param maps icbm.Released[]
local function release(id, maps)
  local files, packed = {}, {}
  for path, place in pairs(output.places()) do
    local is_source = false
    for _, map in ipairs(maps) do
      is_source = is_source or path:lower():sub(1, #map.sources) == map.sources:lower()
    end
    files[path] = not is_source and fs.read(place) or nil
    packed[id .. "/" .. path] = files[path]
  end
  if not output.read "info.txt" then
    settings.fail("without an info.txt the zip would be no mod", "give `publish` the mod's other map as `with`")
  end
  for _, map in ipairs(maps) do
    handover.require_done(map.status --[[@as icbm.Status]])
    for _, finding in ipairs(findings_of(files, settings.merge(map.checking, { map = map.path, release = true }))) do
      if finding.severity == "error" then
        log.report { finding }
      end
    end
  end
  output.write(id .. ".zip", zip.pack(packed))
end

---Declares `status` and `release`.
---@param map Step|icbm.Status The runs that are left, or a step that gives them.
---@param others Step[] The other steps whose files or success a release needs.
---@param earlier? icbm.Released[] Other maps of the same mod.
---@return icbm.Released[] released The earlier maps and this one.
function Build:finish(map, others, earlier)
  self:step("status", { map, manual = true, description = "Lists the runs of the game that are left." }, handover.show)
  local released = { table.unpack(earlier or {}) }
  table.insert(released, {
    status = map, path = self.path, sources = self.folder .. "/SRC/", checking = self.checking, others = others,
  })
  local description = "Zips the finished mod, without the generators' sources."
  self:step("release", { self.id, released, manual = true, description = description }, release)
  return released
end

return Build
