//! Which recipe an output folder was built from, and with which options.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::engine::Digest;
use crate::files::path;
use crate::order::IntoMap;

/// What a build was started with. The list of outputs keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The path from the output folder to the recipe, so that the two can be moved together.
    recipe: String,
    /// The options that were set.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub set: BTreeMap<String, String>,
    /// A digest of the path of each root that the user named. The path itself is not stored,
    /// because an output folder may be untrusted and must not be able to grant a root.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub roots: BTreeMap<String, String>,
}

impl Origin {
    /// All the paths must be absolute and free of links.
    pub fn new(
        recipe: &Path,
        out: &Path,
        set: BTreeMap<String, String>,
        roots: &[(&str, PathBuf)],
    ) -> Self {
        let shared = out.components().zip(recipe.components()).take_while(|(a, b)| a == b).count();
        let recipe = match shared {
            // They are on different drives.
            0 => path::for_people(recipe).to_string_lossy().into_owned(),
            _ => {
                let up = out.iter().skip(shared).map(|_| "..".into());
                let down = recipe.iter().skip(shared).map(|name| name.to_string_lossy());
                up.chain(down).collect::<Vec<_>>().join("/")
            }
        };
        let digest = |folder: &Path| Digest::of(folder.as_os_str().as_encoded_bytes()).to_string();
        let roots = roots.iter().map(|(name, folder)| ((*name).to_owned(), digest(folder)));
        Self { recipe, set, roots: roots.into_map() }
    }

    /// The recipe's path, given the real path of the output folder. The recipe may no longer exist.
    pub fn recipe(&self, out: &Path) -> PathBuf {
        let mut place = out.to_owned();
        for part in Path::new(&self.recipe).components() {
            match part {
                Component::ParentDir => _ = place.pop(),
                _ => place.push(part),
            }
        }
        path::for_people(&place)
    }
}
