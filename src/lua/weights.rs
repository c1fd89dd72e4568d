//! Keeps count of the memory that one Lua state's userdata holds, which Lua itself cannot see.

use std::cell::Cell;
use std::time::Duration;

use mlua::{AnyUserData, Lua, Table};

use super::limits::Monitor;
use crate::engine::{HashMap, Object};

/// How much editing time passes between counts. Counting after every edit would cost more than most
/// edits, and an edit that adds much data takes time.
const EDITING_BETWEEN_COUNTS: Duration = Duration::from_millis(100);

/// Userdata in a Lua state.
pub(super) struct Instance(pub Object);

pub(super) struct Weights {
    /// Every instance, as a weak key.
    instances: Table,
    /// An upper bound on the memory in use: the last count, plus everything created since.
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

    /// Makes userdata of an object, and counts it.
    pub fn add(&self, lua: &Lua, monitor: &Monitor, object: &Object) -> mlua::Result<AnyUserData> {
        let data = lua.create_userdata(Instance(object.clone()))?;
        self.instances.raw_set(&data, true)?;
        // Weighing may encode, and so wait for threads that other steps keep busy.
        let weight = monitor.in_rust(|| object.weight());
        self.at_most.update(|bytes| bytes.saturating_add(weight));
        Ok(data)
    }

    /// Counts again once edits have taken long enough.
    pub fn edited(&self, monitor: &Monitor, took: Duration) -> mlua::Result<()> {
        self.editing.update(|time| time + took);
        if self.editing.get() >= EDITING_BETWEEN_COUNTS {
            self.editing.take();
            self.at_most.set(monitor.in_rust(|| self.count())?);
        }
        Ok(())
    }

    /// Whether more is held than the limit allows, once all garbage is gone.
    pub fn is_over_limit(&self, lua: &Lua, monitor: &Monitor) -> mlua::Result<bool> {
        if self.at_most.get() > monitor.limits.userdata {
            lua.gc_collect()?;
            self.at_most.set(monitor.in_rust(|| self.count())?);
        }
        Ok(self.at_most.get() > monitor.limits.userdata)
    }
}
