//! Edits an ICBM map in its mod.

use std::path::PathBuf;

use super::board::Board;
use super::edit::Edit;
use super::map_files::MapFiles;
use crate::diagnostic::{Diagnostic, Known, Likeness, Result, remove_known};
use crate::files::{Edits, Folder, Policy, Source, lua_string, path};
use crate::games::Outcome;
use crate::games::house_findings::{HouseFindings, RunRules};
use crate::games::icbm::check::{self, Options, check_placement};
use crate::games::icbm::layers::Layers;
use crate::games::icbm::map::Map;
use crate::games::icbm::rules;
use crate::games::map_editor::{
    Change, Field, Gesture, Handle, MapBackend, ModPlace, Offer, refusal,
};
use crate::games::source_editor::{conclude, edits_of};
use crate::view::navigator::PageData;

pub(crate) struct ModEditor {
    place: ModPlace,
    loaded: Option<Loaded>,
    house: HouseFindings,
}

struct Loaded {
    top: Folder,
    policy: Policy,
    /// The map file's path in the mod.
    path: String,
    unedited: MapFiles,
    edited: MapFiles,
    board: Board,
    /// The findings that no edit can change, and those of the edited owners and cities.
    fixed_findings: Vec<Diagnostic>,
    placement_findings: Vec<Diagnostic>,
}

fn layers<'a>(top: &'a dyn Source, bases: &'a [Folder]) -> Layers<'a> {
    Layers::new(top, &Vec::from_iter(bases.iter().map(|base| base as &dyn Source)), None)
}

/// The `findings` that are not among the `earlier` ones.
fn new_findings(earlier: &[Diagnostic], mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let known = Vec::from_iter(earlier.iter().map(Known::from));
    let likenesses = [Likeness::Exact, Likeness::FileAndSubjects];
    remove_known(&mut findings, &known, &|finding| finding.into(), &likenesses);
    findings
}

/// A warning about the generated files that the edits have made stale. Only the game can make those.
fn stale_files(before: &Map, after: &Map, map_path: &str) -> Option<Diagnostic> {
    let places = |map: &Map| Vec::from_iter(map.cities().iter().map(|city| (city.lon, city.lat)));
    let has_new_owners = before.assignment().owners != after.assignment().owners;
    let has_new_cities = places(before) != places(after);
    let mut stale = Vec::new();
    for (keyword, is_stale, what) in [
        ("OwnershipMap", has_new_owners, "the borders between factions (`GenerateDefaults`)"),
        ("LandingPairs", has_new_cities, "the landing pairs (`LandingPairs … generate`)"),
        ("AICache", has_new_owners || has_new_cities, "the AI cache (`AICache … generate from`)"),
    ] {
        stale.extend((is_stale && after.entry(keyword).is_some()).then_some(what));
    }
    let message = format!("after these changes the game must make again: {}", stale.join(", "));
    let remedy = format!(
        "add those keywords for one run of the game. To be led through it, do not save: export the \
         recipe, run `icbm-run init icbm DIR --from MOD/{map_path}`, and put the recipe in DIR"
    );
    (!stale.is_empty()).then(|| rules::STALE.say(message).remedy(remedy))
}

impl Loaded {
    fn edits(&self) -> Result<Edits> {
        let mut edits = Edits::default();
        for file in self.edited.changes()? {
            edits.set(&file.path, file.after);
        }
        Ok(edits)
    }

    /// Shows the map of `edited`, and checks its owners and cities.
    fn show(&mut self, bases: &[Folder]) -> Result<()> {
        self.board.show(&self.edited.map()?);
        let Board { map, coast, regions, .. } = &self.board;
        let regions = Some(regions).filter(|regions| !regions.0.names.is_empty());
        self.placement_findings =
            check_placement(map, &layers(&self.top, bases), coast.as_ref(), regions);
        self.board.findings = [&self.placement_findings[..], &self.fixed_findings[..]].concat();
        self.policy.apply(&mut self.board.findings);
        Ok(())
    }
}

impl ModEditor {
    pub fn new(place: ModPlace) -> Self {
        Self { place, loaded: None, house: HouseFindings::default() }
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.as_ref().expect("the map is loaded first")
    }

    /// Makes `files` the edited map, and gives the findings that are new. An error among them
    /// brings the earlier map back.
    fn take(&mut self, files: MapFiles) -> Result<Vec<Diagnostic>> {
        files.changes()?;
        let loaded = self.loaded.as_mut().expect("the map is loaded first");
        let earlier_files = std::mem::replace(&mut loaded.edited, files);
        let earlier = loaded.placement_findings.clone();
        loaded.show(&self.place.bases)?;
        let findings = new_findings(&earlier, loaded.placement_findings.clone());
        if let Some(error) = findings.iter().find(|finding| finding.is_error()) {
            loaded.edited = earlier_files;
            return loaded.show(&self.place.bases).and(Err(error.clone()));
        }
        Ok(findings)
    }

    fn review(&self, key: Option<&str>) -> Result<Outcome> {
        let loaded = self.loaded();
        let files = loaded.edited.changes()?;
        let edits = loaded.edits()?;
        let options = Options { map: self.place.file.clone(), ..Options::default() };
        let findings_in = |top: &dyn Source| -> Result<Vec<Diagnostic>> {
            Ok(check::check(&layers(top, &self.place.bases), &options)?.diagnostics)
        };
        let mut findings =
            new_findings(&findings_in(&loaded.top)?, findings_in(&edits.over(&loaded.top))?);
        findings.extend(stale_files(&loaded.unedited.map()?, &loaded.board.map, &loaded.path));
        let changed = self.changed_file();
        findings.extend(changed.map(|file| crate::files::commit::changed_meanwhile(&file)));
        let (old, new) = (loaded.unedited.map()?.regions(), loaded.board.map.regions());
        let scaled = old.iter().zip(&new).filter(|(old, new)| old != new).count();
        let scaling =
            format!("The shares of {scaled} regions are scaled, to add up to 1 in each faction.");
        let meaning = Vec::from_iter((scaled > 0).then_some(scaling));
        let outcome = Outcome { findings, ..Outcome::default() };
        Ok(conclude(&self.place.root, &files, &meaning, key, outcome))
    }
}

impl MapBackend for ModEditor {
    fn root(&self) -> PathBuf {
        self.place.root.clone()
    }

    fn name(&self) -> String {
        let file = self.place.file.as_deref().unwrap_or("map");
        path::fold(file).replace(|letter: char| !letter.is_alphanumeric(), "_")
    }

    fn use_house_rules(&mut self, rules: RunRules) {
        self.house = HouseFindings::new(rules);
    }

    fn source_folder(&self) -> Option<PathBuf> {
        std::path::absolute(&self.place.root).ok()
    }

    fn load(&mut self) -> Result<()> {
        let top = Folder::open(&self.place.root, "")?;
        let all = layers(&top, &self.place.bases);
        let options = Options { map: self.place.file.clone(), ..Options::default() };
        let report = check::check(&all, &options)?;
        let board = Board::new(report.drawing)?;
        // Until the game's last run, a built map file names stand-ins for its real files.
        let is_waiting = path::split(board.map.path()).1 == "finished.txt";
        let path = if is_waiting { board.map.path().to_owned() } else { report.maps[0].clone() };
        let unedited = MapFiles::open(&top, &all, &path)?;
        let mut loaded = Loaded {
            policy: Policy::of_mod(&top, rules::RULES, true).unwrap_or_default(),
            top,
            path,
            edited: unedited.clone(),
            unedited,
            board,
            fixed_findings: Vec::new(),
            placement_findings: Vec::new(),
        };
        loaded.show(&self.place.bases)?;
        loaded.fixed_findings = new_findings(&loaded.placement_findings, report.diagnostics);
        loaded.show(&self.place.bases)?;
        self.loaded = Some(loaded);
        self.house.load();
        Ok(())
    }

    fn changed_file(&self) -> Option<String> {
        match Folder::open(&self.place.root, "") {
            Ok(top) => self.loaded().unedited.changed_file(&top),
            Err(_) => Some(self.loaded().path.clone()),
        }
    }

    fn offer(&self) -> Offer {
        Offer { exports: vec![["Export as a recipe", "build.lua"]], ..self.loaded().board.offer() }
    }

    fn view(&mut self) -> Result<PageData> {
        let loaded = self.loaded.as_mut().expect("the map is loaded first");
        let house = self.house.shown(&loaded.edits()?, &loaded.policy);
        let built_in = loaded.board.findings.len();
        loaded.board.findings.extend(house);
        let view = loaded.board.view();
        loaded.board.findings.truncate(built_in);
        Ok(view)
    }

    fn form(&self, kind: &str, id: &str) -> Vec<Field> {
        self.loaded().board.form(kind, id)
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        self.loaded().board.handles(gesture)
    }

    fn plan(&mut self, gesture: &Gesture) -> Result<Change> {
        self.loaded().board.plan(gesture)
    }

    fn apply(&mut self, change: &Change) -> Result<Vec<Diagnostic>> {
        let (mut files, mut warnings) = (self.loaded().edited.clone(), Vec::new());
        for edit in edits_of::<Edit>(change)? {
            warnings.extend(files.apply(&edit)?);
        }
        warnings.extend(self.take(files)?);
        Ok(warnings)
    }

    fn rewind(&mut self, kept: &[Change]) -> Result<()> {
        let mut files = self.loaded().unedited.clone();
        for change in kept {
            for edit in edits_of::<Edit>(change)? {
                files.apply(&edit)?;
            }
        }
        let loaded = self.loaded.as_mut().expect("the map is loaded first");
        loaded.edited = files;
        loaded.show(&self.place.bases)
    }

    fn finish(&mut self, _changes: &[Change], key: Option<&str>) -> Outcome {
        let refused = |error: Diagnostic| Outcome { findings: vec![error], ..Outcome::default() };
        let mut outcome = self.review(key).unwrap_or_else(refused);
        if let Some(loaded) = self.loaded.as_ref().filter(|_| key.is_none())
            && let Ok(edits) = loaded.edits()
        {
            outcome.findings.extend(self.house.gained(&edits, &loaded.policy));
        }
        outcome
    }

    fn export(&mut self, _file: &str, changes: &[Change]) -> Result<String> {
        let map = lua_string(&format!("source/{}", self.loaded().path));
        let mut text = format!(
            "-- The recipe for a project that `icbm-run init icbm DIR --from MAP_FILE` has made.\n\
             require(\"icbm\").edit({{ map = {map} }}, function(map)\n"
        );
        let mut has_new_owners = false;
        for change in changes {
            for edit in edits_of::<Edit>(change)? {
                let line = edit.lua().ok_or_else(|| refusal("this change has no form in Lua"))?;
                text += &format!("  {line}\n");
                has_new_owners |= edit.changes_shares();
            }
        }
        Ok(text + if has_new_owners { "  map:rebalance()\nend)\n" } else { "end)\n" })
    }
}
