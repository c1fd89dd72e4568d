//! Answers an inspection [`Request`]: lookups, the catalog, pictures and the navigator.

mod allocate;
mod cards;
mod catalog;
mod extent;
mod kinds;
mod layers;
mod lookup;
mod overlays;
mod politics;
mod records;
mod request;
mod view;

pub(crate) use allocate::Preview;
pub(super) use allocate::used_colors;
pub(crate) use lookup::{Hit, Match};
pub(super) use overlays::overlay;
pub(crate) use records::{ProvinceRecord, Records, RegionRecord, StateRecord};
pub(crate) use request::{Overlay, Request, Rgb};
pub(super) use view::ground;
pub(crate) use view::{backdrops, gazetteer, navigator};

use super::check::check;
use super::model::Map;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::check::Depth;
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::inspect::{FORMAT, json_file};
use crate::parallel;
use crate::view::navigator::Inspection;

impl Map {
    /// A hash of everything that the map was read from, independent of where its folders are.
    pub fn revision(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for file in self.documents.iter() {
            for part in [&file.path, &file.text.content] {
                hasher.update(&(part.len() as u64).to_le_bytes()).update(part.as_bytes());
            }
        }
        hasher.update(&postcard::to_stdvec(&self.catalog).expect("the model is plain data"));
        for Geometry { labels, .. } in self.geometry.iter() {
            let mut runs = Vec::new();
            for y in 0..labels.size().height {
                runs.extend(
                    labels
                        .row(y)
                        .iter()
                        .map(|run| (u64::from(run.label) << 32 | u64::from(run.end)).to_le_bytes()),
                );
                // Buffer the runs, because the hasher is fast only on large inputs.
                if runs.len() >= 1 << 14 || y + 1 == labels.size().height {
                    hasher.update(runs.as_flattened());
                    runs.clear();
                }
            }
        }
        hasher.finalize().to_hex().to_string()
    }
}

/// Loads as much of a map as a request needs.
pub(crate) fn load(layers: &Layers, request: &Request) -> Result<Map> {
    let wants_positions = !request.province_ids.is_empty() || !request.region_ids.is_empty();
    if request.common.lookup_only && !wants_positions {
        Map::load_without_positions(layers)
    } else {
        Map::load(layers)
    }
}

/// Inspects a map that was loaded from `layers`. `sift` sees the check's findings before they are
/// shown.
pub(crate) fn inspect(
    map: &Map,
    layers: &Layers,
    request: &Request,
    sift: impl FnOnce(&mut Vec<Diagnostic>),
) -> Result<Inspection> {
    request.validate()?;
    let view = view::choose(map, request)?;
    let dated = request.common.chosen_date()?.map(|date| map.starting_at(date));
    let shown = dated.as_ref().unwrap_or(map);
    let (records, revision) = parallel::join(|| Records::new(shown), || map.revision());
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
    let mut catalog = Vec::new();
    let drawn = rayon::in_place_scope(|scope| {
        scope.spawn(|_| catalog = records.catalog_file(&revision));
        if !request.is_view() {
            let mut report =
                check(map, layers, Depth::Map.or_references(request.common.references))?;
            sift(&mut report.findings);
            inspection.findings.splice(0..0, report.findings);
            if let Some(counts) = report.references {
                inspection.tell("scriptReferences", counts);
            }
        }
        view.map(|view| {
            view::draw(&records, layers, request, view, &revision, &inspection.findings)
        })
        .transpose()
    })?;
    inspection.files.push(("catalog.json", catalog));
    inspection.add(drawn.unwrap_or_default());
    Ok(inspection)
}
