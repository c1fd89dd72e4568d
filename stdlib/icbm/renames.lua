-- Carries the new names of factions to a game mode's copy of the map, and lists the files that keep the old ones.
local Build = require "icbm.build"
local core = require "icbm.core"

---The new name of each faction that an edit has renamed, by its old name.
---@param before string[]
---@param after string[]
---@return table<string, string>
local function new_names(before, after)
  local names = {}
  for slot, name in ipairs(before) do
    names[name] = #before == #after and after[slot] ~= name and after[slot] or nil
  end
  return names
end

---Renames all at once, since two factions may have swapped their names.
---@param map icbm.Map
---@param names table<string, string>
local function rename(map, names)
  local factions = map:factions()
  for slot, name in ipairs(factions) do
    if names[name] then
      map:rename_faction(slot - 1, ("Renamed faction %d"):format(slot))
    end
  end
  for slot, name in ipairs(factions) do
    if names[name] then
      map:rename_faction(slot - 1, names[name])
    end
  end
end

---@param map icbm.Map
---@param given icbm.Copy
---@param files table<string, string>
---@param names table<string, string>
local function list_leftovers(map, given, files, names)
  local is_current, is_side_file = {}, {}
  for _, name in ipairs(map:factions()) do
    is_current[name] = true
  end
  for path in pairs(map:files(true)) do
    is_side_file[path:lower()] = path:lower() ~= given.path:lower()
  end
  for path, text in pairs(files) do
    local is_script = path:lower():find "%.txt$" and not is_side_file[path:lower()]
    for old, new in pairs(is_script and names or {}) do
      local at = not is_current[old] and text:find(('"%s"'):format(old), 1, true)
      if at then
        log.warning {
          code = "ICBM_OLD_NAME",
          message = ("`%s` was not changed in this file, but may name the faction that is now `%s`"):format(old, new),
          file = given.source .. "/" .. path,
          line = select(2, text:sub(1, at):gsub("\n", "")) + 1,
          remedy = "if it names the faction, write the new name wherever this file has the old one",
        }
      end
    end
  end
end

---Updates `files`, the edited mod's bytes by path.
---@param map icbm.Map The edited map.
---@param given icbm.Copy
---@param files table<string, string>
return function(map, given, files)
  ---@param path string
  local function load(path)
    return core.load(given.source .. "/" .. path, { base = Build.base() })
  end
  local names = new_names(load(given.path):factions(), map:factions())
  if not next(names) then
    return
  end
  local spelt = {}
  for path in pairs(files) do
    spelt[path:lower()] = path
  end
  for folded, path in pairs(spelt) do
    local mode, within = folded:match "^(gamemode/[^/]+/)(.+)$"
    -- A copy that reads the map beneath it has that map's factions.
    if within == given.path:lower() and not files[path]:find "%f[%w]USE%s+PREVIOUS" then
      local copy = load(path)
      rename(copy, names)
      for edited, bytes in pairs(copy:files()) do
        local target = spelt[mode .. edited:lower()]
        if target then
          files[target] = bytes
        end
      end
    end
  end
  list_leftovers(map, given, files, names)
end
