//! Creates a province from part of another.

use std::collections::{BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::definition::{Fields, Type, row, sound};
use crate::diagnostic::{Result, Severity};
use crate::games::hoi4::codes::PROVINCE_ID_GAP;
use crate::games::hoi4::inspect::{Rgb, used_colors};
use crate::games::hoi4::model::{Entity, Kind, Map, Province};
use crate::games::hoi4::rewrite::draft::{Block, geometry, holders};
use crate::games::hoi4::rewrite::policies::{Carve, CarvedState, Inherit, Short};
use crate::games::hoi4::rewrite::{Draft, Operation, codes};
use crate::games::paradox::edit::codes::GEOMETRY_OUTSIDE_SOURCE;
use crate::games::paradox::edit::{Selection, bitmap, brush};
use crate::games::paradox::{Document, Layers, definitions};

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "CreateProvince", rename_all = "camelCase")]
pub(in super::super) struct Create {
    /// The ID of the province to split.
    source_province_id: u32,
    /// The pixels of the source that become the new province. Default: half of it.
    geometry: Option<Selection>,
    /// Leave out the selected pixels of other provinces, and part any new corner of four provinces.
    /// By default both refuse the operation.
    clip: Option<bool>,
    /// Must be the highest ID plus one, which is the default.
    province_id: Option<u32>,
    /// The new province's definition. By default it is the source's, with an unused colour.
    definition: Option<Definition>,
    /// What the new province takes over from the source. Default: `inherit-source`.
    distribution: Option<Short<Inherit, Carve>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "SplitProvince", rename_all = "camelCase")]
pub(in super::super) struct Split {
    source_province_id: u32,
    /// The pixels of the source that become the new province.
    geometry: Selection,
    /// Must be the highest ID plus one, which is the default.
    province_id: Option<u32>,
    definition: Definition,
    distribution: Carve,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "kebab-case")]
enum Definition {
    InheritSource { overrides: Option<Fields> },
    Exact { value: Exact },
}

#[derive(Deserialize, JsonSchema)]
struct Exact {
    color: Option<Rgb>,
    r#type: Type,
    coastal: bool,
    terrain: String,
    continent: u32,
}

impl Operation for Split {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let Self { source_province_id, geometry, province_id, definition, distribution } = self;
        let (definition, distribution) = (Some(definition), Some(Short::Whole(distribution)));
        let (geometry, clip) = (Some(geometry), None);
        Create { source_province_id, geometry, clip, province_id, definition, distribution }
            .apply(draft)
    }
}

impl Operation for Create {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (from, map) = (self.source_province_id, draft.buildings().and_then(|_| draft.map())?);
        let source = sound(&map, from, codes::PROVINCE_SOURCE_INVALID)?;
        let shapes = geometry(&*map)?;
        let mut pixels = match &self.geometry {
            Some(selection) => selection.pixels(shapes.size())?,
            None => map.provinces.position(from).map_or(Vec::new(), |at| brush::half(shapes, at)),
        };
        if self.clip == Some(true) {
            pixels.retain(|&pixel| map.province_at(pixel).is_some_and(|at| at.id == from));
        }
        if let Some(&(x, y)) =
            pixels.iter().find(|&&pixel| map.province_at(pixel).is_none_or(|at| at.id != from))
        {
            let owner = map
                .province_at((x, y))
                .map_or("no province".to_owned(), |at| format!("province {}", at.id));
            return Err(GEOMETRY_OUTSIDE_SOURCE
                .say(format!("the pixel belongs to {owner}"))
                .in_file(&map.paths.provinces)
                .at_pixel(x, y));
        } else if map
            .shape(from)
            .is_none_or(|shape| [0, shape.pixels].contains(&(pixels.len() as u64)))
        {
            return Err(codes::PROVINCE_SPLIT_GEOMETRY_INVALID
                .say(format!("none or all of the pixels of province {from} are selected")));
        }
        let fields = match self.definition {
            Some(Definition::Exact {
                value: Exact { color, r#type, coastal, terrain, continent },
            }) => Fields {
                color,
                r#type: Some(r#type),
                coastal: Some(coastal),
                terrain: Some(terrain),
                continent: Some(continent),
            },
            Some(Definition::InheritSource { overrides: Some(fields) }) => fields,
            _ => Fields::default(),
        };
        let id = draft.next_province(&map, self.province_id)?;
        let mut new = fields.over(&map, &Province { id, ..source.clone() })?;
        let used: HashSet<_> = draft.files.with_layers(|layers| used_colors(&map, layers))?;
        if fields.color.is_none() {
            new.color = bitmap::free_color(id, &used);
        } else if used.contains(&new.color) {
            return Err(codes::DEPENDENCY_PROVINCE_COLOR_CONFLICT
                .say("a layer beneath the mod defines this colour"));
        }
        let in_state = self
            .distribution
            .and_then(Short::whole)
            .map_or(new.kind != Kind::Sea, |policy| policy.state == CarvedState::InheritSource);
        draft.fill(&pixels, new.color)?;
        draft.define(&map, &[(new, from)], in_state, self.province_id.is_some())?;
        draft.tell(format!(
            "Province {id} is new, with {} pixels of province {from}.",
            pixels.len()
        ));
        let mut changed = BTreeSet::from([from, id]);
        // With no other holder, the model is updated without a copy.
        let before = map.only_provinces();
        drop(map);
        if self.clip == Some(true) {
            changed.extend(draft.part_new_corners(&before)?);
        }
        draft.settle(&before, &changed)?;
        draft.redefine(id, |now| Province {
            coastal: fields.coastal.unwrap_or(now.coastal),
            ..now.clone()
        })
    }
}

impl Draft<'_> {
    /// Returns the ID of the next new province. Fails if `asked` is a different ID.
    pub(in super::super) fn next_province(&mut self, map: &Map, asked: Option<u32>) -> Result<u32> {
        if let Some((gap, next)) = map.provinces.gaps(1).next() {
            let error = PROVINCE_ID_GAP.say(format!("the province ID {} is unused", gap.start));
            return Err(map
                .documents
                .at(next.place, error.remedy("close the gap first, with `icbm-run fix`")));
        }
        let id = map.provinces.last().map_or(1, |last| last.id + 1);
        match asked {
            Some(taken) if taken < id => {
                return Err(codes::PROVINCE_ID_COLLISION
                    .say(format!("there is a province {taken} already; the next is {id}")));
            }
            Some(far) if far > id => {
                return Err(codes::PROVINCE_ID_NOT_CONTIGUOUS
                    .say(format!("the next ID is {id}, not {far}")));
            }
            _ => {}
        }
        // A custom world does not share province IDs with the layers beneath it.
        for &base in self.files.bases.iter().filter(|_| !map.known.is_custom_world) {
            let Some(file) = Document::read(&Layers::new(base, &[])?, &map.paths.definitions)?
            else {
                continue;
            };
            if let Some(row) =
                definitions::read(&file, 0, true, &mut Vec::new()).iter().find(|row| row.id == id)
            {
                let rule = codes::DEPENDENCY_PROVINCE_ID_CONFLICT;
                let finding = |severity| {
                    file.at(
                        row.place.line,
                        rule.say_as(
                            severity,
                            format!("a layer beneath the mod has a province {id}"),
                        ),
                    )
                };
                if asked.is_some() {
                    return Err(finding(Severity::Error));
                }
                self.note(finding(Severity::Warning));
            }
        }
        Ok(id)
    }

    /// Adds the rows of new provinces, and lists each in the region and the state of its source.
    pub(in super::super) fn define(
        &mut self,
        map: &Map,
        provinces: &[(Province, u32)],
        in_state: bool,
        is_pinned: bool,
    ) -> Result<()> {
        for (new, source) in provinces {
            self.require_listed(Entity::State, [*source])?;
            self.require_listed(Entity::StrategicRegion, [*source])?;
            let added = BTreeSet::from([new.id]);
            let [states, regions] = [Entity::State, Entity::StrategicRegion]
                .map(|entity| holders(map, entity, *source));
            match states[..] {
                _ if !in_state => {}
                [] if new.kind != Kind::Land => {}
                [] => {
                    return Err(codes::STATE_MEMBERSHIP_MISSING
                        .say(format!("province {source} is in no state")));
                }
                [state] => self.enlist(&Block::of(map, Entity::State, state)?, &added)?,
                _ => {
                    return Err(codes::STATE_MEMBERSHIP_AMBIGUOUS
                        .say(format!("province {source} is in {} states", states.len())));
                }
            }
            let [region] = regions[..] else {
                return Err(codes::REGION_MEMBERSHIP_AMBIGUOUS
                    .say(format!("province {source} is in {} strategic regions", regions.len())));
            };
            self.enlist(&Block::of(map, Entity::StrategicRegion, region)?, &added)?;
            self.created(Entity::Province, new.id, is_pinned);
        }
        let rows: Vec<_> = provinces.iter().map(|new| row(&new.0).join(";")).collect();
        self.replace_rows(&map.paths.definitions, [], &rows)
    }
}
