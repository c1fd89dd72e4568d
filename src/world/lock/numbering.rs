//! Assigns IDs from 1 without a gap, and changes as few existing IDs as possible.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::section::damaged;
use crate::diagnostic::Result;

/// A place's ID, and the one that it was first given. A new place has 0 for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Number(pub u32, pub u32);

/// Gives the places, which are listed by serial, the IDs from 1 to their count.
///
/// A place keeps its ID if that is in the range. A place in `returned` takes its ID back from a
/// newer place, or from one whose first ID was different. The rest get their first IDs if those are
/// free, and otherwise fill the gaps.
pub(super) fn renumber(places: &mut BTreeMap<u32, Number>, returned: &BTreeSet<u32>) {
    let count = places.len() as u32;
    let mut holders = BTreeMap::new();
    for has_returned in [false, true] {
        for (&serial, &Number(id, _)) in places.iter() {
            let yields =
                |&holder: &u32| has_returned && (holder > serial || places[&holder].1 != id);
            if returned.contains(&serial) == has_returned
                && (1..=count).contains(&id)
                && holders.get(&id).is_none_or(yields)
            {
                holders.insert(id, serial);
            }
        }
    }
    let mut unnumbered = Vec::new();
    for (&serial, &Number(id, first)) in places.iter() {
        if holders.get(&id) == Some(&serial) {
            continue;
        } else if (1..=count).contains(&first) && !holders.contains_key(&first) {
            holders.insert(first, serial);
        } else {
            unnumbered.push(serial);
        }
    }
    let free: Vec<_> = (1..=count).filter(|id| !holders.contains_key(id)).collect();
    holders.extend(free.into_iter().zip(unnumbered));
    for (id, serial) in holders {
        let first = places[&serial].1;
        places.insert(serial, Number(id, if first == 0 { id } else { first }));
    }
}

/// The serials in the order of their IDs, which must run from 1 without a gap.
pub(super) fn by_id(kind: &str, places: &BTreeMap<u32, Number>) -> Result<Vec<u32>> {
    let serials: BTreeMap<_, _> =
        places.iter().map(|(&serial, number)| (number.0, serial)).collect();
    if !serials.keys().copied().eq(1..=places.len() as u32) {
        return Err(damaged(kind));
    }
    Ok(serials.into_values().collect())
}
