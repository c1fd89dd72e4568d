-- The outputs of a map's steps, by their paths in the mod, wherever under `--out` that lies.
local output = { root = "" }

---A step's function that works in the mod at `root`. Each step has its own copy of this module.
---@param root string Empty, or a folder and a slash.
---@param body function
---@return function
function output.within(root, body)
  return function(...)
    output.root = root
    return body(...)
  end
end

---@param path string
---@param contents string
function output.write(path, contents)
  out.write(output.root .. path, contents)
end

---@param source string
---@param path string
function output.copy(source, path)
  out.copy(source, output.root .. path)
end

---An output of the step's needs.
---@param path string
---@return string?
function output.read(path)
  return fs.exists("@out/" .. output.root .. path) and out.read(output.root .. path) or nil
end

---The outputs of the step's needs: for each path in the mod, the path to read.
---@return table<string, string>
function output.places()
  local places, top = {}, "@out/" .. output.root
  for _, place in ipairs(fs.glob "@out/**") do
    if place:sub(1, #top):lower() == top:lower() then
      places[place:sub(#top + 1)] = place
    end
  end
  return places
end

return output
