//! The steps of an edit to provinces that are the same in every game: painting, links and IDs.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::bitmap::{self, Retouch};
use super::{Editable, MapDraft, codes};
use crate::diagnostic::{Result, Severity};
use crate::games::paradox::check::Checked;
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::games::paradox::{Entity, Place};
use crate::order::IntoMap;

/// The most moved IDs that one sentence lists. The report has them all.
const LISTED: usize = 8;
/// How far the highest ID may have fallen since a new province got its colour.
const MOST_MERGED_SINCE: u32 = 256;

/// Returns the shapes of a map's provinces, or fails if there is no readable bitmap.
pub(crate) fn geometry(map: &dyn Checked) -> Result<&Geometry> {
    map.geometry().ok_or_else(|| {
        codes::PROVINCE_BITMAP_REQUIRED.say("the map has no province bitmap that can be read")
    })
}

/// The IDs that must be filled for `used` to run from 1 without a gap.
pub(crate) fn gaps_in(used: &BTreeSet<u32>) -> BTreeSet<u32> {
    (1..=used.len() as u32).filter(|id| !used.contains(id)).collect()
}

/// Plans the fewest moves that fill some gaps. Each gap is filled by one of the highest IDs, and no
/// other ID changes.
pub(crate) fn moves_into(gaps: &BTreeSet<u32>, used: &BTreeSet<u32>) -> BTreeMap<u32, u32> {
    used.iter().rev().copied().zip(gaps.iter().copied()).filter(|(last, gap)| gap < last).into_map()
}

impl<G: Editable> MapDraft<'_, G> {
    /// Every pixel of some provinces, as the model has them.
    pub fn pixels_of(&self, provinces: &BTreeSet<u32>) -> Result<Vec<Pixel>> {
        let shapes = geometry(&*self.map)?;
        let positions = provinces.iter().filter_map(|&id| self.map.shape_position(id));
        Ok(positions.flat_map(|shape| bitmap::pixels_of(shapes, shape)).collect())
    }

    /// Changes these pixels of the province bitmap, and no other byte of it.
    pub fn paint(&mut self, pixels: impl IntoIterator<Item = (Pixel, [u8; 3])>) -> Result<()> {
        geometry(&*self.map)?;
        self.files.paint(&self.map.bitmap_path(), pixels.into_iter().collect())
    }

    /// Paints some pixels in one colour.
    pub fn fill(&mut self, pixels: &[Pixel], color: [u8; 3]) -> Result<()> {
        self.paint(pixels.iter().map(|&pixel| (pixel, color)))
    }

    /// Repaints single pixels, and returns the provinces that lost or gained one. `plan` is also
    /// given the class of each shape.
    pub fn retouch(
        &mut self,
        why: &str,
        plan: impl FnOnce(&mut Retouch, &dyn Fn(usize) -> u8),
    ) -> Result<BTreeSet<u32>> {
        let map = self.map()?;
        let shapes = geometry(&*map)?;
        let mut retouch = Retouch::new(shapes);
        plan(&mut retouch, &|shape| map.painted(shape).class);
        let painted = retouch.painted;
        if !painted.is_empty() {
            self.paint(painted.iter().map(|(&pixel, &shape)| (pixel, map.painted(shape).color)))?;
            self.tell(format!("Pixels repainted {why}: {}.", painted.len()));
        }
        let changed =
            painted.into_iter().flat_map(|(pixel, new)| [shapes.shape_at(pixel), Some(new)]);
        Ok(changed.flatten().map(|shape| map.painted(shape).id).collect())
    }

    /// Stops a picture from removing provinces only because it is older than they are. `heirs` has
    /// each province that the picture paints over, and `intended` those that the request names.
    ///
    /// A picture does not tell its age. But a province that is newer than it has the highest ID or,
    /// if it has since moved into a gap, the colour that a rewrite gives to one of the highest.
    pub fn guard_painted_over(
        &mut self,
        picture: &str,
        heirs: &BTreeMap<u32, u32>,
        intended: Option<&[u32]>,
    ) -> Result<()> {
        let highest = self.map.ids(Entity::Province).last().copied().unwrap_or(0);
        for (&id, &heir) in
            heirs.iter().filter(|pair| intended.is_none_or(|ids| !ids.contains(pair.0)))
        {
            let color = self.map.shape_position(id).map(|shape| self.map.painted(shape).color);
            let mut later_ids = highest.max(id + 1)..highest.saturating_add(MOST_MERGED_SINCE);
            let is_newest = id == highest
                || later_ids.any(|later| color == Some(bitmap::free_color(later, &HashSet::new())));
            let (x, y) = self.map.shape_of(id).map_or((0, 0), |shape| shape.anchor);
            let (severity, message) = match is_newest || intended.is_some() {
                true => (
                    Severity::Error,
                    format!("the picture lacks province {id}, and may be older than it"),
                ),
                false => (
                    Severity::Warning,
                    format!(
                        "the picture lacks province {id}, so that becomes part of province {heir}"
                    ),
                ),
            };
            let finding =
                codes::PROVINCE_PAINTED_OVER.say_as(severity, message).about("province", id);
            let finding = finding.in_file(picture).at_pixel(x, y);
            if finding.is_error() {
                return Err(finding);
            }
            self.note(finding);
        }
        Ok(())
    }

    /// Saves one of the mod's bitmaps with the plain header, if it has a different one. The game's
    /// bitmaps are left alone, even if they have a newer header.
    pub fn make_plain(&mut self, path: &str, bits: u16) -> Result<()> {
        let bytes = self.files.with_layers(|layers| layers.source(0).read(path))?;
        if let Some(plain) = bytes.and_then(|bytes| bitmap::with_plain_header(&bytes, bits)) {
            self.files.write(path, plain.into_bytes());
            self.tell(format!("{path} is now a plain {bits}-bit BMP, with the same pixels."));
        }
        Ok(())
    }

    /// Removes these rows between two provinces from the adjacency table. Fails if `rows` is empty.
    pub fn unlink(&mut self, [from, to]: [u32; 2], rows: &[Place]) -> Result<()> {
        let absent = || {
            codes::ADJACENCY_NOT_FOUND.say(format!("no such row joins provinces {from} and {to}"))
        };
        let file = self.map.documents()[rows.first().ok_or_else(absent)?.file].clone();
        self.tell(format!(
            "Adjacency rows between provinces {from} and {to}: {} removed.",
            rows.len()
        ));
        self.files.splice(&file, |splices| {
            rows.iter().for_each(|row| splices.remove(row.span));
            Ok(())
        })
    }

    /// Records and reports that IDs have moved, all at once.
    pub fn moved(&mut self, entity: Entity, ids: &BTreeMap<u32, u32>) {
        if ids.is_empty() {
            return;
        }
        self.log.moves(entity).renumber(ids);
        let mut pairs: Vec<_> =
            ids.iter().take(LISTED).map(|(from, to)| format!("{from} -> {to}")).collect();
        pairs.extend((ids.len() > LISTED).then(|| format!("and {} more", ids.len() - LISTED)));
        self.tell(format!("These {} IDs move: {}.", entity.name(), pairs.join(", ")));
    }
}
