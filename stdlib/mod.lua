-- A mod that a recipe is building: its folder under `--out`, the files that the modder keeps, its
-- tuning tables, and the steps that finish it. Every exporter uses this.
--
-- A kept file always replaces the generated one. A game's writer may add missing entries to a kept
-- table.
local settings = require "settings"

local mod = {}

---The settings that say where a mod is built and what it keeps.
---@class mod.Place
---@field folder? string The mod's folder under `--out`, for a recipe with several mods.
---@field keep? string A folder laid out as a mod. Its files replace the generated ones, and its tables are completed.
---@field prefix? string What the names of the steps begin with; by default the game's name.

---The settings that say how a mod is completed and checked.
---@class mod.Finishing
---@field remake? string[] Files or patterns in the kept folder to generate again.
---@field base? string[] The layers that the mod builds on, such as `{ "@game" }`.
---@field ignore? string[] Codes that the check does not report.
---@field check? boolean With `false`, the result is not checked.

---The settings that every exporter takes.
---@class mod.Settings: mod.Place, mod.Finishing

---The pattern that matches only this path.
local function literal(path)
  return (path:gsub("[/\\]+$", ""):gsub("[][{}*?]", "[%0]"))
end

---Lists the files at any depth in a folder. Maps each path within the folder to the path to read.
---@param folder string
---@param pattern? string Only the files whose paths within the folder match this.
---@return table<string, string>
function mod.files(folder, pattern)
  local files, depth = {}, 0
  for name in folder:gmatch "[^/\\]+" do
    depth = depth + (name == "." and 0 or name == ".." and -1 or 1)
  end
  for _, place in ipairs(fs.glob(literal(folder) .. "/" .. (pattern or "**"))) do
    files[place:gsub("[^/]+/", "", depth)] = place
  end
  return files
end

---Returns where a mod's writers read and write. Fails if `keep` or `remake` matches nothing.
---@param given mod.Settings
---@param seed? integer
---@return mod.Layout
function mod.layout(given, seed)
  if given.keep and not fs.exists(given.keep) then
    local message = ("there is no folder `%s` to keep"):format(given.keep)
    settings.fail(message, "create it, or leave `keep` out", { path = { "keep" }, value = given.keep })
  elseif given.keep and not next(mod.files(given.keep)) and fs.glob(literal(given.keep))[1] then
    local message = ("`%s` is a file, and only a folder can be kept"):format(given.keep)
    local remedy = "put the file in a folder, at the path that it has in the mod, and name that folder"
    settings.fail(message, remedy, { path = { "keep" }, value = given.keep })
  end
  local remake = {}
  for _, pattern in ipairs(given.remake or {}) do
    local paths = settings.keys(given.keep and mod.files(given.keep, pattern) or {})
    if #paths == 0 then
      local message = ("`%s` in `remake` matches no kept file"):format(pattern)
      settings.fail(message, "write it as `map/positions.txt`", { value = pattern })
    end
    table.move(paths, 1, #paths, #remake + 1, remake)
  end
  local folder = settings.folder(given.folder)
  return { keep = given.keep, remake = remake, base = given.base, folder = folder, seed = seed }
end

---The path to read for a file that the modder keeps, or nil if it is to be made.
---@param layout mod.Layout
---@param path string The file's path in the mod.
---@return string?
function mod.kept(layout, path)
  for _, remade in ipairs(layout.remake or {}) do
    if remade:lower() == path:lower() then
      return nil
    end
  end
  local place = layout.keep and layout.keep .. "/" .. path
  return place and fs.exists(place) and place or nil
end

---Makes a file of the mod an output, unless the modder keeps it.
---@param layout mod.Layout
---@param path string The file's path in the mod.
---@param contents string
function mod.write(layout, path, contents)
  if not mod.kept(layout, path) then
    out.write(layout.folder .. path, contents)
  end
end

---Makes a copy of a source an output, unless the modder keeps that file.
---@param layout mod.Layout
---@param source string
---@param path string The file's path in the mod.
function mod.copy(layout, source, path)
  if not mod.kept(layout, path) then
    out.copy(source, layout.folder .. path)
  end
end

---Reads a kept file, or an output of the step's needs.
---@param layout mod.Layout
---@param path string The file's path in the mod.
---@return string?
function mod.read(layout, path)
  local place = mod.kept(layout, path) or ("@out/" .. layout.folder .. path)
  return fs.exists(place) and fs.read(place) or nil
end

---Makes outputs of the kept files, except those that one of the step's needs has completed.
---@param layout mod.Layout
function mod.copy_kept(layout)
  for path, place in pairs(layout.keep and mod.files(layout.keep) or {}) do
    if mod.kept(layout, path) and not fs.exists("@out/" .. layout.folder .. path) then
      out.copy(place, layout.folder .. path)
    end
  end
end

local function lines_of(bytes)
  local lines = {}
  for line in (bytes .. "\n"):gmatch "([^\n]*)\n" do
    lines[#lines + 1] = line:gsub("\r$", "")
  end
  return lines
end

---For each line of a completed file, its number in the kept file. A line that was added has none.
local function kept_lines(kept, completed)
  local old, numbers, next_old = lines_of(kept), {}, 1
  for number, line in ipairs(lines_of(completed)) do
    -- A kept line whose value was changed matches nothing, so skip it when the next one matches.
    if line ~= old[next_old] and line == old[next_old + 1] and line:find "%w" then
      next_old = next_old + 1
    end
    -- Words may have been added to a kept line, which still has its old ones in order.
    local position = old[next_old] and 1
    for word in (old[next_old] or ""):gmatch "%S+" do
      position = position and line:find(word, position, true)
    end
    if position and (old[next_old]:find "%S" or not line:find "%S") then
      numbers[number], next_old = next_old, next_old + 1
    end
  end
  return numbers
end

---Reports a check's findings. A finding in a kept file is moved to the file and line that the
---modder can edit.
---@param layout mod.Layout
---@param findings Finding[]
---@param start? string The prefix of the mod's paths in the findings. By default its folder under `@out`.
function mod.report(layout, findings, start)
  local built, numbers = "@out/" .. layout.folder, {}
  start = start or built
  for _, finding in ipairs(layout.keep and findings or {}) do
    local path = finding.file and finding.file:sub(1, #start):lower() == start:lower() and finding.file:sub(#start + 1)
    local place = path and path ~= "" and path:sub(1, 1) ~= "@" and mod.kept(layout, path)
    if path and place and finding.line then
      numbers[path] = numbers[path] or kept_lines(fs.read(place), fs.read(built .. path))
      local line = numbers[path][finding.line]
      finding.file, finding.line = line and place or finding.file, line or finding.line
    elseif place then
      finding.file = place
    end
  end
  log.report(findings)
end

---A deep copy of `defaults` with the changes.
local function changed(defaults, changes)
  local result = settings.merge(defaults, changes)
  for name, value in pairs(result) do
    local has_fields = type(defaults[name]) == "table" and #defaults[name] == 0
    result[name] = type(value) == "table" and changed(has_fields and defaults[name] or {}, value) or value
  end
  return result
end

---The tuning tables of an exporter.
---@class mod.Tuning
---@field defaults table The tables that a recipe's changes start from.
---@field fields table<string, string>|string The types of the fields, as for `settings.check`.
---@field limits? table<string, settings.Limit> As for `settings.check_limits`.

---Returns a copy of the default tuning tables with a recipe's changes. A table with named fields is
---changed field by field, and a list is replaced.
---@param tuning mod.Tuning
---@param ... { name: string, changes?: table } The changes in order, each with its name for messages.
---@return table
function mod.tuned(tuning, ...)
  local tuned = changed(tuning.defaults)
  for _, layer in ipairs { ... } do
    local changes = settings.check(("`%s`"):format(layer.name), layer.changes, tuning.fields)
    settings.check_limits(changes, tuning.limits or {})
    tuned = changed(tuned, changes)
  end
  return tuned
end

---The built-in codes that a mod's check does not report. Fails at a code that does not exist.
---@param given mod.Finishing
---@param always? string[] Codes to ignore whatever the settings say.
---@return string[]
function mod.ignored(given, always)
  -- Required here, so that a step which uses `mod` does not capture the house rules.
  local codes, chosen = settings.merge(always), require("house.running").entries_by_kind(given.ignore or {})
  return table.move(chosen, 1, #chosen, #codes + 1, codes)
end

---The steps of one mod, as they are declared.
---@class mod.Build
---@field layout mod.Layout What its writers get.
---@field given mod.Settings Its settings.
---@field steps table<string, Step> By their short names.
---@field start string What the names of its steps begin with.
---@field writers Step[] The steps that `writer` has declared.
local Build = {}
Build.__index = Build

---Begins the steps of a mod.
---@param given mod.Settings The mod's settings.
---@param seed? integer
---@param start? string What the names of the steps begin with; by default `prefix` and a dot.
---@return mod.Build
function mod.begin(given, seed, start)
  local build = { layout = mod.layout(given, seed), given = given, steps = {}, writers = {} }
  build.start = start or given.prefix .. "."
  return setmetatable(build, Build)
end

---Declares a step that touches no file of the mod.
---@param name string The step's name, without the prefix.
---@param needs table
---@param work function
---@return Step
function Build:step(name, needs, work)
  self.steps[name] = step(self.start .. name, needs, work)
  return self.steps[name]
end

---Declares a step whose function gets the layout, and then the values of `needs`.
---@param name string The step's name, without the prefix.
---@param needs table
---@param work function
---@return Step
function Build:add(name, needs, work)
  local all = { self.layout }
  for position, need in pairs(needs) do
    all[math.type(position) and position + 1 or position] = need
  end
  return self:step(name, all, work)
end

---The same as `add`, for a step that is also listed in `writers`.
---@param name string
---@param needs table
---@param work function
---@return Step
function Build:writer(name, needs, work)
  self.writers[#self.writers + 1] = self:add(name, needs, work)
  return self.writers[#self.writers]
end

---Declares `credits`, if there is a text that says whose data the map is made of.
---@param text? string
function Build:credit(text)
  if text then
    self:writer("credits", { "MAP-CREDITS.txt", text }, mod.write)
  end
end

---Declares `former_tags`, the list from which a later port restores the tags that this one replaced.
---@param ported? Step The world's `ported`.
function Build:former_tags(ported)
  if ported then
    self:writer("former_tags", { ported }, function(layout, changes)
      local lines = {}
      for _, row in ipairs(changes) do
        if row.change == "tag" and row.was:match "^%u[%u%d][%u%d]$" then
          lines[#lines + 1] = ("%s = %s\n"):format(row.now, row.was)
        end
      end
      if #lines > 0 then
        local heading = "# icbm-run former tags, version 1: each tag here, and the one that it had before the port.\n"
        mod.write(layout, "FORMER-TAGS.txt", heading .. table.concat(lines))
      end
    end)
  end
end

---Declares `check`, unless the settings switch it off.
---@param needs table
---@param find function Gets the layout, the codes to ignore and the values of `needs`. Gives what `mod.report` takes.
---@param always? string[] Codes to ignore whatever the settings say.
---@return Step?
function Build:check(needs, find, always)
  local ignored, count = mod.ignored(self.given, always), #needs
  return self.given.check ~= false and self:add("check", { ignored, needs }, function(layout, codes, values)
    mod.report(layout, find(layout, codes, table.unpack(values, 1, count)))
  end) or nil
end

---Declares `house_rules`, if the recipe's folder or a library has rules for the game.
---@param game string The game's key, such as `"hoi4"`.
---@param needs table The steps that write the mod's files.
---@param options? { base?: string[], map?: string } The layers beneath the mod, and the only map file to check.
---@return Step?
function Build:house_rules(game, needs, options)
  local running = require "house.running"
  if self.given.check == false or #running.rules(game) == 0 then
    return nil
  end
  local _, ignored = running.entries_by_kind(self.given.ignore or {})
  return self:add("house_rules", { ignored, options or {}, needs }, function(layout, codes, chosen)
    local folder = ("@out/" .. layout.folder):sub(1, -2)
    mod.report(layout, running.sift(running.check(game, folder, chosen), folder, codes))
  end)
end

---How a game's mod is checked.
---@class mod.Checking
---@field references? boolean Whether the IDs in scripts are checked.
---@field ignore? string[] Codes to ignore whatever the settings say.
---@field game? string The game whose house rules run too.
---@field halves? function[] Two functions that check in place of the loaded map: the pictures, and then the rest.

---Declares `files`, which adds the kept files to those of `writers`, and then `check`, `house_rules` and `preview`.
---@param writers table The steps that write the mod's files.
---@param load function The game's `load`.
---@param options mod.Checking
---@return table<string, Step> steps All of the mod's, by their short names.
function Build:finish(writers, load, options)
  local files, base = self:add("files", { writers }, mod.copy_kept), self.given.base or {}
  if options.halves and self.given.check ~= false then
    local first, second = table.unpack(options.halves)
    local pictures = self:add("check.pictures", { base, files }, function(layout, layers)
      return first("@out/" .. layout.folder, layers)
    end)
    self:check({ base, pictures }, function(layout, ignore, layers, checked)
      return second("@out/" .. layout.folder, layers, checked, ignore)
    end, options.ignore)
  else
    self:check({ base, options.references, files }, function(layout, ignore, layers, references)
      return (load("@out/" .. layout.folder, { base = layers }):check { references = references, ignore = ignore })
    end, options.ignore)
  end
  if options.game then
    self:house_rules(options.game, { files }, { base = base })
  end
  self:add("preview", { base, files, manual = true }, function(layout, layers)
    load("@out/" .. layout.folder, { base = layers }):inspect({}, layout.folder .. "preview")
  end)
  return self.steps
end

return mod
