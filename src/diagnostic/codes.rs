//! The codes that belong to no game, including those that the stdlib and the bundled recipes raise.
//!
//! `games::rules` joins this table and those of the games into the registry. A test fails if a code
//! is raised that the registry lacks. Where a code is raised, the remedy is usually more exact than
//! the one here.

crate::diagnostic::rules! { "":
    // The command line.
    USAGE Error "The command line has a flag or a value that the command does not take." "see `icbm-run --help`";
    USAGE_CODE Error "`explain` found no code and no explanation with these words." "try fewer words, or run `icbm-run explain` to list every code";
    USAGE_DOCUMENTS Error "The game's folder in Documents was not found." "name that folder with --documents";
    USAGE_EDIT Error "The editor cannot open this file, or cannot save to the place that was named." "name a mask, a drawing or a map file, and an SVG file to save to";
    USAGE_RENUMBER Error "The recipe has no files that could follow the IDs of a world." "name a recipe with a locked world and a `keep` folder or `places`";
    USAGE_GAME Error "The folder holds no map of a game that this command works on." "name the mod's top folder, or say which game it is with --game";
    USAGE_INIT Error "The arguments of `init` do not fit together." "see `icbm-run init --help`";
    USAGE_LIBRARY Error "A command for libraries was run in the wrong folder, or with a library or flag that it cannot use." "run it in the recipe's folder, and see its --help";
    USAGE_LOG Error "The game's log was not found in the place where the game keeps it." "start the game with the mod once, or name the file after --log";
    USAGE_LOCK Error "The arguments of `lock` do not name one world with a lock, or an area of it." "see `icbm-run lock --help`";
    USAGE_MAP Error "A project can only start from a map file in the MAPS folder of a mod." "copy the map and its files into a mod that has an info.txt";
    USAGE_MODULE Error "A module was asked for that does not exist, or an embedding program added one under a name that is taken." "`icbm-run reference` lists the modules";
    USAGE_NAME Error "The games cannot load a mod from a folder with this name." "give --name with English letters, digits, spaces, `-` and `_`";
    USAGE_OPTION Error "`--set` names an option that the recipe does not have, or gives a value of the wrong kind." "--list shows the recipe's options";
    USAGE_OUT Error "The output folder holds sources. It must be safe to delete, so builds refuse it." "choose an --out folder that holds no sources";
    USAGE_PATH Error "A file or folder on the command line does not exist, or is of the wrong kind." "check the spelling, and put quotes around a path that has spaces";
    USAGE_PLACES Error "The command `places` needs a recipe with one world, or the prefix of one of its worlds." "name a recipe that calls `world.declare`, and add --world if it has several";
    USAGE_RECIPE Error "The recipe file was not found." "name a Lua file, or a folder that has a build.lua";
    USAGE_REQUEST Error "The request cannot be read, or is not of the form that the command takes." "correct the JSON file or the flags";
    USAGE_ROOT Error "A root has a name that is not allowed, or is not a folder." "write --root NAME=DIR with a plain name and an existing folder";
    USAGE_SETTINGS Error "Your settings file cannot be read, or no folder for the cache was found." "correct the file, or name a folder with --cache";
    USAGE_STEP Error "The recipe has no step with this name." "add --list to see the names of the steps";
    INIT_EXISTS Error "`init` never replaces a file, and the folder already has one that it would write." "name a new or empty folder";
    SILENCE_INVALID Error "An entry of an ignore list is not a pattern, or seems to be a misspelling of one of our codes." "correct the entry; `icbm-run explain` lists the codes";
    BASELINE_INVALID Error "icbm-run.baseline.json is damaged, or a later version wrote it." "update icbm-run, or write the file again with `icbm-run check --accept`";
    CANCELLED Error "The work was stopped before it finished. No file is left half written." "run it again; the steps that had finished are cached";
    MCP Error "The MCP server could not talk to its client." "start `icbm-run mcp` from an MCP client";
    INTERNAL Error "This is a fault in icbm-run itself, not in your files." "please report it, with the recipe and its sources";
    NEXT Info "A recipe says what to do after the build." "follow it, if you like";

    // Recipes.
    LUA_SYNTAX Error "A Lua file cannot be read. The cause is often just before the place that is named." "look for a missing comma, quote, bracket or `end`";
    LUA_ERROR Error "The Lua code failed while it ran, or called `error`." "correct the line that is named";
    RECIPE Error "The recipe or one of its libraries reported this with `log`, and gave it no code." "read the message, and the line of the recipe that reports it";
    RECIPE_ARGUMENT Error "A function was given a value of the wrong kind, or one that is out of range." "correct the call; `icbm-run reference` shows what each function takes";
    RECIPE_SETTING Error "A setting is unknown, missing, or has a value that cannot be used." "correct the setting; `icbm-run reference` lists them";
    RECIPE_CAPTURE Error "A step runs as a copy of its function, and this one uses a value that cannot be copied." "make that value inside the step, or keep only plain data outside it";
    RECIPE_GLOBALS Warning "A metatable on `_G` has no effect inside steps." "keep defaults in a table of your own";
    RECIPE_HANDLE Error "The code uses a step as if it were the step's value." "list the step among the needs, and use the function's argument";
    RECIPE_NEED Warning "A step's list of needs has a name that is not defined yet, so that need is missing." "declare a step before those that need it";
    RECIPE_NESTED_STEP Error "Steps are declared before any of them runs, so one cannot be declared inside another." "declare it at the top level";
    RECIPE_TOP_LEVEL Error "The top level of a recipe runs again after every change, so slow work and writing belong in steps." "move the call into a step";
    RECIPE_UNDEFINED Warning "Lua reads a word without quotes as the name of a variable. There is no such variable, so the setting is left out." "put a text in quotes, or correct the name";
    RECIPE_VALUE Error "Only plain data and userdata can be returned from a step or passed to a built-in function." "leave functions and cycles out of the value";
    STEP_DUPLICATE Error "Two steps have the same name." "rename one, or give one of the two maps a `prefix`";
    STEP_MANUAL Error "A step needs one that runs only when it is named, so it could never run by itself." "give it `manual = true` as well";
    STEP_NAME Error "A step's name must be usable on the command line." "use a name on one line that does not start with `-`";
    MODULE_MISSING Error "`require` found no Lua file and no built-in module with this name." "correct the name, or add the library with `icbm-run add`";
    MODULE_NAME Error "`require` takes the name of a module, not a path that leaves the recipe's folder." "write it as `folder.file`";
    SANDBOX Error "Recipes run in a sandbox, without `io`, `os` and compiled Lua, so that a stranger's recipe is safe to build." "read with `fs`, write with `out`, and load Lua files with `require`";
    ROOT_FOUND Info "The recipe read a folder of a game that was found on this machine." "nothing needs doing; --root names another folder";
    ROOT_UNKNOWN Error "A recipe can read outside its folder only where you have granted a root." "add --root NAME=DIR";
    REFERENCE_GAP Warning "A public Lua module lacks an example, a description of a function or a field, or the type of a parameter." "add the annotation";
    HOUSE_RULE_INVALID Error "A house rule is declared in the wrong place, or its code is taken or cannot be used." "declare it in icbm-run.rules.lua, with a code that starts with the name of your team or library";
    HOUSE_RULES_SKIPPED Warning "The house rules did not run, because some of the map's files could not be read, or a library that may have rules is missing." "repair the other findings, add --base with the game's folder, or run `icbm-run fetch`";
    HOUSE_RULES_STOPPED Error "The house rules could not be loaded, or one of them failed. So some of their findings may be missing." "fix the error that comes with this one; --no-rules checks without them";
    TEST_NONE Error "The library's tests folder holds no test." "put a Lua file there that declares one step for each test";

    // Limits.
    LIMIT_DEPTH Error "Modules require one another through too long a chain." "require them from the recipe instead";
    LIMIT_FILE_SIZE Error "The file is larger than any real file of its kind." "crop or split it first";
    LIMIT_INPUT Error "The code looked for so many files that their names filled the memory set aside for them." "look for a loop that never ends";
    LIMIT_INSTRUCTIONS Error "The Lua code ran for more instructions than are allowed." "look for a loop that never ends, or raise the limit";
    LIMIT_MEMORY Error "The Lua code used more memory than is allowed." "look for a table that grows without end, or raise the limit";
    LIMIT_NESTING Error "A script's blocks are nested deeper than those of any real mod." "look for a missing `}`";
    LIMIT_OUTPUT Error "A step wrote or reported more than is allowed." "look for a loop that never ends";
    LIMIT_PROVINCES Error "The picture has more colours than a map can have provinces. Smoothed edges are the usual cause." "paint each province in one flat colour";
    LIMIT_STEPS Error "The recipe declares more steps than are allowed." "look for a loop that never ends, or let each step do more";
    LIMIT_THREADS Error "The system would not start another thread." "close other programs, or use fewer cores with -j";
    LIMIT_TIME Error "A step ran for longer than is allowed." "look for a loop that never ends, or raise --max-time";
    LIMIT_WORKBOOK Error "A workbook is far larger than any real table. One stray cell far from the others is the usual cause." "delete the stray cells, or copy the table to a new workbook";
    LIMIT_USERDATA Error "The code holds too many pictures and other large values at once." "keep fewer of them, or split the work into steps";

    // Sources.
    FILE_MISSING Error "A file or folder that is needed does not exist." "create it, or correct its path";
    FILE_IO Error "The system could not read or write a file. Another program may have it open, or the disk may be full." "close that program or free some space, and try again";
    FILE_ENCODING Error "A text file is in an encoding that cannot be read, or that cannot hold a letter that must be written." "save it again as UTF-8";
    FILE_CONFLICT Error "Git could not merge two versions of a file, and left both in it between conflict markers. No game can read it like that." "keep the lines that you want, and delete the lines that start with <<<<<<<, ======= and >>>>>>>";
    FILE_CODE_PAGE Info "A text file is not UTF-8, and its letters may have been read in the wrong alphabet." "save it as UTF-8";
    SOURCE_CHANGED Error "A source changed while the build was reading it, so the result could mix two versions." "build again";
    PATH_INVALID Error "Windows cannot hold a file with this path." "choose a shorter or plainer name";
    PATH_OUTSIDE Error "A path or a link leads out of the folder that may be read or written." "move the file into that folder, or grant its folder with --root";
    PATH_PATTERN Error "A pattern of files cannot be read." "close each `[` and `{`";
    JSON_SYNTAX Error "A file is not JSON of the form that is needed." "correct it; JSON allows no comments, and no comma before a closing bracket";
    TABLE_COLUMN Error "A table lacks a column that is needed, or has one that means nothing." "correct the header";
    TABLE_DAMAGED Error "A table's rows or columns cannot be told apart." "correct the line, or save the table again from the spreadsheet";
    TABLE_FORMAT Error "The workbook is damaged, has a password, or is in a format that cannot be read, such as .xls." "save it again as .xlsx or .ods, with no password";
    TABLE_SHEET Error "A workbook lacks the sheet that is named, or it is not clear which sheet is the table." "name the sheet after the path, as in world.xlsx#Cities";
    TABLE_TITLE Info "The first lines of a table do not look like a header, so they were taken for a title." "if the header is among them, give every column a name";
    TABLE_VALUE Error "A cell is empty, or does not hold the kind of value that its column needs." "correct the cell";
    FONT_FORMAT Error "The file is not a TrueType or OpenType font." "name a .ttf, .otf or .ttc file";
    FONT_LETTERS Warning "A text on a picture has letters that the font lacks, or is in a script that cannot be drawn, such as Arabic." "set `font` to a font file that has the letters";
    PICTURE_COLOR Error "A picture that is read by its colours has one that stands for nothing. Smoothed edges are the usual cause." "repaint the pixel with a hard pencil";
    PICTURE_DAMAGED Error "A picture's file is cut short or damaged." "open it in a paint program and save it again as PNG";
    PICTURE_EXTENT Error "A GeoTIFF is not in degrees, or does not cover the part of the globe that is needed." "export it again as WGS 84 (EPSG:4326)";
    PICTURE_FORMAT Error "The file is not a picture in a format that can be read." "export it as PNG, BMP, JPEG or WebP";
    PICTURE_NOISE Error "A picture that is read by its colours has the noise that JPEG or another lossy format leaves." "go back to the original picture, and save that as PNG";
    PICTURE_SIZE Error "A picture is empty or too large, or two pictures that must match differ in size." "resize it";
    BMP_INVALID Error "A bitmap is damaged or compressed." "save it again as an uncompressed BMP";
    DDS_INVALID Error "A texture is damaged, or in a format that cannot be read." "save it again as DDS: 8.8.8.8 ARGB, DXT1, DXT3 or DXT5";
    COLOR Error "A text is not a colour." "write six hexadecimal digits, as in `#1188FF`";
    COORDINATES Error "Two numbers are not a longitude and a latitude. They may be swapped, or in metres." "give degrees, longitude first; in a GIS, export as WGS 84 (EPSG:4326)";
    SHAPES_DAMAGED Error "A file of shapes is cut short or damaged." "export it again from the program that made it";
    SHAPES_FORMAT Error "A file is not in a format that shapes can be read from." "use GeoJSON, plain SVG or a shapefile";
    SCRIPT_EDIT_OVERLAP Error "Two edits to a script change the same text." "edit either a block or what is in it";
    VIEW_TOO_LARGE Error "The picture or page would be too large to draw." "choose a smaller part or scale, or number the areas from 1";

    // Outputs and the cache.
    OUTPUT_BUILT Error "A build or `install` wrote this mod, and the next one would undo the change." "make the change in the recipe or its sources";
    OUTPUT_CONFLICT Error "Two outputs have the same path. On Windows, letter case does not tell paths apart." "let one step write it, or give one of the files another name";
    OUTPUT_EDITED Warning "An output was edited by hand. The build saved that version aside before it replaced the file." "make the change in the recipe or its sources, so that it lasts";
    OUTPUT_FOREIGN Error "A file that icbm-run did not write is in the way, and it may be your work." "move it, choose another folder, or add --force";
    OUTPUT_HIDDEN Warning "The recipe looked for a file in the output folder, which a recipe cannot see." "choose an --out folder that holds no sources";
    OUTPUT_MANIFEST Error "The list of outputs is damaged, or a later version wrote it." "update icbm-run, or build into a new folder";
    OUTPUT_OLD Info "A file is from an earlier run of a step that did not run this time, so it may be out of date." "name that step in the command to make it again";
    OUTPUT_OTHER_RECIPE Error "Another recipe built this output folder, and this build would replace or remove its files." "give each recipe its own --out folder, or add --force";
    CACHE_DAMAGED Error "Something in the cache was lost or failed its checksum. The cache is always safe to delete." "build again; if it happens again, check the disk or choose another folder with --cache";

    // Changes to your own files.
    COMMIT_PENDING Error "A rewrite of this mod was cut short, so its files may be a mix of old and new." "run `icbm-run check` on that mod, which puts them back";
    COMMIT_RECOVERED Info "A rewrite had been cut short, and its files have been put back as they were before it." "run it again";
    COMMIT_EDIT_KEPT Warning "A file was edited after a rewrite was cut short. The edit was saved aside before the file was put back." "copy from that file what you want to keep";
    COMMIT_FILE_CHANGED Error "A file changed after the rewrite had read it, so nothing was written." "let the other program finish, and run the rewrite again";
    COMMIT_JOURNAL Error "The record of a rewrite is damaged, or a later version wrote it." "update icbm-run, or move the record's folder out of the mod";
    DIFF_MEANING Info "What a recipe's edit has changed in an existing map." "nothing needs doing";
    DIFF_PAINTED_OVER Warning "A place has no pixels in the newer version, but is still defined. This happens when a picture is saved from a copy that is older than the place." "paint the place back in, or remove it with `icbm-run rewrite`";
    MERGE_CONFLICT Error "Both sides of a merge changed the same thing in different ways, so only you can choose." "make the two sides agree here and merge again, or add --take ours or --take theirs";
    MERGE_EDIT_KEPT Warning "A file that you edited during a git merge is taken as merged. The IDs in it are not renumbered." "make sure that it has both sides' changes, with the IDs of the result";
    MERGE_GIT_STATE Error "Git is in the middle of something that `merge` cannot finish." "run `git status`, and finish or abort that first";
    MERGE_PAINTED_OVER Error "One side's picture lacks a place that its other files still have. This happens when the picture is saved from a copy that is older than the place." "on that side, paint the place back in, or remove it with `icbm-run rewrite`";
    MERGE_RECORD_INVALID Error "icbm-run.updates.json, which records the updates that were merged into a mod, is damaged, or a later version wrote it." "update icbm-run, or restore the file";
    MERGE_WRONG_VERSION Error "The folders given to `merge` are not the version that your mod is written for, your mod, and a newer version. Merging them would mix up IDs." "write `icbm-run merge OLD MOD NEW`, with whole copies of both versions";
    APPLY_REFUSED Error "The recipe does not edit this mod, or its files would add an error to it. Nothing was written." "let the recipe read the mod as @base, and correct what it writes";
    UNDO_FILE_CHANGED Error "A file was edited after the rewrite, and undoing the rewrite would lose that edit." "take the later edit back first";
    UNDO_NOTHING Error "No rewrite or fix of this mod is left to undo." "name the mod's top folder";
    EDIT_BUSY Error "The map is open in another editor, which holds its unsaved changes." "use that editor's page, or stop it with Ctrl+C first";
    EDIT_CHANGES_UNREADABLE Error "The file with the map editor's unsaved changes cannot be read." "use the icbm-run that wrote it, or delete the file to start without those changes";
    EDIT_CONTINUED Info "The editor opened the file that it saved last time, not the original." "to start afresh, save under a new name";
    EDIT_DRAWING Error "The drawing that the editor's page sent cannot be saved." "undo the last change, or open the page again";
    EDIT_FILE_CHANGED Error "Another program changed the file after the editor had read it, so nothing was saved." "download your version to keep it, or load the file again";
    EDIT_GESTURE Error "The map editor's tool cannot do anything where it was used." "the line above the map says how to use the tool";
    EDIT_OUTPUT Warning "The file is in a built mod, so the next build will replace your edits." "edit the recipe's source instead";
    EDIT_STOPPED Error "The editor's page cannot save, because icbm-run is no longer running." "download your edits, start the editor again, and load them there";
    SERVE_PAGE Error "There is no map to show in the browser." "fix the errors that stop the map from being drawn";
    SERVE_PORT Error "The server could not start, or has stopped." "start it again, with another --port or with none";

    // Installing.
    BASE_FOUND Info "The game, or a mod that this one depends on, was found on this computer. The mod takes from it the files that it lacks." "if that is the wrong folder, add --base DIR or --no-discover";
    BASE_MISSING Warning "The mod depends on another that is not on this machine, so that mod's files were not seen." "subscribe to it, or name its folder with --base";
    FINISH_WAITING Error "`finish` waited for as long as --wait allows, and the game did not make its files." "start the map in the game, and run the command again";
    INSTALL_DESCRIPTOR Error "The launcher lists only mods that have a descriptor.mod." "give the mod one, with at least a name";
    INSTALL_PATH Error "The game cannot load a mod from a path with letters that are not English, and no other folder could be written to." "name a folder with a plain path after --mods";
    INSTALL_ELSEWHERE Info "The game cannot load a mod from a path with letters that are not English, so the mod was put in a folder with a plain path." "nothing needs doing; --mods names another folder";
    INSTALL_FOREIGN Error "Another mod is installed under this name." "choose another --name, or add --force to replace it";
    INSTALL_LEFT_OUT Warning "Some files were not installed, because Windows cannot hold their names." "give each file a plain name of its own";
    INSTALL_NOT_BUILT Error "The recipe that built this mod was not found, so the mod cannot be built afresh." "name the recipe, or add --no-build to install the mod as it is";
    INSTALL_NO_GAME Error "The game has no folder in Documents yet." "start the game once, or name its folder with --documents";
    INSTALL_OPTIONS Info "`install` built the mod again with the options of the last build." "give --set to choose others";
    INSTALL_ROOT Error "`install` builds the mod again, and the last build had a root that is not granted now." "add the same --root to this command";
    INSTALL_SAVED Info "The launcher's earlier file for this mod was saved aside before it was replaced." "delete that copy if you do not need it";

    // Libraries.
    GIT_FAILED Error "git could not fetch a library." "check the URL, the revision, the folder and your connection";
    GIT_MISSING Error "A library from git needs the program `git`." "install git, or download the library and add its folder";
    LIBRARY_CHANGED Error "A library's files are not those that icbm-run.lock records." "find out why; `icbm-run update` accepts them as they are";
    LIBRARY_CYCLE Error "Two libraries depend on each other." "move what they share into a library that names neither";
    LIBRARY_DEPTH Error "There are too many libraries, or they depend on one another through too long a chain." "merge some of them";
    LIBRARY_EDITED Warning "A fetched library had been edited. That copy was moved aside before it was fetched again." "to work on a library, add it by its folder";
    LIBRARY_FILE Error "A library has a link, or a file that Windows cannot hold." "tell its author";
    LIBRARY_HIDES Warning "A library has the name of a built-in module, so `require` gives the library." "unless you mean that, rename it in icbm-run.toml";
    LIBRARY_LOCK Error "icbm-run.lock is damaged, or a later version wrote it." "restore the file or update icbm-run; or delete the file and run `icbm-run update`";
    LIBRARY_MANIFEST Error "An icbm-run.toml has an entry that is unknown or cannot be used." "correct the entry";
    LIBRARY_MARKED Info "`add` wrote `[library]` into the folder's icbm-run.toml, which lets recipes read that folder." "nothing needs doing";
    LIBRARY_MISSING Error "A library's folder was not found, or it has not been fetched yet." "correct its path, or run `icbm-run fetch`";
    LIBRARY_SIZE Error "A library has more files or bytes than are allowed." "keep it in a folder that holds nothing else";
    LIBRARY_UNLOCKED Error "icbm-run.toml names a library that icbm-run.lock does not record." "run `icbm-run update` in the recipe's folder";
    LIBRARY_VERSION Error "No tag of a library's repository is in the range of versions that was asked for, or the tag and the library's manifest name different versions." "ask for a version that exists; authors tag each release as v1.2.0";
    LIBRARY_UNMARKED Error "A recipe may read a folder as a library only if that folder says that it is one." "give the folder an icbm-run.toml with the line `[library]`";

    // Worlds.
    NAME_UNDEFINED Error "Neither the game nor the mod defines a resource, building, culture, religion or the like of this name." "correct the name, or define it in the mod's `common` folder";
    PLACES_EXIST Error "The command `places` does not replace a table unless it is told to." "name another file with --to, or add --force";
    PLACE_NOT_APPLIED Warning "A railway, a supply node or a position in a table of places does not fit the map, so the mod is built without it. An edit may have moved a coast or a border." "draw it again, take the edit back, or delete the row";
    PLACE_NOT_FOUND Error "A row of a table of places does not point at a place of its kind. New land or water may have covered its pixel." "correct its pixel, degrees or ID, or delete the row";
    PLACE_LEFT_PIXEL Info "An edit has put a row's pixel in another place. The row stays with the place that it was about." "give the row a pixel of the place that you mean";
    PLACE_ON_WATER Warning "A row names a province that is water. New water may have covered its pixel." "move the row to land, or make its `kind` sea or lake";
    PLACE_REFUSED Error "A row of a table of places would break a guarantee of the world or a rule of the game." "change the row as the message says";
    PLACE_VALUE_UNUSED Info "One of the games has no use for a cell of a table of places." "nothing needs doing if the cell is for another game";
    PORT_CHANGED Info "A ported map is not exactly as it was, because of the rules that all the games' maps must meet." "`icbm-run show RECIPE world.ported` lists each place";
    PORT_SOURCE_UNFIT Error "This mod or export holds no map that a world can start from." "name a mod with its own map, or a full JSON export of Azgaar's Fantasy Map Generator";
    WORLD_COLOR_MISSING Warning "A colour that the settings name is not in the picture." "paint it, or correct the colour";
    WORLD_COUNTRY_TAG_INVALID Error "A country's tag is not allowed, or two countries share one." "give each country its own: a capital letter, then two capitals or digits";
    WORLD_CROP_INVALID Error "The map's edges do not enclose a part of the globe." "give them in degrees, with south below north";
    WORLD_DIMENSIONS_INVALID Error "The world is too small or too large to make." "choose another width and height";
    WORLD_LAND_TOO_SMALL Error "The world has no land, or too little for its countries." "ask for fewer countries, or draw more land";
    WORLD_LEFT_OUT Info "Some of the countries or places that were given got no province, so the world leaves them out." "make the map larger or its provinces smaller, if you need them";
    WORLD_NAME_UNKNOWN Error "A place that is to be renamed does not exist. Made-up names change with the seed and the provinces." "correct the old name, or take it out";
    WORLD_NO_SEA Error "The world is all land." "leave some sea; in a picture, land is light and sea is dark";
    WORLD_OPERATION_REFUSED Error "One of a world's `operations` names no place, or its result would break a guarantee of the world." "correct the operation, or take it out";
    WORLD_PARTS_DIFFER Error "Parts of different worlds were used together." "take them all from one `world.declare`";
    WORLD_PROVINCES_IMPOSSIBLE Error "Some land or water is too thin to hold provinces that the games accept." "widen it, or make the map larger";
    WORLD_SETTING_INVALID Error "No world can be made with this setting." "correct the setting";
    WORLD_CHANGED Info "An edit has changed the locked world. This is a warning if provinces or states got other IDs." "check the scripts that name those places, and commit the lock with the sources";
    LOCK_DAMAGED Error "A world's lock was cut short, edited by hand or merged." "restore it from version control";
    LOCK_MISSING Error "A world's lock is lost, or there is none to change, or no earlier copy to bring back." "restore a lost lock, or take the built mod with `lock from`; only `lock anew` and `lock from` keep copies";
    LOCK_MOD_UNFIT Error "This mod cannot be taken as the lock of the recipe's world." "name a mod for Hearts of Iron IV or Europa Universalis IV that was built from this world";
    LOCK_NOT_WRITTEN Warning "The mod was built, but its world's lock could not be saved, so the next edit may give places other IDs." "make the recipe's folder writable, and build again";
    LOCK_ID_GONE Error "One of your files names a place that an edit of the world has removed." "remove the line, or name another place; or take the edit back";
    LOCK_ID_JOINED Warning "An earlier `renumber` may have given two places one ID in your files, and cannot be taken back since they have changed." "compare the changed lines with the older ones in version control";
    LOCK_ID_MOVED Error "One of your files names a place to which an edit of the world gives another ID." "run `icbm-run renumber` on the recipe";
    LOCK_ID_UNKNOWN Error "Your files name IDs of a mod that was built without a lock, so this build may give those IDs to other places." "run `icbm-run lock from` with the recipe and that mod";
    LOCK_ORPHANED Error "A world has no lock, but there is one for a recipe that is gone." "if you renamed the recipe, rename its lock too; for a new world, delete that lock";
    LOCK_OUTDATED Error "The build would change a world's lock, and --locked forbids that." "build without --locked, and commit the lock with the sources";
    LOCK_TOO_NEW Error "A later version of icbm-run wrote this world's lock." "update icbm-run";
    LOCK_UNSETTLED Error "A world's lock changes again each time that it is read. This is a fault in icbm-run." "please report it, with the recipe, its sources and the lock";
    EARTH_CITY Error "A row of the Earth's table of cities cannot be used." "correct the row";
    EARTH_COUNTRY Error "A row of the tables of one of the Earth's years cannot be used." "correct the row";
    EARTH_REGION Error "A row of the Earth's table of regions names an unknown member, or leaves the region too little land." "correct the row";
    EARTH_ROUTE Error "A row of the Earth's table of routes is not a list of points." "write a longitude and a latitude for each point";
}
