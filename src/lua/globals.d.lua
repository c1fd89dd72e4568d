-- The functions that declare steps and options. They need no `require`.

-- # Example
-- This recipe has two steps. The second gets the value that the first returns.
--
-- ```lua
-- local name = option("name", "Avalon", "The name of the world")
--
-- local greeting = step("greeting", function()
--   return "Welcome to " .. name
-- end)
--
-- step("readme", { greeting }, function(text)
--   out.write("readme.txt", text)
-- end)
-- ```

---@meta _

---A declared step. List it among another step's needs to get its value.
---@class Step
---@field name string Its name, as `--list` shows it.

---What a step's function is called with: steps, plain values, or tables that hold both.
---@class Needs
---@field [integer] any Each item becomes one argument of the function. A step is replaced by its value.
---@field manual? boolean With `true`, the step runs only when you name it on the command line.
---@field lazy? boolean With `true`, the step runs only when you name it, or when a step that runs needs it.
---@field locks? boolean For the built-in libraries: the step may change a lock, so it runs early.
---@field description? string One line that `--list` shows.

---Declares a step. Its function runs later, and only if something that it depends on has changed.
---@param name string
---@param needs Needs|Step
---@param fn fun(...: any): any
---@return Step
---@overload fun(name: string, fn: fun(): any): Step
function step(name, needs, fn) end

---Declares a setting that `--set name=value` can change. Its type is that of the default.
---@generic T: string|number|boolean
---@param name string
---@param default T
---@param description? string One line that `--list` shows.
---@return T
function option(name, default, description) end

---Gives the path of a file beside the Lua file that calls this. A library uses it to find its data.
---@param path? string
---@return string
function here(path) end
