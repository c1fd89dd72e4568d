-- Turns a bare Lua state into the sandbox, which has no access to the system and gives the same
-- result on every run. `native` holds the Rust functions. Returns the functions that only the host
-- may use.
local native, hook_interval, seed, in_step = ...

local error, getmetatable, rawget, select, setmetatable, type = error, getmetatable, rawget, select, setmetatable, type
local raw_load, raw_next, raw_pcall, raw_tostring, raw_xpcall = load, next, pcall, tostring, xpcall
local raw_close, raw_create, raw_resume = coroutine.close, coroutine.create, coroutine.resume
local format, gmatch, raw_randomseed = string.format, string.gmatch, math.randomseed
local concat, move, pack, raw_sort, unpack = table.concat, table.move, table.pack, table.sort, table.unpack
local raw_metatable, sethook = debug.getmetatable, debug.sethook

---Creates a coroutine whose instructions are counted. All of a recipe's code runs in one. mlua's
---hook cannot be used, because raising its error closes variables while counting is off.
---@param body function
---@return thread
local function create(body)
  native.spend()
  local thread = raw_create(body)
  sethook(thread, native.tick, "", hook_interval)
  return thread
end

-- The loaded modules and the random seed of the top level. A step fetches these in the same way as
-- globals.
local top_level_state = {}
local private = { debug = debug, create = create, resume = raw_resume, top_level_state = top_level_state }

for _, name in raw_next, { "debug", "dofile", "loadfile" } do
  _G[name] = nil
end
rawset(string, "dump", nil)
getmetatable("").__metatable = false

---@param value any
---@param name string
---@return any
local function metamethod(value, name)
  local metatable = raw_metatable(value)
  return metatable and rawget(metatable, name)
end

---@param value any
---@param name string
local function expect_table(value, name)
  if type(value) ~= "table" then
    error(format("bad argument #1 to '%s' (table expected, got %s)", name, type(value)), 3)
  end
end

-- Iteration order. Standard Lua's depends on addresses and a random seed.

---A table's keys in ascending order: numbers, then strings, then booleans.
---@param t table
---@return any[]
local function sorted_keys(t)
  local keys, names, count, name_count, is_list = {}, {}, 0, 0, true
  for key in raw_next, t do
    local kind = type(key)
    if kind == "number" then
      count = count + 1
      keys[count] = key
      is_list = is_list and key == count
    elseif kind == "string" then
      name_count = name_count + 1
      names[name_count] = key
    elseif kind ~= "boolean" then
      error("a table with a " .. kind .. " as a key has no fixed order; keep its keys in a list as well", 3)
    end
  end
  if not is_list then
    raw_sort(keys)
  end
  raw_sort(names)
  move(names, 1, name_count, count + 1, keys)
  if rawget(t, false) ~= nil then
    keys[#keys + 1] = false
  end
  if rawget(t, true) ~= nil then
    keys[#keys + 1] = true
  end
  return keys
end

function _G.pairs(t)
  local custom = metamethod(t, "__pairs")
  if custom then
    return custom(t)
  end
  expect_table(t, "pairs")
  local keys, position = sorted_keys(t), 0
  return function()
    while true do
      position = position + 1
      local key = keys[position]
      if key == nil then
        return nil
      end
      local value = rawget(t, key)
      if value ~= nil then
        return key, value
      end
    end
  end,
    t,
    nil
end

local RANK = { number = 1, string = 2, boolean = 3 }

---The first of a table's keys, without sorting them all.
---@param t table
---@return any
local function first_key(t)
  local first, first_rank, is_tied = nil, 5, false
  for key in raw_next, t do
    local rank = RANK[type(key)] or 4
    if rank < first_rank or rank == first_rank and (rank < 3 and key < first or key == false) then
      first, first_rank = key, rank
    elseif rank == 4 then
      is_tied = true
    end
  end
  return first_rank == 4 and is_tied and sorted_keys(t)[1] or first
end

---For each table that `next` is walking, the key that follows each key.
local walks = setmetatable({}, { __mode = "k" })

function _G.next(t, key)
  expect_table(t, "next")
  if key == nil then
    walks[t] = nil
    key = first_key(t)
    return key, rawget(t, key)
  end
  local after = walks[t]
  if not after or after[key] == nil then
    -- The key may have been cleared during the walk, which Lua allows.
    local present = { [key] = true }
    for other in raw_next, t do
      present[other] = true
    end
    local keys = sorted_keys(present)
    after = {}
    for position = 1, #keys do
      after[keys[position]] = { keys[position + 1] }
    end
    walks[t] = after
  end
  repeat
    key = after[key][1]
  until key == nil or rawget(t, key) ~= nil
  return key, rawget(t, key)
end

---@param a any
---@param b any
---@return boolean
local function ascending(a, b)
  return a < b
end

-- A stable merge sort. The standard `table.sort` picks its pivots using the clock.
rawset(table, "sort", function(list, before)
  expect_table(list, "sort")
  before = before or ascending
  local count = #list
  local from, to, width = move(list, 1, count, 1, {}), {}, 1
  while width < count do
    for start = 1, count, 2 * width do
      local left, middle, stop = start, start + width, start + 2 * width
      local right = middle
      stop = stop <= count and stop or count + 1
      for place = start, stop - 1 do
        if right < stop and (left >= middle or before(from[right], from[left])) then
          to[place], right = from[right], right + 1
        else
          to[place], left = from[left], left + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  move(from, 1, count, 1, list)
end)

-- Conversion to text, which must not show addresses.

local HAS_ADDRESS = { table = true, ["function"] = true, thread = true, userdata = true }

---@param value any
---@return string
local function tostring(value)
  local kind = type(value)
  if HAS_ADDRESS[kind] and not metamethod(value, "__tostring") then
    return kind
  end
  return kind == "number" and value ~= value and "nan" or raw_tostring(value)
end
_G.tostring = tostring

---@param pattern string
---@param ... any
---@return string
local function format_values(pattern, ...)
  local values = pack(...)
  for position = 1, values.n do
    if HAS_ADDRESS[type(values[position])] then
      values[position] = tostring(values[position])
    end
  end
  return (format(pattern, unpack(values, 1, values.n)))
end

local checked_patterns = setmetatable({}, { __mode = "v" })

rawset(string, "format", function(pattern, ...)
  if type(pattern) == "string" and not checked_patterns[pattern] then
    for conversion in gmatch(pattern, "%%[-+ #%d.]*(.)") do
      if conversion == "p" then
        error("'%p' would show an address, which differs between runs", 2)
      end
    end
    checked_patterns[pattern] = {}
  end
  return format_values(pattern, ...)
end)

---@param separator string
---@param ... any
---@return string
local function joined(separator, ...)
  local values = pack(...)
  for position = 1, values.n do
    local value = values[position]
    values[position] = HAS_ADDRESS[type(value)] and native.describe(value) or tostring(value)
  end
  return concat(values, separator)
end

function _G.print(...)
  native.print(joined("\t", ...))
end

function _G.warn(...)
  native.warn(joined("", ...))
end

local random, is_seeded = math.random, false

rawset(math, "randomseed", function(first, second)
  local low, high = raw_randomseed(first or 0, second or 0)
  is_seeded, top_level_state["random seed"] = true, low ~ (high << 1)
end)

rawset(math, "random", function(...)
  if not is_seeded then
    is_seeded = true
    raw_randomseed(seed, in_step and _G["random seed"] or 0)
  end
  return (random(...))
end)

-- Garbage collection happens at unpredictable times, so a recipe must not be able to observe it.

-- `__mode` also takes effect when it is added to a metatable later, and that cannot be intercepted.
-- So each metatable gets a probe, which is a table with that metatable and one collectable entry.
-- The probe loses the entry if it is ever weak. It is examined when the metatable is collected, or
-- when the code ends.
local probes, saw_weak_table = setmetatable({}, { __mode = "k" }), false

---@param holder { probe: table }
local function examine(holder)
  saw_weak_table = saw_weak_table or raw_next(holder.probe) == nil or metamethod(holder.probe, "__mode") ~= nil
end

local EXAMINED_WHEN_COLLECTED = { __gc = examine }

---@param metatable table
local function watch_metatable(metatable)
  if not probes[metatable] then
    probes[metatable] = setmetatable({ probe = setmetatable({ [{}] = {} }, metatable) }, EXAMINED_WHEN_COLLECTED)
  end
end
private.watch_metatable = watch_metatable

---@return boolean
function private.has_weak_table()
  for _, holder in raw_next, probes do
    examine(holder)
  end
  return saw_weak_table or metamethod(_G, "__mode") ~= nil
end

function _G.setmetatable(t, metatable)
  expect_table(t, "setmetatable")
  if type(metatable) == "table" then
    if rawget(metatable, "__gc") ~= nil or rawget(metatable, "__mode") ~= nil then
      error("recipes cannot use __gc or __mode, whose effects differ between runs", 2)
    end
    watch_metatable(metatable)
  end
  return setmetatable(t, metatable)
end

function _G.collectgarbage()
  return 0
end

-- Error handling. A limit error cannot be caught, and `native.caught` records that a step saw line
-- numbers.

---@param ok boolean
---@param ... any
---@return boolean ok
---@return any ...
local function outcome(ok, ...)
  if ok then
    return ok, ...
  end
  return false, native.caught((...))
end

function _G.pcall(...)
  return outcome(raw_pcall(...))
end

function _G.xpcall(body, handler, ...)
  return outcome(raw_xpcall(body, function(problem)
    -- Once a limit is reached this runs with the instruction count off.
    if native.is_over_limit() then
      return problem
    end
    return handler(native.caught(problem))
  end, ...))
end

rawset(coroutine, "create", create)

rawset(coroutine, "resume", function(...)
  return outcome(raw_resume(...))
end)

rawset(coroutine, "close", function(thread)
  return outcome(raw_close(thread))
end)

---@param ok boolean
---@param ... any
---@return any ...
local function rethrow(ok, ...)
  if ok then
    return ...
  end
  error((...), 0)
end

rawset(coroutine, "wrap", function(body)
  local thread = create(body)
  return function(...)
    return rethrow(raw_resume(thread, ...))
  end
end)

-- Loading code. Only source text is allowed.

function _G.load(text, name, _, ...)
  if type(text) ~= "string" then
    error("bad argument #1 to 'load' (string expected, got " .. type(text) .. ")", 2)
  end
  -- A name that starts with "@" would pass for a file.
  name = "=" .. (type(name) == "string" and name:gsub("^[@=]", "") or "(load)")
  if select("#", ...) > 0 then
    return raw_load(text, name, "t", ...)
  end
  return raw_load(text, name, "t")
end

local loaded, LOADING, depth, MOST_DEPTH = {}, {}, 0, 100

-- The files of a library and of the stdlib pass their root as `scope`.
function _G.require(name, scope)
  local path, module = native.find_module(name, type(scope) == "string" and scope or "")
  if type(module) ~= "function" then
    return module
  elseif in_step and loaded[path] == nil then
    loaded[path] = _G["require " .. path]
  end
  if loaded[path] == LOADING then
    error(format("`%s` is required while it is still loading: the modules require each other", name), 2)
  elseif loaded[path] == nil then
    if depth == MOST_DEPTH then
      error {
        code = "LIMIT_DEPTH",
        message = format("`%s` is required through a chain of more than %d modules", name, MOST_DEPTH),
        remedy = "require the modules side by side",
      }
    end
    loaded[path], depth = LOADING, depth + 1
    local _ <close> = setmetatable({}, {
      __close = function()
        depth = depth - 1
        if loaded[path] == LOADING then
          loaded[path] = nil
        end
      end,
    })
    local value = module(name, path)
    loaded[path] = value == nil or value
    top_level_state["require " .. path] = loaded[path]
  end
  return loaded[path]
end

return private
