//! Rebuilds frozen values in a step's Lua state.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use mlua::{Lua, Table};

use super::bytecode::load_bytecode;
use super::heap::{Heap, Item, Kind, NodeId};
use super::marshal::to_lua;
use super::native::host_table;
use super::state::{Reflection, State};
use super::vm::Vm;

pub(super) struct Thawer {
    heap: Arc<Heap>,
    reflection: Rc<Reflection>,
    /// The Lua value of each node made so far.
    made: Table,
    /// For each captured variable, the first function that has it and its upvalue index there.
    cells: HashMap<NodeId, (NodeId, usize)>,
    /// The nodes that are made but still empty.
    pending: Vec<NodeId>,
}

impl Thawer {
    pub fn new(vm: &Vm, heap: Arc<Heap>) -> mlua::Result<Self> {
        Ok(Self {
            heap,
            reflection: vm.reflection.clone(),
            made: vm.lua.create_table()?,
            cells: HashMap::new(),
            pending: Vec::new(),
        })
    }

    /// Rebuilds an item and everything that it reaches. Nodes that were thawed before are shared,
    /// not copied again.
    pub fn thaw(&mut self, lua: &Lua, item: &Item) -> mlua::Result<mlua::Value> {
        let value = self.shell(lua, item)?;
        while let Some(node) = self.pending.pop() {
            self.fill(lua, node)?;
        }
        Ok(value)
    }

    fn shell(&mut self, lua: &Lua, item: &Item) -> mlua::Result<mlua::Value> {
        let node = match item {
            Item::Plain(value) => return to_lua(lua, value),
            Item::Host(table, None) => return Ok(mlua::Value::Table(host_table(lua, table)?.0)),
            Item::Host(table, Some(field)) => {
                return host_table(lua, table)?.1.raw_get(field.as_str());
            }
            Item::Node(node) => *node,
        };
        if let Some(value) = self.made.raw_get(node)? {
            return Ok(value);
        }
        let value = match &self.heap.nodes[node].kind {
            Kind::Table { .. } => mlua::Value::Table(lua.create_table()?),
            Kind::Function { prototype, .. } => {
                mlua::Value::Function(load_bytecode(lua, &prototype.bytecode)?)
            }
            Kind::Object(object) => State::of(lua).instance(lua, object)?,
            Kind::Cell(_) | Kind::Refused(_) => {
                unreachable!("no item is a cell, and a fingerprint has passed")
            }
        };
        self.made.raw_set(node, &value)?;
        self.pending.push(node);
        Ok(value)
    }

    fn fill(&mut self, lua: &Lua, node: NodeId) -> mlua::Result<()> {
        let heap = self.heap.clone();
        match &heap.nodes[node].kind {
            Kind::Table { entries, metatable } => {
                let table: Table = self.made.raw_get(node)?;
                if let Some(metatable) = metatable {
                    let metatable = self.shell(lua, &Item::Node(*metatable))?;
                    self.reflection.watch_metatable.call::<()>(&metatable)?;
                    table.set_metatable(metatable.as_table().cloned())?;
                }
                for (key, item) in entries {
                    table.raw_set(to_lua(lua, &key.clone().into())?, self.shell(lua, item)?)?;
                }
            }
            Kind::Function { cells, .. } => {
                let function: mlua::Function = self.made.raw_get(node)?;
                for (number, &cell) in (1..).zip(cells) {
                    if let Some(&(owner, place)) = self.cells.get(&cell) {
                        self.reflection.join_upvalue.call::<()>((
                            &function,
                            number,
                            self.made.raw_get::<mlua::Function>(owner)?,
                            place,
                        ))?;
                    } else if let Kind::Cell(item) = &heap.nodes[cell].kind {
                        self.cells.insert(cell, (node, number));
                        let value = self.shell(lua, item)?;
                        self.reflection.set_upvalue.call::<()>((&function, number, value))?;
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
