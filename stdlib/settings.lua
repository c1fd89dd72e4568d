-- Checks the tables of settings that libraries take, so that a slip is an error and not a silent default.
local text = require "text"

local settings = {}

---Stops the recipe with a message that points at the user's own line.
---@param message string
---@param remedy? string
function settings.fail(message, remedy)
  error { code = "RECIPE_SETTING", message = message, remedy = remedy }
end

---The remedy for a name that is not among the known ones.
---@param name string
---@param known string[]
---@return string
function settings.suggest(name, known)
  local closest = text.closest(name, known)
  return closest and ("did you mean `%s`?"):format(closest)
    or "use one of: " .. table.concat(known, ", ", 1, math.min(#known, 30)) .. (#known > 30 and ", …" or "")
end

---A table's keys, in order.
---@generic K
---@param map table<K, any>
---@return K[]
function settings.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  return keys
end

---Whether a list holds a value.
---@param list any[]
---@param value any
---@return boolean
function settings.contains(list, value)
  for _, item in ipairs(list) do
    if item == value then
      return true
    end
  end
  return false
end

---A new table with the fields of each given one; later ones win.
---@param ... table?
---@return table
function settings.merge(...)
  local merged = {}
  for position = 1, select("#", ...) do
    for key, value in pairs(select(position, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

---Returns `given` (or an empty table) once it has only the listed fields, each of a listed type.
---
---`fields` gives each field's types as Lua names them, such as `"string|table"`. `"userdata"` includes
---steps. A field is required unless its types end in `?`.
---@generic T: table
---@param what string Names the table in messages.
---@param given T?
---@param fields table<string, string>
---@return T
function settings.check(what, given, fields)
  if given ~= nil and type(given) ~= "table" then
    settings.fail(("%s takes a table of settings, not a %s"):format(what, type(given)), "write them in braces")
  end
  local checked = given or {}
  for name in pairs(checked) do
    if fields[name] == nil then
      settings.fail(
        ("%s has no setting `%s`"):format(what, name),
        settings.suggest(tostring(name), settings.keys(fields))
      )
    end
  end
  for name, types in pairs(fields) do
    local kind = type(checked[name])
    if kind == "nil" and types:sub(-1) ~= "?" then
      settings.fail(("%s needs the setting `%s`"):format(what, name), "add it")
    elseif kind ~= "nil" and not types:find(kind, 1, true) then
      local wanted = types:gsub("?", ""):gsub("|", " or "):gsub("userdata", "step")
      settings.fail(("`%s` of %s must be a %s, not a %s"):format(name, what, wanted, kind))
    end
  end
  return checked
end

return settings
