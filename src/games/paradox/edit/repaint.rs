//! Compares a repainted picture with the province bitmap.

use std::collections::{BTreeMap, BTreeSet};

use super::bitmap::MAX_SPECK;
use super::surgery::geometry;
use super::{Editable, MapDraft, codes};
use crate::diagnostic::Result;
use crate::games::paradox::geometry::Pixel;
use crate::raster::{Image, Labels};

/// The label of a transparent pixel, which leaves the map unchanged.
pub(crate) const CLEAR: u32 = 0;
/// This bit is set in the label of every opaque pixel. The low three bytes are its colour.
const OPAQUE: u32 = 1 << 24;

pub(crate) fn label([red, green, blue]: [u8; 3]) -> u32 {
    OPAQUE | u32::from_be_bytes([0, red, green, blue])
}

pub(crate) fn color(label: u32) -> [u8; 3] {
    let [_, red, green, blue] = label.to_be_bytes();
    [red, green, blue]
}

/// A province for a colour that only the picture has.
pub(crate) struct NewProvince {
    pub id: u32,
    pub color: [u8; 3],
    /// The province that it covers most.
    pub source: u32,
    /// How many pixels it takes from that province.
    pub taken: u64,
}

/// What a picture changes about the provinces.
pub(crate) struct Repainting {
    /// The pixels that each province gains.
    pub gains: BTreeMap<u32, Vec<Pixel>>,
    pub new: Vec<NewProvince>,
    /// For each province that is painted over, the one that takes most of it.
    pub heirs: BTreeMap<u32, u32>,
    /// The provinces that gain or lose pixels.
    pub changed: BTreeSet<u32>,
    colors: BTreeMap<u32, [u8; 3]>,
}

impl Repainting {
    /// Each pixel that changes, with its new colour.
    pub fn pixels(&self) -> Vec<(Pixel, [u8; 3])> {
        let mut painted = Vec::new();
        for (id, pixels) in &self.gains {
            let color = self.colors[id];
            painted.extend(pixels.iter().map(|&pixel| (pixel, color)));
        }
        painted
    }

    /// The sentence for the report.
    pub fn summary(&self) -> String {
        let (all, new) = (self.changed.len(), self.new.len());
        format!("{all} provinces are repainted, of which {new} are new.")
    }
}

/// The key with the most pixels.
fn most(pixels: &BTreeMap<u32, u64>) -> u32 {
    pixels.iter().rev().max_by_key(|part| part.1).map_or(0, |part| *part.0)
}

impl<G: Editable> MapDraft<'_, G> {
    /// Splits a picture into runs that each lie in one province. A run is its row, start, end,
    /// province ID (or 0) and label.
    pub fn picture_runs(&self, file: &str) -> Result<Vec<[u32; 5]>> {
        let (old, name) = (&geometry(&*self.map)?.labels, self.files.inputs.label(file));
        let bytes = self.files.inputs.require(file)?;
        let picture = crate::raster::refuse_lossy(&bytes)
            .and_then(|()| Image::decode(&bytes))
            .map_err(|error| error.in_file(&name))?;
        if picture.size() != old.size() {
            return Err(codes::PICTURE_INVALID
                .say(format!("the picture is {}, and the map {}", picture.size(), old.size()))
                .in_file(name));
        }
        picture.refuse_noise().map_err(|error| error.in_file(&name))?;
        let new = Labels::from_fn(old.size(), |x, y| {
            let [red, green, blue, alpha] = picture.get(x, y).0;
            if alpha < 128 { CLEAR } else { label([red, green, blue]) }
        });
        let mut runs = Vec::new();
        for y in 0..old.size().height {
            let (provinces, colors) = (old.row(y), new.row(y));
            for (start, end, i, j) in crate::raster::overlaps(provinces, colors) {
                let shape = (provinces[i].label as usize).checked_sub(1);
                let id = shape.map_or(0, |at| self.map.painted(at).id);
                runs.push([y, start, end, id, colors[j].label]);
            }
        }
        Ok(runs)
    }

    /// Works out what a repainted copy of the province bitmap changes. `first_id` is asked for the
    /// ID of the first new province, if there is one. `intended` is as in
    /// [`Self::guard_painted_over`].
    pub fn read_repainting(
        &mut self,
        file: &str,
        intended: Option<&[u32]>,
        first_id: &dyn Fn(&mut Self) -> Result<u32>,
    ) -> Result<Repainting> {
        let (map, name) = (self.map()?, self.files.inputs.label(file));
        let (shapes, mut ids) = (geometry(&*map)?, BTreeMap::new());
        // Of several rows with one colour, the one that has the pixels wins.
        for needs_pixels in [true, false] {
            for (at, shape) in shapes.shapes.iter().enumerate() {
                if shape.pixels > 0 || !needs_pixels {
                    ids.entry(label(map.painted(at).color)).or_insert(map.painted(at).id);
                }
            }
        }
        let mut runs = self.picture_runs(file)?;
        runs.retain(|&[.., id, paint]| paint != CLEAR && ids.get(&paint) != Some(&id));
        let (mut sources, mut fresh) = (BTreeMap::<u32, BTreeMap<u32, u64>>::new(), Vec::new());
        for &[y, start, end, id, paint] in &runs {
            if !sources.contains_key(&paint) && ids.get(&paint).is_none_or(|&id| id == 0) {
                fresh.push((paint, start, y));
            }
            *sources.entry(paint).or_default().entry(id).or_default() += u64::from(end - start);
        }
        let first = if fresh.is_empty() { 0 } else { first_id(self)? };
        let mut new = Vec::new();
        for (id, (paint, x, y)) in (first..).zip(fresh) {
            let (pixels, [r, g, b]) = (sources[&paint].values().sum::<u64>(), color(paint));
            // If the bitmap had no province here, use the nearest one to the left.
            let left = (1..=x).filter_map(|step| shapes.shape_at((x - step, y)));
            let mut candidates =
                [most(&sources[&paint])].into_iter().chain(left.map(|at| map.painted(at).id));
            let cause = match candidates.find(|&id| id != 0) {
                _ if [r, g, b] == [0; 3] || ids.contains_key(&paint) => {
                    "stands for no province".to_owned()
                }
                _ if pixels <= MAX_SPECK => format!("is new, but has only {pixels} pixels"),
                None => "lies in no province whose definition it could take".to_owned(),
                Some(source) => {
                    let taken = sources[&paint].get(&source).copied().unwrap_or(0);
                    new.push(NewProvince { id, color: [r, g, b], source, taken });
                    ids.insert(paint, id);
                    continue;
                }
            };
            let error = codes::PICTURE_INVALID.say(format!("the colour {r},{g},{b} {cause}"));
            return Err(error.in_file(&name).at_pixel(x, y));
        }
        let (mut gains, mut colors) = (BTreeMap::<u32, Vec<Pixel>>::new(), BTreeMap::new());
        let mut takers = BTreeMap::<u32, BTreeMap<u32, u64>>::new();
        for &[y, start, end, source, paint] in &runs {
            let id = ids[&paint];
            gains.entry(id).or_default().extend((start..end).map(|x| (x, y)));
            colors.insert(id, color(paint));
            *takers.entry(source).or_default().entry(id).or_default() += u64::from(end - start);
        }
        takers.remove(&0);
        let mut heirs = BTreeMap::new();
        for (&id, parts) in takers.iter().filter(|pair| !gains.contains_key(pair.0)) {
            if map.shape_of(id).is_some_and(|shape| shape.pixels == parts.values().sum::<u64>()) {
                heirs.insert(id, most(parts));
            }
        }
        self.guard_painted_over(&name, &heirs, intended)?;
        let changed = takers.keys().chain(gains.keys()).copied().collect();
        Ok(Repainting { gains, new, heirs, changed, colors })
    }
}
