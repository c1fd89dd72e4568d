//! Every finding about a Hearts of Iron IV map, beside those in [`crate::games::paradox::codes`].
//!
//! An error means that the game crashes, refuses to load or plays wrongly. Anything that working
//! mods also do is at most a warning, and anything that the stock map does is a note.

crate::diagnostic::rules! { "MAP_":
    DEFINITION_FILE_MISSING Error "Without the province definitions the game has no provinces."
        "add map/definition.csv, or correct its name in map/default.map";
    PROVINCE_BITMAP_MISSING Error "There is no province bitmap that fits the definitions."
        "add map/provinces.bmp, or correct its name in map/default.map";
    TABLE_INHERITED Error "The mod lacks a table, so the game loads its own, whose rows were made for another map."
        "add the file. In `icbm-run rewrite`, the operation regenerate_map_positions makes the files of positions, and rebuild_supply those of railways and supply nodes";
    BUILDINGS_FILE_EMPTY Error "The game crashes while loading when buildings.txt has no rows."
        "run `icbm-run fix`, which adds the building positions";
    FILE_BOM Warning "The game may take a byte order mark in a map or state file for part of the first word."
        "save the file as UTF-8 without BOM";
    REPLACE_PATH_INEFFECTIVE Warning "`replace_path` acts on whole folders, by their exact names. This line hides nothing."
        "name a folder of the game, or delete the line";
    REPLACED_FOLDER_EMPTY Error "The game crashes when this folder is replaced and left with nothing in it. It is a warning for bookmarks and names."
        "put one generic file in the folder, or drop its `replace_path`";
    BMP_INVALID Error "The province bitmap is not an uncompressed BMP, so the game cannot read it."
        "save it again as an uncompressed 24-bit BMP";
    PROVINCES_BPP_INVALID Error "The game crashes on a province bitmap that is not 24-bit."
        "remove the alpha channel or palette, and save as a 24-bit BMP";
    DIMENSIONS_NOT_MULTIPLE_256 Error "The game needs both sides of the map to be multiples of 256."
        "pad or crop every bitmap to multiples of 256";
    AREA_ENGINE_LIMIT Error "The game cannot load a map of more than about 13,238,272 pixels."
        "shrink the map, for example to 5632x2304 or 5120x2560";
    BORDER_LIMIT Warning "The game draws about 65,536 borders, which about 21,000 provinces have. Others stay invisible."
        "merge small provinces";
    PROVINCE_ID_DUPLICATE Error "Two rows define one province ID, which shifts the properties of every later row."
        "give one of them the next free ID";
    PROVINCE_ID_GAP Error "Province IDs must run from 0 without a gap. After one, every province gets the properties of another row."
        "give the missing IDs to the last provinces, and update what names those";
    DEFINITION_OUT_OF_ORDER Warning "The game is said to count the rows, so a row out of order may give its properties to another province."
        "sort the rows by ID, as numbers";
    PROVINCE_COLOR_DUPLICATE Error "Two provinces have one colour, so one of them has no pixels."
        "repaint one province in an unused colour, and write that in its row";
    BITMAP_COLOR_UNREGISTERED Error "These pixels belong to no province. The usual cause is a soft brush or a resized layer."
        "repaint the pixels with a hard pencil, or add a row for the colour";
    BITMAP_COLOR_SAMPLE_LIMIT Error "The bitmap has too many undefined colours to list, so it was probably smoothed or saved as JPEG."
        "go back to the unsmoothed picture, and resize only by nearest neighbour";
    DEFINITION_UNUSED Error "A province with no pixels has no position, and the game crashes when it needs one."
        "paint the province, or remove it and close the gap in the IDs";
    INVALID_X_CROSSING Error "Four provinces meet at one corner, where the game cannot build its borders."
        "give one of the four pixels to a neighbouring province";
    COASTAL_MISMATCH Warning "The coastal flag disagrees with the bitmap. The game logs it and believes the bitmap."
        "change the sixth field of the row";
    LAND_CONTINENT_MISSING Error "The game refuses a land province on continent 0."
        "write the number of a continent in the last field";
    CONTINENT_UNKNOWN Error "Continents are numbered by their order in the continent file, and this number is past its end."
        "add the continent to map/continent.txt, or correct the number";
    TERRAIN_UNKNOWN Error "No file in common/terrain defines this terrain category."
        "correct the name, or define the category";
    SEA_TERRAIN_INVALID Warning "A sea province needs a terrain category with `is_water = yes`. Published mods load with others."
        "write `ocean`, or make the province land";
    LAKE_TERRAIN_INVALID Warning "A lake needs a terrain category with `is_water = yes`. Published mods load with others."
        "write `lakes`, or make the province land";
    LAND_TERRAIN_WATER Error "A land province with a water terrain confuses movement and combat."
        "choose a land terrain, or make the province a sea or a lake";
    PROVINCE_TOO_SMALL Warning "The game logs a province of 8 pixels or fewer, and players can hardly click it."
        "enlarge the province, or merge it into a neighbour";
    PROVINCE_LARGE_BOUNDS Warning "The game logs TOO LARGE BOX for a province over an eighth of the map's width or height. A stray pixel is a common cause."
        "look for distant pixels of its colour, or split the province";
    PROVINCE_DISCONNECTED_REVIEW Info "The province is in several pieces. Islands often are; a single pixel is often a mistake."
        "look at the smallest piece, and repaint it if it is a mistake";
    PROVINCE_HOLE_REVIEW Info "The province lies wholly inside another of its kind, so it has one way in."
        "extend it to a second neighbour, unless it is meant as an enclave";
    PROVINCE_THIN_CORRIDOR_REVIEW Info "The province narrows to one pixel, where its borders may be drawn untidily."
        "nothing needs doing, unless the border looks wrong there";
    STATE_ID_MISSING Error "The game cannot load a state that has no ID." "add `id = ` with the next free number";
    STATE_ID_INVALID Error "A state's ID must be a whole number from 1." "correct the ID";
    STATE_ID_DUPLICATE Error "Two blocks define one state. Only a file of the very same name replaces another."
        "delete one, or name the file exactly as the one that it replaces. If a game update took your state's ID, move yours with renumber_map_entity";
    STATE_ID_GAP Error "The game stops loading when state IDs do not run from 1 without a gap."
        "give the missing IDs to the last states, and update what names those";
    STATE_VALUE_INVALID Warning "The game cannot use this figure as written." "write a plain number";
    STATE_CATEGORY_INVALID Warning "A state with no known category has no building slots, and the game logs it."
        "write `state_category = ` with a name from common/state_category";
    STATE_EMPTY Warning "A state with no provinces cannot be seen or reached." "list its provinces, or remove the state";
    STATE_OWNER_MISSING Warning "The game crashes when most effects, or an air mission, touch a state that nobody owns."
        "add `owner = TAG` to its history";
    STATE_CONTROLLER_WITHOUT_OWNER Error "A country cannot control a state that nobody owns." "add `owner = TAG` to its history";
    STATE_LOCALISATION_MISSING Warning "Players see the key in place of the state's name."
        "add the key to a file in localisation/english";
    STATE_DATED_HISTORY_UNRESOLVED Warning "With no bookmark there is no start date, so dated history is not shown or checked."
        "add a bookmark to common/bookmarks, or add --base with the game's folder";
    STATE_CAPITAL_OUTSIDE_STATE Error "A state's capital must be one of its provinces." "name a province of the state";
    VICTORY_POINT_OUTSIDE_STATE Warning "The points are set by a state that does not hold the province, as in a few of the game's own. It is an error if the province is not defined, which crashes the game."
        "move the entry to the state that lists the province";
    PROVINCE_BUILDING_OUTSIDE_STATE Warning "The game does not build in a province that the state does not hold. It is an error if the province is not defined."
        "move the entry to the state that lists the province";
    STATE_PROVINCE_INVALID Error "The state lists a province that is not defined." "remove or correct the number";
    LAND_PROVINCE_STATE_MISSING Error "The game crashes when a player or a unit touches land that is in no state."
        "add the province to a neighbouring state";
    PROVINCE_STATE_DUPLICATE Error "A province can be in one state only." "remove it from one of the lists";
    SEA_PROVINCE_IN_STATE Error "A state cannot hold a sea." "remove the province from the list, or make it land";
    LAKE_PROVINCE_IN_STATE Info "A state may list a lake, as the game's own states do." "nothing needs doing, unless the province was meant to be land";
    STATE_CROSSES_STRATEGIC_REGIONS Error "The game stops loading when a state lies in more than one strategic region."
        "put all of the state's provinces in one region";
    REGION_ID_MISSING Error "The game cannot load a strategic region that has no ID." "add `id = ` with the next free number";
    REGION_ID_INVALID Error "A strategic region's ID must be a whole number from 1." "correct the ID";
    STRATEGIC_REGION_ID_DUPLICATE Error "Two blocks define one strategic region. Only a file of the very same name replaces another."
        "delete one, or give it the next free ID";
    STRATEGIC_REGION_ID_GAP Error "Strategic region IDs must run from 1 without a gap."
        "give the missing IDs to the last regions, and update what names those";
    REGION_PROVINCE_INVALID Error "The strategic region lists a province that is not defined." "remove or correct the number";
    PROVINCE_REGION_MISSING Error "The game crashes on a province that is in no strategic region."
        "add the province to the region of its state or of its neighbours";
    PROVINCE_REGION_DUPLICATE Error "A province can be in one strategic region only." "remove it from one of the lists";
    REGION_NAVAL_TERRAIN_INVALID Error "`naval_terrain` must name a category with `naval_terrain = yes`."
        "write one such as water_shallow_sea, water_deep_ocean or water_fjords";
    SEA_REGION_DISCONNECTED Error "The game refuses a strategic region whose seas are not all joined."
        "move the separate seas to a region that they touch";
    STRATEGIC_REGION_PROVINCES_APART Warning "A region of just two land provinces that lie apart on one landmass is reported to crash the game."
        "add the provinces between them, or merge the region into another";
    ADJACENCY_PROVINCE_INVALID Error "An adjacency needs two different, defined provinces." "correct or delete the row";
    ADJACENCY_TYPE_UNKNOWN Error "An adjacency's type is `sea`, `impassable` or empty." "correct the third field";
    SEA_ADJACENCY_TYPE_MISMATCH Error "A crossing joins two land provinces or two seas, never one of each." "correct one end";
    ADJACENCY_THROUGH_MISSING Error "A crossing between provinces that do not touch needs the province that it passes through."
        "write that province in the fourth field";
    ADJACENCY_THROUGH_INVALID Error "The province that the crossing passes through is not defined." "correct the fourth field";
    ADJACENCY_ACROSS_SEAM Error "A crossing between seas on either side of the map's east-west seam crashes the game at its start."
        "delete the row; the game already joins the seas at the left and right edges";
    ADJACENCY_ROW_LIMIT Warning "Over 2,000 adjacencies is far beyond what the game is known to handle."
        "close long borders with an impassable state instead";
    STRAIT_LANDLOCKED Warning "A crossing over water ends in a province that has no shore, so an ID may be wrong." "name the province on the shore";
    STRAIT_NOT_NARROW Warning "Armies would walk across more than 48 pixels of sea, so an ID may be wrong." "check both ends";
    IMPASSABLE_FIELDS_INVALID Error "An impassable border has no province to pass through, no positions and no rule."
        "write From;To;impassable;-1;-1;-1;-1;-1;;";
    IMPASSABLE_NOT_LAND Warning "An impassable border is meant for two land provinces." "check both ends";
    IMPASSABLE_NOT_ADJACENT Info "The two provinces share no border, so the row does nothing. Many such rows suggest that IDs have shifted."
        "correct or delete the row";
    ADJACENCY_RULE_DUPLICATE Error "Two adjacency rules have one name." "rename or delete one";
    ADJACENCY_RULE_INVALID Error "An adjacency rule needs a name, and every province that it names must exist." "correct the rule";
    ADJACENCY_RULE_MISSING Error "The adjacency names a rule that is not defined." "define it in map/adjacency_rules.txt, or clear the ninth field";
    ADJACENCY_RULE_UNUSED Info "No adjacency that the game reads names this rule." "use or delete the rule";
    SUPPLY_NODE_ROW_MALFORMED Error "A supply node is a level and a province." "write `1 ` and the province";
    SUPPLY_NODE_DUPLICATE Error "A province can have one supply node." "delete the row";
    SUPPLY_NODE_INVALID Error "The game crashes unless a supply node is of level 1, on land that is in a state." "correct or delete the row";
    RAILWAY_ROW_MALFORMED Error "A railway is a level, a count and that many provinces." "correct the row";
    RAILWAY_HEADER_INVALID Error "A railway has a level from 1 to 5, and its count must match its provinces." "correct the first two numbers";
    RAILWAY_PROVINCE_INVALID Error "The game crashes on a railway through anything but land that is in a state." "reroute the railway";
    RAILWAY_DISJOINT Error "A railway steps between provinces with no border or crossing. The line is broken there, and a far jump crashes the game."
        "add the provinces between them, and raise the count";
    RAILWAY_CROSSES_IMPASSABLE Warning "The railway crosses a border that armies cannot." "reroute the railway, or open the border";
    BUILDING_POSITION_ROW_MALFORMED Error "A building position has seven fields." "write state;building;x;y;z;rotation;province";
    BUILDING_POSITION_INVALID Error "The position is not in the state that the row names, so the game drops the row or builds elsewhere. It is a warning for buildings that are only drawn there."
        "move the position into the state, or correct the state's ID";
    BUILDING_UNKNOWN Warning "No file in common/buildings defines this building, so the game has no use for the entry."
        "correct the name, or define the building";
    STATE_POSITION_MISSING Error "The game crashes when an air base or rocket site is used in a state that has no position for it. It is a warning up to version 1.14, where the row only places a model."
        "add the row to map/buildings.txt";
    STATE_SITE_INVALID Warning "Up to version 1.14, airports.txt and rocketsites.txt must name a province of each state."
        "name a province of the state";
    STATE_SITE_MISSING Warning "Up to version 1.14, a state that airports.txt or rocketsites.txt leaves out is reported to crash the game."
        "add a row such as 12={345 }, or run `icbm-run fix`";
    BUILDING_KIND_MISSING Warning "The mod's version of the game has this kind of building, and no place to put one. For floating harbours that is reported to crash it."
        "run `icbm-run fix`, which adds the rows";
    BUILDING_LEVEL_TOO_HIGH Warning "The level is above the `level_cap` of the building, so the game does not build it all."
        "lower the level, or raise the cap in common/buildings";
    BUILDING_NOT_COASTAL Warning "This building can stand only on a coast." "move it to a coast, or delete it";
    PORT_ADJACENT_SEA_INVALID Error "The last field of a port's row must be the sea that it opens on." "end the row with the ID of a sea province that touches the port's province";
    PORT_SEA_NOT_ADJACENT Error "The port opens on a sea that its province does not touch, so ships cannot reach it." "end the row with the ID of a sea province that touches the port's province";
    PORT_NOT_COASTAL Error "A naval base needs a province on the sea; a lake does not count." "move or remove the naval base";
    PORT_LOCATOR_MISSING Error "The game crashes, often hours in, on a naval base that has no position. It is a warning where a base could only be built later."
        "add a naval_base_spawn row for the province to map/buildings.txt";
    NON_PORT_ADJACENT_SEA_SET Warning "Only ports and floating harbours use the last field." "write 0 there";
    FLOATING_HARBOR_LAND_INVALID Warning "The last field of a floating harbour's row should be the land province that it serves. Played mods have rows that serve none." "end the row with the ID of the coastal province that the harbour serves";
    FLOATING_HARBOR_POSITION_REVIEW Warning "A floating harbour normally stands at sea, though some of the game's own do not." "move it just off the coast";
    FLOATING_HARBOR_ASSOCIATION_REVIEW Warning "The harbour serves a province that is inland or in another state, as some of the game's own do." "check the row's state and province";
    FLOATING_HARBOR_MISSING Info "The game is reported to crash when a floating harbour is built at a coast that has no position for it. Yet working maps leave many coasts without one."
        "add a floating_harbor row that ends in the province";
    UNIT_POSITION_ROW_MALFORMED Error "A unit position has seven fields." "write province;type;x;y;z;rotation;offset";
    UNIT_POSITION_INVALID Error "The row is for no province, or lies off the map. It is a warning when units are only drawn in the wrong place."
        "move the position into its province, or delete the row";
    UNIT_POSITION_TYPE_INVALID Error "Unit positions are of the types 0 to 38." "correct the second field";
    UNIT_POSITION_MISSING Info "The province has no place for a standing unit. It is a warning when many have none." "run `icbm-run fix`, which adds the positions";
    UNIT_POSITION_KIND_MISSING Warning "The table of unit positions is empty, or lacks a whole type, so the game has nowhere to draw those units."
        "run `icbm-run fix`, which adds the rows";
    WEATHER_POSITION_ASTRAY Warning "A region's weather is drawn over another part of the map." "move the position, or run `icbm-run fix`";
    WEATHER_POSITION_ROW_MALFORMED Error "A weather position has five fields." "write region;x;y;z;small or region;x;y;z;big";
    WEATHER_REGION_INVALID Error "The weather position is for a strategic region that is not defined." "correct or delete the row";
    WEATHER_SIZE_INVALID Error "A weather position is `small` or `big`." "correct the last field";
    WEATHER_SIZE_CLASS_MISSING Warning "The game is said to need a weather position of each size, though published mods have only one." "add a row of the missing size";
    ENTITY_LOCATOR_MALFORMED Error "A locator or ambient object needs a position of three numbers, and a locator needs a name." "correct the block";
    ENTITY_LOCATOR_DUPLICATE Error "One entity has two locators of one name, so one is never used." "rename or delete one";
    SCRIPT_REFERENCE_MISSING Error "The script names a state, province or strategic region that the map lacks. It does nothing, or crashes the game. It is a warning for a strategic region, and in the files of a base."
        "correct the number, or replace the script in the mod";
    SCRIPT_PLACE_UNFIT Warning "The province exists, but cannot hold what the script puts there: an army at sea, a fleet or a port inland, or a building of another state."
        "name a province of the right kind; `icbm-run inspect` shows each";
    TAGS_TOO_MANY Warning "One mod traced a crash while loading flags to having many more tags than the game's 439. Others have more, so the true limit is not known."
        "if the game crashes while it loads, remove the tags that no country uses";
    DYNAMIC_TAGS_TOO_FEW Warning "The game is reported to crash with many countries and few dynamic tags, which civil wars use."
        "add a file to common/country_tags with `dynamic_tags = yes` and the tags D01 to D75";
    STATE_TAG_UNKNOWN Error "No file in common/country_tags declares this country. It is a warning for a core or a claim." "correct the tag, or declare it";
    COUNTRY_CAPITAL_NOT_OWNED Warning "The country owns states, but its capital is in one that it does not own." "change `capital` in its history file";
    COUNTRY_NAMES_MISSING Warning "A new world is reported to crash when the game must invent a character for a country that has no names." "add the tag, or a `default` block, to common/names";
    COUNTRY_LEADER_MISSING Warning "A new world is reported to crash when a country starts with no leader." "add `recruit_character` or `create_country_leader` to its history";
    TUTORIAL_NOT_REPLACED Warning "The game's tutorial names state 550, and is reported to crash a map without it. An empty file or `replace_path` does not help."
        "add tutorial/tutorial.txt with the one line `tutorial = { }`";
    HEIGHT_UNREADABLE Error "The game cannot read the height map." "save it as an uncompressed 8-bit greyscale BMP";
    HEIGHT_FORMAT Error "The height map must be 8-bit." "convert it to greyscale, with no alpha";
    HEIGHT_SIZE Error "The height map must be as large as the province bitmap." "resize it";
    HEIGHT_LAND_BELOW_COAST Warning "Land lower than 94 is drawn under water." "raise the land to 96 or more";
    HEIGHT_SEA_ABOVE_SURFACE Warning "Sea higher than 95 is drawn as land." "lower the sea to 93 or less";
    HEIGHT_LAKE_ABOVE_SURFACE Warning "The parts of a lake that are higher than 95 are drawn as land." "lower the lakes to 93 or less";
    HEIGHT_SEAM_STEP Warning "The left and right edges differ in height, which shows as a cliff where they join." "blend the two edges";
    LAKE_SURFACE_TOO_HIGH Warning "The whole lake lies above the water's surface, so it looks like land that nobody can enter." "lower it to 93 or less";
    LAKE_TEXTURE_UNRENDERED Warning "Terrain index 14 has no texture. The game's own lakes are painted as ocean." "paint the lake with index 15";
    LAKE_TOO_SMALL Warning "A lake of a few pixels is hidden by its own shore." "enlarge it to 12 pixels, or make it land";
    LAKE_CONNECTED_TO_SEA Warning "The lake looks like part of the sea, but ships cannot enter it." "make it a sea, or put land between them";
    TERRAIN_BITMAP_UNREADABLE Error "The game cannot read the terrain bitmap." "save it as an uncompressed 8-bit indexed BMP";
    TERRAIN_BITMAP_FORMAT Error "The terrain bitmap must be 8-bit, for the game reads palette indices and not colours." "convert it to indexed colour with the game's palette";
    TERRAIN_BITMAP_SIZE Error "The terrain bitmap must be as large as the province bitmap." "resize it by nearest neighbour";
    TERRAIN_BITMAP_INDEX_UNDEFINED Warning "No entry of common/terrain has this index. Editors that reorder the palette cause this." "repaint the pixels, and save with the palette unchanged";
    RIVER_UNREADABLE Error "The game cannot read the river bitmap." "save it as an uncompressed 8-bit indexed BMP";
    RIVER_FORMAT Error "The river bitmap must be 8-bit, for the game reads palette indices and not colours." "convert it to indexed colour with the game's palette";
    RIVER_SIZE Error "The game crashes unless the river bitmap is as large as the province bitmap." "pad or crop it";
    RIVER_INDEX_INVALID Error "Rivers use the indices 0 to 11, on a background of 254 and 255. Others mean that the palette was reordered; it is a warning for a few pixels."
        "repaint the pixels, and save with the palette unchanged";
    RIVER_BLOCK Warning "Rivers must be one pixel wide. The game loses its way in a block of four." "erase one of the four pixels";
    RIVER_NOT_ORTHOGONAL Warning "River pixels join only by their edges, so the game ends the river here." "fill the corner, or erase the pixel";
    RIVER_ON_WATER Warning "Most of this river lies in the sea." "end the river at the coast";
    RIVER_SOURCE_COUNT Warning "A river with its tributaries needs exactly one green source pixel, or it may not be drawn." "keep one source, at the head of the main stream";
    RIVER_DENSITY Warning "There is far more river than on the game's own map, which slows loading and fills the land with crossings." "erase minor rivers";
        PALETTE_REORDERED Warning "The game reads a pixel's index and not its colour, so a palette that an editor shortened or reordered changes the map."
        "load the palette of the game's own file, and save without removing unused colours";
    RIVER_PALETTE_COUNT Warning "The game logs a harmless palette error unless both colour counts in the header are 0." "set bytes 46 to 53 of the file to 0";
    TREES_UNREADABLE Error "The game cannot read the tree bitmap." "save it as an uncompressed 8-bit indexed BMP";
    TREES_FORMAT Error "The tree bitmap must be 8-bit, for the game reads palette indices and not colours." "convert it to indexed colour with the game's palette";
    TREES_SIZE Warning "The tree bitmap is stretched over the map, so other proportions distort the forests." "resize it to 75/256 of the map";
    TREES_INDEX_INVALID Error "The game has no tree for this index. Editors that reorder the palette cause this." "repaint the pixels, and save with the palette unchanged";
    TREES_ON_WATER Warning "Many trees stand in water, so the tree bitmap may belong to another map." "erase the trees over water";
    CITIES_UNREADABLE Error "The game cannot read the city bitmap." "save it as an uncompressed 8-bit indexed BMP";
    CITIES_FORMAT Error "The city bitmap must be 8-bit, for the game reads palette indices and not colours." "convert it to indexed colour";
    CITIES_SIZE Error "The city bitmap must be as large as the province bitmap." "resize it by nearest neighbour";
    CITIES_INDEX_UNDEFINED Warning "No group in map/cities.txt has this index, so no houses are drawn there." "repaint the pixels, or add a `city_group`";
    NORMAL_UNREADABLE Error "The game cannot read the normal map." "save it as an uncompressed 24-bit BMP";
    NORMAL_FORMAT Error "The normal map must be 24-bit." "save it as RGB, with no alpha";
    NORMAL_SIZE Error "The normal map must be half as wide and high as the province bitmap." "resize it";
    NORMAL_NOT_UNIT Warning "The colours are not directions, so the land is lit wrongly. Flat ground is 128,128,255." "make it again from the height map";
    NORMAL_RESPONSE Warning "The normal map does not follow the slopes of the height map, so the light does not fit the relief." "make it again from the height map, with red to the east";
    COLORMAP_UNREADABLE Error "The colour map is not a DDS texture of a kind that the game's own maps use." "save it as DDS: 8.8.8.8 ARGB or DXT5";
    COLORMAP_SIZE Error "The land's colour map is half the map's size; the water's are a half, a quarter and an eighth." "resize it";
    COLORMAP_RANGE Warning "The land's colour map is one flat colour, so the land looks the same everywhere." "paint some variety into it";
    WATER_COLORMAP_FLAT Warning "The water's colour map is one flat colour, so shallows and deeps look alike." "shade it by depth";
    COLORMAP_ALPHA_CITY Info "The alpha channel is the lights of cities at night, and much of the water has them." "make the alpha black, except at cities";
    EDGE_LAND_CUT Warning "Land ends at the east-west seam with water beyond, which shows as a straight coast." "move the land off the edge, or continue it on the other side";
    EDGE_WALL_OPEN Error "Most land borders between the left and right edges are impassable, but this one lets armies walk around the world." "add an impassable row for it to map/adjacencies.csv";
    SEAM_LAND_ADJACENCY Info "The map wraps, so armies can walk from its right edge to its left." "add impassable rows if the map is not a whole world";
    POLAR_LAND Info "Land touches the top or bottom edge, where the map simply ends." "nothing needs doing, unless the land looks cut off";
}
