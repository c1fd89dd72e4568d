-- A setting may name a file or be a step. This gives both the same footing.
local image = require "image"
local shapes = require "shapes"

local sources = {}

local VECTOR_FORMATS = { geojson = true, json = true, shp = true }

---@param path string
---@return string?
function sources.ending(path)
  return path:lower():match "%.(%w+)$"
end

---The `Shapes` or `Image` in a file, or a step's value as it is.
---@param source any
---@return any
function sources.load(source)
  if type(source) ~= "string" then
    return source
  end
  return VECTOR_FORMATS[sources.ending(source) or ""] and shapes.load(source) or image.load(source)
end

---The name of a value's type: `"Shapes"`, `"Mask"`, `"table"`.
---@param value any
---@return string
function sources.kind(value)
  return type(value) == "userdata" and tostring(value) or type(value)
end

---The files at any depth in a folder: for each path within it, the path to read.
---@param folder string
---@return table<string, string>
function sources.under(folder)
  local files, depth = {}, 0
  for name in folder:gmatch "[^/\\]+" do
    depth = depth + (name == "." and 0 or name == ".." and -1 or 1)
  end
  for _, place in ipairs(fs.glob(folder:gsub("[[{*?]", "[%0]") .. "/**")) do
    files[place:gsub("[^/]+/", "", depth)] = place
  end
  return files
end

return sources
