-- Helpers for settings that may be either a file's path or a step.
local core = require "icbm.core"
local image = require "image"
local settings = require "settings"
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
  return sources.is_picture(source) and image.load(source) or shapes.load(source)
end

---Whether a source is a picture: an `Image`, or the path of one.
---@param source any
---@return boolean
function sources.is_picture(source)
  if type(source) == "string" then
    return not VECTOR_FORMATS[sources.ending(source) or ""]
  end
  return settings.type_name(source) == "Image"
end

---Labels each pixel of a picture with the index of its colour.
---@param picture string|Image
---@param colors string[]
---@return Labels
function sources.labels(picture, colors)
  if type(picture) == "string" then
    return core.load_labels(picture, colors)
  end
  return picture:labels(colors)
end

---Fails at a row of a list, and names its line if it came from a file.
---@param source? settings.Culprit
---@param message string
---@param remedy string
function sources.fail_at(source, message, remedy)
  settings.fail(message, remedy, source)
end

return sources
