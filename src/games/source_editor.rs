//! What the editor in a recipe's preview needs from the map that the recipe makes.
//!
//! A step of the recipe describes a [`Subject`]. The subject turns a gesture into edits of the
//! recipe's sources, and `live` builds those in a trial to get the next description.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::Outcome;
use super::map_editor::{Change, Field, Gesture, Handle, Input, Offer, Tool, refusal};
use crate::diagnostic::Result;
use crate::files::commit::{self, Committer, Note};
use crate::files::{Charset, FileDiff, Overlay, Source, TableEdit, is_workbook};
use crate::raster::brush::Stroke;
use crate::raster::{Side, Size};
use crate::view::navigator::PageData;

/// Takes a step's description, and the recipe's folder with its unsaved edits.
pub(crate) type OpenSubject = fn(&[u8], &dyn Source) -> Result<Box<dyn Subject>>;

/// A recipe's map at one moment. The methods without a comment are those of a `MapBackend`.
pub(crate) trait Subject: Send {
    fn offer(&self) -> Offer;

    fn view(&self) -> Result<PageData>;

    fn form(&self, kind: &str, id: &str) -> Vec<Field>;

    /// Gets what only some gestures need. It is called before [`Self::handles`] and [`Self::plan`].
    fn prepare(&self, _gesture: &Gesture, _sources: &dyn Sources) -> Result<()> {
        Ok(())
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle>;

    fn plan(&self, gesture: &Gesture) -> Result<Change>;

    /// Makes a change in the sources that this subject was built from.
    fn edit(&self, change: &Change, sources: &mut dyn Sources) -> Result<()>;
}

fn refuse_workbook(path: &str) -> Result<()> {
    if !is_workbook(path) {
        return Ok(());
    }
    let error = refusal("this change belongs in a workbook, and the editor never writes to one");
    Err(error.in_file(path).remedy("make it in your spreadsheet, or save the sheet as CSV UTF-8"))
}

/// A recipe's folder with its unsaved edits.
pub(crate) trait Sources {
    fn files(&self) -> Overlay<'_>;

    /// The recipe's file name.
    fn recipe(&self) -> String;

    fn write(&mut self, path: &str, bytes: Vec<u8>) -> Result<()>;

    /// Describes the world with the edits so far, but without its table of places.
    fn probe(&self) -> Result<Vec<u8>>;

    /// Lists the models of each game that the world is exported to.
    fn markers(&self) -> Result<Vec<Vec<u8>>>;

    /// Reads a file in order to change it.
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        if path.starts_with('@') {
            let error = refusal(format!("`{path}` is outside the recipe's folder"));
            return Err(error.remedy("copy it into that folder, and name the copy in the recipe"));
        }
        self.files().require(path)
    }

    fn table(&self, path: &str, encoding: Option<&str>, wanted: &[&str]) -> Result<TableEdit> {
        refuse_workbook(path)?;
        let charset = encoding.map(Charset::named).transpose()?;
        TableEdit::open(&self.read(path)?, charset, wanted).map_err(|error| error.or_in_file(path))
    }

    fn write_table(&mut self, path: &str, table: &TableEdit) -> Result<()> {
        refuse_workbook(path)?;
        self.write(path, table.finish().map_err(|error| error.or_in_file(path))?)
    }

    /// Paints a picture of land and water. `tones` are as for [`Stroke::paint`].
    fn paint(
        &mut self,
        path: &str,
        stroke: &Stroke,
        is_land: bool,
        tones: [Side; 2],
    ) -> Result<()> {
        let side = if is_land { Side::Land } else { Side::Water };
        let painted = stroke.paint(&self.read(path)?, side, tones);
        self.write(path, painted.map_err(|error| error.or_in_file(path))?)
    }
}

/// The brush for the picture of land and water, with its first and its greatest diameter.
pub(crate) fn land_tool(usual: u32, widest: u32) -> Tool {
    let sides = [["land", "Land"], ["water", "Water"]].map(|entry| entry.map(str::to_owned));
    Tool::new("land", "Land", Input::Brush, "Drag to paint land or water in the recipe's picture.")
        .with(Field::new("side", "Paint", "land").among(sides.to_vec()))
        .with(Field::new("size", "Size", usual).between(2, widest))
}

/// The title of a gesture of [`land_tool`], its stroke, and whether it paints land.
pub(crate) fn land_stroke(gesture: &Gesture, map: Size, wraps: bool) -> (String, Stroke, bool) {
    let diameter = gesture.number("size").unwrap_or(1.0).clamp(1.0, 128.0);
    let is_land = gesture.text("side") != "water";
    let title = format!("Paint {}", if is_land { "land" } else { "water" });
    (title, Stroke::on_map(&gesture.points, diameter, map, wraps), is_land)
}

/// The tool that places a city.
pub(crate) fn city_tool(layer: &'static str) -> Tool {
    Tool::new("city", "New city", Input::Point, "Type the city's name, then click its place.")
        .showing(layer, &["Cities"])
        .with(Field::new("name", "Name", ""))
        .with(Field::new("population", "People", 500_000))
}

/// The tools that move and remove cities.
pub(crate) fn listed_city_tools(layer: &'static str) -> [Tool; 2] {
    let moving = Tool::new("move_city", "Move city", Input::Handles, "Drag a city's marker.");
    let removing = Tool::new("remove_city", "Remove", Input::Point, "Click a city to remove it.");
    [
        Tool { icon: "positions", ..moving.showing(layer, &["Cities"]) },
        Tool { icon: "remove", ..removing.showing(layer, &["Cities"]) },
    ]
}

/// The name that a gesture gives a city.
pub(crate) fn city_name(gesture: &Gesture) -> Result<String> {
    match gesture.text("name") {
        "" => Err(refusal("a city needs a name").remedy("type one in the field Name")),
        name => Ok(name.to_owned()),
    }
}

/// The population that a gesture gives a city.
pub(crate) fn city_population(gesture: &Gesture) -> Result<u32> {
    let people = gesture.number("population").filter(|people| (1.0..2e9).contains(people));
    people.map(|people| people.round() as u32).ok_or_else(|| {
        refusal("the city's number of people is out of range").remedy("use 1 to 2,000,000,000")
    })
}

/// A back end's edit as it is stored with the pending changes.
pub(crate) fn change_of<T: Serialize>(title: String, edits: &[T]) -> Change {
    Change::new(title, edits.iter().map(|edit| json!(edit)).collect())
}

/// The edits that [`change_of`] stored.
pub(crate) fn edits_of<T: DeserializeOwned>(change: &Change) -> Result<Vec<T>> {
    serde_json::from_value(json!(change.operations))
        .map_err(|error| refusal(format!("this change does not fit this kind of map: {error}")))
}

/// Adds the changed `files` to a review. With a key and no error, it also saves them as one commit.
pub(crate) fn conclude(
    root: &Path,
    files: &[commit::Change],
    meaning: &[String],
    key: Option<&str>,
    mut outcome: Outcome,
) -> Outcome {
    let (mut diffs, mut text) = (Vec::new(), String::new());
    for file in files {
        let diff = FileDiff::new(&file.path, file.before.as_deref(), file.after.as_deref());
        // The lines of a lock mean nothing to a reader.
        if !file.after.as_deref().is_some_and(crate::engine::LockFile::is_lock) {
            text += &diff.text;
        }
        diffs.push(diff);
    }
    let is_sound = |outcome: &Outcome| !outcome.findings.iter().any(|found| found.is_error());
    if let Some(key) = key.filter(|_| is_sound(&outcome) && !files.is_empty()) {
        let save = || -> Result<()> {
            let committer = Committer::lock(root)?;
            committer.recover()?;
            committer.commit(files, Note { title: "edit".to_owned(), data: json!({ "key": key }) })
        };
        outcome.findings.extend(save().err());
    }
    let word = match key {
        _ if !is_sound(&outcome) => "blocked",
        _ if files.is_empty() => "unchanged",
        Some(_) => "applied",
        None => "planned",
    };
    outcome.evidence.push(("changes.diff", text.into_bytes()));
    outcome.with("outcome", word).with("meaning", meaning).with("files", diffs)
}

/// The first entry of the menu of a tool that paints.
pub(crate) fn same_as_start() -> [String; 2] {
    choice("", "As where the drag starts")
}

/// A menu entry.
pub(crate) fn choice(value: &str, label: &str) -> [String; 2] {
    [value.to_owned(), label.to_owned()]
}

/// Names one thing, or counts several.
pub(crate) fn named_or_counted(names: &[&str], plural: &str) -> String {
    match names {
        [name] => (*name).to_owned(),
        _ => format!("{} {plural}", names.len()),
    }
}
