//! Finds and compiles Lua files: the recipe, `require` and `here`.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::api::Api;
use super::bytecode::{self, load_bytecode};
use super::errors;
use super::locate::{locate, unquoted_settings};
use super::native::host_table;
use super::raising::{self, raise};
use super::setup::Setup;
use super::stdlib::STDLIB;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, Hasher, Job, lock};
use crate::files::{Decoded, Source, path};
use crate::libraries;
use crate::order::IntoMap;

/// A compiled Lua file.
pub(super) struct Chunk {
    pub path: String,
    pub bytecode: Vec<u8>,
    text: String,
    /// A note that names the file's encoding, if that is not Unicode.
    pub encoding_note: Option<Diagnostic>,
    /// The digest of its code and its path. The path counts because `here` can read it.
    code: Digest,
    /// The digest of its exact text.
    source: Digest,
}

#[derive(Clone)]
pub(super) enum Found {
    File(Arc<Chunk>),
    Native(&'static str),
}

/// The modules of one build. Each is looked for and compiled once.
pub(super) struct Modules {
    /// Reads the files. Its reads are watched, but belong to no step.
    files: Job,
    recipe: String,
    api: Arc<Api>,
    library_names: BTreeMap<String, String>,
    /// The results of `find`, by name and scope.
    found: Mutex<HashMap<(String, String), Result<Found>>>,
}

/// Compiles the text of the file at `path`.
pub(super) fn compile(path: &str, mut text: String) -> Result<Chunk> {
    if text.starts_with("#!") {
        text.replace_range(..2, "--");
    }
    // Give a library's file a `require` that knows its root. The call stack cannot tell, because
    // `return require "x"` leaves no frame.
    if let Some((root, _)) = path.split_once('/').filter(|_| path.starts_with('@')) {
        text.insert_str(
            0,
            &format!("local function require(name) return _ENV.require(name, {root:?}) end "),
        );
    }
    let compile = || {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::default())?;
        let function = lua
            .load(&text)
            .set_name(format!("@{path}"))
            .set_mode(ChunkMode::Text)
            .into_function()?;
        let code =
            Hasher::default().bytes(path).digest(&bytecode::summarize(&function).digest).finish();
        Ok(Chunk {
            path: path.to_owned(),
            bytecode: function.dump(false),
            text: text.clone(),
            encoding_note: None,
            code,
            source: Digest::of(text.as_bytes()),
        })
    };
    compile().map_err(|error| syntax_error(&error, &text).in_file(path))
}

impl Modules {
    pub fn new(setup: &Setup) -> Self {
        Self {
            files: Job::top_level(setup.inputs.clone()),
            recipe: setup.recipe.clone(),
            api: setup.api.clone(),
            library_names: setup.library_names.clone(),
            found: Mutex::default(),
        }
    }

    pub fn load(&self, path: &str) -> Result<Chunk> {
        let bytes = self.files.require(path)?;
        if bytes.starts_with(b"\x1bLua") {
            let error = Diagnostic::error(
                "SANDBOX",
                "this is compiled Lua, which cannot be checked and is never loaded",
            );
            return Err(error.in_file(path).remedy("use its source text"));
        }
        let Decoded { text, note } =
            Decoded::new(&bytes, None).map_err(|error| error.in_file(path))?;
        let encoding_note = note
            .map(|note| note.in_file(path).remedy("if its letters look wrong, save it as UTF-8"));
        Ok(Chunk { encoding_note, ..compile(path, text)? })
    }

    /// Finds a module for a file in the root `scope`, which is empty for the recipe's folder. A
    /// library or the stdlib never gets the recipe's files, which could shadow a module by
    /// accident.
    pub fn find(&self, name: &str, scope: &str) -> Result<Found> {
        lock(&self.found)
            .entry((name.to_owned(), scope.to_owned()))
            .or_insert_with(|| self.search(name, scope))
            .clone()
    }

    /// Lists the paths that a module may be at, without `.lua`: in `scope`, in a library, and in
    /// the stdlib.
    fn places(&self, stem: &str, scope: &str) -> Result<Vec<String>> {
        let (first, rest) = stem.split_once('/').unwrap_or((stem, ""));
        let first = path::fold(first);
        let inner = match scope {
            "" => format!("{}{first}", libraries::PREFIX),
            library => format!("{library}.{first}"),
        };
        let library = match self.files.has_root(&inner[1..])? {
            true => Some(inner.as_str()),
            false => (self.library_names.get(scope) == Some(&first)).then_some(scope),
        };
        // A library in a subfolder that has the library's name is still loaded as a library.
        let is_beside = library.is_some()
            && self
                .files
                .find(&path::join(scope, &format!("{first}/{}", libraries::MANIFEST)))?
                .is_some();
        let places = [
            (!is_beside).then(|| path::join(scope, stem)),
            library.map(|root| path::join(root, rest)),
            (scope != STDLIB).then(|| path::join(STDLIB, stem)),
        ];
        Ok(places.into_iter().flatten().collect())
    }

    fn search(&self, name: &str, scope: &str) -> Result<Found> {
        if !scope.is_empty() && scope != STDLIB && !scope.starts_with(libraries::PREFIX) {
            return self.search(name, "");
        }
        if name == libraries::RULES_FILE {
            return self.load(&path::join(scope, name)).map(|chunk| Found::File(Arc::new(chunk)));
        }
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
        let places = self.places(&stem, scope)?;
        let is_root = |place: &str| place.starts_with('@') && !place.contains('/');
        for place in &places {
            let plain = (!is_root(place)).then(|| format!("{place}.lua"));
            for candidate in plain.into_iter().chain([format!("{place}/init.lua")]) {
                if let Some(file) = self.files.find(&candidate)?.filter(|file| {
                    !file.is_dir && path::fold(&file.path) != path::fold(&self.recipe)
                }) {
                    return self.load(&file.path).map(|chunk| Found::File(Arc::new(chunk)));
                }
            }
        }
        if let Some(module) = self.api.module(name) {
            return Ok(Found::Native(module.name));
        }
        let error = Diagnostic::error("MODULE_MISSING", format!("there is no module `{name}`"));
        if places.iter().any(|place| is_root(place)) {
            return Err(error.remedy(format!(
                "that library has no init.lua: require one of its files, as `{name}.FILE`"
            )));
        }
        let mut known: Vec<String> =
            self.api.modules.iter().map(|module| module.name.to_owned()).collect();
        for place in &places {
            known.extend(self.files.list(path::split(place).0)?.iter().map(|entry| {
                path::join(path::split(&stem).0, entry.name().trim_end_matches(".lua"))
                    .replace('/', ".")
            }));
        }
        let roots = self.library_names.keys().filter(|_| scope.is_empty());
        known.extend(
            roots.filter_map(|root| Some(root.strip_prefix(libraries::PREFIX)?.to_owned())),
        );
        let beside = if scope.is_empty() { "beside the recipe" } else { "in the library" };
        Err(error
            .remedy(format!(
                "put it in `{stem}.lua` {beside}, or add its library with `icbm-run add`"
            ))
            .suggest(name, known.iter().map(String::as_str).filter(|known| *known != name)))
    }

    /// A digest of the result of [`Self::find`], for a step's cache record.
    pub fn digest(&self, name: &str, scope: &str) -> Digest {
        match self.find(name, scope) {
            Ok(Found::File(chunk)) => chunk.code,
            Ok(Found::Native(name)) => Digest::of(name.as_bytes()),
            Err(error) => Digest::of(error.to_string().as_bytes()),
        }
    }

    /// Points an error at the line of the value that it blames, in the recipe or in a module beside
    /// it.
    pub fn locate(
        &self,
        error: Diagnostic,
        recipe: &Chunk,
        call: Option<(&str, u32)>,
    ) -> Diagnostic {
        locate(error, call, &users_files(recipe, &lock(&self.found)))
    }

    /// Warns of the settings in the user's files whose value is an `undefined` variable.
    pub fn unquoted_settings(&self, recipe: &Chunk, undefined: &[String]) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if !undefined.is_empty() {
            for (path, text) in users_files(recipe, &lock(&self.found)) {
                warnings.extend(unquoted_settings(path, text, undefined));
            }
        }
        warnings
    }

    /// The digest of the exact text of the recipe and of every module found so far.
    pub fn layout(&self, recipe: &Chunk) -> Digest {
        let found = lock(&self.found);
        let chunks = found.values().filter_map(|found| {
            if let Ok(Found::File(chunk)) = found { Some(&**chunk) } else { None }
        });
        let sources = chunks.chain([recipe]).map(|chunk| (&chunk.path, &chunk.source)).into_map();
        let mut hasher = Hasher::default();
        for (path, source) in sources {
            hasher.bytes(path).digest(source);
        }
        hasher.finish()
    }
}

fn syntax_error(error: &mlua::Error, text: &str) -> Diagnostic {
    let mlua::Error::SyntaxError { message, .. } = error else { return raising::diagnostic(error) };
    if let Some(conflict) = crate::files::merge_conflict(text) {
        return conflict;
    }
    let Some((_, line, cause)) = errors::split_position(message) else {
        return Diagnostic::error("LUA_SYNTAX", message);
    };
    let remedy = match text.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => {
            "replace the curly quotes with straight ones, and edit recipes in a plain text editor"
        }
        line if line.contains('\u{A0}') => "retype the line's spaces: one is a no-break space",
        _ if cause.contains("escape") => {
            "write paths with `/`, because `\\` has a special meaning in a Lua string"
        }
        line if line.contains("!=") => "Lua writes \"not equal\" as `~=`",
        _ => "look on this line and just above it for a missing comma, quote, bracket or `end`",
    };
    Diagnostic::error("LUA_SYNTAX", cause).at_line(line).remedy(remedy)
}

/// The paths and the texts of the user's Lua files that were found so far, the recipe first.
fn users_files<'a>(
    recipe: &'a Chunk,
    found: &'a HashMap<(String, String), Result<Found>>,
) -> Vec<(&'a str, &'a str)> {
    let mut files = Vec::new();
    for found in found.values() {
        if let Ok(Found::File(chunk)) = found
            && !chunk.path.starts_with('@')
        {
            files.push((&*chunk.path, &*chunk.text));
        }
    }
    files.sort_unstable();
    files.insert(0, (&*recipe.path, &*recipe.text));
    files
}

/// Returns what the prelude's `require` needs: a file's path and function, or a native module's
/// name and table.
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
