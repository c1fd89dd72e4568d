-- The tables that decide what an EU4 campaign starts with. A recipe can change each of them.

---What the provinces of some terrains are worth.
---@class eu4.Yield
---@field terrains? string[] Terrain categories. A row without them is for every other terrain.
---@field development number The mean of each of tax, production and manpower.
---@field goods string[] Each province makes one of these.
---@field gold_share? number The share of these provinces that have gold instead. At least one on the map has it.

---@class eu4.Institution
---@field key string One of the game's institutions. Each needs the one before it.
---@field year? integer When it can appear. One without a year is known from the start.
---@field bonus table<string, number> The modifiers of a country that has embraced it.
---@field port? boolean Whether it appears only on a coast.

---@class eu4.Monument
---@field name string The name that players see.
---@field picture string The game's monument whose picture it has: `alhambra` for `great_project_alhambra.dds`.
---@field bonus table<string, number> The owner's modifiers for each tier.

---@class eu4.FortTuning
---@field building? string The key of the fort's building, such as `fort_15th`.
---@field capital_from? integer A country with this many provinces has a fort in its capital.
---@field town_share? number The share of the areas' chief towns that have one.

---@class eu4.TradeCenterTuning
---@field capital? integer The level of the centre of trade in a capital, from 0 to 3.
---@field port_share? number The share of the coastal chief towns that have one of level 1.

---@class eu4.NativeTuning
---@field religion? string The key of their religion.
---@field size? integer Their number, in hundreds.
---@field ferocity? integer How well they fight, from 0 to 10.
---@field hostility? integer How readily they attack.

---@class eu4.Tuning
---@field yields? eu4.Yield[] The first row that fits a province is used.
---@field variation? number How far tax, production and manpower may differ from their mean.
---@field coastal_goods? string The goods that some coastal provinces make instead.
---@field coastal_share? number The share of coastal provinces that make them, from 0 to 1.
---@field by_population? { base?: number, factor?: number, most?: integer } For a world: `base + factor * sqrt(people / mean people)`, up to `most`.
---@field farmed_from? integer For a world: grassland is farmland in a province with this much development.
---@field forts? eu4.FortTuning Which provinces start with a fort.
---@field trade_centers? eu4.TradeCenterTuning Which provinces start with a centre of trade.
---@field natives? eu4.NativeTuning The people of land that nobody owns. Their culture is that of the nearest capital.
---@field religions? string[] The cultures take these in turn, for countries that are given no religion.
---@field schools? table<string, string> The religious school, by religion.
---@field reforms? table<string, string> The first reform, by government.
---@field ranks? { kingdom?: integer, empire?: integer } How many provinces a country needs to start with that rank.
---The range of a made-up ruler's skills, and the share of rulers who are women.
---@field rulers? { least_skill?: integer, most_skill?: integer, queen_share?: number }
---@field idea_groups? string[] What a country has taken in a late start, in order.
---@field units? table<string, string[]> The units that a country uses as its technology advances, by technology group.
---@field graphics? table<string, string> The graphical culture, by technology group. Any other has `westerngfx`.
---@field institutions? eu4.Institution[] The institutions of the campaign.
---@field monuments? eu4.Monument[] They stand in the capitals of the largest countries.
---@field reformation? integer The first year of the Reformation.

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    list[#list + 1] = word
  end
  return list
end

local AFRICAN = words [[african_spearmen african_mandelaku mali_tribal_warfare african_hill_warfare african_hussar
  adal_gunpowder_warfare african_dragoon westernized_adal african_cuirassier african_western_franchise_warfare]]
local ANDEAN = words [[south_american_spearmen inca_mountain_warfare incan_axemen south_american_horsemen
  south_american_arquebusier south_american_hussar incan_guerilla_warfare south_american_dragoon westernized_incan]]

---@type eu4.Tuning
local DEFAULTS = {
  yields = {
    { terrains = { "farmlands" }, development = 5, goods = { "grain", "cloth", "wine" } },
    { terrains = { "grasslands", "drylands" }, development = 3.5, goods = { "grain", "livestock", "cloth" } },
    { terrains = { "woods", "forest" }, development = 2.5, goods = { "naval_supplies", "fur", "iron" } },
    {
      terrains = { "hills", "highlands", "mountain" }, development = 2, goods = { "wool", "iron", "copper" },
      gold_share = 0.1,
    },
    { terrains = { "jungle", "savannah" }, development = 2, goods = { "tropical_wood", "spices", "ivory" } },
    { terrains = { "glacier" }, development = 1, goods = { "fur", "fur", "fish" } },
    { development = 1.5, goods = { "livestock", "wool", "salt" }, gold_share = 0.02 },
  },
  variation = 1.2,
  coastal_goods = "fish",
  coastal_share = 0.3,
  by_population = { base = 3.5, factor = 7.5, most = 40 },
  farmed_from = 12,
  forts = { building = "fort_15th", capital_from = 3, town_share = 0.2 },
  trade_centers = { capital = 1, port_share = 0.25 },
  natives = { religion = "animism", size = 10, ferocity = 1, hostility = 2 },
  religions = { "catholic", "sunni", "orthodox", "mahayana", "catholic", "hinduism" },
  schools = { sunni = "hanafi_school", shiite = "jafari_school" },
  reforms = {
    monarchy = "feudalism_reform", republic = "oligarchy_reform", theocracy = "leading_clergy_reform",
    tribal = "tribal_kingdom", native = "native_chiefdom_reform",
  },
  ranks = { kingdom = 12, empire = 100 },
  rulers = { least_skill = 1, most_skill = 5, queen_share = 0.1 },
  idea_groups = words [[administrative_ideas exploration_ideas offensive_ideas trade_ideas diplomatic_ideas
    defensive_ideas economic_ideas quality_ideas]],
  units = {
    western = words [[western_medieval_infantry western_medieval_knights western_men_at_arms swiss_landsknechten
      schwarze_reiter spanish_tercio dutch_maurician swedish_gallop austrian_grenzer british_hussar british_redcoat
      napoleonic_lancers napoleonic_square]],
    eastern = words [[eastern_medieval_infantry eastern_knights eastern_militia germanized_pike hungarian_hussar
      polish_musketeer polish_hussar saxon_infantry russian_petrine russian_lancer russian_mass]],
    ottoman = words [[ottoman_yaya ottoman_musellem ottoman_azab ottoman_janissary ottoman_spahi ottoman_sekban
      ottoman_reformed_spahi ottoman_nizami_cedid ottoman_lancer ottoman_new_model]],
    muslim = words [[persian_footsoldier muslim_cavalry_archers mamluk_duel shaybani persian_shamshir
      tofongchis_musketeer afsharid_reformed muslim_mass_infantry durrani_dragoon persian_rifle]],
    indian = words [[indian_footsoldier rajput_hill_fighters indian_arquebusier mughal_mansabdar mughal_musketeer
      rajput_musketeer maharathan_cavalry bhonsle_infantry indian_rifle]],
    chinese = words [[chinese_longspear eastern_bow chinese_footsoldier chinese_steppe asian_arquebusier han_banner
      asian_charge_cavalry asian_musketeer chinese_dragoon reformed_asian_musketeer]],
    nomad_group = words [[mongol_bow mongol_steppe steppe_raiders steppe_riders steppe_footmen steppe_lancers
      steppe_musketeers steppe_infantry steppe_cavalry steppe_rifles steppe_uhlans]],
    sub_saharan = AFRICAN, east_african = AFRICAN, central_african = AFRICAN,
    north_american = words [[native_indian_archer native_indian_tribal_warfare native_indian_horsemen
      huron_arquebusier north_american_hussar iroquois_rifle_scout sioux_dragoon apache_guerilla]],
    mesoamerican = words [[mesoamerican_spearmen aztec_tribal_warfare central_american_horsemen aztec_hill_warfare
      aztec_gunpowder_warfare central_american_hussar mexican_guerilla_warfare westernized_aztec]],
    south_american = ANDEAN, andean = ANDEAN,
  },
  graphics = {
    eastern = "easterngfx", ottoman = "muslimgfx", muslim = "muslimgfx", indian = "indiangfx", chinese = "asiangfx",
    nomad_group = "asiangfx", sub_saharan = "africangfx", east_african = "africangfx", central_african = "africangfx",
    north_american = "northamericagfx", mesoamerican = "southamericagfx", south_american = "southamericagfx",
    andean = "southamericagfx",
  },
  institutions = {
    { key = "feudalism", bonus = { free_leader_pool = 1 } },
    { key = "renaissance", year = 1450, bonus = { development_cost = -0.05, build_cost = -0.05 } },
    { key = "new_world_i", year = 1500, bonus = { global_prov_trade_power_modifier = 0.1 }, port = true },
    { key = "printing_press", year = 1550, bonus = { stability_cost_modifier = -0.05 } },
    { key = "global_trade", year = 1600, bonus = { merchants = 1 }, port = true },
    { key = "manufactories", year = 1650, bonus = { global_trade_goods_size_modifier = 0.1 } },
    { key = "enlightenment", year = 1700, bonus = { culture_conversion_cost = -0.25 } },
    { key = "industrialization", year = 1750, bonus = { global_manpower_modifier = 0.25 } },
  },
  monuments = {
    { name = "The Summer Palace", picture = "alhambra", bonus = { prestige = 0.5, global_tax_modifier = 0.05 } },
    { name = "The Old Temple", picture = "parthenon", bonus = { tolerance_own = 0.5, advisor_cost = -0.05 } },
    { name = "The White Keep", picture = "tower_of_london", bonus = { defensiveness = 0.1, army_tradition = 0.15 } },
  },
  reformation = 1510,
}

local SHARE, SKILL = { least = 0, most = 1 }, { least = 0, most = 6 }
local YEAR = { least = 1, most = 9999 }

---@type mod.Tuning
return {
  defaults = DEFAULTS,
  fields = "eu4.Tuning",
  limits = {
    yields = { least = 1 },
    ["yields.*.terrains"] = { least = 1 },
    ["yields.*.development"] = { least = 1, most = 999 },
    ["yields.*.goods"] = { least = 1 },
    ["yields.*.gold_share"] = SHARE,
    variation = { least = 0, most = 999 },
    coastal_share = SHARE,
    ["by_population.base"] = { least = 0 },
    ["by_population.factor"] = { least = 0 },
    ["by_population.most"] = { least = 3, most = 999 },
    farmed_from = { least = 0 },
    ["forts.town_share"] = SHARE,
    ["trade_centers.capital"] = { least = 0, most = 3 },
    ["trade_centers.port_share"] = SHARE,
    ["natives.size"] = { least = 0, most = 999 },
    ["natives.ferocity"] = { least = 0, most = 10 },
    ["natives.hostility"] = { least = 0, most = 10 },
    religions = { least = 1 },
    ["rulers.least_skill"] = SKILL,
    ["rulers.most_skill"] = SKILL,
    ["rulers.queen_share"] = SHARE,
    institutions = { least = 1 },
    ["institutions.*.year"] = YEAR,
    reformation = YEAR,
  },
}
