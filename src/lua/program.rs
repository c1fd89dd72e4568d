//! A recipe whose top level has run, and the running of its steps.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, MultiValue};
use serde::Serialize;

use super::Api;
use super::declare::{self, Declared, OptionCall};
use super::errors::diagnostic;
use super::fingerprint::Walk;
use super::freeze::{Freezer, Heap, Item};
use super::limits::{Leash, Limits, supervise};
use super::marshal::{from_lua, to_lua};
use super::modules::{Found, Modules, compile, instantiate};
use super::native::{Handle, host_table, raise};
use super::thaw::Thawer;
use super::vm::{Hooks, State, Vm, load_bytecode};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Cancel, Decoders, Digest, Graph, Inputs, Job, Runner, Value};
use crate::files::Source;

/// The questions that a running step records, as the kind and its arguments with this between them.
const SEPARATOR: &str = "\0";
/// The exact text of the Lua files that the top level loaded.
const LAYOUT: &str = "layout";
/// A global: the last argument. The others were read before it, and may share tables with it.
const GLOBAL: &str = "global";
const OPTION: &str = "option";
/// A module: the root of the file that requires it, and its name.
const MODULE: &str = "module";

/// An option that a recipe declares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RecipeOption {
    /// The name that `--set` takes.
    pub name: String,
    /// The default, as `--set` would take it.
    pub default: String,
    /// What the recipe says of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// What a recipe is evaluated with.
pub(crate) struct Setup {
    pub inputs: Arc<Inputs>,
    /// The recipe's file name.
    pub recipe: String,
    /// Its text, if that is not in the file.
    pub text: Option<Arc<str>>,
    pub api: Arc<Api>,
    /// The name that each library gives itself, by its root.
    pub library_names: BTreeMap<String, String>,
    /// The user's `--set` values.
    pub set: BTreeMap<String, String>,
    pub limits: Limits,
    pub cancel: Cancel,
}

struct Shared {
    setup: Setup,
    modules: Arc<Modules>,
    heap: Arc<Heap>,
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
        reader.borrow_mut().undefined = name.as_string().map(mlua::LuaString::to_string_lossy);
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
    let doubted = RefCell::new(HashSet::new());
    Ok(Hooks {
        step: lua.create_function(step)?,
        option: lua.create_function(option)?,
        find_module: lua.create_function(move |lua, (name, scope): (String, String)| {
            let found = modules.find(&name, &scope);
            if let Ok(Found::File(chunk)) = &found
                && let Some(doubt) = &chunk.doubt
                && doubted.borrow_mut().insert(chunk.path.clone())
            {
                State::of(lua).job.report(doubt.clone()).or_else(raise)?;
            }
            instantiate(lua, found)
        })?,
    })
}

impl Program {
    /// How to read back each kind of userdata that its steps can make.
    pub fn decoders(&self) -> &Decoders {
        &self.shared.setup.api.decoders
    }

    /// Runs a recipe's top level, whose messages go to `job`.
    pub fn evaluate(setup: Setup, job: &Arc<Job>) -> Result<Self> {
        let (job, recipe, cancel) = (job.clone(), setup.recipe.clone(), setup.cancel.clone());
        supervise(setup.limits, &cancel, move |leash| Self::declare(setup, &job, leash)).map_err(
            |error| if error.code.starts_with("LIMIT") { error.or_in_file(&recipe) } else { error },
        )
    }

    fn declare(setup: Setup, job: &Arc<Job>, leash: Arc<Leash>) -> Result<Self> {
        let modules = Arc::new(Modules::new(&setup));
        let chunk = match &setup.text {
            Some(text) => compile(&setup.recipe, text.to_string())?,
            None => modules.load(&setup.recipe)?,
        };
        chunk.doubt.iter().try_for_each(|doubt| job.report(doubt.clone()))?;
        let declared = Rc::<RefCell<Declared>>::default();
        let failed = |error| diagnostic(&error);
        let vm = Vm::new(job.clone(), leash, None, |lua| {
            top_level_hooks(lua, &setup, &modules, &declared)
        })
        .map_err(failed)?;
        let fallback = || vm.lua.globals().metatable()?.raw_get::<mlua::Value>("__index").ok();
        let ours = fallback();
        vm.call(load_bytecode(&vm.lua, &chunk.bytecode).map_err(failed)?, (), &[])
            .map_err(|error| error.or_in_file(&setup.recipe))?;
        if fallback().is_some_and(|own| !own.is_nil() && Some(own) != ours) {
            let message = "the metatable that was put on `_G` has no effect inside steps";
            let warning = Diagnostic::warning("RECIPE_GLOBALS", message).in_file(&setup.recipe);
            job.report(warning.remedy("keep default values in a table of your own"))?;
        }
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
        for (step, function) in graph.steps.iter_mut().zip(&functions) {
            let in_step = |error: Diagnostic| {
                step.locate(Diagnostic {
                    message: format!("in step `{}`: {}", step.name, error.message),
                    ..error
                })
            };
            step.code = Walk::of_step(&heap, function).map_err(in_step)?.finish();
        }
        let steps = graph.steps.iter().map(|step| step.name.clone()).zip(functions).collect();
        let shared =
            Shared { layout: modules.layout(&chunk), setup, modules, heap: Arc::new(heap), steps };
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
                let mut walk = Walk::of_step(&self.heap, &self.steps[step].1)?;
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

/// One step while it runs.
struct Running {
    shared: Arc<Shared>,
    step: usize,
    job: Arc<Job>,
    /// The globals that the step has read or assigned.
    touched: RefCell<HashSet<String>>,
    /// Those of them that are tables, functions or userdata of the recipe's, in order.
    thawed: RefCell<Vec<String>>,
    /// The Lua files that it required.
    files: RefCell<Vec<String>>,
}

impl Running {
    fn depend_on(&self, question: &[&str]) -> Result<()> {
        let answer = self.shared.answer(self.step, question);
        self.job
            .depend_on(question.join(SEPARATOR), answer.clone().unwrap_or(Some(Digest::default())));
        answer.map(drop)
    }

    fn hooks(self: &Rc<Self>, lua: &Lua) -> mlua::Result<Hooks> {
        lua.set_app_data(self.shared.setup.api.clone());
        let step = |_: &Lua, ()| {
            let error =
                Diagnostic::error("RECIPE_NESTED_STEP", "a step cannot be declared inside a step");
            raise::<()>(
                error.remedy("declare it at the top level, and list it among this step's needs"),
            )
        };
        let this = self.clone();
        let option = move |lua: &Lua, arguments| {
            let call = OptionCall::read(lua, arguments).or_else(raise)?;
            this.depend_on(&[OPTION, &call.name]).or_else(raise)?;
            to_lua(
                lua,
                &call
                    .value(&this.shared.setup.set)
                    .map_err(|error| State::of(lua).exceed(error))?,
            )
        };
        let this = self.clone();
        let find_module = move |lua: &Lua, (name, scope): (String, String)| {
            this.depend_on(&[MODULE, &scope, &name]).or_else(raise)?;
            let found = this.shared.modules.find(&name, &scope);
            if let Ok(Found::File(chunk)) = &found {
                this.files.borrow_mut().push(chunk.path.clone());
            }
            instantiate(lua, found)
        };
        Ok(Hooks {
            step: lua.create_function(step)?,
            option: lua.create_function(option)?,
            find_module: lua.create_function(find_module)?,
        })
    }

    /// The recipe's global of this name, the first time that the step reads it.
    fn global(&self, lua: &Lua, thawer: &mut Thawer, name: String) -> mlua::Result<mlua::Value> {
        if self.touched.borrow().contains(&name) || name.contains(SEPARATOR) {
            return Ok(mlua::Nil);
        }
        State::of(lua).spend_native_call()?;
        let item = self.shared.heap.globals.get(&name);
        let earlier =
            if let Some(Item::Node(_)) = item { self.thawed.borrow().clone() } else { Vec::new() };
        let question: Vec<&str> = [GLOBAL]
            .into_iter()
            .chain(earlier.iter().map(String::as_str))
            .chain([&*name])
            .collect();
        self.depend_on(&question).or_else(raise)?;
        let value = item.map_or(Ok(mlua::Nil), |item| thawer.thaw(lua, item))?;
        lua.globals().raw_set(&*name, &value)?;
        if let Some(Item::Node(_)) = item {
            self.thawed.borrow_mut().push(name.clone());
        }
        self.touched.borrow_mut().insert(name);
        Ok(value)
    }

    /// Rebuilds the step's function in `vm`, with the recipe's globals ready to be fetched.
    fn prepare(self: &Rc<Self>, vm: &Vm) -> mlua::Result<mlua::Function> {
        let (lua, heap) = (&vm.lua, &self.shared.heap);
        let mut thawer = Thawer::new(vm, heap.clone())?;
        let function = lua.unpack(thawer.thaw(lua, &self.shared.steps[self.step].1)?)?;
        for (table, field, item) in &heap.patches {
            host_table(lua, table)?.0.raw_set(field.as_str(), thawer.thaw(lua, item)?)?;
        }
        let name = |key: &mlua::Value| key.as_string().map(mlua::LuaString::to_string_lossy);
        let this = self.clone();
        let read = move |lua: &Lua, (_, key): (mlua::Value, mlua::Value)| {
            name(&key).map_or(Ok(mlua::Nil), |name| this.global(lua, &mut thawer, name))
        };
        let this = self.clone();
        let assign =
            move |_: &Lua, (globals, key, value): (mlua::Table, mlua::Value, mlua::Value)| {
                this.touched.borrow_mut().extend(name(&key));
                globals.raw_set(key, value)
            };
        let metatable = lua.create_table_from([
            ("__index", lua.create_function_mut(read)?),
            ("__newindex", lua.create_function(assign)?),
        ])?;
        lua.globals().set_metatable(Some(metatable))?;
        Ok(function)
    }
}

impl Running {
    fn run(
        shared: &Arc<Shared>,
        step: usize,
        job: &Arc<Job>,
        arguments: Vec<Value>,
        leash: Arc<Leash>,
    ) -> Result<Value> {
        let running = Rc::new(Running {
            shared: shared.clone(),
            step,
            job: job.clone(),
            touched: RefCell::default(),
            thawed: RefCell::default(),
            files: RefCell::default(),
        });
        let failed = |error| diagnostic(&error);
        let vm = Vm::new(job.clone(), leash, Some(&shared.steps[step].0), |lua| running.hooks(lua))
            .map_err(failed)?;
        let function = running.prepare(&vm).map_err(failed)?;
        let arguments = arguments
            .into_iter()
            .map(|argument| to_lua(&vm.lua, &argument))
            .collect::<mlua::Result<MultiValue>>()
            .map_err(failed)?;
        let globals: Vec<_> = shared.heap.globals.keys().map(String::as_str).collect();
        let result = vm.call(function, arguments, &globals)?;

        if vm.state.caught_error.get() {
            running.depend_on(&[LAYOUT])?;
            running.files.borrow().iter().try_for_each(|file| job.read(file).map(drop))?;
        }
        let value =
            from_lua(&vm.lua, &result).map_err(|error| super::bind::within("its result", error))?;
        let mut returned_step = None;
        value.for_each_step(&mut |name| returned_step = Some(Value::Step(name.clone())));
        returned_step.map_or(Ok(value), |step| {
            Err(super::bind::expected("plain data or userdata as its result", &step))
        })
    }
}

impl Runner for Program {
    fn run(&self, step: usize, job: &Arc<Job>, arguments: Vec<Value>) -> Result<Value> {
        let (setup, shared, job) = (&self.shared.setup, self.shared.clone(), job.clone());
        supervise(setup.limits, &setup.cancel, move |leash| {
            Running::run(&shared, step, &job, arguments, leash)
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
