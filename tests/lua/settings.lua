-- `settings.check` reads types as annotations write them.
local expect = require "expect"
local mask = require "mask"
local settings = require "settings"

local some_step = step("a step", function() end)

local function check(field_type, value)
  return settings.check("it", { a = value }, { a = field_type })
end

step("values of the type pass", function()
  check("string|table?", nil)
  check("integer", 5.0)
  check("(integer|false)[]", { 1, false })
  check('"a|b"|"c"', "a|b")
  check("table<string, { x: number, y?: number[] }>", { p = { x = 1 } })
  check("world.Source", print)
  check("userdata", mask.new(2, 2))
  check("Mask", mask.new(2, 2))
  check("icbm.City[]", { { name = "Ur", population = 1, lon = 0, lat = 0, founded = -3800 } })
end)

step("other values are named with their path", function()
  expect.error("`a` of it must be a whole number, not the number 1.5", check, "integer", 1.5)
  expect.error("it needs the setting `a`", check, "string", nil)
  expect.error("`a[2]` of it must be text or false, not true", check, "(string|false)[]", { "x", true })
  expect.error("`a` of it is not a list", check, "string[]", { x = "y" })
  expect.error("it has no setting `a.x`", check, "table<integer, string>", { x = "y" })
  expect.error("it has no setting `a.p.z`", check, "table<string, { x?: number }>", { p = { z = 1 } })
  expect.error("a value of type Image, not a value of type Mask", check, "Image", mask.new(2, 2))
end)

step("a class has the fields of those that it extends", function()
  local fields = settings.fields "world.LandSettings"
  expect.equal({ fields.rim, fields.coverage }, { "boolean?", "number?" })
end)

step("userdata has a type name", { settings.type_name(some_step) }, function(of_step)
  expect.equal({ of_step, settings.type_name(mask.new(2, 2)), settings.type_name {} }, { "Step", "Mask", "table" })
end)
