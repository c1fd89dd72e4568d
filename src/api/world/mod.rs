//! `world.core`: the stages of a world, which the `world` library declares as steps.

mod ids;
pub(crate) mod import;
pub(super) mod lock;
mod operations;
mod parts;
pub(crate) mod places;
mod records;
mod request;

use std::collections::{BTreeMap, HashSet};

use super::drawing::{load_font, reported};
use crate::bind::{Either, FromValue, IntoValue, Job, Module, Ref, Shaped, Value, choice, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::{Point, Shapes};
use crate::raster::noise::scatter;
use crate::raster::{Color, Heights, Image, Labels, Mask, Size};
use crate::world::import::Import;
use crate::world::lock::{Context, PoliticsSources};
use crate::world::{
    self, Biome, Borders, Census, Climate, ClimatePlan, CountryPlan, Cover, Frame, GivenCity, Land,
    LandPlan, NamePlan, Names, Plan, Politics, PoliticsPlan, Projection, ProvincePlan, Provinces,
    ReliefPlan, RiverPlan, Rivers, Scene, Terrain,
};

choice!(Projection {
    "equirectangular" => Projection::Equirectangular,
    "miller" => Projection::Miller,
    "mercator" => Projection::Mercator,
});

fn usual() -> Plan {
    Plan::new(Size { width: 2048, height: 1024 })
}

record!(both pub(crate) struct Extent as "world.Frame" {
    /// The width in pixels.
    width: u32 = usual().frame.size.width,
    /// The height in pixels.
    height: u32 = usual().frame.size.height,
    /// The longitude of the left edge.
    west: f64 = usual().frame.west,
    /// The longitude of the right edge. The map wraps if it is 360 more than `west`.
    east: f64 = usual().frame.east,
    /// The latitude of the top edge.
    north: f64 = usual().frame.north,
    /// The latitude of the bottom edge.
    south: f64 = usual().frame.south,
    /// The projection, which decides how latitudes are spaced.
    projection: Projection = usual().frame.projection,
});

record!(input impl LandPlan as "world.LandOptions" {
    /// The share of the map that is land: 0.05 to 0.9.
    coverage: f64 = usual().land_coverage,
    /// The number of large land masses: 1 to 12.
    continents: usize = usual().continents,
    /// The density of islands: 0 to 5, where 1 is usual.
    islands: f64 = 1.0,
});

record!(input impl ReliefPlan as "world.HeightOptions" {
    /// How much of the land is mountain ranges: 0 to 3, where 1 is usual.
    mountains: f64 = ReliefPlan::default().mountains,
    /// The height of the highest peaks, in metres.
    peaks: f64 = ReliefPlan::default().peaks,
});

record!(input impl ClimatePlan as "world.ClimateOptions" {
    /// How many degrees warmer it is than the Earth.
    warmth: f64 = ClimatePlan::default().warmth,
    /// The rainfall, as a multiple of the usual amount.
    rain: f64 = ClimatePlan::default().rain,
});

record!(input impl RiverPlan as "world.RiverOptions" {
    /// How many of the largest rivers to keep, each with its tributaries. By default, all of them.
    count: Option<usize>,
    /// How many pixels of land must drain into a river for it to be drawn.
    catchment: Option<f64>,
});

record!(input impl ProvincePlan as "world.ProvinceOptions" {
    /// The mean area of a land province, in pixels.
    land_pixels: f64 = ProvincePlan::default().land_pixels,
    /// The mean area of a sea province, in pixels.
    sea_pixels: f64 = ProvincePlan::default().sea_pixels,
    /// How much smaller provinces are where people live and along coasts: 0 to 2, where 1 is usual.
    contrast: f64 = ProvincePlan::default().contrast,
});

record!(input struct Groups as "world.PoliticsOptions" {
    /// Each country's size, relative to the others.
    shares: Vec<f64> = vec![1.0],
    /// About how many provinces a state has.
    state_provinces: usize = usual().provinces_per_state,
    /// About how many provinces a land region has.
    land_provinces: usize = usual().land_provinces_per_region,
    /// About how many provinces a sea region has.
    sea_provinces: usize = usual().sea_provinces_per_region,
    /// The number of continents. By default, one for each large land mass.
    continents: Option<usize>,
    /// The existing map whose states and regions the world has.
    imported: Option<Ref<Import>>,
});

record!(input struct Spot as "world.Spot" {
    /// Degrees east, on the globe that the frame is a part of.
    lon: Option<f64>,
    /// Degrees north.
    lat: Option<f64>,
    /// The column of a pixel, as an alternative to `lon`.
    x: Option<f64>,
    /// The row of that pixel.
    y: Option<f64>,
});

record!(input struct Town as "world.GivenCity" {
    /// Where it is.
    at: Spot,
    /// How many people live there.
    population: f64,
    /// Whether it is its country's capital.
    capital: bool = false,
    /// The number of the country whose land it must be on.
    country: Option<usize>,
    /// Whether it gets a province that it shares with no other great city.
    great: bool = false,
});

record!(input struct People as "world.Census" {
    /// Cities, around which people concentrate.
    cities: Vec<Town> = Vec::new(),
    /// A map of districts, of any size.
    districts: Option<Ref<Labels>>,
    /// The population of each district, by its label.
    people: Vec<f64> = Vec::new(),
});

record!(input struct Stages as "world.Stages" {
    /// Land, sea and lakes.
    land: Ref<Land>,
    /// Heights in metres, at the size of the map.
    heights: Ref<Heights>,
    /// Rivers.
    rivers: Ref<Rivers>,
    /// Biomes and landforms.
    terrain: Ref<Terrain>,
    /// The population of each pixel.
    population: Ref<Heights>,
});

record!(input struct Lines as "world.GivenBorders" {
    /// Label n is country n.
    countries: Option<Ref<Labels>>,
    /// Parts of countries. No state crosses their borders.
    districts: Option<Ref<Labels>>,
    /// Painted provinces, which are used as they are apart from repairs.
    provinces: Option<Ref<Labels>>,
    /// Whether the labels of the painted provinces are IDs that they keep.
    keeps_ids: bool = false,
    /// The cities. Each great one gets a province.
    cities: Vec<Town> = Vec::new(),
});

record!(input impl CountryPlan as "world.GivenCountry" {
    /// A capital letter, then two capitals or digits.
    tag: Option<String>,
    /// Its name.
    name: Option<String>,
    /// Its adjective, such as "French".
    adjective: Option<String>,
    /// Its colour on a map.
    color: Option<Color>,
    /// Its size relative to the other countries: 0.05 to 100.
    share: f64 = 1.0,
});

record!(input struct Water as "world.GivenWater" {
    /// The name of a sea or a lake.
    name: String,
    /// A place in it.
    at: Spot,
    /// Whether it is a lake.
    lake: bool = false,
});

record!(input struct Namesake as "world.GivenTown" {
    /// Its name.
    name: String,
    /// Where it is.
    at: Spot,
});

record!(input struct Words as "world.GivenNames" {
    /// The countries, in the order in which they were asked for.
    countries: Vec<CountryPlan> = Vec::new(),
    /// The continents' names, from the largest down, or by their labels.
    continents: Vec<String> = Vec::new(),
    /// The districts' names, by their labels.
    districts: Vec<String> = Vec::new(),
    /// The cities' names, in the order in which the cities were given.
    cities: Vec<String> = Vec::new(),
    /// Seas and lakes.
    waters: Vec<Water> = Vec::new(),
    /// Towns that provinces are named after, from the most important.
    towns: Vec<Namesake> = Vec::new(),
});

record!(input struct Request as "world.Request" {
    /// The options for `land`. Leave them out if the land is given.
    land: Option<LandPlan>,
    /// The options for `heights`.
    heights: ReliefPlan,
    /// The options for `climate`.
    climate: ClimatePlan,
    /// The options for `rivers`.
    rivers: RiverPlan,
    /// The options for `provinces`.
    provinces: ProvincePlan,
    /// The options for `politics`.
    politics: Groups,
    /// The options for `names`.
    names: Words,
});

impl Extent {
    pub(crate) fn frame(&self) -> Result<Frame> {
        let Self { width, height, west, east, north, south, projection } = *self;
        let frame = Frame { size: Size { width, height }, west, east, north, south, projection };
        frame.check().map(|()| frame)
    }
}

impl Spot {
    fn on(&self, frame: &Frame) -> Result<Point> {
        let (width, height) = (f64::from(frame.size.width), f64::from(frame.size.height));
        match *self {
            Self { lon: Some(lon), lat: Some(lat), .. } => {
                Point::from_degrees(lon, lat).map(|_| frame.place(lon, lat))
            }
            Self { x: Some(x), y: Some(y), .. } => {
                Ok(Point::new((x + 0.5) / width, (y + 0.5) / height))
            }
            _ => Err(Diagnostic::error("WORLD_SETTING_INVALID", "a city or a water has no place")
                .remedy("give each `lon` and `lat`, or the pixel's `x` and `y`")),
        }
    }
}

impl Groups {
    fn plan(&self) -> PoliticsPlan {
        PoliticsPlan {
            shares: self.shares.clone(),
            provinces_per_state: self.state_provinces,
            land_provinces_per_region: self.land_provinces,
            sea_provinces_per_region: self.sea_provinces,
            continents: self.continents,
        }
    }
}

impl Words {
    fn plan(self, frame: &Frame) -> Result<NamePlan> {
        let Self { countries, continents, districts, cities, waters, towns } = self;
        let water = |water: Water| {
            Ok((water.name, if water.lake { Cover::Lake } else { Cover::Sea }, water.at.on(frame)?))
        };
        let waters = waters.into_iter().map(water).collect::<Result<_>>()?;
        let town = |town: Namesake| Ok((town.name, town.at.on(frame)?));
        let towns = towns.into_iter().map(town).collect::<Result<_>>()?;
        Ok(NamePlan { countries, continents, districts, cities, waters, towns })
    }
}

impl Lines {
    /// Where the great cities are.
    fn seats(&self, frame: &Frame) -> Result<Vec<Point>> {
        self.cities.iter().filter(|city| city.great).map(|city| city.at.on(frame)).collect()
    }

    fn borders<'a>(&'a self, seats: &'a [Point]) -> Borders<'a> {
        Borders {
            countries: self.countries.as_deref(),
            districts: self.districts.as_deref(),
            provinces: self.provinces.as_deref(),
            keeps_ids: self.keeps_ids,
            cities: seats,
        }
    }
}

impl Stages {
    fn scene(&self) -> Scene<'_> {
        let Self { land, heights, rivers, terrain, population } = self;
        Scene { land, heights, rivers, terrain, population }
    }
}

fn cities(towns: &[Town], frame: &Frame) -> Result<Vec<GivenCity>> {
    let city = |town: &Town| {
        let country = town.country.map(|number| number.wrapping_sub(1));
        let city = GivenCity {
            at: town.at.on(frame)?,
            population: town.population,
            capital: town.capital,
            country,
        };
        city.check().map(|()| city)
    };
    towns.iter().map(city).collect()
}

fn check(_: &Job, frame: Extent, asked: Request) -> Result<()> {
    let (frame, sizes, groups) = (frame.frame()?, asked.provinces, asked.politics.plan());
    [
        asked.heights.check(),
        asked.climate.check(),
        asked.rivers.check(),
        sizes.check(),
        groups.check(),
    ]
    .into_iter()
    .collect::<Result<()>>()?;
    asked.names.plan(&frame)?.check()?;
    let Some(land) = asked.land else { return Ok(()) };
    land.check()?;
    sizes.check_room(frame.size, land.coverage, groups.shares.len())
}

/// Validates a table of countries. An error points at the line of the wrong row.
fn check_countries(
    _: &Job,
    rows: Shaped<Vec<CountryPlan>>,
    file: String,
    lines: Vec<u32>,
) -> Result<()> {
    let check = |countries: Vec<CountryPlan>| {
        let shares = countries.iter().map(|country| country.share).collect();
        PoliticsPlan { shares, ..Groups::from_value(Value::Nil)?.plan() }.check()?;
        Words { countries, ..Words::from_value(Value::Nil)? }.plan(&usual().frame)?.check()
    };
    Vec::from_value(rows.0).and_then(check).map_err(|error| {
        let line = error.blame().and_then(|blame| lines.get(blame.position()? - 1).copied());
        Diagnostic { line, ..error.with_end_of_path().in_file(file) }
    })
}

fn painted(_: &Job, picture: Ref<Image>) -> Result<Labels> {
    let colors = picture.flat_colors(&HashSet::new())?.0;
    Ok(world::painted::number_colors(&colors, &mut BTreeMap::new(), 0))
}

type Geodata = Either<Ref<Shapes>, Either<Ref<Heights>, Either<Ref<Labels>, Ref<Mask>>>>;

fn project(_: &Job, frame: Extent, data: Geodata) -> Result<Shaped<Geodata>> {
    let frame = frame.frame()?;
    let projected = match data {
        Either::Left(shapes) => frame.project_shapes(&shapes).into_value(),
        Either::Right(Either::Left(heights)) => frame.project_heights(&heights).into_value(),
        Either::Right(Either::Right(Either::Left(labels))) => {
            frame.project_labels(&labels).into_value()
        }
        Either::Right(Either::Right(Either::Right(mask))) => {
            Mask::from(frame.project_labels(&mask.to_labels())).into_value()
        }
    };
    Ok(projected.into())
}

fn population(
    _: &Job,
    land: Ref<Land>,
    climate: Ref<Climate>,
    rivers: Ref<Rivers>,
    terrain: Ref<Terrain>,
    seed: u32,
    given: People,
) -> Result<Heights> {
    let cities = cities(&given.cities, &land.frame)?;
    let census = Census {
        cities: &cities,
        districts: given.districts.as_deref().map(|districts| (districts, &given.people[..])),
    };
    Ok(world::population(&land, &climate, &rivers, &terrain, census, seed))
}

fn provinces(
    _: &Job,
    from: Stages,
    seed: u32,
    sizes: ProvincePlan,
    given: Lines,
) -> Result<Provinces> {
    let seats = given.seats(&from.land.frame)?;
    world::provinces(&from.scene(), given.borders(&seats), seed, &sizes)
}

fn politics(
    _: &Job,
    frame: Extent,
    provinces: Ref<Provinces>,
    seed: u32,
    groups: Groups,
    towns: Option<Vec<Town>>,
    continents: Option<Ref<Labels>>,
) -> Result<Politics> {
    let frame = frame.frame()?;
    let (cities, continents) =
        (&cities(&towns.unwrap_or_default(), &frame)?, continents.as_deref());
    let plan = groups.plan();
    let Some(import) = groups.imported.as_deref() else {
        return world::politics(&frame, &provinces, cities, continents, seed, &plan);
    };
    let context = Context { frame, seed, stored: None, after: Vec::new(), anew: None };
    let sources = PoliticsSources { plan, countries: Vec::new(), cities, continents };
    Ok(world::lock::imported_politics(&context, import, &provinces, &sources)?.0)
}

pub(super) fn module() -> Module {
    let module = Module::new("world.core", "The stages of a world. `world.declare` runs them as cached steps.")
        .example(include_str!("world.core.example.md"))
        .function("frame(given)", "A checked frame, with what was left out filled in.",
            |_: &Job, given: Extent| given.frame().map(|_| given))
        .function("check(frame, request)", "Refuses options that no world can meet, before any work.", check)
        .function("check_countries(rows, file, lines)", "Refuses a wrong row of a table of countries, at its line.", check_countries)
        .function("biomes()", "The biome of each label.", |_: &Job| Ok(Biome::ALL[1..].to_vec()))
        .function("chance(place, stream, seed)", "A number from -1 to 1 that looks random. It depends only on these three whole numbers, so one place's result does not change when other places do.",
            |_: &Job, place: u32, stream: u32, seed: u32| Ok(scatter(place, stream, seed)))
        .function("project(frame, data)", "Data of the whole globe, cropped and projected to a frame.", project)
        .function("painted(picture)", "Numbers the flat colours of a picture from 1, in reading order. Soft edges and black outlines go to the colours beside them.",
            painted)
        .function("outlined(picture)", "Numbers the areas between the dark lines of a picture, if it is a drawing of such lines.",
            |_: &Job, picture: Ref<Image>| Ok(world::painted::outlined(&picture)))
        .function("land(frame, seed, options)", "Made-up land.",
            |_: &Job, frame: Extent, seed: u32, options: LandPlan| world::land(&frame.frame()?, seed, &options))
        .function("land_from(frame, mask, rim)", "The land of a mask of any size. With `rim`, the seam and the poles become sea.",
            |_: &Job, frame: Extent, mask: Ref<Mask>, rim: Option<bool>| Land::from_mask(&frame.frame()?, &mask, rim == Some(true)))
        .function("close_edges(land)", "The land with a strip of lake along the west and the east edge, which the games join.",
            |_: &Job, land: Ref<Land>| land.closed())
        .function("add_detail(frame, heights, cell)", "Heights that were enlarged from cells of `cell` pixels, with made-up ridges where the ground is rugged.",
            |_: &Job, frame: Extent, heights: Ref<Heights>, cell: f32| Ok(frame.frame()?.add_detail(&heights, cell)))
        .function("with_landforms(terrain, landforms)", "The terrain on given landforms: 0 flat, 1 hills and 2 mountains.",
            |_: &Job, terrain: Ref<Terrain>, landforms: Ref<Labels>| terrain.with_landforms(&landforms))
        .function("heights(land, seed, options)", "Made-up heights in metres.",
            |_: &Job, land: Ref<Land>, seed: u32, options: ReliefPlan| world::heights(&land, seed, &options))
        .function("climate(land, heights, seed, options, biomes)", "The weather over some heights. Given biomes decide the rain.",
            |_: &Job, land: Ref<Land>, heights: Ref<Heights>, seed: u32, options: ClimatePlan, biomes: Option<Ref<Labels>>| {
                world::climate(&land, &heights, biomes.as_deref(), seed, &options)
            })
        .function("climate_from(temperature, rainfall)", "A climate from temperatures in °C and rainfall in millimetres.",
            |_: &Job, temperature: Ref<Heights>, rainfall: Ref<Heights>| {
                Ok(Climate { temperature: (*temperature).clone(), rainfall: rainfall.map(|rain| rain.max(0.0)) })
            })
        .function("rivers(land, heights, climate, options)", "The rivers that drain some heights.",
            |_: &Job, land: Ref<Land>, heights: Ref<Heights>, climate: Ref<Climate>, options: RiverPlan| {
                world::rivers(&land, &heights, &climate, &options)
            })
        .function("rivers_from(lines, heights)", "Rivers along lines, each from its higher end. A property `flow` gives its size.",
            |_: &Job, lines: Ref<Shapes>, heights: Ref<Heights>| Ok(Rivers::from_lines(&lines, &heights)))
        .function("terrain(land, heights, climate, seed, biomes)", "Biomes and landforms. Any given biome label other than 0 is kept.",
            |_: &Job, land: Ref<Land>, heights: Ref<Heights>, climate: Ref<Climate>, seed: u32, biomes: Option<Ref<Labels>>| {
                world::terrain(&land, &heights, &climate, biomes.as_deref(), seed)
            })
        .function("population(land, climate, rivers, terrain, seed, census)", "The population of each pixel of the map.", population)
        .function("provinces(stages, seed, options, borders)", "Provinces that do not cross coasts or given borders.", provinces)
        .function("politics(frame, provinces, seed, options, cities, continents)", "States, regions, countries and cities.", politics)
        .function("names(frame, provinces, politics, seed, given)", "The given names, and made-up ones for the rest.",
            |_: &Job, frame: Extent, provinces: Ref<Provinces>, politics: Ref<Politics>, seed: u32, given: Words| {
                let frame = frame.frame()?;
                world::names(&frame, &provinces, &politics, seed, &given.plan(&frame)?)
            })
        .function("relief_map(land, heights, climate, rivers, terrain)", "The ground in natural colours.",
            |_: &Job, land: Ref<Land>, heights: Ref<Heights>, climate: Ref<Climate>, rivers: Ref<Rivers>, terrain: Ref<Terrain>| {
                world::relief_map(&land, &heights, &climate, &rivers, &terrain)
            })
        .function("political_map(ground, frame, provinces, politics, colors)", "A picture with provinces, states and countries on it.",
            |_: &Job, ground: Ref<Image>, frame: Extent, provinces: Ref<Provinces>, politics: Ref<Politics>, colors: Vec<Color>| {
                world::political_map(&ground, &frame.frame()?, &provinces, &politics, &colors)
            })
        .function("atlas(picture, frame, provinces, politics, names, font)", "A picture of any size with countries and cities named on it.",
            |job: &Job, picture: Ref<Image>, frame: Extent, provinces: Ref<Provinces>, politics: Ref<Politics>, names: Ref<Names>, font: Option<String>| {
                let font = load_font(job, font.as_deref())?;
                reported(job, world::atlas(&picture, &frame.frame()?, &provinces, &politics, &names, font)?)
            });
    places::offer(parts::classes(module))
}
