//! A table of places, and the cultures and religions of a recipe, in an EU4 mod.

use std::collections::BTreeMap;

use super::generate::{Countries, MovedModels, P};
use crate::api::world::places::{Settled, packed, reporting};
use crate::bind::{Bytes, Class, Job, Module, Ref, record, userdata};
use crate::diagnostic::Result;
use crate::games::eu4::Part;
use crate::games::eu4::generate::conversion::Histories;
use crate::games::eu4::generate::conversion::peoples::{self, Known, Religion};
use crate::games::eu4::generate::conversion::places::{self, Historian};
use crate::games::eu4::generate::moved;
use crate::games::eu4::generate::places::placed;
use crate::games::paradox::bindings::layout::Layout;
use crate::games::paradox::bindings::names::check_name_tables;
use crate::raster::Color;
use crate::world::places::{GameFeatures, Places};
use crate::world::{Names, Politics};

userdata!(Histories as "eu4.Histories");

record!(input struct GivenReligion as "eu4.Religion" {
    /// What players read.
    name: String,
    /// What scripts call it; by default its name in small letters, with `_` for spaces.
    key: Option<String>,
    /// The name of its group. The religions of one group are heresies to each other.
    group: Option<String>,
    /// Its colour on the map.
    color: Option<Color>,
    /// The number of one of the game's icons.
    icon: u32 = 11,
    /// What it gives a country, such as `{ tolerance_own = 1 }`.
    modifiers: BTreeMap<String, f64> = BTreeMap::from([("tolerance_own".to_owned(), 1.0)]),
});

fn write_peoples(
    job: &Job,
    layout: Layout,
    names: Ref<Names>,
    given: Vec<GivenReligion>,
) -> Result<BTreeMap<String, String>> {
    let mut religions = Vec::new();
    for GivenReligion { name, key, group, color, icon, modifiers } in given {
        let color = color.map(|Color([red, green, blue, _])| [red, green, blue]);
        religions.push(Religion { name, key, group, color, icon, modifiers });
    }
    layout.make(job, |draft| peoples::peoples(draft, &names, &religions))
}

fn spell(
    job: &Job,
    layout: Layout,
    mut countries: Countries,
    goods: Vec<String>,
    religions: Option<Vec<String>>,
) -> Result<Countries> {
    let known = layout.with_files(job, |files| files.with_layers(Known::read))?;
    for (vocabulary, names) in
        [(&known.goods, goods), (&known.religions, religions.unwrap_or_default())]
    {
        for name in names {
            vocabulary.find(&name).map_err(|error| error.blaming_value(&name))?;
        }
    }
    countries.0.iter_mut().try_for_each(|country| known.spell(country))?;
    Ok(countries)
}

fn histories(
    job: &Job,
    layout: Layout,
    table: Ref<Places>,
    world: Settled,
    made_up: Ref<Politics>,
    countries: Countries,
) -> Result<Histories> {
    let world = world.parts()?;
    table.expect_of(world)?;
    made_up.expect_of(world.provinces)?;
    let historian = layout.with_files(job, |files| {
        files.with_layers(|layers| Historian::new(&table, world, layers))
    })?;
    let facts = reporting(job, |findings| historian.histories(&made_up, &countries.0, findings))?;
    Ok(Histories { facts, trade_nodes: places::trade_nodes(&table) })
}

fn list(
    job: &Job,
    layout: Layout,
    politics: Ref<Politics>,
    table: Option<Ref<Places>>,
) -> Result<Bytes> {
    let empty = Places::default();
    let table = table.as_deref().unwrap_or(&empty);
    layout.make(job, |draft| Ok(packed(&places::listing(draft, table, &politics)?)))
}

fn moved_models(
    job: &Job,
    layout: Layout,
    table: Ref<Places>,
    world: Settled,
) -> Result<MovedModels> {
    let world = world.parts()?;
    table.expect_of(world)?;
    if table.features.is_empty() {
        return Ok(MovedModels(BTreeMap::new()));
    }
    let (path, ids) =
        layout.make(job, |draft| Ok((draft.path(Part::Positions), placed(draft)?)))?;
    reporting(job, |findings| {
        MovedModels(moved::read(&table, world, (path.as_str(), &ids), findings))
    })
}

fn markers(job: &Job, layout: Layout, map: P, chosen: Option<Ref<MovedModels>>) -> Result<Bytes> {
    let chosen = chosen.map(|chosen| chosen.0.clone()).unwrap_or_default();
    let ids = layout.make(job, |draft| placed(draft))?;
    Ok(packed(&moved::markers(&map, &ids, &chosen)))
}

fn features(_: &Job) -> Result<Bytes> {
    Ok(packed(&GameFeatures { menu: moved::menu(), ..GameFeatures::default() }))
}

pub(super) fn offer(module: Module) -> Module {
    module
        .function("check_name_tables(names, paths, encoding)", "Refuses, at its row in one of these tables, a name that the game would take for markup.", check_name_tables)
        .function("peoples(layout, names, religions)", "Writes a world's cultures and these religions. Gives their English names by key.", write_peoples)
        .function("known_countries(layout, countries, goods, religions)", "The countries, once their cultures, religions, governments and technology groups, and these goods and religions, are known to be defined.", spell)
        .function("given_wasteland(places)", "For each province of which a table of places decides it, whether it is wasteland.",
            |_: &Job, table: Ref<Places>| Ok(places::wasteland(&table)))
        .function("given_terrain(places)", "The category of each province whose terrain a table of places changes.",
            |_: &Job, table: Ref<Places>| Ok(places::terrains(&table)))
        .function("given_history(layout, places, world, made_up, countries)", "What a table of places says of the provinces' history and trade nodes.", histories)
        .function("list_places(layout, politics, places)", "The game's columns, for the command `places`.", list)
        .function("given_positions(layout, places, world)", "The positions that a table of places moves.", moved_models)
        .function("features()", "The kinds of marker, for the editor in the preview.", features)
        .function("markers(layout, provinces, moved)", "Where each model stands, for the editor in the preview.", markers)
        .class(Class::<MovedModels>::new("The positions that a table of places moves."))
        .class(Class::<Histories>::new("What a table of places says of the provinces' history and trade nodes."))
}
