-- Rules about the names that players see.
local house = require "house"
local records = require "records"

house.rule {
  code = "TEAM_STATE_NAME_TWICE",
  game = "hoi4",
  why = "Players cannot tell two states of one name apart in a peace conference or a tooltip.",
  fix = "rename one of them, as in `North Kent` and `South Kent`",
  check = function(map, report)
    local first = {}
    for _, state in ipairs(records.states(map)) do
      local name = state.name and state.name:lower()
      if name and first[name] then
        -- The finding must be about the mod's state, and not the game's.
        local ours, other = state, first[name]
        if other.source.layer < ours.source.layer then
          ours, other = other, ours
        end
        report(ours, ("%s has the same name as state %d"):format(records.title(ours), other.id))
      elseif name then
        first[name] = state
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_NAME_UNFINISHED",
  game = "hoi4",
  why = "Map tools call a new state `STATE_12` or `State 12`, and such a name easily reaches a release.",
  fix = "give the state its name in the localisation",
  -- Lua patterns, which are tried on the name in small letters.
  settings = { patterns = { "^%s*$", "^%d+$", "^state[%s_]*%d*$", "^new state", "^todo%f[%A]", "placeholder" } },
  check = function(map, report, context)
    for _, state in ipairs(records.states(map)) do
      for _, pattern in ipairs(state.name and context.settings.patterns or {}) do
        if state.name:lower():find(pattern) then
          report(state, ("state %d is called %q"):format(state.id, state.name))
          break
        end
      end
    end
  end,
}

house.rule {
  code = "TEAM_STATE_NAME_UNTRANSLATED",
  game = "hoi4",
  enabled = false,
  why = "A player of another language sees a key such as STATE_12 where a name has no translation.",
  fix = "add the key to the localisation of that language",
  settings = { languages = { "l_english" } },
  check = function(map, report, context)
    for _, state in ipairs(records.states(map)) do
      local translated = {}
      for _, translation in ipairs(state.localisation) do
        translated[translation.language] = true
      end
      -- A state with no name at all has a built-in finding, or is named by the game.
      for _, language in ipairs(next(translated) and context.settings.languages or {}) do
        if not translated[language] then
          local message = ("%s has no name in %s"):format(records.title(state), language)
          report(state, { message = message, related = { { kind = "language", key = language } } })
        end
      end
    end
  end,
}

house.rule {
  code = "TEAM_VICTORY_POINT_UNNAMED",
  game = "hoi4",
  why = "The map shows a key such as VICTORY_POINTS_12 for a victory point that has no name. "
    .. "The rule runs only when the game's files are found, since the name may be there.",
  fix = "add the key to the localisation",
  check = function(map, report, context)
    for _, state in ipairs(#context.base > 0 and records.states(map) or {}) do
      for _, point in ipairs(state.victory_points) do
        local province = records.provinces(map)[point.province_id]
        if province and not province.name then
          local message = ("`%s` in %s has no text"):format(province.key, records.title(state))
          report(state, { message = message, related = { { kind = "province", id = province.id } } })
        end
      end
    end
  end,
}
