//! `hoi4`: a Hearts of Iron IV map as a value.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::paradox::{policy, with_folders, with_layers, write_files};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Edits;
use crate::games::hoi4::inspect::{Coordinate, Records, Request, inspect};
use crate::games::hoi4::rewrite::Log;
use crate::games::hoi4::{Map, check, codes};
use crate::games::paradox::Layers;
use crate::lua::bind::{Class, Data, Job, Module, record, userdata};
use crate::raster::Labels;

/// A map, and the folders in which its pictures and scripts are found.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Loaded {
    /// With the edits.
    pub map: Arc<Map>,
    pub folder: String,
    pub bases: Vec<String>,
    pub edits: Edits,
    pub log: Log,
}

impl Loaded {
    /// Lends the files as they are with the edits, and a model that has their findings.
    fn with_layers<R>(
        &self,
        job: &Job,
        work: impl FnOnce(&Map, &Layers) -> Result<R>,
    ) -> Result<R> {
        with_folders(job, &self.folder, &self.bases, |top, bases| {
            let top = self.edits.over(top);
            let layers = Layers::new(&top, bases)?;
            let fresh = self.edits.iter().next().map(|_| Map::load(&layers)).transpose()?;
            work(fresh.as_ref().unwrap_or(&self.map), &layers)
        })
    }
}

userdata!(Loaded as "hoi4.Map");

record!(input struct LoadOptions as "hoi4.LoadOptions" {
    /// The layers beneath the mod, lowest last, such as `{ "@game" }`.
    base: Vec<String> = Vec::new(),
});

record!(input struct CheckOptions as "hoi4.CheckOptions" {
    /// Also check the states, provinces and regions that scripts name.
    references: bool = false,
    /// Codes to say nothing of, beside those in the mod's `icbm-run.ignore`.
    ignore: Vec<String> = Vec::new(),
});

/// A record with its fields in snake case, as every name in recipes is. Keys that are data stay.
pub(super) fn for_lua(record: impl Serialize) -> Data<Json> {
    fn rename(value: Json) -> Json {
        let snake = |name: String| {
            name.chars()
                .flat_map(|c| {
                    c.is_ascii_uppercase()
                        .then_some('_')
                        .into_iter()
                        .chain([c.to_ascii_lowercase()])
                })
                .collect()
        };
        let field = |(name, value): (String, Json)| match name.as_str() {
            "resources" | "buildings" | "provinceBuildings" => (snake(name), value),
            _ => (snake(name), rename(value)),
        };
        match value {
            Json::Object(fields) => Json::Object(fields.into_iter().map(field).collect()),
            Json::Array(items) => items.into_iter().map(rename).collect(),
            other => other,
        }
    }
    Data(rename(json!(record)))
}

fn load(job: &Job, folder: String, options: Option<LoadOptions>) -> Result<Loaded> {
    job.in_step("loading a map")?;
    let bases = options.map(|options| options.base).unwrap_or_default();
    Ok(Loaded {
        map: with_layers(job, &folder, &bases, Map::load)?.into(),
        folder,
        bases,
        edits: Edits::default(),
        log: Log::default(),
    })
}

fn check_map(job: &Job, this: &Loaded, options: Option<CheckOptions>) -> Result<Vec<Diagnostic>> {
    let (references, ignore) =
        options.map(|options| (options.references, options.ignore)).unwrap_or_default();
    this.with_layers(job, |map, layers| {
        let mut findings = check::check(map, layers, references)?.findings;
        policy(layers, codes::RULES, &ignore)?.apply(&mut findings);
        Ok(findings)
    })
}

fn inspect_map(
    job: &Job,
    this: &Loaded,
    request: Data<Request>,
    folder: Option<String>,
) -> Result<(Data<Json>, Vec<Diagnostic>)> {
    let inspection = this.with_layers(job, |map, layers| {
        let policy = policy(layers, codes::RULES, &[])?;
        inspect(map, layers, &request.0, |findings| _ = policy.apply(findings))
    })?;
    write_files(job, folder, &inspection.files)?;
    Ok((for_lua(inspection.answer), inspection.findings))
}

fn labels(_: &Job, this: &Loaded) -> Result<Option<Labels>> {
    let id = |label: u32| label.checked_sub(1).map_or(0, |at| this.map.provinces[at as usize].id);
    Ok(this.map.geometry.as_ref().map(|geometry| geometry.labels.map(id)))
}

pub(super) fn module() -> Module {
    let map = Class::<Loaded>::new("A mod's map, as the game would load it.")
        .field("width", "Columns of the province bitmap; nil without one.", |this| this.map.geometry.as_ref().map(|own| own.size().width))
        .field("height", "Rows of the province bitmap; nil without one.", |this| this.map.geometry.as_ref().map(|own| own.size().height))
        .field("counts", "How many `provinces`, `states` and `regions` it has.", |this| for_lua(this.map.counts()))
        .field("start_date", "The earliest bookmark, to which history is played.", |this| this.map.start.map(|date| date.to_string()))
        .method("check(options)", "What is wrong with the map. Pass the list to `log.report`.", check_map)
        .method("inspect(request, folder)", "Answers an inspection request, and also gives its findings.\nWith a folder, the catalog, picture and navigator become outputs there.", inspect_map)
        .method("provinces()", "The record of every province, in order of ID.", |_: &Job, this: &Loaded| Ok(for_lua(Records::new(&this.map).provinces())))
        .method("states()", "The record of every state, in order of ID.", |_: &Job, this: &Loaded| Ok(for_lua(Records::new(&this.map).states())))
        .method("regions()", "The record of every strategic region, in order of ID.", |_: &Job, this: &Loaded| Ok(for_lua(Records::new(&this.map).regions())))
        .method("search(query)", "The provinces, states and regions with this name, key or ID, best first.", |_: &Job, this: &Loaded, query: String| Ok(for_lua(this.map.search(&query))))
        .method("at_pixel(x, y)", "The IDs at a pixel, counted from the top left.", |_: &Job, this: &Loaded, x: i64, y: i64| Ok(for_lua(this.map.locate(Coordinate::Pixel { x, y }))))
        .method("at(x, z)", "The IDs at map coordinates, counted from the bottom left.", |_: &Job, this: &Loaded, x: f64, z: f64| Ok(for_lua(this.map.locate(Coordinate::Map { x, z }))))
        .method("row_runs(province)", "A province's pixels as `{ y, start, stop }`, with `stop` left out.", |_: &Job, this: &Loaded, id: u32| Ok(this.map.row_runs(id)))
        .method("labels()", "The province ID of every pixel; nil without a bitmap.", labels);
    Module::new("hoi4", "Hearts of Iron IV maps: load, check, search, see and reshape them.")
        .function("load(folder, options)", "Loads the map of a mod.", load)
        .class(super::hoi4_edit::methods(map))
}
