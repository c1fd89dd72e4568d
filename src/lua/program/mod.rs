//! A recipe whose top level has run.

mod running;

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use mlua::Lua;

use super::bytecode::load_bytecode;
use super::declare::{self, Declared, OptionCall, RecipeOption};
use super::fingerprint::{Blocks, Walk};
use super::freeze::Freezer;
use super::handle::Handle;
use super::heap::{Heap, Item};
use super::limits::{Monitor, supervise};
use super::marshal::to_lua;
use super::modules::{Chunk, Found, Modules, compile, instantiate};
use super::raising::{diagnostic, raise};
use super::setup::Setup;
use super::state::State;
use super::vm::{Hooks, Vm};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Decoders, Digest, Graph, Job, Runner, Value};
use running::Running;

/// Separates the parts of a question that a running step records. The parts are its kind and its
/// arguments.
const SEPARATOR: &str = "\0";
/// The question for the exact text of the Lua files that the top level loaded.
const LAYOUT: &str = "layout";
/// The question for a global, which is the last argument. The other arguments are globals that were
/// read earlier, and may share tables with it.
const GLOBAL: &str = "global";
const OPTION: &str = "option";
/// The question for a module. The arguments are the root of the file that requires it, and its
/// name.
const MODULE: &str = "module";

struct Shared {
    setup: Setup,
    recipe: Chunk,
    modules: Arc<Modules>,
    heap: Arc<Heap>,
    blocks: Blocks,
    /// Each step's name and function.
    steps: Vec<(Arc<str>, Item)>,
    layout: Digest,
}

pub(crate) struct Program {
    shared: Arc<Shared>,
    pub graph: Arc<Graph>,
    pub options: Vec<RecipeOption>,
}

fn top_level_hooks(
    lua: &Lua,
    setup: &Setup,
    modules: &Arc<Modules>,
    declared: &Rc<RefCell<Declared>>,
) -> mlua::Result<Hooks> {
    lua.set_app_data(setup.api.clone());
    lua.set_named_registry_value("steps", lua.create_table()?)?;
    let reader = declared.clone();
    let undefined = move |_: &Lua, (_, name): (mlua::Value, mlua::Value)| {
        reader.borrow_mut().read_undefined(name.as_string().map(mlua::LuaString::to_string_lossy));
        Ok(())
    };
    lua.globals().set_metatable(Some(
        lua.create_table_from([("__index", lua.create_function(undefined)?)])?,
    ))?;
    let (steps, options, set, modules) =
        (declared.clone(), declared.clone(), setup.set.clone(), modules.clone());
    let step = move |lua: &Lua, (name, second, third)| {
        let state = State::of(lua);
        state.spend_native_call()?;
        let (step, function) =
            declare::step(lua, name, second, third).map_err(|error| state.fail(error))?;
        let handle = Handle(step.name.clone());
        if let Some(warning) = declare::misspelt_need(&step, &function, &steps.borrow()) {
            state.job.report(warning).map_err(|error| state.fail(error))?;
        }
        let mut steps = steps.borrow_mut();
        steps.undefined = None;
        steps.keep(
            &state,
            [&step.name, step.description.as_deref().unwrap_or_default()],
            &step.arguments,
        )?;
        steps.graph.add(step).map_err(|error| state.fail(error))?;
        lua.named_registry_value::<mlua::Table>("steps")?.raw_push(function)?;
        Ok(handle)
    };
    let option = move |lua: &Lua, arguments| {
        let call = OptionCall::read(lua, arguments).or_else(raise)?;
        let value = call.value(&set).map_err(|error| State::of(lua).exceed(error))?;
        let mut declared = options.borrow_mut();
        if declared.graph.options.insert(call.name.clone(), declare::as_text(&value)).is_none() {
            let texts = [&call.name, call.description.as_deref().unwrap_or_default()];
            declared.keep(&State::of(lua), texts, std::slice::from_ref(&call.default))?;
            declared.options.push(RecipeOption {
                name: call.name,
                default: declare::as_text(&call.default),
                description: call.description,
            });
        }
        to_lua(lua, &value)
    };
    let noted = RefCell::new(HashSet::new());
    Ok(Hooks {
        step: lua.create_function(step)?,
        option: lua.create_function(option)?,
        find_module: lua.create_function(move |lua, (name, scope): (String, String)| {
            let found = modules.find(&name, &scope);
            if let Ok(Found::File(chunk)) = &found
                && let Some(note) = &chunk.encoding_note
                && noted.borrow_mut().insert(chunk.path.clone())
            {
                State::of(lua).job.report(note.clone()).or_else(raise)?;
            }
            instantiate(lua, found)
        })?,
    })
}

/// A recipe's Lua state after its top level has run.
struct TopLevel {
    vm: Vm,
    modules: Arc<Modules>,
    chunk: Chunk,
    declared: Rc<RefCell<Declared>>,
}

impl TopLevel {
    fn run(setup: &Setup, job: &Arc<Job>, monitor: Arc<Monitor>) -> Result<Self> {
        let modules = Arc::new(Modules::new(setup));
        let chunk = match &setup.text {
            Some(text) => compile(&setup.recipe, text.to_string())?,
            None => modules.load(&setup.recipe)?,
        };
        chunk.encoding_note.iter().try_for_each(|note| job.report(note.clone()))?;
        let declared = Rc::<RefCell<Declared>>::default();
        let failed = |error| diagnostic(&error);
        let vm = Vm::new(job.clone(), monitor, None, |lua| {
            top_level_hooks(lua, setup, &modules, &declared)
        })
        .map_err(failed)?;
        let fallback = || vm.lua.globals().metatable()?.raw_get::<mlua::Value>("__index").ok();
        let ours = fallback();
        let outcome = vm.call(load_bytecode(&vm.lua, &chunk.bytecode).map_err(failed)?, (), &[]);
        let warnings = modules.unquoted_settings(&chunk, &declared.borrow().all_undefined);
        warnings.into_iter().try_for_each(|warning| job.report(warning))?;
        outcome.map_err(|error| modules.locate(error, &chunk, None).or_in_file(&setup.recipe))?;
        if fallback().is_some_and(|index| !index.is_nil() && Some(index) != ours) {
            let message = "the metatable that was put on `_G` has no effect inside steps";
            let warning = Diagnostic::warning("RECIPE_GLOBALS", message).in_file(&setup.recipe);
            job.report(warning.remedy("keep default values in a table of your own"))?;
        }
        Ok(Self { vm, modules, chunk, declared })
    }
}

impl Program {
    /// How to read back each kind of userdata that its steps can make.
    pub fn decoders(&self) -> &Decoders {
        &self.shared.setup.api.decoders
    }

    /// Runs a recipe's top level, whose messages go to `job`.
    pub fn evaluate(setup: Setup, job: &Arc<Job>) -> Result<Self> {
        let (job, recipe, cancel) = (job.clone(), setup.recipe.clone(), setup.cancel.clone());
        supervise(setup.limits, &cancel, move |monitor| Self::declare(setup, &job, monitor))
            .map_err(|error| {
                if error.code.starts_with("LIMIT") { error.or_in_file(&recipe) } else { error }
            })
    }

    /// Runs a top level whose steps are not wanted. That spares copying all that it has loaded.
    pub fn run_top_level(setup: Setup, job: &Arc<Job>) -> Result<()> {
        let (job, cancel) = (job.clone(), setup.cancel.clone());
        supervise(setup.limits, &cancel, move |monitor| {
            TopLevel::run(&setup, &job, monitor).map(drop)
        })
    }

    fn declare(setup: Setup, job: &Arc<Job>, monitor: Arc<Monitor>) -> Result<Self> {
        let TopLevel { vm, modules, chunk, declared } = TopLevel::run(&setup, job, monitor)?;
        let failed = |error| diagnostic(&error);
        let (heap, functions) = vm
            .lua
            .named_registry_value("steps")
            .and_then(|steps| Freezer::freeze(&vm, &steps))
            .map_err(failed)?;

        let Declared { mut graph, options, .. } = declared.take();
        let is_known = |name: &String| {
            graph.options.contains_key(name)
                || heap.possible_options.iter().any(|text| text == name.as_bytes())
        };
        if let Some(name) = setup.set.keys().find(|name| !is_known(name)) {
            return Err(Diagnostic::error(
                "USAGE_OPTION",
                format!("the recipe has no option named `{name}`"),
            )
            .remedy(
                "--list shows its options; one in a module counts once the top level requires that",
            )
            .suggest(name, graph.options.keys().map(String::as_str)));
        }
        let blocks = Blocks::default();
        for (step, function) in graph.steps.iter_mut().zip(&functions) {
            let in_step = |error: Diagnostic| step.locate(error.in_step(&step.name));
            step.code = Walk::of_step(&heap, &blocks, function).map_err(in_step)?.finish();
        }
        let steps = graph.steps.iter().map(|step| step.name.clone()).zip(functions).collect();
        let (layout, heap) = (modules.layout(&chunk), Arc::new(heap));
        let shared = Shared { layout, setup, recipe: chunk, modules, heap, blocks, steps };
        Ok(Self { shared: Arc::new(shared), graph: Arc::new(graph), options })
    }
}

impl Shared {
    fn answer(&self, step: usize, question: &[&str]) -> Result<Option<Digest>> {
        Ok(match *question {
            [LAYOUT] => Some(self.layout),
            [OPTION, name] => self.setup.set.get(name).map(|text| Digest::of(text.as_bytes())),
            [MODULE, scope, name] => Some(self.modules.digest(name, scope)),
            [GLOBAL, ref names @ .., last] if self.heap.globals.contains_key(last) => {
                let mut walk = Walk::of_step(&self.heap, &self.blocks, &self.steps[step].1)?;
                for (name, item) in names
                    .iter()
                    .chain([&last])
                    .filter_map(|name| self.heap.globals.get_key_value(*name))
                {
                    walk.restart();
                    walk.add(name, item)?;
                }
                Some(walk.finish().digest)
            }
            _ => None,
        })
    }
}

impl Runner for Program {
    fn run(&self, step: usize, job: &Arc<Job>, arguments: Vec<Value>) -> Result<Value> {
        let (setup, shared, job) = (&self.shared.setup, self.shared.clone(), job.clone());
        supervise(setup.limits, &setup.cancel, move |monitor| {
            Running::run(&shared, step, &job, arguments, monitor)
        })
        .map_err(|error| {
            let origin = self.graph.steps[step].origin.as_ref();
            let call = origin.map(|(file, line)| (file.as_str(), *line));
            self.shared.modules.locate(error, &self.shared.recipe, call)
        })
    }

    fn answer(&self, step: usize, question: &str) -> Option<Digest> {
        self.shared
            .answer(step, &question.split(SEPARATOR).collect::<Vec<_>>())
            .unwrap_or(Some(Digest::default()))
    }

    fn subject(&self, question: &str) -> String {
        match question.split(SEPARATOR).collect::<Vec<_>>()[..] {
            [GLOBAL, .., "random seed"] => "the recipe's random seed".into(),
            [GLOBAL, .., name] if let Some(file) = name.strip_prefix("require ") => {
                format!("the module in `{file}`")
            }
            [kind, .., name] => format!("{kind} `{name}`"),
            _ => "it catches errors, whose messages hold line numbers, and the text of a Lua file"
                .into(),
        }
    }
}
