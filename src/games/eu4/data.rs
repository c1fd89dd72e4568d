//! What each text file holds. Readers give these types, writers take them, and recipes see them as
//! tables.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::games::paradox::{HasId, Written};

/// A position in pixels from the bottom left.
pub(crate) type Spot = [f64; 2];
pub(crate) type Ids = Vec<Written<u32>>;
pub(crate) type Records<T> = Vec<Written<T>>;

/// Declares records whose fields are all optional.
macro_rules! records {
    ($($(#[$doc:meta])* struct $name:ident $(<$member:ident>)? { $($(#[$about:meta])* $field:ident: $type:ty,)* })*) => {$(
        #[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
        #[serde(default)]
        $(#[$doc])*
        pub(crate) struct $name $(<$member: Default>)? { $($(#[$about])* pub $field: $type,)* }
    )*};
}

records! {
    /// `default.map`.
    #[schemars(title = "eu4.DefaultMap")]
    struct Settings {
        /// The width of the map in pixels.
        width: Option<Written<u32>>,
        /// The height of the map in pixels.
        height: Option<Written<u32>>,
        /// One more than the highest province ID that the map may use.
        max_provinces: Option<Written<u32>>,
        /// The IDs of the sea provinces.
        sea_starts: Ids,
        /// The IDs that are kept for the Random New World.
        only_used_for_random: Ids,
        /// The IDs of the lake provinces.
        lakes: Ids,
        /// The IDs of the provinces that always count as coastal.
        force_coastal: Ids,
        /// The indices of the tree map that count for the automatic terrain.
        tree: Ids,
        /// File names under `map/`, by their keys.
        files: BTreeMap<String, String>,
        /// The canals that can be drawn on the map.
        canals: Records<Canal>,
    }

    /// Where the bottom left corner of a canal's river tile goes.
    #[schemars(title = "eu4.Canal")]
    struct Canal {
        /// The canal's key.
        name: String,
        /// The x position of the canal's picture on the map, in pixels.
        x: u32,
        /// The y position of that picture.
        y: u32,
    }

    /// A row of `definition.csv`.
    #[schemars(title = "eu4.Definition")]
    struct Definition {
        /// The province's ID.
        id: u32,
        /// Its red, green and blue in the province map.
        color: [u8; 3],
        /// The name in its row. Players see the localised name instead.
        name: String,
    }

    /// A row of `adjacencies.csv`.
    #[schemars(title = "eu4.Adjacency")]
    struct Link {
        /// The ID of the province at one end.
        from: u32,
        /// The ID of the province at the other end.
        to: u32,
        /// The row's type, such as `sea` or `canal`.
        kind: String,
        /// The ID of the province that the crossing passes through.
        through: Option<u32>,
        /// Where the crossing is drawn from, counted from the bottom left.
        start: Option<Spot>,
        /// Where the crossing is drawn to, counted from the bottom left.
        stop: Option<Spot>,
        /// The row's comment.
        comment: String,
    }

    /// A named list: of provinces, as an area, or of names, as a region.
    struct Group<T> {
        name: String,
        members: Records<T>,
        color: Option<[u8; 3]>,
        /// A region's monsoons, each from one date to another.
        monsoons: Vec<[String; 2]>,
        /// A superregion that limits trade charters.
        restrict_charter: bool,
    }

    /// `climate.txt`.
    #[schemars(title = "eu4.ClimateFile")]
    struct Climate {
        /// Climates, winters, monsoons and `impassable`.
        zones: Records<Group<u32>>,
        /// The equator's row, counted from the bottom.
        equator: Option<f64>,
    }

    /// `terrain.txt`.
    #[schemars(title = "eu4.TerrainFile")]
    struct Terrain {
        /// The terrain categories that a province can have.
        categories: Records<Category>,
        /// The category for each palette index of the terrain map.
        ground: Records<Paint>,
        /// The category for each palette index of the tree map.
        trees: Records<Paint>,
    }

    /// A terrain that provinces can have.
    #[schemars(title = "eu4.TerrainCategory")]
    struct Category {
        /// The category's key, such as `hills`.
        name: String,
        /// Its red, green and blue in the terrain map mode.
        color: Option<[u8; 3]>,
        /// Every scalar property, as written.
        properties: BTreeMap<String, String>,
        /// The IDs of the provinces that have this category, whatever the terrain map shows.
        overrides: Ids,
    }

    /// What some indices of the terrain map or the tree map stand for.
    #[schemars(title = "eu4.TerrainIndices")]
    struct Paint {
        /// The entry's key.
        name: String,
        /// The key of the category that it stands for.
        terrain: String,
        /// The palette indices that it covers.
        indices: Vec<u8>,
    }

    /// Where a province's models stand, in the order of [`Slot`].
    #[schemars(title = "eu4.Position")]
    struct Position {
        /// The province's ID.
        id: u32,
        /// The x and y of its seven positions, such as the city and the port, counted from the
        /// bottom left.
        points: [Spot; SLOTS],
        /// The rotation at each of those positions, in radians.
        rotations: [f64; SLOTS],
        /// The height of each of those positions.
        heights: [f64; SLOTS],
    }

    /// One model, and the places where it stands.
    #[schemars(title = "eu4.AmbientModel")]
    struct Ambient {
        /// The name of the model.
        model: String,
        /// Its other properties, as written.
        properties: BTreeMap<String, String>,
        /// The places where the model stands.
        objects: Records<Object>,
    }

    /// One instance of an [`Ambient`] model. The middle number of each triple is the vertical axis.
    #[schemars(title = "eu4.AmbientObject")]
    struct Object {
        /// The object's name.
        name: String,
        /// Whether it is hidden when a game starts.
        hidden_on_start: bool,
        /// Its x, y and z in map coordinates.
        position: [f64; 3],
        /// Its rotation around each of the three axes.
        rotation: [f64; 3],
    }

    /// The wind over a sea, in degrees anticlockwise from east.
    #[schemars(title = "eu4.Wind")]
    struct Wind {
        /// The ID of the sea province.
        id: u32,
        /// The direction of the wind, in degrees.
        degrees: f64,
    }

    /// A block of `seasons.txt`.
    #[schemars(title = "eu4.Season")]
    struct Season {
        /// The season's key, such as `winter`.
        name: String,
        /// The date on which it starts, as written.
        start_date: String,
        /// The date on which it ends, as written.
        end_date: String,
        /// `hsv_north`, `colorbalance_south` and so on.
        colors: BTreeMap<String, [f64; 3]>,
    }

    /// Water above the level of the sea.
    #[schemars(title = "eu4.Lake")]
    struct Lake {
        /// The corners of the strip of triangles that forms the water, counted from the bottom
        /// left.
        strip: Vec<Spot>,
        /// The height of the water's surface.
        height: f64,
    }

    /// A block of a file in `common/tradenodes`.
    #[schemars(title = "eu4.TradeNode")]
    struct TradeNode {
        /// The node's key.
        name: String,
        /// The ID of the province in which the node is shown.
        location: Option<Written<u32>>,
        /// The IDs of the provinces that belong to it.
        members: Ids,
        /// Its red, green and blue in the trade map mode.
        color: Option<[u8; 3]>,
        /// Whether it is an inland node.
        inland: bool,
        /// Whether it is an end node, from which no trade flows on.
        is_end: bool,
        /// Every other scalar property, as written.
        properties: BTreeMap<String, String>,
        /// The routes that lead from it to other nodes.
        outgoing: Records<Route>,
    }

    /// The route from one trade node to the next.
    #[schemars(title = "eu4.TradeRoute")]
    struct Route {
        /// The key of the node that the route leads to.
        name: String,
        /// The IDs of the provinces that it passes through.
        path: Ids,
        /// The points through which its line is drawn, counted from the bottom left.
        control: Vec<Spot>,
    }
}

pub(crate) const SLOTS: usize = 7;
/// What users call each [`Slot`].
pub(crate) const SLOT_NAMES: [&str; SLOTS] =
    ["city", "unit", "text", "port", "trade", "battle", "wind"];

/// The models of a position, in the order of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Slot {
    City,
    Unit,
    Text,
    Port,
    Trade,
    Battle,
    Wind,
}

impl<T: Default> Group<T> {
    pub fn new(name: impl Into<String>, members: impl IntoIterator<Item = T>) -> Self {
        let members = members.into_iter().map(Written::from).collect();
        Self { name: name.into(), members, ..Self::default() }
    }
}

impl Climate {
    pub const IMPASSABLE: &str = "impassable";

    pub fn zone<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Written<u32>> {
        self.zones.iter().filter(move |zone| zone.name == name).flat_map(|zone| &zone.members)
    }
}

impl Category {
    pub fn is_water(&self) -> bool {
        self.properties.get("is_water").is_some_and(|value| value.eq_ignore_ascii_case("yes"))
    }
}

impl Terrain {
    /// The category of each province that has an override, by ID. The first in the file wins.
    pub fn overrides(&self) -> BTreeMap<u32, String> {
        let mut names = BTreeMap::new();
        for category in self.categories.iter().rev() {
            names.extend(category.overrides.iter().map(|id| (id.value, category.name.clone())));
        }
        names
    }

    /// The position of the category that an entry of `ground` or `trees` stands for. A tree may
    /// name an entry of `ground` in place of a category.
    pub fn category_of(&self, paint: &Paint) -> Option<usize> {
        let named = |name: &str| self.categories.iter().position(|known| known.name == name);
        let ground = || {
            self.ground
                .iter()
                .find(|ground| ground.name == paint.terrain && ground.name != paint.name)
        };
        named(&paint.terrain).or_else(|| named(&ground()?.terrain))
    }
}

impl Lake {
    /// Twice the area of the first triangle; below 0 when it runs clockwise.
    pub fn winding(&self) -> Option<f64> {
        self.strip.first_chunk().map(|&[a, b, c]| turn(a, b, c))
    }

    pub fn covers(&self, spot: Spot) -> bool {
        self.strip.windows(3).any(|corners| {
            let turns = [0, 1, 2].map(|at| turn(corners[at], corners[(at + 1) % 3], spot));
            turns.iter().all(|&turn| turn >= 0.0) != turns.iter().all(|&turn| turn <= 0.0)
        })
    }
}

fn turn(a: Spot, b: Spot, c: Spot) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

impl HasId for Definition {
    fn id(&self) -> u32 {
        self.id
    }
}

impl HasId for Position {
    fn id(&self) -> u32 {
        self.id
    }
}
