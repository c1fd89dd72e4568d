//! Operations that add or remove one adjacency, supply node or railway.

use std::collections::{BTreeMap, VecDeque};

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::{list, province};
use super::{Draft, Operation, codes};
use crate::diagnostic::{Result, Rule};
use crate::games::hoi4::model::{Kind, Map, Railway};
use crate::games::paradox::edit::codes::{ADJACENCY_FILE_MISSING, REQUEST_INVALID};
use crate::games::paradox::edit::{Need, Splices, amount, fields};
use crate::games::paradox::{Document, FileId, Span};

#[derive(Deserialize, JsonSchema)]
pub(super) struct AddAdjacency {
    adjacency: Adjacency,
}

/// A field that is left out is written as -1 or as empty.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Adjacency {
    from: u32,
    to: u32,
    /// `sea`, `impassable` or empty.
    r#type: String,
    through: Option<i32>,
    start_x: Option<f64>,
    start_y: Option<f64>,
    stop_x: Option<f64>,
    stop_y: Option<f64>,
    rule: Option<String>,
    comment: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RemoveAdjacency {
    /// The ID of the province at one end.
    from: u32,
    /// The ID of the province at the other end.
    to: u32,
    /// Remove only the rows of this type.
    r#type: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct AddSupplyNode {
    /// The ID of the province that gets the node.
    province_id: u32,
    /// The node's level. The game supports only 1, which is the default.
    #[schemars(range(min = 1, max = 5))]
    level: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RemoveSupplyNode {
    /// The ID of the province that loses its node.
    province_id: u32,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AddRailway {
    /// The railway's level.
    #[schemars(range(min = 1, max = 5))]
    level: u32,
    /// The IDs of the provinces that it runs through, in order.
    #[schemars(length(min = 2, max = 100_000))]
    provinces: Vec<u32>,
    /// Fill in the shortest way between provinces that do not touch. Default: false.
    route: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct UpdateRailway {
    /// The railway's position in the file, counted from 0.
    index: u32,
    /// The railway's new level.
    #[schemars(range(min = 1, max = 5))]
    level: u32,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AddStrait {
    /// The ID of the land province on one side.
    from: u32,
    /// The ID of the land province on the other side.
    to: u32,
    /// Default: the sea that both touch.
    through: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RemoveRailway {
    /// The railway's position in the file, counted from 0.
    index: u32,
}

pub(super) fn required(map: &Map, file: Option<FileId>, rule: Rule) -> Result<&Document> {
    file.map(|id| &map.documents[id]).ok_or_else(|| rule.say("no layer has the file"))
}

/// Formats the province count and the provinces of a railway's row.
pub(super) fn route(provinces: &[u32]) -> String {
    format!("{} {}", provinces.len(), list(provinces).replace(',', ""))
}

/// Gives a railway other provinces, or removes it if too few are left.
pub(super) fn reroute(splices: &mut Splices, railway: &Railway, provinces: &[u32]) {
    let all = fields(splices.content(), railway.place.span, ' ');
    match (all.get(1), all.last()) {
        (Some(count), Some(last)) if provinces.len() > 1 => {
            splices.replace(Span::new(count.range().start, last.range().end), route(provinces))
        }
        _ => splices.remove(railway.place.span),
    }
}

impl Draft<'_> {
    pub(super) fn append_row(&mut self, file: &Document, row: &str) -> Result<()> {
        self.files.splice(file, |splices| {
            splices.append_line(row);
            Ok(())
        })
    }

    pub(super) fn remove_rows(
        &mut self,
        map: &Map,
        file: Option<FileId>,
        rows: impl IntoIterator<Item = Span>,
    ) -> Result<()> {
        self.rows(map, file, |_, splices| rows.into_iter().for_each(|row| splices.remove(row)))
    }
}

impl Operation for AddAdjacency {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (link, map) = (self.adjacency, draft.map()?);
        let (from, to) = (link.from, link.to);
        let file = required(&map, map.files.adjacencies, ADJACENCY_FILE_MISSING)?;
        if link.rule.as_ref().is_some_and(|rule| !rule.is_empty()) {
            draft.require_files(&[Need::File(map.paths.adjacency_rules.clone())])?;
        }
        let mut row = vec![
            from.to_string(),
            to.to_string(),
            link.r#type,
            link.through.unwrap_or(-1).to_string(),
        ];
        row.extend(
            [link.start_x, link.start_y, link.stop_x, link.stop_y]
                .map(|at| amount(at.unwrap_or(-1.0))),
        );
        row.extend([link.rule, link.comment].map(Option::unwrap_or_default));
        draft.files.splice(file, |splices| splices.add_adjacency(file, &row))?;
        draft.tell(format!("Provinces {from} and {to} have a new adjacency row."));
        Ok(())
    }
}

impl Operation for RemoveAdjacency {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (Self { from, to, r#type }, map) = (self, draft.map()?);
        let between = map
            .links
            .adjacencies
            .iter()
            .filter(|link| [(from, to), (to, from)].contains(&(link.from, link.to)));
        let matching = between.filter(|link| {
            r#type.as_ref().is_none_or(|kind| kind.eq_ignore_ascii_case(&link.kind))
        });
        draft.unlink([from, to], &matching.map(|link| link.place).collect::<Vec<_>>())
    }
}

impl Operation for AddSupplyNode {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (id, map) = (self.province_id, draft.map()?);
        let file = required(&map, map.files.supply_nodes, codes::SUPPLY_NODE_FILE_MISSING)?;
        draft.tell(format!("Province {id} has a new supply node."));
        draft.append_row(file, &format!("{} {id}", self.level.unwrap_or(1)))
    }
}

impl Operation for RemoveSupplyNode {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (id, map) = (self.province_id, draft.map()?);
        let rows: Vec<_> = map
            .links
            .supply_nodes
            .iter()
            .filter(|node| node.province == id)
            .map(|node| node.place.span)
            .collect();
        if rows.is_empty() {
            return Err(
                codes::SUPPLY_NODE_NOT_FOUND.say(format!("province {id} has no supply node"))
            );
        }
        draft.tell(format!("Province {id} loses its supply node."));
        draft.remove_rows(&map, map.files.supply_nodes, rows)
    }
}

impl Operation for AddRailway {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (Self { level, mut provinces, route: is_routed }, map) = (self, draft.map()?);
        if is_routed == Some(true) {
            provinces = routed(&map, &provinces)?;
        }
        provinces.dedup();
        if provinces.len() < 2 {
            return Err(REQUEST_INVALID.say("`provinces` must have two different provinces"));
        }
        // Drawing over a railway changes its level.
        let is_same = |line: &Railway| {
            line.provinces == provinces || line.provinces.iter().rev().eq(provinces.iter())
        };
        let same = map.links.railways.iter().position(is_same);
        if let Some(index) = same.filter(|_| is_routed == Some(true)) {
            return UpdateRailway { index: index as u32, level }.apply(draft);
        }
        let file = required(&map, map.files.railways, codes::RAILWAY_FILE_MISSING)?;
        draft.tell(format!("A new railway of level {level} runs through {}.", list(&provinces)));
        draft.append_row(file, &format!("{level} {}", route(&provinces)))
    }
}

/// Joins some stops by the fewest steps over passable land and straits.
fn routed(map: &Map, stops: &[u32]) -> Result<Vec<u32>> {
    let (walls, straits) = (map.linked("impassable"), map.linked("sea"));
    let is_open = |id: u32| {
        map.kind(id) == Some(Kind::Land) && map.state_of(id).is_some_and(|at| !at.is_impassable)
    };
    let mut way = vec![province(map, stops[0], codes::PROVINCE_NOT_FOUND)?.id];
    for &[from, to] in stops.array_windows() {
        province(map, to, codes::PROVINCE_NOT_FOUND)?;
        let (mut towards, mut queue) = (BTreeMap::from([(to, to)]), VecDeque::from([to]));
        while let Some(id) = queue.pop_front().filter(|_| !towards.contains_key(&from)) {
            let across = straits.range((id, 0)..=(id, u32::MAX)).map(|ends| ends.1);
            for next in map.neighbors(id).map(|next| next.id).chain(across) {
                if is_open(next) && !walls.contains(&(id, next)) && !towards.contains_key(&next) {
                    towards.insert(next, id);
                    queue.push_back(next);
                }
            }
        }
        let mut at = from;
        while at != to {
            at = towards.get(&at).copied().filter(|_| is_open(to)).ok_or_else(|| {
                codes::PROVINCE_SELECTION_INVALID
                    .say(format!("no passable land leads from province {from} to province {to}"))
                    .remedy("choose other stops, or add a strait first")
            })?;
            way.push(at);
        }
    }
    Ok(way)
}

fn railway(map: &Map, index: u32) -> Result<&Railway> {
    let all = &map.links.railways;
    let absent = || codes::RAILWAY_NOT_FOUND.say(format!("there are only {} railways", all.len()));
    all.get(index as usize).ok_or_else(absent)
}

impl Operation for RemoveRailway {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let map = draft.map()?;
        let railway = railway(&map, self.index)?;
        draft.tell(format!("The railway through {} is removed.", list(&railway.provinces)));
        draft.remove_rows(&map, map.files.railways, [railway.place.span])
    }
}

impl Operation for UpdateRailway {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (Self { index, level }, map) = (self, draft.map()?);
        let railway = railway(&map, index)?;
        draft.tell(format!("The railway through {} has level {level}.", list(&railway.provinces)));
        draft.rows(&map, map.files.railways, |file, splices| {
            splices.replace(fields(&file.text.content, railway.place.span, ' ')[0], level)
        })
    }
}

impl Operation for AddStrait {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (Self { from, to, through }, map) = (self, draft.map()?);
        for id in [from, to].into_iter().chain(through) {
            province(&map, id, codes::PROVINCE_NOT_FOUND)?;
        }
        if let Some(id) = [from, to].into_iter().find(|&id| map.kind(id) != Some(Kind::Land)) {
            return Err(codes::PROVINCE_SELECTION_INVALID
                .say(format!("province {id} is not land"))
                .remedy("choose two provinces on the shores of one sea"));
        } else if map.linked("sea").contains(&(from, to)) {
            return Err(codes::PROVINCE_SELECTION_INVALID
                .say(format!("a strait joins provinces {from} and {to} already"))
                .remedy("leave the operation out"));
        }
        let seas = map.neighbors(from).filter(|next| next.kind == Kind::Sea).map(|sea| sea.id);
        let mut shared = seas.filter(|&sea| map.touch(sea, to) == Some(true));
        let Some(through) = through.or_else(|| shared.next()) else {
            return Err(codes::PROVINCE_SELECTION_INVALID
                .say(format!("no sea touches both province {from} and province {to}"))
                .remedy("choose two provinces on one sea, or give `through`"));
        };
        let file = required(&map, map.files.adjacencies, ADJACENCY_FILE_MISSING)?;
        let row = format!("{from};{to};sea;{through};-1;-1;-1;-1;;");
        let row = Vec::from_iter(row.split(';').map(String::from));
        draft.tell(format!("A strait joins provinces {from} and {to} across sea {through}."));
        draft.files.splice(file, |splices| splices.add_adjacency(file, &row))
    }
}
