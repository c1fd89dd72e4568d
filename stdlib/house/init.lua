-- Declares house rules: your extra checks, which run wherever the built-in checks do. They are declared
-- in `icbm-run.rules.lua`, in the folder of a mod, a recipe or a library.

-- # Example
-- This rule reports each HOI4 state that has no owner. Save it as `icbm-run.rules.lua` in your mod's folder.
--
-- ```lua file=icbm-run.rules.lua
-- local house = require "house"
--
-- house.rule {
--   code = "TEAM_NO_OWNER",
--   game = "hoi4",
--   why = "Every state of our mod belongs to a country.",
--   fix = "give the state an owner",
--   check = function(map, report)
--     for _, state in ipairs(map:states()) do
--       if not state.owner then report(state, "the state has no owner") end
--     end
--   end,
-- }
-- ```
--
-- ```sh
-- icbm-run explain TEAM_NO_OWNER
-- ```

local running = require "house.running"

local house = {}

---Reports a finding. `about` is a record of the map, such as a state, which gives the finding its
---subject and its place. Without one, give only a table with `message` and a place.
---@alias house.Report fun(about: table, finding?: string|table)

---What a rule is checking.
---@class house.Context
---@field settings table The rule's settings, with the mod's changes.
---@field folder string The mod's folder, from which `fs` can read any of its files.
---@field base string[] The folders beneath the mod that are known, lowest last.
---@field map_file? string For ICBM, the path of the map file.

---@class house.Rule
---@field code string Capitals, digits and `_`. Start it with the name of your team or library.
---@field game string The game whose maps it checks: `"hoi4"`, `"eu4"` or `"icbm"`.
---@field why string Why the rule exists. `explain` shows it.
---@field fix string What to do about a finding.
---@field check fun(map: any, report: house.Report, context: house.Context) Gets a `hoi4.Map`, an `eu4.Map` or an `icbm.Map`.
---@field severity? "error"|"warning"|"info" By default `"warning"`. An error fails `check` and builds.
---@field settings? table The values that a mod can change, with their defaults.
---@field enabled? boolean With `false`, it runs only for a mod that enables it.

---Changes to a rule.
---@class house.Changes
---@field severity? "error"|"warning"|"info" The severity of its findings.
---@field settings? table New values for some of its settings.
---@field enabled? boolean Whether it runs.

---@class house.CheckOptions
---@field base? string[] The layers beneath the mod, lowest last.
---@field map? string For ICBM, the only map file to check.
---@field only? string The code of the only rule to run, even if it is not enabled.
---@field settings? table With `only`, new values for some of that rule's settings.

---Declares a rule.
---@param rule house.Rule
function house.rule(rule)
  running.declare(rule)
end

---Changes a library's rule for this mod.
---@param code string
---@param changes house.Changes
function house.configure(code, changes)
  running.configure(code, changes)
end

---Runs the house rules inside a step, for `expect.findings` or `log.report`.
---@param game string
---@param folder string The mod's folder.
---@param options? house.CheckOptions
---@return Finding[]
function house.check(game, folder, options)
  return running.check(game, folder, options)
end

return house
