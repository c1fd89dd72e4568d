//! The writers of an EU4 mod. Each writes the files that the mod lacks as outputs of its step.

use std::collections::BTreeMap;

use crate::bind::{Class, Data, Either, Job, Module, Ref, choice, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::Kind;
use crate::games::eu4::data::{Ambient, Canal, Link};
use crate::games::eu4::generate::color_ids::ColorIds;
use crate::games::eu4::generate::conversion::{self, Country, Histories, Names, Wealth};
use crate::games::eu4::generate::provinces::{self, Kinds, Numbered};
use crate::games::eu4::generate::{
    ModDraft, Provinces, canals, colors, moved, places, relief, terrain, weather,
};
use crate::games::eu4::kept_ids::ID_PLACES;
use crate::games::paradox::bindings::layout::Layout;
use crate::games::paradox::edit::Submod;
use crate::games::paradox::straits::USUAL_STRAIT;
use crate::geo::Shapes;
use crate::order::IntoMap;
use crate::raster::{Heights, Image, Labels, Mask};
use crate::world::lock::following::Renumbering;
use crate::world::places::Straits;
use crate::world::places::positions::Moved;
use crate::world::{Frame, Projection, Terrain, Weather};

userdata!(Provinces as "eu4.Provinces");
userdata!(Weather as "eu4.Weather");

#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct MovedModels(pub Moved);
userdata!(MovedModels as "eu4.MovedModels");

choice!(Kind { "land" => Kind::Land, "wasteland" => Kind::Wasteland, "sea" => Kind::Sea, "lake" => Kind::Lake });

/// The most IDs that can be reserved. It is more than the game has ever reserved.
const MOST_RESERVED: u32 = 10_000;

record!(input struct KindOptions as "eu4.Kinds" {
    /// The kinds of some provinces, by ID.
    kinds: BTreeMap<u32, Kind> = BTreeMap::new(),
    /// A mask of the seas and lakes.
    water: Option<Ref<Mask>>,
    /// A mask of the lakes. Small enclosed waters are always lakes.
    lakes: Option<Ref<Mask>>,
    /// A mask of the wasteland.
    wasteland: Option<Ref<Mask>>,
    /// Grey levels, which separate water from land if `water` is not given.
    levels: Option<Ref<Heights>>,
    /// Land that lies mostly at or above this level is wasteland.
    wasteland_level: Option<f32>,
});

record!(input pub(super) struct WeatherOptions as "eu4.WeatherOptions" {
    /// The latitude of the top of the map.
    north: f32 = 66.0,
    /// The latitude of the bottom of the map.
    south: f32 = -10.0,
    /// The projection, which decides how latitudes are spaced.
    projection: Projection = Projection::Equirectangular,
    /// The yearly mean temperature in degrees Celsius. By default it is estimated.
    temperature: Option<Ref<Heights>>,
    /// The yearly rainfall in millimetres. By default it is estimated.
    rainfall: Option<Ref<Heights>>,
});

record!(input struct RiverOptions as "eu4.RiverOptions" {
    /// The rivers, drawn in either direction. Without them, rivers follow the heights.
    lines: Option<Ref<Shapes>>,
    /// Makes rivers rarer in dry lands.
    weather: Option<Ref<Weather>>,
    /// How many pixels of land must drain into the smallest river.
    catchment: u32 = 2500,
});

record!(input struct TerrainOptions as "eu4.TerrainOptions" {
    /// Where this has label n, the terrain is the nth of `names`.
    labels: Option<Ref<Labels>>,
    /// Terrain categories, such as `"forest"`.
    names: Vec<String> = Vec::new(),
    /// A world's terrain, for the places without a label. By default it follows from the heights and the weather.
    natural: Option<Ref<Terrain>>,
    /// With `natural`, a mask of the grassland that is farmland.
    farmed: Option<Ref<Mask>>,
});

record!(output struct Summary as "eu4.ProvinceSummary" {
    /// Its ID.
    id: u32,
    /// Land, wasteland, sea or lake.
    kind: Kind,
    /// Whether it touches the sea.
    coastal: bool,
});

record!(input struct TextureOptions as "eu4.TextureOptions" {
    /// The shader's NUM_TILES.
    tiles: u32 = 4,
    /// The shader's TEXELS_PER_TILE.
    texels: u32 = 256,
    /// A picture for each index of the terrain map that has one.
    pictures: BTreeMap<u32, Ref<Image>> = BTreeMap::new(),
    /// The sky that the water reflects.
    sky: Option<Ref<Image>>,
});

record!(input struct NameOptions as "eu4.NameOptions" {
    /// The mod's name, for the bookmark.
    title: String,
    /// The provinces' names, by ID.
    provinces: BTreeMap<u32, String> = BTreeMap::new(),
    /// A world's names by ID, for the provinces that have no other.
    made_up: Vec<String> = Vec::new(),
    /// Any other texts, by localisation key.
    keys: BTreeMap<String, String> = BTreeMap::new(),
});

record!(input struct Description as "eu4.Description" {
    /// The mod's name in the launcher.
    name: String,
    /// The mod's version.
    version: String = "1.0".into(),
    /// The game versions that the mod supports.
    supported_version: String = "v1.37.*".into(),
    /// Whether to hide the game's files that refer to the stock world.
    total_conversion: bool = true,
});

pub(super) type P = Ref<Provinces>;
pub(super) type Listed<T> = Option<Data<Vec<T>>>;
pub(super) type Countries = Data<Vec<Country>>;

impl Layout {
    pub(crate) fn make<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&mut ModDraft) -> Result<T>,
    ) -> Result<T> {
        self.with_files(job, |files| work(&mut ModDraft::new(files)?))
    }
}

fn find_provinces(
    job: &Job,
    layout: Layout,
    picture: Either<Ref<Image>, Either<Ref<Labels>, P>>,
    options: KindOptions,
    earlier: Option<Data<ColorIds>>,
) -> Result<Provinces> {
    let KindOptions { kinds: given, water, lakes, wasteland, levels, wasteland_level } = options;
    let kinds = Kinds {
        given,
        water: water.as_deref(),
        lakes: lakes.as_deref(),
        wasteland: wasteland.as_deref(),
        levels: levels.as_deref(),
        wasteland_level,
    };
    let (provinces, cleaned) = layout.make(job, |draft| match &picture {
        Either::Left(picture) => {
            let mut ids = earlier.map(|ids| ids.0).unwrap_or_default();
            let numbered = Numbered::new(draft, picture, &mut ids)?;
            Ok((Provinces::painted(draft, &numbered, &kinds)?, numbered.cleaned))
        }
        Either::Right(Either::Left(labels)) => Ok((Provinces::labelled(draft, labels, &kinds)?, 0)),
        Either::Right(Either::Right(found)) => {
            let mut provinces = Provinces::clone(found);
            provinces.sort_out(draft, &kinds).map(|()| (provinces, 0))
        }
    })?;
    if cleaned > 0 {
        job.report(Diagnostic::info("EU4_EDGES_CLEANED", format!("{cleaned} pixels of soft edges, specks or outlines went to the provinces beside them")))?;
    }
    Ok(provinces)
}

pub(super) fn estimate(
    draft: &ModDraft,
    provinces: &Provinces,
    options: WeatherOptions,
    seed: u32,
) -> Result<Weather> {
    let WeatherOptions { north, south, projection, temperature, rainfall } = options;
    if !(-90.0 <= south && south < north && north <= 90.0) {
        return Err(Diagnostic::error(
            "RECIPE_ARGUMENT",
            format!("the map cannot reach from latitude {north} down to {south}"),
        )
        .remedy("keep both from -90 to 90, with north the greater")
        .blaming("climate"));
    }
    let (north, south) = (north.into(), south.into());
    let frame = Frame { north, south, projection, ..Frame::new(provinces.size()) };
    let given = [temperature.as_deref().cloned(), rainfall.as_deref().cloned()];
    weather::of_map(draft, provinces, frame, given, seed)
}

fn terrain_maps(
    job: &Job,
    layout: Layout,
    map: P,
    weather: Ref<Weather>,
    options: TerrainOptions,
) -> Result<()> {
    let nowhere = Mask::new(map.size());
    let farmed = options.farmed.as_deref().unwrap_or(&nowhere);
    let sources = terrain::Sources {
        painted: options.labels.as_deref().map(|labels| (labels, &options.names[..])),
        natural: options.natural.as_deref().map(|natural| (natural, farmed)),
    };
    layout.make(job, |draft| terrain::maps(draft, &map, &weather, sources, layout.seed))
}

fn describe(job: &Job, layout: Layout, description: Description) -> Result<()> {
    let Description { name, version, supported_version, total_conversion } = description;
    let mut replaced = layout.make(job, |draft| conversion::replaced_folders(draft))?;
    replaced.retain(|_| total_conversion);
    let text = Submod { name, version }.standalone_descriptor(&supported_version, &replaced)?;
    layout.write(job, "descriptor.mod", text.into_bytes(), |_, _, _| Ok(()))
}

fn summaries(_: &Job, map: &Provinces) -> Result<Vec<Summary>> {
    let list = map.list.iter().enumerate();
    Ok(list
        .map(|(at, province)| Summary {
            id: province.id,
            kind: province.kind,
            coastal: map.is_coastal(at),
        })
        .collect())
}

pub(super) fn given<T>(list: Listed<T>) -> Vec<T> {
    list.map(|list| list.0).unwrap_or_default()
}

fn dig(
    job: &Job,
    layout: Layout,
    provinces: P,
    lines: Ref<Shapes>,
    projects: bool,
) -> Result<Data<canals::Entries>> {
    let (entries, warnings) =
        layout.make(job, |draft| canals::canals(draft, &provinces, &lines, projects))?;
    warnings.into_iter().try_for_each(|warning| job.report(warning))?;
    Ok(Data(entries))
}

fn textures(job: &Job, layout: Layout, options: TextureOptions) -> Result<()> {
    let pictures = options.pictures.iter().map(|(&index, picture)| (index, &**picture)).into_map();
    layout.make(job, |draft| {
        colors::atlases(
            draft,
            &colors::Atlas { tiles: options.tiles, texels: options.texels, pictures },
            layout.seed,
        )?;
        colors::reflection(draft, options.sky.as_deref(), layout.seed)
    })
}

fn map_files(module: Module) -> Module {
    module
        .function("provinces(layout, picture, kinds, ids)", "The provinces of a painted picture, with its soft edges cleaned, or of labels that are their IDs; or provinces with other kinds.\nWhat the mod defines keeps its ID, colour and kind.", find_provinces)
        .function("color_ids(layout, picture, ids)", "Completes the IDs of a painted picture's colours, for a lock and for `provinces`.",
            |job: &Job, layout: Layout, picture: Ref<Image>, mut ids: Data<ColorIds>| {
                layout.make(job, |draft| Numbered::new(draft, &picture, &mut ids.0))?;
                Ok(ids)
            })
        .function("levels(heights, sea_level)", "Grey levels of the height map: from metres, or from a painted picture whose water lies below `sea_level`.",
            |_: &Job, heights: Ref<Heights>, sea_level: Option<f32>| Ok(relief::levels(&heights, sea_level)))
        .function("definitions(layout, provinces, reserve, canals)", "Writes the province bitmap, and completes definition.csv and default.map. `reserve` IDs are set aside for the Random New World.",
            |job: &Job, layout: Layout, map: P, reserve: Option<u32>, canals: Listed<Canal>| layout.make(job, |draft| {
                provinces::bitmap(draft, &map)?;
                provinces::definitions(draft, &map, reserve.unwrap_or(0).min(MOST_RESERVED))?;
                provinces::define_canals(draft, &given(canals))
            }))
        .function("height_map(layout, provinces, levels, lift)", "Makes heightmap.bmp, with land above the sea and water below it. Without levels, the heights are made up as for any world. With `lift`, lakes rise to the land around them.",
            |job: &Job, layout: Layout, map: P, levels: Option<Ref<Heights>>, lift: Option<bool>| layout.make(job, |draft| relief::height_map(draft, &map, levels.as_deref(), lift == Some(true), layout.seed)))
        .function("normal_map(layout)", "Makes world_normal.bmp from the height map.", |job: &Job, layout: Layout| layout.make(job, relief::normal_map))
        .function("lakes(layout, provinces)", "Adds an elevated lake for each lake that the height map has above the sea.", |job: &Job, layout: Layout, map: P| layout.make(job, |draft| relief::lakes(draft, &map)))
        .function("weather(layout, provinces, options)", "Temperature and rain, worked out as for any world from the latitudes and the height map.",
            |job: &Job, layout: Layout, map: P, options: WeatherOptions| layout.make(job, |draft| estimate(draft, &map, options, layout.seed)))
        .function("rivers(layout, provinces, options)", "Makes rivers.bmp, from lines or from the height map.",
            |job: &Job, layout: Layout, map: P, options: RiverOptions| {
                let source = relief::Rivers { lines: options.lines.as_deref(), weather: options.weather.as_deref(), catchment: options.catchment.clamp(100, 10_000_000).into(), seed: layout.seed };
                layout.make(job, |draft| relief::river_map(draft, &map, &source))
            })
        .function("terrain_maps(layout, provinces, weather, options)", "Makes terrain.bmp and trees.bmp from the height map and the weather, or from painted terrain.", terrain_maps)
        .function("terrain(layout, provinces, given)", "Makes terrain.txt, with an override for all land. `given` has categories by ID that win over the terrain map. Gives the terrain of each province by ID.",
            |job: &Job, layout: Layout, map: P, given: Option<BTreeMap<u32, String>>| layout.make(job, |draft| terrain::definition(draft, &map, &given.unwrap_or_default()).and_then(|()| terrain::by_province(draft, &map))))
        .function("terrain_names(layout)", "The names of the game's terrain categories, and of those that the mod adds.",
            |job: &Job, layout: Layout| layout.make(job, |draft| terrain::names(draft)))
        .function("color_maps(layout, weather)", "Makes the colour maps of the four seasons and the water, from the terrain and height maps.",
            |job: &Job, layout: Layout, weather: Ref<Weather>| layout.make(job, |draft| colors::color_maps(draft, &weather, layout.seed)))
        .function("textures(layout, options)", "Makes the terrain atlas, its normal atlas and the reflection.", textures)
        .function("climate(layout, provinces, weather)", "Makes climate.txt, trade_winds.txt and seasons.txt.",
            |job: &Job, layout: Layout, map: P, climate: Ref<Weather>| layout.make(job, |draft| {
                weather::climate(draft, &map, &climate)?;
                weather::winds(draft, &map, &climate)?;
                weather::seasons(draft)
            }))
        .function("canals(layout, provinces, lines, projects)", "Makes the river tile of each canal, and with `projects` its great project. Gives their `definitions`, `adjacencies` and `ambient_objects`.", dig)
        .function("positions(layout, provinces, objects, moved)", "Adds the positions that are missing, with those that a table of places has `moved`, and these ambient objects beside the map's frame.",
            |job: &Job, layout: Layout, map: P, objects: Listed<Ambient>, chosen: Option<Ref<MovedModels>>| layout.make(job, |draft| {
                let chosen = chosen.as_ref().map(|chosen| chosen.0.clone()).unwrap_or_default();
                let provinces: &Provinces = &map;
                places::positions(draft, provinces, &|at| moved::position_with(provinces, at, &chosen))?;
                places::ambient_objects(draft, &map, given(objects))
            }))
        .function("adjacencies(layout, provinces, longest, rows, straits)", "Adds these rows and straits to adjacencies.csv, and to a new one straits of up to `longest` (12) pixels.",
            |job: &Job, layout: Layout, map: P, longest: Option<u32>, rows: Listed<Link>, straits: Option<Ref<Straits>>| layout.make(job, |draft| places::adjacencies(draft, &map, longest.unwrap_or(USUAL_STRAIT), &given(rows), straits.as_deref().unwrap_or(&Straits::default()))))
}

fn world_files(module: Module) -> Module {
    module
        .function("countries(layout, provinces, countries, date)", "Makes the tags, files, histories and flags of the countries, and a bookmark.",
            |job: &Job, layout: Layout, map: P, countries: Countries, date: String| layout.make(job, |draft| conversion::countries(draft, &map, &countries.0, &date)))
        .function("history(layout, provinces, countries, development, wealth, given)", "Makes a history file for each province that has none. `development` has totals by ID.\n`wealth` has the made-up values by ID. A total overrides its development.",
            |job: &Job, layout: Layout, map: P, countries: Countries, development: Option<BTreeMap<u32, u32>>, wealth: Option<Data<BTreeMap<u32, Wealth>>>, given: Option<Ref<Histories>>| {
                let wealth = wealth.map(|wealth| wealth.0).unwrap_or_default();
                layout.make(job, |draft| conversion::history(draft, &map, &countries.0, &development.unwrap_or_default(), &wealth, &given.as_deref().unwrap_or(&Histories::default()).facts))
            })
        .function("localisation(layout, provinces, countries, names)", "Adds a name in each language for each province, group, trade node and country that has none.",
            |job: &Job, layout: Layout, map: P, countries: Countries, options: NameOptions| {
                layout.make(job, |draft| conversion::localisation(draft, &map, &Names { title: &options.title, provinces: &options.provinces, made_up: &options.made_up, others: &options.keys, countries: &countries.0 }))
            })
        .function("texts(layout, texts)", "Adds texts by localisation key to each language that lacks them.",
            |job: &Job, layout: Layout, texts: BTreeMap<String, String>| layout.make(job, |draft| conversion::texts(draft, texts)))
        .function("date(text)", "The year of a date such as `1444.11.11`, and the date as scripts write it. It fails for any other text.",
            |_: &Job, text: String| conversion::date(&text).map(|date| (date.year().unsigned_abs(), date.to_string())))
        .function("follow_ids(renumbering, layout)", "Finds the changed IDs in the kept files, for a world's lock.",
            |job: &Job, change: Ref<Renumbering>, layout: Layout| layout.follow(job, &ID_PLACES, &change))
        .function("descriptor(layout, description)", "Makes descriptor.mod.", describe)
}

pub(super) fn offer(module: Module) -> Module {
    let provinces = Class::<Provinces>::new("The painted provinces of a map, for the generators.")
        .method("list()", "The provinces in order of ID.", summaries);
    let weather = Class::<Weather>::new("The climate of every place on a map, for the generators.");
    world_files(map_files(module)).class(provinces).class(weather)
}
