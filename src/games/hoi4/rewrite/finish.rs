//! Checks a draft against the map that it came from, and says what differs.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use super::draft::Log;
use super::policies::ReadOnly;
use super::renumber::ids_of;
use super::{Draft, codes, picture};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::check::check;
use crate::games::hoi4::codes::{BMP_INVALID, PROVINCES_BPP_INVALID, STATE_ID_GAP};
use crate::games::hoi4::model::{Entity, Map};
use crate::games::paradox::edit::codes::not_pinned;
use crate::games::paradox::edit::{ChangedIds, Plan, regressions};

/// The two maps, and the way from one to the other.
pub(super) struct Comparison<'a> {
    pub before: &'a Map,
    pub after: &'a Map,
    pub log: &'a Log,
}

impl Comparison<'_> {
    /// The old ID of a record of the new map; none if it is new.
    pub fn origin(&self, entity: Entity, id: u32) -> Option<u32> {
        self.log.origin(entity, id).filter(|&old| self.before.has(entity, old))
    }

    /// Whether a record differs in more than its own and others' IDs.
    fn is_modified(&self, entity: Entity, old: u32, new: u32) -> bool {
        let (before, after) = (self.before, self.after);
        if let Some((was, is)) = before.group(entity, old).zip(after.group(entity, new)) {
            let members: BTreeSet<_> =
                is.members().map(|id| self.log.origin(Entity::Province, id)).collect();
            return members != was.members().map(Some).collect()
                || entity == Entity::State && self.log.edited.contains(&old);
        }
        let [was, is] = [(before, old), (after, new)].map(|(map, id)| {
            let row = map
                .province(id)
                .map(|own| (own.color, own.kind, own.coastal, &own.terrain, own.continent));
            (row, map.shape(id).map(|shape| (shape.pixels, shape.center)))
        });
        let (was_in, is_in) = (before.membership(old), after.membership(new));
        let has_moved = |entity, was: Option<u32>, is: Option<u32>| {
            was.map(Some) != is.map(|id| self.origin(entity, id))
        };
        was != is
            || has_moved(Entity::State, was_in.state, is_in.state)
            || has_moved(Entity::StrategicRegion, was_in.region, is_in.region)
            || self.log.touched.contains(&old)
    }

    fn ids(&self, entity: Entity) -> ChangedIds {
        let [before, after] = [self.before, self.after].map(|map| ids_of(map, entity));
        let origin = |id| self.origin(entity, id);
        ChangedIds::between(before, after, origin, |old, new| self.is_modified(entity, old, new))
    }

    /// Adds the changed IDs and area to a plan, and with a scale the picture.
    fn describe(&self, plan: &mut Plan, scale: Option<u32>) -> Result<()> {
        let all = [Entity::Province, Entity::State, Entity::StrategicRegion]
            .map(|entity| (entity, self.ids(entity)));
        let mut provinces = BTreeSet::new();
        for (entity, ids) in &all {
            let (changed, swapped) = (ids.changed(), ids.swapped());
            match entity {
                Entity::Province => provinces.extend(changed.chain(swapped)),
                Entity::State => provinces.extend(
                    changed
                        .chain(swapped)
                        .filter_map(|id| self.after.group(*entity, id))
                        .flat_map(|group| group.members()),
                ),
                Entity::StrategicRegion => provinces.extend(
                    swapped
                        .filter_map(|id| self.after.group(*entity, id))
                        .flat_map(|group| group.members()),
                ),
            }
            if !ids.moved.is_empty() {
                plan.findings.push(codes::IDS_MOVED.say(format!(
                    "{} IDs that moved: {}",
                    entity.name(),
                    ids.moved.len()
                )));
            }
        }
        let maps = [self.before, self.after];
        let area = plan.tell_area(maps, &provinces, |map, at| map.provinces[at].color);
        let ids: BTreeMap<_, _> =
            ["provinces", "states", "regions"].into_iter().zip(all.map(|own| own.1)).collect();
        plan.fields.insert("changedIds".into(), json!(ids));
        plan.fields.insert("counts".into(), json!(self.after.counts()));
        if let Some(scale) = scale.filter(|_| !plan.changes.is_empty()) {
            plan.picture = picture::draw(self, &provinces, area, scale)?;
        }
        Ok(())
    }
}

/// A gap in the state IDs that the rewrite would add. `cause` is why it could not be closed.
fn new_gap(finding: Diagnostic, cause: Option<&str>, log: &Log) -> Diagnostic {
    let message = match cause {
        Some(cause) => format!("{}: {cause}", finding.message),
        None => finding.message.clone(),
    };
    let left = codes::STATE_ID_GAP_LEFT.say(message);
    if log.tolerates_gap {
        Diagnostic { file: finding.file, line: finding.line, ..left }
    } else {
        Diagnostic { message: left.message, remedy: left.remedy, ..finding }
    }
}

impl Draft<'_> {
    /// Moves the last states into the IDs that merges freed, where that is safe. Gives why not.
    fn close_vacated(&mut self) -> Result<Option<String>> {
        let vacated = self.log.vacated.clone();
        let gaps: BTreeSet<_> =
            vacated.iter().filter(|gap| gap.1.is_some()).map(|gap| *gap.0).collect();
        let may_copy = vacated.values().flatten().all(|&policy| policy == ReadOnly::Override);
        let read_only = if may_copy { ReadOnly::Override } else { ReadOnly::Refuse };
        let failure = match gaps.is_empty() || !self.map()?.known.states {
            true => None,
            false => self.attempt(|draft| draft.close_gaps(Entity::State, &gaps, read_only)).err(),
        };
        for id in self.log.vacated.keys().copied().collect::<Vec<_>>() {
            if let Some(place) = self.first_mention(Entity::State, id)? {
                let message = format!("state {id} is merged away, but {place} still names it");
                self.note(
                    codes::REFERENCE_NEEDS_REVIEW
                        .say(message)
                        .remedy("add remapReferences to the merge, or use remap_map_references"),
                );
            }
        }
        Ok(failure.map(|error| error.message))
    }

    /// Warns of each new ID that was allocated, since a replay could allocate another.
    pub fn finish_submod(mut self, before: &Map, scale: Option<u32>) -> Result<Plan> {
        for &(entity, id, _) in self.log.created.iter().filter(|created| !created.2) {
            self.log.notes.push(not_pinned(entity.name(), id, "; a repainting takes `first_id`"));
        }
        self.finish(before, scale)
    }

    /// The plan that leads from `before`, the map as it was loaded, to this draft. It has an error
    /// if the map would have one that it had not. `scale` asks for a picture.
    pub fn finish(mut self, before: &Map, scale: Option<u32>) -> Result<Plan> {
        let gap_cause = self.close_vacated()?;
        let Self { files, log, .. } = &self;
        let (changes, checked) = rayon::join(
            || files.changes(),
            || {
                files.with_layers(|layers| {
                    let after = Map::load(layers)?;
                    let (old, new) = rayon::join(
                        || check(before, &files.original()?, false),
                        || check(&after, layers, false),
                    );
                    Ok((old?.findings, new?.findings, after))
                })
            },
        );
        let (changes, (old, new, after)) = (changes?, checked?);
        let mut plan = Plan {
            changes,
            findings: log.notes.clone(),
            meaning: log.meaning.clone(),
            ..Plan::default()
        };
        let is_renumbered = log.moves.values().any(|moves| !moves.moved().is_empty());
        // A bitmap that could not be read before hid its faults, which are not this rewrite's.
        let unreadable = [BMP_INVALID.code, PROVINCES_BPP_INVALID.code];
        let was_hidden = before.geometry.is_none()
            && old.iter().any(|finding| unreadable.contains(&&*finding.code));
        let is_revealed =
            |finding: &Diagnostic| was_hidden && after.geometry.is_some() && finding.is_error();
        plan.findings.extend(regressions(&old, &new, is_renumbered).into_iter().map(
            |finding| match () {
                _ if finding.code == STATE_ID_GAP.code => {
                    new_gap(finding, gap_cause.as_deref(), log)
                }
                _ if is_revealed(&finding) => {
                    Diagnostic { severity: crate::diagnostic::Severity::Warning, ..finding }
                }
                _ => finding,
            },
        ));
        plan.judge(&old, &new);
        Comparison { before, after: &after, log }.describe(&mut plan, scale)?;
        Ok(plan)
    }
}
