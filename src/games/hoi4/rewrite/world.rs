//! `create_world`, and the positions and supply network of a new world.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::renumber::ids_of;
use super::supply::Rebuild;
use super::topics::{BUILDINGS, NODES, RAILWAYS, UNITS, WEATHER};
use super::{Draft, Operation, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Memory, Source, path};
use crate::games::hoi4::generate::countries::{self, BOOKMARK, COLORS, DATES, Start};
use crate::games::hoi4::generate::economy::economy;
use crate::games::hoi4::generate::nation::{self, Ideology};
use crate::games::hoi4::generate::places::Details;
use crate::games::hoi4::generate::stages::{Parts, SCRIPTS, STAGES};
use crate::games::hoi4::generate::tags::{ALIAS_FILE, HEADER, STOCK_FILE};
use crate::games::hoi4::generate::{self, EconomyPlan, Files, REPLACED, Realm, sketch};
use crate::games::hoi4::inspect::Rgb;
use crate::games::hoi4::model::{Entity, Map};
use crate::games::hoi4::read::{REGIONS, STATES};
use crate::games::paradox::edit::{NEW_WORLD, Point, RewriteLog, Submod, Workspace, names};
use crate::games::paradox::table;
use crate::geo::{self, Shape, Shapes};
use crate::order::IntoMap;
use crate::parallel;
use crate::raster::{Color, Size};
use crate::world::{self, CountryPlan, Plan, World};

const DESCRIPTOR: &str = "descriptor.mod";
const USUAL_NAME: &str = "New World";
/// The files that positions and supply are computed from.
const SHAPES: [&str; 2] = ["map/provinces.bmp", "map/definition.csv"];
/// The files in these folders describe the old map, whichever layer they are in.
const OLD_MAP: [&str; 3] = [STATES, REGIONS, "map/supplyareas"];
/// The modder's files in these folders name the old map's places and countries, but must not be
/// deleted.
const OLD_STARTS: [&str; 3] = ["common/bookmarks", "history/countries", "history/units"];
const OLD_TABLES: [&str; 2] = ["map/airports.txt", "map/rocketsites.txt"];

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "CreateWorld", rename_all = "camelCase")]
pub(super) struct Create {
    /// The countries that share the land.
    #[schemars(length(min = 1, max = 200))]
    countries: Vec<Country>,
    /// The width in pixels, a multiple of 256. Default: 1024.
    #[schemars(range(min = 256, max = 8192))]
    width: Option<u32>,
    /// The height in pixels, a multiple of 256. Default: 512.
    #[schemars(range(min = 256, max = 4096))]
    height: Option<u32>,
    /// Another seed gives another world. Default: 1.
    #[schemars(range(max = 2_147_483_647))]
    seed: Option<u32>,
    /// The share of the map that is land. Default: 0.35.
    #[schemars(range(min = 0.05, max = 0.9))]
    land_coverage: Option<f64>,
    /// The number of continents. Default: 3.
    #[schemars(range(min = 1, max = 12))]
    continents: Option<u32>,
    /// The continents' names, from the largest to the smallest.
    #[schemars(length(max = 12))]
    continent_names: Option<Vec<String>>,
    /// The outlines of the land, in pixels. They replace the generated continents.
    #[schemars(length(max = 64))]
    land_polygons: Option<Vec<Polygon>>,
    /// The typical size of a land province, in pixels. Default: 400.
    #[schemars(range(min = 60, max = 50_000))]
    land_province_pixels: Option<u32>,
    /// The typical size of a sea province, in pixels. Default: 2500.
    #[schemars(range(min = 200, max = 200_000))]
    sea_province_pixels: Option<u32>,
    /// The typical number of provinces in a state. Default: 5.
    #[schemars(range(min = 1, max = 64))]
    provinces_per_state: Option<u32>,
    /// The typical number of provinces in a strategic region on land. Default: 25.
    #[schemars(range(min = 2, max = 400))]
    land_provinces_per_region: Option<u32>,
    /// The typical number of provinces in a strategic region at sea. Default: 10.
    #[schemars(range(min = 1, max = 200))]
    sea_provinces_per_region: Option<u32>,
    /// The number of river systems. Default: 8.
    #[schemars(range(max = 500))]
    rivers: Option<u32>,
    /// The date on which a game starts. Default: 1936.1.1.
    start_date: Option<String>,
    /// Whether the descriptor hides the game's world, and the scripts that name it. Default: true.
    replace_base_game: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
struct Polygon(#[schemars(length(min = 3, max = 10_000))] Vec<Point>);

#[derive(Deserialize, JsonSchema)]
struct Country {
    /// A capital letter, then two capitals or digits.
    tag: String,
    #[schemars(length(min = 1, max = 64))]
    name: String,
    #[schemars(length(min = 1, max = 64))]
    adjective: Option<String>,
    color: Option<Rgb>,
    /// The amount of its land, relative to the other countries. Default: 1.
    #[schemars(range(min = 0.05, max = 100))]
    share: Option<f64>,
    /// Default: `neutrality`.
    ideology: Option<Ideology>,
}

impl Country {
    fn plan(&self) -> CountryPlan {
        CountryPlan {
            tag: Some(self.tag.clone()),
            name: Some(self.name.clone()),
            adjective: self.adjective.clone(),
            color: self.color.map(|Rgb { r, g, b }| Color::rgb(r, g, b)),
            share: self.share.unwrap_or(1.0),
        }
    }
}

impl Polygon {
    fn shape(&self, size: Size) -> Result<Shape> {
        let corner = |&Point { x, y }: &Point| {
            if x > size.width || y > size.height {
                let message = format!("a land polygon's corner {x},{y} is off a map of {size}");
                return Err(codes::WORLD_SETTING_INVALID.say(message));
            }
            let share = |at, side| f64::from(at) / f64::from(side);
            Ok(geo::Point::new(share(x, size.width), share(y, size.height)))
        };
        Ok(Shape::new(geo::Kind::Area, vec![self.0.iter().map(corner).collect::<Result<_>>()?]))
    }
}

impl Create {
    /// Validates the request and converts it to a plan, before anything is generated.
    fn plan(&self) -> Result<Plan> {
        let (width, height) = (self.width.unwrap_or(1024), self.height.unwrap_or(512));
        generate::check_size(width, height)?;
        countries::check_tags(self.countries.iter().map(|country| country.tag.as_str()))?;
        let texts = self
            .countries
            .iter()
            .flat_map(|country| country.adjective.iter().chain([&country.name]));
        for text in texts.chain(self.continent_names.iter().flatten()) {
            names::quoted(text)?;
        }
        let size = Size::new(width, height)?;
        let mut plan = Plan::new(size);
        let count = |given: Option<u32>, usual| given.map_or(usual, |count| count as usize);
        plan.seed = self.seed.unwrap_or(1);
        plan.land_coverage = self.land_coverage.unwrap_or(0.35);
        plan.continents = count(self.continents, 3);
        plan.rivers = count(self.rivers, 8);
        plan.land_province_pixels = self.land_province_pixels.unwrap_or(400).into();
        plan.sea_province_pixels = self.sea_province_pixels.unwrap_or(2500).into();
        plan.provinces_per_state = count(self.provinces_per_state, 5);
        plan.land_provinces_per_region = count(self.land_provinces_per_region, 25);
        plan.sea_provinces_per_region = count(self.sea_provinces_per_region, 10);
        plan.continent_names = self.continent_names.clone().unwrap_or_default();
        plan.countries = self.countries.iter().map(Country::plan).collect();
        let polygons = self.land_polygons.iter().flatten().map(|polygon| polygon.shape(size));
        let shapes = polygons.collect::<Result<Vec<_>>>()?;
        plan.land_polygons = (!shapes.is_empty()).then(|| Shapes { shapes, aspect: size.aspect() });
        Ok(plan)
    }
}

/// Gives an error of the world the `MAP_` code that requests have for it.
fn with_request_code(mut error: Diagnostic) -> Diagnostic {
    let renamed = match &*error.code {
        "WORLD_COUNTRY_TAG_INVALID" => codes::WORLD_COUNTRY_TAG_INVALID.code,
        "WORLD_DIMENSIONS_INVALID" => codes::WORLD_DIMENSIONS_INVALID.code,
        "WORLD_LAND_TOO_SMALL" => codes::WORLD_LAND_TOO_SMALL.code,
        "WORLD_SETTING_INVALID" => codes::WORLD_SETTING_INVALID.code,
        _ => return error,
    };
    error.code = renamed.into();
    error
}

impl Operation for Create {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let plan = self.plan()?;
        let date = countries::date(self.start_date.as_deref().unwrap_or(countries::USUAL_START))?;
        let World { land, heights, climate, rivers, terrain, provinces, politics, names, .. } =
            world::generate(&plan).map_err(with_request_code)?;
        let title = draft.map()?.title.clone().unwrap_or(USUAL_NAME.to_owned());
        let hides_map = draft.describe(self.replace_base_game != Some(false))?;
        let tags = names.countries.iter().map(|country| country.tag.clone()).collect();
        draft.clear_away(&tags)?;
        draft.warn_of_old_files(hides_map)?;
        let unused = plan.continent_names.get(politics.continents..).unwrap_or_default();
        if !unused.is_empty() {
            let message = format!("no continent is left to be called {}", unused.join(" or "));
            draft.note(codes::WORLD_NAMES_UNUSED.say(message));
        }

        let economy = economy(&provinces, &politics, plan.seed, &EconomyPlan::usual(), &[])?;
        let ruler = |country: &Country| Some((country.tag.clone(), country.ideology?));
        let start = Start {
            title: &title,
            date,
            ideologies: &self.countries.iter().filter_map(ruler).into_map(),
            leaders: &BTreeMap::new(),
            overlords: &BTreeMap::new(),
            autonomy: &BTreeMap::new(),
            stock_flags: false,
            replace_paths: &[],
        };
        let (realm, details) = (Realm::new(&provinces, &politics)?, Details::default());
        let (groups, holdings) =
            (sketch::groups(realm), sketch::holdings(realm, &economy, &details)?);
        let parts = Parts {
            cities: Some(&politics.cities),
            groups: Some(&groups),
            holdings: Some(&holdings),
            land: Some(&land),
            heights: Some(&heights),
            climate: Some(&climate),
            rivers: Some(&rivers),
            terrain: Some(&terrain),
            provinces: Some(&provinces),
            politics: Some(&politics),
            names: Some(&names),
            economy: Some(&economy),
            start: Some(start),
            replace_base_game: self.replace_base_game != Some(false),
            longest_strait: None,
            urban_people: None,
            details: &details,
            seed: plan.seed,
        };
        for is_late in [false, true] {
            let stages = STAGES.into_iter().filter(|stage| stage.after.is_empty() != is_late);
            let (stages, so_far) = (Vec::from_iter(stages), &draft.files);
            let made = parallel::map(&stages, |stage| (stage.write)(&parts, so_far));
            for (stage, made) in stages.iter().zip(made) {
                let mut files = Vec::new();
                for (path, bytes) in made? {
                    // A script or a list of tags that the modder has under the same name stays.
                    let yields =
                        stage.name == SCRIPTS || [STOCK_FILE, ALIAS_FILE].contains(&&*path);
                    if !yields || draft.files.document(&path)?.is_none_or(|file| file.layer > 0) {
                        files.push((path, bytes));
                    }
                }
                draft.write_all(files)?;
            }
        }
        draft.tell(format!(
            "A new world of {} pixels. Provinces: {}, states: {}, strategic regions: {}, countries: {}.",
            provinces.ids.size(),
            provinces.list.len(),
            politics.states.len(),
            politics.regions.len(),
            politics.countries.len(),
        ));
        Ok(())
    }
}

/// Generates the positions of a world. `made` must have the [`SHAPES`] and the heights, and may have
/// `common/buildings`.
pub(crate) fn positions(groups: &Files, made: &dyn Source) -> Result<Files> {
    let buildings = made.list("common/buildings")?.into_iter().filter(|entry| !entry.is_dir);
    let paths = buildings.map(|entry| entry.path).chain(["map/heightmap.bmp".to_owned()]);
    let work = |draft: &mut Draft| draft.add_all_positions();
    work_on(groups, made, paths.collect(), work, &[UNITS, BUILDINGS, WEATHER])
}

/// Generates the supply nodes and railways of a world. `made` must have the [`SHAPES`].
pub(crate) fn supply(holdings: &Files, made: &dyn Source) -> Result<Files> {
    let work = |draft: &mut Draft| Rebuild::default().apply(draft);
    work_on(holdings, made, Vec::new(), work, &[NODES, RAILWAYS])
}

/// Does some work on a map of the `sketch` and of some files of `made`, and gives the `results`.
fn work_on(
    sketch: &Files,
    made: &dyn Source,
    paths: Vec<String>,
    work: fn(&mut Draft) -> Result<()>,
    results: &[&str],
) -> Result<Files> {
    let mut bare = Memory::default();
    for path in paths.into_iter().chain(SHAPES.map(String::from)) {
        bare.insert_from(made, &path)?;
    }
    for (path, bytes) in sketch {
        bare.insert(path, bytes.clone());
    }
    let files = Workspace::new(&bare, &[], &bare);
    let map = Arc::new(Map::load(&files.original()?)?);
    let mut draft = Draft::new(files, map, RewriteLog::default());
    work(&mut draft)?;
    let read = |&path: &&str| Ok((path.to_owned(), draft.files.read(path)?.unwrap_or_default()));
    results.iter().map(read).collect()
}

impl Draft<'_> {
    /// Creates the descriptor, or adds the missing `replace_path` lines to the existing one.
    /// Returns whether it now hides the game's states and regions.
    fn describe(&mut self, replaces: bool) -> Result<bool> {
        let mut hides_map = replaces;
        let folders = if replaces { &REPLACED[..] } else { &[] };
        match self.files.document(DESCRIPTOR)?.filter(|file| file.layer == 0) {
            Some(file) => {
                let script = file.script(&mut Vec::new());
                let old = script.root().all("replace_path").filter_map(|line| line.text());
                let old: BTreeSet<_> = old.map(|text| path::fold(text.trim_matches('/'))).collect();
                hides_map |= old.contains(STATES) && old.contains(REGIONS);
                self.files.splice(&file, |splices| {
                    let new = folders.iter().filter(|folder| !old.contains(**folder));
                    new.for_each(|folder| splices.append_line(&Submod::replace_line(folder)));
                    if hides_map && !file.text.content.contains(NEW_WORLD) {
                        splices.append_line(NEW_WORLD);
                    }
                    Ok(())
                })?;
            }
            None => {
                let submod = Submod { name: USUAL_NAME.into(), version: "1.0".into() };
                let text = submod.standalone_descriptor(generate::SUPPORTED_VERSION, folders)?;
                self.files.write(DESCRIPTOR, text.into_bytes());
            }
        }
        if replaces {
            let message = "the launcher's .mod file beside the mod's folder needs the same \
                replace_path lines as descriptor.mod";
            self.note(codes::WORLD_REPLACE_PATHS.say(message).in_file(DESCRIPTOR));
        }
        Ok(hides_map)
    }

    /// Warns about files that were written for another map and still load after the old map is
    /// removed.
    fn warn_of_old_files(&mut self, hides_map: bool) -> Result<()> {
        // Any state file that is left is a blank file that hides one in a base.
        if !hides_map && self.paths_in(STATES)?.is_empty() {
            let message =
                "nothing hides the game's states and regions, and they have the new ones' IDs";
            let remedy = "leave `replaceBaseGame` on, or add --base with the game's folder";
            self.note(codes::WORLD_OLD_FILES.say(message).remedy(remedy).in_file(DESCRIPTOR));
        }
        for folder in OLD_STARTS {
            let mut old = Vec::new();
            for path in self.paths_in(folder)?.into_iter().filter(|path| path != BOOKMARK) {
                let kept = self.files.document(&path)?.filter(|file| file.layer == 0);
                old.extend(kept.filter(|file| table::rows(file).next().is_some()).map(|_| path));
            }
            if let Some(first) = old.first() {
                let message =
                    format!("{folder} still has the old world's files, {} in all", old.len());
                self.note(codes::WORLD_OLD_FILES.say(message).in_file(first));
            }
        }
        Ok(())
    }

    fn paths_in(&self, folder: &str) -> Result<Vec<String>> {
        let entries = self.files.with_layers(|layers| layers.files(folder, "txt"))?;
        Ok(entries.into_iter().map(|entry| entry.path).collect())
    }

    /// Removes the old map's records, the countries of an earlier new world, and any other history
    /// of the countries with these tags.
    fn clear_away(&mut self, tags: &BTreeSet<String>) -> Result<()> {
        let map = self.map()?;
        for entity in [Entity::Province, Entity::State, Entity::StrategicRegion] {
            ids_of(&map, entity).into_iter().for_each(|id| self.log.moves(entity).forget(id));
        }
        self.log.vacated.clear();
        let mut old = self.paths_in("history/countries")?;
        old.retain(|file| path::split(file).1.get(..3).is_some_and(|tag| tags.contains(tag)));
        old.extend(OLD_TABLES.map(String::from));
        for folder in OLD_MAP {
            old.extend(self.paths_in(folder)?);
        }
        let earlier = self.files.with_layers(countries::earlier)?;
        let plain = earlier.iter().filter(|tag| countries::check_tags([tag.as_str()]).is_ok());
        // A blank file must not hide a base's flag or definition for the same tag.
        let (history, looks): (Vec<_>, Vec<_>) =
            plain.flat_map(|tag| nation::paths(tag)).partition(|path| path.starts_with("history/"));
        old.iter().chain(&history).try_for_each(|path| self.files.remove(path))?;
        self.files.remove(DATES)?;
        for path in [STOCK_FILE, ALIAS_FILE] {
            if self.files.read(path)?.is_some_and(|bytes| bytes.starts_with(HEADER.as_bytes())) {
                self.files.withdraw(path);
            }
        }
        looks.iter().for_each(|path| self.files.withdraw(path));
        if self.files.read(COLORS)?.is_some() {
            self.files.edit(COLORS, |root, splices| {
                let ours = |key| earlier.contains(key) || tags.contains(key);
                root.items()
                    .filter(|item| ours(item.key()))
                    .for_each(|item| splices.remove(item.span()));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Writes the files of a stage. Other countries keep their colours.
    fn write_all(&mut self, mut files: Files) -> Result<()> {
        if self.files.document(COLORS)?.is_some_and(|file| table::rows(&file).next().is_some()) {
            for (_, bytes) in files.extract_if(.., |file| file.0 == COLORS) {
                let lines =
                    Vec::from_iter(String::from_utf8_lossy(&bytes).lines().map(String::from));
                self.replace_rows(COLORS, [], &lines)?;
            }
        }
        files.into_iter().for_each(|(path, bytes)| self.files.write(&path, bytes));
        Ok(())
    }
}
