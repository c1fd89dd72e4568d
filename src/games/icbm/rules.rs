//! Every finding that an ICBM map can get. docs/reference/icbm-checks.md is generated from this list.

crate::diagnostic::rules! { "ICBM_":
    UNKNOWN_KEYWORD Error "The game stops reading a file at a word that it does not know."
        "remove it, or put `//` before it";
    MISPLACED Error "A keyword stands apart from the entry that it is a part of, as `rename` away from `Cities`. The game stops reading there."
        "move it to the entry that it belongs to";
    ARGUMENT Error "A keyword lacks a value or has one of the wrong kind."
        "see docs/reference/icbm-keywords.md for what it takes";
    VALUE Error "A value is none of those that its keyword allows." "write an allowed value";
    RANGE Warning "A number is outside its range, or a minimum is above its maximum."
        "choose a value in the range";
    UNCLOSED Error "A string or a comment has no end." "close it";
    INCOMPLETE Error "An entry or a file lacks something that it must have." "add what is missing";
    ORDER Error "The parts of `Restrictions`, the first lines of `info.txt` and the factions of `SetTotalInitialPopulation` have a fixed order."
        "swap them";
    CONDITION Error "An `IF` cannot be read, or `IF`, `ELSE` and `ENDIF` do not pair up."
        "write `IF \"marker\"`, then at most one `ELSE`, then `ENDIF`";
    USE_LOOP Error "A file reads itself through `USE`, or reads too many others."
        "remove the `USE`; to extend a file of the same name, write `USE PREVIOUS`";
    NO_END Warning "A file does not close with `END`, so it may be cut short." "add a last line `END`";
    AFTER_END Warning "The game reads nothing after a file's `END`." "move `END` to the last line";
    REPEATED Warning "Something that can have one value is given two." "remove one of them";
    NO_EFFECT Info "The game accepts the keyword and does nothing with it." "you can remove it";
    LOCALE Warning "A name or description is in a language that the game does not have."
        "use ENG, CHN, ESP, FRA, GER, ITA or RUS, or idx for the fallback";
    ENCODING Warning "A file is not plain UTF-8, as the game's own are." "save it as UTF-8 without a byte order mark";
    NOT_LISTED Error "The map list shows only files that open with `MAP`, `Name`, `Description` and `Restrictions` in that order, and whose texture pack has a preview."
        "start the file with `MAP` and its `Name` lines";
    MULTIPLAYER_ORDER Warning "The multiplayer check looks for the geography, `OwnershipMap`, `Cities` and the tolerances in that order."
        "move the entry";
    NO_MAP Error "There is no map to check." "put the map file in the mod's MAPS folder";
    FILE_MISSING Error "A file that the map names is in no folder that the game searches. Without `--base` it is a warning, and only for the map's own folders."
        "add the file, or correct its path";
    FROM_GAME Info "Files that the mod lacks may be the game's own."
        "pass the game's folder with `--base` to check them";
    PENDING Warning "A file is still to be made by a run of the game. An error in a release."
        "run the map in the game, then `icbm-run adopt`";
    GENERATE_LEFT Warning "A `generate` or an editor is switched on. The normal game silently loads nothing for those that need the Cheats build. An error in a release, and only a note if a build has put it there for the game's next run."
        "remove it before publishing";
    PROCESS_BORDERS Error "The border steps need an `OwnershipMap` before them, and land paths need `GenerateDimmable`."
        "put `ProcessBorders` at the end of the map file";
    HIDDEN_BY_DOCUMENTS Warning "The game reads a copy in its Documents folder instead of the mod's file. An error in a release."
        "delete the copy in Documents, after moving it into the mod if it is the newer one";
    HIDDEN_BY_MODE Warning "A game mode has a map of the same name, which it loads instead."
        "give the map another file name, or ship a copy for that mode";
    TEXTURE_PACK Warning "A texture pack lacks one of its files."
        "complete the pack, or name the game's: `TextureMap \"Maps/EARTH256K\"`";
    MOD_INFO Error "The game passes over a mod, or a map's own mod, that has no valid `info.txt`."
        "add an info.txt that starts `ICBM MOD \"Name\"`";
    FORCE_LOADING Warning "A mission's starting points are spent before its own mod is loaded, but its setup names something from that mod."
        "add `ForceLoading` after the folder of `MapSpecificMod`";
    REPLACES_DATA Info "A data file in a map's own mod replaces the game's, so the map ignores what game modes and other mods change."
        "start it with `USE PREVIOUS`";
    BINARY Error "One of the game's binary files is damaged, or is of another kind. A warning in a check, since the layouts are known from one version of the game."
        "generate it again";
    TOO_MANY Error "A map has at most 10 factions and 254 terrain types. More than 255 regions is a warning, since the game's files number them in a byte."
        "merge or remove some";
    DUPLICATE Error "Two factions, regions, terrain types or variants share a name, or two share the colour that tells them apart in a picture."
        "make them differ";
    UNKNOWN_FACTION Error "A faction's name or slot matches no `Player`. Names must match exactly."
        "use a name from a `Player` line";
    EVENT_NAME Warning "An event script has a string that is nearly, but not exactly, the name of a faction or a region."
        "spell it as the `Player` line or the region list does";
    OLD_NAME Warning "A recipe renamed a faction, and a file that does not follow, such as an event script, has its old name."
        "if it names the faction, write the new name wherever this file has the old one";
    MODE_COPY Warning "A recipe edited a map, and a game mode's copy of that map has its own value there, so the edit did not reach it."
        "make the change in that copy too, unless the mode is meant to differ";
    STOCK_SCRIPT Info "A faction has no `events`, so it runs the game's event script for its slot. The game's reference says that those scripts fit any faction."
        "write `events = true` to confirm that, a path for a script of yours, or `false` for none";
    UNKNOWN_REGION Error "A name matches nothing in the region list." "use a name from the region list";
    UNKNOWN_CITY Warning "A `rename` or `reloc` matches no city, so it does nothing. Names must match exactly."
        "use the name as the city list spells it";
    UNKNOWN_TERRAIN Warning "A terrain's `Group` is not an earlier type, so the rules cannot count it as one." "name a `Terrain` from a line above";
    UNKNOWN_TYPE Warning "A unit, missile or technology is in none of the data files. Letter case counts for units and missiles."
        "correct the name, or pass the mod or add-on that has it with `--base`";
    MODEL_PREFIX Warning "A faction's `ModelPrefix` is not in `model_info.txt`." "add a `PREFIX` line for it there";
    SHARES Warning "The shares of a faction's regions do not add up to 1." "scale them; `map:rebalance()` does it";
    SEGMENT_TWICE Error "A border segment is listed more than once." "keep it in one region";
    SEGMENT_UNKNOWN Error "A region lists a segment that the borders do not have." "use the number of a centre point, counted from 0";
    SEGMENT_UNUSED Warning "A border segment is in no region." "add its number to a region";
    SEGMENT_ORDER Warning "A region's segments are not in rising order." "sort them";
    REGION_DROPPED Warning "The game drops a region that lists no segment." "add its segment numbers";
    REGION_UNOWNED Info "A region is missing from the default file, so nobody owns it." "give it an owner, unless it is meant to be neutral";
    FACTION_EMPTY Warning "A faction starts with no region or no city." "give it one, or set `Active No`";
    CITY_LINE Error "A line of a city list cannot be read. A warning when only junk follows a number."
        "write `Name;population;x;y`";
    CITY_TWICE Warning "Two cities share a name, and so their model, `rename` and `reloc`." "rename one of them";
    CITY_ON_WATER Warning "A city stands outside the land mask, where no army can reach it."
        "move it, or add it to the relocation file";
    CITY_MOVED Info "A city of your list was not on the land of its region, so the build moved it. A warning if it moved far."
        "correct its `lon` and `lat`, unless the new place suits you";
    CITY_NEUTRAL Warning "The game removes a city that is in no owned region. A note for the cities of a faction that is not active." "move it, or give its region an owner";
    CITY_MODEL Info "No `ModelsPath` folder has a `<name>.bin` for a city."
        "start the map once in the Cheats build with `Generate` after the folder";
    CITIES_THINNED Info "A faction has more cities than `MaxPerPlayer`, so the game removes some." "raise the limit to keep them all";
    PICTURE_COLOR Error "A source picture has a colour that stands for nothing, as a soft brush leaves."
        "repaint it with a hard pencil, in the exact colours";
    PICTURE_CORNER Error "A pixel of an ownership picture is alone, or joined to its area only at a corner. It can crash the game."
        "paint it over, or join it along an edge";
    MASK_INVERTED Warning "The picture of a `Generate from … SVG` says which side is land, and has it outside the outlines."
        "add or remove `water black`, unless the outlines are those of the seas";
    OUTLINES_CROSS Warning "Two outlines of a mask cross." "move a vertex so that they pass each other";
    LOOSE_END Warning "A border line leads nowhere, so it divides nothing." "join it to another line, or delete it";
    BORDERS_CROSS Warning "Two border lines cross without a point." "add a point where they meet";
    BORDER_POINT Error "A line of the point-and-edge file names a point that is not there." "count the `P` lines from 0";
    ENCLOSED Error "An area lies wholly inside another, which the game cannot split."
        "join it to the outer border with two lines";
    CENTER Error "A centre point is in no closed area, or in the same one as another."
        "close the border round it, or move the point";
    UNREACHABLE Warning "No army can walk or land in a region." "link its land to a neighbour, or bring the ships' mask within `BOARD_TOLERANCE` of it";
    NO_SEA_ACCESS Warning "A faction has no coast on the ocean, so it has nowhere for a fleet." "give it a coastal region, or open a strait";
    SEA_CUT_OFF Info "A large body of water has no way to the ocean." "widen the strait, unless it is meant to be a lake";
    STALE Warning "A generated file no longer fits the files that it was made from. An error in a release." "generate it again";
    SETTING Error "A recipe gave a value that the file cannot take." "see docs/reference/icbm-keywords.md for what it takes";
    NAME_UNWRITABLE Error "A recipe gave a name with a character that the file has no way to hold." "choose another spelling";
    RUNS_LEFT Warning "A built map still needs runs of the game for its binaries. An error in a release."
        "run `icbm-run finish` with the recipe";
    ROUTE Warning "A recipe asks for something that only the game's Cheats build can make, and its `route` is \"normal\"."
        "write `route = \"full\"`, or take the setting out";
    HANDOVER Error "The game has to make a binary again, but the map lacks a file to make it from."
        "add that file to the mod's sources";
    NOT_MADE Error "`adopt` did not find what the built map asks the game to make."
        "follow the steps that the build prints after \"Next\"";
    MADE_TOO_EARLY Error "The game's files may have been made for an earlier build, from other sources."
        "start the map in the game again, or add --force if you know that the sources were the same";
    ADOPTED Error "A record of the hand-over cannot be read." "update icbm-run, or delete the record's folder";
}
