-- Rules about the files and the values of states.
local house = require "house"
local records = require "records"

house.rule {
  code = "TEAM_STATE_FILE_NAME",
  game = "hoi4",
  why = "Teammates find a state by the number that starts its file's name. With another number there, "
    .. "they edit the wrong state.",
  fix = "start the file's name with the state's ID; but keep a name that has to replace a file of the game",
  check = function(map, report)
    for _, state in ipairs(records.states(map)) do
      local name = state.source.path:match "[^/]*$"
      if tonumber(name:match "^%d+") ~= state.id then
        report(state, ("%s is in `%s`"):format(records.title(state), name))
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_FEW_PEOPLE",
  game = "hoi4",
  why = "Map tools give a new state 0 or 1 people. If that stays, its owner gets no recruits from it.",
  fix = "set the state's `manpower`",
  settings = { least = 10 },
  check = function(map, report, context)
    for _, state in ipairs(records.states(map)) do
      local is_empty_on_purpose = state.impassable or state.category == "wasteland"
      if state.manpower < context.settings.least and not is_empty_on_purpose then
        report(state, ("%s has a manpower of %d"):format(records.title(state), state.manpower))
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_NO_CORE",
  game = "hoi4",
  why = "A state that is no country's core gives few recruits, and no country can be released in it.",
  fix = "add `add_core_of` to the state's history",
  check = function(map, report)
    for _, state in ipairs(records.states(map)) do
      if state.owner and #state.cores == 0 and not state.impassable then
        report(state, ("%s belongs to %s, but is no country's core"):format(records.title(state), state.owner))
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_NO_VICTORY_POINT",
  game = "hoi4",
  why = "A large state with no victory point shows no city, and gives an invader nothing to aim for.",
  fix = "add `victory_points` for its chief city",
  settings = { from_manpower = 1000000 },
  check = function(map, report, context)
    for _, state in ipairs(records.states(map)) do
      if state.manpower >= context.settings.from_manpower and #state.victory_points == 0 and not state.impassable then
        report(state, ("%s has %d people, but no victory point"):format(records.title(state), state.manpower))
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_TOO_LARGE",
  game = "hoi4",
  enabled = false,
  why = "Peace conferences and resistance work state by state, so a very large state plays badly.",
  fix = "split the state",
  settings = { most_provinces = 40 },
  check = function(map, report, context)
    for _, state in ipairs(records.states(map)) do
      if #state.province_ids > context.settings.most_provinces and not state.impassable then
        report(state, ("%s has %d provinces"):format(records.title(state), #state.province_ids))
      end
    end
  end,
}
