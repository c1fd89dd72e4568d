-- The column `members`, which says what land a row has: "PRT", or "USA: Texas, Oklahoma; CUB".

local settings = require("settings")
local tables = require("tables")
local text = require("text")

local PROVINCES = here("data/provinces.csv")

-- The more exactly a row names a province, the stronger its claim.
local COUNTRY, GROUP, PROVINCE = 1, 2, 3

local members = {}

---The items of a list in one cell.
---@param list? string
---@param separator string
---@return string[]
function members.split(list, separator)
  local items = {}
  for item in (list or ""):gmatch("[^" .. separator .. "]+") do
    items[#items + 1] = item:match("^%s*(.*%S)")
  end
  return items
end

---The rows of provinces.csv.
---@return table[]
function members.provinces()
  local optional = "optional text"
  return (tables.load(PROVINCES, {
    code = "text", country = "text", name = optional, group = optional, region = optional,
    population_percent = "number", gdp_percent = "number",
  }))
end

---For each country, the codes of its provinces: all of them, by group and by name.
---@param provinces table[]
function members.index(provinces)
  local countries = {}
  for _, province in ipairs(provinces) do
    local country = countries[province.country] or { all = {}, group = {}, name = {} }
    countries[province.country] = country
    table.insert(country.all, province.code)
    for _, by in ipairs({ "group", "name" }) do
      if province[by] then
        country[by][province[by]] = country[by][province[by]] or {}
        table.insert(country[by][province[by]], province.code)
      end
    end
  end
  return countries
end

local function remedy_for(name, known, otherwise)
  local closest = text.closest(name, settings.keys(known))
  return closest and "did you mean `" .. closest .. "`?" or otherwise
end

---@class realworld.Sheet
---@field rows table[] Each has `members`, and a `name` or a `code` for messages.
---@field lines integer[] The line of each row in the file.
---@field file string The path of the table.
---@field code string The code of its errors.

---Reports a wrong row of a table.
---@param sheet realworld.Sheet
---@param number integer
---@param message string
---@param remedy string
function members.refuse(sheet, number, message, remedy)
  log.error({ code = sheet.code, message = message, remedy = remedy, file = sheet.file, line = sheet.lines[number] })
end

---Finds the number of the row that has each province, by the province's code. The result also has
---the names of the cuts, and the codes of the countries that a row names as a whole.
---@param sheet realworld.Sheet
---@param countries table From `members.index`.
---@param cuts? table<string, any> The cuts that a row may name.
---@return table<string, integer>
function members.assign(sheet, countries, cuts)
  local row_of, rank_of = {}, {}
  local function claim(number, what, codes, rank)
    for _, code in ipairs(codes) do
      if rank_of[code] == rank and row_of[code] ~= number then
        local message = ("`%s` is on line %s too"):format(what, sheet.lines[row_of[code]])
        return members.refuse(sheet, number, message, "keep it in one row")
      elseif (rank_of[code] or 0) < rank then
        row_of[code], rank_of[code] = number, rank
      end
    end
  end

  for number, row in ipairs(sheet.rows) do
    for _, member in ipairs(members.split(row.members, ";")) do
      local code, parts = member:match("^([^:]-)%s*:(.*)$")
      local country = countries[(code or member):upper()]
      if cuts and cuts[member] then
        claim(number, member, { member }, PROVINCE)
      elseif not country then
        local remedy = remedy_for(member, cuts or {}, "use a code from " .. PROVINCES)
        members.refuse(sheet, number, ("there is no country `%s`"):format(code or member), remedy)
      elseif not parts then
        claim(number, member, { member:upper(), table.unpack(country.all) }, COUNTRY)
      end
      for _, part in ipairs(country and members.split(parts, ",") or {}) do
        local codes = country.group[part] or country.name[part]
        if codes then
          claim(number, part, codes, country.group[part] and GROUP or PROVINCE)
        else
          local remedy = remedy_for(part, settings.merge(country.name, country.group), "look it up in " .. PROVINCES)
          members.refuse(sheet, number, ("%s has no province `%s`"):format(code, part), remedy)
        end
      end
    end
  end
  return row_of
end

return members
