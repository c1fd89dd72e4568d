//! A loaded map, and its files as tables.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::bind::{
    Bytes, Data, Field, FromValue, Job, Module, Shaped, Typed, Types, Value, choice, record,
    userdata,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Subfolder;
use crate::games::eu4::data::{self, Group, Records};
use crate::games::eu4::{Counts, Map, check, inspect, write};
use crate::games::paradox::bindings::loaded;
use crate::games::paradox::bindings::reports::Lookups;
use crate::games::paradox::edit::request::Fields;
use crate::raster::Labels;

type Loaded = loaded::Loaded<Map>;

userdata!(Loaded as "eu4.Map");

record!(input struct CheckOptions as "eu4.CheckOptions" {
    /// Also check the provinces, areas and regions that scripts name.
    references: bool = false,
    /// Codes to ignore, in addition to those in the mod's `icbm-run.ignore`.
    ignore: Vec<String> = Vec::new(),
    /// The game's folder in Documents, such as `"@documents"`, where a nudged file may hide the
    /// mod's.
    documents: Option<String>,
});

/// Declares the kinds of file: each one's word, its field in a map, its type and its writer.
macro_rules! files {
    ($($case:ident $word:literal $field:ident: $type:ty = $write:expr;)*) => {
        #[derive(Clone, Copy)]
        enum File { $($case),* }

        choice!(File { $($word => File::$case),* });

        /// What one of the files holds.
        struct FileData;

        impl Typed for FileData {
            fn lua_type(types: &mut Types) -> String {
                let names = BTreeSet::from([$(Data::<$type>::lua_type(types)),*]);
                Vec::from_iter(names).join("|")
            }
        }

        fn data(_: &Job, this: &Loaded, file: File) -> Result<Shaped<FileData>> {
            Ok(match file { $(File::$case => json!(this.map.$field)),* }.into())
        }

        fn text(_: &Job, file: File, data: Shaped<FileData>) -> Result<Bytes> {
            let text = match file { $(File::$case => ($write)(&read::<$type>(data.0)?)?),* };
            // The game ignores the names in the definitions, and mods write them in any alphabet,
            // so fall back to UTF-8.
            let as_utf8 = matches!(file, File::Definitions).then(|| text.clone().into_bytes());
            write::bytes(text).or_else(|error| as_utf8.ok_or(error)).map(Bytes)
        }
    };
}

fn read<T: Fields>(data: Value) -> Result<T> {
    Ok(Data::from_value(data).map_err(|error| error.within("data"))?.0)
}

fn list<T>(
    head: &str,
    write: fn(&T) -> Result<String>,
    tail: &str,
) -> impl Fn(&Records<T>) -> Result<String> {
    move |records| Ok([head, &write::each(records, write)?, tail].concat())
}

files! {
    Settings "default_map" settings: data::Settings = write::settings;
    Definitions "definitions" provinces: Records<data::Definition> = list(write::DEFINITIONS_HEADER, write::definition, "");
    Adjacencies "adjacencies" links: Records<data::Link> = list(write::LINKS_HEADER, write::link, write::LINKS_END);
    Areas "areas" areas: Records<Group<u32>> = list("", write::province_list, "");
    Regions "regions" regions: Records<Group<String>> = list("", write::region, "");
    Superregions "superregions" superregions: Records<Group<String>> = list("", write::superregion, "");
    Continents "continents" continents: Records<Group<u32>> = list("", write::province_list, "");
    ProvinceGroups "province_groups" province_groups: Records<Group<u32>> = list("", write::province_list, "");
    Climate "climate" climate: data::Climate = write::climate;
    Terrain "terrain" terrain: data::Terrain = write::terrain;
    Positions "positions" positions: Records<data::Position> = list("", write::position, "");
    Ambient "ambient_objects" ambient: Records<data::Ambient> = list("", write::ambient, "");
    Winds "trade_winds" winds: Records<data::Wind> = list("", write::wind, "");
    Seasons "seasons" seasons: Records<data::Season> = list("", write::season, "");
    Lakes "lakes" lakes: Records<data::Lake> = list("", write::lake, "");
    TradeNodes "trade_nodes" trade_nodes: Records<data::TradeNode> = list("", write::trade_node, "");
}

impl Lookups for Map {
    type Match = Data<inspect::Match<'static>>;
    type Hit = Data<inspect::Hit<'static>>;

    const ANSWER: &'static str = "eu4.Answer";
    const FIELDS: &'static [Field] = &[
        ("counts", Data::<Counts>::lua_type, false, "How many records the map has."),
        (
            "provinces",
            Data::<Vec<inspect::Card>>::lua_type,
            false,
            "For `province_ids` and `coordinates`.",
        ),
    ];
}

fn check_map(job: &Job, this: &Loaded, options: CheckOptions) -> Result<Vec<Diagnostic>> {
    let CheckOptions { references, ignore, documents } = options;
    let nudged = documents.map(|folder| check::nudged(&Subfolder::new(job, &folder)?));
    this.check(job, references, &ignore, Vec::from_iter(nudged.transpose()?.into_iter().flatten()))
}

fn labels(_: &Job, this: &Loaded) -> Result<Option<Labels>> {
    Ok(this.map.geometry.as_ref().map(|geometry| geometry.ids(&this.map.provinces)))
}

fn files(_: &Job, this: &Loaded) -> Result<BTreeMap<String, Bytes>> {
    this.map
        .documents
        .iter()
        .map(|file| Ok((file.path.clone(), Bytes(file.text.encode()?))))
        .collect()
}

pub(super) fn offer(module: Module) -> Module {
    let map = loaded::class::<Map>()
        .field(
            "counts",
            "How many `provinces` (colours painted), `areas` and `regions` it has.",
            |this| Data(this.map.counts()),
        )
        .method(
            "check(options)",
            "What is wrong with the map. Pass the list to `log.report`.",
            check_map,
        )
        .method(
            "provinces()",
            "The record of every province, in order of ID.",
            |job: &Job, this: &Loaded| {
                this.with_layers(job, |layers| inspect::records(&this.map, layers))
                    .map(Shaped::<Data<Vec<inspect::Card>>>::from)
            },
        )
        .method("labels()", "The province ID of every pixel; nil without a bitmap.", labels)
        .method("data(file)", "What a file holds, as the tables that `text` takes.", data)
        .method("files()", "The bytes of each text file that it was read from, by path.", files)
        .method(
            "terrains()",
            "The terrain of each province by ID: its override, or else what the bitmaps give it.",
            |job: &Job, this: &Loaded| {
                this.with_layers(job, |layers| inspect::terrains(&this.map, layers))
            },
        );
    module
        .function("load(folder, options)", "Loads the map of a mod.", Loaded::load)
        .function(
            "text(file, data)",
            "The bytes of a text file that holds this data, in Windows-1252.",
            text,
        )
        .class(map)
}
