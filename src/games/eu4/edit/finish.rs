//! Checks the edits against the map that they began from, and says and shows what differs.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Editor, Log};
use crate::diagnostic::Result;
use crate::games::eu4::inspect::{adjacencies, ground};
use crate::games::eu4::{Level, Map, check};
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::picture::{Group, Half, Patch, compare};
use crate::games::paradox::edit::{ChangedIds, Plan, codes, regressions};

impl Editor<'_> {
    /// Warns of each new ID that was allocated, since a replay could allocate another.
    pub fn finish_submod(self, before: &Map, scale: Option<u32>) -> Result<Plan> {
        let loose = self.log.created.iter().filter(|created| !created.1);
        let warnings: Vec<_> =
            loose.map(|created| codes::not_pinned("province", created.0, "")).collect();
        let mut plan = self.finish(before, scale)?;
        plan.findings.extend(warnings);
        Ok(plan)
    }

    /// The plan that leads from `before`, the map as it was loaded, to the edited one. It has an
    /// error if the map would have one that it had not. `scale` asks for a picture.
    pub(super) fn finish(mut self, before: &Map, scale: Option<u32>) -> Result<Plan> {
        let old = match self.log.revealed.take() {
            Some(findings) => findings,
            None => check::check(before, &self.files.original()?, false)?.findings,
        };
        let (new, after, log) = (self.check()?, &*self.map, &self.log);
        let mut plan = Plan {
            changes: self.files.changes()?,
            findings: regressions(&old, &new, log.has_renumbered),
            meaning: log.meaning.clone(),
            ..Plan::default()
        };
        plan.findings.extend(log.warnings.clone());
        plan.judge(&old, &new);

        let comparison = Comparison { before, after, log };
        let ids = comparison.ids();
        let changed = ids.changed().chain(ids.swapped()).collect();
        let area = plan.tell_area([before, after], &changed, |map, at| map.provinces[at].color);
        plan.fields.insert("changedIds".into(), json!({ "provinces": ids }));
        plan.fields.insert("counts".into(), json!(after.counts()));
        if let Some(scale) = scale.filter(|_| area.is_some()) {
            let [old, new] = comparison.halves(&changed);
            plan.picture = new.map(|new| compare(old, new, area, scale)).transpose()?;
        }
        Ok(plan)
    }
}

/// The two maps, and the way from one to the other.
struct Comparison<'a> {
    before: &'a Map,
    after: &'a Map,
    log: &'a Log,
}

/// The levels at which a rewrite can move a province.
const LEVELS: [Level; 3] = [Level::Area, Level::Region, Level::Continent];

impl Comparison<'_> {
    /// The old ID of a province of the new map; none if it is new.
    fn origin(&self, id: u32) -> Option<u32> {
        self.log.moves.origin(id).filter(|&old| self.before.provinces.find(old).is_some())
    }

    fn is_regrouped(&self, level: Level, old: u32, new: u32) -> bool {
        self.before.group_of(level, old) != self.after.group_of(level, new)
    }

    fn is_reshaped(&self, old: u32, new: u32) -> bool {
        let form = |map: &Map, id| map.shape_of(id).map(|shape| (shape.pixels, shape.center));
        form(self.before, old) != form(self.after, new)
    }

    /// Whether a province differs in more than its own and others' IDs.
    fn is_modified(&self, old: u32, new: u32) -> bool {
        let (before, after) = (self.before, self.after);
        let links = |map: &Map, id| {
            map.links.iter().filter(|link| link.from == id || link.to == id).count()
        };
        let points = |map: &Map, id| map.positions.find(id).map(|position| position.points);
        self.is_reshaped(old, new)
            || LEVELS.iter().any(|&level| self.is_regrouped(level, old, new))
            || before.name(old) != after.name(new)
            || links(before, old) != links(after, new)
            || points(before, old) != points(after, new)
    }

    fn ids(&self) -> ChangedIds {
        let [before, after] = [self.before, self.after]
            .map(|map| map.provinces.iter().map(|province| province.id).collect());
        ChangedIds::between(before, after, |id| self.origin(id), |a, b| self.is_modified(a, b))
    }

    /// Both maps, coloured by the finest groups that changed, or by province where shapes did.
    fn halves(&self, changed: &BTreeSet<u32>) -> [Option<Half<'_>>; 2] {
        let pairs = || changed.iter().filter_map(|&id| Some((self.origin(id)?, id)));
        let is_repainted = pairs().any(|(old, new)| self.is_reshaped(old, new));
        let level = (LEVELS.into_iter())
            .find(|&level| pairs().any(|(old, new)| self.is_regrouped(level, old, new)))
            .filter(|_| !is_repainted);
        let kept: BTreeSet<_> = (self.after.provinces.iter())
            .filter(|province| !changed.contains(&province.id))
            .filter_map(|province| self.origin(province.id))
            .collect();
        let old_keys = level.map(|level| self.before.group_names(level)).unwrap_or_default();
        let patch = |map: &Map, id: u32, origin: Option<u32>, is_changed: bool| {
            let (group, name) = match level.map(|level| map.group_of(level, id)) {
                None => (origin.map_or(Group::New(id), Group::Old), id.to_string()),
                Some(None) => (Group::None, String::new()),
                Some(Some(key)) => {
                    let old = old_keys.iter().position(|&old| old == key);
                    let new = Group::New(key.bytes().map(u32::from).sum());
                    (
                        old.map_or(new, |at| Group::Old(at as u32)),
                        map.names.name(key).unwrap_or(key).to_owned(),
                    )
                }
            };
            let is_land = !map.kind(id)?.is_water();
            (is_land || is_changed).then_some(Patch { is_land, group, is_changed, name })
        };
        [
            half(self.before, |id| patch(self.before, id, Some(id), !kept.contains(&id))),
            half(self.after, |id| patch(self.after, id, self.origin(id), changed.contains(&id))),
        ]
    }
}

fn half(map: &Map, patch: impl Fn(u32) -> Option<Patch>) -> Option<Half<'_>> {
    let cells = &map.geometry.as_ref()?.labels;
    let patches = map.provinces.iter().map(|province| patch(province.id));
    Some(Half {
        cells,
        ground: ground(map),
        patches: [None].into_iter().chain(patches).collect(),
        overlays: vec![adjacencies(map, cells.size().height)],
    })
}
