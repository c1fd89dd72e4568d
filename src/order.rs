//! Stable sorting. The standard library compiles a copy of its sort for each closure, so the crate
//! sorts positions with one shared copy and then moves the items. A hot loop can use
//! `sort_unstable`.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// The stable sorts of a slice.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Calls `key` once for each item.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|a, b| compare(&self[a], &self[b]));
        apply(self, &swaps);
    }

    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        let mut keys = Vec::with_capacity(self.len());
        for item in &*self {
            keys.push(key(item));
        }
        apply(self, &swaps(keys.len(), &|a, b| keys[a].cmp(&keys[b])));
    }
}

/// Use this in place of `collect`, which compiles a sort for each iterator that makes a `BTreeMap`.
pub(crate) trait IntoMap<K: Ord, V>: Iterator<Item = (K, V)> + Sized {
    fn into_map(self) -> BTreeMap<K, V> {
        let mut map = BTreeMap::new();
        for (key, value) in self {
            map.insert(key, value);
        }
        map
    }
}

impl<K: Ord, V, I: Iterator<Item = (K, V)>> IntoMap<K, V> for I {}

/// Computes the swaps that sort the items: for each position in turn, the position to swap it with.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&a, &b| compare(a, b));
    // Where each item is now, and which item is at each position.
    let (mut places, mut items) = (Vec::from_iter(0..count), Vec::from_iter(0..count));
    for (to, source) in sources.iter_mut().enumerate() {
        let from = places[*source];
        items[from] = items[to];
        places[items[to]] = from;
        *source = from;
    }
    sources
}

fn apply<T>(items: &mut [T], swaps: &[usize]) {
    for (to, &from) in swaps.iter().enumerate() {
        items.swap(to, from);
    }
}

#[cfg(test)]
mod tests {
    use super::Order;

    #[test]
    fn equal_keys_keep_their_order() {
        for count in 0..60_u32 {
            let mut pairs: Vec<_> = (0..count).map(|n| (n * n * 7 % 11, n)).collect();
            let (mut compared, mut expected) = (pairs.clone(), pairs.clone());
            expected.sort_unstable();
            pairs.order_by_key(|pair| pair.0);
            compared.order_by(|a, b| a.0.cmp(&b.0));
            assert_eq!((&pairs, &compared), (&expected, &expected));
        }
    }
}
