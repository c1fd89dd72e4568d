//! Distances, means and connected sets on a map whose left and right edges join.

/// The step from one point to another, the short way round a map of this width.
pub(crate) fn offset(from: (f64, f64), to: (f64, f64), width: f64) -> (f64, f64) {
    let east = to.0 - from.0;
    (if east.abs() * 2.0 > width { east - width.copysign(east) } else { east }, to.1 - from.1)
}

/// The squared length of [`offset`], as an integer sort key.
pub(crate) fn squared_distance(from: (f64, f64), to: (f64, f64), width: f64) -> u64 {
    let (east, south) = offset(from, to, width);
    ((east * east + south * south) * 16.0) as u64
}

/// The mean of one or more points on a map of this width.
pub(crate) fn middle(points: impl Iterator<Item = (f64, f64)> + Clone, width: f64) -> (f64, f64) {
    let (first, count) =
        (points.clone().next().unwrap_or_default(), points.clone().count().max(1) as f64);
    let sum = points
        .map(|point| offset(first, point, width))
        .fold((0.0, 0.0), |sum, step| (sum.0 + step.0, sum.1 + step.1));
    ((first.0 + sum.0 / count).rem_euclid(width), first.1 + sum.1 / count)
}

/// The four pixels that share an edge with a pixel. At the top or left edge, the coordinate wraps
/// to `u32::MAX`.
#[inline]
pub(crate) fn beside((x, y): (u32, u32)) -> [(u32, u32); 4] {
    [(x.wrapping_add(1), y), (x, y.wrapping_add(1)), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))]
}

/// The connected components of the `wanted` nodes. Each starts with its lowest node.
pub(crate) fn components<'a>(
    count: usize,
    neighbors: impl Fn(usize) -> &'a [usize],
    wanted: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut is_open: Vec<_> = (0..count).map(wanted).collect();
    let mut sets = Vec::new();
    for first in 0..count {
        let mut set = Vec::from_iter(std::mem::take(&mut is_open[first]).then_some(first));
        let mut next = 0;
        while let Some(&node) = set.get(next) {
            set.extend(
                neighbors(node).iter().filter(|&&other| std::mem::take(&mut is_open[other])),
            );
            next += 1;
        }
        sets.extend((!set.is_empty()).then_some(set));
    }
    sets
}
