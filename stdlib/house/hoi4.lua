-- What house rules need to know of a Hearts of Iron IV mod.
local hoi4 = require "hoi4"

local maps = {}

---@param folder string
---@param base string[]
---@return { map: hoi4.Map }[]
function maps.open(folder, base)
  return { { map = hoi4.load(folder, { base = base }) } }
end

---The subject and the place of a finding about a province, a state or a strategic region.
---@param record table
---@param context house.Context
---@return table?
function maps.locate(record, context)
  local kind = record.manpower and "state" or record.terrain and "province" or record.state_ids and "strategic region"
  if not kind or not record.source then
    return nil
  end
  local file = (context.base[record.source.layer] or context.folder) .. "/" .. record.source.path
  local place = { subject = { kind = kind, id = record.id }, file = file, line = record.source.line }
  if record.center then
    place.x, place.y = math.floor(record.center.x), math.floor(record.center.y)
    place.picture = context.folder .. "/map/provinces.bmp"
  end
  return place
end

return maps
