-- Turns a recipe's factions and terrain types into the keywords of a map file.
local settings = require "settings"
local stock = require "icbm.stock"

local keywords = {}

---@class icbm.Faction
---@field name string The name that players see.
---@field color? string `"RRGGBB"`; by default that of the game's faction in the same slot.
---@field color_name? string The colour's name in the lobby.
---@field portrait? integer|string One of the game's portraits by number, or the path of a picture in the mod.
---@field icon? integer|string The same for its icon.
---@field model_prefix? string Whose unit models it has: "NA", "EU", "RU" and so on.
---@field events? string|boolean The path of its event script, or `false` for none. With `true` or by default, the game's for the same slot.
---@field enemies? string[] The factions that it prefers to attack.
---@field regions? string[] Regions that it owns, whatever the region list says.
---@field rules? icbm.PlayerKeywords Any other keywords of a `Player` block, such as `science_boost`.

---A keyword's argument, whether or not it has parts.
---@param setting any
---@return any
function keywords.value(setting)
  if type(setting) == "table" then
    return setting.value
  end
  return setting
end

---The setting of a keyword in a table whose keys may be in any case, with or without `_`.
---@param given table<string, any>
---@param keyword string
---@return any setting
---@return string? key As the table spells it.
function keywords.find(given, keyword)
  for key, setting in pairs(given) do
    if key:gsub("[_ ]", ""):lower() == keyword:gsub("[_ ]", ""):lower() then
      return setting, key
    end
  end
end

---The blocks whose parts are merged with the recipe's. Any other keyword of the recipe replaces the
---generated one.
local BLOCKS = { "Restrictions", "TerrainTypeMap", "TextureMap", "OwnershipMap", "Cities" }

---Merges a recipe's keywords over the generated ones, in any spelling.
---@param generated table<string, any>
---@param given table<string, any>
---@return table<string, any>
function keywords.overlay(generated, given)
  local merged = settings.merge(given)
  for keyword, setting in pairs(generated) do
    local override, key = keywords.find(given, keyword)
    if key == nil then
      merged[keyword] = setting
    elseif type(override) == "table" and #override == 0 and settings.contains(BLOCKS, keyword) then
      merged[key] = keywords.overlay(type(setting) == "table" and setting or { value = setting }, override)
    end
  end
  return merged
end

---The `Player` block of a faction. What it leaves out comes from the game's faction in its slot.
---@param faction icbm.Faction
---@param slot integer From 1.
---@return table
function keywords.player(faction, slot)
  local usual = stock.factions[slot] or settings.fail("a map has at most 10 factions", "join some of them")
  local color = faction.color or usual.color
  local events = (faction.events == nil or faction.events == true) and usual.events or faction.events
  local player = settings.merge(faction.rules, {
    value = faction.name,
    Color = { value = color, Name = faction.color_name or (color == usual.color and usual.color_name or nil) },
    ModelPrefix = faction.model_prefix,
    ["Events FromFile"] = events or nil,
  })
  for keyword, picture in pairs { Portrait = faction.portrait or usual.portrait, Icon = faction.icon } do
    player[type(picture) == "number" and keyword .. " Index" or keyword] = picture
  end
  return player
end

---The `Terrain` lines of some terrain types.
---@param types icbm.TerrainType[]
---@return table[]
function keywords.terrain(types)
  local lines = {}
  for number, kind in ipairs(types) do
    lines[number] = {
      value = kind.name,
      NameIDX = kind.name_idx,
      DescriptionIDX = kind.description_idx,
      Color = kind.color,
      Group = kind.group,
    }
  end
  return lines
end

return keywords
