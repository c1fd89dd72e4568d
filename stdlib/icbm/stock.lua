-- The parts of the game's stock Earth that other maps can use. This has only names, paths and
-- settings, and none of the game's files.
local settings = require "settings"

local FOLDER = "Maps/EarthRRUltraV3.virtual/"

local stock = { pack = "Maps/EARTH256K", city_models = FOLDER .. "CityModels" }

---The keywords that name its files.
stock.keywords = {
  WaterMap = FOLDER .. "watermap_16K.vec",
  WaterMapNoIce = FOLDER .. "watermap_no_ice_16K.vec",
  WaterMapLand = FOLDER .. "watermap_land_16K.vec",
  ConditionalWaterMap = FOLDER .. "Conditional.bin",
  LandingPairs = FOLDER .. "landing_pairs.bin",
  AICache = FOLDER .. "ai_cache_new.bin",
  TerrainTypeMap = FOLDER .. "terrain_type.vec",
  OwnershipMap = {
    value = FOLDER .. "V7_default.vec",
    MultiCountry = FOLDER .. "V7_segment_names.txt",
    Borders = FOLDER .. "V7_split.bin",
    Ownership = FOLDER .. "V7_split.vec",
    Default = FOLDER .. "V7_default.txt",
  },
  Cities = {
    ModelsPath = { stock.city_models },
    FromFile = FOLDER .. "earth_cities.csv",
    relocate = FOLDER .. "earth_cities.reloc.txt",
  },
}

---The settings that its AI cache was made with.
---@type icbm.AiKeywords
stock.ai = {
  max_threads = 12,
  min_ai_shore_points = 3,
  min_positioning_distance = 30,
  missile_defence_dist = 1000,
  satellite_range = 1500,
  shore_dist = 16,
  inland_shore_dist = 40,
  border_dist = 10,
  wide_border_dist = 40,
  wide_border_min_dist = 10,
}

---@class icbm.TerrainType
---@field name string The name of the terrain type.
---@field color string Its colour in the overlay and in a terrain picture.
---@field group? string An earlier type that it counts as in the rules.
---@field name_idx? integer The number of the interface string that translates its name.
---@field description_idx? integer The same for its description.

---@type icbm.TerrainType[]
stock.terrain = {
  { name = "Water", color = "8CC8FA" },
  { name = "Forest", color = "53CA4C" },
  { name = "Grassland", color = "9FD549" },
  { name = "Woodland", color = "84B84B" },
  { name = "Rainforest", color = "178935" },
  { name = "Tropical Rainforest", color = "389E54", group = "Rainforest" },
  { name = "Savanna", color = "C6CF5D", group = "Grassland" },
  { name = "Tropical Woodland", color = "9BBC64", group = "Woodland" },
  { name = "Semi-Arid", color = "E9CF70", group = "Grassland" },
  { name = "Montane Forest", color = "33784A", group = "Forest" },
  { name = "Montane Grassland", color = "80A770", group = "Grassland" },
  { name = "Subtropical Forest", color = "47A547", group = "Forest" },
  { name = "Taiga", color = "389E61" },
  { name = "Tundra", color = "CCCABF" },
  { name = "Desert", color = "E3B34F" },
  { name = "Swamp", color = "07F9B2" },
  { name = "Ice sheet", color = "E6EFE7" },
}

---Its ten factions, in slot order.
---@type icbm.Faction[]
stock.factions = {}

---@type any[][]
local FACTIONS = {
  { "North America", "1188FF", "Blue", 15, "NA" },
  { "Central America", "FF9911", "Orange", 24, "CA" },
  { "South America", "77DD00", "Lime", 16, "SA" },
  { "Europe", "118002", "Green", 23, "EU" },
  { "Russia", "FF0011", "Red", 17, "RU" },
  { "East Asia", "FFFF0AA0", "Yellow", 20, "EA" },
  { "Asia Pacific", "55FFCC", "Turquoise", 21, "AP" },
  { "Middle East-North Africa", "772200", "Brown", 18, "MENA" },
  { "Central/South Asia", "993399", "Magenta", 19, "CSA" },
  { "Sub-Saharan Africa", "3D2DE5", "Indigo", 22, "SSA" },
}

for slot, row in ipairs(FACTIONS) do
  local name, color, color_name, portrait, model_prefix = table.unpack(row)
  stock.factions[slot] = {
    name = name,
    color = color,
    color_name = color_name,
    portrait = portrait,
    model_prefix = model_prefix,
    events = FOLDER .. "Events/" .. name:gsub("/", "-") .. ".txt",
  }
end

---Its ten factions, each with the enemies that are given under its name.
---@param enemies table<string, string[]>
---@return icbm.Faction[]
function stock.factions_with_enemies(enemies)
  local fields, factions = {}, {}
  for slot, faction in ipairs(stock.factions) do
    fields[faction.name], factions[slot] = "string[]?", settings.merge(faction, { enemies = enemies[faction.name] })
  end
  settings.check("the table of enemies", enemies, fields)
  return factions
end

---Its regions: the nth list is what the nth faction owns.
---@type string[][]
stock.regions = {
  {
    "Alaska", "American Mideast", "American Northeast", "American Pacific", "American Southeast", "Atlantic Canada",
    "Canadian Arctic", "Hawaii", "Ontario", "Quebec", "Rocky Mountains", "South Central States", "The Great Lakes",
    "The Great Plains", "Western Canada",
  },
  {
    "Central Mexico", "Colombia", "East Caribbean", "Ecuador", "North Isthmo-Colombia", "North Peru",
    "Northeast Mexico", "Northwest Mexico", "South Isthmo-Colombia", "South Peru", "The Guianas", "Venezuela",
    "West Caribbean", "West Mexico", "Yucatan Peninsula",
  },
  {
    "Amazonas", "Bolivia", "Central Argentina", "Chile", "Goias", "Mato Grosso", "North Argentina", "North Brazil",
    "Northeast Brazil", "Para and Amapa", "Paraguay", "South Argentina", "South Brazil", "Southeast Brazil",
    "Uruguay",
  },
  {
    "Baltic States", "British Isles", "Central Europe", "East Scandinavia", "France", "Germany",
    "Greenland and Iceland", "Iberian Peninsula", "Italy", "North Balkans", "Poland", "South Balkans",
    "Southeast Europe", "Ukraine", "West Scandinavia",
  },
  {
    "Amur Oblasts", "Central Russia", "Kaliningrad", "Krasnoyarsk Krai", "Lower Volga", "North Urals",
    "Northwest Russia", "Russian Far East Arctic", "Sakha Republic", "South Russia", "South Urals",
    "Southeast Siberia", "Southwest Siberia", "Tyumen Oblast", "Upper Volga",
  },
  {
    "Dongbei", "Huabei", "Korea", "Liangguang", "Mongolia", "North Huadong", "North Japan", "South Huadong",
    "South Japan", "Taiwan", "Tibet", "Xibei", "Xinan", "Xinjiang", "Zhongnan",
  },
  {
    "Borneo", "Burma", "Cambodia/Laos", "Java", "Malay Peninsula", "New Guinea", "New Zealand", "Queensland/NT",
    "Southeast Australia", "Sulawesi", "Sumatra", "Thailand", "The Philippines", "Vietnam", "West Australia",
  },
  {
    "Algeria", "Arab Gulf States", "Egypt", "Ethiopia/Eritrea", "Iraq", "Libya", "Mauritania", "Morocco/West Sahara",
    "Saudi Arabia", "Somalia/Djibouti", "South Caucasus", "Sudan", "The Levant", "Turkey", "Yemen/Oman",
  },
  {
    "Afghanistan", "Bangladesh/NE India", "Central Asia", "Central Iran", "East India", "East Iran",
    "East Kazakhstan", "Himalayas", "North India", "Pakistan", "South India", "Sri Lanka", "West India", "West Iran",
    "West Kazakhstan",
  },
  {
    "Angola", "Cameroon/Gabon", "Far West Africa", "Madagascar", "Mozambique", "Namibia", "Nigeria",
    "North Lake Victoria", "South Africa", "South Sudan", "Tanzania", "The Congo", "The Sahel", "West Africa",
    "Zambia/Zimbabwe",
  },
}

return stock
