//! Turns a Lua error into a diagnostic that points at a line of the user's code.

use mlua::{Lua, Table, Thread, Value};

use super::api::Api;
use super::marshal::from_lua;
use super::raising::{NO_MEMORY, diagnostic};
use super::state::{Reflection, State};
use super::stdlib::is_stdlib;
use crate::api::Finding;
use crate::bind::FromValue;
use crate::diagnostic::{Diagnostic, Severity};

/// The chunk name of `prelude.lua`.
pub(super) const PRELUDE: &str = "=[sandbox]";
/// The most stack frames that are searched for the user's code.
const MOST_FRAMES: usize = 100;
const MOST_CALLERS: usize = 12;
const SANDBOXED: [&str; 6] = ["io", "os", "debug", "package", "dofile", "loadfile"];

/// Prefixes an argument error with the call's signature and the path to the wrong value.
pub(super) fn in_call(usage: &str, error: Diagnostic) -> Diagnostic {
    let error = error.with_path();
    Diagnostic { message: format!("{usage}: {}", error.message), ..error }
}

/// The text that `pcall` returns for an error from Rust.
pub(super) fn as_text(error: &mlua::Error) -> String {
    let error = diagnostic(error);
    let place = error.location();
    if place.is_empty() { error.message } else { format!("{place}: {}", error.message) }
}

fn is_memory_error(error: &mlua::Error) -> bool {
    match error {
        mlua::Error::CallbackError { cause, .. } => is_memory_error(cause),
        mlua::Error::RuntimeError(text) => text.starts_with(NO_MEMORY),
        other => matches!(other, mlua::Error::MemoryError(_)),
    }
}

pub(super) fn is_out_of_memory(problem: &Value) -> bool {
    match problem {
        Value::String(text) => *text == NO_MEMORY,
        Value::Error(error) => is_memory_error(error),
        _ => false,
    }
}

/// The files of the running Lua functions with their current lines, innermost first.
pub(super) fn callers(lua: &Lua) -> impl Iterator<Item = (String, u32)> {
    let place = |frame: &mlua::debug::Debug| {
        Some((frame.source().source?.strip_prefix('@')?.to_owned(), frame.current_line()? as u32))
    };
    (1..MOST_FRAMES).map_while(move |level| lua.inspect_stack(level, place)).flatten()
}

/// Splits `name:12: message`.
pub(super) fn split_position(message: &str) -> Option<(&str, u32, &str)> {
    let (name, rest) = message.split_once(':')?;
    let (line, rest) = rest.split_once(": ")?;
    Some((name, line.parse().ok()?, rest))
}

struct Frame {
    level: usize,
    /// Lua's name for the chunk, which it shortens.
    short_name: String,
    file: Option<String>,
    line: u32,
    function: Value,
}

fn frames(reflection: &Reflection, thread: &Thread) -> mlua::Result<Vec<Frame>> {
    let mut frames = Vec::new();
    for level in 0..MOST_FRAMES {
        let Some(info) = reflection.get_info.call::<Option<Table>>((thread, level, "Slf"))? else {
            break;
        };
        if let Ok(line) = u32::try_from(info.raw_get::<i64>("currentline")?) {
            let text =
                |field| info.raw_get::<mlua::LuaString>(field).map(|text| text.to_string_lossy());
            let file = text("source")?.strip_prefix('@').map(str::to_owned);
            frames.push(Frame {
                level,
                short_name: text("short_src")?,
                file,
                line,
                function: info.raw_get("func")?,
            });
        }
    }
    Ok(frames)
}

/// Describes the error that ended `thread`.
pub(super) fn explain(
    lua: &Lua,
    reflection: &Reflection,
    thread: &Thread,
    problem: Value,
    globals: &[&str],
) -> mlua::Result<Diagnostic> {
    let frames = frames(reflection, thread)?;
    let mut error = match &problem {
        _ if is_out_of_memory(&problem) => State::of(lua).out_of_memory(),
        Value::Error(error) => diagnostic(error),
        Value::String(text) => Diagnostic::error("LUA_ERROR", text.to_string_lossy()),
        other => match from_lua(lua, other) {
            Ok(value) => Finding::from_value(value.clone()).map_or_else(
                |_| Diagnostic::error("LUA_ERROR", format!("the error is {}", value.describe())),
                |finding| finding.with_severity(Severity::Error),
            ),
            Err(_) => {
                Diagnostic::error("LUA_ERROR", format!("the error is a {}", other.type_name()))
            }
        },
    };

    let first = |is_passed: fn(&str) -> bool| {
        frames.iter().find_map(|frame| {
            Some((frame.file.clone().filter(|file| !is_passed(file))?, frame.line))
        })
    };
    // Blame a wrong setting on the code that gave it, and not on the library that checked it.
    let giver = first(|file| file.starts_with('@')).filter(|_| error.code == "RECIPE_SETTING");
    let mut place = giver.or_else(|| first(is_stdlib));
    // The Lua interpreter gives its errors only as text.
    let lua_text = problem.as_string().map(|text| text.to_string_lossy());
    if let Some((name, line, rest)) = lua_text.as_deref().and_then(split_position)
        && let Some(frame) = frames.iter().find(|frame| frame.short_name == name)
    {
        match &frame.file {
            // Keep the position in the message of an error inside the stdlib, to help whoever fixes
            // it.
            Some(file) if is_stdlib(file) => {}
            file => {
                place = file.clone().map(|file| (file, line)).or(place);
                error.message = rest.to_owned();
            }
        }
    }
    if let Some((frame, text)) = frames.first().zip(lua_text).filter(|_| error.remedy.is_none()) {
        error = advise(lua, reflection, thread, frame, &text, error, globals)?;
    }
    if let Some((file, line)) = place.filter(|_| error.file.is_none()) {
        error = error.in_file(file).at_line(line);
    }
    add_callers(&mut error, &frames);
    Ok(error)
}

/// Lists the lines of the user's files that led to an error. A recursive call is listed once.
fn add_callers(error: &mut Diagnostic, frames: &[Frame]) {
    for frame in frames {
        let Some(file) = frame.file.as_deref().filter(|file| !is_stdlib(file)) else { continue };
        let is_place = error.file.as_deref() == Some(file) && error.line == Some(frame.line);
        let is_listed =
            error.callers().iter().any(|caller| caller.file == file && caller.line == frame.line);
        if !is_place && !is_listed && error.callers().len() < MOST_CALLERS {
            error.add_caller(file, frame.line);
        }
    }
}

/// Adds a remedy to Lua errors such as "attempt to call a nil value (global 'x')".
fn advise(
    lua: &Lua,
    reflection: &Reflection,
    thread: &Thread,
    frame: &Frame,
    lua_text: &str,
    error: Diagnostic,
    globals: &[&str],
) -> mlua::Result<Diagnostic> {
    let named = lua_text
        .split_once("a nil value (")
        .and_then(|(_, rest)| rest.strip_suffix("')")?.split_once(" '"));
    let Some((kind, name)) = named.map(|(kind, name)| (kind.to_owned(), name.to_owned())) else {
        return Ok(error);
    };
    if kind == "global" && SANDBOXED.contains(&name.as_str()) {
        let message = format!("recipes run in a sandbox, which has no `{name}`");
        return Ok(Diagnostic::error("SANDBOX", message)
            .remedy("read with `fs`, write with `out`, and load Lua files with `require`"));
    }
    if kind == "global" && Api::of(lua).module(&name).is_some() {
        return Ok(
            error.remedy(format!("add `local {name} = require \"{name}\"` at the top of the file"))
        );
    }

    let mut variables = Vec::new();
    let mut collect =
        |next: &dyn Fn(u32) -> mlua::Result<(Option<String>, Value)>| {
            variables.extend((1..).map_while(|number| {
                next(number).ok().and_then(|(name, value)| Some((name?, value)))
            }));
        };
    collect(&|number| reflection.get_local.call((thread, frame.level, number)));
    collect(&|number| reflection.get_upvalue.call((&frame.function, number)));
    let fields = |table: &Table| {
        table
            .pairs::<Value, Value>()
            .flatten()
            .filter_map(|(key, value)| Some((key.as_string()?.to_string_lossy(), value)))
            .take(1000)
            .collect::<Vec<_>>()
    };
    variables.extend(fields(&lua.globals()));

    let known: Vec<String> = if kind == "global" {
        variables
            .into_iter()
            .map(|(name, _)| name)
            .chain(globals.iter().map(|name| (*name).to_owned()))
            .collect()
    } else {
        let tables = variables
            .iter()
            .filter(|(name, _)| name != "_G" && name != "_ENV")
            .filter_map(|(_, value)| value.as_table().cloned());
        let inherited = |table: &Table| table.metatable()?.raw_get::<Table>("__index").ok();
        tables
            .flat_map(|table| [inherited(&table), Some(table)])
            .flatten()
            .flat_map(|table| fields(&table))
            .map(|(name, _)| name)
            .collect()
    };
    Ok(error.suggest(&name, known.iter().map(String::as_str).filter(|known| *known != name)))
}
