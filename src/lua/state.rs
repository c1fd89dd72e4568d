//! What the callbacks of one Lua state share, and how much of its limits the state has used.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use mlua::{Function, Lua, Table};

use super::limits::Monitor;
use super::weights::Weights;
use crate::diagnostic::Diagnostic;
use crate::engine::{Job, Object};

/// How many instructions a call into Rust counts as, so that an endless loop of calls is stopped as
/// soon as any other.
const NATIVE_CALL_COST: u64 = 500;

/// What the callbacks of one state share.
pub(super) struct State {
    pub job: Arc<Job>,
    pub monitor: Arc<Monitor>,
    weights: Weights,
    instructions: Cell<u64>,
    /// Set once a limit is reached. From then on no error can be caught.
    pub over_limit: RefCell<Option<Diagnostic>>,
    /// Whether Lua code has seen an error's message, which contains names and line numbers.
    pub caught_error: Cell<bool>,
    /// Each host table by name, with a copy of its original contents.
    pub host_tables: RefCell<HashMap<String, (Table, Table)>>,
}

impl State {
    pub fn new(lua: &Lua, job: Arc<Job>, monitor: Arc<Monitor>) -> mlua::Result<Self> {
        Ok(Self {
            job,
            monitor,
            weights: Weights::new(lua)?,
            instructions: Cell::new(0),
            over_limit: RefCell::new(None),
            caught_error: Cell::new(false),
            host_tables: RefCell::default(),
        })
    }

    pub fn of(lua: &Lua) -> Rc<Self> {
        lua.app_data_ref::<Rc<Self>>().expect("every state is made by `Vm::new`").clone()
    }

    pub fn spend(&self, instructions: u64) -> mlua::Result<()> {
        self.monitor
            .beat()
            .and_then(|()| self.job.check_questions())
            .map_err(|error| self.exceed(error))?;
        self.instructions.set(self.instructions.get() + instructions);
        if self.instructions.get() > self.monitor.limits.instructions {
            let message = format!(
                "the code did not end within {} Lua instructions",
                self.monitor.limits.instructions
            );
            let remedy = "look for a loop that never ends, use whole-picture operations, or raise --max-instructions";
            return Err(
                self.exceed(Diagnostic::error("LIMIT_INSTRUCTIONS", message).remedy(remedy))
            );
        }
        Ok(())
    }

    /// Gives the next line of a prompt all of its instructions.
    pub fn restart(&self) {
        self.instructions.set(0);
        self.over_limit.take();
    }

    pub fn spend_native_call(&self) -> mlua::Result<()> {
        self.spend(NATIVE_CALL_COST)
    }

    /// Raises an error. An error about a resource limit cannot be caught.
    pub fn fail(&self, error: Diagnostic) -> mlua::Error {
        match &*error.code {
            "LIMIT_MEMORY" | "LIMIT_OUTPUT" | "LIMIT_STEPS" => self.exceed(error),
            _ => mlua::Error::external(error),
        }
    }

    /// Raises an error that `pcall` cannot catch.
    pub fn exceed(&self, error: Diagnostic) -> mlua::Error {
        mlua::Error::external(self.over_limit.borrow_mut().get_or_insert(error).clone())
    }

    /// Hands userdata to Lua.
    pub fn instance(&self, lua: &Lua, object: &Object) -> mlua::Result<mlua::Value> {
        let data = self.weights.add(lua, &self.monitor, object)?;
        self.check_weights(lua).map(|()| mlua::Value::UserData(data))
    }

    /// Notes an edit, which may have copied or enlarged its userdata.
    pub fn edited(&self, lua: &Lua, took: Duration) -> mlua::Result<()> {
        self.weights.edited(&self.monitor, took)?;
        self.check_weights(lua)
    }

    fn check_weights(&self, lua: &Lua) -> mlua::Result<()> {
        if !self.weights.is_over_limit(lua, &self.monitor)? {
            return Ok(());
        }
        let limit = self.monitor.limits.userdata >> 20;
        let message =
            format!("the code holds more than {limit} MiB of pictures and other userdata");
        let remedy = "keep fewer of them at once, or raise --max-userdata";
        Err(self.exceed(Diagnostic::error("LIMIT_USERDATA", message).remedy(remedy)))
    }

    pub fn out_of_memory(&self) -> Diagnostic {
        Diagnostic::error(
            "LIMIT_MEMORY",
            format!(
                "the code needs more than {} MiB of Lua memory",
                self.monitor.limits.memory >> 20
            ),
        )
        .remedy("look for a table or text that grows without end, or raise --max-memory")
    }
}

/// Lua's `debug` functions and the like, which only the host can reach.
pub(super) struct Reflection {
    pub get_upvalue: Function,
    pub set_upvalue: Function,
    pub upvalue_id: Function,
    pub join_upvalue: Function,
    pub get_info: Function,
    pub get_local: Function,
    /// The host must call this with each metatable that it sets for a recipe.
    pub watch_metatable: Function,
}
