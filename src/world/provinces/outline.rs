//! The outline of a province, and how to tell whether an edit has touched it.

use std::collections::BTreeMap;

use super::divide::Span;
use super::{Borders, Zone, areas, to_labels};
use crate::diagnostic::Result;
use crate::raster::{Labels, Size};
use crate::world::{Cover, Land, Province};

pub(super) type Pixel = (u32, u32);

/// A province's pixels, and what lay in and around them when they were decided.
#[derive(Clone, PartialEq)]
pub(in crate::world) struct Outline {
    pub is_dry: bool,
    pub spans: Vec<Span>,
    /// One of its pixels that has the province's cover, given country and given district.
    pub anchor: Pixel,
    /// A hash of the coasts and given borders in it and along its edge.
    pub surroundings: u32,
}

/// The connected areas that no coast or given border crosses.
pub(in crate::world) struct Areas {
    /// Area n has the label n + 1.
    pub(super) labels: Labels,
    pub(super) list: Vec<(Zone, Vec<Span>)>,
    /// Whether each area is a province that the modder painted.
    pub(super) is_painted: bool,
}

pub(super) fn pixels(spans: &[Span]) -> u32 {
    spans.iter().map(|span| span.2 - span.1).sum()
}

impl Areas {
    pub fn new(land: &Land, borders: Borders) -> Result<Self> {
        let list = areas(land, borders)?;
        let labels = to_labels(land.frame.size, &mut list.iter().map(|area| &area.1));
        Ok(Self { labels, list, is_painted: borders.provinces.is_some() })
    }

    pub(super) fn at(&self, (x, y): Pixel) -> usize {
        self.labels.get(x, y) as usize - 1
    }

    /// The labels of the given country and the given district at a pixel.
    pub fn given(&self, at: Pixel) -> (u32, u32) {
        let zone = self.list[self.at(at)].0;
        (zone.country, zone.district)
    }

    /// Calls `visit` with the end and the area of each stretch of a span.
    pub(super) fn walk(&self, span: Span, visit: &mut dyn FnMut(u32, usize)) {
        self.labels.spans_within(span).for_each(|(_, end, label)| visit(end, label as usize - 1));
    }

    /// Hashes the coasts and given borders in and around some spans. It uses no label values, since
    /// those shift when another country or district is added.
    fn surroundings(&self, spans: &[Span], anchor: Pixel) -> u32 {
        let (home, Size { width, height }, mut hash) = (self.at(anchor), self.labels.size(), 0u32);
        for &(y, from, to) in spans {
            for row in y.saturating_sub(1)..(y + 2).min(height) {
                let (mut start, mut last) = (0, None);
                self.walk((row, from.saturating_sub(1), (to + 1).min(width)), &mut |end, area| {
                    let class = self.list[area].0.cover as u32 + 4 * u32::from(area == home);
                    if last.replace(class) != Some(class) {
                        hash =
                            (hash ^ (start << 3 | class)).wrapping_mul(0x0100_0193).rotate_left(13);
                    }
                    start = end;
                });
            }
        }
        hash
    }

    /// Whether the coasts and given borders in and around an outline are as they were.
    pub fn fits(&self, outline: &Outline) -> bool {
        self.surroundings(&outline.spans, outline.anchor) == outline.surroundings
    }

    pub fn outline(&self, province: &Province, spans: Vec<Span>) -> Outline {
        let Province { cover, given_country: country, given_district: district, .. } = *province;
        let mut shares = BTreeMap::<usize, (u32, Pixel)>::new();
        for &span in &spans {
            let mut x = span.1;
            self.walk(span, &mut |end, area| {
                shares.entry(area).or_insert((0, (x, span.0))).0 += end - x;
                x = end;
            });
        }
        let rank = |share: &(usize, (u32, Pixel))| {
            (self.list[share.0].0 == Zone { cover, country, district }, share.1.0)
        };
        let (home, (_, first)) = shares.into_iter().max_by_key(rank).unwrap_or_default();
        let anchor = if self.at(province.center) == home { province.center } else { first };
        let surroundings = self.surroundings(&spans, anchor);
        Outline { is_dry: cover == Cover::Land, spans, anchor, surroundings }
    }
}
