//! A table of places in a HOI4 mod.

use crate::api::world::places::{Settled, packed, reporting};
use crate::bind::{Bytes, Class, Job, Module, Plain, Ref, userdata};
use crate::diagnostic::Result;
use crate::games::hoi4::generate::places::{self, Details, Editor, Known};
use crate::games::hoi4::generate::{Economy, EconomyPlan};
use crate::games::paradox::bindings::layout::Layout;
use crate::games::paradox::bindings::names::check_name_tables;
use crate::world::Politics;
use crate::world::places::Places;

userdata!(Details as "export.Details");

fn apply(
    job: &Job,
    layout: Layout,
    table: Ref<Places>,
    world: Settled,
    made_up: Ref<Economy>,
) -> Result<Economy> {
    let (world, mut economy) = (world.parts()?, Economy::clone(&made_up));
    let editor = layout
        .with_files(job, |files| files.with_layers(|layers| Editor::new(&table, world, layers)))?;
    reporting(job, |findings| editor.apply(&mut economy, findings))?;
    Ok(economy)
}

fn check_tuning(job: &Job, layout: Layout, tuning: Plain<EconomyPlan>) -> Result<()> {
    layout.with_files(job, |files| files.with_layers(Known::read))?.check(&tuning.0)
}

fn list(_: &Job, economy: Ref<Economy>, table: Option<Ref<Places>>) -> Result<Bytes> {
    let empty = Places::default();
    Ok(packed(&places::listing(table.as_deref().unwrap_or(&empty), &economy)))
}

pub(super) fn offer(module: Module) -> Module {
    module
        .function("hoi4_check_name_tables(names, paths, encoding)", "Refuses, at its row in one of these tables, a name that the game would take for markup.", check_name_tables)
        .function(
            "hoi4_check_tuning(layout, tuning)",
            "Refuses a category, a resource or a building that neither the game nor the mod defines.",
            check_tuning,
        )
        .function(
            "hoi4_values(layout, places, world, economy)",
            "The economy with the values that a table of places gives.",
            apply,
        )
        .function(
            "hoi4_details(places, politics)",
            "What a table of places changes in the files of the map.",
            |_: &Job, table: Ref<Places>, politics: Ref<Politics>| {
                Ok(Details::new(&table, &politics))
            },
        )
        .function(
            "hoi4_list(economy, places)",
            "The game's columns, for the command `places`.",
            list,
        )
        .class(Class::<Details>::new("What a table of places changes in the files of a HOI4 map."))
}
