-- A board for Hexholm, whose module comes from the program beside this file.
local hexholm = require "hexholm"

local board = step("board", function()
  return hexholm.load("island.txt"):set(2, 1, "H")
end)

step("game file", { board }, function(island)
  island:check()
  out.write("island.hexh", island:bytes())
end)

step("preview", { board, option("zoom", 16) }, function(island, zoom)
  out.write("preview.png", island:image():resize_nearest(island.width * zoom, island.height * zoom):png())
end)
