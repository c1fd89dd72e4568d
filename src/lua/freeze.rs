//! Copies what the steps can reach out of the recipe's state, once its top level has ended.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Arc;

use mlua::{LightUserData, Table};

use super::handle::Handle;
use super::heap::{Heap, Item, Kind, Node, NodeId, Prototype};
use super::marshal::Copier;
use super::raising::raise;
use super::vm::{GLOBALS, Vm};
use super::weights::Instance;
use super::{bytecode, errors};
use crate::diagnostic::Diagnostic;
use crate::engine::{Digest, HashMap, Hasher, Key, Value};
use crate::files::path;
use crate::order::{IntoMap, Order};

pub(super) struct Freezer<'a> {
    vm: &'a Vm,
    heap: Heap,
    /// The item for each Lua address that was already visited.
    known: HashMap<*const c_void, Item>,
    prototypes: HashMap<Vec<u8>, Arc<Prototype>>,
    /// The nodes that are yet to be filled in. Their values wait in `waiting`, by node.
    pending: Vec<NodeId>,
    waiting: Table,
    /// The total size of the copied strings. Lua stores a repeated string once, but the heap stores
    /// a copy for each use.
    text_bytes: usize,
}

impl<'a> Freezer<'a> {
    /// Freezes `functions`, the recipe's globals and its changes to the host's tables.
    pub fn freeze(vm: &'a Vm, functions: &Table) -> mlua::Result<(Heap, Vec<Item>)> {
        let mut freezer = Self {
            vm,
            heap: Heap::default(),
            known: HashMap::default(),
            prototypes: HashMap::default(),
            text_bytes: 0,
            pending: Vec::new(),
            waiting: vm.lua.create_table()?,
        };
        let hosts = BTreeMap::from_iter(vm.state.host_tables.borrow().clone());
        for (name, (table, pristine)) in &hosts {
            for (field, value) in named_fields(pristine).filter(|(_, value)| value.is_function()) {
                freezer.known.insert(value.to_pointer(), Item::Host(name.clone(), Some(field)));
            }
            freezer.known.insert(table.to_pointer(), Item::Host(name.clone(), None));
        }
        for (name, (table, pristine)) in &hosts {
            let fields = named_fields(pristine).chain(named_fields(table)).into_map();
            for field in fields.into_keys() {
                let (now, first): (mlua::Value, mlua::Value) =
                    (table.raw_get(&*field)?, pristine.raw_get(&*field)?);
                if name == GLOBALS && first.is_nil() {
                    let item = freezer.item(now)?;
                    freezer.heap.globals.insert(field, item);
                } else if now != first {
                    let item = freezer.item(now)?;
                    freezer.heap.patches.push((name.clone(), field, item));
                }
            }
        }
        for (name, value) in named_fields(&vm.top_level_state()?) {
            let item = freezer.item(value)?;
            freezer.heap.globals.insert(name, item);
        }
        let roots = functions
            .sequence_values()
            .map(|function| freezer.item(function?))
            .collect::<mlua::Result<_>>()?;
        while let Some(node) = freezer.pending.pop() {
            let kind = freezer.kind(freezer.waiting.raw_get(node)?)?;
            freezer.heap.nodes[node] = Node::new(kind);
        }
        Ok((freezer.heap, roots))
    }

    fn add(&mut self, address: *const c_void, node: Node) -> NodeId {
        self.heap.nodes.push(node);
        self.known.insert(address, Item::Node(self.heap.nodes.len() - 1));
        self.heap.nodes.len() - 1
    }

    fn count_text(&mut self, value: &mlua::Value) -> mlua::Result<()> {
        self.text_bytes += value.as_string().map_or(0, |text| text.as_bytes().len());
        let most = self.vm.state.monitor.limits.memory;
        if self.text_bytes > most {
            let message = format!("the steps capture more than {} MiB of text", most >> 20);
            let remedy = "read large files inside the steps that use them, or raise --max-memory";
            return raise(Diagnostic::error("LIMIT_MEMORY", message).remedy(remedy));
        }
        Ok(())
    }

    fn item(&mut self, value: mlua::Value) -> mlua::Result<Item> {
        self.count_text(&value)?;
        let is_handle = value.as_userdata().is_some_and(mlua::AnyUserData::is::<Handle>);
        if is_handle || value.is_string() || value.to_pointer().is_null() {
            return Copier::new(&self.vm.state).copy(&value).map(Item::Plain).or_else(raise);
        }
        if let Some(item) = self.known.get(&value.to_pointer()) {
            return Ok(item.clone());
        }
        let node = self.add(
            value.to_pointer(),
            Node {
                kind: Kind::Cell(Item::Plain(Value::Nil)),
                digest: Digest::default(),
                children: Vec::new(),
            },
        );
        self.pending.push(node);
        self.waiting.raw_set(node, value)?;
        Ok(Item::Node(node))
    }

    fn kind(&mut self, value: mlua::Value) -> mlua::Result<Kind> {
        match value {
            mlua::Value::Table(table) => self.table(&table),
            mlua::Value::Function(function) => self.function(&function),
            mlua::Value::UserData(data) if let Ok(instance) = data.borrow::<Instance>() => {
                Ok(Kind::Object(instance.0.clone()))
            }
            _ => Ok(Kind::Refused("a coroutine".into())),
        }
    }

    fn table(&mut self, table: &Table) -> mlua::Result<Kind> {
        if !table.raw_get::<mlua::Value>("__gc")?.is_nil() {
            return Ok(Kind::Refused("a table with `__gc`".into()));
        }
        let mut entries = Vec::new();
        for pair in table.pairs::<mlua::Value, mlua::Value>() {
            let (key, value) = pair?;
            self.count_text(&key)?;
            let plain = Some(&key)
                .filter(|key| !key.is_table())
                .and_then(|key| Key::try_from(Copier::new(&self.vm.state).copy(key).ok()?).ok());
            let Some(plain) = plain else {
                return Ok(Kind::Refused(
                    "a table whose keys are tables, functions or userdata".into(),
                ));
            };
            entries.push((plain, self.item(value)?));
        }
        entries.order_by(|a, b| a.0.cmp(&b.0));
        Ok(
            match table
                .metatable()
                .map(|metatable| self.item(mlua::Value::Table(metatable)))
                .transpose()?
            {
                None => Kind::Table { entries, metatable: None },
                Some(Item::Node(metatable)) => Kind::Table { entries, metatable: Some(metatable) },
                Some(_) => {
                    Kind::Refused("a table whose metatable is one of Lua's libraries".into())
                }
            },
        )
    }

    fn function(&mut self, function: &mlua::Function) -> mlua::Result<Kind> {
        let info = function.info();
        let source = info.source.unwrap_or_default();
        if info.what == "C" || source == errors::PRELUDE {
            return Ok(Kind::Refused("an iterator or coroutine that is under way".into()));
        }
        let reflection = &self.vm.reflection;
        let (mut cells, mut upvalue_names) = (Vec::new(), Vec::new());
        for number in 1..=info.num_upvalues {
            let (name, value): (String, mlua::Value) =
                reflection.get_upvalue.call((function, number))?;
            let address =
                reflection.upvalue_id.call::<LightUserData>((function, number))?.0.cast_const();
            cells.push(match self.known.get(&address) {
                Some(&Item::Node(cell)) => cell,
                _ => {
                    let item = self.item(value)?;
                    self.add(address, Node::new(Kind::Cell(item)))
                }
            });
            upvalue_names.push(name);
        }
        let prototype = self.prototypes.entry(function.dump(false)).or_insert_with_key(|dump| {
            let code = bytecode::summarize(function);
            if upvalue_names.iter().any(|name| name == "option")
                || code.strings.iter().any(|text| text == b"option")
            {
                self.heap.possible_options.extend(code.strings);
            }
            // Include the folder in the digest, because the results of `here` and `require` depend
            // on it.
            let digest =
                Hasher::default().digest(&code.digest).bytes(path::split(&source).0).finish();
            Arc::new(Prototype { bytecode: dump.clone(), digest, upvalue_names })
        });
        Ok(Kind::Function { prototype: prototype.clone(), cells })
    }
}

fn named_fields(table: &Table) -> impl Iterator<Item = (String, mlua::Value)> {
    table
        .pairs::<mlua::Value, mlua::Value>()
        .flatten()
        .filter_map(|(key, value)| Some((key.as_string()?.to_string_lossy(), value)))
}
