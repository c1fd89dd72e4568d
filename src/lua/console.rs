//! Runs pieces of Lua one after another in one sandbox, for `eval` and its prompt.

use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table};

use super::api::Api;
use super::bytecode::load_bytecode;
use super::declare::OptionCall;
use super::describe::{PRINTED_ENTRIES, describe};
use super::errors::PRELUDE;
use super::limits::supervise;
use super::marshal::{from_lua, to_lua};
use super::modules::{Modules, compile, instantiate};
use super::native::host_table;
use super::raising::{diagnostic, raise};
use super::setup::Setup;
use super::shown::Shown;
use super::state::State;
use super::vm::{Hooks, Vm};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Job, Message, Value};

/// How messages name the code.
const CODE_NAME: &str = "(eval)";
/// Calls a function, and gives a list of its results with their number in `n`.
const GATHER: &str = "return (function(...) return { n = select('#', ...), ... } end)((...)())";
/// The most entries that are shown of one table in a step's value.
const SHOWN_ENTRIES: usize = 2000;

/// Builds the step of a name, and gives its value.
type BuildStep = Arc<dyn Fn(&str) -> Result<Value> + Send + Sync>;

/// The steps that the global `steps` offers.
#[derive(Clone)]
pub(crate) struct Steps {
    pub names: Vec<String>,
    pub value: BuildStep,
}

/// What one piece of code gave.
pub(crate) struct Answer {
    /// The lines that it printed.
    pub lines: Vec<String>,
    /// What it reported, and the error that ended it.
    pub findings: Vec<Diagnostic>,
    pub shown: Shown,
}

pub(crate) struct Console {
    vm: Vm,
    api: Arc<Api>,
}

fn hooks(lua: &Lua, setup: &Setup) -> mlua::Result<Hooks> {
    lua.set_app_data(setup.api.clone());
    let step = |_: &Lua, ()| {
        let error = Diagnostic::error("RECIPE_NESTED_STEP", "`eval` cannot declare a step");
        raise::<()>(error.remedy("write `steps.NAME` for the value of a step"))
    };
    let (set, modules) = (setup.set.clone(), Modules::new(setup));
    let option = move |lua: &Lua, arguments| {
        let call = OptionCall::read(lua, arguments).or_else(raise)?;
        to_lua(lua, &call.value(&set).or_else(raise)?)
    };
    let find_module = move |lua: &Lua, (name, scope): (String, String)| {
        instantiate(lua, modules.find(&name, &scope))
    };
    Ok(Hooks {
        step: lua.create_function(step)?,
        option: lua.create_function(option)?,
        find_module: lua.create_function(find_module)?,
    })
}

/// Lets the code name the modules of the core without `require`.
fn offer_modules(lua: &Lua) -> mlua::Result<()> {
    let module =
        |lua: &Lua, (_, name): (mlua::Value, mlua::Value)| -> mlua::Result<Option<Table>> {
            let name = name.as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default();
            let is_module = Api::of(lua).module(&name).is_some();
            Ok(if is_module { Some(host_table(lua, &name)?.0) } else { None })
        };
    let metatable = lua.create_table_from([("__index", lua.create_function(module)?)])?;
    lua.globals().set_metatable(Some(metatable))
}

/// A table that builds a step when it is first read. It has the steps whose names start with
/// `prefix`, so that `steps.world.land` is the step `world.land`.
fn steps_table(lua: &Lua, steps: &Steps, prefix: String) -> mlua::Result<Table> {
    let listed = steps.names.iter().filter(|name| name.starts_with(&prefix));
    let names = listed.map(String::as_str).collect::<Vec<_>>().join("\n");
    let steps = steps.clone();
    let read = move |lua: &Lua, (table, key): (Table, String)| -> mlua::Result<mlua::Value> {
        let (name, inner) = (format!("{prefix}{key}"), format!("{prefix}{key}."));
        let is_prefix = steps.names.iter().any(|other| other.starts_with(&inner));
        let value = if is_prefix && !steps.names.contains(&name) {
            mlua::Value::Table(steps_table(lua, &steps, inner)?)
        } else {
            let built = State::of(lua).monitor.in_rust(|| (steps.value)(&name));
            to_lua(lua, &built.or_else(raise)?)?
        };
        table.raw_set(key, value.clone())?;
        Ok(value)
    };
    let list = move |_: &Lua, ()| -> mlua::Result<String> { Ok(names.clone()) };
    let walk = |_: &Lua, ()| {
        let error = Diagnostic::error("RECIPE_ARGUMENT", "`pairs` would build every step");
        raise::<()>(error.remedy("write only `steps` to list their names"))
    };
    let table = lua.create_table()?;
    table.set_metatable(Some(lua.create_table_from([
        ("__index", lua.create_function(read)?),
        ("__pairs", lua.create_function(walk)?),
        ("__tostring", lua.create_function(list)?),
    ])?))?;
    Ok(table)
}

impl Console {
    /// Makes a sandbox on a thread with a watchdog, and calls `work` with it there.
    pub fn open<T: Send + 'static>(
        setup: Setup,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let cancel = setup.cancel.clone();
        supervise(setup.limits, &cancel, move |monitor| {
            let job = Arc::new(Job::scratch(setup.inputs.clone()));
            let vm = Vm::new(job, monitor, None, |lua| hooks(lua, &setup));
            let vm = vm.map_err(|error| diagnostic(&error))?;
            offer_modules(&vm.lua).map_err(|error| diagnostic(&error))?;
            work(&Self { vm, api: setup.api.clone() })
        })
    }

    /// Sets the global `steps`, and forgets the values that were read from an earlier one.
    pub fn offer_steps(&self, steps: &Steps) -> Result<()> {
        let lua = &self.vm.lua;
        let set = steps_table(lua, steps, String::new())
            .and_then(|table| lua.globals().raw_set("steps", table));
        set.map_err(|error| diagnostic(&error))
    }

    /// Whether more lines could complete this code.
    pub fn is_unfinished(&self, code: &str) -> bool {
        let errors = [format!("return {code}"), code.to_owned()]
            .map(|text| self.vm.lua.load(&text).set_mode(ChunkMode::Text).into_function().err());
        let is_cut = |error: &mlua::Error| {
            matches!(error, mlua::Error::SyntaxError { incomplete_input: true, .. })
        };
        errors.iter().all(Option::is_some) && errors.iter().flatten().any(is_cut)
    }

    /// Runs an expression or some statements. The limits apply to each call anew.
    pub fn run(&self, code: &str) -> Answer {
        let state = &self.vm.state;
        state.restart();
        state.monitor.set_idle(false);
        let result = self.evaluate(code).and_then(|value| {
            let Some(value) = value else { return Ok((Value::Nil, String::new())) };
            let text = self.text(&value, PRINTED_ENTRIES)?;
            // A function or a table that contains itself has only its text.
            let copy = from_lua(&self.vm.lua, &value).unwrap_or_else(|_| Value::text(&*text));
            Ok((copy, text))
        });
        let (messages, files) = state.job.take_all();
        let mut answer =
            Answer { lines: Vec::new(), findings: Vec::new(), shown: Shown::default() };
        for message in messages {
            match message {
                Message::Line(line) => answer.lines.push(line),
                Message::Finding(finding) => answer.findings.push(finding),
            }
        }
        match result {
            Ok((value, text)) => {
                answer.shown = Shown::new(&self.api, &state.job, (&value, text), files);
            }
            Err(error) => answer.findings.push(error),
        }
        state.monitor.set_idle(true);
        answer
    }

    /// Stops the clock, so that the time limit does not end a prompt which waits for a line.
    pub fn pause(&self) {
        self.vm.state.monitor.set_idle(true);
    }

    /// Presents what a step made.
    pub fn show(&self, value: &Value, files: Vec<(String, Vec<u8>)>) -> Result<Shown> {
        let copy = to_lua(&self.vm.lua, value).map_err(|error| diagnostic(&error))?;
        let text = if copy.is_nil() { String::new() } else { self.text(&copy, SHOWN_ENTRIES)? };
        Ok(Shown::new(&self.api, &self.vm.state.job, (value, text), files))
    }

    /// Gives the code's result, if it has one. Several results become a list.
    fn evaluate(&self, code: &str) -> Result<Option<mlua::Value>> {
        let chunk = compile(CODE_NAME, format!("return {code}"))
            .or_else(|_| compile(CODE_NAME, code.to_owned()))?;
        let load = || -> mlua::Result<(Function, Function)> {
            let gather = self.vm.lua.load(GATHER).set_name(PRELUDE).into_function()?;
            Ok((gather, load_bytecode(&self.vm.lua, &chunk.bytecode)?))
        };
        let (gather, function) = load().map_err(|error| diagnostic(&error))?;
        let results = self.vm.call(gather, function, &[])?;
        let unpack = || -> mlua::Result<Option<mlua::Value>> {
            let list: Table = self.vm.lua.unpack(results)?;
            let count: usize = list.raw_get("n")?;
            list.raw_set("n", mlua::Nil)?;
            Ok(match count {
                0 => None,
                1 => Some(list.raw_get::<mlua::Value>(1)?),
                _ => Some(mlua::Value::Table(list)),
            })
        };
        unpack().map_err(|error| diagnostic(&error))
    }

    fn text(&self, value: &mlua::Value, most_entries: usize) -> Result<String> {
        if let Some(text) = value.as_string().and_then(|text| text.to_str().ok()) {
            return Ok(String::from(&*text));
        }
        // A table's `__tostring` is the user's code, so it runs within the limits.
        let write = move |lua: &Lua, value: mlua::Value| describe(lua, &value, most_entries);
        let write = self.vm.lua.create_function(write).map_err(|error| diagnostic(&error))?;
        let text = self.vm.call(write, value.clone(), &[])?;
        Ok(text.as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default())
    }
}
