//! Puts the declared modules and classes into a Lua state.

use std::time::{Duration, Instant};

use mlua::{
    AnyUserData, Lua, LuaString, MetaMethod, MultiValue, Table, UserDataFields, UserDataMethods,
};

use super::api::Api;
use super::errors;
use super::handle::TYPE_NAME;
use super::marshal::{Copier, to_lua};
use super::raising::raise;
use super::state::State;
use super::stdlib::is_stdlib;
use super::weights::Instance;
use crate::bind::Function;
use crate::diagnostic::{Blame, Diagnostic};
use crate::engine::Value;

/// The prefix in the name of a host table that holds a class's methods.
const CLASS_MARK: char = '#';

/// Registers a host table under a name, so that frozen code can refer to it and its fields.
pub(super) fn adopt_table(lua: &Lua, name: &str, table: Table) -> mlua::Result<(Table, Table)> {
    let pristine = lua.create_table()?;
    table.for_each(|key: mlua::Value, value: mlua::Value| pristine.raw_set(key, value))?;
    State::of(lua)
        .host_tables
        .borrow_mut()
        .insert(name.to_owned(), (table.clone(), pristine.clone()));
    Ok((table, pristine))
}

/// The host's table of this name and its pristine copy. A module or class is made on first use.
pub(super) fn host_table(lua: &Lua, name: &str) -> mlua::Result<(Table, Table)> {
    if let Some(tables) = State::of(lua).host_tables.borrow().get(name) {
        return Ok(tables.clone());
    }
    let (api, class) = (Api::of(lua), name.strip_prefix(CLASS_MARK));
    let functions = match class {
        Some(class) => api.class(class).map(|class| &class.methods),
        None => api.module(name).map(|module| &module.functions),
    };
    let (table, is_method) = (lua.create_table()?, class.is_some());
    for function in functions
        .ok_or_else(|| mlua::Error::runtime(format!("`{name}` is not declared in any module")))?
    {
        let function = function.clone();
        table.raw_set(
            function.name,
            lua.create_function(move |lua, arguments| call(lua, &function, is_method, arguments))?,
        )?;
    }
    adopt_table(lua, name, table)
}

/// Adds the call's signature to an argument error. A call from the stdlib means nothing to the
/// user, so it is left out.
fn explain_argument(lua: &Lua, function: &Function, error: Diagnostic) -> Diagnostic {
    if !error.blame().is_some_and(Blame::has_unmentioned_path) {
        return error;
    }
    let mut callers = errors::callers(lua).map(|(file, _)| file);
    // Skip `expect.error`, which makes calls on behalf of a test.
    match callers.find(|file| file != "@stdlib/expect.lua") {
        Some(file) if !is_stdlib(&file) => errors::in_call(&function.usage(), error),
        _ => error.with_end_of_path(),
    }
}

fn call(
    lua: &Lua,
    function: &Function,
    is_method: bool,
    mut arguments: MultiValue,
) -> mlua::Result<MultiValue> {
    let state = State::of(lua);
    state.spend_native_call()?;
    let receiver = if is_method { arguments.pop_front() } else { None };
    let mut copier = Copier::new(&state);
    let values = arguments
        .iter()
        .map(|argument| copier.copy(argument))
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| state.fail(error.within(function.name).with_path()))?;
    let mut instance = receiver
        .as_ref()
        .and_then(|receiver| receiver.as_userdata()?.borrow_mut::<Instance>().ok());
    let started = Instant::now();
    let object = instance.as_mut().map(|instance| &mut instance.0);
    let results = state.monitor.in_rust(|| function.call(&state.job, object, values));
    drop(instance);
    let results = results.map_err(|error| state.fail(explain_argument(lua, function, error)))?;

    // Lua does not know the size of userdata. A result that took long to make is probably large, so
    // collect garbage to free earlier ones.
    if matches!(results.first(), Some(Value::Object(_)))
        && started.elapsed() > Duration::from_nanos(lua.used_memory() as u64 * 10)
    {
        lua.gc_collect()?;
    }
    if function.edits {
        state.edited(lua, started.elapsed())?;
    }
    if function.edits && results.is_empty() {
        return Ok(receiver.into_iter().collect());
    }
    // A large result takes a while to copy, which is no sign of an endless loop.
    state.monitor.in_rust(|| results.iter().map(|value| to_lua(lua, value)).collect())
}

fn member(lua: &Lua, (this, key): (AnyUserData, LuaString)) -> mlua::Result<mlua::Value> {
    let mut object = this.borrow::<Instance>()?.0.clone();
    let (class, key) = (object.type_name(), key.to_string_lossy());
    if key == TYPE_NAME {
        return lua.pack(class);
    }
    let method =
        host_table(lua, &format!("{CLASS_MARK}{class}"))?.0.raw_get::<mlua::Value>(key.as_str())?;
    let api = Api::of(lua);
    let Some(info) = api.class(class).filter(|_| method.is_nil()) else { return Ok(method) };
    if let Some(field) = info.fields.iter().find(|field| field.name == key) {
        let state = State::of(lua);
        let read = || field.call(&state.job, Some(&mut object), Vec::new());
        let values = state.monitor.in_rust(read).or_else(raise)?;
        return to_lua(lua, &values[0]);
    }
    let known: Vec<_> = info.fields.iter().chain(&info.methods).map(|member| member.name).collect();
    raise(Diagnostic {
        message: format!("{class} has no field or method `{key}`"),
        ..crate::bind::unknown_name("field", &key, &known)
    })
}

impl mlua::UserData for Instance {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        fields.add_meta_field(MetaMethod::Type, "userdata");
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_function(MetaMethod::Index, member);
        methods.add_meta_method(MetaMethod::ToString, |_, this, ()| Ok(this.0.type_name()));
        methods.add_meta_method(MetaMethod::NewIndex, |_, this, key: LuaString| {
            let message = format!(
                "`{}` cannot be assigned in a value of type {}",
                key.display(),
                this.0.type_name()
            );
            raise::<()>(
                Diagnostic::error("RECIPE_ARGUMENT", message).remedy("use one of its methods"),
            )
        });
        methods.add_meta_function(MetaMethod::Eq, |lua, (a, b): (AnyUserData, AnyUserData)| {
            let identity = |data: &AnyUserData| {
                data.borrow::<Self>().map(|data| (data.0.type_name(), data.0.digest())).ok()
            };
            Ok(State::of(lua).monitor.in_rust(|| identity(&a) == identity(&b)))
        });
    }
}
