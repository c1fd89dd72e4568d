-- Declares the steps that keep a world's stages in its lock. See docs/reference/world-lock.md.
--
-- Each stage has a step `PREFIX-lock.STAGE` that reads its section of the lock and applies an edit
-- to it. The step `PREFIX-lock` then offers all the sections at once.
local core = require "world.locking"
local generators = require "world.core"
local json = require "json"
local settings = require "settings"

local lock = {}

---@class world.Lock
---@field prefix string The prefix of the names of the world's steps.
---@field file? string The lock's file name, unless the world has no lock.
---@field frame world.Frame The size, the edges and the projection of the locked world.
---@field seed integer The seed of the locked world.
---@field decided table<string, Step> By stage; each gives its `value` and its `decision`.
---@field generated? table<string, table> For each generated stage, what its generator takes.
---@field picture? Step For a painted map: a number that changes when a quite different picture takes its place.
---@field painted? { provinces: Step, politics: Step, picture?: Step } The places of a painted map, which no stage decides.
---@field is_asked? boolean Whether the command `lock` runs this build.
---@field is_taking? boolean Whether that command takes a mod as the lock.

-- For each stage, the earlier stages whose edits affect it.
local AFTER = {
  land = {},
  heights = { "land" },
  climate = { "land", "heights" },
  rivers = { "heights", "land", "climate" },
  terrain = { "land", "heights", "climate" },
  population = { "land", "climate", "rivers", "terrain" },
  provinces = { "land", "heights", "terrain", "population" },
  politics = { "provinces" },
  operations = { "provinces", "politics" },
  names = { "provinces", "politics", "operations" },
}

-- For each stage with defaults, the position of its settings among its needs.
local SETTINGS_AT = { land = 1, heights = 2, climate = 3, provinces = 2, politics = 3 }

---The lock of a world with these settings.
---@param frame world.Frame
---@param given world.Settings
---@return world.Lock
function lock.new(frame, given)
  local file = given.lock ~= false and core.file(given.prefix, frame, given.seed) or nil
  local self = { prefix = given.prefix, file = file, frame = frame, seed = given.seed, decided = {} }
  if file then
    self.is_asked, self.is_taking = core.requested(file)
  end
  return self
end

---The lock of a map that is all painted. It serves only `lock.remember` and the names.
---@param prefix string That of the map's steps.
---@param is_wanted boolean With `false`, it has no file.
---@return world.Lock
function lock.of_picture(prefix, is_wanted)
  -- The size is not known before a step has read the picture, and no choice depends on it.
  local frame = { width = 256, height = 256 } --[[@as world.Frame]]
  local self = lock.new(frame, { prefix = prefix, seed = 1, lock = is_wanted })
  self.file = self.file and self.file:gsub("256x256%-seed1%.txt$", "painted.txt")
  return self
end

---What a step needs to find its section.
local function section_of(self, name, after)
  local earlier = {}
  for number, stage in ipairs(after) do
    earlier[number] = self.decided[stage]
  end
  return { file = self.file, name = name, frame = self.frame, seed = self.seed, after = earlier }
end

---Replaces the earlier stages' results in a section by their decisions. It is called inside a step.
local function opened(section)
  for number, decided in ipairs(section.after) do
    section.after[number] = decided.decision
  end
  return section
end

---Declares the step that decides a stage under the lock. `work` gets the section and then `needs`.
---@param self world.Lock
---@param stage string
---@param needs table
---@param work function Gives the value and the decision.
---@return Step? decided Nothing for a world without a lock.
function lock.decide(self, stage, needs, work)
  if self.file then
    local name = ("%s-lock.%s"):format(self.prefix, stage)
    self.decided[stage] = step(name, { section_of(self, stage, AFTER[stage]), needs }, function(section, values)
      local value, decision = work(opened(section), table.unpack(values, 1, 5))
      return { value = value, decision = decision }
    end)
  end
  return self.decided[stage]
end

---Declares a generated stage, and gives its step.
---@param self world.Lock
---@param stage string
---@param needs table What the stage's function in `world.locking` takes after the section.
---@param plain_needs table What `plain` takes.
---@param plain function The generator, for a world without a lock.
---@param is_early? boolean Whether a later step gives the world's value of this stage.
---@return Step
function lock.made_up(self, stage, needs, plain_needs, plain, is_early)
  local name = self.prefix .. (is_early and "-made." or ".") .. stage
  local decided = lock.decide(self, stage, needs, function(section, ...)
    local values, at = { ... }, SETTINGS_AT[stage]
    if at then
      -- A later version may have other defaults, and those must not change a locked world.
      values[at] = settings.merge(core.defaults(section.file, stage), values[at])
    end
    return core[stage](section, table.unpack(values, 1, select("#", ...)))
  end)
  self.generated = self.generated or {}
  self.generated[stage] = plain_needs
  return decided and step(name, { decided }, function(result) return result.value end) or step(name, plain_needs, plain)
end

---Declares a step that gives the climate as it would be without the lock, which rounds heights and
---temperatures.
---@param world world.World
---@param prefix string The prefix of the new steps' names.
---@return Step
function lock.unrounded_climate(world, prefix)
  local needs = world.lock.generated or {}
  if not (world.lock.file and needs.climate) then
    return world.climate
  end
  local heights = needs.heights and step(prefix .. ".heights", needs.heights, generators.heights) or world.heights
  local inputs = { needs.climate[1], heights, table.unpack(needs.climate, 3, 5) }
  return step(prefix .. ".climate", inputs, generators.climate)
end

---Lets the lock find the edits of a stage that the recipe gives, and gives that stage's step.
---@param self world.Lock
---@param stage string
---@param value Step
---@param biomes? Step The given biomes, for the climate stage.
---@return Step
function lock.given(self, stage, value, biomes)
  lock.decide(self, stage, { value, biomes }, function(section, given, painted)
    return nil, core.note(section, given, painted)
  end)
  return value
end

---Declares the step that offers the stages' decisions to the lock, and gives the last change.
---@param self world.Lock
---@return Step?
function lock.finish(self)
  local needs = { self.file, self.decided, locks = true, description = "Keeps what the world has decided" }
  return self.file and step(self.prefix .. "-lock", needs, function(file, decided)
    local decisions = {}
    for stage, result in pairs(decided) do
      decisions[stage] = result.decision
    end
    local changes, is_pending = core.store(file, decisions)
    changes.pending = is_pending
    return changes
  end)
end

---Lets the command `lock` run a step that stores sections.
local function store_on_request(self, name, storing)
  step(("%s-lock.store.%s"):format(self.prefix, name), { storing, manual = true }, function() end)
end

---Declares the steps that the command `lock` runs, if it runs this build.
---@param self world.Lock
---@param world world.World
function lock.serve(self, world)
  if self.is_asked then
    store_on_request(self, "stages", world.changes)
    local needs = { self.file, world.provinces, world.politics, world.names, manual = true, description = self.file }
    step(self.prefix .. "-lock.survey", needs, core.survey)
  end
end

---Declares a step whose result is kept in the world's lock, for an exporter's choices.
---
---`work` gets the last result, or an empty table, and then `needs`. It gives a table of plain data under
---text keys, and must give the same table again when it is handed that table.
---@param self world.Lock
---@param name string The step's name.
---@param needs table
---@param work fun(last: table<string, any>, ...): table<string, any>
---@param basis? table Plain data, or steps that give it. When it changes, `work` gets an empty table.
---@return Step
function lock.remember(self, name, needs, work, basis)
  local count = #needs
  if not self.file then
    return step(name, { needs }, function(values) return work({}, table.unpack(values, 1, count)) end)
  end
  local section = section_of(self, (name:gsub("[^%w._-]", "_")), AFTER.names)
  local remembered = step(name, { section, needs, basis, locks = true }, function(place, values, made_for)
    place.settings = made_for and json.encode(made_for)
    local choices = work(core.recall(opened(place)), table.unpack(values, 1, count))
    core.remember(place, choices)
    return choices
  end)
  if self.is_taking then
    store_on_request(self, name, remembered)
  end
  return remembered
end

return lock
