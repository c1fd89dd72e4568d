//! The land stage, which turns any outline into land, sea and lakes that provinces can be cut from.

use super::{Cover, Frame, Land, LandPlan, continents};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::{Labels, Mask, Size, Surface, push_run};

/// The fewest pixels of a province, and so of an island or a lake.
pub(super) const LEAST_PIXELS: u32 = 20;
/// The width of the sea along the map's edges, in pixels.
const RIM: u32 = 3;
/// The width of the lakes that close a map's west and east edges, in pixels.
pub(super) const EDGE: u32 = 4;

/// Made-up land, with sea on the seam and at the poles.
pub fn land(frame: &Frame, seed: u32, plan: &LandPlan) -> Result<Land> {
    frame.check()?;
    plan.check()?;
    continents::invent(frame, seed, plan.coverage, plan.continents, plan.islands)
}

impl Land {
    /// The land of a mask of any size. With `rim`, the seam and the poles become sea.
    pub fn from_mask(frame: &Frame, dry: &Mask, rim: bool) -> Result<Self> {
        frame.check()?;
        let dry = match dry.size() {
            // Smooth a smaller mask, or its pixels would show as steps.
            size if size.pixels() < frame.size.pixels() => {
                dry.to_labels().smooth(frame.size, 1.6, frame.surface()).into()
            }
            _ => dry.resize(frame.size),
        };
        Self::settle(frame, if rim { Self::within_rim(&dry) } else { dry }, 0)
    }

    /// The same land with a strip of lake along the west and the east edge. The games join those
    /// edges, and nothing crosses a lake.
    pub fn closed(&self) -> Result<Self> {
        let Size { width, height } = self.frame.size;
        let mut inner = self.frame;
        inner.size.width = width - 2 * EDGE;
        let dry = self.cover.crop(EDGE, 0, inner.size)?.mask(|label| label == Cover::Land as u32);
        let inner = Self::settle(&inner, dry, 0)?.cover;
        let cover = Labels::from_rows(Size { width, height }, |y, runs| {
            push_run(runs, EDGE, Cover::Lake as u32);
            inner.row(y).iter().for_each(|run| push_run(runs, run.end + EDGE, run.label));
            push_run(runs, width, Cover::Lake as u32);
        });
        Ok(Self { frame: self.frame, cover })
    }

    /// Refuses more countries than the land could hold even with the smallest provinces.
    pub(super) fn check_room(&self, countries: usize) -> Result<()> {
        let pixels = self.dry().count();
        if pixels >= countries as u64 * u64::from(LEAST_PIXELS) {
            return Ok(());
        }
        let message = format!("the land has {pixels} pixels, too few for {countries} countries");
        Err(Diagnostic::error("WORLD_LAND_TOO_SMALL", message)
            .remedy("ask for fewer countries, or draw more land"))
    }

    pub(super) fn within_rim(dry: &Mask) -> Mask {
        let (Size { width, height }, mut dry) = (dry.size(), dry.clone());
        for away in 0..RIM {
            for x in 0..width {
                [away, height - 1 - away].into_iter().for_each(|y| dry.set(x, y, false));
            }
            for y in 0..height {
                [away, width - 1 - away].into_iter().for_each(|x| dry.set(x, y, false));
            }
        }
        dry
    }

    /// Removes specks of land and fills ponds. A body of water is sea if it reaches the map's edge
    /// or is the largest.
    pub(super) fn settle(frame: &Frame, mut dry: Mask, least_lake: u64) -> Result<Self> {
        const WET: u32 = 1;
        let Size { width, height } = frame.size;
        let mut is_first_round = true;
        loop {
            let (numbers, pieces) = dry.to_labels().map(|dry| dry + WET).pieces(Surface::Flat);
            let mut is_open = vec![false; pieces.len()];
            let ends = (0..height).flat_map(|y| [numbers.get(0, y), numbers.get(width - 1, y)]);
            let poles =
                [0, height - 1].into_iter().flat_map(|y| numbers.row(y)).map(|run| run.label);
            ends.chain(poles).for_each(|number| is_open[number as usize - 1] = true);
            let waters = (0..pieces.len()).filter(|&at| pieces[at].label == WET);
            let largest = waters.max_by_key(|&at| pieces[at].pixels);
            // Removing specks and filling ponds at once would only invert a checkerboard. So from
            // the second round on, ponds wait until the specks are gone. After that land only
            // grows, so the loop ends.
            let has_specks =
                pieces.iter().any(|piece| piece.label != WET && piece.pixels < LEAST_PIXELS.into());
            let ponds_wait = !std::mem::take(&mut is_first_round) && has_specks;
            let cover = |at: usize| match (pieces[at].label == WET, pieces[at].pixels) {
                (false, pixels) if pixels < LEAST_PIXELS.into() => Cover::Sea,
                (true, _) if ponds_wait => Cover::Sea,
                (true, pixels) if pixels < LEAST_PIXELS.into() => Cover::Land,
                (true, _) if is_open[at] || largest == Some(at) => Cover::Sea,
                (true, pixels) if pixels >= least_lake => Cover::Lake,
                _ => Cover::Land,
            };
            let covers: Vec<_> = (0..pieces.len()).map(cover).collect();
            let land =
                Self { frame: *frame, cover: numbers.map(|n| covers[n as usize - 1] as u32) };
            let mut next = land.dry();
            if next == dry && !close_corners(&mut next) {
                return refuse_without(&covers).map(|()| land);
            }
            dry = next;
        }
    }
}

fn refuse_without(covers: &[Cover]) -> Result<()> {
    if !covers.contains(&Cover::Land) {
        let message =
            format!("the world has no land, or no piece of land that has {LEAST_PIXELS} pixels");
        return Err(Diagnostic::error("WORLD_LAND_TOO_SMALL", message).remedy(
            "give land that lies on the map; in a picture, land is light and sea is dark",
        ));
    }
    if !covers.contains(&Cover::Sea) {
        return Err(Diagnostic::error("WORLD_NO_SEA", "the world is all land")
            .remedy("leave some sea; in a picture, land is light and sea is dark"));
    }
    Ok(())
}

/// Fills a pixel wherever coasts alone would make four provinces meet. That is where land touches
/// land only at a corner, or where a coast crosses the seam horizontally. Returns whether it filled
/// any.
fn close_corners(dry: &mut Mask) -> bool {
    let Size { width, height } = dry.size();
    let mut is_changed = false;
    for y in 0..height - 1 {
        let edges: Vec<_> = dry.spans(y).flat_map(|(from, to)| [from, to]).collect();
        for x in edges.into_iter().filter(|&x| 0 < x && x < width) {
            let left = dry.get(x - 1, y);
            if dry.get(x, y) != left && dry.get(x - 1, y + 1) != left && dry.get(x, y + 1) == left {
                dry.set(x - u32::from(!left), y, true);
                is_changed = true;
            }
        }
        if [0, width - 1].into_iter().all(|x| dry.get(x, y) != dry.get(x, y + 1)) {
            [y, y + 1].into_iter().for_each(|y| dry.set(width - 1, y, true));
            is_changed = true;
        }
    }
    is_changed
}
