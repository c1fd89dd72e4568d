//! Every finding about a Europa Universalis IV map, beside those in
//! [`crate::games::paradox::codes`].
//!
//! An error means that the game crashes or refuses the map. Anything that published mods also do is
//! at most a warning, and anything that the stock map does is a note.

crate::diagnostic::rules! { "EU4_":
    FILE_MISSING Error "The map needs this file, and the game's own is hidden or cannot fit."
        "add the file; `require \"eu4\"` in a recipe makes what a map lacks";
    VALUE_INVALID Warning "A value is not of the kind that its place needs. The game reads it as 0 or passes over it."
        "correct the value";
    SETTING_MISSING Error "default.map must give the map's width, height and max_provinces."
        "add the line to default.map";
    SIZE_NOT_MULTIPLE Error "Both sides of the map must be multiples of 128."
        "pad or crop every bitmap, and write the new size in default.map";
    MAX_PROVINCES_LOW Error "The game crashes while loading unless max_provinces is above every ID on the map."
        "raise max_provinces; a value that is too high does no harm";
    NUDGED_POSITIONS Warning "The nudge tool saves positions.txt in Documents, where it hides the file of every mod."
        "copy it into the mod if you want its changes, then delete it";

    BITMAP_UNREADABLE Error "The game reads only uncompressed BMP files." "save it again as an uncompressed BMP";
    BITMAP_DEPTH Error "The province and normal maps have 24 bits a pixel; the height, terrain, river and tree maps have 8."
        "change the picture's mode: RGB without alpha for 24 bits, indexed or greyscale for 8";
    PICTURE_SIZE Error "The province, height, terrain and river maps have the size in default.map; the normal and colour maps have half of it."
        "resize the picture, or correct the size in default.map";
    PALETTE_CHANGED Warning "The game reads a pixel's index and not its colour, so a palette that an editor reordered changes the map."
        "load the palette of the game's own file, and save without removing unused colours";
    INDEX_UNDEFINED Warning "Nothing gives this palette index a meaning."
        "repaint the pixels, or give the index an entry in terrain.txt";
    TEXTURE_UNREADABLE Error "The file is no DDS texture that the game reads." "save it again as DDS";
    TEXTURE_FORMAT Warning "The atlases are DXT5, and the reflection is a DXT5 cube map. Colour maps are best uncompressed, though mods use DXT too."
        "save the atlases as DXT5, the reflection as a DXT5 cube map, and colour maps as 8.8.8.8 ARGB";
    TEXTURE_MIPMAPS Warning "The atlases and the reflection need mipmaps, and colour maps have none."
        "save it again with mipmaps turned on for an atlas or the reflection, and off for a colour map";
    ATLAS_SIZE Warning "An atlas is a square of NUM_TILES tiles a side, each TEXELS_PER_TILE wide, as gfx/FX/pdxmap.shader has them."
        "resize the atlas, or change the two numbers in the shader";

    COLOR_BLACK Error "A black pixel in the province bitmap crashes the game." "repaint it in a province's colour";
    COLOR_UNDEFINED Warning "These pixels belong to no province. The usual cause is a soft brush or a resized layer."
        "repaint the pixels with a hard pencil, or add a row for the colour";
    COLORS_SMOOTHED Error "The bitmap has too many undefined colours to list, so it was probably smoothed."
        "go back to the unsmoothed picture, or have `require \"eu4\"` clean its edges";
    COLOR_DUPLICATE Warning "Several rows have one painted colour, so only one of those provinces has pixels."
        "give each province a colour of its own";
    DEFINITIONS_EMPTY Error "Without rows in the definitions the game has no provinces."
        "write a row such as 1;128;34;64;Name;x for each colour; `require \"eu4\"` in a recipe makes them";
    DEFINITION_DUPLICATE Warning "Two rows define one ID." "delete one, or give it a free ID";
    DEFINITION_HEADER_MISSING Info "The game may take the first row for a header. Published mods do without one."
        "begin the file with province;red;green;blue;x;x";
    DEFINITIONS_UNUSED Info "Rows without pixels, rows past max_provinces and gaps in the IDs only fill the game's log."
        "nothing needs doing. You can delete unused rows, or list their IDs under only_used_for_random";
    PROVINCE_UNKNOWN Warning "A list of the map names an ID that has no definition." "remove the ID, or define it";
    KIND_CONFLICT Warning "A province is listed as a sea and also as a lake or wasteland, or is painted and also set aside for the Random New World."
        "take it out of one of the lists";
    PROVINCE_SCATTERED Warning "A piece of the province lies far from the rest, so armies can jump there. The usual causes are a stray pixel and a colour that is used twice."
        "repaint the piece, or make it a province of its own";
    WATER_OWNED Warning "A sea or a lake has an owner in its history file, which may be left over from another map."
        "delete the owner, or correct the number in the file's name";

    AREA_MISSING Error "The game crashes when a player selects a land province that is in no area."
        "add it to an area, or to `impassable` in climate.txt";
    REGION_MISSING Warning "Every area belongs to a region." "add the area to a region";
    SUPERREGION_MISSING Warning "Every land region belongs to a superregion." "add the region to a superregion";
    CONTINENT_MISSING Warning "Land that is on no continent can crash the game." "add it to a continent";
    CONTINENTS_EMPTY Error "With no province on any continent, selecting a province crashes the game."
        "list the land provinces in continent.txt";
    MEMBER_DUPLICATE Warning "A province, area or region is listed twice where it can have one place only."
        "remove one of the two";
    MEMBER_UNKNOWN Warning "A region or superregion lists a name that the level below does not define."
        "correct the name, or remove it";
    GROUP_DUPLICATE Warning "Two groups, terrains or trade nodes have one name." "rename one, or join them";
    NAME_MISSING Warning "Players see the key in place of the name, and the game logs it."
        "add the key to a file in the `localisation` folder";
    AREA_MIXED Warning "An area holds either land or seas." "give the seas an area of their own";
    SEA_REGION_IN_SUPERREGION Info "Sea regions need no superregion, though the game's own have one." "nothing needs doing";
    REGION_FORM_OLD Info "Only old versions of the game read areas that are listed directly in a region."
        "put `areas = { }` around them";
    RANDOM_WORLD_INCOMPLETE Info "The Random New World needs about 1000 spare IDs, and an empty region (the first), superregion and continent. Normal games need none of it."
        "add random_new_world_region, new_world_superregion and new_world, each `= { }`, and IDs under only_used_for_random";
    CLIMATE_UNKNOWN Warning "The game knows three climates, three winters, three monsoons and `impassable`." "correct the name";

    ADJACENCIES_EMPTY Error "The game crashes unless there is at least one adjacency." "add a strait above the -1 row";
    ADJACENCY_PROVINCE_UNKNOWN Error "An adjacency names a province that is not defined." "correct the ID, or delete the row";
    ADJACENCY_TYPE_UNKNOWN Warning "An adjacency is sea, land, lake, canal, river or blank." "correct the third field";
    ADJACENCY_ODD Warning "The adjacency joins a province to itself, repeats another, crosses no water or is drawn off the map."
        "correct the row, or delete it";
    STRAIT_NOT_NARROW Warning "Armies would walk across more than 48 pixels of sea, so an ID may be wrong." "check both ends";
    CANAL_TILE_INVALID Error "A canal needs NAME_river.bmp, an 8-bit tile that lies within the map."
        "add the tile, or correct the canal's name and its bottom left corner";
    CANAL_OBJECT_MISSING Warning "A canal is drawn by the ambient object of the same name." "add the object to ambient_object.txt";
    FRAME_MISSING Info "The frame around the map is made of ambient objects." "keep the `frame_` objects in ambient_object.txt";

    POSITIONS_EMPTY Error "Without positions, units and cities are nowhere to be seen." "generate them with `icbm-run fix`";
    POSITION_MISSING Warning "Units in a province without a position vanish." "generate it with `icbm-run fix`";
    POSITION_DUPLICATE Warning "A province has two entries in positions.txt." "delete one";
    POSITION_OUTSIDE Warning "A province's city, units, trade node or wind stand in another province." "move the point, or run `icbm-run fix`";
    PORT_OFF_COAST Warning "Ships cannot dock at a port that is not where its province meets the sea." "move the point, or run `icbm-run fix`";
    WIND_NOT_AT_SEA Warning "Trade winds act on seas only." "correct the ID, or delete the line";
    SEASON_INVALID Warning "seasons.txt has winter, spring, summer and autumn, each with two dates such as 00.12.01 and six tints."
        "add what is missing, or correct the date";
    LAKE_STRIP_INVALID Warning "An elevated lake needs three or more points on the map." "add points, or delete the lake";
    LAKE_WINDING Warning "The first three points of an elevated lake run clockwise." "swap the two points of each pair";

    TERRAIN_UNKNOWN Error "An entry of terrain.txt names a terrain that is not among its categories." "correct the name, or add the category";
    TERRAIN_TYPE_UNKNOWN Warning "A category's type is pti, plains, forest, hills, mountains, jungle, marsh or desert." "correct the type";
    TERRAIN_OVERRIDE_DUPLICATE Info "A province has several terrain overrides. The first in the file wins." "remove the later ones";
    TREES_EMPTY Error "The game does not load a tree map without trees." "paint a few trees";
    LAND_SUBMERGED Warning "Grey levels below 94 are under water." "raise the land to 95 or more";
    WATER_DRY Warning "Water shows only below grey level 94, or within an elevated lake."
        "lower it to 93 or less, or add an elevated lake in map/lakes";
    HEIGHT_JAGGED Info "A sudden step in the height map shows as a jagged edge." "blur the height map there";

    RIVERS_EMPTY Error "The game does not load a river map without a river." "draw a river, with a green source";
    RIVER_WIDE Warning "A river is one pixel wide." "erase one pixel of the 2x2 block";
    RIVER_SOURCE Warning "A river system has one green source, at an end; tributaries have none."
        "keep one green pixel, at the head of the main river";
    RIVER_JUNCTION Warning "A tributary ends in a red pixel, and a branch starts with a yellow one, beside the main river."
        "put the red or yellow pixel between the side stream and the main river";
    RIVER_LOOP Warning "A river that runs in a ring has no direction." "break the ring";

    TRADE_ORDER Warning "A trade route must lead to a node that comes later in the file." "move the node down, or correct its name";
    TRADE_LOCATION Warning "A trade node's location is one of its members." "add it to the members";
    TRADE_NODE_MISSING Warning "Land that is in no trade node gives its trade to nobody."
        "add it to the members of a node, or run `icbm-run fix`";
    TRADE_MEMBER_DUPLICATE Warning "A province can be in one trade node only." "remove it from one, or run `icbm-run fix`";
    INSTITUTION_CANNOT_START Error "The institution can start only in places that the map lacks. Each of the game's needs the one before, so no later one starts either. It is a warning on the game's own map."
        "give the mod a common/institutions/00_Core.txt whose `can_start` fits this map";
    EVENTS_EMPTY Warning "The game's `on_actions` call events, so without any there are no elections, heirs or disasters."
        "add the events that common/on_actions calls, or drop the `replace_path`";
    TAG_MISSING Warning "The game needs REB, PIR and NAT for rebels, pirates and natives, and its Catholicism names PAP."
        "declare the tag in common/country_tags; it needs no land";
    HISTORY_DUPLICATE Info "A province has several history files, and the game reads them all." "keep one, unless they are meant to add up";
    HISTORY_DROPPED Warning "A rewrite carries development along, but not the rest of a history that it deletes."
        "copy what should stay from changes.diff into another province's history, or run `icbm-run undo` with your mod's folder";
    EDIT_INVALID Error "An operation names something that the map lacks, or asks for what cannot be."
        "correct the operation; `icbm-run inspect` finds IDs and keys";
    REFERENCE_MISSING Warning "A script names a province, a group of provinces, a terrain, an ambient object or a canal that the map lacks."
        "correct it, or hide the game's file with one of the same name or with `replace_path`";
    CANAL_LEFT_OUT Warning "A canal that the recipe gives does not join two seas over land, so the map has none there."
        "draw it from one sea province, over land, to another";
    COUNTRY_INVALID Error "A country that the recipe gives has a tag or a value that the game cannot use." "correct that country";
    DATE_INVALID Error "A date in the recipe or the request cannot be read." "write it as 1444.11.11";
    EDGES_CLEANED Info "The painted provinces had soft edges, specks or outlines, which went to the provinces beside them."
        "paint with a hard pencil to decide every pixel yourself";
    TEXT_UNWRITABLE Error "The game's files have no way to hold a character of this name or key." "leave that character out";
}
