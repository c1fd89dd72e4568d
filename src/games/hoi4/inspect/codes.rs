//! The refusals of a view.

crate::diagnostic::rules! { "MAP_":
    TILE_INVALID Error "A tile is a rectangle of at least one pixel that lies within the map."
        "count from the top left, and keep to the map";
    AREA_EMPTY Error "An area is drawn round the pixels of what it names, and these have none."
        "name a province, state or region that is painted";
    AREA_TOO_LARGE Error "An area may be 2,048 pixels at most each way, its padding included."
        "name fewer parts, on one side of the seam, or ask for a tile";
}
