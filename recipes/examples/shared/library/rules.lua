-- The library's checks.
local rules = {}

---A finding for each town that lies in the sea.
---@param land Mask
---@param towns { name: string, lon: number, lat: number }[]
---@param file string Where the towns come from.
---@param lines integer[] The line of each town in that file.
---@return Finding[]
function rules.check_towns(land, towns, file, lines)
  local findings = {}
  for number, town in ipairs(towns) do
    if not land:at { lon = town.lon, lat = town.lat } then
      findings[#findings + 1] = {
        code = "ISLANDS_TOWN_AT_SEA",
        message = town.name .. " lies in the sea",
        remedy = "move it onto an island",
        file = file,
        line = lines[number],
      }
    end
  end
  return findings
end

return rules
