//! Divides the land into countries and continents.

use std::collections::BTreeMap;

use super::graph::{Graph, NOBODY, members};
use crate::order::Order;
use crate::world::Province;
use crate::world::field::Random;

const ROUNDS: usize = 64;
/// The number of early rounds in which capitals move to the middles of their countries.
const DRIFTS: usize = 20;
/// Growing ends once every country is this near to its share.
const TOLERANCE: f64 = 0.03;
/// A detached piece that is less than this share of its country goes to the country beside it.
const FOOTHOLD: f64 = 0.22;
/// No country receives a piece that is more than this share of its target size.
const WINDFALL: f64 = 0.5;
/// A country that is more than this many times its target size is delayed in larger steps.
const BLOATED: f64 = 3.0;
/// Unless a number is asked for, a land mass is a continent if it has this share of all land.
const CONTINENT: f64 = 0.05;

/// Each land province's fraction of the world. A country's size is judged half by its area, and
/// half by its number of provinces.
pub(in crate::world) fn worths(land: &[Province]) -> Vec<f64> {
    let area: f64 = land.iter().map(|province| f64::from(province.pixels)).sum();
    let worth =
        |province: &Province| (f64::from(province.pixels) / area + 1.0 / land.len() as f64) / 2.0;
    land.iter().map(worth).collect()
}

/// The owner of each of the `land` provinces, and each owner's first province.
///
/// Capitals are spread by share, and all countries grow at once: quickly over plains, slowly over
/// mountains and water. Those that came out too large start later in the next round.
pub(super) fn grow(
    graph: &Graph,
    land: &[Province],
    shares: &[f64],
    random: &mut Random,
) -> (Vec<usize>, Vec<usize>) {
    let area: f64 = land.iter().map(|province| f64::from(province.pixels)).sum();
    let worths = worths(land);
    let worth = |&node: &usize| worths[node];
    let total: f64 = shares.iter().sum();
    let quotas: Vec<_> = shares.iter().map(|share| share / total).collect();
    let mut capitals = graph.spread(&Vec::from_iter(0..land.len()), shares, random);
    let stride = |quota: &f64| (quota * area).sqrt() * 0.4;
    let (mut delays, mut steps) =
        (vec![0.0; shares.len()], Vec::from_iter(quotas.iter().map(stride)));
    let mut best = (f64::MAX, Vec::new(), Vec::new());
    for round in 0..ROUNDS {
        let starts =
            (0..shares.len()).map(|country| (capitals[country], country, delays[country] as i64));
        let mut owners = graph.claim(starts, |_, _| true);
        owners.truncate(land.len());
        let mut pieces = graph.pieces(|node| owners.get(node).copied());
        pieces.order_by_key(Vec::len);
        for piece in &pieces {
            let (owner, size) = (owners[piece[0]], piece.iter().map(worth).sum::<f64>());
            if size < FOOTHOLD * quotas[owner] && !piece.contains(&capitals[owner]) {
                let around = piece
                    .iter()
                    .flat_map(|&node| &graph.neighbors[node])
                    .filter_map(|&node| owners.get(node));
                let has_room = |&other: &usize| other != owner && size < WINDFALL * quotas[other];
                let heir = commonest(around.copied().filter(has_room)).unwrap_or(owner);
                piece.iter().for_each(|&node| owners[node] = heir);
            }
        }

        let sizes = members(&owners, shares.len())
            .into_iter()
            .map(|nodes| nodes.iter().map(worth).sum::<f64>());
        let excesses: Vec<_> =
            sizes.zip(&quotas).map(|(size, quota)| libm::log(size / quota)).collect();
        let error = excesses.iter().map(|excess| excess * excess).sum();
        if round >= DRIFTS && error < best.0 {
            best = (error, owners.clone(), capitals.clone());
            if excesses.iter().all(|excess| excess.abs() < TOLERANCE) {
                break;
            }
        }
        for (country, &excess) in excesses.iter().enumerate() {
            // A step grows while its direction stays the same, and shrinks when it reverses.
            let size = quotas[country] * (libm::exp(excess) / BLOATED).max(1.0);
            let (step, stride) = (&mut steps[country], stride(&size));
            let length = (step.abs() * if *step * excess > 0.0 { 1.25 } else { 0.55 })
                .clamp(stride / 100.0, stride * 2.0);
            *step = length.copysign(excess);
            delays[country] += *step * (excess.abs() * 12.0).min(1.0);
        }
        if round < DRIFTS {
            // The largest piece of each country comes last.
            for piece in &pieces {
                capitals[owners[piece[0]]] = graph.heart(piece);
            }
        }
    }
    (best.1, best.2)
}

/// The most common value. In a tie, the highest wins.
pub(crate) fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|count| count.1).map(|count| count.0)
}

/// Assigns a continent to each of the `land` provinces. The continents are the largest masses, each
/// with the islands nearest to it. If there are fewer masses than were asked for, the largest are
/// split.
pub(super) fn continents(
    graph: &Graph,
    land: &[Province],
    count: Option<usize>,
    random: &mut Random,
) -> Vec<usize> {
    let area =
        |nodes: &[usize]| nodes.iter().map(|&node| u64::from(land[node].pixels)).sum::<u64>();
    let mut masses = graph.pieces(|node| (node < land.len()).then_some(()));
    masses.order_by_key(|mass| std::cmp::Reverse(area(mass)));
    let total = area(&masses.concat()) as f64;
    let least = total * count.map_or(CONTINENT, |count| 0.15 / count as f64);
    let large = masses.iter().filter(|mass| area(mass) as f64 >= least).count().max(1);
    masses.truncate(large.min(count.unwrap_or(usize::MAX)));
    let mut parts = vec![1; masses.len()];
    for _ in masses.len()..count.unwrap_or(0) {
        let widest = (0..masses.len())
            .max_by_key(|&mass| area(&masses[mass]) / parts[mass] as u64)
            .unwrap_or(0);
        parts[widest] = (parts[widest] + 1).min(masses[widest].len());
    }
    let hearts = masses
        .iter()
        .zip(parts)
        .flat_map(|(mass, parts)| graph.spread(mass, &vec![1.0; parts], random));
    let by_land = graph
        .claim(hearts.zip(0..).map(|(heart, number)| (heart, number, 0)), |_, to| to < land.len());
    nearest(graph, &by_land)
}

/// Returns the owners, with each unowned node given to the nearest owner.
pub(in crate::world) fn nearest(graph: &Graph, owners: &[usize]) -> Vec<usize> {
    let starts = owners.iter().enumerate().filter(|(_, owner)| **owner != NOBODY);
    graph.claim(starts.map(|(node, &owner)| (node, owner, 0)), |_, _| true)
}
