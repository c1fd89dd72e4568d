//! The generators. Each writes the files that the mod lacks as outputs of its step.

use std::collections::BTreeMap;

use crate::bind::{Class, Data, Either, Job, Module, Ref, choice, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::NEEDS_ROOT;
use crate::files::{Edits, Source, Subfolder, path};
use crate::games::eu4::Kind;
use crate::games::eu4::data::{Ambient, Canal, Group, Link};
use crate::games::eu4::generate::conversion::{self, Country, Names};
use crate::games::eu4::generate::groups::{self, Grouping};
use crate::games::eu4::generate::provinces::{self, Kinds};
use crate::games::eu4::generate::{
    Draft, Provinces, Weather, canals, colors, places, relief, terrain, trade, weather,
};
use crate::games::paradox::edit::Workspace;
use crate::games::paradox::straits::USUAL_STRAIT;
use crate::geo::Shapes;
use crate::raster::{Heights, Image, Labels, Mask};

userdata!(Provinces as "eu4.Provinces");
userdata!(Weather as "eu4.Weather");
choice!(Kind { "land" => Kind::Land, "wasteland" => Kind::Wasteland, "sea" => Kind::Sea, "lake" => Kind::Lake });

/// More IDs than the game has ever set aside.
const MOST_RESERVED: u32 = 10_000;

record!(input pub(super) struct Site as "eu4.Site" {
    /// The folder with the modder's own files, which are kept.
    keep: Option<String>,
    /// Files in that folder to pass over.
    remake: Vec<String> = Vec::new(),
    /// The layers beneath it, lowest last. What they have is not made.
    base: Vec<String> = Vec::new(),
    /// The mod's folder under `--out`.
    folder: String = String::new(),
    /// Another seed gives other details.
    seed: u32 = 1,
});

record!(input struct KindOptions as "eu4.Kinds" {
    /// Kinds by ID.
    kinds: BTreeMap<u32, Kind> = BTreeMap::new(),
    /// Set over seas and lakes.
    water: Option<Ref<Mask>>,
    /// Set over lakes. Small, closed waters are lakes in any case.
    lakes: Option<Ref<Mask>>,
    /// Set over wasteland.
    wasteland: Option<Ref<Mask>>,
    /// Grey levels, which tell water from land for want of `water`.
    levels: Option<Ref<Heights>>,
    /// Land that lies mostly at or above this level is wasteland.
    wasteland_level: Option<f32>,
});

record!(input struct WeatherOptions as "eu4.WeatherOptions" {
    /// The latitude of the top of the map.
    north: f32 = 66.0,
    /// The latitude of its bottom.
    south: f32 = -10.0,
    /// The year's mean in degrees Celsius, in place of an estimate.
    temperature: Option<Ref<Heights>>,
    /// Millimetres a year, in place of an estimate.
    rainfall: Option<Ref<Heights>>,
});

record!(input struct RiverOptions as "eu4.RiverOptions" {
    /// The rivers, drawn in either direction; without them, rivers follow the heights.
    lines: Option<Ref<Shapes>>,
    /// Makes rivers rarer in dry lands.
    weather: Option<Ref<Weather>>,
    /// How many pixels of land feed the least river.
    catchment: u32 = 2500,
});

record!(input struct TerrainOptions as "eu4.TerrainOptions" {
    /// Where this has label n, the terrain is the nth of `names`.
    labels: Option<Ref<Labels>>,
    /// Terrain categories, such as `"forest"`.
    names: Vec<String> = Vec::new(),
});

record!(input struct TextureOptions as "eu4.TextureOptions" {
    /// The shader's NUM_TILES.
    tiles: u32 = 4,
    /// The shader's TEXELS_PER_TILE.
    texels: u32 = 256,
    /// A picture for each index of the terrain map that has one.
    pictures: BTreeMap<u32, Ref<Image>> = BTreeMap::new(),
    /// What the water mirrors.
    sky: Option<Ref<Image>>,
});

record!(input struct GroupOptions as "eu4.GroupOptions" {
    /// Provinces to a land area.
    area_size: u32 = Grouping::default().area as u32,
    /// Provinces to a sea area.
    sea_area_size: u32 = Grouping::default().sea_area as u32,
    /// Areas to a region.
    region_size: u32 = Grouping::default().region as u32,
    /// Regions to a superregion.
    superregion_size: u32 = Grouping::default().superregion as u32,
    /// Provinces to a continent.
    continent_size: u32 = Grouping::default().continent as u32,
    /// Areas that are decided, each `{ name = key, members = IDs }`.
    areas: Option<Data<Vec<Group<u32>>>>,
    /// Regions that are decided; their members are keys of areas.
    regions: Option<Data<Vec<Group<String>>>>,
    /// Superregions that are decided; their members are keys of regions.
    superregions: Option<Data<Vec<Group<String>>>>,
    /// Continents that are decided; their members are IDs.
    continents: Option<Data<Vec<Group<u32>>>>,
    /// Groups that scripts can name; their members are IDs, and they may overlap.
    province_groups: Option<Data<Vec<Group<u32>>>>,
});

record!(input struct NameOptions as "eu4.NameOptions" {
    /// The mod's name, for the bookmark.
    title: String,
    /// Names by ID.
    provinces: BTreeMap<u32, String> = BTreeMap::new(),
    /// Any other texts, by localisation key.
    keys: BTreeMap<String, String> = BTreeMap::new(),
});

record!(input struct Description as "eu4.Description" {
    /// As the launcher shows it.
    name: String,
    /// The mod's version.
    version: String = "1.0".into(),
    /// The game's versions that it is for.
    supported_version: String = "v1.37.*".into(),
    /// Whether to hide the game's files that name its own world.
    total_conversion: bool = true,
});

type P = Ref<Provinces>;
type Listed<T> = Option<Data<Vec<T>>>;
type Countries = Data<Vec<Country>>;

impl Site {
    /// Lends the mod as it is so far, which is the outputs of the step's needs over the modder's
    /// files, and makes outputs of what `work` changes.
    pub(super) fn with_files<T>(
        &self,
        job: &Job,
        work: impl FnOnce(&mut Workspace) -> Result<T>,
    ) -> Result<T> {
        job.in_step("making a map's files")?;
        let made = Subfolder::new(
            job,
            &path::join(&format!("@{NEEDS_ROOT}"), &path::normalize(&self.folder)?),
        )?;
        let mut hidden = Edits::default();
        for file in &self.remake {
            hidden.set(&path::normalize(file)?, None);
        }
        let folders = self
            .keep
            .iter()
            .chain(&self.base)
            .map(|folder| Subfolder::new(job, folder))
            .collect::<Result<Vec<_>>>()?;
        let layers: Vec<_> = folders.iter().map(|folder| hidden.over(folder)).collect();
        let bases: Vec<_> = layers.iter().map(|layer| layer as &dyn Source).collect();
        let mut files = Workspace::new(&made, &bases, job);
        let result = work(&mut files)?;
        for (file, bytes) in files.edits.iter() {
            job.write(&path::join(&self.folder, file), bytes.unwrap_or_default())?;
        }
        Ok(result)
    }

    fn make<T>(&self, job: &Job, work: impl FnOnce(&mut Draft) -> Result<T>) -> Result<T> {
        self.with_files(job, |files| work(&mut Draft::new(files)?))
    }
}

fn find_provinces(
    job: &Job,
    site: Site,
    picture: Either<Ref<Image>, Ref<Labels>>,
    options: KindOptions,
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
    let (provinces, cleaned) = site.make(job, |draft| match &picture {
        Either::Left(picture) => Provinces::painted(draft, picture, &kinds),
        Either::Right(labels) => Ok((Provinces::labelled(draft, labels, &kinds)?, 0)),
    })?;
    if cleaned > 0 {
        job.report(Diagnostic::info("EU4_EDGES_CLEANED", format!("{cleaned} pixels of soft edges, specks or outlines went to the provinces beside them")))?;
    }
    Ok(provinces)
}

fn estimate(job: &Job, site: Site, provinces: P, options: WeatherOptions) -> Result<Weather> {
    let WeatherOptions { north, south, temperature, rainfall } = options;
    if !(-90.0 <= south && south < north && north <= 90.0) {
        return Err(Diagnostic::error(
            "RECIPE_ARGUMENT",
            format!("the map cannot reach from latitude {north} down to {south}"),
        )
        .remedy("keep both from -90 to 90, with north the greater"));
    }
    site.make(job, |draft| {
        Weather::new(
            draft,
            &provinces,
            [north, south],
            [temperature.as_deref(), rainfall.as_deref()],
            site.seed,
        )
    })
}

fn given<T>(list: Listed<T>) -> Vec<T> {
    list.map(|list| list.0).unwrap_or_default()
}

fn dig(
    job: &Job,
    site: Site,
    provinces: P,
    lines: Ref<Shapes>,
    projects: bool,
) -> Result<Data<canals::Entries>> {
    let (entries, warnings) =
        site.make(job, |draft| canals::canals(draft, &provinces, &lines, projects))?;
    warnings.into_iter().try_for_each(|warning| job.report(warning))?;
    Ok(Data(entries))
}

fn group(job: &Job, site: Site, provinces: P, options: GroupOptions) -> Result<()> {
    let grouping = Grouping {
        area: options.area_size as usize,
        sea_area: options.sea_area_size as usize,
        region: options.region_size as usize,
        superregion: options.superregion_size as usize,
        continent: options.continent_size as usize,
        areas: given(options.areas),
        regions: given(options.regions),
        superregions: given(options.superregions),
        continents: given(options.continents),
    };
    site.make(job, |draft| {
        groups::fill(draft, &provinces, &grouping)?;
        groups::province_groups(draft, &given(options.province_groups))
    })
}

fn textures(job: &Job, site: Site, options: TextureOptions) -> Result<()> {
    let pictures = options.pictures.iter().map(|(&index, picture)| (index, &**picture)).collect();
    site.make(job, |draft| {
        colors::atlases(
            draft,
            &colors::Atlas { tiles: options.tiles, texels: options.texels, pictures },
            site.seed,
        )?;
        colors::reflection(draft, options.sky.as_deref(), site.seed)
    })
}

fn map_files(module: Module) -> Module {
    module
        .function("provinces(site, picture, kinds)", "The provinces of a painted picture, with its soft edges cleaned, or of labels that are their IDs.\nWhat the mod defines keeps its ID, colour and kind.", find_provinces)
        .function("levels(heights, sea_level)", "Grey levels of the height map: from metres, or from a painted picture whose water lies below `sea_level`.",
            |_: &Job, heights: Ref<Heights>, sea_level: Option<f32>| Ok(relief::levels(&heights, sea_level)))
        .function("definitions(site, provinces, reserve, canals)", "Writes the province bitmap, and completes definition.csv and default.map. `reserve` IDs are set aside for the Random New World.",
            |job: &Job, site: Site, all: P, reserve: Option<u32>, canals: Listed<Canal>| site.make(job, |draft| {
                provinces::bitmap(draft, &all)?;
                provinces::definitions(draft, &all, reserve.unwrap_or(0).min(MOST_RESERVED))?;
                provinces::define_canals(draft, &given(canals))
            }))
        .function("height_map(site, provinces, levels, lift)", "Makes heightmap.bmp, with land above the sea and water below it. Without levels, it makes up hills. With `lift`, lakes rise to the land around them.",
            |job: &Job, site: Site, all: P, levels: Option<Ref<Heights>>, lift: Option<bool>| site.make(job, |draft| relief::height_map(draft, &all, levels.as_deref(), lift == Some(true), site.seed)))
        .function("normal_map(site)", "Makes world_normal.bmp from the height map.", |job: &Job, site: Site| site.make(job, relief::normal_map))
        .function("lakes(site, provinces)", "Adds an elevated lake for each lake that the height map has above the sea.", |job: &Job, site: Site, all: P| site.make(job, |draft| relief::lakes(draft, &all)))
        .function("weather(site, provinces, options)", "Temperature and rain, estimated from latitude, the height map and the distance to the sea.", estimate)
        .function("rivers(site, provinces, options)", "Makes rivers.bmp, from lines or from the height map.",
            |job: &Job, site: Site, all: P, own: RiverOptions| {
                let source = relief::Rivers { lines: own.lines.as_deref(), weather: own.weather.as_deref(), catchment: own.catchment.max(100) as f32, seed: site.seed };
                site.make(job, |draft| relief::river_map(draft, &all, &source))
            })
        .function("terrain_maps(site, provinces, weather, options)", "Makes terrain.bmp and trees.bmp from the height map and the weather, or from painted terrain.",
            |job: &Job, site: Site, all: P, weather: Ref<Weather>, own: TerrainOptions| {
                site.make(job, |draft| terrain::maps(draft, &all, &weather, own.labels.as_deref().map(|labels| (labels, &own.names[..])), site.seed))
            })
        .function("terrain(site, provinces)", "Makes terrain.txt, with an override for all land. Gives the terrain of each province by ID.",
            |job: &Job, site: Site, all: P| site.make(job, |draft| terrain::definition(draft, &all).and_then(|()| terrain::by_province(draft, &all))))
        .function("color_maps(site, weather)", "Makes the colour maps of the four seasons and the water, from the terrain and height maps.",
            |job: &Job, site: Site, weather: Ref<Weather>| site.make(job, |draft| colors::color_maps(draft, &weather, site.seed)))
        .function("textures(site, options)", "Makes the terrain atlas, its normal atlas and the reflection.", textures)
        .function("climate(site, provinces, weather)", "Makes climate.txt, trade_winds.txt and seasons.txt.",
            |job: &Job, site: Site, all: P, own: Ref<Weather>| site.make(job, |draft| {
                weather::climate(draft, &all, &own)?;
                weather::winds(draft, &all, &own)?;
                weather::seasons(draft)
            }))
        .function("canals(site, provinces, lines, projects)", "Makes the river tile of each canal, and with `projects` its great project. Gives their `definitions`, `adjacencies` and `ambient_objects`.", dig)
        .function("positions(site, provinces, objects)", "Adds the positions that are missing, and these ambient objects beside the map's frame.",
            |job: &Job, site: Site, all: P, objects: Listed<Ambient>| site.make(job, |draft| {
                places::positions(draft, &all)?;
                places::ambient_objects(draft, &all, given(objects))
            }))
        .function("adjacencies(site, provinces, longest, rows)", "Adds these rows to adjacencies.csv, and to a new one straits of up to `longest` (12) pixels.",
            |job: &Job, site: Site, all: P, longest: Option<u32>, rows: Listed<Link>| site.make(job, |draft| places::adjacencies(draft, &all, longest.unwrap_or(USUAL_STRAIT), &given(rows))))
        .function("groups(site, provinces, options)", "Gives an area, a region, a superregion and a continent to whatever lacks one.", group)
}

fn world_files(module: Module) -> Module {
    module
        .function("invent_countries(site, provinces, count)", "About `count` countries of whole areas; none if the mod has countries or history of its own.",
            |job: &Job, site: Site, all: P, count: u32| site.make(job, |draft| conversion::invent_countries(draft, &all, count as usize)).map(Data))
        .function("countries(site, provinces, countries, date)", "Makes the tags, files, histories and flags of the countries, and a bookmark.",
            |job: &Job, site: Site, all: P, countries: Countries, date: String| site.make(job, |draft| conversion::countries(draft, &all, &countries.0, &date)))
        .function("history(site, provinces, countries, development)", "Makes a history file for each province that has none. `development` is by ID.",
            |job: &Job, site: Site, all: P, countries: Countries, development: Option<BTreeMap<u32, u32>>| {
                site.make(job, |draft| conversion::history(draft, &all, &countries.0, &development.unwrap_or_default()))
            })
        .function("trade(site, provinces, countries)", "Makes or completes the trade nodes, and makes colonial regions and trade companies.",
            |job: &Job, site: Site, all: P, countries: Countries| site.make(job, |draft| trade::nodes(draft, &all).and_then(|()| conversion::charters(draft, &all, &countries.0))))
        .function("localisation(site, provinces, countries, names)", "Adds English for each province, group, trade node and country that has none.",
            |job: &Job, site: Site, all: P, countries: Countries, own: NameOptions| {
                site.make(job, |draft| conversion::localisation(draft, &all, &Names { title: &own.title, provinces: &own.provinces, others: &own.keys, countries: &countries.0 }))
            })
        .function("descriptor(site, description)", "Makes descriptor.mod.", |job: &Job, site: Site, own: Description| {
            let facts = [("name", own.name.as_str()), ("version", &own.version), ("supported_version", &own.supported_version)];
            site.make(job, |draft| conversion::descriptor(draft, facts, own.total_conversion))
        })
}

pub(super) fn offer(module: Module) -> Module {
    let provinces = Class::<Provinces>::new("The painted provinces of a map, for the generators.");
    let weather = Class::<Weather>::new("The climate of every place on a map, for the generators.");
    world_files(map_files(module)).class(provinces).class(weather)
}
