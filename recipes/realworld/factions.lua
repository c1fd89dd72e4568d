-- The factions of a year or a region, and a camera that suits the region, for ICBM: Escalation.

local members = require("realworld.members")
local settings = require("settings")
local stock = require("icbm.stock")
local tables = require("tables")
local years = require("realworld.years")

-- The widest zoom of the game's Earth shows all 360 degrees.
local WIDEST, CLOSEST, SHIFT = 0.75, 100, 2
-- A region's widest view is this many times as wide as the region.
local MARGIN = 1.6

local factions = {}

---The rows of a year's factions.csv. Each has the models and scripts of the stock faction that it is `like`.
---@param path string
---@return icbm.Faction[]
local function read(path)
  local rows, lines = tables.load(path, { name = "text", color = "text", like = "text", enemies = "optional text" })
  local by_name, list = {}, {}
  for _, faction in ipairs(stock.factions) do
    by_name[faction.name] = faction
  end
  for number, row in ipairs(rows) do
    if not by_name[row.like] then
      local remedy = settings.suggest(row.like, settings.keys(by_name))
      settings.fail(("the game has no faction `%s`"):format(row.like), remedy, { file = path, line = lines[number] })
    end
    local enemies = members.split(row.enemies, ";")
    list[number] = settings.merge(by_name[row.like], { name = row.name, color = row.color, enemies = enemies })
    list[number].color_name = nil
  end
  return list
end

---The factions that own a region. One whose enemies are all gone has every other as its enemy.
local function with_land(list, regions)
  local owns, kept = {}, {}
  for _, region in ipairs(regions) do
    owns[region.faction or false], owns[region.cold_war_faction or false] = true, true
  end
  for _, faction in ipairs(list) do
    kept[#kept + 1] = owns[faction.name] and faction or nil
  end
  if #kept < 2 then
    local remedy = "choose a larger `region`, or give its land to several factions"
    settings.fail(("only %d of the factions would have land"):format(#kept), remedy, { path = { "region" } })
  end
  for _, faction in ipairs(kept) do
    local enemies, others = {}, {}
    for _, other in ipairs(kept) do
      enemies[#enemies + 1] = settings.contains(faction.enemies or {}, other.name) and other.name or nil
      others[#others + 1] = other ~= faction and other.name or nil
    end
    faction.enemies = #enemies > 0 and enemies or others
  end
  return kept
end

---The factions of a modder's borders. One that `known` lacks has the models and scripts of one of the game's.
local function of_borders(named, known, regions)
  local by_name, list = {}, {}
  for _, faction in ipairs(known) do
    by_name[faction.name] = faction
  end
  for slot, faction in ipairs(named) do
    local like = by_name[faction.name] or stock.factions[slot]
    local color = not by_name[faction.name] and faction.color and faction.color:gsub("^#", "") or nil
    list[slot] = settings.merge(like, { name = faction.name, color = color, enemies = faction.enemies })
    list[slot].color_name = not color and like.color_name or nil
  end
  return with_land(list, regions)
end

---The factions of the Earth's year that have land in its region.
---@param earth realworld.Earth
---@param today? icbm.Faction[] Those that regions.csv names, for a year with no factions.csv. By default the game's.
---@return icbm.Faction[]|Step
function factions.list(earth, today)
  local path = years.table(earth.year, "factions")
  local list = path and read(path) or today or stock.factions
  if earth.drawn_factions then
    -- The library's factions belong to the library's borders.
    local known = earth.year.folder ~= earth.year.nearest and list or {}
    return step("earth.factions", { earth.drawn_factions, known, earth.regions }, of_borders)
  end
  return earth.crop and step("earth.factions", { list, earth.regions }, with_land) or list
end

---The keyword `restrictions`: the view starts over the Earth's region, and zooms out only a little beyond it.
---@param earth realworld.Earth
---@return table
function factions.camera(earth)
  local crop = earth.crop or { west = -180, east = 180, north = 90, south = -90 }
  local share = math.max((crop.east - crop.west) / 360, (crop.north - crop.south) / 180)
  local function rounded(value)
    return math.floor(value * 1000 + 0.5) / 1000
  end
  return {
    MinScale = rounded(WIDEST / math.min(MARGIN * share, 1)), MaxScale = CLOSEST,
    CenterX = rounded(((crop.west + crop.east) / 720 + 0.5) % 1),
    CenterY = rounded(0.5 - (crop.north + crop.south) / 360),
    ShiftX = SHIFT, ShiftY = SHIFT,
  }
end

return factions
