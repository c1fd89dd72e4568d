-- After `icbm-run add`, these rules run on the mod. `icbm-run explain TEAM_` lists them.
require "rules.states"
require "rules.names"
require "rules.geography"
