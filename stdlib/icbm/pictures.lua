-- Pictures for people: heights, overviews and the political preview.
local core = require "icbm.core"
local heights = require "heights"
local mod = require "mod"
local sources = require "icbm.sources"
local view = require "view"

local pictures = {}

---@class icbm.Texture
---@field pack? string The folder of a texture pack; by default the game's `Maps/EARTH256K`, which fits any whole Earth.
---@field height_map? string By default `HeightMap.cmap` in the pack.
---@field height_map_size? integer Has the game generate a height map of this size, for a pack that lacks one.
---@field heights? string|Step Heights in metres, to save as SRC/height.png. The game has no known way to read it.
---@field overview? string|Step A picture of the world, to save as SRC/overview.jpg and SRC/overview_small.png.

---@param layout mod.Layout
---@param source string|Heights
---@param folder string
local function write_heights(layout, source, folder)
  local metres = type(source) == "string" and heights.load(source) or source --[[@as Heights]]
  mod.write(layout, folder .. "/SRC/height.png", core.height_picture(metres))
end

---@param layout mod.Layout
---@param source string|Image
---@param folder string
local function write_overview(layout, source, folder)
  local picture = sources.load(source)
  mod.write(layout, folder .. "/SRC/overview.jpg", picture:jpeg())
  mod.write(layout, folder .. "/SRC/overview_small.png", picture:resize(512, 256):png())
end

---@param land icbm.Outlines
---@param territory icbm.Territory
---@param assignment icbm.Assignment
---@param colors string[]
---@return Image
local function political(land, territory, assignment, colors)
  local areas, names, paint = territory:labels():trace(), territory:names(), {}
  for number, properties in ipairs(areas:properties()) do
    local slot = assignment.owners[names[properties.label]]
    paint[number] = slot and colors[slot + 1]
  end
  return view.political { land = land:shapes(), regions = areas, colors = paint, width = 2048 }
end

---Declares the pictures, and returns their steps.
---@param build icbm.Build
---@param texture icbm.Texture
---@param preview Step|false|nil
---@param font string?
---@return Step[]
function pictures.declare(build, texture, preview, font)
  local steps = {}
  if texture.heights then
    build:add("heights", { texture.heights, build.folder }, write_heights)
  end
  if texture.overview then
    build:add("overview", { texture.overview, build.folder }, write_overview)
  end
  if preview == nil and build.outlines.land and build.territory then
    local map =
      build:step("preview.map", { build.outlines.land, build.territory, build.assignment, build.colors }, political)
    preview = build:step("preview.cities", { map, { cities = build.cities, font = font } }, function(picture, notes)
      return view.annotate(picture, notes)
    end)
  end
  if preview then
    local file = (build.layout.folder == "" and build.start or "") .. "preview.png"
    steps[1] = build:add("preview", { preview, file }, function(layout, picture, path)
      mod.write(layout, path, picture:png())
    end)
  end
  return steps
end

return pictures
