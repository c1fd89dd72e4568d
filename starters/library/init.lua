-- What a recipe gets from `require "my_library"`. A library of only house rules can delete this file.
local library = {}

---Declares a step that writes the names of a mod's makers into it.
---@param names string[]
---@return Step
function library.credits(names)
  return step("credits", { names }, function(list)
    out.write("credits.txt", table.concat(list, "\n") .. "\n")
  end)
end

return library
