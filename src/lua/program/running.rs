//! Runs one step in a fresh Lua state, and records which globals, options and modules it uses.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, MultiValue};

use super::{GLOBAL, LAYOUT, MODULE, OPTION, SEPARATOR, Shared};
use crate::bind;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, Job, Value};
use crate::files::Source;
use crate::lua::declare::OptionCall;
use crate::lua::heap::Item;
use crate::lua::limits::Monitor;
use crate::lua::marshal::{from_lua, to_lua};
use crate::lua::modules::{Found, instantiate};
use crate::lua::native::host_table;
use crate::lua::raising::{diagnostic, raise};
use crate::lua::state::State;
use crate::lua::thaw::Thawer;
use crate::lua::vm::{Hooks, Vm};

/// One step while it runs.
pub(super) struct Running {
    shared: Arc<Shared>,
    step: usize,
    job: Arc<Job>,
    /// The globals that the step has read or assigned.
    touched: RefCell<HashSet<String>>,
    /// The globals that it has read which are tables, functions or userdata, in the order of
    /// reading.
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

    /// Fetches the recipe's global of this name, the first time that the step reads it.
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

    pub(super) fn run(
        shared: &Arc<Shared>,
        step: usize,
        job: &Arc<Job>,
        arguments: Vec<Value>,
        monitor: Arc<Monitor>,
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
        let vm =
            Vm::new(job.clone(), monitor, Some(&shared.steps[step].0), |lua| running.hooks(lua))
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
            from_lua(&vm.lua, &result).map_err(|error| error.within("its result").with_path())?;
        let mut returned_step = None;
        value.for_each_step(&mut |name| returned_step = Some(Value::Step(name.clone())));
        returned_step.map_or(Ok(value), |step| {
            Err(bind::expected("plain data or userdata as its result", &step))
        })
    }
}
