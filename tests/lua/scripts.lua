-- Editing a script: every byte that an edit is not about stays.
local expect = require "expect"
local paradox = require "paradox"

local STATE = "state={ # Z\252rich\r\n  id=1\r\n  history={\r\n    add_core_of = AAA # old\r\n"
  .. "    owner = AAA\r\n  }\r\n  provinces={\r\n    1 2 3\r\n  }\r\n}"

local files = step("files", function()
  out.write("state.txt", STATE)
  out.write("empty.txt", "")
  out.write("tree.txt", "focus = { id = a cost = 1 }\nfocus = { id = b cost = 2 }\n")
  out.write("broken.txt", "a = {\n\tb = {\n\t\tc = 1\n}\n")
  out.write("cut.txt", "a = 1\nb =")
end)

local function load(name)
  return paradox.load_script("@out/" .. name .. ".txt")
end

step("an added entry takes the layout around it, and removing it restores the file", { files }, function()
  local script = load "state"
  script:add("state/history/add_core_of", "BBB")
  script:add("state/history/1939.1.1", { { owner = "BBB" }, { victory_points = { 2, 0.5 } } })
  script:add("state/impassable", true)
  script:append("state/provinces", 4)
  expect.equal(script:bytes(), "state={ # Z\252rich\r\n  id=1\r\n  history={\r\n    add_core_of = AAA # old\r\n"
    .. "    add_core_of = BBB\r\n    owner = AAA\r\n    1939.1.1 = {\r\n      owner = BBB\r\n"
    .. "      victory_points = { 2 0.5 }\r\n    }\r\n  }\r\n  provinces={\r\n    1 2 3 4\r\n  }\r\n"
    .. "  impassable = yes\r\n}")
  expect.equal(script:remove("state/history/add_core_of", "BBB"), 1)
  expect.equal(script:remove("state/history/1939.1.1"), 1)
  expect.equal(script:remove("state/impassable"), 1)
  expect.equal(script:remove("state/provinces", 4), 1)
  expect.equal(script:remove("state/impassable"), 0)
  expect.equal(script:bytes(), STATE)
end)

step("a path chooses among repeated keys", { files }, function()
  local script = load "tree"
  expect.equal({ script:get "focus/id", script:get "focus[1]/id", script:get "focus[id=a]/cost" }, { "b", "a", "1" })
  expect.equal(script:get "focus[3]/id", nil)
  script:add("focus[id=a]/x", -2)
  script:set("focus[1]/cost", 5)
  expect.equal(script:remove "focus[id=b]", 1)
  expect.equal(script:bytes(), "focus = { id = a cost = 5 x = -2 }\n")
end)

step("text stays text", { files }, function()
  local script = load "empty"
  script:add("name", 'a "b" } # c')
  script:add("block", { key = "x = y" })
  expect.equal(script:bytes(), 'name = "a \\"b\\" } # c"\nblock = {\n\tkey = "x = y"\n}')
  expect.error("cannot be a key", script.add, script, "a = b", 1)
  expect.error("cannot be a key", script.add, script, "a", { ["}"] = 1 })
  expect.error("line break", script.add, script, "a", "b\nc")
end)

step("an edit that could land in the wrong place is refused", { files }, function()
  local script, broken, cut = load "state", load "broken", load "cut"
  expect.error("has no `state/histroy`", script.add, script, "state/histroy/owner", "AAA")
  expect.error("not a block", script.append, script, "state/id", 2)
  expect.error("brace", broken.remove, broken, "a/b")
  expect.error("swallow", broken.add, broken, "d", 1)
  expect.error("swallow", cut.add, cut, "d", 1)
  expect.equal(script:bytes(), STATE)
end)
