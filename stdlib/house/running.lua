-- Loads the house rules of a project and its libraries, and runs them on a mod.
--
-- `house/GAME.lua` opens a mod's maps and knows where their records are written.
local core = require "house.core"
local settings = require "settings"

local running = {}

local FILE = "icbm-run.rules.lua"

---The rules in the order of their declaration, and the position of each code.
---@type house.Rule[], table<string, integer>
local rules, positions = {}, {}
---The root of the folder that declared each code.
---@type table<string, string>
local roots = {}
---The root whose file is running, and whether loading has begun.
---@type string?, boolean
local loading, has_begun = nil, false

---How many libraries lead to a root. The project has 0.
local function depth(root)
  return select(2, root:gsub("%.", ""))
end

local function require_loading(call)
  if not loading then
    error {
      code = "HOUSE_RULE_INVALID",
      message = ("`%s` was called outside %s, so `check` and the editor would not see it"):format(call, FILE),
      remedy = ("move it into %s, in the top folder of the recipe, the mod or the library"):format(FILE),
    }
  end
end

local function check_game(game)
  if not settings.contains(core.games(), game) then
    local remedy = settings.suggest(tostring(game), core.games())
    settings.fail(("there is no game `%s`"):format(game), remedy, { value = game })
  end
end

---A rule's settings with changes. A changed value must have the type of its default.
local function changed_settings(rule, changes)
  local fields = {}
  for name, default in pairs(rule.settings) do
    fields[name] = type(default) .. "?"
  end
  if changes and next(changes) and not next(fields) then
    settings.fail(("the rule `%s` has no settings"):format(rule.code), "take them out", { value = rule.code })
  end
  return settings.merge(rule.settings, settings.check(("the rule `%s`"):format(rule.code), changes, fields))
end

local function find(code)
  local remedy = #rules == 0 and ("declare it in %s, or add its library"):format(FILE)
  return rules[positions[code]] or settings.fail(
    ("there is no house rule `%s`"):format(code),
    remedy or settings.suggest(tostring(code), settings.keys(positions)),
    { value = code }
  )
end

---@param given house.Rule
function running.declare(given)
  require_loading "house.rule"
  local defaults = { severity = "warning", settings = {}, enabled = true }
  local rule = settings.merge(defaults, settings.check("house.rule", given, "house.Rule"))
  core.check_code(rule.code)
  check_game(rule.game)
  -- A library that another one uses may be reached twice. Then the copy that is loaded last counts.
  local earlier = roots[rule.code]
  if earlier and (earlier == loading or depth(earlier) < 2) then
    local place = earlier == loading and "this folder" or ("the library `%s`"):format(earlier:sub(#"@lib." + 1))
    error {
      code = "HOUSE_RULE_INVALID",
      message = ("the house rule `%s` is declared already, in %s"):format(rule.code, place),
      remedy = "give it another code, or change that rule with `house.configure`",
    }
  end
  positions[rule.code] = positions[rule.code] or #rules + 1
  rules[positions[rule.code]], roots[rule.code] = rule, loading
end

---@param code string
---@param changes house.Changes
function running.configure(code, changes)
  require_loading "house.configure"
  local rule = find(code)
  changes = settings.check("house.configure", changes, "house.Changes")
  rules[positions[code]] = settings.merge(rule, changes, { settings = changed_settings(rule, changes.settings) })
end

---Runs each folder's file once: those of the libraries first, so that their users can change their rules.
local function load_all()
  if has_begun then
    return
  end
  has_begun = true
  for root in fs.text("@house.rules/folders"):gmatch "([^\n]*)\n" do
    if fs.exists(root == "" and FILE or root .. "/" .. FILE) then
      loading = root
      -- The `require` of this file would look in the stdlib.
      _G.require(FILE, root) ---@diagnostic disable-line: redundant-parameter
    end
  end
  loading = nil
end

local function codes()
  load_all()
  return settings.keys(positions)
end

---The enabled rules for a game.
---@param game string
---@return house.Rule[]
function running.rules(game)
  load_all()
  local chosen = {}
  for _, rule in ipairs(rules) do
    chosen[#chosen + 1] = rule.game == game and rule.enabled and rule or nil
  end
  return chosen
end

---Splits an `ignore` list. Fails at an entry that names no code.
---@param entries string[]
---@return string[] built_in The entries that name built-in codes.
---@return string[] declared The entries that name house rules.
function running.entries_by_kind(entries)
  return core.entries_by_kind(entries, codes())
end

---The findings that the mod's ignore list and baseline, the recipe's list and `ignore` leave.
---@param findings Finding[]
---@param folder string
---@param ignore string[]
---@return Finding[]
function running.sift(findings, folder, ignore)
  return core.sift(findings, folder, ignore, codes())
end

local function is_in_any(file, folders)
  for _, folder in ipairs(file and folders or {}) do
    if file:sub(1, #folder + 1):lower() == folder:lower() .. "/" then
      return true
    end
  end
  return false
end

---Makes the `report` of one rule, which adds to `findings`.
local function reporter(rule, locate, context, findings)
  return function(about, details)
    ---@type table?
    local place = {}
    if details == nil then
      details = about
    else
      place = type(about) == "table" and locate(about, context) or nil
    end
    if not place or type(details) ~= "table" and type(details) ~= "string" then
      error {
        code = "RECIPE_ARGUMENT",
        message = "`report` takes a record of the map and a message, or one table with `message`",
        remedy = 'write `report(state, "…")`, with the record itself and not its ID',
      }
    end
    details = type(details) == "table" and details or { message = details }
    if details.file then
      place.line = nil
    end
    local fixed = { code = rule.code, severity = rule.severity }
    local finding = core.finding(settings.merge({ remedy = rule.fix }, place, details, fixed))
    -- A team's rules are for its files, and not for those of the game or of other mods.
    findings[#findings + 1] = not is_in_any(finding.file, context.base) and finding or nil
  end
end

---Opens a mod's maps, and gives a function that adds one rule's findings to a list. It is nil if no map can be read.
---@return (fun(rule: house.Rule, findings: Finding[]): Finding[])?
local function open(game, folder, base, only_map)
  local maps = require("house." .. game)
  local all = maps.open(folder, base, only_map)
  return all[1] and function(rule, findings)
    for _, opened in ipairs(all) do
      local context = { settings = rule.settings, folder = folder, base = base, map_file = opened.file }
      rule.check(opened.map, reporter(rule, maps.locate, context, findings), context)
    end
    return findings
  end
end

---@param game string
---@param folder string
---@param options? house.CheckOptions
---@return Finding[]
function running.check(game, folder, options)
  options = settings.check("house.check", options, "house.CheckOptions")
  check_game(game)
  local chosen, findings = running.rules(game), {}
  if options.only then
    local rule = find(options.only)
    if rule.game ~= game then
      settings.fail(("the rule `%s` is for %s"):format(rule.code, rule.game), "name that game", { value = game })
    end
    chosen = { settings.merge(rule, { settings = changed_settings(rule, options.settings) }) }
  elseif options.settings then
    settings.fail("`settings` are those of one rule", "name that rule with `only`", { path = { "settings" } })
  end
  local run = #chosen > 0 and open(game, folder, options.base or {}, options.map)
  if run then
    for _, rule in ipairs(chosen) do
      run(rule, findings)
    end
  end
  return findings
end

---Does what a command asks for through the module `host`.
---@param host table
function running.serve(host)
  load_all()
  local declared = {}
  for position, rule in ipairs(rules) do
    declared[position] = { code = rule.code, severity = rule.severity, why = rule.why, fix = rule.fix }
  end
  host.declare(declared)
  local request = host.request()
  -- The rules run in order, so those that an earlier attempt started are the first ones.
  local chosen = request and running.rules(request.game) or {}
  local is_done = not request or #chosen <= request.started
  local run = not is_done and open(request.game, request.folder, request.base, request.map)
  if run then
    for position = request.started + 1, #chosen do
      host.start(chosen[position].code)
      host.deliver(chosen[position].code, run(chosen[position], {}))
    end
  end
end

return running
