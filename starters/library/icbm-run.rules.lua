-- House rules. They run on every mod that adds this library: in `check`, in builds and in the editor.
local house = require "house"

house.rule {
  code = "MY_LIBRARY_FEW_PEOPLE",
  game = "hoi4", -- or "eu4" or "icbm"
  severity = "warning",
  why = "A state with very few people gives its owner no recruits, so the number is probably a slip.",
  fix = "raise the state's manpower",
  -- A mod can change these with `house.configure`.
  settings = { least = 1000 },
  ---@param map hoi4.Map
  check = function(map, report, context)
    for _, state in ipairs(map:states()) do
      if state.manpower < context.settings.least then
        report(state, ("state %d has only %d people"):format(state.id, state.manpower))
      end
    end
  end,
}
