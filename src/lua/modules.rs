//! Finds and compiles Lua files: the recipe, `require` and `here`.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::native::{host_table, raise};
use super::vm::load_bytecode;
use super::{API, bytecode, errors};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, Hasher, Inputs, Job, lock};
use crate::files::{Source, Text, path};

/// The root that holds the built-in Lua libraries.
pub(crate) const STDLIB_ROOT: &str = "stdlib";
const STDLIB: &str = "@stdlib";

pub(super) fn is_stdlib(file: &str) -> bool {
    file.starts_with(STDLIB)
}

/// A compiled Lua file.
pub(super) struct Chunk {
    pub path: String,
    pub bytecode: Vec<u8>,
    /// Of its behaviour and its folder, which `here` can tell.
    code: Digest,
    /// Of its exact text.
    source: Digest,
}

#[derive(Clone)]
pub(super) enum Found {
    File(Arc<Chunk>),
    Native(&'static str),
}

/// The modules of one build. Each is looked for and compiled once.
pub(super) struct Modules {
    /// Its reads are watched, but belong to no step.
    files: Job,
    recipe: String,
    found: Mutex<HashMap<(String, bool), Result<Found>>>,
}

impl Modules {
    pub fn new(inputs: Arc<Inputs>, recipe: &str) -> Self {
        Self { files: Job::top_level(inputs), recipe: recipe.to_owned(), found: Mutex::default() }
    }

    pub fn compile(&self, path: &str) -> Result<Chunk> {
        let bytes = self.files.require(path)?;
        if bytes.starts_with(b"\x1bLua") {
            let error = Diagnostic::error(
                "SANDBOX",
                "this is compiled Lua, which cannot be checked and is never loaded",
            );
            return Err(error.in_file(path).remedy("use its source text"));
        }
        let mut text = Text::decode(bytes).map_err(|error| error.in_file(path))?.content;
        if text.starts_with("#!") {
            text.replace_range(..2, "--");
        }
        let compile = || {
            let lua = Lua::new_with(StdLib::NONE, LuaOptions::default())?;
            let function = lua
                .load(&text)
                .set_name(format!("@{path}"))
                .set_mode(ChunkMode::Text)
                .into_function()?;
            let code = Hasher::default()
                .bytes(path)
                .digest(&bytecode::summarize(&function).digest)
                .finish();
            Ok(Chunk {
                path: path.to_owned(),
                bytecode: function.dump(false),
                code,
                source: Digest::of(text.as_bytes()),
            })
        };
        compile().map_err(|error| syntax_error(&error, &text).in_file(path))
    }

    /// Finds a module. The stdlib's own `require`s pass over the user's files, which could shadow it by chance.
    pub fn find(&self, name: &str, from_stdlib: bool) -> Result<Found> {
        lock(&self.found)
            .entry((name.to_owned(), from_stdlib))
            .or_insert_with(|| self.search(name, from_stdlib))
            .clone()
    }

    fn search(&self, name: &str, from_stdlib: bool) -> Result<Found> {
        if name.starts_with('@')
            || name.contains(':')
            || name.split(['.', '/', '\\']).any(str::is_empty)
        {
            let error =
                Diagnostic::error("MODULE_NAME", format!("`{name}` is not the name of a module"));
            return Err(error.remedy(
                "modules lie in or under the recipe's folder: `require \"a.b\"` loads a/b.lua",
            ));
        }
        let stem = name.replace(['.', '\\'], "/");
        let folders = if from_stdlib { &[STDLIB][..] } else { &["", STDLIB] };
        for folder in folders {
            for candidate in [format!("{stem}.lua"), format!("{stem}/init.lua")] {
                let file = self.files.find(&path::join(folder, &candidate))?;
                if let Some(file) = file.filter(|file| {
                    !file.is_dir && path::fold(&file.path) != path::fold(&self.recipe)
                }) {
                    return self.compile(&file.path).map(|chunk| Found::File(Arc::new(chunk)));
                }
            }
        }
        if let Some(module) = API.module(name) {
            return Ok(Found::Native(module.name));
        }
        let mut known: Vec<String> =
            API.modules.iter().map(|module| module.name.to_owned()).collect();
        for folder in folders {
            let siblings = self.files.list(&path::join(folder, path::split(&stem).0))?;
            known.extend(siblings.iter().map(|entry| {
                entry
                    .path
                    .trim_start_matches(STDLIB)
                    .trim_matches('/')
                    .trim_end_matches(".lua")
                    .replace('/', ".")
            }));
        }
        Err(Diagnostic::error("MODULE_MISSING", format!("there is no module `{name}`"))
            .remedy(format!("put it in `{stem}.lua` beside the recipe"))
            .suggest(name, known.iter().map(String::as_str).filter(|known| *known != name)))
    }

    /// What stands for the outcome of [`Self::find`] in a step's record.
    pub fn digest(&self, name: &str, from_stdlib: bool) -> Digest {
        match self.find(name, from_stdlib) {
            Ok(Found::File(chunk)) => chunk.code,
            Ok(Found::Native(name)) => Digest::of(name.as_bytes()),
            Err(error) => Digest::of(error.to_string().as_bytes()),
        }
    }

    /// The digest of the exact text of the recipe and of every module found so far.
    pub fn layout(&self, recipe: &Chunk) -> Digest {
        let found = lock(&self.found);
        let chunks = found.values().filter_map(|found| {
            if let Ok(Found::File(chunk)) = found { Some(&**chunk) } else { None }
        });
        let sources: BTreeMap<_, _> =
            chunks.chain([recipe]).map(|chunk| (&chunk.path, &chunk.source)).collect();
        let mut hasher = Hasher::default();
        for (path, source) in sources {
            hasher.bytes(path).digest(source);
        }
        hasher.finish()
    }
}

fn syntax_error(error: &mlua::Error, text: &str) -> Diagnostic {
    let mlua::Error::SyntaxError { message, .. } = error else { return errors::diagnostic(error) };
    let Some((_, line, cause)) = errors::split_position(message) else {
        return Diagnostic::error("LUA_SYNTAX", message);
    };
    let remedy = match text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => {
            "use straight quotes: a word processor has curled them"
        }
        _ if cause.contains("escape") => {
            "write paths with `/`: in Lua's texts `\\` starts an escape"
        }
        line if line.contains("!=") => "Lua writes \"not equal\" as `~=`",
        _ => "look on this line and just above it for a missing comma, quote, bracket or `end`",
    };
    Diagnostic::error("LUA_SYNTAX", cause).at_line(line).remedy(remedy)
}

/// Whether the Lua code that is calling into Rust belongs to the stdlib.
pub(super) fn called_from_stdlib(lua: &Lua) -> bool {
    errors::callers(lua).next().is_some_and(|(file, _)| is_stdlib(&file))
}

/// What the prelude's `require` gets: a path and its function, or a name and its table.
pub(super) fn instantiate(lua: &Lua, found: Result<Found>) -> mlua::Result<(String, mlua::Value)> {
    Ok(match found.or_else(raise)? {
        Found::File(chunk) => {
            (chunk.path.clone(), mlua::Value::Function(load_bytecode(lua, &chunk.bytecode)?))
        }
        Found::Native(name) => (name.to_owned(), mlua::Value::Table(host_table(lua, name)?.0)),
    })
}

pub(super) fn here(lua: &Lua, relative: Option<String>) -> mlua::Result<String> {
    let (file, _) = errors::callers(lua).next().unwrap_or_default();
    let (root, file) =
        file.split_once('/').filter(|(root, _)| root.starts_with('@')).unwrap_or(("", &file));
    let joined = path::join(path::split(file).0, &relative.unwrap_or_default());
    let place = path::join(root, &path::normalize(&joined).or_else(raise)?);
    Ok(if place.is_empty() { ".".to_owned() } else { place })
}
