//! A world that belongs to no game: land, heights, climate, rivers, provinces, countries and names.

mod frame;
mod model;

pub use frame::{Frame, Projection};
pub use model::{
    Biome, City, Climate, Country, Cover, Culture, Identity, Land, Landform, Names, Politics,
    Province, Provinces, Region, Rivers, State, Terrain, World,
};
