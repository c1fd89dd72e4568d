//! The codes for refused operations, and for changes that the user should review.

crate::diagnostic::rules! { "MAP_":
    WORLD_DIMENSIONS_INVALID Error "Both sides of a map are multiples of 256, and it has at most 13,238,272 pixels." "choose a size such as 2048x1024 or 5632x2048";
    WORLD_COUNTRY_TAG_INVALID Error "Each country has a tag of its own: a capital letter, then two capitals or digits, and no word that the game or Windows reserves." "choose another tag";
    WORLD_LAND_TOO_SMALL Error "Each country needs a state, and the world has too little land for them all." "ask for fewer countries, more land, or smaller provinces";
    WORLD_SETTING_INVALID Error "No world can be made with this setting." "correct the setting";
    WORLD_REPLACE_PATHS Info "The launcher reads the .mod file beside the mod's folder, and not the descriptor in it."
        "copy the replace_path lines of descriptor.mod into that file";
    WORLD_OLD_FILES Warning "Files that were written for another map still load beside the new world."
        "delete or hide them, or make them fit the new map";
    WORLD_NAMES_UNUSED Warning "The world has fewer continents than there are names for."
        "raise `continents`, or give fewer names";
    STATE_NOT_FOUND Error "The operation names a state that the map does not define exactly once." "correct the ID; `icbm-run inspect --query NAME` finds it";
    STATE_SELECTION_INVALID Error "The states must exist, and the target must not be a source." "correct the IDs";
    STATE_SOURCE_AMBIGUOUS Error "A new state is cut from one state, and these provinces are not all in exactly one."
        "create it from one state's provinces, then add the rest with move_state_provinces";
    STATE_PROVINCE_SELECTION_INVALID Error "A selected province is not in the source state." "correct the provinces or the state";
    STATE_WOULD_BE_EMPTY Error "The source state must keep a province." "select fewer provinces, or use merge_states";
    STATE_DISTRIBUTION_GEOMETRY_MISSING Error "Values are divided by land pixels, and the state has none that can be seen."
        "add --base with the folder that has map/provinces.bmp, or give a distribution that is not proportional";
    STATE_DISTRIBUTION_REQUIRED Error "A distribution that is written out needs all its keys." "add the key";
    PROVINCE_DISTRIBUTION_REQUIRED Error "A distribution that is written out needs all its keys." "add the key";
    REGION_DISTRIBUTION_REQUIRED Error "The operation needs its distribution." "add \"distribution\": \"move-membership\"";
    DISTRIBUTION_TOTAL_MISMATCH Error "The two exact parts of a value must add up to what the state has." "correct the parts";
    STATE_NAME_REQUIRED Error "A new state needs a name." "give displayName";
    STATE_ID_COLLISION Error "The ID that was asked for is taken." "choose another ID; in a submod, the base mod has probably added a state";
    DEPENDENCY_STATE_ID_CONFLICT Error "The game or a dependency has a state with the ID that was asked for." "choose another ID";
    STATE_FILENAME_INVALID Error "A state's file name has only letters, digits, `-`, `_` and `.`, and ends in .txt." "choose another fileName";
    STATE_FILENAME_COLLISION Error "Some layer has a state file of this name." "choose another fileName";
    STATE_LOCALISATION_POLICY_REQUIRED Error "split_state must be told where its name comes from." "add `displayName` or `localisation`";
    STATE_LOCALISATION_AMBIGUOUS Error "The name's key is defined more than once in the language." "delete all but one";
    STATE_LOCALISATION_TARGET_REQUIRED Error "A new key needs a file to go in." "add `file` to `localisation`";
    STATE_LOCALISATION_TARGET_INVALID Error "Names go in a .yml file under localisation/." "correct `file`";
    STATE_LOCALISATION_TARGET_MISMATCH Error "The key is defined in another file than the one named." "name that file, or leave `file` out";
    STATE_LOCALISATION_ENCODING_INVALID Error "The game reads names only from UTF-8 with a byte order mark." "save the file as \"UTF-8 with BOM\"";
    STATE_LOCALISATION_SOURCE_INVALID Error "The file does not start with the language of the name." "correct its first line, or name another file";
    STATE_REGION_DISTRIBUTION_CONFLICT Error "A state lies in one strategic region."
        "move the provinces with move_region_provinces first, or set strategicRegion to move-to-target-region";
    TARGET_REGION_AMBIGUOUS Error "The target state does not lie in exactly one strategic region." "put all its provinces in one region first";
    DATED_STATE_HISTORY_CONFLICT Error "A dated or conditional block of the state decides this, and this operation does not edit that block." "edit that block first";
    DATED_STATE_DISTRIBUTION_UNSUPPORTED Error "The building levels of two states are added up only if no condition sets them, and no dated block before the start."
        "move the provinces with move_state_provinces, or edit the block first";
    STATE_CAPITAL_ASSERTION_REQUIRES_VICTORY_POINTS Error "A state's capital is its highest victory point, and is not written itself." "give victoryPoints too";
    STATE_CAPITAL_ASSERTION_MISMATCH Error "A state's capital is its highest victory point; of equals, the lowest ID." "give that province the most points";
    STATE_VICTORY_POINT_INVALID Error "Victory points are given once for a province of the state." "correct the list";
    STATE_BUILDING_PROVINCE_INVALID Error "Province buildings stand in a province of the state." "correct the province";
    STATE_MANPOWER_INVALID Error "The game holds manpower up to 2,147,483,647." "give less";
    STATE_HISTORY_REVIEW Info "An effect in a state's history was copied, carried over, dropped or left as it was, though the state now has other land."
        "check that it still does what you want";
    STATE_BUILDING_INLAND Warning "Dockyards are divided by land like other factories, but they need a coast."
        "give them to a state on the coast with update_state";
    PROVINCE_NOT_FOUND Error "The operation names a province that the map does not define." "correct the ID";
    PROVINCE_SOURCE_INVALID Error "The source province must be defined by a sound row." "correct the ID, or the row";
    PROVINCE_SELECTION_INVALID Error "A province cannot be merged into itself." "leave the target out of the sources";
    PROVINCE_SPLIT_GEOMETRY_INVALID Error "A new province takes some of the source's pixels, but not all." "change the geometry";
    PROVINCE_ID_NOT_CONTIGUOUS Error "Province IDs have no gaps, so a new one is the highest plus one." "give that ID, or none";
    PROVINCE_ID_COLLISION Error "The ID that was asked for is taken." "choose the next free ID; in a submod, the base mod has probably added a province";
    PROVINCE_ID_RENUMBER_AMBIGUOUS Error "Provinces cannot be renumbered while an ID is defined twice." "delete one of the two rows first";
    PROVINCE_COLOR_INVALID Error "Black is the colour of row 0, which stands for no province." "choose another colour";
    DEPENDENCY_PROVINCE_ID_CONFLICT Error "The game or a dependency gives this ID to a province that the mod's definitions lack."
        "bring the mod's definitions up to date with that layer first";
    DEPENDENCY_PROVINCE_COLOR_CONFLICT Error "The game or a dependency uses this colour." "choose another colour";
    STATE_MEMBERSHIP_MISSING Error "New land joins the state of its source, and the source is in none."
        "put the source in a state";
    STATE_MEMBERSHIP_AMBIGUOUS Error "New land joins the state of its source, and the source is in several." "leave it in one first";
    REGION_MEMBERSHIP_AMBIGUOUS Error "A new province joins the region of its source, and the source is not in exactly one."
        "put it in one region";
    PROVINCE_TYPE_MISMATCH Error "Only provinces of one type can be merged." "change the type first";
    PROVINCE_MEMBERSHIP_MISMATCH Error "Only provinces of one state and one strategic region can be merged." "move the province first";
    PROVINCE_TYPE_DISTRIBUTION_REQUIRED Error "A change of type must say what becomes of the province's state and data." "give the whole `distribution`";
    PROVINCE_TYPE_DISTRIBUTION_UNEXPECTED Error "A distribution is only for a change of type." "leave `distribution` out";
    PROVINCE_TYPE_DISTRIBUTION_INCONSISTENT Error "The distribution keeps something that a province of the new type cannot have, or names the wrong state."
        "correct that key of the distribution";
    REGION_SELECTION_INVALID Error "The regions must exist and differ, and the provinces must be in the source." "correct the IDs";
    ENTITY_ID_INVALID Error "Only provinces have an ID 0." "give an ID from 1";
    ENTITY_ID_NOT_FOUND Error "The map has no record with this ID." "correct the ID";
    ENTITY_ID_UNCHANGED Error "The old and the new ID are the same." "correct one of them";
    ENTITY_ID_COLLISION Error "The new ID is taken, and `collision` is `reject`." "choose a free ID, or allow the swap";
    LOCALISATION_NOT_RENAMED Info "A record that moved has no text under its standard key, so no key followed its ID."
        "add the missing text";
    EXTERNAL_REFERENCE_READ_ONLY Error "A script of the game or of a dependency names the ID, and those are never edited."
        "allow copying the scripts into the mod: \"readOnlySources\" or \"remapReferences\": \"override\"";
    EXTERNAL_SCRIPT_PARSE_BLOCKED Error "A block that needs an edit has a missing or extra brace, so it is not clear where the block ends." "correct the script first";
    REFERENCE_REMAP_NESTED Error "A reference with several successors stands inside another, and the copies would multiply."
        "remap the two IDs in separate operations, or edit the script";
    REFERENCE_NEEDS_REVIEW Info "A key that takes exactly one value names an ID that has no successor." "choose its new target";
    REFERENCE_MEANING_REVIEW Info "An effect or a condition was copied, removed or pointed at a merged record. An effect may now act twice, and a condition ask for more or less."
        "check that it still does what you want";
    NORMAL_ADJACENCY_PROVINCE_INVALID Error "A border lies between two different provinces that exist." "correct the IDs";
    NORMAL_ADJACENCY_ALREADY_EXISTS Error "The provinces touch already." "leave the operation out";
    NORMAL_ADJACENCY_NOT_FOUND Error "The provinces do not touch." "leave the operation out";
    NORMAL_ADJACENCY_GEOMETRY_REQUIRED Error "A border is made or broken by repainting pixels." "give pixelTransfers";
    NORMAL_ADJACENCY_TRANSFER_DUPLICATE Error "A pixel is transferred twice." "list each pixel once";
    NORMAL_ADJACENCY_TRANSFER_PROVINCE_INVALID Error "A pixel goes from one province that exists to another." "correct the IDs";
    NORMAL_ADJACENCY_TRANSFER_UNRELATED Error "Each transfer involves one of the two provinces." "leave the transfer out";
    NORMAL_ADJACENCY_TRANSFER_SOURCE_MISMATCH Error "The pixel belongs to another province than the one named." "look it up with `icbm-run inspect --pixel X,Y`";
    NORMAL_ADJACENCY_RESULT_MISMATCH Error "The transfers do not make or break the border." "transfer more pixels";
    SUPPLY_NODE_FILE_MISSING Error "The operation edits supply_nodes.txt, and no layer has that file." "make it with rebuild_supply, or add the file";
    RAILWAY_FILE_MISSING Error "The operation edits railways.txt, and no layer has that file." "make it with rebuild_supply, or add the file";
    FILE_MISSING Error "The operation edits a file of positions that no layer has." "make it with regenerate_map_positions";
    SUPPLY_NODE_NOT_FOUND Error "The province has no supply node." "correct the province";
    RAILWAY_NOT_FOUND Error "Railways are counted from 0 in the order of their file." "correct the index";
    SUPPLY_UNREACHABLE Info "No land leads from the state to its country's hub, so it gets a node but no railway." "supply it through a port";
    BUILDING_POSITION_NOT_FOUND Error "No row matches. `occurrence` counts the matching rows from 0." "correct `match`";
    UNIT_POSITION_NOT_FOUND Error "No row matches. `occurrence` counts the matching rows from 0." "correct `match`";
    WEATHER_POSITION_NOT_FOUND Error "No row matches. `occurrence` counts the matching rows from 0." "correct `match`";
    ENTITY_LOCATOR_AMBIGUOUS Error "The entity and the name must match exactly one locator." "correct them, or edit the file";
}
