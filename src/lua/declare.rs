//! `step` and `option`: what a recipe's top level declares.

use std::collections::BTreeMap;

use mlua::Lua;
use serde::Serialize;

use super::errors;
use super::marshal::{from_lua, weight};
use super::state::State;
use super::stdlib::is_stdlib;
use crate::bind::{FromValue, expected, field, no_other_fields};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Fingerprint, Graph, Key, Step, Table, Value};

/// The most needs that one step can list directly. A table among them may hold any number.
const MOST_ARGUMENTS: i64 = 100_000;

/// An option that a recipe declares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RecipeOption {
    /// The name that `--set` takes.
    pub name: String,
    /// The default, as `--set` would take it.
    pub default: String,
    /// The recipe's description of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
}

/// What the top level has declared so far.
#[derive(Default)]
pub(super) struct Declared {
    pub graph: Graph,
    pub options: Vec<RecipeOption>,
    /// The last undefined global that was read since the last step.
    pub undefined: Option<String>,
    /// The first undefined globals that were read in the whole top level.
    pub all_undefined: Vec<String>,
    /// The size in bytes of the declarations that were copied out of Lua.
    bytes: usize,
}

impl Declared {
    /// Records the reading of an undefined global. The list is bounded, because it lies outside the
    /// limit on Lua's memory.
    pub fn read_undefined(&mut self, name: Option<String>) {
        if let Some(name) = &name
            && name.len() <= 100
            && self.all_undefined.len() < 100
            && !self.all_undefined.contains(name)
        {
            self.all_undefined.push(name.clone());
        }
        self.undefined = name;
    }

    /// Counts copies against the limit on Lua's memory.
    pub fn keep(&mut self, state: &State, texts: [&str; 2], values: &[Value]) -> mlua::Result<()> {
        self.bytes += texts[0].len() + texts[1].len() + values.iter().map(weight).sum::<usize>();
        if self.bytes > state.monitor.limits.memory {
            let remedy = "each step keeps a copy of its plain needs: let one step give a large table to the others, or raise --max-memory";
            return Err(state.exceed(state.out_of_memory().remedy(remedy)));
        }
        Ok(())
    }
}

/// Warns about a misspelt step handle. Lua reads it as nil, which leaves the step's function
/// without an argument.
pub(super) fn misspelt_need(
    step: &Step,
    function: &mlua::Function,
    declared: &Declared,
) -> Option<Diagnostic> {
    let given = step.arguments.iter().filter(|argument| !matches!(argument, Value::Nil)).count();
    let name = declared.undefined.as_ref().filter(|_| given < function.info().num_params.into())?;
    let message = format!("`{name}` is not defined, and step `{}` lacks a need", step.name);
    let warning = Diagnostic::warning("RECIPE_NEED", message)
        .remedy("declare a step before those that need it");
    Some(step.locate(warning.suggest(name, declared.graph.steps.iter().map(|step| &*step.name))))
}

/// Reads the arguments of `step(name, [needs], fn)`.
pub(super) fn step(
    lua: &Lua,
    name: mlua::Value,
    second: mlua::Value,
    third: mlua::Value,
) -> Result<(Step, mlua::Function)> {
    let usage = |error| errors::in_call("step(name, needs, fn)", error);
    let name = from_lua(lua, &name)
        .and_then(String::from_value)
        .map_err(|error| usage(error.within("name")))?;
    let (needs, function) = match (second, third) {
        (mlua::Value::Function(function), mlua::Nil) => (mlua::Nil, function),
        (needs, mlua::Value::Function(function)) => (needs, function),
        _ => {
            let error = Diagnostic::error(
                "RECIPE_ARGUMENT",
                format!("the last argument of step `{name}` must be its function"),
            );
            return Err(error.remedy("write `step(\"name\", { needs }, function(…) … end)`"));
        }
    };
    let origin = errors::callers(lua).find(|(file, _)| !is_stdlib(file));
    let mut step = Step {
        name: name.into(),
        description: None,
        manual: false,
        lazy: false,
        locks: false,
        arguments: Vec::new(),
        needs: Vec::new(),
        code: Fingerprint::default(),
        origin,
    };
    from_lua(lua, &needs)
        .and_then(|needs| read_needs(needs, &mut step))
        .map_err(|error| usage(error.within("needs")))?;
    Ok((step, function))
}

fn read_needs(needs: Value, step: &mut Step) -> Result<()> {
    let table = match needs {
        Value::Nil => Table::default(),
        Value::Step(_) => Table { list: vec![needs], ..Table::default() },
        Value::Table(table) => table,
        other => return Err(expected("a list", &other)),
    };
    let mut settings = Table::default();
    for (key, value) in table.into_entries() {
        if let Key::Int(number @ 1..=MOST_ARGUMENTS) = key {
            step.arguments.resize(number as usize - 1, Value::Nil);
            step.arguments.push(value);
        } else {
            settings.fields.insert(key, value);
        }
    }
    let mut settings =
        no_other_fields(Value::Table(settings), &["manual", "lazy", "locks", "description"])?;
    step.manual = field(&mut settings, "manual", Some(|| false))?;
    step.lazy = field(&mut settings, "lazy", Some(|| false))?;
    step.locks = field(&mut settings, "locks", Some(|| false))?;
    step.description = field(&mut settings, "description", None)?;
    Ok(())
}

/// One call of `option(name, default, description)`.
pub(super) struct OptionCall {
    pub name: String,
    pub default: Value,
    pub description: Option<String>,
}

impl OptionCall {
    pub fn read(
        lua: &Lua,
        (name, default, description): (mlua::Value, mlua::Value, mlua::Value),
    ) -> Result<Self> {
        let usage = |parameter, error: Diagnostic| {
            errors::in_call("option(name, default)", error.within(parameter))
        };
        let name = from_lua(lua, &name)
            .and_then(String::from_value)
            .map_err(|error| usage("name", error))?;
        let description = from_lua(lua, &description)
            .and_then(Option::from_value)
            .map_err(|error| usage("description", error))?;
        match from_lua(lua, &default).map_err(|error| usage("default", error))? {
            default @ (Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Text(_)) => {
                Ok(Self { name, default, description })
            }
            other => Err(usage("default", expected("text, a number, true or false", &other))),
        }
    }

    /// Returns the value that the user set, parsed as the default's type, or else the default.
    pub fn value(&self, set: &BTreeMap<String, String>) -> Result<Value> {
        let Some(text) = set.get(&self.name) else { return Ok(self.default.clone()) };
        let (value, kind) = match self.default {
            Value::Bool(_) => {
                let value = match text.trim().to_lowercase().as_str() {
                    "true" | "yes" | "on" | "1" => Some(true),
                    "false" | "no" | "off" | "0" => Some(false),
                    _ => None,
                };
                (value.map(Value::Bool), "true or false")
            }
            Value::Int(_) => (text.trim().parse().ok().map(Value::Int), "a whole number"),
            Value::Float(_) => (
                text.trim()
                    .parse()
                    .ok()
                    .filter(|number: &f64| number.is_finite())
                    .map(Value::Float),
                "a number with a decimal point",
            ),
            _ => (Some(Value::text(text.as_str())), "text"),
        };
        value.ok_or_else(|| {
            Diagnostic::error(
                "USAGE_OPTION",
                format!("option `{}` takes {kind}, not `{text}`", self.name),
            )
            .remedy(format!(
                "write it like `--set {}={}`",
                self.name,
                as_text(&self.default)
            ))
        })
    }
}

/// An option's value as `--set` would take it.
pub(super) fn as_text(value: &Value) -> String {
    match value {
        Value::Float(number) => format!("{number:?}"),
        other => Key::try_from(other.clone()).map(|key| key.to_string()).unwrap_or_default(),
    }
}
