-- Lets one group of steps be declared several times.

-- # Example
-- Declare the same step twice, as `north.readme` and `south.readme`.
--
-- ```lua
-- local scope = require "scope"
--
-- for _, side in ipairs { "north", "south" } do
--   scope.named(side, function()
--     step("readme", function() out.write(side .. "/readme.txt", "The " .. side) end)
--   end)
-- end
-- ```

local scope = {}

local start = ""

---The name that a step would get if it were declared now, for a message that tells the user to run it.
---@param name string
---@return string
function scope.full_name(name)
  return start .. name
end

---Calls `declare`, and puts `name.` before the name of each step that it declares.
---@param name string Such as "north", which makes the step "mask" into "north.mask".
---@param declare function Declares steps, as a library's function does.
---@param ... any Passed on to `declare`.
---@return any ... What `declare` returns.
function scope.named(name, declare, ...)
  if type(name) ~= "string" or type(declare) ~= "function" then
    error { code = "RECIPE_ARGUMENT", message = "scope.named takes a name and then a function" }
  end
  local plain, outer = step, start
  local _ <close> = setmetatable({}, {
    __close = function()
      rawset(_G, "step", plain)
      start = outer
    end,
  })
  start = outer .. name .. "."
  rawset(_G, "step", function(inner, ...)
    return plain(type(inner) == "string" and name .. "." .. inner or inner, ...)
  end)
  return declare(...)
end

return scope
