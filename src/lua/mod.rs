//! The Lua host: the only code that names mlua.
//!
//! A recipe's top level runs once and declares steps. Each step's function is then frozen with all
//! that it can reach, and runs as a copy in a fresh state, so it sees nothing that was not hashed.

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the reference reads all of it"))]
mod annotations;
mod bytecode;
mod declare;
mod errors;
mod fingerprint;
mod freeze;
mod limits;
mod locate;
mod marshal;
mod maths;
mod modules;
mod native;
mod program;
#[cfg(feature = "cli")]
mod reference;
mod settings;
mod thaw;
mod vm;
mod weights;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, LazyLock};

pub use limits::Limits;
pub(crate) use modules::{STDLIB_ROOT, is_built_in};
pub use program::RecipeOption;
pub(crate) use program::{Program, Setup};
#[cfg(feature = "cli")]
pub(crate) use reference::reference;

use crate::bind::{self, ClassInfo, Module};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Decoders;
use crate::files::Memory;

/// Everything that Rust offers to recipes, declared once.
#[derive(Clone, Default)]
pub(crate) struct Api {
    modules: Vec<Module>,
    classes: HashMap<&'static str, (usize, usize)>,
    decoders: Decoders,
}

/// That of the core alone.
static API: LazyLock<Arc<Api>> = LazyLock::new(|| {
    let api = crate::api::modules()
        .into_iter()
        .chain(crate::games::lua_modules())
        .chain([settings::module()])
        .try_fold(Api::default(), Api::with);
    Arc::new(api.expect("the core's modules and classes have names of their own"))
});

impl Api {
    /// The core's, with an embedder's modules.
    pub fn extended<'a>(
        mut modules: impl ExactSizeIterator<Item = &'a Module>,
    ) -> Result<Arc<Self>> {
        if modules.len() == 0 {
            return Ok(API.clone());
        }
        let api = modules.try_fold(Self::clone(&API), |api, module| {
            if is_built_in(module.name) {
                return Err(name_taken("module", module.name));
            }
            api.with(module.clone())
        });
        api.map(Arc::new)
    }

    fn with(mut self, module: Module) -> Result<Self> {
        if self.module(module.name).is_some() || vm::LIBRARIES.contains(&module.name) {
            return Err(name_taken("module", module.name));
        }
        for (number, class) in module.classes.iter().enumerate() {
            if self.classes.insert(class.name, (self.modules.len(), number)).is_some() {
                return Err(name_taken("class", class.name));
            }
            self.decoders.insert(class.name, class.decode);
        }
        self.modules.push(module);
        Ok(self)
    }

    /// The one that a state was given when its hooks were made.
    fn of(lua: &mlua::Lua) -> Arc<Self> {
        lua.app_data_ref::<Arc<Self>>().map_or_else(|| API.clone(), |api| api.clone())
    }

    fn module(&self, name: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.name == name)
    }

    fn class(&self, name: &str) -> Option<&ClassInfo> {
        self.classes.get(name).map(|&(outer, inner)| &self.modules[outer].classes[inner])
    }
}

fn name_taken(kind: &str, name: &str) -> Diagnostic {
    Diagnostic::error("USAGE_MODULE", format!("there is a {kind} named `{name}` already"))
        .remedy("start the name with your program's, as in `mygame.Map`")
}

static STDLIB_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

/// The Lua libraries that are built into the binary.
pub(crate) fn stdlib() -> Arc<Memory> {
    let mut stdlib = Memory::default();
    STDLIB_FILES.iter().for_each(|&(path, bytes)| stdlib.insert(path, bytes));
    Arc::new(stdlib)
}

/// The Lua language server's definition files for the Rust core, by path.
pub(crate) fn definitions() -> BTreeMap<String, String> {
    let mut files = bind::definitions(&API.modules);
    files.insert("globals.lua".into(), include_str!("globals.d.lua").into());
    files
}
