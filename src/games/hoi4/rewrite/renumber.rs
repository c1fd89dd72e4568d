//! Changes IDs wherever the map's files write them.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::unknown;
use super::policies::ReadOnly;
use super::states::province_entries;
use super::{Draft, Operation, Topic, codes};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::hoi4::codes::{PROVINCE_ID_GAP, STATE_ID_GAP, STRATEGIC_REGION_ID_GAP};
use crate::games::hoi4::model::{Entity, Group, Map};
use crate::games::paradox::edit::codes::REPAIR_SKIPPED;
use crate::games::paradox::edit::surgery::moves_into;
use crate::games::paradox::edit::{Splices, fields};
use crate::games::paradox::{Item, Script, Span, table};
use crate::order::{IntoMap, Order};

pub(super) const SITE_FILES: [&str; 2] = ["map/airports.txt", "map/rocketsites.txt"];
pub(super) const PROVINCE_KEYS: [&str; 3] = ["VICTORY_POINTS_", "PROVINCE_", "PROV"];
const REMAP_REMEDY: &str = "add `remapReferences` to the merge: `refuse` edits the mod's scripts, \
    and `override` also copies those of the bases into the mod";

/// Maps old IDs to new IDs.
pub(super) type Ids = BTreeMap<u32, u32>;

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RenumberMapEntity", rename_all = "camelCase")]
pub(super) struct Renumber {
    entity: Entity,
    /// The ID that the record has now.
    from_id: u32,
    /// Its new ID.
    to_id: u32,
    /// What to do if the new ID is taken. Default: `swap`.
    collision: Option<Collision>,
    /// Whether localisation keys such as `STATE_12` are renamed too. Default: true.
    rename_localisation: Option<bool>,
    /// With `override`, scripts of the game and of dependencies are copied into the mod. Default:
    /// `refuse`.
    read_only_sources: Option<ReadOnly>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Collision {
    Swap,
    Reject,
}

/// The IDs in use, without province 0.
pub(super) fn ids_of(map: &Map, entity: Entity) -> BTreeSet<u32> {
    match entity {
        Entity::Province => map.real_provinces().map(|province| province.id).collect(),
        _ => map.groups(entity).map(|group| group.id).collect(),
    }
}

/// Counts the unused IDs below the highest state ID.
fn unused_state_ids(map: &Map) -> usize {
    map.states.gaps(1).map(|(gap, _)| gap.len()).sum()
}

/// Whether one record of the mod has this ID, and a base has it for another place.
fn is_contested(map: &Map, entity: Entity, id: u32) -> bool {
    if entity == Entity::Province {
        return false;
    }
    let (in_mod, in_bases): (Vec<&Group>, Vec<&Group>) = map
        .groups(entity)
        .filter(|group| group.id == id)
        .partition(|group| map.documents[group.place.file].layer == 0);
    let ([ours], [theirs]) = (&in_mod[..], &in_bases[..]) else { return false };
    // With mostly the same provinces, it is one place whose file has two names.
    let members: BTreeSet<u32> = ours.members().collect();
    let shared = theirs.members().filter(|id| members.contains(id)).count();
    2 * shared <= members.len().max(theirs.members().count())
}

impl Operation for Renumber {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (Self { entity, from_id: from, to_id: to, .. }, map) = (&self, draft.map()?);
        let (entity, from, to, name) = (*entity, *from, *to, entity.name());
        draft.require(&[Topic::Ids(entity)])?;
        let used = ids_of(&map, entity);
        let is_swap = used.contains(&to);
        if from == 0 || to == 0 {
            return Err(codes::ENTITY_ID_INVALID.say(format!("0 stands for no {name}")));
        } else if !used.contains(&from) {
            return Err(unknown(&map, entity, from, codes::ENTITY_ID_NOT_FOUND));
        } else if from == to {
            return Err(codes::ENTITY_ID_UNCHANGED.say(format!("{name} {from} has that ID")));
        } else if is_contested(&map, entity, from) {
            drop(map);
            return draft.give_way(entity, from, to, &used);
        } else if is_swap && self.collision == Some(Collision::Reject) {
            return Err(codes::ENTITY_ID_COLLISION.say(format!("there is a {name} {to}")));
        } else if !is_swap && entity != Entity::State && !(used.last() == Some(&from) && to < from)
        {
            let rule =
                if entity == Entity::Province { PROVINCE_ID_GAP } else { STRATEGIC_REGION_ID_GAP };
            return Err(rule
                .say(format!("no {name} would have the ID {from}"))
                .remedy("swap it with an ID that is in use"));
        }
        drop(map);
        if entity == Entity::State && draft.log.vacated.contains_key(&to) {
            draft.require_unnamed(&[to])?;
        }
        let ids = [(from, to)].into_iter().chain(is_swap.then_some((to, from))).into_map();
        draft.renumber(
            entity,
            &ids,
            self.rename_localisation.unwrap_or(true),
            self.read_only_sources.unwrap_or(ReadOnly::Refuse),
        )
    }
}

/// The prefix of the standard localisation keys of states or regions.
fn prefix(entity: Entity) -> &'static str {
    if entity == Entity::State { "STATE_" } else { "STRATEGICREGION_" }
}

fn renumber_word(splices: &mut Splices, word: Span, id: Option<u32>, ids: &Ids) {
    if let Some(new) = id.and_then(|id| ids.get(&id)) {
        splices.replace_word(word, new);
    }
}

impl Draft<'_> {
    /// Moves records to other IDs, all at once.
    pub(super) fn renumber(
        &mut self,
        entity: Entity,
        ids: &Ids,
        with_names: bool,
        read_only: ReadOnly,
    ) -> Result<()> {
        self.renumber_scripts(entity, ids, read_only)?;
        let keys = ids.iter().map(|(&from, &to)| (from, Some(to))).into_map();
        if entity != Entity::Province {
            self.renumber_groups(entity, ids, with_names)?;
        } else {
            self.renumber_provinces(ids)?;
            self.renumber_province_names(if with_names { keys } else { BTreeMap::new() })?;
        }
        if entity == Entity::State {
            self.log.vacated.retain(|id, _| !ids.values().any(|new| new == id));
        }
        self.moved(entity, ids);
        Ok(())
    }

    pub(super) fn renumber_province_names(
        &mut self,
        keys: BTreeMap<u32, Option<u32>>,
    ) -> Result<()> {
        let map = self.map()?;
        let has_points = |id: &u32| {
            map.state_of(*id).is_some_and(|state| state.history.victory_points.contains_key(id))
        };
        let is_unseen =
            |id: &u32| has_points(id) && map.names.all(&format!("VICTORY_POINTS_{id}")).is_empty();
        if !map.known.is_custom_world && keys.values().flatten().any(is_unseen) {
            self.note(
                codes::LOCALISATION_NOT_RENAMED
                    .say("some victory points that move have no name in the files that were seen"),
            );
        }
        self.renumber_keys(&PROVINCE_KEYS, &keys)
    }

    pub(super) fn edit_scripts(
        &mut self,
        paths: impl IntoIterator<Item = String>,
        edit: impl Fn(&Script, &mut Splices),
    ) -> Result<()> {
        for path in BTreeSet::from_iter(paths) {
            if let Some(file) = self.files.document(&path)? {
                self.files.splice(&file, |splices| {
                    edit(&file.script(&mut Vec::new()), splices);
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// Renumbers one field of each row of a table.
    pub(super) fn renumber_column(
        &mut self,
        map: &Map,
        file: Option<crate::games::paradox::FileId>,
        column: usize,
        ids: &Ids,
    ) -> Result<()> {
        self.rows(map, file, |file, splices| {
            let cells = table::rows(file).filter_map(|row| {
                fields(&file.text.content, row.place.span, ';').get(column).copied()
            });
            splices.renumber_fields(cells, |id| ids.get(&id).copied().unwrap_or(id));
        })
    }

    fn renumber_groups(&mut self, entity: Entity, ids: &Ids, with_names: bool) -> Result<()> {
        let (map, prefix) = (self.map()?, prefix(entity));
        // A key cannot be renamed to one that another record still uses.
        let is_free = |to: &u32| {
            ids.contains_key(to)
                || map.groups(entity).all(|group| group.key != format!("{prefix}{to}"))
        };
        let keyed: Ids =
            ids.iter().filter(|pair| is_free(pair.1)).map(|(&from, &to)| (from, to)).into_map();
        let number = |key: &str| {
            key.strip_prefix(prefix).and_then(table::id).filter(|id| keyed.contains_key(id))
        };
        let named = map.groups(entity).filter(|group| number(&group.key).is_some());
        let unseen = named.clone().find(|group| {
            with_names && !map.known.is_custom_world && map.names.all(&group.key).is_empty()
        });
        if let Some(Group { key, .. }) = unseen {
            self.note(codes::LOCALISATION_NOT_RENAMED.say(format!(
                "`{key}` has no text here, so each record keeps its key and its name"
            )));
        }
        let with_names = with_names && unseen.is_none();
        let changed = map.groups(entity).filter(|group| ids.contains_key(&group.id)).chain(named);
        let places: BTreeSet<_> = changed.clone().map(|group| group.id_place).collect();
        for file in changed.map(|group| group.place.file).collect::<BTreeSet<_>>() {
            self.edit_scripts([map.documents[file].path.clone()], |script, splices| {
                for item in script.root().descendants() {
                    if item.is("id")
                        && places
                            .iter()
                            .any(|place| place.file == file && place.span == item.span())
                    {
                        renumber_word(splices, item.value_span(), item.id(), ids);
                    } else if let Some(old) =
                        item.text().and_then(number).filter(|_| with_names && item.is("name"))
                    {
                        splices.set(item, format!("{prefix}{}", ids[&old]));
                    }
                }
            })?;
        }
        if entity == Entity::State {
            self.renumber_column(&map, map.files.buildings, 0, ids)?;
            self.edit_scripts(SITE_FILES.map(str::to_owned), |script, splices| {
                script.root().items().for_each(|row| {
                    renumber_word(splices, row.key_span(), table::id(row.key()), ids)
                });
            })?;
        } else {
            self.renumber_column(&map, map.files.weather, 0, ids)?;
        }
        if with_names {
            // Remove the name that a merged state left under the freed ID.
            let freed = keyed
                .values()
                .filter(|id| entity == Entity::State && self.log.vacated.contains_key(id));
            let keys = freed
                .map(|&id| (id, None))
                .chain(keyed.iter().map(|(&from, &to)| (from, Some(to))))
                .into_map();
            self.renumber_keys(&[prefix], &keys)?;
        }
        Ok(())
    }

    /// Renumbers the definitions, which stay in order of ID, and everything that names a province.
    pub(super) fn renumber_provinces(&mut self, ids: &Ids) -> Result<()> {
        let map = self.map()?;
        if let Some((_, again)) = map.provinces.repeats().next() {
            let error = codes::PROVINCE_ID_RENUMBER_AMBIGUOUS
                .say(format!("province {} is defined twice", again.id));
            return Err(map.documents.at(again.place, error));
        }
        self.rows(&map, map.files.definitions, |file, splices| {
            let text = &file.text.content;
            let mut rows: Vec<_> = map
                .provinces
                .iter()
                .map(|row| (ids.get(&row.id).copied().unwrap_or(row.id), row))
                .collect();
            rows.order_by_key(|row| row.0);
            for (slot, (id, row)) in map
                .provinces
                .iter()
                .zip(rows)
                .filter(|(slot, row)| (slot.id, slot.id) != (row.0, row.1.id))
            {
                let rest =
                    fields(text, row.place.span, ';')[0].range().end..row.place.span.range().end;
                splices.replace(slot.place.span, format!("{id}{}", &text[rest]));
            }
        })?;
        let groups = map.groups(Entity::State).chain(map.groups(Entity::StrategicRegion));
        let holders = groups.filter(|group| {
            let text = &map.documents[group.place.file].text.content;
            text.split(|c: char| !c.is_ascii_digit())
                .any(|word| word.parse().is_ok_and(|id| ids.contains_key(&id)))
        });
        self.edit_scripts(
            holders.map(|group| map.documents[group.place.file].path.clone()),
            |script, splices| {
                let lists = script.root().descendants().filter(|item| item.is("provinces"));
                lists
                    .flat_map(Item::values)
                    .for_each(|item| renumber_word(splices, item.value_span(), item.id(), ids));
                // `renumber_scripts` changes the effects.
                let entries = province_entries(script.root()).into_iter();
                for entry in entries.filter(|entry| !entry.item.is("set_province_controller")) {
                    renumber_word(splices, entry.word, Some(entry.province), ids);
                }
            },
        )?;
        self.renumber_column(&map, map.files.units, 0, ids)?;
        self.renumber_column(&map, map.files.buildings, 6, ids)?;
        self.redirect_links(&map, ids)
    }

    /// Renumbers the provinces of links and launch sites, and removes any duplicates that result.
    pub(super) fn redirect_links(&mut self, map: &Map, ids: &Ids) -> Result<()> {
        let change = |id: u32| ids.get(&id).copied().unwrap_or(id);
        self.rows(map, map.files.adjacencies, |file, splices| {
            splices.renumber_adjacencies(file, change)
        })?;
        self.rows(map, map.files.supply_nodes, |file, splices| {
            let mut seen = BTreeMap::new();
            for node in &map.links.supply_nodes {
                if *seen.entry(change(node.province)).or_insert(node.province) == node.province {
                    splices.renumber_fields(
                        fields(&file.text.content, node.place.span, ' ').pop(),
                        change,
                    );
                } else {
                    splices.remove(node.place.span);
                }
            }
        })?;
        self.rows(map, map.files.railways, |file, splices| {
            for railway in &map.links.railways {
                let mut stops = railway.provinces.clone();
                stops.dedup_by(|a, b| a != b && change(*a) == change(*b));
                if stops == railway.provinces {
                    splices.renumber_fields(
                        fields(&file.text.content, railway.place.span, ' ').split_off(2),
                        change,
                    );
                } else {
                    super::links::reroute(
                        splices,
                        railway,
                        &stops.into_iter().map(change).collect::<Vec<_>>(),
                    );
                }
            }
        })?;
        self.edit_scripts([map.paths.adjacency_rules.clone()], |script, splices| {
            for rule in script.root().all("adjacency_rule") {
                let named =
                    rule.all("required_provinces").flat_map(Item::values).chain(rule.all("icon"));
                named.for_each(|item| renumber_word(splices, item.value_span(), item.id(), ids));
            }
        })?;
        self.edit_scripts(SITE_FILES.map(str::to_owned), |script, splices| {
            script.root().items().for_each(|row| splices.change_ids(row, |id| Some(change(id))));
        })
    }

    /// Moves the last records into unused IDs. Fails if something still names one of those IDs.
    pub(super) fn close_gaps(
        &mut self,
        entity: Entity,
        gaps: &BTreeSet<u32>,
        read_only: ReadOnly,
    ) -> Result<()> {
        let map = self.map()?;
        let ids = moves_into(gaps, &ids_of(&map, entity));
        if let Some(id) = ids.keys().find(|&&id| self.log.created.contains(&(entity, id, true))) {
            return Err(REPAIR_SKIPPED
                .say(format!("the last {} keeps the ID {id} that was asked for", entity.name())));
        }
        if let Some((gap, place)) = self.first_mention(entity, ids.values().copied())? {
            return Err(REPAIR_SKIPPED.say(format!("{place} still names {} {gap}", entity.name())));
        }
        // Renaming the game's keys would copy its names, in every language, into the mod.
        let is_in_mod = |id: &u32| {
            let phrases = map.group(entity, *id).map_or(&[][..], |group| map.names.all(&group.key));
            phrases.iter().all(|phrase| map.documents[phrase.place.file].layer == 0)
        };
        let with_names = ids.keys().all(is_in_mod);
        drop(map);
        if entity == Entity::State {
            self.log.vacated.extend(ids.values().map(|&id| (id, None)));
        }
        if ids.is_empty() { Ok(()) } else { self.renumber(entity, &ids, with_names, read_only) }
    }

    /// Closes the gaps that the two sides of a merge have left between them.
    pub(crate) fn close_gaps_of_merge(
        &mut self,
        entity: Entity,
        gaps: &BTreeSet<u32>,
        read_only: ReadOnly,
    ) -> Result<()> {
        self.reload()?;
        self.require(&[Topic::Ids(entity)])?;
        self.close_gaps(entity, gaps, read_only).map_err(|cause| {
            let message = format!("the merged {} IDs would have a gap: {}", entity.name(), cause.message);
            let error = crate::diagnostic::codes::MERGE_CONFLICT.say(message);
            Diagnostic { file: cause.file, line: cause.line, ..error }.remedy(format!(
                "make that line name another {}, or move the last one into the gap with renumber_map_entity, and merge again",
                entity.name()
            ))
        })
    }

    /// Fails if a script still names a state that was merged away.
    fn require_unnamed(&self, merged: &[u32]) -> Result<()> {
        let Some((state, place)) = self.first_mention(Entity::State, merged.iter().copied())?
        else {
            return Ok(());
        };
        let message = format!("state {state} is merged away, but {place} still names it");
        Err(codes::REFERENCE_NEEDS_REVIEW.say_as(Severity::Error, message).remedy(REMAP_REMEDY))
    }

    /// Ends a request: moves the last states into the IDs that merges freed. It fails if the state
    /// IDs would then have a gap that they did not have `before`.
    pub(super) fn close_vacated(&mut self, before: &Map) -> Result<()> {
        let vacated = &self.log.vacated;
        let gaps: BTreeSet<_> = vacated.iter().filter_map(|(&id, how)| how.map(|_| id)).collect();
        let may_copy = vacated.values().flatten().all(|&policy| policy == ReadOnly::Override);
        let read_only = if may_copy { ReadOnly::Override } else { ReadOnly::Refuse };
        if !gaps.is_empty() {
            self.close_gaps(Entity::State, &gaps, read_only).map_err(|cause| {
                let message = format!("the state IDs would have a gap: {}", cause.message);
                Diagnostic { file: cause.file, line: cause.line, ..STATE_ID_GAP.say(message) }
                    .remedy(format!("{REMAP_REMEDY}; or give the freed ID to a new state"))
            })?;
        }
        let map = self.map()?;
        let old_gaps: Vec<_> = before.states.gaps(1).map(|(gap, _)| gap).collect();
        let new_gap = map.states.gaps(1).map(|(gap, _)| gap).find(|gap| !old_gaps.contains(gap));
        if let Some(gap) = new_gap.filter(|_| unused_state_ids(&map) > unused_state_ids(before)) {
            let message = format!(
                "no state would have the ID {}, and the game does not load with a gap",
                gap.start
            );
            return Err(STATE_ID_GAP.say(message).remedy(
                "give a state that ID in the same request, with create_state or renumber_map_entity",
            ));
        }
        self.require_unnamed(&Vec::from_iter(self.log.vacated.keys().copied()))
    }
}
