-- A world as a Hearts of Iron IV mod. Only `states` and `countries` need its names.
local core = require "export.core"
local hoi4 = require "hoi4"
local settings = require "settings"
local sources = require "icbm.sources"

---@class export.Hoi4: export.Settings
---@field supported_version? string The game's versions that the mod is for.
---@field start_date? string By default 1936.1.1.
---@field ideologies? table<string, "democratic"|"communism"|"fascism"|"neutrality"> The ruling party, by tag.
---@field leaders? table<string, string> The leader's name, by tag.
---@field longest_strait? integer In pixels; by default 12.
---@field replace_base_game? boolean With `false`, the descriptor hides none of the game's folders.
---@field replace_paths? string[] More of the game's folders to hide, such as `events`.
---@field base? string[] The layers that the mod builds on, such as `{ "@game" }`, for their buildings, their tags and the check.
---@field ignore? string[] Codes that the check says nothing of.
---@field check? boolean With `false`, the result is not checked.

local FIELDS = {
  supported_version = "string?", start_date = "string?", ideologies = "table?", leaders = "table?",
  longest_strait = "number?", replace_base_game = "boolean?", replace_paths = "table?", base = "table?",
  ignore = "table?", check = "boolean?",
}

---The modder's own files, and the descriptor unless it is among them.
---@param site export.Site
---@param descriptor string
local function finish(site, descriptor)
  local root = settings.folder(site.folder)
  for path, place in pairs(site.keep and sources.under(site.keep) or {}) do
    out.copy(place, root .. path)
  end
  if not (site.keep and fs.exists(site.keep .. "/descriptor.mod")) then
    out.write(root .. "descriptor.mod", descriptor)
  end
end

---@param site export.Site
local function load_made(site)
  return hoi4.load("@out/" .. settings.folder(site.folder), { base = site.base })
end

---@param given export.Hoi4
---@return table<string, Step>
local function declare(given)
  local world, steps = given.world, {}
  local opening =
    { title = given.name, date = given.start_date, ideologies = given.ideologies, leaders = given.leaders }
  core.hoi4_check(world.width, world.height, world.tags, opening)
  local descriptor = core.hoi4_descriptor {
    name = given.name, version = given.version, supported_version = given.supported_version,
    replace_base_game = given.replace_base_game, replace_paths = given.replace_paths,
  }
  local site = { folder = given.folder, keep = given.keep, base = given.base, seed = world.seed }
  local function add(name, needs, work)
    steps[name] = step(given.prefix .. "." .. name, { site, manual = needs.manual, table.unpack(needs) }, work)
  end
  local provinces, politics = world.provinces, world.politics

  add("relief", { world.heights }, core.hoi4_relief)
  add("rivers", { world.land, world.rivers }, core.hoi4_rivers)
  add("ground", { world.terrain, politics }, core.hoi4_ground)
  add("provinces", { provinces, given.longest_strait }, core.hoi4_provinces)
  add("definitions", { provinces, politics }, core.hoi4_definitions)
  local ground = { steps.relief, steps.provinces, steps.definitions }
  add("positions", { provinces, politics, ground }, function(at, all, held) core.hoi4_positions(at, all, held) end)
  add("regions", { provinces, politics, world.land, world.climate }, core.hoi4_regions)
  add("states", { provinces, politics, world.names }, core.hoi4_states)
  add("countries", { provinces, politics, world.names, opening }, core.hoi4_countries)
  add("files", { descriptor, settings.merge(steps) }, finish)

  if given.check ~= false then
    local options = { references = true, ignore = { "MAP_GAME_FILES_SKIPPED", table.unpack(given.ignore or {}) } }
    add("check", { options, steps.files }, function(at, own)
      log.report(load_made(at):check(own))
    end)
  end
  add("preview", { steps.files, manual = true }, function(at)
    load_made(at):inspect({}, settings.folder(at.folder) .. "preview")
  end)
  return steps
end

return { FIELDS = FIELDS, declare = declare }
