//! The indexed bitmaps: terrain, trees and rivers.

use super::Checker;
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::eu4::data::{Paint, Records};
use crate::games::eu4::stock::{self, Palette};
use crate::games::eu4::{Part, codes};
use crate::games::paradox::check::{MAX_PER_CODE, Picture, about_river, painted_indices};
use crate::games::paradox::rivers::{self, Fault};
use crate::raster::bmp::Bmp;

impl Checker<'_> {
    /// Opens an 8-bit bitmap of the map, if it is valid enough for further checks. Also returns its
    /// path.
    pub(super) fn indexed(&mut self, part: Part) -> Result<Option<(Bmp, String)>> {
        let path = self.map.path(part);
        if self.layers.find(&path)?.is_none() {
            return Ok(None);
        }
        let rules = [codes::BITMAP_UNREADABLE, codes::BITMAP_DEPTH, codes::PICTURE_SIZE];
        let divisor = (part != Part::Trees).then_some(1);
        Ok(self
            .open(&Picture { path: &path, bits: 8, divisor, rules })?
            .map(|bitmap| (bitmap, path)))
    }

    /// Reports the first painted index whose colour differs from the usual palette. Returns which
    /// indices are painted.
    pub(super) fn palette(
        &mut self,
        path: &str,
        bitmap: &Bmp,
        usual: &[(u8, [u8; 3])],
    ) -> [bool; 256] {
        let is_used = painted_indices(bitmap);
        let colors = bitmap.palette();
        let changed = usual.iter().filter(|entry| is_used[usize::from(entry.0)]).find_map(
            |&(index, color)| {
                Some((
                    index,
                    color,
                    *colors.get(usize::from(index)).filter(|&&found| found != color)?,
                ))
            },
        );
        if let Some((index, [r, g, b], [red, green, blue])) = changed {
            let message = format!(
                "index {index} is {red},{green},{blue}; in the game's palette it is {r},{g},{b}"
            );
            self.in_file(path, codes::PALETTE_CHANGED.say(message));
        }
        is_used
    }
}

fn paints(
    checker: &mut Checker,
    part: Part,
    palette: Palette,
    entries: &Records<Paint>,
) -> Result<()> {
    let Some((bitmap, path)) = checker.indexed(part)? else { return Ok(()) };
    let is_used = checker.palette(&path, &bitmap, palette);
    let is_trees = part == Part::Trees;
    if is_trees && !is_used[1..].contains(&true) {
        checker.in_file(&path, codes::TREES_EMPTY.say("no tree is painted"));
    }
    let is_defined = |index| {
        entries.iter().any(|entry| entry.indices.contains(&index))
            || is_trees && palette.iter().any(|entry| entry.0 == index)
    };
    if !entries.is_empty()
        && (0..=u8::MAX).any(|index| is_used[usize::from(index)] && !is_defined(index))
    {
        checker.undefined_indices(&path, &bitmap, is_defined, |message, _| {
            codes::INDEX_UNDEFINED.say(message)
        });
    }
    Ok(())
}

pub(super) fn terrain(checker: &mut Checker) -> Result<()> {
    paints(checker, Part::Ground, stock::TERRAIN_PALETTE, &checker.map.terrain.ground)
}

pub(super) fn trees(checker: &mut Checker) -> Result<()> {
    paints(checker, Part::Trees, stock::TREE_PALETTE, &checker.map.terrain.trees)
}

pub(super) fn rivers(checker: &mut Checker) -> Result<()> {
    let Some((bitmap, path)) = checker.indexed(Part::Rivers)? else { return Ok(()) };
    let is_used = checker.palette(&path, &bitmap, rivers::PALETTE);
    if is_used[usize::from(rivers::WIDEST) + 1..usize::from(rivers::WATER)].contains(&true) {
        let is_defined = |index| index <= rivers::WIDEST || index >= rivers::WATER;
        checker.undefined_indices(&path, &bitmap, is_defined, |message, _| {
            codes::INDEX_UNDEFINED
                .say(message)
                .remedy("repaint the pixels in a river's colour, or in white or grey")
        });
    }
    let in_row = |y| bitmap.row(y).iter().filter(|&&index| index <= rivers::WIDEST).count();
    let total: usize = (0..bitmap.size().height).map(in_row).sum();
    if total == 0 {
        checker.in_file(&path, codes::RIVERS_EMPTY.say("no river is painted"));
    } else if total * 4 > bitmap.size().pixels() {
        let finding = codes::RIVER_WIDE.say("a quarter of the picture or more is river");
        checker.in_file(
            &path,
            finding.remedy("give land index 255 and water index 254, as in the game's palette"),
        );
        return Ok(());
    }
    for system in rivers::systems(&bitmap).iter().take(MAX_PER_CODE) {
        for (pixel, fault) in system.faults(&bitmap) {
            let finding = match fault {
                Fault::Wide => codes::RIVER_WIDE.say("the river is two pixels wide here"),
                Fault::NoSource => codes::RIVER_SOURCE.say("this river has no source"),
                Fault::CornerOnly => codes::RIVER_SOURCE
                    .say("this river has no source, and meets another only at a corner")
                    .remedy("join them along an edge of a pixel"),
                Fault::SecondSource => codes::RIVER_SOURCE
                    .say(format!("this river has {} sources", system.sources.len())),
                Fault::SourceAstray => {
                    codes::RIVER_SOURCE.say("this source is not the end of a river")
                }
                Fault::MarkAstray => codes::RIVER_JUNCTION
                    .say("this join or branch does not lie between two river pixels"),
                Fault::Unmarked => {
                    codes::RIVER_JUNCTION.say("rivers meet here with no join or branch pixel")
                }
                Fault::Loop => codes::RIVER_LOOP.say("this river runs in a ring"),
            };
            checker.in_picture(&path, pixel, about_river(pixel, finding));
        }
    }
    Ok(())
}
