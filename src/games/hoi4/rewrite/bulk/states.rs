//! State borders as a picture: one flat colour a state.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::Result;
use crate::games::hoi4::model::Entity;
use crate::games::hoi4::model::{Kind, Map};
use crate::games::hoi4::rewrite::policies::{MovedRegion, MovedValues, ReadOnly};
use crate::games::hoi4::rewrite::states::Create;
use crate::games::hoi4::rewrite::{Draft, Operation, Topic};
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::edit::codes;
use crate::games::paradox::edit::repaint::{CLEAR, color, label};
use crate::order::Order;
use crate::raster::{Color, Labels};

const BLACK: [u8; 3] = [0; 3];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(in super::super) struct RepaintStates {
    /// A picture of the map's size. Each province joins the state whose colour covers most of it.
    file: String,
    /// The names of new states, by their colour as `#RRGGBB`.
    names: Option<BTreeMap<String, String>>,
    /// The ID of the first new state, counting from the top left. The others follow it. Default:
    /// the lowest free ID.
    first_id: Option<u32>,
    /// Also point scripts at the successors of states that are split or painted over.
    remap_references: Option<ReadOnly>,
}

fn state_color(id: u32) -> [u8; 3] {
    // `free_color` skips colours that are too dark or light, so leave room between the seeds.
    free_color(id.wrapping_mul(16), &HashSet::new())
}

/// Draws each state in its colour. Province borders and water are black.
pub(super) fn template(map: &Map) -> Option<Vec<u8>> {
    let labels = &map.geometry.as_ref()?.labels;
    let state = |(province, of): (
        &crate::games::hoi4::model::Province,
        &crate::games::hoi4::model::Membership,
    )| {
        Color::from(of.state.filter(|_| province.kind == Kind::Land).map_or(BLACK, state_color))
    };
    let colors: Vec<_> = [Color::BLACK]
        .into_iter()
        .chain(map.provinces.iter().zip(&map.memberships).map(state))
        .collect();
    let size = labels.size();
    let outlined = Labels::from_fn(size, |x, y| {
        let province = labels.get(x, y);
        let is_inside = labels.get((x + 1).min(size.width - 1), y) == province
            && labels.get(x, (y + 1).min(size.height - 1)) == province;
        if is_inside { province } else { 0 }
    });
    Some(outlined.to_png(&colors))
}

/// Groups the land provinces by their painted colour, and then by their current state. The colours
/// are in reading order.
fn groups(map: &Map, runs: &[[u32; 5]]) -> Vec<(u32, BTreeMap<u32, Vec<u32>>)> {
    let (mut cover, mut first) = (BTreeMap::<_, BTreeMap<_, u32>>::new(), BTreeMap::new());
    for &[y, start, end, id, paint] in runs.iter().filter(|run| run[4] != label(BLACK)) {
        *cover.entry(id).or_default().entry(paint).or_default() += end - start;
        first.entry(paint).or_insert((y, start));
    }
    let mut groups = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    for province in map.real_provinces().filter(|province| province.kind == Kind::Land) {
        let Some(state) = map.membership(province.id).state else { continue };
        let most =
            cover.get(&province.id).and_then(|paints| paints.iter().max_by_key(|paint| paint.1));
        let paint = most
            .map(|most| *most.0)
            .filter(|&paint| paint != CLEAR)
            .unwrap_or_else(|| label(state_color(state)));
        groups.entry(paint).or_default().entry(state).or_default().push(province.id);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.order_by_key(|group| first.get(&group.0).copied());
    groups
}

/// Matches colours to states. A state's template colour is matched first, and any other colour gets
/// the state that it covers most.
fn matches(map: &Map, groups: &[(u32, BTreeMap<u32, Vec<u32>>)]) -> BTreeMap<u32, u32> {
    let mut overlaps = Vec::new();
    for (paint, states) in groups {
        for (&state, provinces) in states {
            let pixels: u64 = provinces.iter().filter_map(|&id| Some(map.shape(id)?.pixels)).sum();
            overlaps.push((*paint != label(state_color(state)), Reverse(pixels), state, *paint));
        }
    }
    overlaps.sort_unstable();
    let (mut matches, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (_, _, state, paint) in overlaps {
        if !matches.contains_key(&paint) && taken.insert(state) {
            matches.insert(paint, state);
        }
    }
    matches
}

impl Operation for RepaintStates {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let map = draft.map()?;
        let runs = draft.picture_runs(&self.file)?;
        let painted = runs.iter().filter(|run| ![CLEAR, label(BLACK)].contains(&run[4]));
        draft.require_listed(Entity::State, painted.map(|run| run[3]))?;
        let groups = groups(&map, &runs);
        let mut matches = matches(&map, &groups);
        let survivors: BTreeSet<_> = matches.values().copied().collect();
        if groups.len() > matches.len() {
            draft.require(&[Topic::States])?;
        }
        if groups.iter().flat_map(|group| group.1.keys()).any(|state| !survivors.contains(state)) {
            draft.require(&[Topic::Ids(Entity::State)])?;
        }
        let mut names = BTreeMap::new();
        for (hex, name) in self.names.into_iter().flatten() {
            let Color([red, green, blue, _]) = Color::parse(&hex)?;
            let paint = label([red, green, blue]);
            if matches.contains_key(&paint) || groups.iter().all(|group| group.0 != paint) {
                return Err(codes::PICTURE_INVALID
                    .say(format!("no new state has the colour {hex}"))
                    .remedy("correct `names`"));
            }
            names.insert(paint, name);
        }
        let (mut next_id, mut moves, mut successors) =
            (self.first_id, Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let mut unnamed = Vec::new();
        for (paint, mut states) in groups {
            let largest = states
                .iter()
                .max_by_key(|part| (part.1.len(), Reverse(part.0)))
                .map(|part| *part.0);
            if let Some((source, provinces)) = largest
                .filter(|_| !matches.contains_key(&paint))
                .and_then(|id| states.remove_entry(&id))
            {
                let [red, green, blue] = color(paint);
                let old_name = map
                    .states
                    .find(source)
                    .and_then(|state| map.names.name(&state.group.key))
                    .unwrap_or("State");
                let name = names.remove(&paint).unwrap_or_else(|| {
                    format!("{old_name} {}", Color::rgb(red, green, blue).hex())
                });
                let new = Create::named(provinces, name, next_id).cut(draft)?;
                let id = new.id;
                unnamed.push(new);
                next_id = next_id.map(|id| id.saturating_add(1));
                matches.insert(paint, id);
                successors.entry(source).or_insert_with(|| vec![source]).push(id);
            }
            let target = matches[&paint];
            moves.extend(
                states
                    .into_iter()
                    .filter(|part| part.0 != target)
                    .map(|(source, provinces)| (source, provinces, target)),
            );
        }
        drop(map);
        // Move the largest part last, so that a state that is painted over merges into the state
        // that takes that part.
        moves.order_by_key(|step| (step.0, step.1.len()));
        for steps in moves.chunk_by(|a, b| a.0 == b.0) {
            for (at, (source, provinces, target)) in steps.iter().enumerate() {
                if survivors.contains(source) || at + 1 < steps.len() {
                    draft.move_provinces(
                        *source,
                        *target,
                        provinces,
                        (MovedValues::ProportionalByLandPixels, MovedRegion::MoveToTargetRegion),
                    )?;
                } else {
                    draft.merge_state(
                        *source,
                        *target,
                        MovedRegion::MoveToTargetRegion,
                        self.remap_references.or(Some(ReadOnly::Refuse)),
                    )?;
                    successors.insert(*source, vec![*target]);
                }
            }
        }
        draft.follow_handovers()?;
        unnamed.iter().try_for_each(|new| new.name(draft))?;
        let remapping = self.remap_references.filter(|_| !successors.is_empty());
        remapping
            .map_or(Ok(()), |read_only| draft.remap(Entity::State, &successors, read_only, &[]))
    }
}
