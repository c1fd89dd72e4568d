-- Writes the scripts that a campaign needs in place of the game's, which are made for the Earth.
-- docs/contributing/playability.md gives the reason for each.
local core = require "eu4.core"
local events_of = require "eu4.events"
local mod = require "mod"
local settings = require "settings"

local campaign = {}

---What the scripts are written for.
---@class eu4.Scene
---@field countries eu4.Country[]
---@field wild integer[] The IDs of the land that nobody owns.
---@field frame world.Frame
---@field start_date string
---@field end_date? string
---@field random_new_world boolean

local STOCK_START, STOCK_END_YEAR, STOCK_YEARS = "1444.11.11", 1821, 377
local LUCKY_COUNTRIES, MONUMENT_COSTS = 8, { 1000, 2500, 5000 }
-- In a late start, an institution has reached every country this many years after it appeared.
local SPREAD_YEARS = 50
-- The weight with which an on-action fires none of its random events.
local NO_EVENT = "600 = 0\n"

local MERCENARIES = {
  campaign_free_company = { size = 0.025, name = "Free Company" },
  campaign_great_company = { size = 0.06, name = "Great Company" },
}
local CHURCH_MODIFIERS = [[
excommunication = {
	potential = { religion = catholic }
	trigger = { is_excommunicated = yes }
	prestige = -2
	tolerance_own = -3
	papal_influence = -10
}
crusader = {
	potential = { religion = catholic crusade_target = { exists = yes } }
	trigger = { crusade_target = { war_with = ROOT } }
	land_morale = 0.1
	global_manpower_modifier = 0.3
}
]]

local function word(text)
  if not text:find "^[%a_][%w_]*$" then
    settings.fail(("`%s` cannot be a name in a script"):format(text), "use letters, digits and `_`", { value = text })
  end
  return text
end

local function block(name, body)
  return ("%s = {\n%s}\n"):format(name, (body:gsub("([^\n]+)\n?", "\t%1\n")))
end

local function modifiers(bonus, factor)
  local lines = {}
  for key, amount in pairs(bonus) do
    lines[#lines + 1] = ("%s = %s\n"):format(word(key), (("%.3f"):format(amount * factor):gsub("%.?0+$", "")))
  end
  return table.concat(lines)
end

---The text of the kept scripts in a folder, without comments.
local function kept_text(layout, folder)
  local texts = {}
  for path in pairs(layout.keep and mod.files(layout.keep, folder .. "/*") or {}) do
    local place = mod.kept(layout, path)
    texts[#texts + 1] = place and fs.read(place):gsub("#[^\n]*", "") .. "\n"
  end
  return table.concat(texts)
end

---Whether the mod hides a folder of the game. A kept descriptor may leave it, and then the game's files serve.
local function hides(layout, folder)
  local place = mod.kept(layout, "descriptor.mod")
  return not place or fs.read(place):gsub("#[^\n]*", ""):find('replace_path%s*=%s*"' .. folder .. '/?"') ~= nil
end

---Writes the one file of a hidden folder, unless the modder has scripts there.
local function fill(layout, folder, name, text)
  if hides(layout, folder) and not kept_text(layout, folder):find "%S" then
    mod.write(layout, folder .. "/" .. name, text)
  end
end

---@param event eu4.Event
---@param texts table<string, string> Gets the event's texts.
local function event_script(event, texts)
  local key = "campaign_event." .. event.id
  texts[key .. ".t"], texts[key .. ".d"] = event.title, event.text
  local timing = event.months and ("mean_time_to_happen = { months = %d }\n"):format(event.months)
  local body = ("id = %s\ntitle = %s.t\ndesc = %s.d\n"):format(event.id, key, key)
    .. ("picture = %s_eventPicture\n"):format(event.picture) .. (timing or "is_triggered_only = yes\n")
    .. (event.rules and event.rules .. "\n" or "")
  for number, option in ipairs(event.options) do
    texts[key .. ".o" .. number] = option[1]
    body = body .. block("option", ("name = %s.o%d\n%s"):format(key, number, option[2]))
  end
  return block("country_event", body)
end

---Writes the events that the modder does not define, and the on-actions that fire those that theirs do not.
local function write_events(layout, tuning, texts)
  local defined, called = kept_text(layout, "events"), kept_text(layout, "common/on_actions")
  local scripts, hooks = {}, {}
  for _, event in ipairs(events_of(tuning)) do
    local id, space = "%f[%w_.]" .. event.id:gsub("%.", "%%.") .. "%f[^%w_.]", event.id:match "^(.+)%."
    if not defined:find("event%s*=%s*{%s*id%s*=%s*" .. id .. "[^}]-title") then
      local file = "events/campaign" .. (space and space ~= "campaign" and "_" .. space or "") .. ".txt"
      scripts[file] = (scripts[file] or ("namespace = %s\n"):format(space or "campaign")) .. event_script(event, texts)
    end
    if event.hook and not called:find(id) then
      local line = event.weight and ("%d = %s\n"):format(event.weight, event.id) or event.id
      local list = hooks[event.hook] or event.weight and { key = "random_events", NO_EVENT } or { key = "events" }
      list[#list + 1], hooks[event.hook] = line, list
    end
  end
  for file, script in pairs(scripts) do
    mod.write(layout, file, script)
  end
  local actions = {}
  for hook, list in pairs(hooks) do
    actions[#actions + 1] = block(hook, block(list.key, table.concat(list)))
  end
  if hides(layout, "common/on_actions") then
    mod.write(layout, "common/on_actions/campaign.txt", table.concat(actions))
  end
end

local function spread(factor, tooltip, trigger)
  local condition = ("custom_trigger_tooltip = { tooltip = campaign_spread_%s %s }"):format(tooltip, trigger)
  return block("modifier", ("factor = %s\nscale = yes\n%s"):format(factor, condition))
end

---Institutions that appear in any large city, wherever on the map it lies.
---@param list eu4.Institution[]
---@param capitals integer[]
---@param has_events boolean
local function institutions(list, capitals, has_events, texts)
  texts.campaign_spread_friend = "A friendly province nearby has it."
  texts.campaign_spread_neighbor = "A neighbouring province has it."
  texts.campaign_spread_city = "It has 15 development, or is a capital."
  texts.campaign_spread_owner = "Its owner has embraced it."
  local scripts = {}
  for number, institution in ipairs(list) do
    local key, year, before = word(institution.key), institution.year, list[number - 1]
    local body = block("bonus", modifiers(institution.bonus, 1))
      .. ("trade_company_efficiency = %.1f\n"):format(number / 5)
    if year then
      local seat = capitals[(number - 1) % math.max(#capitals, 1) + 1]
      body = body .. ("historical_start_date = %d.1.1\n"):format(year)
        .. (seat and ("historical_start_province = %d\n"):format(seat) or "")
        .. ("history = { is_year = %d owner = { primitives = no } }\n"):format(year + SPREAD_YEARS)
        .. block("can_start", ("is_year = %d\n"):format(year)
          .. "is_state = yes\nOR = { development = 20 is_capital = yes }\n"
          .. (institution.port and ("OR = { has_port = yes is_year = %d }\n"):format(year + 10) or "")
          .. (before and ("owner = { has_institution = %s }\n"):format(before.key) or ""))
        .. "start_chance = 10\n" .. (has_events and "on_start = campaign.3\n" or "")
    else
      body = body .. "history = { owner = { primitives = no } }\n"
    end
    scripts[number] = block(key, body
      .. block("can_embrace", before and ("owner = { has_institution = %s }"):format(before.key) or "always = yes")
      .. block("embracement_speed",
        spread(0.6, "friend", ("any_friendly_coast_border_province = { %s = 100 }"):format(key))
        .. spread(0.3, "neighbor", ("any_neighbor_province = { %s = 100 }"):format(key))
        .. spread(0.1, "city", "OR = { development = 15 is_capital = yes }")
        .. spread(2, "owner", ("owner = { has_institution = %s }"):format(key)))
      .. "ai_will_do = { factor = 24 modifier = { factor = 0.25 is_at_war = yes } }\n")
  end
  return table.concat(scripts)
end

---@param list eu4.Monument[]
---@param capitals integer[]
local function write_monuments(layout, list, capitals, texts)
  local scripts, sprites = {}, {}
  for number, monument in ipairs(table.move(list, 1, math.min(#list, #capitals), 1, {})) do
    local key = "campaign_monument_" .. number
    local body = ("start = %d\n"):format(capitals[number])
      .. "date = 1.1.1\ntype = monument\ntime = { months = 0 }\nbuild_cost = 0\n"
      .. "can_be_moved = no\nstarting_tier = 1\nbuild_trigger = { }\non_built = { }\non_destroyed = { }\n"
      .. "can_use_modifiers_trigger = { }\ncan_upgrade_trigger = { }\nkeep_trigger = { }\n"
    for tier = 0, #MONUMENT_COSTS do
      local terms = "upgrade_time = { months = %d }\ncost_to_upgrade = { factor = %d }\n"
      body = body .. block("tier_" .. tier, terms:format(120 * tier, MONUMENT_COSTS[tier] or 0)
        .. "province_modifiers = { }\narea_modifier = { }\non_upgraded = { }\n"
        .. block("country_modifiers", tier > 0 and modifiers(monument.bonus, tier) or ""))
    end
    texts[key], scripts[number] = monument.name, block(key, body)
    local sprite = 'name = "GFX_great_project_%s"\ntexturefile = "gfx//interface//great_projects//great_project_%s.dds"'
    sprites[number] = block("spriteType", sprite:format(key, word(monument.picture)))
  end
  mod.write(layout, "common/great_projects/01_monuments.txt", table.concat(scripts))
  mod.write(layout, "interface/campaign_monuments.gfx", block("spriteTypes", table.concat(sprites)))
end

local function natives(wild)
  local ids = {}
  for position, id in ipairs(wild) do
    ids[position] = id .. (position % 20 == 0 and "\n" or " ")
  end
  local looks = "graphical_culture = northamericagfx\ncolor = { 90 170 90 }\nicon = 1\nunit = native_indian_archer\n"
  return block("campaign_natives", looks .. block("provinces", table.concat(ids)))
end

---The dates, the Random New World and the camera of the main menu. What a kept file defines is left out.
---@param scene eu4.Scene
local function defines(layout, scene)
  local year, start = core.date(scene.start_date)
  local usual_end = math.min(math.max(STOCK_END_YEAR, year + STOCK_YEARS), 9999)
  local last_year, last = core.date(scene.end_date or usual_end .. ".1.2")
  if last_year <= year then
    local message = ("the campaign would end in %d, but starts in %d"):format(last_year, year)
    settings.fail(message, "give `end_date` a later year", { value = scene.end_date or scene.start_date })
  end
  local map = mod.kept(layout, "map/default.map")
  local is_open = scene.random_new_world or map and fs.read(map):find "only_used_for_random%s*=%s*{%s*%d"
  local x, z, height = scene.frame.width // 2, scene.frame.height // 2, math.min(800, scene.frame.height * 3 // 4)
  local values = {
    ["NGame.START_DATE"] = start ~= STOCK_START and ('"%s"'):format(start) or nil,
    ["NGame.END_DATE"] = (start ~= STOCK_START or scene.end_date) and ('"%s"'):format(last) or nil,
    ["NGame.MAX_RANDOM_NEW_WORLD"] = ('"%s"'):format(is_open and last or "1.1.1"),
  }
  local middle, south = { x, 0, z }, z - height // 7
  local cameras =
    { LOOKAT = middle, LOOKAT_SETTINGS = middle, START = { x, height, south }, END = { x, height * 9 // 8, south } }
  for name, place in pairs(cameras) do
    for axis, letter in ipairs { "X", "Y", "Z" } do
      values[("NFrontend.CAMERA_%s_%s"):format(name, letter)] = ("%.1f"):format(place[axis])
    end
  end
  local kept, lines = kept_text(layout, "common/defines"):gsub("%-%-[^\n]*", ""), {}
  for name, value in pairs(values) do
    lines[#lines + 1] = not kept:find(name .. "%s*=") and ("NDefines.%s = %s\n"):format(name, value) or nil
  end
  return table.concat(lines)
end

---Writes the scripts and their texts.
---@param layout mod.Layout
---@param scene eu4.Scene
---@param tuning eu4.Tuning
function campaign.write(layout, scene, tuning)
  local largest, capitals, lucky, texts = {}, {}, {}, { campaign_natives = "Natives" }
  for _, country in ipairs(scene.countries) do
    largest[#largest + 1] = country.provinces[1] and country or nil
  end
  table.sort(largest, function(a, b)
    return #a.provinces > #b.provinces or #a.provinces == #b.provinces and a.tag < b.tag
  end)
  for rank, country in ipairs(largest) do
    capitals[rank] = country.capital or country.provinces[1]
    lucky[rank] = rank <= math.min(LUCKY_COUNTRIES, #largest // 4) and country.tag .. " = { always = yes }\n" or nil
  end
  local has_events, companies = hides(layout, "events"), {}
  if has_events then
    write_events(layout, tuning, texts)
  end
  for key, company in pairs(MERCENARIES) do
    local terms = ("regiments_per_development = %s\ncavalry_weight = 0.1\n"):format(company.size)
      .. "trigger = { is_allowed_to_recruit_mercenaries = yes }"
    texts[key], companies[#companies + 1] = company.name, block(key, terms)
  end
  fill(layout, "common/institutions", "00_Core.txt", institutions(tuning.institutions, capitals, has_events, texts))
  fill(layout, "common/natives", "00_natives.txt", natives(scene.wild))
  fill(layout, "common/mercenary_companies", "00_mercenaries.txt", table.concat(companies))
  fill(layout, "common/disasters", "campaign.txt", "# The game's disasters need its events.\n")
  local triggered = "common/triggered_modifiers"
  if hides(layout, triggered) and not kept_text(layout, triggered):find "excommunication" then
    mod.write(layout, triggered .. "/campaign.txt", CHURCH_MODIFIERS)
  end
  if hides(layout, "common/great_projects") then
    write_monuments(layout, tuning.monuments, capitals, texts)
  end
  if #largest > 0 then
    mod.write(layout, "common/historial_lucky.txt", table.concat(lucky))
  end
  mod.write(layout, "common/achievements.txt", "# The game's achievements name places of the Earth.\n")
  mod.write(layout, "common/defines/00_campaign.lua", defines(layout, scene))
  core.texts(layout, texts)
end

return campaign
