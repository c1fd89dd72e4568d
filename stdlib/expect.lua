-- Assertions for the tests that `icbm-run test` runs.
local expect = {}

---@param value any
---@return string
local function show(value)
  if type(value) ~= "table" then
    return type(value) == "string" and ("%q"):format(value) or tostring(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = tostring(key) .. " = " .. show(item)
  end
  return "{ " .. table.concat(parts, ", ") .. " }"
end

---Fails unless two values are equal. Tables are compared by their contents.
---@param actual any
---@param expected any
function expect.equal(actual, expected)
  if actual ~= expected and (type(actual) ~= "table" or show(actual) ~= show(expected)) then
    error("expected " .. show(expected) .. ", got " .. show(actual), 2)
  end
end

---Fails unless a number is close to another.
---@param actual number
---@param expected number
---@param tolerance number The largest difference that passes.
function expect.near(actual, expected, tolerance)
  if type(actual) ~= "number" or actual ~= actual or math.abs(actual - expected) > tolerance then
    error(("expected %s within %s, got %s"):format(expected, tolerance, actual), 2)
  end
end

---Fails unless a call raises an error.
---@param text string What the error's message must contain.
---@param body function
---@param ... any Passed on to `body`.
function expect.error(text, body, ...)
  local ok, problem = pcall(body, ...)
  problem = type(problem) == "table" and problem.message or problem
  if ok or not tostring(problem):find(text, 1, true) then
    error("expected an error with " .. show(text) .. ", got " .. (ok and "none" or show(problem)), 2)
  end
end

return expect
