-- Tells the user which runs of the game are left, and what to start and click for the next one.
local advice = {}

---One start of the map in the game.
---@class icbm.Run
---@field titles string[] What it makes.
---@field cheats boolean Whether it needs the Cheats build.
---@field usual_start boolean Whether its result depends on what is chosen in the lobby.
---@field waiting string What to do once the map has started.

---What is left to do.
---@class icbm.Status
---@field runs icbm.Run[]
---@field made string[] The titles of what is up to date.
---@field name? string The map's name in the game's map list.

---@param run icbm.Run
---@return string
local function describe(run)
  local titles = table.concat(run.titles, ", "):gsub("(.*), ", "%1 and ")
  return titles
    :gsub(", the mask for", ",")
    :gsub(" and the mask for", " and")
    :gsub("^the mask( for %a+[, ])", "the masks%1") .. (run.cheats and " (Cheats build)" or "")
end

---@param status icbm.Status
---@return string
local function runs_left(status)
  local cheats = 0
  for _, run in ipairs(status.runs) do
    cheats = cheats + (run.cheats and 1 or 0)
  end
  local text = ("%d run%s of the game left"):format(#status.runs, #status.runs == 1 and "" or "s")
  return cheats == 0 and text or ("%s, %d in its Cheats build"):format(text, cheats)
end

---The numbered steps of the next run.
---@param status icbm.Status It must have a run left.
---@return string
function advice.instructions(status)
  local run = status.runs[1]
  local steps = {
    run.cheats
        and "In the game's folder, run `icbm_mod.exe -process_map`. The main menu shows CHEATS after the version."
      or "Start ICBM: Escalation as usual.",
    "See that your mod is switched on in the list of mods.",
    ('Click New Game, then Standoff. Under Select map, pick "%s".'):format(status.name),
    run.usual_start and "Leave every faction active, change neither the variant nor an owner, and start the game."
      or "Start the game.",
    run.waiting,
    "Quit the game. There is no need to save.",
  }
  local text = ("%s. The next one makes %s:\n"):format(runs_left(status), describe(run))
  for number, line in ipairs(steps) do
    text = ("%s  %d. %s\n"):format(text, number, line)
  end
  return text
end

---Logs what to do after a build.
---@param status icbm.Status
---@param path string The map file.
---@param prefix string The prefix of the map's step names.
function advice.log(status, path, prefix)
  if not status.runs[1] then
    log.info {
      code = "NEXT",
      message = "run `icbm-run install` with this recipe, and play. "
        .. ("`icbm-run RECIPE %srelease` zips the mod for others."):format(prefix),
    }
    return
  end
  log.warning {
    code = "ICBM_RUNS_LEFT",
    message = ("%s; until then the map uses the files of the game's Earth"):format(runs_left(status)),
    file = path,
    remedy = ("`icbm-run RECIPE %sstatus` lists them"):format(prefix),
  }
  log.info {
    code = "NEXT",
    message = "run `icbm-run finish` with this recipe. It installs the mod, and guides you through each run.\n"
      .. advice.instructions(status)
      .. "If you do not use `finish`, run `icbm-run install` before these steps. "
      .. "After them, run `icbm-run adopt` and build again.",
  }
end

---Prints every run that is left.
---@param status icbm.Status
function advice.show(status)
  for _, title in ipairs(status.made) do
    print("up to date: " .. title)
  end
  for number, run in ipairs(status.runs) do
    print(("%-11s %s"):format(number == 1 and "next run:" or "then:", describe(run)))
  end
  print(runs_left(status))
end

---Stops a release while anything is missing or stale.
---@param status icbm.Status
function advice.require_done(status)
  if status.runs[1] then
    local message = "the map is not ready for others: %s, starting with %s"
    error {
      code = "ICBM_RUNS_LEFT",
      message = message:format(runs_left(status), describe(status.runs[1])),
      remedy = "run `icbm-run finish` with this recipe",
    }
  end
end

return advice
