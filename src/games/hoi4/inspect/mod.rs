//! Answers an inspection [`Request`]: lookups, the catalog, pictures and the navigator.

mod allocate;
mod cards;
mod layers;
mod lookup;
mod overlays;
mod records;
mod request;
mod view;

pub(super) use allocate::used_colors;
pub(super) use overlays::overlay;
pub(crate) use records::Records;
pub(crate) use request::{Overlay, Request, Rgb};
pub(super) use view::ground;

use super::check::check;
use super::model::Map;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::inspect::{FORMAT, json_file};
use crate::view::navigator::Inspection;

impl Map {
    /// A hash of all that the map was read from, wherever its folders lie.
    pub fn revision(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for file in self.documents.iter() {
            for part in [&file.path, &file.text.content] {
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
            }
        }
        let rest = (&self.catalog, self.geometry.as_ref().map(|geometry| &geometry.labels));
        hasher.update(&postcard::to_stdvec(&rest).expect("the model is plain data"));
        hasher.finalize().to_hex().to_string()
    }
}

/// Inspects a map that was loaded from `layers`. `sift` sees the check's findings before they are shown.
pub(crate) fn inspect(
    map: &Map,
    layers: &Layers,
    request: &Request,
    sift: impl FnOnce(&mut Vec<Diagnostic>),
) -> Result<Inspection> {
    request.validate()?;
    let view = view::choose(map, request)?;
    let (records, revision) = rayon::join(|| Records::new(map), || map.revision());
    let mut inspection = Inspection::default();
    let size = map.geometry.as_ref().map(|geometry| geometry.size());
    inspection.tell("format", FORMAT);
    inspection.tell("revision", &revision);
    lookup::answer(&records, request, &mut inspection);
    if request.common.lookup_only {
        inspection.files.push(("lookup.json", json_file(&inspection.answer)));
    }
    inspection.tell("counts", map.counts());
    inspection.tell("size", size);
    if request.common.lookup_only {
        return Ok(inspection);
    }
    inspection.tell("startDate", map.start.map(|date| date.to_string()));
    if !request.allocation_requests.is_empty() {
        inspection
            .tell("allocations", allocate::preview(map, layers, &request.allocation_requests)?);
    }
    if !request.is_view() {
        let mut report = check(map, layers, request.common.references)?;
        sift(&mut report.findings);
        inspection.findings.splice(0..0, report.findings);
        if let Some(counts) = report.references {
            inspection.tell("scriptReferences", counts);
        }
    }
    let (catalog, drawn) = rayon::join(
        || json_file(&records.catalog(&revision)),
        || view.map(|view| view::draw(&records, request, view, &revision, &inspection.findings)),
    );
    inspection.files.push(("catalog.json", catalog));
    inspection.add(drawn.transpose()?.unwrap_or_default());
    Ok(inspection)
}
