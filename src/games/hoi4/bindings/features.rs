//! The railways, supply nodes and positions of a table of places in a HOI4 mod.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::api::world::places::{Settled, packed, reporting};
use crate::bind::{Bytes, Class, Job, Module, Ref, userdata};
use crate::diagnostic::Result;
use crate::games::hoi4::features::{Drawn, TABLES, positions, supply};
use crate::games::hoi4::generate::{Files, kept};
use crate::games::paradox::bindings::layout::Layout;
use crate::world::places::railways::Network;
use crate::world::places::{GameFeatures, Kind, Places};
use crate::world::{Politics, Provinces};

userdata!(Drawn as "export.Drawn");

#[derive(Clone, Deserialize)]
#[serde(from = "Vec<(String, ByteBuf)>")]
pub(super) struct Sketch(pub Files);
userdata!(Sketch as "export.Sketch");

impl From<Vec<(String, ByteBuf)>> for Sketch {
    fn from(files: Vec<(String, ByteBuf)>) -> Self {
        Self(files.into_iter().map(|(path, bytes)| (path, bytes.into_vec())).collect())
    }
}

impl Serialize for Sketch {
    /// Writes each file as a whole, which is far quicker than byte by byte.
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer
            .collect_seq(self.0.iter().map(|(path, bytes)| (path, serde_bytes::Bytes::new(bytes))))
    }
}

/// Makes outputs of the files of a stage, or completes the modder's versions of them.
pub(super) fn write_files(job: &Job, layout: &Layout, files: Files) -> Result<()> {
    for (file, bytes) in files {
        let model = kept::model_of(&file).map(|path| layout.kept(job, &path)).transpose()?;
        let followed = model.flatten().map(|model| kept::following(&file, &bytes, model));
        layout.write(job, &file, followed.unwrap_or(bytes), kept::complete)?;
    }
    Ok(())
}

/// The kinds of row whose files the modder keeps.
fn kept_kinds(job: &Job, layout: &Layout) -> Result<Vec<Kind>> {
    let mut kinds = Vec::new();
    for (kind, path) in TABLES {
        kinds.extend(layout.kept(job, path)?.map(|_| kind));
    }
    Ok(kinds)
}

fn read(
    job: &Job,
    layout: Layout,
    table: Ref<Places>,
    world: Settled,
    network: Ref<Sketch>,
) -> Result<Drawn> {
    let (world, kept) = (world.parts()?, kept_kinds(job, &layout)?);
    table.expect_of(world)?;
    let generated = supply::generated(&network.0);
    layout.with_files(job, |files| {
        reporting(job, |findings| {
            Drawn::read(&table, world, (&*files, &kept[..]), &generated, findings)
        })?
    })
}

fn write(job: &Job, layout: Layout, generated: Ref<Sketch>, drawn: Ref<Drawn>) -> Result<()> {
    let changed = layout.with_files(job, |files| {
        reporting(job, |findings| drawn.lay_over(&generated.0, files, findings))?
    })?;
    write_files(job, &layout, changed)
}

fn describe(
    job: &Job,
    layout: Layout,
    generated: Ref<Sketch>,
    table: Option<Ref<Places>>,
    drawn: Option<Ref<Drawn>>,
    politics: Option<Ref<Politics>>,
) -> Result<Bytes> {
    let kept = kept_kinds(job, &layout)?;
    layout.with_files(job, |files| {
        let network = Network {
            passable: supply::passable(files, table.as_deref())?,
            generated: supply::generated(&generated.0),
            drawn: drawn.as_ref().map(|drawn| drawn.supply.clone()).unwrap_or_default(),
        };
        let network = kept.iter().all(|kind| !kind.is_supply()).then_some(network);
        let menu = positions::menu(&positions::buildings(files)?, &kept);
        Ok(packed(&GameFeatures { menu, network, politics: politics.as_deref().cloned() }))
    })
}

fn markers(
    job: &Job,
    layout: Layout,
    generated: Ref<Sketch>,
    provinces: Ref<Provinces>,
    drawn: Option<Ref<Drawn>>,
) -> Result<Bytes> {
    let buildings = layout.with_files(job, |files| positions::buildings(files))?;
    let moved = drawn.map(|drawn| drawn.moved.clone()).unwrap_or_default();
    Ok(packed(&positions::markers(&generated.0, &moved, &provinces, &buildings)))
}

pub(super) fn offer(module: Module) -> Module {
    module
        .function(
            "hoi4_drawn(layout, places, world, supply)",
            "The railways, supply nodes and positions of a table of places.",
            read,
        )
        .function(
            "hoi4_write_drawn(layout, generated, drawn)",
            "Writes the files that `hoi4_make` gave, with those laid over them.",
            write,
        )
        .function(
            "hoi4_features(layout, supply, places, drawn, politics)",
            "The supply network and the kinds of marker, for the editor in the preview.",
            describe,
        )
        .function(
            "hoi4_markers(layout, positions, provinces, drawn)",
            "Where each model stands, for the editor in the preview.",
            markers,
        )
        .class(Class::<Drawn>::new(
            "The railways, supply nodes and positions of a table of places.",
        ))
}
