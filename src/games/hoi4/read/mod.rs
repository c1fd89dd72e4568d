//! Reads a mod's files into a [`Map`]. Faults in a file become findings. Only a file that cannot be
//! read is an error.

pub(super) mod buildings;
mod catalog;
mod groups;
mod links;
mod positions;
mod provinces;
mod refresh;

use std::collections::HashSet;

use super::model::{
    Catalog, Entity, Files, Group, History, Kind, Known, Map, Membership, Paths, Province, Region,
    State,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::path;
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::localisation::Localisation;
use crate::games::paradox::{
    ById, Date, Document, Documents, Item, Layers, Script, Written, table,
};
use crate::parallel;
use crate::raster::Size;

pub(super) const STATES: &str = "history/states";
pub(super) const REGIONS: &str = "map/strategicregions";
/// How the key of a province's name begins.
const PROVINCE_NAMES: &str = "VICTORY_POINTS_";
const DEFAULT_MAP: &str = "map/default.map";

/// The size of the game's map, which has about 13,000 provinces.
pub(super) const GAME_SIZE: Size = Size { width: 5632, height: 2048 };
pub(super) const FEWEST_GAME_PROVINCES: usize = 10_000;

type Findings = Vec<Diagnostic>;
type Scanned<'a> = (&'a Option<Geometry>, &'a [Diagnostic]);

impl Map {
    pub fn load(layers: &Layers) -> Result<Self> {
        Self::read(layers, true, None)
    }

    /// Like `load`, with the geometry and the findings that `load_provinces` gave for these layers.
    pub fn load_around(layers: &Layers, scanned: Scanned) -> Result<Self> {
        Self::read(layers, true, Some(scanned))
    }

    /// Reads only the provinces and the catalog. The findings are those of the provinces.
    pub fn load_provinces(layers: &Layers) -> Result<Self> {
        let (mut documents, ignored) = (Documents::default(), &mut Findings::new());
        let (paths, mut findings) = (paths(layers, &mut documents, ignored)?, Findings::new());
        let definitions = documents.read(layers, &paths.definitions)?;
        let (provinces, geometry) =
            provinces::read(layers, definitions, &paths.provinces, &mut findings)?;
        Ok(Self {
            known: Known { provinces: !provinces.is_empty(), ..Known::default() },
            catalog: catalog::read(layers, &paths, &mut documents, ignored)?,
            documents,
            findings,
            ..Self::of_provinces(paths, provinces, geometry)
        })
    }

    /// Like `load`, but skips the building, unit and weather positions, which are most of a map's
    /// text.
    pub fn load_without_positions(layers: &Layers) -> Result<Self> {
        Self::read(layers, false, None)
    }

    /// Visits a state's history before any date, and again after each dated block.
    pub fn replay(&self, state: &State, visit: &mut dyn FnMut(Option<Date>, &History)) {
        if state.dated.is_empty() {
            visit(None, &state.history);
        } else {
            groups::replay(&self.documents[state.group.place.file], state, visit);
        }
    }

    /// The map as it would be if the game started at another date.
    pub fn starting_at(&self, start: Date) -> Self {
        let mut states = self.states.to_vec();
        for (state, old) in states.iter_mut().zip(self.states.iter()) {
            self.replay(old, &mut |date, history| {
                if date.is_none_or(|date| date.day_number() <= start.day_number()) {
                    state.history = history.clone();
                }
            });
        }
        Self { start: Some(start), states: ById::new(states), ..self.clone() }
    }

    fn read(layers: &Layers, with_positions: bool, scanned: Option<Scanned>) -> Result<Self> {
        let (mut documents, mut findings) = (Documents::default(), Findings::new());
        let paths = paths(layers, &mut documents, &mut findings)?;
        let mut file =
            |path: &str| documents.read(layers, path).map(|file| file.map(|file| file.id));
        let files = Files {
            definitions: file(&paths.definitions)?,
            adjacencies: file(&paths.adjacencies)?,
            adjacency_rules: file(&paths.adjacency_rules)?,
            supply_nodes: file("map/supply_nodes.txt")?,
            railways: file("map/railways.txt")?,
            buildings: file("map/buildings.txt")?,
            units: file("map/unitstacks.txt")?,
            weather: file("map/weatherpositions.txt")?,
        };
        let definitions = files.definitions.map(|id| documents[id].clone());
        let (mut of_provinces, shared) = (Findings::new(), documents.clone());
        let (mut of_rows, tables) =
            (Findings::new(), if with_positions { &files } else { &Files::default() });
        let ((painted, mut positions), scripts) = parallel::join(
            || {
                parallel::join(
                    || match scanned {
                        Some((geometry, found)) => {
                            of_provinces.extend_from_slice(found);
                            let rows = provinces::rows(definitions.as_ref(), &mut Findings::new());
                            Ok((rows, geometry.clone()))
                        }
                        None => provinces::read(
                            layers,
                            definitions,
                            &paths.provinces,
                            &mut of_provinces,
                        ),
                    },
                    || positions::rows(&shared, tables, &mut of_rows),
                )
            },
            || -> Result<_> {
                let catalog = catalog::read(layers, &paths, &mut documents, &mut findings)?;
                let start = catalog::start(documents.read_folder(layers, "common/bookmarks")?);
                let states =
                    each(documents.read_folder(layers, STATES)?, &mut findings, |file, found| {
                        groups::states(file, start, found)
                    });
                let regions =
                    each(documents.read_folder(layers, REGIONS)?, &mut findings, groups::regions);
                Ok((catalog, start, ById::new(states), ById::new(regions)))
            },
        );
        let ((provinces, geometry), (catalog, start, states, regions)) = (painted?, scripts?);
        findings.extend(of_provinces.into_iter().chain(of_rows));
        let links = links::read(&documents, &files, &mut findings);
        positions.locators = positions::locators(layers, &paths, &mut documents, &mut findings)?;
        positions.sites = positions::sites(layers, &mut documents, &mut findings)?;

        let keys = name_keys(&states, &regions, &catalog);
        let wanted = |key: &str| key.starts_with(PROVINCE_NAMES) || keys.contains(key);
        let names = Localisation::load(layers, wanted, &mut documents, &mut findings)?;

        let memberships = memberships(&provinces, &states, &regions);
        let mut map = Self {
            title: layers.described("name").map(str::to_owned),
            known: Known::default(),
            documents,
            paths,
            files,
            catalog,
            names,
            start,
            provinces,
            geometry,
            memberships,
            states,
            regions,
            links,
            positions,
            findings,
        };
        map.known = known(&map, layers)?;
        Ok(map)
    }
}

/// The keys of the states, regions and countries, whose names the model has.
fn name_keys<'a>(
    states: &'a [State],
    regions: &'a [Region],
    catalog: &'a Catalog,
) -> HashSet<&'a str> {
    let state_groups = states.iter().map(|state| &state.group);
    let groups = state_groups.chain(regions.iter().map(|region| &region.group));
    let mut keys: HashSet<_> = groups.map(|group| group.key.as_str()).collect();
    keys.extend(catalog.countries.keys().map(String::as_str));
    keys.extend(states.iter().filter_map(|state| state.owner()));
    keys
}

/// Reads files in parallel, and keeps their order.
fn each<T: Send>(
    files: &[Document],
    findings: &mut Findings,
    read: impl Fn(&Document, &mut Findings) -> Vec<T> + Sync,
) -> Vec<T> {
    let one = |file| {
        let mut found = Findings::new();
        (read(file, &mut found), found)
    };
    let (records, found): (Vec<_>, Vec<_>) = parallel::map(files, one).into_iter().unzip();
    findings.extend(found.into_iter().flatten());
    records.into_iter().flatten().collect()
}

/// Returns the top-level blocks with this key. If the braces are unbalanced, it searches at every
/// depth.
fn top_blocks<'a>(script: &'a Script, key: &str) -> Vec<Item<'a>> {
    let is_wanted = |item: &Item| item.is_block() && item.is(key);
    match script.warnings() {
        [] => script.root().items().filter(is_wanted).collect(),
        _ => script.root().descendants().filter(is_wanted).collect(),
    }
}

fn written<T>(item: Item, value: T) -> Written<T> {
    Written { value, place: item.place() }
}

fn written_text(item: Item) -> Option<Written<String>> {
    Some(written(item, item.text()?.to_owned()))
}

fn paths(layers: &Layers, documents: &mut Documents, findings: &mut Findings) -> Result<Paths> {
    let default_map = documents.read(layers, DEFAULT_MAP)?;
    default_map.iter().try_for_each(Document::require_paths_inside)?;
    let script = default_map.map(|file| file.script(findings));
    let path = |key: &str, stock: &str| {
        let named = script.as_ref().and_then(|script| script.root().get(key)?.text());
        let path = format!("map/{}", named.unwrap_or(stock));
        path::normalize(&path).unwrap_or(path)
    };
    Ok(Paths {
        definitions: path("definitions", "definition.csv"),
        provinces: path("provinces", "provinces.bmp"),
        terrain: path("terrain", "terrain.bmp"),
        rivers: path("rivers", "rivers.bmp"),
        heightmap: path("heightmap", "heightmap.bmp"),
        trees: path("tree_definition", "trees.bmp"),
        continents: path("continent", "continent.txt"),
        adjacencies: path("adjacencies", "adjacencies.csv"),
        adjacency_rules: path("adjacency_rules", "adjacency_rules.txt"),
        ambient_objects: path("ambient_object", "ambient_object.txt"),
    })
}

fn memberships(
    provinces: &ById<Province>,
    states: &[State],
    regions: &[Region],
) -> Vec<Membership> {
    first_listing(provinces, states.iter().map(|state| &state.group))
        .into_iter()
        .zip(first_listing(provinces, regions.iter().map(|region| &region.group)))
        .map(|(state, region)| Membership { state, region })
        .collect()
}

fn first_listing<'a>(
    provinces: &ById<Province>,
    groups: impl Iterator<Item = &'a Group>,
) -> Vec<Option<u32>> {
    let mut listing = vec![None; provinces.len()];
    for group in groups {
        for at in group.members().filter_map(|id| provinces.position(id)) {
            listing[at].get_or_insert(group.id);
        }
    }
    listing
}

/// The second number of the descriptor's `supported_version`.
pub(super) fn minor_version(layers: &Layers) -> Option<u32> {
    table::id(layers.described("supported_version")?.split('.').nth(1)?)
}

/// Whether every file that the game loads from a folder is visible: the mod replaces the folder, or
/// a base supplies it.
pub(super) fn is_whole(layers: &Layers, folder: &str) -> Result<bool> {
    for base in layers.bases() {
        if base.find(DEFAULT_MAP)?.is_some() && !base.list(folder)?.is_empty() {
            return Ok(true);
        }
    }
    Ok(layers.replaces(folder))
}

fn known(map: &Map, layers: &Layers) -> Result<Known> {
    let mut game = false;
    for base in layers.bases() {
        game |= base.find(DEFAULT_MAP)?.is_some();
    }
    let provinces = !map.provinces.is_empty();
    let is_custom_world = provinces && map.provinces.len() < FEWEST_GAME_PROVINCES
        || map.geometry.as_ref().is_some_and(|geometry| geometry.size() != GAME_SIZE);
    // Mods often hide all of the game's files by reusing their names, with no `replace_path`. So
    // the states or regions also count as complete if they cover nearly every province, or if there
    // are any at all in a custom world.
    let covers = |wanted: fn(Kind) -> bool, listed: fn(&Membership) -> bool| {
        let rows = map.provinces.iter().zip(&map.memberships).filter(|row| wanted(row.0.kind));
        let (all, covered) = (rows.clone().count(), rows.filter(|row| listed(row.1)).count());
        covered > 0 && (is_custom_world || covered * 20 >= all * 19)
    };
    let (has_states, has_regions) = (is_whole(layers, STATES)?, is_whole(layers, REGIONS)?);
    Ok(Known {
        game,
        is_custom_world,
        provinces,
        states: has_states || covers(|kind| kind == Kind::Land, |of| of.state.is_some()),
        regions: has_regions || covers(|_| true, |of| of.region.is_some()),
        presumed: [(Entity::State, has_states), (Entity::StrategicRegion, has_regions)]
            .map(|(entity, is_whole)| (!is_whole && !is_custom_world).then_some(entity)),
    })
}
