-- What an ICBM map adds to `mod`: the state that its parts share, the folders that its check reads,
-- and the steps `status` and `release`.
local advice = require "icbm.advice"
local core = require "icbm.core"
local mod = require "mod"
local scope = require "scope"
local settings = require "settings"
local zip = require "zip"

local building = {}

---@class icbm.Build: mod.Build
---@field id string
---@field path string The map file.
---@field folder string The map's `.virtual` folder.
---@field write_binaries? boolean
---@field is_normal_route? boolean Whether the map may ask only the normal game for files.
---@field work icbm.Work
---@field keywords icbm.MapKeywords The keywords of the finished map.
---@field outlines table<string, Step> `icbm.Outlines` by mask.
---@field factions string[]|Step
---@field colors string[]|Step
---@field assignment? icbm.Assignment|Step
---@field borders? Step
---@field territory? Step
---@field regions? { territory: Step, assignment: icbm.Assignment|Step } The regions, even on a route that joins them by faction.
---@field cities? Step
---@field landings? Step

---Fails if a name cannot be that of a map's files.
---@param id string
function building.check_id(id)
  if not id:find "^[%w_][%w_ .-]*$" then
    local message = ("`%s` cannot name a map's files"):format(id)
    settings.fail(message, "use plain letters, digits, `_` and `-`", { path = { "id" } })
  end
end

---Begins the steps of a map, with the one that adds the kept files.
---@param path string The map file's path in the mod.
---@param given mod.Settings|{ copy?: string }
---@return icbm.Build
function building.begin(path, given)
  given = settings.merge({ keep = given.copy }, given)
  if given.copy and given.copy ~= given.keep then
    settings.fail("`copy` and `keep` name two folders", "put the files in one, and give it as `keep`")
  end
  local build, stem = mod.begin(given, nil, given.prefix or ""), path:gsub("%.[^./]*$", "")
  ---@cast build icbm.Build
  build.id, build.path, build.folder = stem:match "[^/]*$", path, stem .. ".virtual"
  build.work, build.keywords, build.outlines = { products = {}, drawings = {} }, {}, {}
  building.check_id(build.id)
  if mod.kept(build.layout, path) then
    local message = ("`%s/%s` cannot be kept, since the build asks the game for its binaries through that file")
    settings.fail(message:format(given.keep, path), "delete it, and set its keywords with `setup`")
  elseif given.keep then
    build:writer("files", {}, mod.copy_kept)
  end
  return build
end

---Declares the step that describes the map to the editor in the preview.
---@param build icbm.Build
---@param needs table
---@param describe fun(...): icbm.Described
function building.describe(build, needs, describe)
  local name = scope.full_name(build.start .. "map.for_editor")
  local options = { manual = true, description = "For the editor in the preview" }
  build:step("map.for_editor", settings.merge(needs, options), function(...)
    out.write(name, core.describe_for_editor(describe(...)))
  end)
end

---Warns of a setting that the normal route cannot honour.
---@param name string
function building.warn_of_route(name)
  log.warning {
    code = "ICBM_ROUTE",
    message = ("`%s` has no effect, since only the game's Cheats build can make its files"):format(name),
    remedy = 'write `route = "full"`, or take the setting out',
  }
end

---The folders beneath a mod: the game's, if the user granted it or it was found.
---@return string[]?
function building.base()
  return fs.has_root "game" and { "@game" } or fs.has_root "icbm" and { "@icbm" } or nil
end

---Checks a map against the roots that the user granted. Files that the game has yet to make, or
---that it ships, are not reported.
---@param files table<string, string>
---@param options icbm.Checking
---@return Finding[]
function building.findings(files, options)
  options.base = options.base or building.base()
  if fs.has_root "documents" then
    local inner = "@documents/My Games/ICBM-Escalation"
    options.documents = fs.exists(inner) and inner or "@documents"
  elseif fs.has_root "icbm-documents" then
    options.documents = "@icbm-documents"
  end
  local findings = {}
  for _, finding in ipairs(core.check(files, options).diagnostics) do
    local is_expected = finding.code == "ICBM_PENDING" or finding.code == "ICBM_FROM_GAME"
    findings[#findings + 1] = (options.release or not is_expected) and finding or nil
  end
  return findings
end

---One map of a release. `status` is a step until the release runs.
---@alias icbm.Released { status: Step|icbm.Status, sources: string, checking: icbm.Checking, others: Step[] }

---@param layout mod.Layout
---@param id string
---@param maps icbm.Released[]
local function release(layout, id, maps)
  local files, packed = {}, {}
  for path, place in pairs(mod.files("@out/" .. layout.folder)) do
    local is_source = false
    for _, map in ipairs(maps) do
      is_source = is_source or path:lower():sub(1, #map.sources) == map.sources:lower()
    end
    files[path] = not is_source and fs.read(place) or nil
    packed[id .. "/" .. path] = files[path]
  end
  if not mod.read(layout, "info.txt") then
    settings.fail("without an info.txt the zip would be no mod", "give `publish` the mod's other map as `with`")
  end
  for _, map in ipairs(maps) do
    advice.require_done(map.status --[[@as icbm.Status]])
    for _, finding in ipairs(building.findings(files, map.checking)) do
      if finding.severity == "error" then
        log.report { finding }
      end
    end
  end
  mod.write(layout, id .. ".zip", zip.pack(packed))
end

---Declares `status`, `house_rules` and `release`.
---@param build icbm.Build
---@param status Step|icbm.Status The runs that are left, or a step that gives them.
---@param others Step[] The other steps whose files or success a release needs.
---@param earlier? icbm.Released[] Other maps of the same mod.
---@return icbm.Released[] released The earlier maps and this one.
function building.finish(build, status, others, earlier)
  local description = "Lists the runs of the game that are left."
  build:step("status", { status, manual = true, description = description }, advice.show)
  local options = { base = build.given.base or building.base(), map = build.path }
  local ruled = build:house_rules("icbm", { status, others }, options)
  others = ruled and { others, ruled } or others
  local released = { table.unpack(earlier or {}) }
  local checking = { map = build.path, release = true, base = build.given.base, ignore = mod.ignored(build.given) }
  table.insert(released, { status = status, sources = build.folder .. "/SRC/", checking = checking, others = others })
  description = "Zips the finished mod, without the generators' sources."
  build:add("release", { build.id, released, manual = true, description = description }, release)
  return released
end

return building
