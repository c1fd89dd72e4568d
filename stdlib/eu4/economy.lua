-- What each province of an EU4 mod is worth, from tuning tables that a recipe can replace.
local core = require "world.core"
local settings = require "settings"

local economy = {}

---What the provinces of some terrains are worth.
---@class eu4.Yield
---@field terrains? string[] Terrain categories. A row without them is for every other terrain.
---@field development number The mean of each of tax, production and manpower.
---@field goods string[] Each province makes one of these.

---@class eu4.Tuning
---@field yields? eu4.Yield[] The first row that fits a province is used.
---@field variation? number How far tax, production and manpower may differ from their mean.
---@field coastal_goods? string The goods that some coastal provinces make instead.
---@field coastal_share? number The share of coastal provinces that make them, from 0 to 1.
---@field by_population? { base?: number, factor?: number, most?: integer } For a world: `base + factor * sqrt(people / mean people)`, up to `most`.
---@field farmed_from? integer For a world: grassland is farmland in a province with this much development.

---@type eu4.Tuning
local DEFAULTS = {
  yields = {
    { terrains = { "farmlands" }, development = 5, goods = { "grain", "cloth", "wine" } },
    { terrains = { "grasslands", "drylands" }, development = 3.5, goods = { "grain", "livestock", "cloth" } },
    { terrains = { "woods", "forest" }, development = 2.5, goods = { "naval_supplies", "fur", "iron" } },
    { terrains = { "hills", "highlands", "mountain" }, development = 2, goods = { "wool", "iron", "copper" } },
    { terrains = { "jungle", "savannah" }, development = 2, goods = { "tropical_wood", "spices", "ivory" } },
    { terrains = { "glacier" }, development = 1, goods = { "fur", "fur", "fish" } },
    { development = 1.5, goods = { "livestock", "wool", "salt" } },
  },
  variation = 1.2,
  coastal_goods = "fish",
  coastal_share = 0.3,
  by_population = { base = 3.5, factor = 7.5, most = 40 },
  farmed_from = 12,
}

---@type mod.Tuning
economy.tuning = {
  defaults = DEFAULTS,
  fields = "eu4.Tuning",
  limits = {
    yields = { least = 1 },
    ["yields.*.terrains"] = { least = 1 },
    ["yields.*.development"] = { least = 1, most = 999 },
    ["yields.*.goods"] = { least = 1 },
    variation = { least = 0, most = 999 },
    coastal_share = { least = 0, most = 1 },
    ["by_population.base"] = { least = 0 },
    ["by_population.factor"] = { least = 0 },
    ["by_population.most"] = { least = 3, most = 999 },
    farmed_from = { least = 0 },
  },
}

---Refuses a terrain in `yields` that is not among the known ones.
---@param yields eu4.Yield[]
---@param known string[]
function economy.check_terrains(yields, known)
  for number, row in ipairs(yields) do
    for position, name in ipairs(row.terrains or {}) do
      if not settings.contains(known, name) then
        local culprit = { path = { "yields", number, "terrains", position }, value = name }
        settings.fail(("there is no terrain `%s`"):format(name), settings.suggest(name, known), culprit)
      end
    end
  end
end

---Every trade good that the tuning tables name.
---@param tuning eu4.Tuning
---@return string[]
function economy.goods(tuning)
  local goods = { tuning.coastal_goods }
  for _, row in ipairs(tuning.yields) do
    table.move(row.goods, 1, #row.goods, #goods + 1, goods)
  end
  return goods
end

local function yield_of(yields, terrain)
  for _, row in ipairs(yields) do
    if not row.terrains or settings.contains(row.terrains, terrain) then
      return row
    end
  end
  local message = ("no row of `yields` is for the terrain `%s`"):format(terrain)
  settings.fail(message, "add a row without `terrains`", { path = { "yields" } })
end

---Returns the development and the trade goods of each land province, by ID. A province's values do
---not depend on other provinces.
---@param provinces eu4.Provinces
---@param terrains table<integer, string> By ID.
---@param tuning eu4.Tuning
---@return table<integer, { development: integer[], trade_goods: string }>
function economy.wealth(provinces, terrains, tuning)
  local wealth = {}
  for _, province in ipairs(provinces:list()) do
    if province.kind == "land" then
      local id, development = province.id, {}
      local yield = yield_of(tuning.yields, terrains[id])
      for kind = 1, 3 do
        local amount = yield.development + tuning.variation * core.chance(id, kind - 1, 0)
        development[kind] = math.max(1, math.floor(amount + 0.5))
      end
      local fishes = province.coastal and core.chance(id, 3, 0) > 1 - 2 * tuning.coastal_share
      local choice = 1 + math.floor(math.abs(core.chance(id, 4, 0)) * (#yield.goods - 0.01))
      wealth[id] = { development = development, trade_goods = fishes and tuning.coastal_goods or yield.goods[choice] }
    end
  end
  return wealth
end

return economy
