//! `hoi4`: a Hearts of Iron IV map as a value.

pub(crate) mod export;
mod features;
mod halves;
mod places;

use serde_json::json;

use crate::bind::{Data, Field, Job, Module, Shaped, Typed, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::inspect::{
    Hit, Match, Preview, ProvinceRecord, Records, RegionRecord, StateRecord,
};
use crate::games::hoi4::model::{Counts, Map};
use crate::games::paradox::bindings::loaded::{self, for_lua};
use crate::games::paradox::bindings::reports::Lookups;
use crate::raster::Labels;

type Loaded = loaded::Loaded<Map>;

userdata!(Loaded as "hoi4.Map");

record!(input struct CheckOptions as "hoi4.CheckOptions" {
    /// Also check the states, provinces and regions that scripts name.
    references: bool = false,
    /// Codes to ignore, in addition to those in the mod's `icbm-run.ignore`.
    ignore: Vec<String> = Vec::new(),
});

record!(input struct ProvinceOptions as "hoi4.ProvinceOptions" {
    /// With false, `building_positions`, `unit_positions` and `locators` are empty, which is much faster.
    positions: bool = true,
});

impl Lookups for Map {
    type Match = Data<Match<'static>>;
    type Hit = Data<Hit>;

    const ANSWER: &'static str = "hoi4.Answer";
    const FIELDS: &'static [Field] = &[
        ("counts", Data::<Counts>::lua_type, false, "How many records the map has."),
        ("revision", String::lua_type, false, "A hash of all that the map was read from."),
        ("start_date", String::lua_type, true, "The earliest bookmark."),
        ("provinces", Data::<Vec<ProvinceRecord>>::lua_type, true, "For `province_ids`."),
        ("states", Data::<Vec<StateRecord>>::lua_type, true, "For `state_ids`."),
        ("regions", Data::<Vec<RegionRecord>>::lua_type, true, "For `region_ids`."),
        ("allocations", Data::<Vec<Preview>>::lua_type, true, "For `allocation_requests`."),
    ];
}

fn check_map(job: &Job, this: &Loaded, options: CheckOptions) -> Result<Vec<Diagnostic>> {
    this.check(job, options.references, &options.ignore, Vec::new())
}

fn provinces(
    _: &Job,
    this: &Loaded,
    options: ProvinceOptions,
) -> Result<Vec<Shaped<Data<ProvinceRecord<'static>>>>> {
    let records = match options.positions {
        true => Records::new(&this.map),
        false => Records::without_positions(&this.map),
    };
    // One at a time, since the JSON of all the records of a large map takes hundreds of megabytes.
    Ok(records.provinces().into_iter().map(|record| for_lua(json!(record))).collect())
}

fn labels(_: &Job, this: &Loaded) -> Result<Option<Labels>> {
    Ok(this.map.geometry.as_ref().map(|geometry| geometry.ids(&this.map.provinces)))
}

pub(crate) fn module() -> Module {
    let map = loaded::class::<Map>()
        // These are other operations, under the names that other tools' requests use.
        .unlisted(&["split_state", "split_province", "remove_province"])
        .field("counts", "How many `provinces`, `states` and `regions` it has.", |this| {
            Data(this.map.counts())
        })
        .field(
            "start_date",
            "The date of the earliest bookmark. Dated history is applied up to it.",
            |this| this.map.start.map(|date| date.to_string()),
        )
        .method(
            "check(options)",
            "What is wrong with the map. Pass the list to `log.report`.",
            check_map,
        )
        .method("provinces(options)", "The record of every province, in order of ID.", provinces)
        .method(
            "states()",
            "The record of every state, in order of ID.",
            |_: &Job, this: &Loaded| {
                Ok(for_lua::<Data<Vec<StateRecord>>>(json!(Records::new(&this.map).states())))
            },
        )
        .method(
            "regions()",
            "The record of every strategic region, in order of ID.",
            |_: &Job, this: &Loaded| {
                Ok(for_lua::<Data<Vec<RegionRecord>>>(json!(Records::new(&this.map).regions())))
            },
        )
        .method("labels()", "The province ID of every pixel; nil without a bitmap.", labels);
    Module::new("hoi4", "Loads, checks, searches and edits the map of a Hearts of Iron IV mod.")
        .example(include_str!("hoi4.example.md"))
        .function("load(folder, options)", "Loads the map of a mod.", Loaded::load)
        .class(map)
}
