//! A loaded map, and its files as tables.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use super::super::paradox::{policy, with_layers, write_files};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Edits, Source, Subfolder};
use crate::games::eu4::generate::Provinces;
use crate::games::eu4::inspect::{self, Request};
use crate::games::eu4::{Map, check, codes, edit, write};
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::schema::Dialect;
use crate::games::paradox::edit::{Workspace, request};
use crate::lua::bind::{
    Bytes, Class, Data, FromValue, Job, Module, Value, choice, record, userdata,
};

/// A map, and the folders in which its pictures and scripts are found.
#[derive(Clone, Serialize, Deserialize)]
struct Loaded {
    map: Map,
    folder: String,
    bases: Vec<String>,
}

userdata!(Loaded as "eu4.Map");

record!(input pub(super) struct LoadOptions as "eu4.LoadOptions" {
    /// The layers beneath the mod, lowest last, such as `{ "@game" }`.
    base: Vec<String> = Vec::new(),
});

record!(input struct CheckOptions as "eu4.CheckOptions" {
    /// Also check the provinces, areas and regions that scripts name.
    references: bool = false,
    /// Codes to say nothing of, beside those in the mod's `icbm-run.ignore`.
    ignore: Vec<String> = Vec::new(),
    /// The game's folder in Documents, such as `"@documents"`, where a nudged file may hide the mod's.
    documents: Option<String>,
});

/// Declares the kinds of file: each one's word, its data in a map, and its writer.
macro_rules! files {
    ($($case:ident $word:literal $field:ident $write:expr;)*) => {
        #[derive(Clone, Copy)]
        enum File { $($case),* }

        choice!(File { $($word => File::$case),* });

        fn data(_: &Job, this: &Loaded, file: File) -> Result<Data<Json>> {
            Ok(Data(match file { $(File::$case => json!(this.map.$field)),* }))
        }

        fn text(_: &Job, file: File, data: Value) -> Result<Bytes> {
            let text = match file { $(File::$case => ($write)(data)?),* };
            // The game reads no name from the definitions, and mods keep names in any script there.
            let as_utf8 = matches!(file, File::Definitions).then(|| text.clone().into_bytes());
            write::bytes(text).or_else(|error| as_utf8.ok_or(error)).map(Bytes)
        }
    };
}

fn one<T: DeserializeOwned>(write: fn(&T) -> Result<String>) -> impl Fn(Value) -> Result<String> {
    move |data| write(&Data::from_value(data)?.0)
}

fn list<T: DeserializeOwned>(
    head: &str,
    write: fn(&T) -> Result<String>,
    tail: &str,
) -> impl Fn(Value) -> Result<String> {
    move |data| Ok([head, &write::each(&Data::from_value(data)?.0, write)?, tail].concat())
}

files! {
    Settings "default_map" settings one(write::settings);
    Definitions "definitions" provinces list(write::DEFINITIONS_HEADER, write::definition, "");
    Adjacencies "adjacencies" links list(write::LINKS_HEADER, write::link, write::LINKS_END);
    Areas "areas" areas list("", write::province_list, "");
    Regions "regions" regions list("", write::region, "");
    Superregions "superregions" superregions list("", write::superregion, "");
    Continents "continents" continents list("", write::province_list, "");
    ProvinceGroups "province_groups" province_groups list("", write::province_list, "");
    Climate "climate" climate one(write::climate);
    Terrain "terrain" terrain one(write::terrain);
    Positions "positions" positions list("", write::position, "");
    Ambient "ambient_objects" ambient list("", write::ambient, "");
    Winds "trade_winds" winds list("", write::wind, "");
    Seasons "seasons" seasons list("", write::season, "");
    Lakes "lakes" lakes list("", write::lake, "");
    TradeNodes "trade_nodes" trade_nodes list("", write::trade_node, "");
}

fn load(job: &Job, folder: String, options: Option<LoadOptions>) -> Result<Loaded> {
    job.in_step("loading a map")?;
    let bases = options.map(|options| options.base).unwrap_or_default();
    Ok(Loaded { map: with_layers(job, &folder, &bases, Map::load)?, folder, bases })
}

fn check_map(job: &Job, this: &Loaded, options: Option<CheckOptions>) -> Result<Vec<Diagnostic>> {
    let CheckOptions { references, ignore, documents } =
        options.unwrap_or(CheckOptions { references: false, ignore: Vec::new(), documents: None });
    with_layers(job, &this.folder, &this.bases, |layers| {
        let mut findings = check::check(&this.map, layers, references)?.findings;
        if let Some(folder) = &documents {
            findings.extend(check::nudged(&Subfolder::new(job, folder)?)?);
        }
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
    let inspection = with_layers(job, &this.folder, &this.bases, |layers| {
        let policy = policy(layers, codes::RULES, &[])?;
        inspect::inspect(&this.map, layers, &request.0, |findings| _ = policy.apply(findings))
    })?;
    write_files(job, folder, &inspection.files)?;
    Ok((Data(inspection.answer.into()), inspection.findings))
}

fn files(_: &Job, this: &Loaded) -> Result<BTreeMap<String, Bytes>> {
    this.map
        .documents
        .iter()
        .map(|file| Ok((file.path.clone(), Bytes(file.text.encode()?))))
        .collect()
}

/// Applies operations to a mod, and makes outputs of all its files as they then are.
fn rewrite(
    job: &Job,
    folder: String,
    operations: Data<Vec<serde_json::Map<String, Json>>>,
    options: Option<LoadOptions>,
) -> Result<Vec<String>> {
    job.in_step("rewriting a map")?;
    let mut operations = operations.0;
    for (number, operation) in (1..).zip(&mut operations) {
        operation.entry("id").or_insert_with(|| format!("{number}").into());
    }
    let request = request::Request::parse(json!({ "operations": operations }))?;
    with_layers(job, &folder, &options.map(|options| options.base).unwrap_or_default(), |layers| {
        let (top, bases) = (layers.source(0), layers.bases().collect::<Vec<_>>());
        let plan = edit::plan(Workspace::new(top, &bases, job), &request, Dialect::Lua)?;
        plan.findings.into_iter().try_for_each(|finding| job.report(finding))?;
        let mut edits = Edits::default();
        plan.changes.into_iter().for_each(|(change, _)| edits.set(&change.path, change.after));
        let edited = edits.over(top);
        edited
            .walk("")?
            .iter()
            .try_for_each(|file| job.write(&file.path, &edited.require(&file.path)?))?;
        Ok(plan.meaning)
    })
}

pub(super) fn offer(module: Module) -> Module {
    let map = Class::<Loaded>::new("A mod's map, as the game would load it.")
        .field("width", "In pixels; nil if neither default.map nor a bitmap says.", |this| this.map.size().map(|size| size.width))
        .field("height", "In pixels.", |this| this.map.size().map(|size| size.height))
        .field("counts", "How many `provinces` (colours painted), `areas` and `regions` it has.", |this| Data(this.map.counts()))
        .method("check(options)", "What is wrong with the map. Pass the list to `log.report`.", check_map)
        .method("inspect(request, folder)", "Answers an inspection request, and also gives its findings.\nWith a folder, the catalog, picture and navigator become outputs there.", inspect_map)
        .method("data(file)", "What a file holds, as the tables that `text` takes.", data)
        .method("files()", "The bytes of each text file that it was read from, by path.", files)
        .method("provinces()", "Its painted provinces, as the generators take them; nil without a bitmap.", |_: &Job, this: &Loaded| Ok(Provinces::of(&this.map)))
        .method("at_pixel(x, y)", "The ID of the province at a pixel, counted from the top left.", |_: &Job, this: &Loaded, x: u32, y: u32| Ok(this.map.province_at((x, y))))
        .method("terrains()", "The terrain of each province by ID: its override, or else what the bitmaps give it.", |job: &Job, this: &Loaded| {
            with_layers(job, &this.folder, &this.bases, |layers| inspect::terrains(&this.map, layers))
        });
    module
        .function("load(folder, options)", "Loads the map of a mod.", load)
        .function(
            "text(file, data)",
            "The bytes of a text file that holds this data, in Windows-1252.",
            text,
        )
        .function(
            "rewrite(folder, operations, options)",
            "Makes outputs of a mod's files with these operations applied, and says what they did.",
            rewrite,
        )
        .class(map)
}
