-- Reads a type as the Lua language server writes it, such as `integer|world.GivenCountry[]`.
local core = require "settings.core"

local types = {}

---One of the alternatives of a type.
---@class settings.Form
---@field kind string What `type` gives for such a value; or `integer` or `any`.
---@field literal? string|boolean The only value that fits.
---@field class? string For userdata, its type name.
---@field items? string For a list, the type of its items.
---@field keys? string For a map, the type of its keys.
---@field values? string For a map, the type of its values.
---@field fields? table<string, string> For a table of settings, the type of each.

local PLAIN = {
  any = true, ["nil"] = true, boolean = true, integer = true, number = true, string = true, table = true,
  ["function"] = true, userdata = true,
}

---Splits a text at each separator that is outside quotes and brackets.
local function split(text, separator)
  local masked, parts = text, {}
  for _, brackets in ipairs { '%b""', "%b()", "%b{}", "%b<>" } do
    masked = masked:gsub(brackets, function(inner) return ("_"):rep(#inner) end)
  end
  for first, after in masked:gmatch("()[^" .. separator .. "]+()") do
    parts[#parts + 1] = text:sub(first, after - 1):match "^%s*(.-)%s*$"
  end
  return parts
end

local function add_forms(forms, text)
  for _, part in ipairs(split(text, "|")) do
    local name, mark = part:match "^(.-)(%?*)$"
    local form = PLAIN[name] and { kind = name } or nil
    if name:find "^fun%(" then
      form = { kind = "function" }
    elseif name:find "%[%]$" then
      form = { kind = "table", items = name:sub(1, -3) }
    elseif name:find "^%(" then
      add_forms(forms, name:sub(2, -2))
    elseif name:find '^"' then
      form = { kind = "string", literal = name:sub(2, -2) }
    elseif name == "true" or name == "false" then
      form = { kind = "boolean", literal = name == "true" }
    elseif name:find "^table<" then
      local keys, values = table.unpack(split(name:sub(7, -2), ","))
      form = { kind = "table", keys = keys, values = values }
    elseif name:find "^{" then
      form = { kind = "table", fields = {} }
      for _, field in ipairs(split(name:sub(2, -2), ",")) do
        local key, optional, field_type = field:match "^([%w_]+)(%??):%s*(.*)$"
        form.fields[key] = field_type .. optional
      end
    elseif not form then
      local declared = core.declaration(name)
      if declared.alias then
        add_forms(forms, declared.alias)
      else
        form = declared.fields and { kind = "table", fields = declared.fields } or { kind = "userdata", class = name }
      end
    end
    forms[#forms + 1] = form
    forms[#forms + 1] = mark ~= "" and { kind = "nil" } or nil
  end
  return forms
end

---The alternatives of a type. Its names are the classes and aliases of the stdlib and the core.
---@param text string
---@return settings.Form[]
function types.forms(text)
  return add_forms({}, text)
end

local WORDS = {
  boolean = "true or false", integer = "a whole number", string = "text", userdata = "a step", ["nil"] = "nothing",
}

---Describes some forms in words, for a message.
---@param forms settings.Form[]
---@return string
function types.describe(forms)
  local words, seen = {}, { nothing = true }
  for _, form in ipairs(forms) do
    local word = form.literal ~= nil and ("%q"):format(form.literal)
      or form.items and "a list"
      or form.class and form.class ~= "Step" and "a value of type " .. form.class
      or WORDS[form.kind]
      or "a " .. form.kind
    words[#words + 1] = not seen[word] and word or nil
    seen[word] = true
  end
  local last = table.remove(words)
  return #words > 0 and table.concat(words, ", ") .. " or " .. last or last
end

return types
