-- A world as a Hearts of Iron IV mod. Only `states` and `countries` need its names.
local core = require "export.core"
local features = require "hoi4.features"
local guard = require "world.guard"
local hoi4 = require "hoi4"
local mod = require "mod"
local places = require "world.places"
local settings = require "settings"

---@class export.Hoi4: export.Settings, mod.Settings
---@field supported_version? string The game versions that the mod supports.
---@field start_date? string By default 1936.1.1.
---@field ideologies? table<string, "democratic"|"communism"|"fascism"|"neutrality">|Step The ruling party, by tag.
---@field leaders? table<string, string>|Step The leader's name, by tag.
---@field overlords? table<string, string>|Step The overlord of each subject, as in `{ ISL = "NRD" }`.
---@field autonomy? table<string, "dominion"|"colony"|"puppet"|"integrated_puppet">|Step How free each subject is.
---@field industry? table<string, number>|Step The weight of a country's industry and army, by tag. By default 1.
---@field stock_flags? boolean With `true`, a country with one of the game's tags keeps the game's flags and parties.
---@field longest_strait? integer The widest water that a strait crosses, in pixels. By default 12.
---@field urban_people? number A city of this many people makes its province urban. By default 1,500,000.
---@field replace_base_game? boolean With `false`, the descriptor hides none of the game's folders or scripts.
---@field replace_paths? string[] More of the game's folders to hide, such as `common/ideas`.
---@field tuning? export.Hoi4Tuning Changes to `export.tuning.hoi4`.

local SHARE, AMOUNT, COUNT = { least = 0, most = 1 }, { least = 0 }, { least = 0, most = 1000000 }

---@type mod.Tuning
local TUNING = {
  defaults = require "hoi4.tuning",
  fields = "export.Hoi4Tuning",
  limits = {
    categories = { least = 1 },
    ["categories.*.people"] = AMOUNT,
    ["categories.*.slots"] = COUNT,
    ["barren_category.slots"] = COUNT,
    ["island_category.slots"] = COUNT,
    capital_people = AMOUNT,
    capital_points = COUNT,
    ["victory_points.*.people"] = AMOUNT,
    ["victory_points.*.points"] = COUNT,
    ["resources.*.mountains"] = SHARE,
    ["resources.*.hills"] = SHARE,
    ["resources.*.flat"] = SHARE,
    ["resources.*.biomes"] = { keys = require("world").biomes },
    ["resources.*.biomes.*"] = SHARE,
    ["resources.*.capital"] = COUNT,
    ["buildings.*.*"] = COUNT,
    ["port.*"] = COUNT,
    ["forces.states_per_division"] = { least = 1 },
    ["forces.most_divisions"] = COUNT,
    -- A division has five columns of five.
    ["forces.battalions"] = { least = 1, most = 25 },
    ["forces.divisions_per_general"] = { least = 1 },
    ["forces.stock.*.base"] = COUNT,
    ["forces.stock.*.per_division"] = COUNT,
    ["forces.production.*.share"] = SHARE,
    ["forces.ships.*.per_factory"] = COUNT,
    ["forces.ships.*.most"] = { least = 0, most = 1000 },
    ["forces.aircraft.*.per_factory"] = COUNT,
    ["forces.aircraft.*.most"] = COUNT,
    ["forces.convoys"] = COUNT,
    ["forces.convoys_per_state"] = COUNT,
    ["forces.most_convoys"] = COUNT,
    ["forces.research_slots"] = COUNT,
  },
}

local function economy_of(layout, provinces, politics, seed, tuning, industry)
  core.hoi4_check_tuning(layout, tuning)
  return core.economy(provinces, politics, seed, tuning, industry)
end

local function industry_of(names, weights)
  settings.check_limits({ industry = weights }, { ["industry.*"] = { least = 0, most = 100 } })
  return core.hoi4_industry(names, weights)
end

---@param given export.Hoi4
---@param shared? table What the recipe has in `export.tuning`.
---@return table<string, Step>
local function declare(given, shared)
  settings.check_limits(given, { longest_strait = AMOUNT, urban_people = AMOUNT })
  local world = settings.merge(given.world, given.world.by_state)
  local build = mod.begin(given, world.seed)
  local start = { title = given.name, date = given.start_date }
  core.hoi4_check(world.width, world.height, world.tags, start)
  for _, name in ipairs { "ideologies", "leaders", "overlords", "autonomy", "stock_flags", "replace_paths" } do
    start[name] = given[name]
  end
  local descriptor = core.hoi4_descriptor {
    name = given.name, version = given.version, supported_version = given.supported_version,
    replace_base_game = given.replace_base_game, replace_paths = given.replace_paths,
  }
  local tuning =
    mod.tuned(TUNING, { name = "export.tuning.hoi4", changes = shared }, { name = "tuning", changes = given.tuning })
  local industry = given.industry and step(given.prefix .. ".industry", { world.names, given.industry }, industry_of)
  local sources = { build.layout, world.provinces, world.politics, world.seed, tuning, industry or {} }
  local economy = step(given.prefix .. ".economy", sources, economy_of)
  local parts = settings.merge(world, {
    economy = economy, start = start, urban_people = given.urban_people,
    longest_strait = given.longest_strait, replace_base_game = given.replace_base_game,
  })
  if world.places then
    local needs = { build.layout, world.places, given.world.by_state, economy }
    parts.economy = step(given.prefix .. ".places.values", needs, core.hoi4_values)
    parts.details = step(given.prefix .. ".places.details", { world.places, world.politics }, core.hoi4_details)
  end
  -- The costly stages get only the facts that they use.
  parts.cities = step(given.prefix .. ".cities", { world.politics }, core.hoi4_cities)
  parts.groups = step(given.prefix .. ".groups", { world.provinces, world.politics }, core.hoi4_groups)
  local held = { world.provinces, world.politics, parts.economy, parts.details }
  parts.holdings = step(given.prefix .. ".holdings", held, core.hoi4_holdings)
  places.list(given.world, given.prefix, { parts.economy, world.places }, core.hoi4_list)
  local guarded = guard.kept(world, given.prefix, "hoi4", build.layout, core.hoi4_follow_ids)
  local named = places.check_names(given.world, given.prefix, core.hoi4_check_name_tables)

  local overlaid = {}
  for _, stage in ipairs(core.hoi4_stages()) do
    local needed, earlier = {}, {}
    for _, name in ipairs(stage.parts) do
      needed[name] = parts[name]
    end
    for position, name in ipairs(stage.after) do
      earlier[position] = build.steps[name]
    end
    local needs = { stage.name, needed, earlier, { guarded, needed.names and named } }
    overlaid[stage.name] = features.stages[stage.name] and needs
    if not (world.places and overlaid[stage.name]) then
      build:add(stage.name, needs, function(layout, name, values) core.hoi4_write(layout, name, values) end)
    end
  end
  features.declare(build, given.world, overlaid)
  build:add("descriptor", { "descriptor.mod", descriptor }, mod.write)
  build:credit(world.credits)
  build:former_tags(rawget(given.world, "ported"))
  local halves = { core.hoi4_check_pictures, core.hoi4_check_rest }
  local checking = { game = "hoi4", halves = halves, ignore = { "MAP_GAME_FILES_SKIPPED" } }
  if world.has_generated_provinces then
    -- Such a province narrows where the coast does, and its border is not the modder's to widen.
    table.insert(checking.ignore, "MAP_PROVINCE_THIN_CORRIDOR_REVIEW")
  end
  if given.replace_base_game == false then
    table.insert(checking.ignore, "MAP_SCRIPTS_INHERITED")
  end
  return settings.merge(build:finish(settings.merge(build.steps), hoi4.load, checking), { economy = economy })
end

return { tuning = mod.tuned(TUNING), declare = declare }
