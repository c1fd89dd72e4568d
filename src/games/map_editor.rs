//! What the map editor needs from whatever it edits: a mod, or the sources of a recipe.
//!
//! A back end describes its tools as data, turns a [`Gesture`] into a [`Change`], and applies
//! changes in memory. The list of pending changes, undo, redo and the page are in `live`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Outcome;
use super::house_findings::RunRules;
use crate::diagnostic::{Diagnostic, Result, codes};
use crate::files::Folder;
use crate::raster::Size;
use crate::view::navigator::PageData;

/// The widest brush, in pixels.
const MAX_BRUSH: f64 = 128.0;

/// The `tool` of a gesture that changes a field of a record's card.
pub(crate) const CARD: &str = "card";
/// The `tool` of a gesture that repairs findings. Its value `repair` is a [`Repair::key`].
pub(crate) const REPAIR: &str = "repair";

pub(crate) type OpenMap = fn(ModPlace) -> Result<Box<dyn MapBackend>>;

/// A mod to edit in place.
pub(crate) struct ModPlace {
    pub root: PathBuf,
    /// The one map file of the mod that the user named.
    pub file: Option<String>,
    /// The layers beneath the mod, lowest last.
    pub bases: Vec<Folder>,
}

/// A map with some changes applied in memory. Only [`Self::finish`] writes files.
pub(crate) trait MapBackend: Send {
    /// The folder that a save changes. The pending changes are kept in its `.icbm-run`.
    fn root(&self) -> PathBuf;

    /// Tells apart the maps that share a [`Self::root`].
    fn name(&self) -> String {
        "map".to_owned()
    }

    /// The folder that the sources on the view's cards are named from, so that they can be opened.
    fn source_folder(&self) -> Option<PathBuf> {
        None
    }

    /// Gives a mod's back end its house rules, before it is loaded.
    fn use_house_rules(&mut self, _rules: RunRules) {}

    /// Reads the files, and forgets all changes. It is called before any method below.
    fn load(&mut self) -> Result<()>;

    /// A file that is no longer as it was read, if there is one.
    fn changed_file(&self) -> Option<String>;

    /// The tools. It is asked again after each change, so its choices can follow the map.
    fn offer(&self) -> Offer;

    /// The map with its changes, as a navigator's page shows it.
    fn view(&mut self) -> Result<PageData>;

    /// The fields that can be edited on the card of a record. `kind` is its kind's name in the view.
    fn form(&self, _kind: &str, _id: &str) -> Vec<Field> {
        Vec::new()
    }

    /// What a tool of [`Input::Handles`] can drag in the cells of the gesture.
    fn handles(&self, _gesture: &Gesture) -> Vec<Handle> {
        Vec::new()
    }

    /// Translates a gesture. A change with no operations means that there is nothing to do.
    fn plan(&mut self, gesture: &Gesture) -> Result<Change>;

    /// Applies and checks one more change, and returns the warnings that it causes. After an error
    /// the map must be as it was.
    fn apply(&mut self, change: &Change) -> Result<Vec<Diagnostic>>;

    /// The label of a button that repeats a refused gesture as [`Gesture::permitted`], if the user's
    /// permission is all that it lacks.
    fn permission(&self, _refusal: &Diagnostic) -> Option<&'static str> {
        None
    }

    /// Goes back to the map with only these changes, which are the first of those applied.
    fn rewind(&mut self, kept: &[Change]) -> Result<()>;

    /// Checks all the changes together. With a key it also saves them, as one journalled commit
    /// whose note has `{"key": key}` as its data, so that a save which was cut short is recognized.
    ///
    /// The page shows the findings, the fields `meaning` and `files` as a rewrite has them, and the
    /// evidence `changes.diff` and `comparison.png`. An error among the findings is a refusal.
    fn finish(&mut self, changes: &[Change], key: Option<&str>) -> Outcome;

    /// The changes as the text of a file that [`Offer::exports`] names.
    fn export(&mut self, file: &str, _changes: &[Change]) -> Result<String> {
        Err(refusal(format!("the changes cannot be exported as `{file}`")))
    }
}

/// The error for a gesture that makes no sense where it was made.
pub(crate) fn refusal(message: impl Into<String>) -> Diagnostic {
    codes::EDIT_GESTURE.say(message.into())
}

/// What one gesture does. It is stored with the pending changes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Change {
    /// Its line in the list, such as "Give Bavaria to AUS".
    pub title: String,
    pub operations: Vec<Value>,
    /// What the IDs in the operations meant, so that the back end can refuse the change if the
    /// files have been renumbered since.
    #[serde(default)]
    pub premise: Value,
}

impl Change {
    pub fn new(title: impl Into<String>, operations: Vec<Value>) -> Self {
        Self { title: title.into(), operations, premise: Value::Null }
    }
}

/// What the user did. Points are in pixels of the view's cells, from the top left. On a map that
/// wraps, `x` runs on past the seam, so that a stroke has no jump.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Gesture {
    /// A [`Tool::key`], [`CARD`] or [`REPAIR`].
    pub tool: String,
    /// The labels of the cells concerned, each once, in the order in which they were touched.
    pub cells: Vec<u32>,
    pub points: Vec<[f64; 2]>,
    /// The cell that was clicked for [`Tool::target`].
    pub target: Option<u32>,
    /// The [`Handle::key`] that was dragged.
    pub handle: String,
    /// For [`CARD`]: the name of the record's kind, and its ID.
    pub kind: String,
    pub id: String,
    /// The tool's fields by key. For [`CARD`], only the one that changed.
    pub values: Map<String, Value>,
    /// Whether the user has pressed the button of [`MapBackend::permission`].
    pub permitted: bool,
}

impl Gesture {
    /// The text of a field without outer spaces, which is empty if there is no such field.
    pub fn text(&self, key: &str) -> &str {
        self.values.get(key).and_then(Value::as_str).unwrap_or_default().trim()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.values.get(key).and_then(Value::as_f64)
    }

    /// The pixels under a stroke along the points, in reading order. It is as wide as the field
    /// `size`, or one pixel. Each pixel shares an edge with another.
    pub fn stroke(&self, size: Size, wraps: bool) -> Vec<(u32, u32)> {
        let radius = self.number("size").unwrap_or(1.0).clamp(1.0, MAX_BRUSH) / 2.0;
        let (width, height) = (i64::from(size.width), i64::from(size.height));
        let reach = radius as i64;
        let mut pixels = BTreeSet::new();
        let mut dab = |x: i64, y: i64| {
            for down in -reach..=reach {
                for right in -reach..=reach {
                    let column = if wraps { (x + right).rem_euclid(width) } else { x + right };
                    let is_on_map =
                        (0..width).contains(&column) && (0..height).contains(&(y + down));
                    if is_on_map && ((right * right + down * down) as f64) < radius * radius {
                        pixels.insert(((y + down) as u32, column as u32));
                    }
                }
            }
        };
        let pixel = |[x, y]: [f64; 2]| {
            let (x, y) = (x.floor() as i64, y.floor() as i64);
            (x.clamp(-2 * width, 3 * width), y.clamp(-height, 2 * height))
        };
        let Some(&first) = self.points.first() else { return Vec::new() };
        let (mut x, mut y) = pixel(first);
        dab(x, y);
        for &point in &self.points {
            let (from, to) = ((x, y), pixel(point));
            let (across, down) = ((to.0 - x).abs(), (to.1 - y).abs());
            while (x, y) != to {
                let moved = ((x - from.0).abs(), (y - from.1).abs());
                if (2 * moved.0 + 1) * down < (2 * moved.1 + 1) * across {
                    x += (to.0 - x).signum();
                } else {
                    y += (to.1 - y).signum();
                }
                dab(x, y);
            }
        }
        pixels.into_iter().map(|(y, x)| (x, y)).collect()
    }
}

/// Everything that the page lets the user do, besides looking and selecting.
#[derive(Default, Serialize)]
pub(crate) struct Offer {
    /// What one cell is called, in the singular and the plural.
    pub cell: [&'static str; 2],
    pub tools: Vec<Tool>,
    pub repairs: Vec<Repair>,
    /// The label of each export's button, and its file name.
    pub exports: Vec<[&'static str; 2]>,
}

/// How a tool is used, and so which parts of a [`Gesture`] it fills.
#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Input {
    /// A button that shows while cells are selected: `cells`, and perhaps `target`.
    #[default]
    Selection,
    /// A click on a cell, or a drag over several: `cells`.
    Paint,
    /// A stroke as wide as the tool's field `size`: `points` and `cells`.
    Brush,
    /// A thin freehand line: `points` and `cells`.
    Line,
    /// A drag from one cell to another, or a click on each: `points` and `cells`.
    Route,
    /// A click: one point and one cell.
    Point,
    /// A drag of one of [`MapBackend::handles`]: `handle`, and as `points` its old and new place.
    Handles,
}

#[derive(Default, Serialize)]
pub(crate) struct Tool {
    pub key: &'static str,
    pub label: &'static str,
    /// One sentence that says what to do with the mouse.
    pub hint: &'static str,
    pub input: Input,
    /// The name of one of the page's icons.
    pub icon: &'static str,
    /// The name of the layer, and those of the overlays, that are shown when the tool is chosen.
    pub layer: &'static str,
    pub overlays: &'static [&'static str],
    /// For [`Input::Selection`]: asks for one more click, as in "Click the state that gets them."
    pub target: &'static str,
    pub fields: Vec<Field>,
}

impl Tool {
    /// A tool whose icon has the name of its key.
    pub fn new(key: &'static str, label: &'static str, input: Input, hint: &'static str) -> Self {
        Self { key, label, hint, input, icon: key, ..Self::default() }
    }

    pub fn showing(self, layer: &'static str, overlays: &'static [&'static str]) -> Self {
        Self { layer, overlays, ..self }
    }

    pub fn aimed(self, target: &'static str) -> Self {
        Self { target, ..self }
    }

    pub fn with(mut self, field: Field) -> Self {
        self.fields.push(field);
        self
    }
}

/// A control of a tool or of a card. The type of `value` decides which: text, a number or a switch.
#[derive(Serialize)]
pub(crate) struct Field {
    pub key: String,
    pub label: String,
    pub value: Value,
    /// Makes a text a menu: each entry's value and label.
    pub choices: Vec<[String; 2]>,
    /// Makes a number a slider: its least and greatest value.
    pub range: Option<[u32; 2]>,
}

impl Field {
    pub fn new(key: impl Into<String>, label: impl Into<String>, value: impl Into<Value>) -> Self {
        let (key, label, value) = (key.into(), label.into(), value.into());
        Self { key, label, value, choices: Vec::new(), range: None }
    }

    pub fn among(self, choices: Vec<[String; 2]>) -> Self {
        Self { choices, ..self }
    }

    pub fn between(self, least: u32, greatest: u32) -> Self {
        Self { range: Some([least, greatest]), ..self }
    }
}

/// A point that can be dragged.
#[derive(Serialize)]
pub(crate) struct Handle {
    pub key: String,
    pub label: String,
    pub at: [f64; 2],
}

/// A button on the findings that have one of some codes.
#[derive(Serialize)]
pub(crate) struct Repair {
    pub key: &'static str,
    pub label: &'static str,
    pub codes: Vec<&'static str>,
}
