//! Keeps railways and borders valid on a map that has changed its size.

use std::collections::BTreeSet;

use crate::diagnostic::Result;
use crate::games::hoi4::model::{Kind, Map};
use crate::games::hoi4::rewrite::draft::geometry;
use crate::games::hoi4::rewrite::links::{reroute, route};
use crate::games::hoi4::rewrite::provinces::detour;
use crate::games::hoi4::rewrite::{Draft, Topic};

impl Draft<'_> {
    /// Removes the supply nodes that are cut off. A railway whose provinces no longer touch takes a
    /// short detour, or is divided there.
    pub(super) fn mend_supply(&mut self, before: &Map, lost: &BTreeSet<u32>) -> Result<()> {
        let map = self.map()?;
        let nodes = map.links.supply_nodes.iter().filter(|node| lost.contains(&node.province));
        self.remove_rows(&map, map.files.supply_nodes, nodes.map(|node| node.place.span))?;
        let (old_straits, straits) = (before.linked("sea"), map.linked("sea"));
        let is_parted = |from: u32, to: u32| {
            (before.touch(from, to) == Some(true) || old_straits.contains(&(from, to)))
                && map.touch(from, to) != Some(true)
                && !straits.contains(&(from, to))
        };
        let (mut added, mut count) = (Vec::new(), 0);
        self.rows(&map, map.files.railways, |_, splices| {
            for railway in &map.links.railways {
                let mut parts = vec![Vec::<u32>::new()];
                for &to in &railway.provinces {
                    let last = parts.len() - 1;
                    match parts[last].last().copied() {
                        _ if lost.contains(&to) => parts.push(Vec::new()),
                        Some(from) if is_parted(from, to) => {
                            let near = map.neighbors(from).chain(map.neighbors(to));
                            match detour(
                                &map,
                                from,
                                to,
                                &near.map(|at| at.id).chain([from]).collect(),
                            ) {
                                Some(way) => parts[last].extend(way),
                                None => parts.push(vec![to]),
                            }
                        }
                        _ => parts[last].push(to),
                    }
                }
                if parts.len() == 1 && parts[0] == railway.provinces {
                    continue;
                }
                parts.retain(|part| part.len() > 1);
                reroute(splices, railway, parts.first().map_or(&[], Vec::as_slice));
                let rest = parts.iter().skip(1);
                added.extend(rest.map(|part| format!("{} {}", railway.level, route(part))));
                count += 1;
            }
            added.iter().for_each(|row| splices.append_line(row));
        })?;
        if count > 0 {
            self.tell(format!("Railways that are shortened, divided or led another way: {count}."));
        }
        Ok(())
    }

    /// Closes the borders between land that a crop has brought together across the seam.
    pub(super) fn close_seam(&mut self, before: &Map) -> Result<()> {
        let map = self.map()?;
        let (size, mut pairs) = (geometry(&*map)?.size(), BTreeSet::new());
        let land =
            |x, y| map.province_at((x, y)).filter(|at| at.kind == Kind::Land).map(|at| at.id);
        for y in 0..size.height {
            let pair = land(0, y).zip(land(size.width - 1, y));
            pairs.extend(pair.filter(|&(a, b)| a != b && before.touch(a, b) == Some(false)));
        }
        let walls = map.linked("impassable");
        pairs.retain(|pair| !walls.contains(pair));
        if pairs.is_empty() {
            return Ok(());
        }
        self.require(&[Topic::Adjacencies])?;
        let Some(file) = map.files.adjacencies.map(|id| &map.documents[id]) else { return Ok(()) };
        self.tell(format!("Borders closed where land meets across the seam: {}.", pairs.len()));
        self.files.splice(file, |splices| {
            pairs.iter().try_for_each(|(a, b)| {
                let row = format!("{a};{b};impassable;-1;-1;-1;-1;-1;;");
                splices.add_adjacency(file, &Vec::from_iter(row.split(';').map(String::from)))
            })
        })
    }
}
