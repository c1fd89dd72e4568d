-- Lua as recipes have it: ordinary, but the same on every run.
local expect = require "expect"
local json = require "json"

step("pairs and next go in order", function()
  local t = { b = 1, a = 1, [10] = 1, [2] = 1, [2.5] = 1, [true] = 1, [false] = 1 }
  local by_pairs, by_next = {}, {}
  for key in pairs(t) do
    by_pairs[#by_pairs + 1] = key
  end
  for key in next, t do
    by_next[#by_next + 1] = key
    t[key] = nil
  end
  expect.equal(by_pairs, { 2, 2.5, 10, "a", "b", false, true })
  expect.equal(by_next, by_pairs)
  expect.equal(next(t), nil)
  expect.error("no fixed order", pairs, { [{}] = 1 })
  expect.error("no fixed order", next, { [{}] = 1, [{}] = 2 })
  expect.equal(next { [expect] = 1 }, expect)
  expect.equal((next { [true] = 1, [false] = 1 }), false)
  expect.equal((next { b = 1, a = 1, [{}] = 1, [{}] = 2 }), "a")
  expect.equal(select(2, pairs(t)), t)
end)

step("sorting is stable and survives a bad order", function()
  local items = {}
  for number = 1, 1001 do
    items[number] = { key = number * 7 % 5, number = number }
  end
  table.sort(items, function(a, b)
    return a.key < b.key
  end)
  for place = 2, #items do
    local a, b = items[place - 1], items[place]
    assert(a.key < b.key or a.key == b.key and a.number < b.number)
  end
  table.sort(items, function()
    return true
  end)
  expect.equal(#items, 1001)
end)

step("text holds no address", function()
  expect.equal(tostring({}) .. tostring(print) .. ("%s"):format({}), "tablefunctiontable")
  expect.equal(tostring(0 / 0) .. tostring(-(0 / 0)), "nannan")
  expect.equal(("%5.1f%%p"):format(2), "  2.0%p")
  expect.error("address", string.format, "%p", "text")
end)

step("the collector cannot be seen", function()
  expect.error("__gc", setmetatable, {}, { __gc = print })
  expect.error("__mode", setmetatable, {}, { __mode = "k" })
  expect.equal(collectgarbage("count"), 0)
end)

step("there is no way out", function()
  for _, name in ipairs { "io", "os", "debug", "package", "dofile", "loadfile" } do
    expect.equal(_G[name], nil)
    expect.error("no module", require, name)
  end
  expect.equal(string.dump, nil)
  expect.equal(getmetatable "", false)
  expect.equal(load("\27Lua", "chunk", "b"), nil)
  expect.equal(load "return os"(), nil)
  expect.equal(load("return x", "chunk", "t", { x = 4 })(), 4)
end)

step("coroutines and errors work as usual", function()
  local count = coroutine.wrap(function(first)
    coroutine.yield(first + coroutine.yield(first))
  end)
  expect.equal({ count(1), count(2) }, { 1, 3 })
  expect.equal({ pcall(error, { code = 7 }) }, { false, { code = 7 } })
  expect.equal({ xpcall(error, string.upper, "no") }, { false, "NO" })
  expect.equal(type(select(2, pcall(fs.read, "absent"))), "string")
end)

step("arguments are checked", function()
  expect.error("read(path): in `path`, expected text, got a table", fs.read, {})
  expect.error("bad argument #2 to 'format'", string.format, "%d", 1.5)
  expect.error("bad argument to 'sin'", math.sin)
  expect.error("one argument too many", fs.exists, "a", {})
  expect.error("there is no field `mesage`", log.warning, { mesage = "" })
  expect.error("in `findings[1].line`, expected a whole number", log.report, { { message = "", line = 1.5 } })
  out.write("replaced.txt", ("a b"):gsub(" ", "-"))
end)

step("JSON", function()
  local data = { list = { 1, 2.5, "é" }, yes = true }
  expect.equal(json.decode(json.encode(data)), data)
  expect.error("not JSON", json.decode, "{")
end)
