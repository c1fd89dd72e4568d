//! One sandboxed Lua state, with its limits enforced.

use std::rc::Rc;
use std::sync::{Arc, OnceLock};

use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, LuaString, MultiValue, StdLib, Table};

use super::api::{Api, LIBRARIES};
use super::bytecode::load_bytecode;
use super::limits::Monitor;
use super::state::{Reflection, State};
use super::{describe, errors, native, raising};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, Job};

/// The number of instructions between two checks of the limits.
const HOOK_INTERVAL: u32 = 10_000;
pub(super) const GLOBALS: &str = "_G";

pub(super) struct Vm {
    pub lua: Lua,
    pub state: Rc<State>,
    pub reflection: Rc<Reflection>,
    private: Table,
}

/// The functions that differ between the top level and a step.
pub(super) struct Hooks {
    pub step: Function,
    pub option: Function,
    pub find_module: Function,
}

/// A state with the `debug` library, able to load bytecode.
#[expect(unsafe_code, reason = "freezing a closure needs the debug library")]
fn unrestricted_lua() -> mlua::Result<Lua> {
    let libraries = StdLib::COROUTINE
        | StdLib::MATH
        | StdLib::STRING
        | StdLib::TABLE
        | StdLib::UTF8
        | StdLib::DEBUG;
    // SAFETY: the prelude takes `debug` and every way to load bytecode out of reach before any
    // recipe runs, and the only bytecode that we load was dumped by this very process.
    Ok(unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) })
}

fn prelude(lua: &Lua) -> mlua::Result<Function> {
    static BYTECODE: OnceLock<Vec<u8>> = OnceLock::new();
    if let Some(bytecode) = BYTECODE.get() {
        return load_bytecode(lua, bytecode);
    }
    let prelude =
        lua.load(include_str!("prelude.lua")).set_name(errors::PRELUDE).into_function()?;
    BYTECODE.get_or_init(|| prelude.dump(false));
    Ok(prelude)
}

/// The Rust side of the prelude.
fn prelude_support(lua: &Lua, find_module: Function) -> mlua::Result<Table> {
    let print = |lua: &Lua, line: LuaString| {
        let state = State::of(lua);
        state.job.print(line.to_string_lossy()).map_err(|error| state.exceed(error))
    };
    let warn = |lua: &Lua, line: LuaString| {
        let state = State::of(lua);
        state
            .job
            .report(Diagnostic::warning("RECIPE", line.to_string_lossy()))
            .map_err(|error| state.exceed(error))
    };
    let describe =
        |lua: &Lua, value: mlua::Value| describe::describe(lua, &value, describe::PRINTED_ENTRIES);
    let caught = |lua: &Lua, problem: mlua::Value| {
        let state = State::of(lua);
        state.spend_native_call()?;
        state.caught_error.set(true);
        let limit = state
            .over_limit
            .borrow()
            .clone()
            .or_else(|| errors::is_out_of_memory(&problem).then(|| state.out_of_memory()));
        match (limit, problem) {
            (Some(limit), _) => Err(state.exceed(limit)),
            (None, mlua::Value::Error(error)) => lua.pack(errors::as_text(&error)),
            (None, problem) => Ok(problem),
        }
    };
    lua.create_table_from([
        ("print", lua.create_function(print)?),
        ("describe", lua.create_function(describe)?),
        ("warn", lua.create_function(warn)?),
        ("caught", lua.create_function(caught)?),
        (
            "is_over_limit",
            lua.create_function(|lua, ()| Ok(State::of(lua).over_limit.borrow().is_some()))?,
        ),
        ("find_module", find_module),
        ("spend", lua.create_function(|lua, ()| State::of(lua).spend_native_call())?),
        ("tick", lua.create_function(|lua, ()| State::of(lua).spend(HOOK_INTERVAL.into()))?),
    ])
}

fn weak_table() -> Diagnostic {
    Diagnostic::error("RECIPE", "a metatable was given `__mode`, whose effects differ between runs")
        .remedy("remove `__mode`, and set an entry to nil when you no longer need it")
}

impl Vm {
    /// Creates a sandbox for the named step, or for the top level if `step` is `None`.
    pub fn new(
        job: Arc<Job>,
        monitor: Arc<Monitor>,
        step: Option<&str>,
        hooks: impl FnOnce(&Lua) -> mlua::Result<Hooks>,
    ) -> mlua::Result<Self> {
        let lua = unrestricted_lua()?;
        let state = Rc::new(State::new(&lua, job, monitor)?);
        lua.set_app_data(state.clone());
        let hooks = hooks(&lua)?;
        let seed = Digest::of(step.unwrap_or_default().as_bytes()).short().cast_signed();
        let private: Table = prelude(&lua)?.call((
            prelude_support(&lua, hooks.find_module)?,
            HOOK_INTERVAL,
            seed,
            step.is_some(),
        ))?;
        super::maths::make_portable(&lua)?;

        let globals = lua.globals();
        globals.raw_set("step", hooks.step)?;
        globals.raw_set("option", hooks.option)?;
        globals.raw_set("here", lua.create_function(super::modules::here)?)?;
        for module in Api::core().modules.iter().filter(|module| module.is_global) {
            globals.raw_set(module.name, native::host_table(&lua, module.name)?.0)?;
        }
        for name in LIBRARIES {
            native::adopt_table(&lua, name, globals.raw_get(name)?)?;
        }
        native::adopt_table(&lua, GLOBALS, globals)?;

        let debug: Table = private.raw_get("debug")?;
        let reflection = Rc::new(Reflection {
            get_upvalue: debug.raw_get("getupvalue")?,
            set_upvalue: debug.raw_get("setupvalue")?,
            upvalue_id: debug.raw_get("upvalueid")?,
            join_upvalue: debug.raw_get("upvaluejoin")?,
            get_info: debug.raw_get("getinfo")?,
            get_local: debug.raw_get("getlocal")?,
            watch_metatable: private.raw_get("watch_metatable")?,
        });
        Ok(Self { lua, state, reflection, private })
    }

    /// The modules that the top level loaded and its random seed, under names that no global has.
    pub fn top_level_state(&self) -> mlua::Result<Table> {
        self.private.raw_get("top_level_state")
    }

    /// Calls a recipe's function within the limits, and returns its first result.
    ///
    /// It runs as a coroutine, whose stack survives an error, even running out of memory. `globals`
    /// are further names to suggest for a misspelt one.
    pub fn call(
        &self,
        function: Function,
        arguments: impl IntoLuaMulti,
        globals: &[&str],
    ) -> Result<mlua::Value> {
        let run = || {
            let thread: mlua::Thread =
                self.private.raw_get::<Function>("create")?.call(function)?;
            let arguments = (&thread, arguments).into_lua_multi(&self.lua)?;
            self.lua.set_memory_limit(
                self.lua.used_memory().saturating_add(self.state.monitor.limits.memory),
            )?;
            let resume: Function = self.private.raw_get("resume")?;
            let results = self.state.monitor.in_lua(|| resume.call::<MultiValue>(arguments));
            self.lua.set_memory_limit(0)?;
            let mut results = results?;
            let succeeded = results.pop_front().and_then(|flag| flag.as_boolean()) == Some(true);
            let value = results.pop_front().unwrap_or_default();
            Ok(match (succeeded, thread.status()) {
                (true, mlua::thread::ThreadStatus::Finished) => {
                    let is_weak = self.private.raw_get::<Function>("has_weak_table")?.call(())?;
                    let error = self.state.over_limit.take().or(bool::then(is_weak, weak_table));
                    error.map_or(Ok(value), Err)
                }
                (true, _) => Err(errors::explain(
                    &self.lua,
                    &self.reflection,
                    &thread,
                    self.lua.pack("attempt to yield from outside a coroutine")?,
                    globals,
                )?),
                (false, _) => {
                    Err(errors::explain(&self.lua, &self.reflection, &thread, value, globals)?)
                }
            })
        };
        run().map_err(|error| raising::diagnostic(&error))?
    }
}
