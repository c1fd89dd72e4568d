//! The straits that a table adds or forbids.

use std::collections::BTreeSet;

use super::model::{Parts, Strait};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::cluster::beside;
use crate::world::{Cover, Provinces};

/// The most pixels that a strait crosses. The games' checks take a longer one for a mistake.
const LONGEST: u64 = 48;

/// The provinces that are connected to `start` through land provinces that `admits` accepts.
pub(super) fn joined(
    provinces: &Provinces,
    start: u32,
    admits: &dyn Fn(u32) -> bool,
) -> BTreeSet<u32> {
    let (mut reached, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(id) = pending.pop() {
        for &next in &provinces.get(id).neighbors {
            if provinces.get(next).cover == Cover::Land && admits(next) && reached.insert(next) {
                pending.push(next);
            }
        }
    }
    reached
}

/// The pixels of a province that touch the sea.
fn shore(provinces: &Provinces, id: u32) -> Vec<(u32, u32)> {
    let (ids, mut pixels) = (&provinces.ids, Vec::new());
    let size = ids.size();
    let is_sea = |&(x, y): &(u32, u32)| {
        x < size.width && y < size.height && provinces.get(ids.get(x, y)).cover == Cover::Sea
    };
    for (y, start, end, _) in ids.all_spans().filter(|span| span.3 == id) {
        for x in start..end {
            if beside((x, y)).iter().any(is_sea) {
                pixels.push((x, y));
            }
        }
    }
    pixels
}

fn refusal(cause: String, remedy: &str) -> Diagnostic {
    Diagnostic::error("PLACE_REFUSED", cause).remedy(remedy)
}

/// Refuses two ends that no strait could join.
fn check_ends(world: Parts, [from, to]: [u32; 2]) -> Result<()> {
    let remedy = "put the two ends on opposite shores";
    if from == to {
        Err(refusal(format!("both ends of the strait are in {}", world.province(from)), remedy))
    } else if world.provinces.get(from).neighbors.contains(&to) {
        let [from, to] = [from, to].map(|id| world.province(id));
        Err(refusal(format!("{from} and {to} touch, so there is no strait between them"), remedy))
    } else {
        Ok(())
    }
}

/// The shortest way over the sea between two provinces.
pub(super) fn added(world: Parts, ends @ [from, to]: [u32; 2]) -> Result<Strait> {
    check_ends(world, ends)?;
    let (provinces, mut ways) = (world.provinces, Vec::new());
    let far = shore(provinces, to);
    for a in shore(provinces, from) {
        let square = |b: &(u32, u32)| {
            u64::from(a.0.abs_diff(b.0)).pow(2) + u64::from(a.1.abs_diff(b.1)).pow(2)
        };
        ways.extend(far.iter().map(|b| (square(b), a, *b)).min());
    }
    let Some((square, start, stop)) = ways.into_iter().min() else {
        let inland = world.province(if far.is_empty() { to } else { from });
        return Err(refusal(format!("{inland} is not on the sea"), "move that end to the coast"));
    };
    let both = format!("{} and {}", world.province(from), world.province(to));
    if square > LONGEST.pow(2) {
        let cause = format!("{both} are {} pixels apart", square.isqrt());
        return Err(refusal(cause, &format!("choose shores that are at most {LONGEST} apart")));
    }
    let (steps, mut seas) = (start.0.abs_diff(stop.0).max(start.1.abs_diff(stop.1)), Vec::new());
    for step in 1..steps {
        let between = |a: u32, b: u32| (a * (steps - step) + b * step + steps / 2) / steps;
        let id = provinces.ids.get(between(start.0, stop.0), between(start.1, stop.1));
        if provinces.get(id).cover == Cover::Sea {
            seas.push(id);
        }
    }
    if seas.is_empty() || seas.len() * 2 < steps as usize - 1 {
        let cause = format!("there is more land than sea between {both}");
        return Err(refusal(cause, "put the two ends on opposite shores"));
    }
    Ok(Strait { from, to, through: seas[seas.len() / 2], start, stop })
}

/// The land masses of two provinces, or only the provinces if they are on the same one.
pub(super) fn forbidden(world: Parts, ends: [u32; 2]) -> Result<[BTreeSet<u32>; 2]> {
    check_ends(world, ends)?;
    let masses = ends.map(|id| joined(world.provinces, id, &|_| true));
    Ok(if masses[0] == masses[1] { ends.map(|id| BTreeSet::from([id])) } else { masses })
}
