-- What the parts of one map share while its steps are declared, and the steps that end every map.
local core = require "icbm.core"
local handover = require "icbm.handover"
local settings = require "settings"
local zip = require "zip"

---@class icbm.Build
---@field id string
---@field path string The map file.
---@field folder string The map's own folder.
---@field prefix string Starts each step's name.
---@field write_binaries? boolean
---@field work icbm.Work
---@field writers Step[] The steps whose files the map names.
---@field keywords table<string, any> Of the finished map.
---@field outlines table<string, Step> `icbm.Outlines` by mask.
---@field factions string[]
---@field players table[]
---@field assignment? any The table that `default_file` takes, or a step that gives it.
---@field borders? Step
---@field territory? Step
---@field cities? Step
local Build = {}
Build.__index = Build

---@param path string The map file's path in the mod.
---@param given { prefix?: string, write_binaries?: boolean }
---@return icbm.Build
function Build.new(path, given)
  local stem = path:gsub("%.[^./]*$", "")
  local id = stem:match "[^/]*$"
  if not id:find "^[%w_][%w_ .-]*$" then
    settings.fail(("`%s` cannot name a map's files"):format(id), "use plain letters, digits, `_` and `-`")
  end
  return setmetatable({
    id = id,
    path = path,
    folder = stem .. ".virtual",
    prefix = given.prefix or "",
    write_binaries = given.write_binaries,
    work = { products = {}, drawings = {} },
    writers = {},
    keywords = {},
    outlines = {},
  }, Build)
end

---@param name string
---@param needs table
---@param body function
---@return Step
function Build:step(name, needs, body)
  return step(self.prefix .. name, needs, body)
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

---The outputs of a step's needs, by path. Of the generators' sources, only text is wanted.
---@return table<string, string>
function Build.files_so_far()
  local files = {}
  for _, path in ipairs(fs.glob "@out/**") do
    if not path:find "/SRC/" or path:find "%.txt$" then
      files[path:sub(#"@out/" + 1)] = fs.read(path)
    end
  end
  return files
end

---An output of a step's needs.
---@param path string
---@return string?
function Build.read_output(path)
  return fs.exists("@out/" .. path) and out.read(path) or nil
end

---Checks a finished map. The hand-over speaks for the files that the game makes.
---@param files table<string, string>
---@param options icbm.Checking
function Build.check(files, options)
  options.base = fs.has_root "game" and { "@game" } or nil
  options.documents = fs.has_root "documents" and "@documents" or nil
  local findings = {}
  for _, finding in ipairs(core.check(files, options).diagnostics) do
    findings[#findings + 1] = finding.code ~= "ICBM_PENDING" and finding.code ~= "ICBM_FROM_GAME" and finding or nil
  end
  log.report(findings)
end

---@param status icbm.Status
---@param id string
---@param sources string
local function release(status, id, sources)
  handover.require_done(status)
  local files = {}
  for _, path in ipairs(fs.glob "@out/**") do
    if path:sub(#"@out/" + 1, #"@out/" + #sources) ~= sources then
      files[id .. path:sub(#"@out" + 1)] = fs.read(path)
    end
  end
  out.write(id .. ".zip", zip.pack(files))
end

---Declares `status` and `release`.
---@param map Step Gives an `icbm.Status`.
---@param others Step[] The other steps whose files or success a release needs.
function Build:finish(map, others)
  self:step("status", { map, manual = true, description = "Lists the runs of the game that are left." }, handover.show)
  local description = "Zips the finished mod, without the generators' sources."
  self:step(
    "release",
    { map, self.id, self.folder .. "/SRC/", others, manual = true, description = description },
    release
  )
end

return Build
