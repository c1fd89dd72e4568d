-- What house rules need to know of a Europa Universalis IV mod.
local core = require "eu4.core"

local maps = {}

---@param folder string
---@param base string[]
---@return { map: eu4.Map }[]
function maps.open(folder, base)
  return { { map = core.load(folder, { base = base }) } }
end

---The subject and the place of a finding about a province. The file is its history if the mod has
---that, and otherwise the table of definitions.
---@param record table
---@param context house.Context
---@return table?
function maps.locate(record, context)
  if not record.id or not record.history then
    return nil
  end
  local file, line = record.source:match "^(.*):(%d+)$"
  local history = record.history[1] and context.folder .. "/" .. record.history[1]
  if history and fs.exists(history) then
    file, line = history, 1
  end
  local place = { subject = { kind = "province", id = record.id }, file = file or record.source, line = tonumber(line) }
  if record.pixel then
    place.x, place.y, place.picture = record.pixel[1], record.pixel[2], context.folder .. "/map/provinces.bmp"
  end
  return place
end

return maps
