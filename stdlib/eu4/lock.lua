-- Keeps the IDs, the groups and the owners of a painted map in a lock, so that repainting shifts none.
local core = require "eu4.core"
local image = require "image"
local lock = require "world.lock"

---@class eu4.Lock
---@field lock world.Lock
---@field ids Step The ID of each colour.
---@field picture Step Its value changes when a quite different picture takes the place of the last.
local Painted = {}
Painted.__index = Painted

---The lock of a mod, unless it goes without or its provinces are no picture file.
---@param given eu4.Settings
---@param build mod.Build
---@return eu4.Lock?
function Painted.new(given, build)
  local prefix = assert(build.given.prefix)
  local file = given.lock ~= false and type(given.provinces) == "string" and lock.of_picture(prefix)
  if not (file and file.file) then
    return nil
  end
  local ids = lock.remember(file, prefix .. "-lock.ids", { build.layout, given.provinces }, function(last, layout, path)
    return core.color_ids(layout, image.load(path), last)
  end)
  local picture = step(prefix .. "-lock.picture", { ids }, function(all) return all.picture end)
  return setmetatable({ lock = file, ids = ids, picture = picture }, Painted)
end

local function choose(last, layout, map, groups)
  return core.choose(layout, map, groups, { choices = last })
end

---What `core.groups` and `core.trade` need to make the same groups and trade nodes again.
---@param build mod.Build
---@param groups eu4.GroupOptions|Step
---@return table memory
function Painted:groups(build, groups)
  local name, needs = self.lock.prefix .. "-lock.groups", { build.layout, build.steps.provinces, groups }
  return { choices = lock.remember(self.lock, name, needs, choose, { self.picture, groups }) }
end

local function lands_of(last, layout, map, wanted)
  local countries = type(wanted) == "number" and core.invent_countries(layout, map, wanted, last) or {}
  local lands = {}
  for _, country in ipairs(countries) do
    lands[country.tag] = country.provinces
  end
  return #countries > 0 and lands or last
end

---Declares the step that gives the provinces of each made-up country, by its tag.
---@param build mod.Build
---@param countries integer|eu4.Country[]|Step
---@return Step
function Painted:lands(build, countries)
  local needs = { build.layout, build.steps.provinces, countries, build.steps.groups }
  local count = type(countries) == "number" and countries or 0
  return lock.remember(self.lock, self.lock.prefix .. "-lock.lands", needs, lands_of, { self.picture, count })
end

return Painted
