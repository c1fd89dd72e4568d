-- Assertions for the tests that `icbm-run test` runs.

-- # Example
-- A test is a recipe in a library's `tests` folder. It passes if its steps succeed.
--
-- ```lua
-- local expect = require "expect"
--
-- step("numbers", function()
--   expect.equal({ 1 + 1, "two" }, { 2, "two" })
--   expect.near(math.pi, 3.14, 0.01)
--   expect.error("no such city", error, "there is no such city")
-- end)
-- ```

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

---Whether two tables, or two values in tables, are equal. Numbers count as equal if they print alike.
local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b or type(a) == "number" and type(b) == "number" and tostring(a) == tostring(b)
  end
  for key, item in pairs(a) do
    if not same(item, b[key]) then
      return false
    end
  end
  for key in pairs(b) do
    if a[key] == nil then
      return false
    end
  end
  return true
end

---Fails unless two values are equal. Tables are compared by their contents.
---@param actual any
---@param expected any
function expect.equal(actual, expected)
  if actual ~= expected and (type(actual) ~= "table" or not same(actual, expected)) then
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

---Whether a value has each field of `wanted`, at any depth.
local function fits(value, wanted)
  if type(wanted) ~= "table" or type(value) ~= "table" then
    return value == wanted
  end
  for key, field in pairs(wanted) do
    if not fits(value[key], field) then
      return false
    end
  end
  return true
end

---Calls a function, and returns what it reported through `log` in place of reporting it.
local function logged(body)
  local findings, original = {}, {}
  for _, name in ipairs { "error", "warning", "info", "report" } do
    original[name] = log[name]
    rawset(log, name, function(given)
      for _, item in ipairs(name == "report" and given or { given }) do
        local finding = { code = "RECIPE", severity = "error" }
        for key, value in pairs(type(item) == "table" and item or { message = item }) do
          finding[key] = value
        end
        finding.severity = name == "report" and finding.severity or name
        findings[#findings + 1] = finding
      end
    end)
  end
  local _ <close> = setmetatable({}, {
    __close = function()
      for name, reporter in pairs(original) do
        rawset(log, name, reporter)
      end
    end,
  })
  body()
  return findings
end

---Fails unless there are exactly these findings, in any order.
---@param findings Finding[]|function What a check returned, or a function that reports through `log`.
---@param expected (string|table)[] For each finding its code, or some of its fields, such as `{ line = 7, subject = { id = 2 } }`.
function expect.findings(findings, expected)
  local found = type(findings) == "function" and logged(findings) or findings
  ---@cast found Finding[]
  -- A finding may fit several expectations, so an earlier match gives way if it has another choice.
  local matches = {}
  local function match(number, tried)
    local wanted = type(expected[number]) == "string" and { code = expected[number] } or expected[number]
    for position, finding in ipairs(found) do
      if not tried[position] and fits(finding, wanted) then
        tried[position] = true
        if not matches[position] or match(matches[position], tried) then
          matches[position] = number
          return true
        end
      end
    end
    return false
  end
  local faults = {}
  for number, wanted in ipairs(expected) do
    faults[#faults + 1] = not match(number, {}) and "missing: " .. show(wanted) or nil
  end
  for position, finding in ipairs(found) do
    local brief = { code = finding.code, message = finding.message, file = finding.file, subject = finding.subject }
    faults[#faults + 1] = not matches[position] and "not expected: " .. show(brief) or nil
  end
  if #faults > 0 then
    error("the findings are not those expected\n" .. table.concat(faults, "\n", 1, math.min(#faults, 20)), 2)
  end
end

return expect
