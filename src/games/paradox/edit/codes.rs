//! The error codes that the rewrites of the Paradox games share.

crate::diagnostic::rules! { "MAP_":
    REQUEST_INVALID Error "A request has a field that is unknown, missing, or not of the kind or range that it needs."
        "correct the field; `icbm-run rewrite MOD --templates DIR` writes a schema that describes every field";
    OPERATION_ID_DUPLICATE Error "Two operations of a request have one `id`." "give each operation its own id";
    REQUEST_KEY_REUSED Error "A `requestKey` stands for one request, and another was applied under this one."
        "choose a new requestKey";
    REWRITE_BLOCKED Error "A rewrite is checked before it is written, and this one would add errors to the mod."
        "change the request, or add operations to it that put these errors right";
    FILES_UNSEEN Error "The operation depends on files that the mod may inherit from the game or from a dependency. They were not given, so the result could be wrong without any check noticing."
        "add --base with the folder of each dependency, and last with the game's folder";
    IDS_MOVED Info "Records have other IDs now. The mod's files follow; saved games and other mods do not." "see `changedIds` in the report";
    REPAIR_SKIPPED Warning "A fault has no repair that is sure to be right here." "repair it by hand, or with `icbm-run rewrite`";
    GEOMETRY_OUT_OF_BOUNDS Error "A selection of pixels reaches beyond the map." "count pixels from 0 at the top left";
    GEOMETRY_OUTSIDE_SOURCE Error "A new province is cut from exactly one province."
        "select pixels of the source province only";
    SELECTION_UNFIT Error "The selected pixels cannot be used for this operation." "select other pixels";
    SIZE_INVALID Error "The game loads only maps of some sizes." "choose a size that the game loads";
    PROVINCES_LOST Error "A change of the map's size would leave these provinces no pixel." "choose another size";
    PLACES_CUT_OFF Warning "A crop removed these places. A script that named a province, a state or a region among them now names the nearest one that stays."
        "look through the changed scripts in the diff, and delete what was meant for the removed places";
    PICTURE_INVALID Error "A repainted picture has the size of the map, and flat colours with hard edges."
        "paint with the pencil, without smoothing, and save as PNG or BMP";
    SELECTED_PIXEL_BUDGET_BLOCKED Error "One operation selects at most 1,000,000 pixels." "select fewer pixels";
    POLYGON_INVALID Error "A polygon has 3 to 4,096 points, each on a pixel corner of the map." "correct the points";
    POLYGON_FILL_RULE_UNSUPPORTED Error "Polygons are filled by the even-odd rule only." "write \"fillRule\": \"even-odd\"";
    POLYGON_WORK_LIMIT Error "The pixels of a polygon's box, times its points, may be 50 million at most."
        "use fewer points, or a mask";
    RASTER_MASK_ENCODING_INVALID Error "A mask is Base64 with padding, of one byte a cell, each 0 or 1." "encode the mask again";
    RASTER_MASK_DIMENSIONS_MISMATCH Error "A mask has one byte for each of its cells, and 20 million at most."
        "correct the width and height";
    RASTER_MASK_HASH_MISMATCH Error "A mask's `sha256` guards it against damage on the way."
        "give the SHA-256 of the decoded bytes, in lower-case hex";
    RASTER_MASK_COUNT_MISMATCH Error "A mask's `selectedPixelCount` guards it against damage on the way."
        "give the number of bytes that are 1";
    PROVINCE_BITMAP_REQUIRED Error "The operation needs the shapes of the provinces, from a 24-bit bitmap."
        "add --base with the folder that has map/provinces.bmp; `icbm-run fix` converts a bitmap of another depth";
    PROVINCE_PAINTED_OVER Error "A repainted picture has no pixel of a province, which removes the province. That is a mistake if the picture was copied before the province was made."
        "repaint a fresh copy of the province bitmap; or, to remove the province, list it in `removeProvinceIds`";
    FIELD_TEXT_INVALID Error "The game's tables and scripts have no way to hold some characters."
        "leave out line breaks, `;` and `#`";
    ADJACENCY_FILE_MISSING Error "The operation edits the adjacency table, and no layer has one." "add the file";
    ADJACENCY_NOT_FOUND Error "No row of the adjacency table joins these provinces." "correct the provinces or the type";
    LOCALISATION_KEY_COLLISION Error "Renumbering would give two texts one localisation key."
        "delete the leftover key, or set renameLocalisation to false";
    ID_NOT_PINNED Warning "The recipe leaves a new ID to be allocated, so it will shift when the base mod adds a record." "write the ID in the recipe";
}
