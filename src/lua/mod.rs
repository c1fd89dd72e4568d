//! The Lua host: the only code that names mlua.
//!
//! A recipe's top level runs once and declares steps. Each step's function is then frozen with all
//! that it can reach, and runs as a copy in a fresh state, so it sees nothing that was not hashed.

mod api;
mod bind;
mod bytecode;
mod declare;
mod errors;
mod fingerprint;
mod freeze;
mod limits;
mod marshal;
mod modules;
mod native;
mod program;
mod thaw;
mod vm;
mod weights;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

use bind::{ClassInfo, Module};
pub use limits::Limits;
pub(crate) use modules::STDLIB_ROOT;
pub use program::RecipeOption;
pub(crate) use program::{Program, Setup};

use crate::engine::Decoders;
use crate::files::Memory;

/// Everything that the Rust core offers, declared once.
struct Api {
    modules: Vec<Module>,
    classes: HashMap<&'static str, (usize, usize)>,
    decoders: Decoders,
}

static API: LazyLock<Api> = LazyLock::new(|| {
    let mut api =
        Api { modules: api::modules(), classes: HashMap::new(), decoders: Decoders::new() };
    for (outer, module) in api.modules.iter().enumerate() {
        for (inner, class) in module.classes.iter().enumerate() {
            assert!(
                api.classes.insert(class.name, (outer, inner)).is_none(),
                "two classes are named {}",
                class.name
            );
            api.decoders.insert(class.name, class.decode);
        }
    }
    api
});

impl Api {
    fn module(&self, name: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.name == name)
    }

    fn class(&self, name: &str) -> Option<&ClassInfo> {
        self.classes.get(name).map(|&(outer, inner)| &self.modules[outer].classes[inner])
    }
}

/// How to read back each kind of userdata.
pub(crate) fn decoders() -> &'static Decoders {
    &API.decoders
}

/// The Lua libraries that are built into the binary.
pub(crate) fn stdlib() -> Arc<Memory> {
    static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));
    let mut stdlib = Memory::default();
    FILES.iter().for_each(|&(path, bytes)| stdlib.insert(path, bytes));
    Arc::new(stdlib)
}

/// The Lua language server's definition files for the Rust core, by path.
pub(crate) fn definitions() -> BTreeMap<String, String> {
    let mut files = bind::definitions(&API.modules);
    files.insert("globals.lua".into(), include_str!("globals.d.lua").into());
    files
}
