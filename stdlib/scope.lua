-- Lets one group of steps be declared several times.
local scope = {}

---Calls `declare`, and puts `name.` before the name of each step that it declares.
---@param name string Such as "north", which makes the step "mask" into "north.mask".
---@param declare function Declares steps, as a library's function does.
---@param ... any Passed on to `declare`.
---@return any ... What `declare` returns.
function scope.named(name, declare, ...)
  if type(name) ~= "string" or type(declare) ~= "function" then
    error { code = "RECIPE_ARGUMENT", message = "scope.named takes a name and then a function" }
  end
  local plain = step
  local _ <close> = setmetatable({}, {
    __close = function()
      rawset(_G, "step", plain)
    end,
  })
  rawset(_G, "step", function(own, ...)
    return plain(type(own) == "string" and name .. "." .. own or own, ...)
  end)
  return declare(...)
end

return scope
