//! A table's railways and supply nodes in the generated files.

use std::collections::BTreeMap;

use super::kind_of;
use crate::diagnostic::Result;
use crate::games::hoi4::generate::Files;
use crate::games::paradox::edit::Workspace;
use crate::games::paradox::table;
use crate::world::places::railways::{Passable, Supply, link};
use crate::world::places::{Kind, Places};

/// Where a railway can run, by the mod's straits and the table's impassable land.
pub(in super::super) fn passable(files: &Workspace, places: Option<&Places>) -> Result<Passable> {
    let mut passable = Passable::default();
    if let Some(places) = places {
        passable.closed.extend(places.state_of.keys().filter(|&&id| places.closing(id).is_some()));
    }
    let Some(file) = files.document("map/adjacencies.csv")? else { return Ok(passable) };
    for row in table::rows(&file) {
        if let [from, to, "sea", ..] = Vec::from_iter(row.text.split(';'))[..]
            && let Some((from, to)) = table::id(from).zip(table::id(to))
        {
            passable.straits.extend([(from, to), (to, from)]);
        }
    }
    Ok(passable)
}

/// The numbers on each line of a generated file.
fn rows(text: &str) -> Vec<Vec<u32>> {
    text.lines().map(|line| line.split(' ').filter_map(table::id).collect()).collect()
}

/// The network in the generated files.
pub(in super::super) fn generated(files: &Files) -> Supply {
    let mut supply = Supply::default();
    for (path, bytes) in files {
        for row in rows(&String::from_utf8_lossy(bytes)) {
            match (kind_of(path), &row[..]) {
                (Some(Kind::SupplyNode), &[level, id]) => _ = supply.nodes.insert(id, level),
                (Some(Kind::Railway), [level, _, way @ ..]) => {
                    supply
                        .links
                        .extend(way.windows(2).map(|pair| (link(pair[0], pair[1]), *level)));
                }
                _ => {}
            }
        }
    }
    supply
}

/// The drawn links, joined into lines of one level each.
fn drawn_lines(drawn: &Supply) -> Vec<(u32, Vec<u32>)> {
    let (mut left, mut lines) = (BTreeMap::<(u32, u32), u32>::new(), Vec::new());
    for (&(from, to), &level) in drawn.links.iter().filter(|entry| *entry.1 > 0) {
        left.extend([((from, to), level), ((to, from), level)]);
    }
    while let Some(((from, to), level)) = left.pop_first() {
        left.remove(&(to, from));
        let mut way = vec![from, to];
        for _ in 0..2 {
            loop {
                let end = way[way.len() - 1];
                let mut onward = left.range((end, 0)..=(end, u32::MAX));
                let onward = onward.find(|entry| *entry.1 == level && !way.contains(&entry.0.1));
                let Some((&(_, next), _)) = onward else { break };
                left.remove(&(end, next));
                left.remove(&(next, end));
                way.push(next);
            }
            way.reverse();
        }
        lines.push((level, way));
    }
    lines
}

/// `railways.txt` with the drawn links. A generated railway is cut where one of them lies, so that
/// no link has two levels.
pub(super) fn railways_with(generated: &str, drawn: &Supply) -> String {
    let mut lines: Vec<(u32, Vec<u32>)> = Vec::new();
    for row in rows(generated) {
        let [level, _, way @ ..] = &row[..] else { continue };
        let parts = way.chunk_by(|&from, &to| !drawn.links.contains_key(&link(from, to)));
        lines.extend(parts.filter(|part| part.len() > 1).map(|part| (*level, part.to_vec())));
    }
    let mut text = String::new();
    for (level, way) in lines.into_iter().chain(drawn_lines(drawn)) {
        let ids = Vec::from_iter(way.iter().map(u32::to_string));
        text += &format!("{level} {} {}\n", ids.len(), ids.join(" "));
    }
    text
}

/// `supply_nodes.txt` with the drawn nodes.
pub(super) fn nodes_with(generated: &str, drawn: &Supply) -> String {
    let mut ids = Vec::from_iter(rows(generated).iter().filter_map(|row| row.get(1).copied()));
    ids.retain(|id| !drawn.nodes.contains_key(id));
    ids.extend(drawn.nodes.iter().filter(|node| *node.1 > 0).map(|node| *node.0));
    ids.iter().map(|id| format!("1 {id}\n")).collect()
}
