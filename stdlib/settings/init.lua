-- Checks the tables of settings that libraries take, so that a typo is an error and not a silent
-- default.

-- # Example
-- Check the settings that a function of your library gets. A misspelled name is then an error.
--
-- ```lua
-- local settings = require "settings"
--
-- local function declare_forest(given)
--   settings.check("forest", given, { name = "string", density = "number?" })
--   return step("forest", function() return settings.merge({ density = 0.5 }, given) end)
-- end
--
-- declare_forest { name = "Darkwood" }
-- ```

local core = require "settings.core"
local text = require "text"
local types = require "settings.types"

local settings = {}

---Stops the recipe with a message that points at a line of the user's code.
---@param message string
---@param remedy? string
---@param culprit? settings.Culprit The wrong setting. The message then points at the line where it is written.
function settings.fail(message, remedy, culprit)
  core.fail(message, remedy, culprit)
end

---The name of a value's type: what `type` gives, or for userdata a name such as `"Step"` or `"Mask"`.
---@param value any
---@return string
function settings.type_name(value)
  return type(value) == "userdata" and value.type_name or type(value)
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

---Converts a `folder` setting to a prefix for the mod's paths. The prefix is empty or ends in a
---slash.
---@param folder? string
---@return string
function settings.folder(folder)
  local parts = {}
  for part in (folder or ""):gmatch "[^/\\]+" do
    parts[#parts + 1] = part ~= "." and part .. "/" or nil
  end
  return table.concat(parts)
end

---The type of each field of a class of the stdlib or the core. An optional type ends in `?`.
---@param class string
---@return table<string, string>
function settings.fields(class)
  return assert(core.declaration(class).fields, "there is no such class")
end

---One run of `settings.check`.
---@class settings.Check
---@field what string
---@field path (string|integer)[] The keys that lead to the value being checked.
---@field forms table<string, settings.Form[]> The types that have been read.
local Check = {}
Check.__index = Check

---A path as Lua would write it, such as `countries[2].color`.
local function path_text(path)
  local name = ""
  for _, key in ipairs(path) do
    name = type(key) == "string" and name .. (name == "" and "" or ".") .. key or ("%s[%s]"):format(name, key)
  end
  return name
end

local function describe(value)
  local kind = settings.type_name(value)
  return kind == "string" and ("the text %q"):format(value)
    or kind == "number" and "the number " .. value
    or kind == "boolean" and tostring(value)
    or kind == "nil" and "nothing"
    or kind == "Step" and "a step"
    or type(value) == "userdata" and "a value of type " .. kind
    or "a " .. kind
end

---Describes a fault at the current path. In `message`, `$path` and `$what` are replaced by the path
---and the table's name.
function Check:fault(message, remedy, value)
  local path = path_text(self.path)
  local plain = (type(value) == "string" or type(value) == "number") and value or nil
  message = message:gsub("%$(%a+)", { path = "`" .. path .. "`", what = self.what }, 2)
  return { message, remedy, { path = { table.unpack(self.path) }, value = plain } }
end

---Calls a method with one more key on the path.
function Check:at(key, method, ...)
  table.insert(self.path, (type(key) == "string" or type(key) == "number") and key or tostring(key))
  local fault = method(self, ...)
  table.remove(self.path)
  return fault
end

function Check:record(given, fields)
  for name in pairs(given) do
    if not fields[name] and not fields["[string]"] then
      local remedy = settings.suggest(tostring(name), settings.keys(fields))
      if type(name) == "number" and type(given[name]) == "number" then
        remedy = "write a fraction with a point, as in 1.5, and a large number with no commas"
      end
      return self:at(name, self.fault, "$what has no setting $path", remedy)
    end
  end
  for name, field_type in pairs(fields) do
    local fault = self:at(name, self.value, given[name], field_type)
    if fault then
      return fault
    end
  end
end

function Check:table(given, form)
  if form.fields then
    return self:record(given, form.fields)
  end
  for key, item in pairs((form.items or form.values) and given or {}) do
    if form.items and (math.type(key) ~= "integer" or key < 1 or key > #given) then
      return self:fault("$path of $what is not a list", "write its items in braces, with no names and no gaps")
    end
    local fault = form.keys and self:at(key, self.key, key, form.keys)
      or self:at(key, self.value, item, form.items or form.values)
    if fault then
      return fault
    end
  end
end

function Check:key(key, key_type)
  local remedy = "its key must be " .. types.describe(self:forms_of(key_type))
  return self:value(key, key_type) and self:fault("$what has no setting $path", remedy)
end

function Check:forms_of(value_type)
  self.forms[value_type] = self.forms[value_type] or types.forms(value_type)
  return self.forms[value_type]
end

local function is_of_form(value, form)
  if form.literal ~= nil then
    return value == form.literal
  elseif form.kind == "integer" then
    return type(value) == "number" and math.tointeger(value) ~= nil
  elseif form.class and form.class ~= "Step" then
    return settings.type_name(value) == form.class
  end
  return form.kind == "any" or form.kind == type(value)
end

function Check:value(value, value_type)
  -- A step inside a setting is replaced by its value before anything reads it.
  if #self.path > 1 and settings.type_name(value) == "Step" then
    return nil
  end
  local forms, words, first_fault = self:forms_of(value_type), {}, nil
  for _, form in ipairs(forms) do
    if is_of_form(value, form) then
      local fault = form.kind == "table" and self:table(value, form)
      if not fault then
        return nil
      end
      first_fault = first_fault or fault
    end
    words[#words + 1] = type(form.literal) == "string" and form.literal or nil
  end
  if first_fault then
    return first_fault
  elseif value == nil then
    local remedy = "add it. If it is there already, check the spelling of the variable that gives its value"
    return self:fault("$what needs the setting $path", remedy)
  end
  local message = ("$path of $what must be %s, not %s"):format(types.describe(forms), describe(value))
  return self:fault(message, #words > 0 and type(value) == "string" and settings.suggest(value, words) or nil, value)
end

---Checks that `given` has only the listed fields, each of the right type. Returns it, or an empty
---table for nil.
---
---`fields` gives each field's type as an annotation would, such as `"integer|string[]"` or `'"land"|"sea"'`.
---`"userdata"` includes steps. A field is required unless its type ends in `?`.
---@generic T: table
---@param what string Names the table in messages.
---@param given T?
---@param fields table<string, string>|string The fields, or the name of a class of the stdlib that declares them.
---@return T
function settings.check(what, given, fields)
  if given ~= nil and type(given) ~= "table" then
    settings.fail(("%s takes a table of settings, not %s"):format(what, describe(given)), "write them in braces")
  end
  local checked, check = given or {}, setmetatable({ what = what, path = {}, forms = {} }, Check)
  local fault = check:record(checked, type(fields) == "string" and settings.fields(fields) or fields)
  if fault then
    settings.fail(table.unpack(fault, 1, 3))
  end
  return checked
end

---What a setting may be, beyond its type.
---@class settings.Limit
---@field least? number The lowest number, or the fewest items of a list.
---@field most? number The highest number, or the most items of a list.
---@field keys? string[] The keys that a table may have.

local function check_limit(value, limit, path)
  local name, is_list = path_text(path), type(value) == "table"
  for key in pairs(is_list and limit.keys and value or {}) do
    if not settings.contains(limit.keys, key) then
      local culprit = { path = settings.merge(path, { [#path + 1] = key }) }
      settings.fail(("`%s` has no setting `%s`"):format(name, key), settings.suggest(key, limit.keys), culprit)
    end
  end
  local amount, least, most = is_list and #value or value, limit.least, limit.most
  if type(amount) ~= "number" or amount >= (least or -math.huge) and amount <= (most or math.huge) then
    return
  end
  local range = least == most and tostring(least)
    or not most and least .. " or more"
    or not least and most .. " or less"
    or least .. " to " .. most
  if is_list then
    local fault = amount == 0 and "be empty" or ("have %d item%s"):format(amount, amount == 1 and "" or "s")
    settings.fail(("`%s` cannot %s"):format(name, fault), "list " .. range, { path = path })
  end
  settings.fail(("`%s` cannot be %s"):format(name, amount), "use " .. range, { path = path, value = amount })
end

---Checks each value that the rest of a pattern leads to.
local function check_along(value, pattern, limit, path)
  local key, rest = pattern:match "^([^.]+)%.?(.*)$"
  if not key then
    return check_limit(value, limit, path)
  elseif type(value) == "table" then
    for name, item in pairs(key == "*" and value or { [key] = value[key] }) do
      check_along(item, rest, limit, settings.merge(path, { [#path + 1] = name }))
    end
  end
end

---Refuses settings that are outside their limits. Call it after `settings.check`.
---@param given table
---@param limits table<string, settings.Limit> By path, such as `"rows.*.share"`, where `*` stands for each item.
function settings.check_limits(given, limits)
  for pattern, limit in pairs(limits) do
    check_along(given, pattern, limit, {})
  end
end

return settings
