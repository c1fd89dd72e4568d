//! Bulk edits, read from a spreadsheet or a picture.

mod provinces;
mod sheet;
mod states;

pub(super) use provinces::RepaintProvinces;
pub(super) use sheet::ImportStates;
pub(super) use states::RepaintStates;

use super::draft::geometry;
use super::{Draft, codes};
use crate::diagnostic::Result;
use crate::games::hoi4::model::Map;
use crate::raster::{Image, Labels};

/// The label of a transparent pixel, which leaves the map unchanged.
const CLEAR: u32 = 0;
/// This bit is set in the label of every opaque pixel. The low three bytes are its colour.
const OPAQUE: u32 = 1 << 24;

fn label([red, green, blue]: [u8; 3]) -> u32 {
    OPAQUE | u32::from_be_bytes([0, red, green, blue])
}

fn color(label: u32) -> [u8; 3] {
    let [_, red, green, blue] = label.to_be_bytes();
    [red, green, blue]
}

/// Splits a picture into runs that each lie in one province. A run is its row, start, end, province
/// ID (or 0) and label.
fn compare(draft: &Draft, map: &Map, file: &str) -> Result<Vec<[u32; 5]>> {
    let (old, name) = (&geometry(map)?.labels, draft.files.inputs.label(file));
    let bytes = draft.files.inputs.require(file)?;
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
            let id =
                (provinces[i].label as usize).checked_sub(1).map_or(0, |at| map.provinces[at].id);
            runs.push([y, start, end, id, colors[j].label]);
        }
    }
    Ok(runs)
}

/// Returns a spreadsheet and a picture of the current states, for the user to edit.
pub(crate) fn templates(map: &Map) -> Vec<(&'static str, Vec<u8>)> {
    [("states.csv", sheet::template(map))]
        .into_iter()
        .chain(states::template(map).map(|png| ("states.png", png)))
        .collect()
}
