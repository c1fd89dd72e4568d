//! The locked rivers. One that runs through an edit is cut there and finds a new way to the water.

use std::collections::BTreeMap;

use super::ground::REACH;
use super::packing::{pack, unpack};
use super::section::{Rows, damaged, digest};
use super::stage::{Context, Decision, Stage};
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::raster::drainage::Course;
use crate::raster::{Heights, Mask, Size};
use crate::world::rivers::{drainage, river_grid, rivers_of};
use crate::world::{Climate, Land, RiverPlan, Rivers};

/// Positions are stored in units of 1/`PARTS` of a cell, and flows in units of 1/`FLOW_PARTS` of
/// the smallest river's flow.
const PARTS: f64 = 8.0;
const FLOW_PARTS: f32 = 32.0;
/// A river with fewer points than this is left out.
const SHORTEST: usize = 5;

type Line = Vec<(Point, f32)>;

fn write_line(line: &Line, size: Size) -> String {
    let (mut numbers, mut last) = (Vec::new(), [0; 3]);
    for (point, flow) in line {
        let part = |share: f64, cells: u32| (share * f64::from(cells) * PARTS).round() as i32;
        let next =
            [part(point.x, size.width), part(point.y, size.height), (flow * FLOW_PARTS) as i32];
        numbers.extend([0, 1, 2].map(|axis| next[axis].wrapping_sub(last[axis])));
        last = next;
    }
    pack(&numbers)
}

/// The rivers by their numbers. Each ends in water or in one with a lower number.
fn read_lines(rows: &Rows) -> Result<BTreeMap<u32, Line>> {
    let (size, mut lines) = (rows.size("grid")?, BTreeMap::new());
    for (number, text) in rows.all("river") {
        let (mut line, mut last) = (Vec::new(), [0i32; 3]);
        for steps in unpack(text).ok_or_else(|| damaged("river"))?.as_chunks::<3>().0 {
            last = [0, 1, 2].map(|axis| last[axis].wrapping_add(steps[axis]));
            let share = |parts: i32, cells: u32| f64::from(parts) / PARTS / f64::from(cells);
            let point = Point::new(share(last[0], size.width), share(last[1], size.height));
            line.push((point, last[2] as f32 / FLOW_PARTS));
        }
        lines.insert(number, line);
    }
    Ok(lines)
}

/// The rivers while they are placed again, each after the river that it joins.
struct Network {
    wet: Mask,
    /// The cell that each cell drains to.
    downs: Vec<u32>,
    /// The cells that the placed rivers pass.
    taken: Mask,
    lines: BTreeMap<u32, Line>,
    next_number: u32,
}

impl Network {
    fn cell(&self, point: Point) -> (u32, u32) {
        self.wet.size().pixel(point)
    }

    fn is_outlet(&self, (x, y): (u32, u32)) -> bool {
        self.wet.get(x, y) || self.taken.get(x, y)
    }

    /// Whether a line ends in water, or beside a placed river. Rounding moves rivers by up to a
    /// cell.
    fn drains(&self, line: &[(Point, f32)]) -> bool {
        let (size, Some((x, y))) = (self.wet.size(), line.last().map(|end| self.cell(end.0)))
        else {
            return false;
        };
        let near = |at: u32, side: u32| at.saturating_sub(1)..(at + 2).min(side);
        self.wet.get(x, y)
            || near(y, size.height).any(|y| near(x, size.width).any(|x| self.taken.get(x, y)))
    }

    fn lay(&mut self, number: Option<u32>, line: Line) {
        for (point, _) in &line {
            let (x, y) = self.cell(*point);
            self.taken.set(x, y, true);
        }
        self.lines.insert(number.unwrap_or(self.next_number), line);
        self.next_number += u32::from(number.is_none());
    }

    /// Extends a line downhill to the water or to a placed river.
    fn lead_on(&self, line: &mut Line) {
        let (size, Some(&(end, flow))) = (self.wet.size(), line.last()) else { return };
        let (mut at, mut way) = (self.cell(end), vec![(end, flow)]);
        while !self.is_outlet(at) {
            let down = self.downs[size.index(at.0, at.1)];
            at = (down % size.width, down / size.width);
            // If the new way runs back into the line, cut the line there to avoid a loop.
            if let Some(turn) = line.iter().position(|point| self.cell(point.0) == at) {
                line.truncate(turn + 1);
                way = vec![line[turn]];
            } else {
                way.push((size.center(at.0, at.1), way[0].1));
            }
        }
        line.extend(&Course { points: way }.rounded().points[1..]);
    }
}

fn rework(stage: &Stage, downs: Vec<u32>, wet: Mask, new: Rivers) -> Result<BTreeMap<u32, Line>> {
    let (old, distances) = (read_lines(&stage.rows)?, stage.distances(REACH));
    let mut network = Network {
        downs,
        taken: Mask::new(wet.size()),
        wet,
        lines: BTreeMap::new(),
        next_number: old.keys().last().map_or(0, |last| last + 1),
    };
    let away = |point: Point| {
        let (x, y) = stage.frame.size.pixel(point);
        distances.get(x, y)
    };
    let mut loose = Vec::new();
    for (&number, line) in &old {
        let is_edited = |point: &(Point, f32)| away(point.0) < 1.0;
        let mut pieces: Vec<_> = line.split(is_edited).map(<[_]>::to_vec).collect();
        let is_cut = pieces.len() > 1;
        if let Some(mut last) = pieces.pop().filter(|last| !is_cut || last.len() >= SHORTEST) {
            if is_cut {
                // The part downstream of the edit starts with a small flow.
                for (run, point) in (1u16..).zip(&mut last) {
                    point.1 = point.1.min(0.2 * f32::from(run));
                }
            }
            if network.drains(&last) { network.lay(Some(number), last) } else { loose.push(last) }
        }
        loose.extend(pieces.into_iter().filter(|piece| piece.len() >= SHORTEST));
    }
    for mut line in loose {
        if !network.drains(&line) {
            network.lead_on(&mut line);
        }
        if line.len() > 1 {
            network.lay(None, line);
        }
    }
    // New rivers start only near the edit.
    for mut line in new
        .lines
        .into_iter()
        .filter(|line| line.first().is_some_and(|source| away(source.0) < REACH / 3.0))
    {
        let end = line.iter().position(|point| network.is_outlet(network.cell(point.0)));
        line.truncate(end.map_or(line.len(), |end| end + 1));
        let near = line.iter().filter(|point| away(point.0) < REACH).count();
        let has_room = line.len() >= SHORTEST && !network.drains(&line[..2]);
        if has_room && near * 3 >= line.len() * 2 && network.drains(&line) {
            network.lay(None, line);
        }
    }
    Ok(network.lines)
}

/// Records rivers that the recipe gives.
pub fn note_rivers(context: &Context, rivers: &Rivers) -> Result<Decision> {
    let mut stage = Stage::of_given(context)?;
    let lines = rivers.lines.iter().map(|line| write_line(line, context.frame.size));
    stage.rows.set("lines", 0, digest(lines.collect::<Vec<_>>().join(" ").as_bytes()));
    Ok(stage.close(&[]))
}

/// Generated rivers. The first decision in `context.after` must be that of the heights.
pub fn rivers(
    context: &Context,
    land: &Land,
    heights: &Heights,
    climate: &Climate,
    plan: &RiverPlan,
) -> Result<(Rivers, Decision)> {
    let mut stage = Stage::open(context, &super::format::rivers(plan))?;
    if let Some(heights) = context.after.first().filter(|_| !stage.touches_everything()) {
        // A local change of the climate moves no river.
        stage.touched = heights.touched.clone();
        stage.forced.clone().map_or(Ok(()), |forced| stage.touch(&forced))?;
    }
    let mut exact = None;
    if !stage.recall() && stage.touched.count() > 0 {
        let (map, is_whole) = (land.frame.size, stage.touches_everything());
        if is_whole {
            stage.rows.set_size("grid", river_grid(map));
        }
        let size = stage.rows.size("grid")?;
        let (drainage, wet) = drainage(land, heights, size);
        let new = rivers_of(&drainage, map, climate, plan)?;
        let lines = match is_whole {
            true => (0..).zip(exact.insert(new).lines.clone()).collect(),
            false => rework(&stage, drainage.downs, wet, new)?,
        };
        stage.rows.clear("river");
        for (number, line) in lines {
            stage.rows.set("river", number, write_line(&line, size));
        }
    }
    let rivers = match exact {
        Some(rivers) => rivers,
        None => Rivers { lines: read_lines(&stage.rows)?.into_values().collect() },
    };
    Ok((rivers, stage.close(&[])))
}
