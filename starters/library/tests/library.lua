-- Run these with:  icbm-run test
-- Each step is a test. The folder `mod` beside this file is a tiny mod to try the rules on.
local expect = require "expect"
local house = require "house"
local library = require "my_library"

step("a state with few people is found", function()
  expect.findings(house.check("hoi4", "mod", { only = "MY_LIBRARY_FEW_PEOPLE" }), {
    { code = "MY_LIBRARY_FEW_PEOPLE", subject = { kind = "state", id = 2 } },
  })
end)

step("the credits are written", { library.credits { "Anna", "Boris" } }, function()
  expect.equal(fs.lines "@out/credits.txt", { "Anna", "Boris" })
end)
