-- A step runs a private copy of all that its function can reach.
local expect = require "expect"

local ring = { name = "ring" }
ring.next = ring
local count = 0
local function increment()
  count = count + 1
end
local function factorial(n)
  return n == 0 and 1 or n * factorial(n - 1)
end
local Shape = {}
Shape.__index = Shape
function Shape:area()
  return self.side ^ 2
end
local square = setmetatable({ side = 3 }, Shape)
local upper, read = string.upper, fs.read

rawset(string, "shout", function(text)
  return upper(text) .. "!"
end)
_G.FIRST, _G.SECOND, _G.GONE = ring, ring, 1

for number = 1, 2 do
  step("private copy " .. number, function()
    increment()
    expect.equal(count, 1)
    expect.equal(ring.name, "ring")
    ring.name = "changed"
  end)
end

step("cycles, recursion, metatables and the host's functions survive", function()
  assert(ring.next.next == ring)
  expect.equal(factorial(5), 120)
  expect.equal(square:area(), 9)
  assert(read == fs.read)
  expect.equal(("a"):shout(), "A!")
end)

step("globals arrive when read, sharing what they shared", function()
  assert(_G["FIR" .. "ST"] == ring and _G.SECOND == ring)
  expect.equal(_G.LATER, "defined after the step")
  _G.GONE = nil
  expect.equal(_G.GONE, nil)
end)

local settings = { size = 1 }
local one = step("one", function()
  return { 1, nested = { true } }
end)
step("needs", { one, settings, nil, { inner = one } }, function(value, copied, absent, holder)
  expect.equal(value, { 1, nested = { true } })
  expect.equal(copied, { size = 1 })
  expect.equal(absent, nil)
  expect.equal(holder.inner, value)
  expect.equal(one.name, "one")
end)
settings.size = 2

_G.LATER = "defined after the step"
