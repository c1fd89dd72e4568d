---@meta _

---A declared step. List it among another step's needs to get its value.
---@class Step
---@field name string

---What a step's function is called with: steps, plain values, or tables that hold both.
---@class Needs
---@field [integer] any
---@field manual? boolean Run only when named on the command line.
---@field locks? boolean For the built-in libraries: the step may change a lock, so it runs early.
---@field description? string One line for `--list`.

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
---@param description? string One line for `--list`.
---@return T
function option(name, default, description) end

---A path beside the Lua file that calls this, wherever that file was found.
---@param path? string
---@return string
function here(path) end
