//! A world that belongs to no game: land, heights, climate, rivers, provinces, countries and names.
//!
//! Each stage is a pure function of earlier stages and its plan, so a recipe can cache or replace
//! any of them. [`generate`] runs them all.

mod atlas;
mod climate;
mod continents;
pub(crate) mod divisions;
mod field;
mod frame;
mod globe;
mod grouping;
pub(crate) mod import;
mod land;
pub mod lock;
mod model;
mod names;
pub(crate) mod operations;
pub mod painted;
pub(crate) mod places;
mod plan;
mod politics;
mod population;
mod project;
mod province_size;
mod provinces;
mod relief;
mod rivers;
mod seasons;
pub(crate) mod survey;
mod terrain;
#[cfg(test)]
mod tests;
mod trade;
mod waves;

pub use atlas::{atlas, political_map, relief_map};
pub use climate::climate;
pub use frame::{Frame, Projection};
pub use grouping::{Network, Unit};
pub use land::land;
pub use model::{
    Biome, City, Climate, Country, Cover, Culture, Identity, Land, Landform, Names, Politics,
    Province, Provinces, Region, Rivers, State, Terrain, World,
};
pub use names::names;
pub(crate) use names::{Choices, CulturePlan, Speech, is_free_tag, script_key};
pub use plan::{
    ClimatePlan, CountryPlan, GivenCity, LandPlan, NamePlan, Plan, PoliticsPlan, ProvincePlan,
    ReliefPlan, RiverPlan, check_name,
};
pub(crate) use politics::painted as painted_politics;
pub use politics::politics;
pub(crate) use politics::realms::commonest;
pub use population::{Census, population};
pub use provinces::{Borders, Scene, provinces};
pub use relief::heights;
pub use rivers::rivers;
pub use seasons::Weather;
pub use terrain::terrain;
pub use trade::Market;

use crate::diagnostic::Result;
use crate::parallel;
use crate::raster::Surface;

/// Generates a whole world. An invalid plan is refused before any stage runs.
pub fn generate(plan: &Plan) -> Result<World> {
    let (frame, seed) = (&plan.frame, plan.seed);
    let outlines =
        LandPlan { coverage: plan.land_coverage, continents: plan.continents, islands: 1.0 };
    let streams = RiverPlan { count: Some(plan.rivers), catchment: None };
    let sizes = ProvincePlan {
        land_pixels: plan.land_province_pixels,
        sea_pixels: plan.sea_province_pixels,
        ..ProvincePlan::default()
    };
    let groups = PoliticsPlan {
        shares: plan.countries.iter().map(|country| country.share).collect(),
        provinces_per_state: plan.provinces_per_state,
        land_provinces_per_region: plan.land_provinces_per_region,
        sea_provinces_per_region: plan.sea_provinces_per_region,
        continents: Some(plan.continents),
    };
    let given = NamePlan {
        countries: plan.countries.clone(),
        continents: plan.continent_names.clone(),
        ..NamePlan::default()
    };
    for checked in [
        frame.check(),
        outlines.check(),
        streams.check(),
        sizes.check(),
        groups.check(),
        given.check(),
    ] {
        checked?;
    }
    let land = match &plan.land_polygons {
        Some(polygons) => {
            let land = Land::from_mask(frame, &polygons.fill(frame.size, Surface::Flat), true)?;
            land.check_room(plan.countries.len())?;
            land
        }
        None => {
            sizes.check_room(frame.size, plan.land_coverage, plan.countries.len())?;
            land(frame, seed, &outlines)?
        }
    };
    let heights = heights(&land, seed, &ReliefPlan::default())?;
    let climate = climate(&land, &heights, None, seed, &ClimatePlan::default())?;
    let (rivers, terrain) = parallel::join(
        || rivers(&land, &heights, &climate, &streams),
        || terrain(&land, &heights, &climate, None, seed),
    );
    let (rivers, terrain) = (rivers?, terrain?);
    let population = population(&land, &climate, &rivers, &terrain, Census::default(), seed);
    let scene = Scene {
        land: &land,
        heights: &heights,
        rivers: &rivers,
        terrain: &terrain,
        population: &population,
    };
    let provinces = provinces(&scene, Borders::default(), seed, &sizes)?;
    let politics = politics(frame, &provinces, &[], None, seed, &groups)?;
    let names = names(frame, &provinces, &politics, seed, &given)?;
    Ok(World { land, heights, climate, rivers, terrain, population, provinces, politics, names })
}
