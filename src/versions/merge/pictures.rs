//! Merges pictures pixel by pixel.

use super::{BASE, Merger, OURS, THEIRS, pick};
use crate::diagnostic::codes;
use crate::raster::Image;
use crate::raster::bmp::Bmp;
use crate::versions::area::Area;
use crate::view::navigator::grouped;

/// Contested pixels that are further apart than this are separate conflicts.
const NEARNESS: u32 = 32;
/// How many conflicts one picture reports. The last one takes all further pixels.
const MAX_CONFLICTS: usize = 20;
/// Compressed textures are merged in units of this many bytes, which hold whole blocks of pixels.
const TEXTURE_UNIT: usize = 16;

/// The pixels that both sides painted differently, in groups.
#[derive(Default)]
pub(crate) struct Contested(Vec<((u32, u32), u64, Area)>);

impl Contested {
    pub fn add(&mut self, x: u32, y: u32) {
        let (left, top) = (x.saturating_sub(NEARNESS), y.saturating_sub(NEARNESS));
        let around = Area { x: left, y: top, width: 2 * NEARNESS, height: 2 * NEARNESS };
        let pixel = Area { x, y, width: 1, height: 1 };
        let near = self.0.iter().rposition(|group| group.2.meets(around));
        match near.or((self.0.len() == MAX_CONFLICTS).then_some(MAX_CONFLICTS - 1)) {
            Some(at) => {
                self.0[at].1 += 1;
                self.0[at].2 = self.0[at].2.union(pixel);
            }
            None => self.0.push(((x, y), 1, pixel)),
        }
    }

    /// Records a conflict for each group. `detail` says more about its first pixel.
    pub fn report(self, merger: &mut Merger, detail: &dyn Fn(u32, u32) -> String) {
        for ((x, y), count, Area { x: left, y: top, width, height }) in self.0 {
            let (right, bottom) = (left + width - 1, top + height - 1);
            let message = format!(
                "both sides repainted the same pixels: {}, from {left},{top} to {right},{bottom}{}",
                grouped(count),
                detail(x, y)
            );
            merger.conflicts.push(codes::MERGE_CONFLICT.say(message).at_pixel(x, y));
        }
    }
}

/// Merges one row into `merged`, which starts as ours. `contest` gets each contested unit's number.
fn merge_row(
    rows: [&[u8]; 3],
    unit: usize,
    preferred: usize,
    merged: &mut [u8],
    contest: &mut dyn FnMut(u32),
) {
    if rows[THEIRS] == rows[BASE] {
        return;
    }
    for (number, part) in merged.chunks_mut(unit).enumerate() {
        let parts = rows.map(|row| &row[number * unit..][..part.len()]);
        part.copy_from_slice(pick(parts).unwrap_or_else(|| {
            contest(number as u32);
            parts[preferred]
        }));
    }
}

fn bitmaps(merger: &mut Merger, versions: [&[u8]; 3]) -> Option<Vec<u8>> {
    let [base, ours, theirs] = versions.map(|bytes| Bmp::parse(bytes.to_vec()).ok());
    let all = [base?, ours?, theirs?];
    let form = |bitmap: &Bmp| (bitmap.size(), bitmap.header().bits, bitmap.palette());
    let (unit, mut contested) = (usize::from(all[OURS].header().bits / 8), Contested::default());
    if unit == 0 || all.iter().any(|bitmap| form(bitmap) != form(&all[BASE])) {
        return Some(
            merger.refuse(
                "its size, its depth or its palette is not the same in all three",
                versions,
            ),
        );
    }
    let mut merged = all[OURS].clone();
    for y in 0..merged.size().height {
        let rows = all.each_ref().map(|bitmap| bitmap.row(y));
        merge_row(rows, unit, merger.preferred, merged.row_mut(y), &mut |x| contested.add(x, y));
    }
    contested.report(merger, &|_, _| String::new());
    Some(merged.into_bytes())
}

fn pngs(merger: &mut Merger, versions: [&[u8]; 3]) -> Option<Vec<u8>> {
    const BIT_DEPTH: usize = 24;
    if versions.iter().any(|bytes| bytes.get(BIT_DEPTH).is_none_or(|&bits| bits > 8)) {
        return None;
    }
    let [base, ours, theirs] = versions.map(|bytes| Image::decode(bytes).ok());
    let all = [base?, ours?, theirs?];
    let (size, preferred, mut contested) =
        (all[BASE].size(), merger.preferred, Contested::default());
    if all.iter().any(|image| image.size() != size) {
        return Some(merger.refuse("its size is not the same in all three", versions));
    }
    let channels =
        all.iter().map(Image::channels).map(|count| if count % 2 == 0 { 4 } else { 3 }).max()?;
    let mut data = Vec::with_capacity(size.pixels() * channels);
    for y in 0..size.height {
        for x in 0..size.width {
            let colors = all.each_ref().map(|image| image.get(x, y).0);
            let color = pick(colors).unwrap_or_else(|| {
                contested.add(x, y);
                colors[preferred]
            });
            data.extend(&color[..channels]);
        }
    }
    contested.report(merger, &|_, _| String::new());
    Some(Image::from_raw(size, channels as u8, data).ok()?.to_png())
}

fn textures(merger: &mut Merger, versions: [&[u8]; 3]) -> Option<Vec<u8>> {
    let start = if versions[BASE].get(84..88)? == b"DX10" { 148 } else { 128 };
    let form = |bytes: &'_ [u8]| (bytes.len(), bytes.get(..start).map(<[u8]>::to_vec));
    if versions.iter().any(|bytes| bytes.len() < start || form(bytes) != form(versions[BASE])) {
        return None;
    }
    let (mut merged, mut contested) = (versions[OURS].to_vec(), 0);
    let data = versions.map(|bytes| &bytes[start..]);
    merge_row(data, TEXTURE_UNIT, merger.preferred, &mut merged[start..], &mut |_| contested += 1);
    if contested > 0 {
        merger.conflict(
            format!("both sides repainted the same blocks of this texture: {contested}"),
            "",
        );
    }
    Some(merged)
}

/// Merges a BMP, PNG or DDS file. Returns `None` for any other file.
pub(super) fn merge(merger: &mut Merger, versions: [&[u8]; 3]) -> Option<Vec<u8>> {
    let all_start = |start: &[u8]| versions.iter().all(|bytes| bytes.starts_with(start));
    match () {
        _ if all_start(b"BM") => bitmaps(merger, versions),
        _ if all_start(b"\x89PNG") => pngs(merger, versions),
        _ if all_start(b"DDS ") => textures(merger, versions),
        _ => None,
    }
}
