-- The region list, who owns what, and the steps that make the region files.
local borders = require "icbm.borders"
local building = require "icbm.build"
local core = require "icbm.core"
local mod = require "mod"
local settings = require "settings"
local sources = require "icbm.sources"
local stock = require "icbm.stock"
local tables = require "tables"

local regions = {}

---@class icbm.Variant
---@field name string Its name in the lobby.
---@field owners? string|table<string, string> A column of the list, or a faction for some regions. The others keep their owner.
---@field renames? string|table<string, string> A column of the list, or another name for some regions.
---@field originals? string|table<string, string> The same for the faction that an occupied region was taken from.
---@field highlights? string|table<string, string> The same for an extra colour to draw a region in.

---@class icbm.Regions
---A painted picture, a line drawing, a point-and-edge file, GeoJSON or a Shapefile; or a step that gives `Shapes`,
---`Labels` or an `Image`. Without it the regions are the game's.
---@field borders? string|Step
---A row for each region, in the order of the shapes or labels: `name`, `faction`, and `color` for a picture or `lon`
---and `lat` for a drawing, where a later row with no `faction` adds an area. A path names a table. A row that a
---step read from a file may have `source = { file, line }` for messages.
---@field list? string|table[]|Step
---@field encoding? string The encoding of a CSV file that is not Unicode, such as `"windows-1250"`.
---The columns that weigh a region's economy; by default those of the same names, or else `gdp`, or else equal weights.
---@field shares? { production?: string, science?: string, espionage?: string }
---@field owners? table<string, string> A faction for some regions, whatever the list says.
---@field renames? table<string, string> Other names to show for some regions.
---@field originals? table<string, string> For occupied regions, the faction that they were taken from.
---@field highlights? table<string, string> An extra colour to draw some regions in.
---@field variants? icbm.Variant[] Other starts that the lobby offers.
---@field centers? string For a drawing: a file of centre points that fixes the numbering.
---@field coastal_waters? number For a picture: how many kilometres regions reach over unpainted sea. By default 600.
---@field territories? string In place of all the above: a picture painted in the factions' colours, each faction being one region.

local SHARES = { "production", "science", "espionage" }

---Whether any row has a value in a column. `false` stands for an empty cell.
---@param rows table[]
---@param column string
---@return boolean
local function has_column(rows, column)
  for _, row in ipairs(rows) do
    if row[column] ~= nil then
      return true
    end
  end
  return false
end

---Fails if no row has a column that a setting names. This is for rows that are not from a CSV file.
---@param rows table[]
---@param columns table<string, string>
local function require_columns(rows, columns)
  for column, kind in pairs(columns) do
    if column ~= "name" and not kind:find "^optional" and #rows > 0 and not has_column(rows, column) then
      local known = settings.keys(settings.merge(rows[1], rows[#rows]))
      settings.fail(("the list of regions has no column `%s`"):format(column), settings.suggest(column, known))
    end
  end
end

---@param list string|table[]
---@param columns table<string, string>
---@param encoding string?
---@return table[]
local function read_rows(list, columns, encoding)
  local rows, lines = list, {}
  if type(list) == "string" then
    rows, lines = tables.load(list, columns, { encoding = encoding })
  else
    require_columns(list, columns)
  end
  ---@cast rows table[]
  local found, named = {}, {}
  for number, row in ipairs(rows) do
    row.source = lines[number] and { file = list, line = lines[number] } or row.source
    if type(row.name) ~= "string" then
      sources.fail_at(row.source, ("region %d has no `name`"):format(number), "give it a name of its own")
    elseif (row.lon == nil) ~= (row.lat == nil) then
      sources.fail_at(row.source, ("`%s` has only one of `lon` and `lat`"):format(row.name), "give it both")
    end
    local first = named[row.name:lower()]
    if first and first.lon and row.lon and not row.faction then
      first.other_places = first.other_places or {}
      table.insert(first.other_places, { lon = row.lon, lat = row.lat })
    elseif first then
      local remedy = "give it a name of its own; a row for one more area of a drawing has no `faction`"
      sources.fail_at(row.source, ("two regions are named `%s`"):format(row.name), remedy)
    else
      found[#found + 1], named[row.name:lower()] = row, row
    end
  end
  if #found == 0 then
    sources.fail_at({ file = type(list) == "string" and list or nil }, "the list has no region", "add a row for each")
  end
  return found
end

---The game's regions. Each stays with the faction that has its owner's name, if there is one.
---@param factions string[]
---@param columns table<string, string>
---@return table[]
local function stock_rows(factions, columns)
  local rows, present = {}, {}
  for _, name in ipairs(factions) do
    present[name] = name
  end
  for slot, names in ipairs(stock.regions) do
    local group = stock.factions[slot].name
    for _, name in ipairs(names) do
      rows[#rows + 1] = { name = name, group = group, faction = present[group] }
    end
  end
  require_columns(rows, columns)
  return rows
end

---@param rows table[]
---@return icbm.Marks
local function marks_of(rows)
  local marks = { colors = {}, places = {}, count = #rows }
  for number, row in ipairs(rows) do
    marks.colors[number] = row.color
    marks.places[number] = row.lon and { { lon = row.lon, lat = row.lat }, table.unpack(row.other_places or {}) }
  end
  return marks
end

---A value for some rows' names, from a column or from a table by region. A group's name means all its regions.
---@param rows table[]
---@param given string|table<string, string>|nil
---@return table<string, string>
local function by_region(rows, given)
  local values, known = {}, {}
  for _, row in ipairs(rows) do
    known[row.name], known[row.group or row.name] = true, true
    if type(given) == "string" then
      values[row.name] = row[given] or nil
    elseif given then
      values[row.name] = given[row.name] or row.group and given[row.group]
    end
  end
  for name in pairs(type(given) == "table" and given or {}) do
    if not known[name] then
      local remedy = settings.suggest(name, settings.keys(known))
      settings.fail(("there is no region `%s`"):format(name), remedy, { value = name })
    end
  end
  return values
end

---The table that `default_file` takes.
---@param rows table[]
---@param factions string[]
---@param given icbm.Regions
---@param claimed table<string, string> The owner of each region that a faction lists in its `regions`.
---@return table
local function assign(rows, factions, given, claimed)
  local slot_of = {}
  for slot, name in ipairs(factions) do
    slot_of[name] = slot - 1
  end
  local usual = settings.merge(by_region(rows, "faction"), by_region(rows, settings.merge(claimed, given.owners)))
  ---@param names table<string, string> A faction for some regions.
  local function slots(names)
    local owners = {}
    for _, row in ipairs(rows) do
      local faction = names[row.name]
      if faction and not slot_of[faction] then
        local message = ("`%s` is given to `%s`, which is not a faction of this map"):format(row.name, faction)
        local is_in_row = false
        for _, cell in pairs(row) do
          is_in_row = is_in_row or cell == faction
        end
        settings.fail(message, settings.suggest(faction, factions), is_in_row and row.source or { value = faction })
      end
      owners[row.name] = faction and slot_of[faction]
    end
    return owners
  end
  ---@param start icbm.Regions|icbm.Variant
  ---@param changes table<string, string>?
  local function block(start, changes)
    return {
      owners = slots(settings.merge(usual, changes)),
      renames = by_region(rows, start.renames),
      originals = slots(by_region(rows, start.originals)),
      highlights = by_region(rows, start.highlights),
    }
  end
  local assignment = settings.merge(block(given), { variants = {} })
  for number, variant in ipairs(given.variants or {}) do
    assignment.variants[number] =
      settings.merge(block(variant, by_region(rows, variant.owners)), { name = variant.name })
  end
  return assignment
end

---Fails for a region that has no segment, and explains why.
---@param row table
---@param rows table[]
---@param lines icbm.Borders
local function refuse_absent(row, rows, lines)
  local cause, remedy = "is nowhere on the map", "paint or draw it, or take it off the list"
  if row.lon then
    local segment = lines:segment_at { lon = row.lon, lat = row.lat }
    cause, remedy = "is in no closed area", "close the border round it, or correct its `lon` and `lat`"
    for number, segments in pairs(lines:segments()) do
      local other = settings.contains(segments, segment) and rows[tonumber(number)]
      cause = other and ("is in the same area as `%s`"):format(other.name) or cause
    end
  end
  sources.fail_at(row.source or { value = row.name }, ("the region `%s` %s"):format(row.name, cause), remedy)
end

---@param rows table[]
---@param lines icbm.Borders
---@param columns table<string, string>
---@return icbm.Region[]
local function with_segments(rows, lines, columns)
  local segments, list, weights = lines:segments(), {}, {}
  for share, column in pairs(columns) do
    weights[share] = has_column(rows, column) and column or column == share and has_column(rows, "gdp") and "gdp"
  end
  for number, row in ipairs(rows) do
    list[number] = { name = row.name, segments = segments[tostring(number)] }
    if not list[number].segments then
      refuse_absent(row, rows, lines)
    end
    for share, column in pairs(weights) do
      list[number][share] = column and row[column] or 1
      if column and not row[column] then
        local message = ("`%s` has no `%s`, so it is given a weight of 1"):format(row.name, column)
        log.warning(settings.merge(row.source, { code = "RECIPE_SETTING", message = message, remedy = "fill it in" }))
      end
    end
  end
  return list
end

---@param layout mod.Layout
---@param list icbm.Region[]?
---@param assignment icbm.Assignment
---@param folder string
local function write(layout, list, assignment, folder)
  if list then
    mod.write(layout, folder .. "/segment_names.txt", core.region_list(list, assignment.owners))
  end
  mod.write(layout, folder .. "/default.txt", core.default_file(assignment))
end

---Writes the picture from which the normal game makes one region for each faction.
---@param layout mod.Layout
---@param source string|icbm.Territory A picture in the factions' colours, or regions to join by their owners.
---@param given { factions: string[], colors: string[], assignment?: icbm.Assignment, target: string }
---@return icbm.Territory
local function write_territories(layout, source, given)
  local colors = {}
  for slot, color in ipairs(given.colors) do
    colors[slot] = color:gsub("^#", ""):sub(1, 6)
  end
  local labels = type(source) == "string" and borders.labels(source, colors, #colors)
    or (source --[[@as icbm.Territory]]):factions(given.assignment.owners)
  mod.write(layout, given.target, core.ownership_picture(labels, colors))
  return core.territory(labels, given.factions)
end

---@param factions string[]
---@return icbm.Assignment
local function one_region_each(factions)
  local owners = {}
  for slot, name in ipairs(factions) do
    owners[name] = slot - 1
  end
  return { owners = owners }
end

---Makes each faction one region.
---@param build icbm.Build
---@param source string|Step
local function declare_territories(build, source)
  local target = build.folder .. "/SRC/owners.png"
  local given = { factions = build.factions, colors = build.colors, assignment = build.assignment, target = target }
  build.work.territories, build.work.products.territories = target, true
  build.territory = build:writer("regions", { source, given }, write_territories)
  build.assignment = build:step("regions.factions", { build.factions }, one_region_each)
  build.keywords.OwnershipMap = { value = build.folder .. "/ownership.vec" }
end

---The columns to read from a CSV list, and those that hold the shares.
---@param given icbm.Regions
---@return table<string, string> columns
---@return table<string, string> shares
local function columns_of(given)
  local text, number = "optional text", "optional number"
  local columns, shares = { name = "text", faction = text, color = text, lon = number, lat = number }, {}
  local named = given.shares or {}
  for _, share in ipairs(SHARES) do
    shares[share] = named[share] or share
    columns[shares[share]] = named[share] and "number" or columns[share] or number
    columns.gdp = columns.gdp or not named[share] and number or nil
  end
  for _, variant in ipairs(given.variants or {}) do
    for _, column in pairs { variant.owners, variant.renames, variant.originals, variant.highlights } do
      if type(column) == "string" and column ~= "name" then
        columns[column] = "text or empty"
      end
    end
  end
  return columns, shares
end

---Checks the settings early, so that an error can point at the recipe's line.
---@param given icbm.Regions
function regions.check(given)
  settings.check("regions", given, "icbm.Regions")
  if (given.borders == nil) ~= (given.list == nil) then
    settings.fail("regions need both `borders` and `list`", "leave both out to keep the game's regions")
  elseif given.territories and #settings.keys(given) > 1 then
    settings.fail("with `territories` each faction is one region, so regions take no other setting")
  end
end

---@param build icbm.Build
---@param given icbm.Regions
---@param claimed table<string, string>|Step
function regions.declare(build, given, claimed)
  if given.territories then
    return declare_territories(build, given.territories)
  end
  local folder, columns, shares = build.folder, columns_of(given)
  local rows = given.list and build:step("regions.rows", { given.list, columns, given.encoding }, read_rows)
    or build:step("regions.rows", { build.factions, columns }, stock_rows)
  local choices = {
    owners = given.owners,
    renames = given.renames,
    originals = given.originals,
    highlights = given.highlights,
    variants = given.variants,
  }
  build.assignment = build:step("regions.owners", { rows, build.factions, choices, claimed }, assign)
  build.keywords.OwnershipMap = settings.merge(stock.keywords.OwnershipMap, { Default = folder .. "/default.txt" })
  if not given.borders then
    build:writer("regions.files", { nil, build.assignment, folder }, write)
    return
  end

  local options = { centers = given.centers, coastal_waters = given.coastal_waters or 600 }
  local lines =
    build:step("borders", { given.borders, build:step("regions.marks", { rows }, marks_of), options }, borders.make)
  local list = build:step("regions.list", { rows, lines, shares }, with_segments)
  build:writer("borders.sources", { lines, folder }, borders.write)
  build.borders = build:step("regions.borders", { lines, list }, function(numbered, named)
    return numbered:named(named)
  end)
  build.territory = build:step("regions.territory", { build.borders }, function(named)
    return named:territory()
  end)
  build.regions = { territory = build.territory, assignment = build.assignment }
  if build.is_normal_route then
    for _, name in ipairs { "variants", "renames", "originals", "highlights" } do
      if given[name] then
        building.warn_of_route(name)
      end
    end
    return declare_territories(build, build.territory)
  end
  build:writer("regions.files", { list, build.assignment, folder }, write)
  build.keywords.OwnershipMap = {
    value = folder .. "/default.vec",
    MultiCountry = folder .. "/segment_names.txt",
    Borders = folder .. "/split.bin",
    Ownership = folder .. "/split.vec",
    Default = folder .. "/default.txt",
  }
  for _, product in ipairs { "segments", "regions", "faction-borders" } do
    build.work.products[product] = true
  end
end

return regions
