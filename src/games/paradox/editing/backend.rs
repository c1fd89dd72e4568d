//! Keeps a mod's map in memory with the editor's changes, and checks each change as it is made.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use serde_json::{Value, json};

use super::remedies::for_mouse;
use super::{Gestures, export};
use crate::diagnostic::{Diagnostic, Result, codes, regressions};
use crate::files::{Edits, Folder, Policy, Source, Watched, path};
use crate::games::house_findings::{HouseFindings, RunRules};
use crate::games::map_editor::{
    self, Change, Field, Gesture, Handle, MapBackend, ModPlace, Offer, refusal,
};
use crate::games::paradox::check::{self, Depth};
use crate::games::paradox::codes::GAME_FILES_SKIPPED;
use crate::games::paradox::edit::{MapDraft, RewriteLog, Workspace, catalogue};
use crate::games::paradox::mentions::Scanner;
use crate::games::paradox::{Entity, Layers};
use crate::games::{InPlace, Outcome};
use crate::order::Order;
use crate::parallel;
use crate::raster::bmp::Bmp;
use crate::view::navigator::{Layer, PageData};

/// A stage can hold a whole bitmap and model, so only the latest few are kept, and one for every
/// `STAGE_INTERVAL` changes. An undo applies the changes since the nearest one again.
const LATEST_STAGES: usize = 4;
const STAGE_INTERVAL: usize = 20;
const REQUEST_FILE: &str = "request.json";
const RECIPE_FILE: &str = "submod.lua";
/// The fields of operations that hold IDs of provinces.
const PROVINCE_FIELDS: [&str; 8] = [
    "provinceId",
    "provinceIds",
    "provinces",
    "sourceProvinceId",
    "sourceProvinceIds",
    "targetProvinceId",
    "from",
    "to",
];

pub(crate) fn open<G: Gestures>(place: ModPlace) -> Result<Box<dyn MapBackend>> {
    Ok(Box::new(Backend::<G> { place, opened: None, house: HouseFindings::default() }))
}

struct Backend<G: Gestures> {
    place: ModPlace,
    opened: Option<Opened<G>>,
    house: HouseFindings,
}

/// The mod as it was read, and what has been made of it.
struct Opened<G: Gestures> {
    top: Watched<'static>,
    policy: Policy,
    /// The first has no changes, and the last has all.
    stages: Vec<Stage<G>>,
    /// The records that each change has created, as in [`RewriteLog::created`].
    created: Vec<Vec<(Entity, u32, bool)>>,
    /// The context of the files with `context_edits`.
    context: G::Context,
    context_edits: Edits,
    /// The layers that show bitmaps, of the same files. They take long to draw.
    pictures: Vec<Layer>,
}

/// A draft after some changes, without its borrowed folders.
struct Stage<G: Gestures> {
    changes: usize,
    edits: Edits,
    scanner: OnceLock<Arc<Scanner>>,
    shared_bitmap: OnceLock<(String, Option<Arc<Bmp>>)>,
    map: Arc<G>,
    log: RewriteLog,
    scratch: G::Scratch,
    /// The findings of each quick family of checks, and those of them that the mod did not have.
    findings: Vec<Vec<Diagnostic>>,
    gained: Vec<Diagnostic>,
    /// The findings of the other checks, from the last repair or change to a picture.
    slow_findings: Arc<Vec<Diagnostic>>,
}

impl<G: Gestures> Stage<G> {
    fn draft<'a>(&self, mut files: Workspace<'a>) -> MapDraft<'a, G> {
        (files.edits, files.scanner) = (self.edits.clone(), self.scanner.clone());
        files.shared = self.shared_bitmap.clone();
        let (map, log, scratch) = (self.map.clone(), self.log.clone(), self.scratch.clone());
        MapDraft { files, map, log, scratch }
    }
}

fn same_id(_: &str, id: u32) -> Option<u32> {
    Some(id)
}

/// Whether a bitmap other than that of the provinces is among the `edited` files.
fn changes_ground<G: Gestures>(map: &G, edited: &BTreeSet<String>) -> bool {
    let bitmap = path::fold(&map.bitmap_path());
    edited.iter().any(|path| path.ends_with(".bmp") && path::fold(path) != bitmap)
}

/// The findings of each quick family. Those of `earlier` are kept where `edited` cannot change them.
fn quick_findings<G: Gestures>(
    map: &G,
    layers: &Layers,
    earlier: &[Vec<Diagnostic>],
    edited: &BTreeSet<String>,
) -> Result<Vec<Vec<Diagnostic>>> {
    let (families, bitmap) = (G::quick_families(), map.bitmap_path());
    let run = |at: usize| -> Result<Vec<Diagnostic>> {
        let (family, is_affected) = families[at];
        match earlier.get(at) {
            Some(kept) if !edited.iter().any(|file| is_affected(map, &path::fold(file))) => {
                Ok(kept.clone())
            }
            _ => {
                let mut found =
                    check::run(map, layers, &bitmap, &[], vec![family], &|_| ())?.findings;
                // The whole check has one such note for all the families.
                found.retain(|finding| finding.code != GAME_FILES_SKIPPED.code);
                Ok(found)
            }
        }
    };
    parallel::times(families.len(), run).into_iter().collect()
}

/// The findings that only the whole check has.
fn slow_findings<G: Gestures>(
    map: &G,
    layers: &Layers,
    quick: &[Vec<Diagnostic>],
) -> Result<Arc<Vec<Diagnostic>>> {
    let mut found =
        regressions(&quick.concat(), &map.check(layers, Depth::Map)?.findings, &same_id);
    // The quick checks report these, and leave them out while a merge has freed an ID.
    found.retain(|finding| !G::is_about_freed_id(finding));
    Ok(Arc::new(found))
}

/// A digest of what the IDs in some operations mean in this map.
fn premise<G: Gestures>(map: &G, operations: &[Value]) -> Value {
    let mut facts = Vec::new();
    for operation in operations {
        for value in PROVINCE_FIELDS.map(|field| &operation[field]) {
            let ids = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            for id in ids.iter().filter_map(Value::as_u64) {
                let shape = map.shape_position(id as u32);
                facts.push(json!(shape.map(|shape| map.painted(shape).color)));
            }
        }
        facts.push(map.premise(operation));
    }
    json!(blake3::hash(Value::Array(facts).to_string().as_bytes()).to_hex()[..16])
}

impl<G: Gestures> Opened<G> {
    fn read(place: &ModPlace) -> Result<Self> {
        let top = Watched::owning(Box::new(Folder::open(&place.root, "")?));
        let policy = Policy::of_mod(&top, &crate::games::rules(), true)?;
        let layers = Layers::new(&top, &sources(place))?;
        let map = G::read(&layers)?;
        let context = map.read_context(&layers)?;
        let findings = quick_findings(&map, &layers, &[], &BTreeSet::new())?;
        let stage = Stage {
            changes: 0,
            edits: Edits::default(),
            scanner: OnceLock::new(),
            shared_bitmap: OnceLock::new(),
            slow_findings: slow_findings(&map, &layers, &findings)?,
            map: Arc::new(map),
            log: RewriteLog::default(),
            scratch: G::Scratch::default(),
            findings,
            gained: Vec::new(),
        };
        drop(layers);
        Ok(Self {
            top,
            policy,
            stages: vec![stage],
            created: Vec::new(),
            context,
            context_edits: Edits::default(),
            pictures: Vec::new(),
        })
    }

    fn latest(&self) -> &Stage<G> {
        &self.stages[self.stages.len() - 1]
    }

    /// Makes the stage after one more change, unless the map would gain an error.
    fn next_stage(&self, bases: &[&dyn Source], change: &Change) -> Result<Stage<G>> {
        let (first, last) = (&self.stages[0], self.latest());
        if change.premise != premise(&*last.map, &change.operations) {
            return Err(codes::EDIT_FILE_CHANGED
                .say("the places or values that it names are no longer the same")
                .remedy("make the change again"));
        }
        let mut draft = last.draft(Workspace::new(&self.top, bases, &self.top));
        for operation in &change.operations {
            catalogue::apply_operation(&mut draft, operation)?;
        }
        let edited = draft.files.edits.differences(&last.edits);
        if draft.log.vacated.len() > last.log.vacated.len() {
            // The freed IDs are filled only when saving, but it must be known now if they can be.
            G::conclude(&mut draft.clone(), &first.map)?;
        }
        let is_repair = change.operations.iter().any(|operation| operation["kind"] == "fix");
        let is_thorough = is_repair || changes_ground(&*draft.map, &edited);
        if is_repair {
            // An updated model keeps the findings from reading, which a repair may have mended.
            draft.map = Arc::new(draft.files.with_layers(G::read)?);
        }
        let earlier: &[Vec<Diagnostic>] = if is_repair { &[] } else { &last.findings };
        let mut findings = draft
            .files
            .with_layers(|layers| quick_findings(&*draft.map, layers, earlier, &edited))?;
        for found in findings.iter_mut().filter(|_| !draft.log.vacated.is_empty()) {
            found.retain(|finding| !G::is_about_freed_id(finding));
        }
        let origin = |kind: &str, id| draft.log.origin_of_subject(kind, id);
        let gained = regressions(&first.findings.concat(), &findings.concat(), &origin);
        if let Some(error) = gained.iter().find(|found| found.is_error()) {
            let message = format!("the map would gain an error: {}", error.message);
            return Err(Diagnostic { message, ..error.clone() });
        } else if let Some(error) = draft.log.notes.iter().find(|found| found.is_error()) {
            return Err(error.clone());
        }
        let slow_findings = match is_thorough {
            true => {
                draft.files.with_layers(|layers| slow_findings(&*draft.map, layers, &findings))?
            }
            false => last.slow_findings.clone(),
        };
        let MapDraft { files, map, log, scratch } = draft;
        Ok(Stage {
            changes: last.changes + 1,
            edits: files.edits,
            scanner: files.scanner,
            shared_bitmap: files.shared,
            map,
            log,
            scratch,
            findings,
            gained,
            slow_findings,
        })
    }

    fn push(&mut self, stage: Stage<G>) {
        let newest = stage.changes;
        let created = stage.log.created[self.latest().log.created.len()..].to_vec();
        self.created.truncate(newest - 1);
        self.created.push(created);
        self.stages.push(stage);
        self.stages.retain(|kept| {
            kept.changes.is_multiple_of(STAGE_INTERVAL) || kept.changes + LATEST_STAGES > newest
        });
    }

    fn view(&mut self, bases: &[&dyn Source], house: &mut HouseFindings) -> Result<PageData> {
        let stage = &self.stages[self.stages.len() - 1];
        let files = stage.edits.over(&self.top);
        let layers = Layers::new(&files, bases)?;
        let edited = stage.edits.differences(&self.context_edits);
        if !edited.is_empty() {
            stage.map.refresh_context(&mut self.context, &layers, &edited)?;
            self.context_edits = stage.edits.clone();
        }
        if self.pictures.is_empty() || changes_ground(&*stage.map, &edited) {
            let backdrops = stage.map.backdrops(&layers);
            self.pictures = parallel::map(&backdrops, |backdrop| backdrop.layer(&layers));
        }
        let mut findings = stage.findings.concat();
        findings.extend_from_slice(&stage.slow_findings);
        self.policy.apply(&mut findings);
        findings.extend(house.shown(&stage.edits, &self.policy));
        findings.order_by(|a, b| (a.severity, &a.code).cmp(&(b.severity, &b.code)));
        let mut page = stage.map.page_data(&self.context, &findings)?;
        page.layers.extend_from_slice(&self.pictures);
        Ok(page)
    }
}

fn sources(place: &ModPlace) -> Vec<&dyn Source> {
    place.bases.iter().map(|base| base as &dyn Source).collect()
}

impl<G: Gestures> Backend<G> {
    fn opened(&self) -> &Opened<G> {
        self.opened.as_ref().expect("the map is loaded first")
    }

    fn opened_mut(&mut self) -> (&mut Opened<G>, Vec<&dyn Source>) {
        (self.opened.as_mut().expect("the map is loaded first"), sources(&self.place))
    }

    fn verify(&self) -> Result<()> {
        self.opened().top.verify(&Folder::open(&self.place.root, "")?)
    }
}

impl<G: Gestures> MapBackend for Backend<G> {
    fn root(&self) -> PathBuf {
        self.place.root.clone()
    }

    fn source_folder(&self) -> Option<PathBuf> {
        std::path::absolute(&self.place.root).ok()
    }

    fn use_house_rules(&mut self, rules: RunRules) {
        self.house = HouseFindings::new(rules);
    }

    fn load(&mut self) -> Result<()> {
        self.opened = Some(Opened::read(&self.place)?);
        self.house.load();
        Ok(())
    }

    fn changed_file(&self) -> Option<String> {
        self.verify().err().map(|error| error.file.unwrap_or_else(|| "A file".to_owned()))
    }

    fn offer(&self) -> Offer {
        let opened = self.opened();
        Offer {
            cell: ["province", "provinces"],
            tools: opened.latest().map.tools(&opened.context),
            repairs: G::repairs(),
            exports: vec![
                ["Export as a request", REQUEST_FILE],
                ["Export as a submod", RECIPE_FILE],
            ],
        }
    }

    fn view(&mut self) -> Result<PageData> {
        let opened = self.opened.as_mut().expect("the map is loaded first");
        opened.view(&sources(&self.place), &mut self.house)
    }

    fn form(&self, kind: &str, id: &str) -> Vec<Field> {
        let opened = self.opened();
        opened.latest().map.form(&opened.context, kind, id)
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        self.opened().latest().map.handles(gesture)
    }

    fn plan(&mut self, gesture: &Gesture) -> Result<Change> {
        let opened = self.opened();
        let map = &*opened.latest().map;
        let change = if gesture.tool == map_editor::REPAIR {
            let repair =
                G::repairs().into_iter().find(|repair| repair.key == gesture.text("repair"));
            let repair = repair.ok_or_else(|| refusal("there is no such repair"))?;
            Change::new(repair.label, vec![json!({ "kind": "fix", "only": [repair.key] })])
        } else {
            map.translate(&opened.context, gesture)?
        };
        Ok(Change { premise: premise(map, &change.operations), ..change })
    }

    fn apply(&mut self, change: &Change) -> Result<Vec<Diagnostic>> {
        let (opened, bases) = self.opened_mut();
        let (stage, last) =
            (opened.next_stage(&bases, change).map_err(for_mouse::<G>)?, opened.latest());
        let mut warnings = stage.log.notes[last.log.notes.len()..].to_vec();
        if stage.edits.differences(&last.edits).is_empty() {
            let mut error = refusal("this would change nothing");
            if change.operations.iter().any(|operation| operation["kind"] == "paint_province") {
                error = error.remedy("paint over a neighbour, or tick “Also move the coast”");
            }
            return Err(warnings.pop().map_or(error, |note| codes::EDIT_GESTURE.adopt(note)));
        }
        warnings.extend(regressions(&last.gained, &stage.gained, &same_id));
        opened.policy.apply_to_remarks(&mut warnings);
        opened.push(stage);
        Ok(warnings.into_iter().map(for_mouse::<G>).collect())
    }

    fn permission(&self, refusal: &Diagnostic) -> Option<&'static str> {
        G::needs_copies(refusal).then_some("Copy those scripts into the mod, and go on")
    }

    fn rewind(&mut self, kept: &[Change]) -> Result<()> {
        let (opened, bases) = self.opened_mut();
        opened.stages.retain(|stage| stage.changes <= kept.len());
        for change in &kept[opened.latest().changes..] {
            let stage = opened.next_stage(&bases, change)?;
            opened.push(stage);
        }
        Ok(())
    }

    fn finish(&mut self, changes: &[Change], key: Option<&str>) -> Outcome {
        let gained = match self.opened.as_ref().filter(|_| key.is_none()) {
            Some(opened) => self.house.gained(&opened.latest().edits, &opened.policy),
            None => Vec::new(),
        };
        let (opened, bases) = (self.opened(), sources(&self.place));
        let place = InPlace {
            root: &self.place.root,
            bases: &bases,
            inputs: &opened.top,
            dry_run: key.is_none(),
            title: match changes {
                [only] => format!("edit: {}", only.title),
                _ => format!("edit: {} changes", changes.len()),
            },
            request: &json!({ "requestKey": key }),
        };
        let mut outcome = place.run(&|files| {
            let plan = opened.latest().draft(files).finish(&opened.stages[0].map, Some(1))?;
            // The draft was made from the files as they were earlier. The commit guards only
            // against changes from here on.
            self.verify().map(|()| plan)
        });
        outcome.findings = outcome.findings.into_iter().map(for_mouse::<G>).collect();
        outcome.findings.extend(gained);
        outcome
    }

    fn export(&mut self, file: &str, changes: &[Change]) -> Result<String> {
        if file == REQUEST_FILE {
            return Ok(export::request(changes));
        }
        let opened = self.opened();
        let (layers, log) = (Layers::new(&opened.top, &[])?, &opened.latest().log);
        let mut pinned = changes.to_vec();
        for (change, created) in pinned.iter_mut().zip(&opened.created) {
            for &(entity, id, _) in created {
                // A state or a region with a given ID cannot move into the ID that a merge freed.
                let may_move = match entity {
                    Entity::State => !log.vacated.is_empty(),
                    Entity::StrategicRegion => {
                        let made = log.created.iter().filter(|new| new.0 == entity).count();
                        let before = opened.stages[0].map.ids(entity).len();
                        opened.latest().map.ids(entity).len() < before + made
                    }
                    Entity::Province => false,
                };
                if !may_move {
                    export::pin(change, entity, id);
                }
            }
        }
        Ok(export::recipe(G::MODULE, layers.described("name").unwrap_or("Map"), &pinned))
    }
}
