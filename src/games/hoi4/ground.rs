//! What the height map and the terrain map mean.

use std::collections::BTreeMap;

use crate::diagnostic::Result;
use crate::games::paradox::survey::script;
use crate::games::paradox::{Item, Layers};

/// The lowest grey level of land.
pub(super) const SEA_LEVEL: f32 = 95.0;
/// What grows on the indices of the game's terrain map. Bare hills and mountains are left out.
const STOCK_GROUND: [(&str, &[u8]); 8] = [
    ("grass", &[0, 13]),
    ("forest", &[1]),
    ("woods", &[4]),
    ("steppe", &[5]),
    ("desert", &[3, 7, 8, 12, 18]),
    ("marsh", &[9]),
    ("snow", &[16, 19]),
    ("jungle", &[21, 22, 27]),
];

/// The word for each index of the terrain map: the mod's, or else the game's.
pub(super) fn ground_words(layers: &Layers) -> Result<BTreeMap<u8, String>> {
    let mut words = BTreeMap::new();
    for (word, indices) in STOCK_GROUND {
        words.extend(indices.iter().map(|&index| (index, word.to_owned())));
    }
    for file in layers.files("common/terrain", "txt")? {
        let Some(file) = script(layers, &file.path)? else { continue };
        for entry in file.root().all("terrain").flat_map(Item::items) {
            let Some(word) = entry.get("type").and_then(Item::text) else { continue };
            let is_snow = entry.get("perm_snow").is_some_and(Item::is_yes);
            let indices = entry.get("color").into_iter().flat_map(Item::listed_ids);
            for index in indices.filter_map(|index| u8::try_from(index).ok()) {
                words.insert(index, if is_snow { "snow" } else { word }.to_owned());
            }
        }
    }
    Ok(words)
}
