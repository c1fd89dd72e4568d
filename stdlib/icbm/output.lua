-- Reads and writes the files of an ICBM mod by their paths in the mod, wherever it is under
-- `--out`.
local mod = require "mod"

local output = { layout = { folder = "" } }

---Wraps a step's function so that it works in the mod with this layout. Each step gets a separate
---copy of this module.
---@param layout mod.Layout
---@param body function
---@return function
function output.within(layout, body)
  return function(...)
    output.layout = layout
    return body(...)
  end
end

---Makes a file an output, unless the modder keeps it.
---@param path string
---@param contents string
function output.write(path, contents)
  mod.write(output.layout, path, contents)
end

---The same for a copy of a source.
---@param source string
---@param path string
function output.copy(source, path)
  if not mod.kept(output.layout, path) then
    out.copy(source, output.layout.folder .. path)
  end
end

---Reads a kept file, or an output of the step's needs.
---@param path string
---@return string?
function output.read(path)
  local place = mod.kept(output.layout, path) or ("@out/" .. output.layout.folder .. path)
  return fs.exists(place) and fs.read(place) or nil
end

---The outputs of the step's needs: for each path in the mod, the path to read.
---@return table<string, string>
function output.places()
  return mod.files("@out/" .. output.layout.folder)
end

return output
