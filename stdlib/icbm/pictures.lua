-- Pictures for people: heights, overviews and the political preview.
local core = require "icbm.core"
local heights = require "heights"
local output = require "icbm.output"
local sources = require "icbm.sources"
local view = require "view"

local pictures = {}

---@class icbm.Texture
---@field pack? string The folder of a texture pack; by default the game's `Maps/EARTH256K`, which fits any whole Earth.
---@field height_map? string By default `HeightMap.cmap` in the pack.
---@field height_map_size? integer Has the game generate a height map of this size, for a pack that lacks one.
---@field heights? string|Step Heights in metres, to save as SRC/height.png. The game has no known way to read it.
---@field overview? string|Step A picture of the world, to save as SRC/overview.jpg and SRC/overview_small.png.

---@param source any
---@param folder string
local function write_heights(source, folder)
  output.write(
    folder .. "/SRC/height.png",
    core.height_picture(type(source) == "string" and heights.load(source) or source)
  )
end

---@param source any
---@param folder string
local function write_overview(source, folder)
  local picture = sources.load(source)
  output.write(folder .. "/SRC/overview.jpg", picture:jpeg())
  output.write(folder .. "/SRC/overview_small.png", picture:resize(512, 256):png())
end

---@param land icbm.Outlines
---@param territory icbm.Territory
---@param assignment table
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
---@return Step[]
function pictures.declare(build, texture, preview)
  local steps = {}
  if texture.heights then
    build:step("heights", { texture.heights, build.folder }, write_heights)
  end
  if texture.overview then
    build:step("overview", { texture.overview, build.folder }, write_overview)
  end
  if preview == nil and build.outlines.land and build.territory then
    local map =
      build:step("preview.map", { build.outlines.land, build.territory, build.assignment, build.colors }, political)
    preview = build:step("preview.cities", { map, build.cities }, function(picture, cities)
      return view.annotate(picture, { cities = cities })
    end)
  end
  if preview then
    local file = (build.layout.folder == "" and build.prefix or "") .. "preview.png"
    steps[1] = build:step("preview", { preview, file }, function(picture, path)
      output.write(path, picture:png())
    end)
  end
  return steps
end

return pictures
