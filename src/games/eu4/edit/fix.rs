//! Repairs that need no decision from the modder.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use crate::diagnostic::Result;
use crate::games::eu4::generate::groups::{self, Grouping};
use crate::games::eu4::generate::{Provinces, places, trade};
use crate::games::eu4::{Part, stock};
use crate::games::paradox::edit::bitmap::{Retouch, with_plain_header};
use crate::games::paradox::straits::USUAL_STRAIT;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Fix {
    /// Default: all.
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

/// Each repair, in the order in which they run, with what it does. One whose files the mod inherits does nothing.
const REPAIRS: [(Repair, &str, Work); 9] = [
    (Repair::Headers, "Saved the province bitmap as a plain 24-bit BMP", headers),
    (Repair::Pixels, "Gave specks of undefined colours to the provinces around them", strays),
    (Repair::Limit, "Raised max_provinces", limit),
    (
        Repair::Duplicates,
        "Removed second listings in areas, regions, superregions and continents",
        duplicates,
    ),
    (
        Repair::Groups,
        "Found an area, a region, a superregion or a continent for what had none",
        regroup,
    ),
    (Repair::Trade, "Put land that was in no trade node into the nearest", |editor| {
        with_provinces(editor, &[Part::Climate], trade::adopt)
    }),
    (Repair::Positions, "Added missing positions, and moved points that were astray", |editor| {
        editor.reposition(|_| true).map(drop)
    }),
    (Repair::Adjacencies, "Added straits, since the game needs one", straits),
    (Repair::Lakes, "Turned elevated lakes clockwise", lakes),
];

impl Editor<'_> {
    pub(super) fn fix(&mut self, Fix { only }: Fix) -> Result<()> {
        let is_chosen = |repair| only.as_ref().is_none_or(|only| only.contains(&repair));
        for (repair, done, work) in REPAIRS.into_iter().filter(|entry| is_chosen(entry.0)) {
            work(self)?;
            if !self.files.dirty.is_empty() {
                self.log
                    .meaning
                    .push(format!("{done} ({}).", format!("{repair:?}").to_lowercase()));
            }
            self.reload()?;
        }
        Ok(())
    }
}

/// Runs a generator, if the map has a bitmap and these parts.
fn with_provinces(
    editor: &mut Editor,
    parts: &[Part],
    work: impl FnOnce(&mut crate::games::eu4::generate::Draft, &Provinces) -> Result<()>,
) -> Result<()> {
    match Provinces::of(&editor.map).filter(|_| editor.require(parts).is_ok()) {
        Some(provinces) => work(&mut editor.draft()?, &provinces),
        None => Ok(()),
    }
}

fn headers(editor: &mut Editor) -> Result<()> {
    let path = editor.map.path(Part::Provinces);
    let is_faulty = editor.map.findings.iter().any(|finding| finding.code.contains("_BITMAP_"));
    if let Some(bitmap) = editor
        .files
        .read(&path)?
        .filter(|_| is_faulty)
        .and_then(|bytes| with_plain_header(&bytes, 24))
    {
        editor.files.write(&path, bitmap.bytes().to_vec());
        // What the bitmap hid comes to light now, and is no fault of the repair.
        editor.map = editor.files.with_layers(crate::games::eu4::Map::load)?.into();
        editor.log.revealed = Some(editor.check()?);
    }
    Ok(())
}

fn strays(editor: &mut Editor) -> Result<()> {
    let Some(geometry) = &editor.map.geometry else { return Ok(()) };
    let mut retouch = Retouch::new(geometry);
    retouch.strays();
    let pixels: BTreeMap<_, _> = retouch
        .painted
        .into_iter()
        .map(|(pixel, at)| (pixel, editor.map.provinces[at].color))
        .collect();
    editor.repaint(&pixels)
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
    Ok(())
}

fn regroup(editor: &mut Editor) -> Result<()> {
    let parts = [Part::Areas, Part::Regions, Part::Superregions, Part::Continents, Part::Climate];
    with_provinces(editor, &parts, |draft, provinces| {
        groups::fill(draft, provinces, &Grouping::default())
    })
}

fn straits(editor: &mut Editor) -> Result<()> {
    with_provinces(editor, &[Part::Adjacencies], |draft, provinces| {
        places::adjacencies(draft, provinces, USUAL_STRAIT, &[])
    })
}

/// Swapping the two points of each pair covers the same ground, wound the other way.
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
