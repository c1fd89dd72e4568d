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
        width: Option<Written<u32>>,
        height: Option<Written<u32>>,
        max_provinces: Option<Written<u32>>,
        sea_starts: Ids,
        only_used_for_random: Ids,
        lakes: Ids,
        force_coastal: Ids,
        /// The indices of the tree map that count for the automatic terrain.
        tree: Ids,
        /// File names under `map/`, by their keys.
        files: BTreeMap<String, String>,
        canals: Records<Canal>,
    }

    /// Where the bottom left corner of a canal's river tile goes.
    #[schemars(title = "eu4.Canal")]
    struct Canal {
        name: String,
        x: u32,
        y: u32,
    }

    /// A row of `definition.csv`.
    #[schemars(title = "eu4.Definition")]
    struct Definition {
        id: u32,
        color: [u8; 3],
        name: String,
    }

    /// A row of `adjacencies.csv`.
    #[schemars(title = "eu4.Adjacency")]
    struct Link {
        from: u32,
        to: u32,
        kind: String,
        through: Option<u32>,
        start: Option<Spot>,
        stop: Option<Spot>,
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
        categories: Records<Category>,
        ground: Records<Paint>,
        trees: Records<Paint>,
    }

    /// A terrain that provinces can have.
    #[schemars(title = "eu4.TerrainCategory")]
    struct Category {
        name: String,
        color: Option<[u8; 3]>,
        /// Every scalar property, as written.
        properties: BTreeMap<String, String>,
        overrides: Ids,
    }

    /// What some indices of the terrain map or the tree map stand for.
    #[schemars(title = "eu4.TerrainIndices")]
    struct Paint {
        name: String,
        terrain: String,
        indices: Vec<u8>,
    }

    /// Where a province's models stand, in the order of [`Slot`].
    #[schemars(title = "eu4.Position")]
    struct Position {
        id: u32,
        points: [Spot; SLOTS],
        /// Radians.
        rotations: [f64; SLOTS],
        heights: [f64; SLOTS],
    }

    /// One model, and the places where it stands.
    #[schemars(title = "eu4.AmbientModel")]
    struct Ambient {
        model: String,
        properties: BTreeMap<String, String>,
        objects: Records<Object>,
    }

    /// One instance of an [`Ambient`] model. The middle number of each triple is the vertical axis.
    #[schemars(title = "eu4.AmbientObject")]
    struct Object {
        name: String,
        hidden_on_start: bool,
        position: [f64; 3],
        rotation: [f64; 3],
    }

    /// The wind over a sea, in degrees anticlockwise from east.
    #[schemars(title = "eu4.Wind")]
    struct Wind {
        id: u32,
        degrees: f64,
    }

    /// A block of `seasons.txt`.
    #[schemars(title = "eu4.Season")]
    struct Season {
        name: String,
        start_date: String,
        end_date: String,
        /// `hsv_north`, `colorbalance_south` and so on.
        colors: BTreeMap<String, [f64; 3]>,
    }

    /// Water above the level of the sea.
    #[schemars(title = "eu4.Lake")]
    struct Lake {
        strip: Vec<Spot>,
        height: f64,
    }

    /// A block of a file in `common/tradenodes`.
    #[schemars(title = "eu4.TradeNode")]
    struct TradeNode {
        name: String,
        location: Option<Written<u32>>,
        members: Ids,
        color: Option<[u8; 3]>,
        inland: bool,
        is_end: bool,
        /// Every other scalar property, as written.
        properties: BTreeMap<String, String>,
        outgoing: Records<Route>,
    }

    /// The route from one trade node to the next.
    #[schemars(title = "eu4.TradeRoute")]
    struct Route {
        name: String,
        path: Ids,
        control: Vec<Spot>,
    }
}

pub(crate) const SLOTS: usize = 7;

/// The models of a [`Position`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
