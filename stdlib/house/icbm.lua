-- What house rules need to know of an ICBM: Escalation mod.
local core = require "icbm.core"

local maps = {}

---@param folder string
---@param base string[]
---@param only? string The only map file to open.
---@return { map: icbm.Map, file: string }[]
function maps.open(folder, base, only)
  local opened = {}
  for path, map in pairs(core.load_for_rules(folder, base, only)) do
    opened[#opened + 1] = { map = map, file = folder .. "/" .. path }
  end
  return opened
end

---The subject and the place of a finding about a city or a region.
---@param record table
---@param context house.Context
---@return table?
function maps.locate(record, context)
  local kind = record.population and "city" or record.segments and "region"
  local subject = { kind = kind, key = record.name }
  return kind and { subject = subject, file = context.map_file, lon = record.lon, lat = record.lat }
end

return maps
