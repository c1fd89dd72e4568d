//! What differs between the map before a rewrite and the one after, as the report gives it.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::json;

use super::codes::REWRITE_BLOCKED;
use super::{Area, Plan};
use crate::diagnostic::Diagnostic;
use crate::games::paradox::check::Checked;

/// What became of the IDs of one kind of record. Only `removed` and `from` are old IDs.
#[derive(Default, Serialize)]
pub(crate) struct ChangedIds {
    pub created: Vec<u32>,
    pub removed: Vec<u32>,
    pub modified: Vec<u32>,
    pub moved: Vec<Moved>,
}

#[derive(Serialize)]
pub(crate) struct Moved {
    from: u32,
    to: u32,
}

impl ChangedIds {
    /// `origin` gives the old ID of a record that is not new. `is_modified` takes that and its new one.
    pub fn between(
        mut before: BTreeSet<u32>,
        after: BTreeSet<u32>,
        origin: impl Fn(u32) -> Option<u32>,
        is_modified: impl Fn(u32, u32) -> bool,
    ) -> Self {
        let mut ids = Self::default();
        for to in after {
            let Some(from) = origin(to) else {
                ids.created.push(to);
                continue;
            };
            before.remove(&from);
            ids.moved.extend((from != to).then_some(Moved { from, to }));
            ids.modified.extend(is_modified(from, to).then_some(to));
        }
        Self { removed: before.into_iter().collect(), ..ids }
    }

    /// The records that are new or modified.
    pub fn changed(&self) -> impl Iterator<Item = u32> {
        self.created.iter().chain(&self.modified).copied()
    }

    /// The records that have other IDs on purpose. Those that only closed a gap may be the whole map.
    pub fn swapped(&self) -> impl Iterator<Item = u32> {
        self.moved.iter().map(|moved| moved.to).filter(|_| self.removed.is_empty())
    }
}

/// How many pixels have another colour, and the box around them.
fn repainted<M: Checked>(
    [before, after]: [&M; 2],
    color: fn(&M, usize) -> [u8; 3],
) -> Option<(u64, Option<Area>)> {
    let color = |map, label: u32| (label as usize).checked_sub(1).map(|at| color(map, at));
    let differs = (before.geometry()?.labels)
        .combine(&after.geometry()?.labels, |a, b| (color(before, a) != color(after, b)).into())
        .ok()?;
    let spans = differs.all_spans().filter(|span| span.3 != 0);
    Some((
        spans.clone().map(|span| u64::from(span.2 - span.1)).sum(),
        Area::around(spans.flat_map(|(y, start, end, _)| [(start, y), (end - 1, y)])),
    ))
}

impl Plan {
    /// Tells where the changed provinces lie, and gives that box. `color` is that of a map's nth shape.
    pub fn tell_area<M: Checked>(
        &mut self,
        maps @ [_, after]: [&M; 2],
        provinces: &BTreeSet<u32>,
        color: fn(&M, usize) -> [u8; 3],
    ) -> Option<Area> {
        let area = Area::of_provinces(after, provinces.iter().copied());
        let (pixels, repainted) = repainted(maps, color).unwrap_or_default();
        self.fields.insert(
            "changedArea".into(),
            json!({ "bounds": area, "repaintedPixels": pixels, "repaintedBounds": repainted }),
        );
        area
    }

    /// Tells how many errors the checks found, and refuses the plan if its own findings have any.
    pub fn judge(&mut self, old: &[Diagnostic], new: &[Diagnostic]) {
        let [added, before, after] = [&self.findings[..], old, new]
            .map(|findings| findings.iter().filter(|finding| finding.is_error()).count());
        if added > 0 {
            self.findings
                .push(REWRITE_BLOCKED.say(format!("errors that the mod would gain: {added}")));
        } else if before + after > 0 {
            self.meaning.push(format!("Errors in the map: {before} before, {after} after."));
        }
        self.fields.insert("errors".into(), json!({ "before": before, "after": after }));
    }
}
