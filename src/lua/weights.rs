//! Keeps count of the memory that one Lua state's userdata holds, which Lua itself cannot see.

use std::cell::Cell;
use std::time::Duration;

use mlua::{AnyUserData, Lua, Table};

use super::native::Instance;
use super::vm::State;
use crate::diagnostic::Diagnostic;
use crate::engine::{HashMap, Object};

/// Weighing after every edit would cost more than most edits. Growing takes time, so we go by that.
const EDITING_BETWEEN_COUNTS: Duration = Duration::from_millis(100);

pub(super) struct Weights {
    /// Every instance, as a weak key.
    instances: Table,
    /// The last count, and all that was made since.
    at_most: Cell<usize>,
    editing: Cell<Duration>,
}

impl Weights {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let instances = lua.create_table()?;
        instances.set_metatable(Some(lua.create_table_from([("__mode", "k")])?))?;
        Ok(Self { instances, at_most: Cell::new(0), editing: Cell::default() })
    }

    fn count(&self) -> mlua::Result<usize> {
        let mut weights = HashMap::default();
        self.instances.for_each(|data: AnyUserData, _: bool| {
            if let Ok(instance) = data.borrow::<Instance>() {
                weights.insert(instance.0.address(), instance.0.weight());
            }
            Ok(())
        })?;
        Ok(weights.values().sum())
    }
}

/// Fails if more is held than the limit allows, once all garbage is gone.
fn check(lua: &Lua, state: &State) -> mlua::Result<()> {
    let (weights, limit) = (&state.weights, state.leash.limits.userdata);
    if weights.at_most.get() > limit {
        lua.gc_collect()?;
        weights.at_most.set(state.leash.in_rust(|| weights.count())?);
    }
    if weights.at_most.get() > limit {
        let message =
            format!("the code holds more than {} MiB of pictures and other userdata", limit >> 20);
        let remedy = "keep fewer of them at once, or raise --max-userdata";
        return Err(state.exceed(Diagnostic::error("LIMIT_USERDATA", message).remedy(remedy)));
    }
    Ok(())
}

/// Hands userdata to Lua.
pub(super) fn instance(lua: &Lua, object: &Object) -> mlua::Result<mlua::Value> {
    let (state, data) = (State::of(lua), lua.create_userdata(Instance(object.clone()))?);
    state.weights.instances.raw_set(&data, true)?;
    // Weighing may encode, and so wait for threads that other steps keep busy.
    let weight = state.leash.in_rust(|| object.weight());
    state.weights.at_most.update(|bytes| bytes.saturating_add(weight));
    check(lua, &state).map(|()| mlua::Value::UserData(data))
}

/// Notes an edit, which may have copied or enlarged its userdata.
pub(super) fn edited(lua: &Lua, state: &State, took: Duration) -> mlua::Result<()> {
    let weights = &state.weights;
    weights.editing.update(|time| time + took);
    if weights.editing.get() < EDITING_BETWEEN_COUNTS {
        return Ok(());
    }
    weights.editing.take();
    weights.at_most.set(state.leash.in_rust(|| weights.count())?);
    check(lua, state)
}
