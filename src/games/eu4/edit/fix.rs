//! Repairs that need no decision from the modder.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use super::topics::Topic::{self, File, Settings, Shapes, Trade};
use crate::diagnostic::Result;
use crate::games::eu4::generate::groups::{self, USUAL_SIZES};
use crate::games::eu4::generate::{Provinces, places, trade};
use crate::games::eu4::{Part, stock};
use crate::games::paradox::straits::USUAL_STRAIT;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Fix {
    /// The repairs to make. Default: all.
    only: Option<Vec<Repair>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Repair {
    Headers,
    Pixels,
    Limit,
    Duplicates,
    Groups,
    Trade,
    Positions,
    Adjacencies,
    Lakes,
}

type Work = fn(&mut Editor) -> Result<()>;
type Row = (Repair, &'static str, &'static [Topic], Option<&'static str>, Work);

/// The repairs in the order in which they run. Each row has the repair, its subject, the topics
/// that it must see, and its sentence for the report unless it writes one itself.
const REPAIRS: [Row; 9] = [
    (Repair::Headers, "the BMP headers", &[], None, headers),
    (
        Repair::Pixels,
        "the stray pixels",
        &[File(Part::Definitions), File(Part::Provinces)],
        None,
        strays,
    ),
    (
        Repair::Limit,
        "the settings",
        &[Settings, File(Part::Definitions)],
        Some("Raised max_provinces"),
        limit,
    ),
    (
        Repair::Duplicates,
        "the second listings",
        &[],
        Some("Removed second listings in areas, regions, superregions, continents and trade nodes"),
        duplicates,
    ),
    (
        Repair::Groups,
        "the areas and regions",
        &[
            Shapes,
            File(Part::Areas),
            File(Part::Regions),
            File(Part::Superregions),
            File(Part::Continents),
        ],
        Some("Found an area, a region, a superregion or a continent for what had none"),
        regroup,
    ),
    (
        Repair::Trade,
        "the trade nodes",
        &[Shapes, Trade],
        Some("Put land that was in no trade node into the nearest"),
        |editor| with_provinces(editor, &[Part::Climate], trade::adopt),
    ),
    (
        Repair::Positions,
        "the positions",
        &[Shapes, Topic::Remade(Part::Positions)],
        Some("Added missing positions, and moved points that were astray"),
        |editor| editor.reposition(|_| true).map(drop),
    ),
    (
        Repair::Adjacencies,
        "the adjacencies",
        &[],
        Some("Added straits, since the game needs one"),
        straits,
    ),
    (Repair::Lakes, "the elevated lakes", &[], Some("Turned elevated lakes clockwise"), lakes),
];

impl Editor<'_> {
    pub(super) fn fix(&mut self, Fix { only }: Fix) -> Result<()> {
        for (repair, what, topics, done, work) in REPAIRS {
            if only.as_ref().is_some_and(|only| !only.contains(&repair)) {
                continue;
            }
            self.repair(what, only.is_some(), topics, &|editor| {
                work(editor)?;
                if let Some(done) = done.filter(|_| !editor.files.dirty.is_empty()) {
                    editor.tell(format!("{done} ({}).", format!("{repair:?}").to_lowercase()));
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// Runs a generator, if the map has a bitmap, its settings and these parts.
fn with_provinces(
    editor: &mut Editor,
    parts: &[Part],
    work: impl FnOnce(&mut crate::games::eu4::generate::ModDraft, &Provinces) -> Result<()>,
) -> Result<()> {
    let map = &editor.map;
    let has_files = map.default_map.is_some() && parts.iter().all(|&part| map.has(part));
    match Provinces::of(map).filter(|_| has_files) {
        Some(provinces) => work(&mut editor.draft()?, &provinces),
        None => Ok(()),
    }
}

fn headers(editor: &mut Editor) -> Result<()> {
    let is_faulty = editor.map.findings.iter().any(|finding| finding.code.contains("_BITMAP_"));
    if is_faulty { editor.make_plain(&editor.map.path(Part::Provinces), 24) } else { Ok(()) }
}

fn strays(editor: &mut Editor) -> Result<()> {
    if editor.map.geometry.is_some() {
        editor.retouch("to remove stray ones", |retouch, _| retouch.strays())?;
    }
    Ok(())
}

fn limit(editor: &mut Editor) -> Result<()> {
    let highest = editor.map.highest_in_use().filter(|_| editor.map.default_map.is_some());
    highest.map_or(Ok(()), |id| editor.make_room(id).map(drop))
}

fn duplicates(editor: &mut Editor) -> Result<()> {
    for part in [Part::Areas, Part::Regions, Part::Superregions, Part::Continents] {
        editor.edit_part(part, |root, splices| {
            let groups = root.items().filter(|group| !group.is(stock::ISLAND_CHECK));
            let mut seen = HashSet::new();
            for list in groups.flat_map(|group| [group].into_iter().chain(group.all("areas"))) {
                splices.change_words(list, |word| {
                    (word == "restrict_charter" || seen.insert(word.to_owned()))
                        .then(|| word.to_owned())
                });
            }
            Ok(())
        })?;
    }
    trade_duplicates(editor)
}

/// A province stays in the node whose location it is, or else in the first that lists it.
fn trade_duplicates(editor: &mut Editor) -> Result<()> {
    let (map, mut homes, mut is_needed) = (&editor.map, HashMap::new(), false);
    for node in &map.trade_nodes {
        for id in node.members.iter().map(|member| member.value) {
            is_needed |= homes.contains_key(&id);
            let home = homes.entry(id).or_insert(node.place);
            if node.location.as_deref() == Some(&id) {
                *home = node.place;
            }
        }
    }
    // Two nodes of one name are two versions of it, and only the modder knows which is meant.
    let names: HashSet<_> = map.trade_nodes.iter().map(|node| &node.name).collect();
    if !is_needed || names.len() < map.trade_nodes.len() {
        return Ok(());
    }
    let files: BTreeSet<_> = map.trade_nodes.iter().map(|node| node.place.file).collect();
    let mut seen = HashSet::new();
    for file in files {
        editor.files.edit(&map.documents[file].path, |root, splices| {
            for node in root.items() {
                let is_home = |id| {
                    homes.get(&id).is_none_or(|home| (home.file, home.span) == (file, node.span()))
                };
                for list in node.all("members") {
                    splices.change_ids(list, |id| (is_home(id) && seen.insert(id)).then_some(id));
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn regroup(editor: &mut Editor) -> Result<()> {
    let parts = [Part::Areas, Part::Regions, Part::Superregions, Part::Continents, Part::Climate];
    with_provinces(editor, &parts, |draft, provinces| {
        groups::fill(draft, provinces, (Default::default(), &USUAL_SIZES), &Default::default())
    })
}

fn straits(editor: &mut Editor) -> Result<()> {
    if !editor.map.links.is_empty() {
        return Ok(());
    }
    editor.require(&[Shapes, Topic::Remade(Part::Adjacencies)])?;
    with_provinces(editor, &[Part::Adjacencies], |draft, provinces| {
        places::adjacencies(draft, provinces, USUAL_STRAIT, &[], &Default::default())
    })
}

/// Swapping the two points of each pair reverses the winding without changing the shape.
fn lakes(editor: &mut Editor) -> Result<()> {
    for lake in editor
        .map
        .lakes
        .iter()
        .rev()
        .filter(|lake| lake.winding().is_some_and(|winding| winding > 0.0))
    {
        editor.files.edit(&editor.map.documents[lake.place.file].path, |root, splices| {
            let block = root.all("lake").find(|block| block.span() == lake.place.span);
            let numbers: Vec<_> = block
                .and_then(|block| block.get("triangle_strip"))
                .into_iter()
                .flat_map(|strip| strip.values())
                .collect();
            // Where commas join numbers into one word, swapping words would garble the strip.
            let is_plain = numbers.len() == 2 * lake.strip.len();
            for pair in numbers.as_chunks::<4>().0.iter().filter(|_| is_plain) {
                (0..4).for_each(|at| {
                    splices.set(pair[at], pair[(at + 2) % 4].text().unwrap_or_default())
                });
            }
            Ok(())
        })?;
    }
    Ok(())
}
