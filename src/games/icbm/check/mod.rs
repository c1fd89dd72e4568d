//! Checks a map and its mod. One run reports every fault.

mod data;
mod events;
mod files;
mod geography;
mod masks;
mod names;
mod structure;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::binary::LandingPairs;
use super::borders::Borders;
use super::layers::{Found, Layers, Role};
use super::map::Map;
use super::mask::Outlines;
use super::rules;
use super::syntax::{Document, Format, Item, lexer};
use crate::diagnostic::{Diagnostic, Result, Rule, Severity};
use crate::files::{Source, path};
use crate::order::Order;

/// What to check, and how strictly.
#[derive(Default)]
pub(crate) struct Options<'a> {
    /// Checks only this map file of the mod.
    pub map: Option<String>,
    /// Files that the game has yet to generate.
    pub pending: Vec<String>,
    /// Treats anything that must not be published as an error.
    pub release: bool,
    /// What the ships' mask, the armies' mask and the region files will hold once they are made.
    pub ships: Option<&'a Outlines>,
    pub land: Option<&'a Outlines>,
    pub borders: Option<&'a Borders>,
    /// The landing pairs of `ships` and `land`, if they are already computed.
    pub landings: Option<&'a LandingPairs>,
    /// Loads the first map's drawing, and leaves out the checks.
    pub only_draws: bool,
}

/// The size of a map. Cities are counted as listed, before thinning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub(crate) struct Counts {
    pub players: usize,
    pub regions: usize,
    pub cities: usize,
}

impl Counts {
    fn of(map: &Map) -> Self {
        let players = map.players().len();
        let is_simple =
            map.entry("OwnershipMap").is_some_and(|entry| entry.part("MultiCountry").is_none());
        let regions = if is_simple { players } else { map.region_lines().len() };
        Self { players, regions, cities: map.cities().len() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Report {
    pub diagnostics: Vec<Diagnostic>,
    /// The counts of the first map.
    pub counts: Counts,
    /// The map files that were checked, the mod's default first.
    pub maps: Vec<String>,
    /// The drawing of the first map.
    pub drawing: Option<Drawing>,
}

/// The geography that a check loaded, kept for drawing the map.
#[derive(Debug)]
pub(crate) struct Drawing {
    pub map: Map,
    pub land: Option<Outlines>,
    pub territory: Option<(super::borders::Territory, super::text::regions::Owners)>,
}

/// The state of checking one map.
struct Checker<'a> {
    map: &'a Map,
    /// The search order that other players will have.
    layers: &'a Layers<'a>,
    /// The search order on this machine, which includes the Documents folder.
    local: &'a Layers<'a>,
    options: &'a Options<'a>,
    findings: &'a mut Vec<Diagnostic>,
    /// Missing paths that only the game could supply, each with a finding that says where it is
    /// named.
    from_game: &'a mut Vec<(String, Diagnostic)>,
    drawing: &'a mut Drawing,
}

impl Checker<'_> {
    fn report(&mut self, item: Item, finding: Diagnostic) {
        self.findings.push(item.locate(finding));
    }

    /// A finding that is an error in a release.
    fn unpublishable(&self, rule: Rule, message: String) -> Diagnostic {
        rule.say_as(if self.options.release { Severity::Error } else { rule.severity }, message)
    }

    fn is_pending(&self, file: &str) -> bool {
        let key = |file: &str| path::normalize(file).ok().map(|file| path::fold(&file));
        self.options.pending.iter().any(|pending| key(pending) == key(file))
    }
}

/// Whether a file is a map, even a faulty one, and not some other text in the `MAPS` folder.
pub(crate) fn is_map(document: &Document) -> bool {
    let entries: Vec<_> = document.root().parts().collect();
    let start = lexer::skip_blank(document.page().content(), 0);
    let is_header = |[map, name]: &[Item; 2]| {
        map.name() == "MAP"
            && name.name().starts_with("Name")
            && (map.span().start == start || name.value(0).is_some())
    };
    let telling = ["MAP", "WaterMap", "OwnershipMap", "TextureMap", "USE PREVIOUS"];
    let is_mostly_sound = || {
        let sound = entries.iter().filter(|item| item.value(0).is_some());
        document.faults().filter(Diagnostic::is_error).count() <= sound.count()
    };
    entries.array_windows().any(is_header)
        || entries.iter().any(|item| telling.contains(&item.name())) && is_mostly_sound()
}

/// Counts the signs that a folder is an ICBM mod: its maps, and the header of its `info.txt`.
pub(crate) fn count_signs(folder: &dyn Source) -> Result<usize> {
    let layers = Layers::new(folder, &[], None);
    let info = layers.file("info.txt")?.and_then(|info| info.document(Format::Info).ok());
    let has_header = info.is_some_and(|info| info.root().part("ICBM MOD").is_some());
    Ok(usize::from(has_header) + map_files(&layers)?.len())
}

/// Finds a file or folder in the mod itself, ignoring the other layers.
fn mods_copy<'a>(layers: &Layers<'a>, wanted: &str) -> Result<Option<Found<'a>>> {
    Ok(layers.copies(wanted)?.into_iter().find(|copy| copy.role == Role::Mod))
}

/// The paths of the mod's maps, then those of its game modes.
fn map_files(layers: &Layers) -> Result<Vec<String>> {
    let children =
        |folder: &str| mods_copy(layers, folder)?.map_or(Ok(Vec::new()), |found| found.children());
    let modes = children("GameMode")?.into_iter().map(|mode| format!("{}/MAPS", mode.path));
    let mut maps = Vec::new();
    for folder in ["MAPS".to_owned()].into_iter().chain(modes) {
        for file in children(&folder)?
            .into_iter()
            .filter(|file| !file.is_dir && path::fold(&file.path).ends_with(".txt"))
        {
            // Keep a file that cannot be decoded, so that its error is reported.
            let document =
                mods_copy(layers, &file.path)?.and_then(|found| found.document(Format::Map).ok());
            maps.extend(document.is_none_or(|document| is_map(&document)).then_some(file.path));
        }
    }
    Ok(maps)
}

/// Splits the path of a map file into the mod's folder and the rest. For a file outside a `MAPS`
/// folder, such as a saved game, the mod is the folder that contains it.
pub(crate) fn mod_folder_of(file: &str) -> (&str, &str) {
    let above = |file, name: &str| {
        Some(path::split(file))
            .filter(|(_, last)| last.eq_ignore_ascii_case(name))
            .map(|(above, _)| above)
    };
    let folder = path::split(file).0;
    let top = above(folder, "MAPS")
        .map_or(folder, |top| above(path::split(top).0, "GameMode").unwrap_or(top));
    (top, file[top.len()..].trim_start_matches('/'))
}

/// Reads one of the mod's maps. One under `GameMode/NAME` is read as that mode reads it.
pub(crate) fn load<'a>(layers: &Layers<'a>, file: &str) -> Result<(Map, Layers<'a>)> {
    let parts: Vec<_> = file.splitn(3, '/').collect();
    let (layers, file, role) = match parts[..] {
        [top, mode, within] if top.eq_ignore_ascii_case("GameMode") => {
            (layers.in_mode(mode)?, within, Role::Mode)
        }
        _ => (layers.clone(), file, Role::Mod),
    };
    let found = layers.copies(file)?.into_iter().find(|copy| copy.role == role && !copy.is_dir);
    Map::load(
        &layers,
        &found.ok_or_else(|| rules::NO_MAP.say(format!("there is no map file `{file}`")))?,
    )
}

/// Loads the map as it will be after the game's runs. A build writes this beside a map that still
/// needs runs.
fn finished(map: &Map, layers: &Layers) -> Result<Option<Map>> {
    let file = layers.file(&map.source_path("finished.txt"))?;
    // A game mode's copy of the map has the same path, but asks the game for nothing.
    let file = file.filter(|file| file.role == Role::Mod && layers.mode().is_none());
    let loaded = file.map(|file| Map::load(layers, &file));
    Ok(loaded.transpose()?.map(|loaded| loaded.0))
}

/// A map's path, the map, and the layers that it is read from.
type LoadedMap<'a> = (String, (Map, Layers<'a>));

/// Leaves out each file that another map reads with `USE`, unless it has a `MAP` line.
fn standing_alone(mut maps: Vec<LoadedMap<'_>>) -> Vec<LoadedMap<'_>> {
    let mut used = BTreeSet::new();
    for (_, (map, _)) in &maps {
        used.extend(map.pages().skip(1).map(|(_, page)| page.label.clone()));
    }
    maps.retain(|(_, (map, _))| {
        !used.contains(&map.document().page().label) || map.document().root().part("MAP").is_some()
    });
    maps
}

/// The mod's maps, or only the named one, as they will be after the game's runs. Each comes with its
/// path. A file that cannot be loaded is left out, since the check reports it.
pub(crate) fn finished_maps(layers: &Layers, only: Option<&str>) -> Result<Vec<(String, Map)>> {
    let paths = match only {
        Some(file) => vec![path::normalize(file)?],
        None => map_files(layers)?,
    };
    let (mut loaded, mut maps) = (Vec::new(), Vec::new());
    for path in paths {
        if let Ok(map) = load(layers, &path) {
            loaded.push((path, map));
        }
    }
    for (path, (map, layers)) in standing_alone(loaded) {
        maps.push((path, finished(&map, &layers)?.unwrap_or(map)));
    }
    Ok(maps)
}

/// Runs every check on one map, except the syntax check.
fn check_map(
    map: &Map,
    layers: &Layers,
    local: &Layers,
    options: &Options,
    findings: &mut Vec<Diagnostic>,
    from_game: &mut Vec<(String, Diagnostic)>,
) -> Drawing {
    let mut drawing = Drawing { map: map.clone(), land: None, territory: None };
    let mut checker =
        Checker { map, layers, local, options, findings, from_game, drawing: &mut drawing };
    if options.only_draws {
        let outcome = checker.draw();
        findings.extend(outcome.err());
        return drawing;
    }
    checker.structure();
    checker.names();
    let mut outcomes = vec![checker.files(), checker.events()];
    // An assumed marker stands for an unknown mod, which may add units, models and masks.
    if !layers.is_assuming() {
        outcomes.extend([checker.data(), checker.city_files(), checker.geography()]);
    }
    findings.extend(outcomes.into_iter().filter_map(Result::err));
    drawing
}

/// Runs only the quick checks that owners and cities can fail, on geography that is loaded already.
pub(crate) fn check_placement(
    map: &Map,
    layers: &Layers,
    coast: Option<&super::mask::Coast>,
    territory: Option<&(super::borders::Territory, super::text::regions::Owners)>,
) -> Vec<Diagnostic> {
    let (mut findings, mut from_game) = (map.faults(), Vec::new());
    let mut drawing = Drawing { map: map.clone(), land: None, territory: None };
    let options = Options::default();
    let mut checker = Checker {
        map,
        layers,
        local: layers,
        options: &options,
        findings: &mut findings,
        from_game: &mut from_game,
        drawing: &mut drawing,
    };
    checker.names();
    checker.cities(coast, territory);
    findings
}

/// Adds the findings that occur only in the inactive branches of a map's `IF`s.
fn check_other_branches(
    map: &Map,
    path: &str,
    local: &Layers,
    options: &Options,
    findings: &mut Vec<Diagnostic>,
) -> Result<()> {
    let mut seen: HashSet<_> = findings.iter().cloned().collect();
    for markers in map.other_markers() {
        let (other, layers) = load(&local.without(Role::Documents).assuming(&markers), path)?;
        let mut found = other.faults();
        check_map(&other, &layers, local, options, &mut found, &mut Vec::new());
        // A branch is expected to set a keyword again.
        found
            .retain(|finding| finding.code != rules::REPEATED.code && seen.insert(finding.clone()));
        for mut finding in found {
            finding.message += &format!(" (under `IF \"{}\"`)", markers.join("\" AND \""));
            findings.push(finding);
        }
    }
    Ok(())
}

pub(crate) fn check(local: &Layers, options: &Options) -> Result<Report> {
    let published = local.without(Role::Documents);
    let (mut report, mut from_game) = (Report::default(), Vec::new());
    let findings = &mut report.diagnostics;
    let paths = match &options.map {
        Some(file) => vec![path::normalize(file)?],
        None => {
            let default = files::check_mod(&published, findings)?;
            let mut paths = map_files(&published)?;
            paths.order_by_key(|path| Some(path::fold(path)) != default);
            findings.extend(paths.is_empty().then(|| {
                rules::NO_MAP.say_as(Severity::Warning, "the mod has no map in its MAPS folder")
            }));
            paths
        }
    };
    let loaded = |path: String| {
        load(&published, &path).map(|map| (path, map)).map_err(|error| findings.push(error)).ok()
    };
    let maps: Vec<_> = paths.into_iter().filter_map(loaded).collect();
    for (path, (map, layers)) in &standing_alone(maps) {
        findings.extend(map.faults());
        let mut drawing = check_map(map, layers, local, options, findings, &mut from_game);
        check_other_branches(map, path, local, options, findings)?;
        if let Some(finished) = finished(map, layers)? {
            let message = "the map is not finished, so it still uses some files of the game's Earth; \
                the counts and the picture already show the finished map";
            findings.push(
                map.document().root().locate(rules::RUNS_LEFT.say_as(Severity::Info, message)),
            );
            // Discard the findings: the build already checked this map, and knew which files are
            // pending.
            let finished = check_map(&finished, layers, local, options, &mut vec![], &mut vec![]);
            drawing = Drawing { land: finished.land.or(drawing.land), ..finished };
        }
        if report.maps.is_empty() {
            (report.counts, report.drawing) = (Counts::of(&drawing.map), Some(drawing));
        }
        report.maps.push(path.clone());
        if options.only_draws {
            break;
        }
    }
    findings.extend(files::from_game_note(from_game));

    Diagnostic::keep_only_conflicts(findings);
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.clone()));
    findings.order_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
    Ok(report)
}
