//! Reshapes and repairs a map. All is planned in memory and checked before anything is written.

mod fix;
mod follow;
mod groups;
mod heirs;
mod provinces;

use std::collections::BTreeMap;

use serde_json::{Value, json};

pub(crate) use fix::fix;

use super::generate::Draft;
use super::{Map, Part, check, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::edit::request::{self, Request};
use crate::games::paradox::edit::schema::{self, Dialect};
use crate::games::paradox::edit::{Area, Moves, Plan, Workspace, codes as refusals, regressions};
use crate::games::paradox::geometry::Pixel;

/// A mod under edit. `map` is always that of `files` when an operation begins.
struct Editor<'a> {
    files: Workspace<'a>,
    map: Map,
    /// What was wrong with the mod already.
    before: Vec<Diagnostic>,
    meaning: Vec<String>,
    moves: Moves,
    repainted: Option<Area>,
    /// Whether IDs changed, and with them the wording of old findings.
    has_renumbered: bool,
    created: Vec<u32>,
    removed: Vec<u32>,
}

/// Declares each kind of operation with its type and the method that applies it.
macro_rules! operations {
    ($($kind:literal $type:ty => $method:ident,)*) => {
        const KINDS: &[&str] = &[$($kind),*];

        /// The JSON Schema of a request.
        fn request_schema() -> Value {
            Request::schema([$(($kind, schema::of::<$type>())),*])
        }

        impl Editor<'_> {
            fn apply(&mut self, kind: &str, fields: Value, dialect: Dialect) -> Result<()> {
                match kind {
                    $($kind => self.$method(request::parse::<$type>(fields, dialect)?),)*
                    _ => unreachable!("a request is split by the known kinds"),
                }
            }
        }
    };
}

operations! {
    "create_province" provinces::Create => create,
    "split_province" provinces::Split => split,
    "merge_provinces" provinces::Merge => merge,
    "remove_province" provinces::Remove => remove,
    "renumber_provinces" provinces::Renumber => renumber,
    "rename_province" provinces::Rename => rename,
    "move_provinces" groups::MoveProvinces => move_provinces,
    "move_areas" groups::MoveAreas => move_areas,
    "add_adjacency" groups::AddAdjacency => add_adjacency,
    "remove_adjacency" groups::RemoveAdjacency => remove_adjacency,
}

/// Plans a request.
pub(crate) fn plan(files: Workspace, request: &Request, dialect: Dialect) -> Result<Plan> {
    let operations = request.split(KINDS)?;
    edit(files, |editor| {
        for (head, fields) in operations {
            let applied = editor.apply(&head.kind, fields, dialect).and_then(|()| editor.reload());
            applied
                .map_err(|error| request::concerning(&format!("operation `{}`", head.id), error))?;
        }
        Ok(())
    })
}

/// The files that help to write a request.
pub(crate) fn templates() -> Vec<(&'static str, Vec<u8>)> {
    vec![("request.schema.json", format!("{:#}\n", request_schema()).into_bytes())]
}

/// Does some work on a mod, and refuses it if the mod then has an error that it did not have.
fn edit(files: Workspace, work: impl FnOnce(&mut Editor) -> Result<()>) -> Result<Plan> {
    let map = files.with_layers(Map::load)?;
    let mut editor = Editor {
        files,
        map,
        before: vec![],
        meaning: vec![],
        moves: Moves::default(),
        repainted: None,
        has_renumbered: false,
        created: vec![],
        removed: vec![],
    };
    editor.before = editor.check()?;
    work(&mut editor)?;
    let after = editor.check()?;
    let mut findings = regressions(&editor.before, &after, editor.has_renumbered);
    if let errors @ 1.. = findings.iter().filter(|finding| finding.is_error()).count() {
        findings.insert(
            0,
            refusals::REWRITE_BLOCKED.say(format!("errors that the change would add: {errors}")),
        );
    }
    let ids = json!({ "created": editor.created, "removed": editor.removed, "renumbered": editor.moves.moved() });
    let left = after.iter().filter(|finding| finding.is_error()).count();
    let fields = [
        ("changedArea", json!(editor.repainted)),
        ("changedIds", ids),
        ("counts", json!(editor.map.counts())),
        ("remainingErrors", json!(left)),
    ];
    let fields = fields.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    Ok(Plan {
        changes: editor.files.changes()?,
        findings,
        meaning: editor.meaning,
        fields,
        ..Plan::default()
    })
}

impl<'a> Editor<'a> {
    fn check(&self) -> Result<Vec<Diagnostic>> {
        self.files.with_layers(|layers| Ok(check::check(&self.map, layers, false)?.findings))
    }

    fn reload(&mut self) -> Result<()> {
        if !std::mem::take(&mut self.files.dirty).is_empty() {
            self.map = self.files.with_layers(Map::load)?;
        }
        Ok(())
    }

    fn draft(&mut self) -> Result<Draft<'_, 'a>> {
        Draft::new(&mut self.files)
    }

    /// Fails unless some layer has these parts: a new file would hide the game's.
    fn require(&self, parts: &[Part]) -> Result<()> {
        let lacking =
            parts.iter().find(|&&part| !self.map.has(part)).map(|&part| self.map.path(part));
        match lacking.or(self.map.default_map.is_none().then(|| Part::DEFAULT_MAP.into())) {
            Some(path) => Err(codes::FILE_MISSING
                .say(format!("this needs `{path}`"))
                .remedy("add --base with the game's folder")),
            None => Ok(()),
        }
    }

    /// The position of a province's definition.
    fn find(&self, id: u32) -> Result<usize> {
        self.map
            .provinces
            .position(id)
            .ok_or_else(|| codes::EDIT_INVALID.say(format!("there is no province {id}")))
    }

    /// Gives pixels a colour.
    fn repaint(&mut self, pixels: &BTreeMap<Pixel, [u8; 3]>) -> Result<()> {
        use crate::games::paradox::edit::bitmap::paint;
        let path = self.map.path(Part::Provinces);
        if !pixels.is_empty() {
            let mut bitmap =
                crate::raster::bmp::Bmp::parse(self.files.read(&path)?.unwrap_or_default())?;
            pixels.iter().for_each(|(&pixel, &color)| paint(&mut bitmap, pixel, color));
            self.files.write(&path, bitmap.bytes().to_vec());
        }
        let corners = self.repainted.into_iter().flat_map(|area| {
            [(area.x, area.y), (area.x + area.width - 1, area.y + area.height - 1)]
        });
        self.repainted = Area::around(corners.chain(pixels.keys().copied()));
        Ok(())
    }
}
