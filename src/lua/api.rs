//! The modules and classes that Rust declares for recipes.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};

use super::settings;
use super::stdlib::stdlib;
use crate::bind::{self, ClassInfo, Module};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Decoders;
use crate::files::Source;

/// The standard Lua libraries that recipes can use.
pub(super) const LIBRARIES: [&str; 5] = ["coroutine", "math", "string", "table", "utf8"];

/// Whether the core or the stdlib has a module of this name.
pub(crate) fn is_built_in(name: &str) -> bool {
    let (stdlib, stem) = (stdlib(), name.replace('.', "/"));
    let has_file = |end| stdlib.find(&format!("{stem}{end}")).is_ok_and(|file| file.is_some());
    Api::core().module(name).is_some() || has_file(".lua") || has_file("/init.lua")
}

/// Everything that Rust offers to recipes, declared once.
#[derive(Clone, Default)]
pub(crate) struct Api {
    pub(super) modules: Vec<Module>,
    classes: HashMap<&'static str, (usize, usize)>,
    pub(super) decoders: Decoders,
}

impl Api {
    /// The API of the core, without an embedder's modules.
    pub(super) fn core() -> &'static Arc<Self> {
        // A `LazyLock` would name the bindings in a static, and so make the unit tests compile them
        // all.
        static CORE: OnceLock<Arc<Api>> = OnceLock::new();
        CORE.get_or_init(|| {
            let mut modules = crate::api::modules();
            modules.extend(crate::games::lua_modules());
            modules.push(super::house::module());
            modules.push(settings::module(|| &Self::core().modules));
            let api = modules.into_iter().try_fold(Self::default(), Self::with);
            Arc::new(api.expect("the core's modules and classes have distinct names"))
        })
    }

    /// Returns the core's API with an embedder's modules added.
    pub fn extended<'a>(
        mut modules: impl ExactSizeIterator<Item = &'a Module>,
    ) -> Result<Arc<Self>> {
        if modules.len() == 0 {
            return Ok(Self::core().clone());
        }
        let api = modules.try_fold(Self::clone(Self::core()), |api, module| {
            if is_built_in(module.name) {
                return Err(name_taken("module", module.name));
            }
            api.with(module.clone())
        });
        api.map(Arc::new)
    }

    fn with(mut self, module: Module) -> Result<Self> {
        if self.module(module.name).is_some() || LIBRARIES.contains(&module.name) {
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

    /// Returns the API that a Lua state was set up with.
    pub(super) fn of(lua: &mlua::Lua) -> Arc<Self> {
        lua.app_data_ref::<Arc<Self>>().map_or_else(|| Self::core().clone(), |api| api.clone())
    }

    pub(super) fn module(&self, name: &str) -> Option<&Module> {
        self.modules.iter().find(|module| module.name == name)
    }

    pub(super) fn class(&self, name: &str) -> Option<&ClassInfo> {
        self.classes.get(name).map(|&(outer, inner)| &self.modules[outer].classes[inner])
    }
}

fn name_taken(kind: &str, name: &str) -> Diagnostic {
    Diagnostic::error("USAGE_MODULE", format!("there is a {kind} named `{name}` already"))
        .remedy("start the name with your program's, as in `mygame.Map`")
}

/// The Lua language server's definition files for the Rust core, by path.
pub(crate) fn definitions() -> BTreeMap<String, String> {
    let mut files = bind::definitions(&Api::core().modules);
    files.insert("globals.lua".into(), include_str!("globals.d.lua").into());
    files
}
