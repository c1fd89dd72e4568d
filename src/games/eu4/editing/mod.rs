//! The map editor's tools for EU4.

mod cards;
mod gestures;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::data::SLOT_NAMES;
use super::history::{self, History};
use super::{Map, Part, check, codes, inspect, read, stock};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::path;
use crate::games::map_editor::{self, Change, Field, Gesture, Handle, Input, Repair, Tool};
use crate::games::paradox::backdrops::Backdrop;
use crate::games::paradox::check::QuickFamily;
use crate::games::paradox::editing::{self, Gestures, headed, menu, repair, shapes};
use crate::games::paradox::{Date, Layers};
use crate::games::tools::{add_or_remove, positions_tool};
use crate::order::Order;
use crate::parallel;
use crate::view::navigator::PageData;

pub(crate) struct Context {
    sources: inspect::Sources,
    start: Option<Date>,
    /// What each province has at the start.
    histories: BTreeMap<u32, History>,
    /// The cultures, religions and goods that any province has had since the map was loaded.
    words: BTreeMap<&'static str, BTreeSet<String>>,
}

/// The fields of `update_provinces` that hold one word, each with its label and its layer.
const WORD_FIELDS: [[&str; 3]; 3] = [
    ["culture", "Culture", "Culture"],
    ["religion", "Religion", "Religion"],
    ["tradeGoods", "Goods", "Goods"],
];

fn word<'a>(history: &'a History, field: &str) -> Option<&'a str> {
    match field {
        "culture" => history.culture.as_deref(),
        "religion" => history.religion.as_deref(),
        "tradeGoods" => history.trade_goods.as_deref(),
        _ => history.owner.as_deref(),
    }
}

impl Context {
    /// Reads the histories of some provinces. One that cannot be read counts as empty.
    fn read_histories(&mut self, map: &Map, layers: &Layers, ids: &[u32]) {
        let start = self.start;
        let histories: Vec<History> = parallel::map(ids, |&id| {
            History::read(layers, map.history_paths(id), start).unwrap_or_default()
        });
        for (&id, history) in ids.iter().zip(histories) {
            for field in ["owner", "culture", "religion", "tradeGoods"] {
                self.words
                    .entry(field)
                    .or_default()
                    .extend(word(&history, field).map(str::to_owned));
            }
            self.histories.insert(id, history);
        }
    }

    /// The menu of a field that holds a country or one of [`WORD_FIELDS`].
    fn choices(&self, field: &str) -> Vec<[String; 2]> {
        let gazetteer = &self.sources.gazetteer;
        let words = self.words.get(field).into_iter().flatten().map(String::as_str);
        if field == "owner" {
            let declared = gazetteer.definitions().into_iter().map(|country| country.0);
            return editing::countries(gazetteer, words.chain(declared).collect());
        }
        let mut choices = menu(words);
        for [key, label] in &mut choices {
            if let Some(name) = gazetteer.text(key) {
                name.clone_into(label);
            }
        }
        choices.order_by(|a, b| a[1].cmp(&b[1]));
        choices
    }
}

impl Gestures for Map {
    const MODULE: &'static str = "eu4";

    type Context = Context;

    fn read_context(&self, layers: &Layers) -> Result<Context> {
        let mut context = Context {
            sources: inspect::Sources::read(self, layers)?,
            start: history::start(layers)?,
            histories: BTreeMap::new(),
            words: BTreeMap::new(),
        };
        context.read_histories(self, layers, &Vec::from_iter(self.histories.keys().copied()));
        Ok(context)
    }

    fn refresh_context(
        &self,
        context: &mut Context,
        layers: &Layers,
        edited: &BTreeSet<String>,
    ) -> Result<()> {
        // Working out the terrains again would read four bitmaps, which is too slow for an edit.
        let mut histories = edited.clone();
        histories.retain(|path| path.to_lowercase().starts_with(stock::HISTORY_FOLDER));
        context.sources.refresh(self, layers, &histories);
        let definitions = path::fold(&self.path(Part::Definitions));
        if edited.iter().any(|file| path::fold(file) == definitions) {
            context.sources.complete_terrains(self, layers);
        }
        let ids: Vec<_> =
            histories.iter().filter_map(|path| read::province_of_file(path)).collect();
        context.read_histories(self, layers, &ids);
        Ok(())
    }

    fn page_data(&self, context: &Context, findings: &[Diagnostic]) -> Result<PageData> {
        Ok(PageData::new(inspect::navigator(self, &context.sources, Some(findings))?))
    }

    fn backdrops(&self, _: &Layers) -> [Backdrop; 3] {
        inspect::backdrops(self)
    }

    fn quick_families() -> Vec<QuickFamily<Self>> {
        check::quick_families()
    }

    fn mouse_remedy(finding: &Diagnostic) -> Option<&'static str> {
        // Only the general remedy of this code speaks of an operation.
        if finding.remedy.as_deref() == Some(codes::EDIT_INVALID.fix) {
            return Some("choose another place or value");
        }
        let dropped = "to keep that, press Undo, and first give it to the province that stays";
        editing::remedy_in(&[(codes::HISTORY_DROPPED, dropped)], finding)
    }

    fn tools(&self, context: &Context) -> Vec<Tool> {
        let choice = |field: &str, label: &str| {
            let choices = headed("", "As where the drag starts", &context.choices(field));
            Field::new("value", label, "").among(choices)
        };
        let paint = |key, label, hint| Tool::new(key, label, Input::Paint, hint);
        let button = |key, label, hint| Tool::new(key, label, Input::Selection, hint);
        let (to_area, to_region) =
            ("Click the area that gets them.", "Click the region that gets their areas.");
        let mut tools = vec![
            paint("area", "Area", "Start in an area, and drag over the provinces that join it.")
                .showing("Area", &[]),
            paint("region", "Region", "Start in a region, and drag over the areas that join it.")
                .showing("Region", &[]),
            paint("owner", "Owner", "Drag from a country over the provinces that it takes.")
                .showing("Owner", &[])
                .with(choice("owner", "Country"))
                .with(Field::new("withCore", "Also give a core", true)),
            paint("core", "Core", "Drag from a country over the provinces that are its cores.")
                .showing("Cores", &[])
                .with(choice("owner", "Country"))
                .with(add_or_remove()),
            button("to_area", "Move to an area", to_area).aimed(to_area).showing("Area", &[]),
            button("new_area", "New area", "Makes an area of the selection.")
                .showing("Area", &[])
                .with(Field::new("name", "Name of the new area", "")),
            button("to_region", "Move to a region", to_region)
                .aimed(to_region)
                .showing("Region", &[]),
            button("new_region", "New region", "Makes a region of the selection's areas.")
                .showing("Region", &[])
                .with(Field::new("name", "Name of the new region", "")),
        ];
        for [field, label, layer] in WORD_FIELDS {
            let tool = paint(field, label, "Drag from a province over those that become like it.");
            tools.push(tool.showing(layer, &[]).with(choice(field, label)));
        }
        tools.extend(shapes::tools("Province"));
        let strait = "Drag from one shore to the other, or click both.";
        tools.extend([
            Tool::new("strait", "Strait", Input::Route, strait)
                .showing("", &["Adjacencies"])
                .with(add_or_remove()),
            positions_tool(menu(SLOT_NAMES)),
        ]);
        tools
    }

    fn repairs() -> Vec<Repair> {
        use codes::*;
        let groups = [AREA_MISSING, REGION_MISSING, SUPERREGION_MISSING, CONTINENT_MISSING];
        let positions = [POSITIONS_EMPTY, POSITION_MISSING, POSITION_OUTSIDE, PORT_OFF_COAST];
        let duplicates = [MEMBER_DUPLICATE, TRADE_MEMBER_DUPLICATE];
        vec![
            repair("headers", "Save the province bitmap as 24-bit", &[BITMAP_DEPTH]),
            repair("pixels", "Repaint the stray pixels", &[COLOR_UNDEFINED]),
            repair("limit", "Raise max_provinces", &[MAX_PROVINCES_LOW]),
            repair("duplicates", "Remove the second listings", &duplicates),
            repair("groups", "Find areas and regions for what has none", &groups),
            repair("trade", "Put all land into trade nodes", &[TRADE_NODE_MISSING]),
            repair("positions", "Repair the positions", &positions),
            repair("adjacencies", "Add straits", &[ADJACENCIES_EMPTY]),
            repair("lakes", "Turn the lakes clockwise", &[LAKE_WINDING]),
        ]
    }

    fn form(&self, context: &Context, kind: &str, id: &str) -> Vec<Field> {
        cards::form(self, context, kind, id)
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        gestures::handles(self, gesture)
    }

    fn translate(&self, context: &Context, gesture: &Gesture) -> Result<Change> {
        match gesture.tool.as_str() {
            map_editor::CARD => cards::change(self, context, gesture),
            _ => gestures::change(self, context, gesture),
        }
    }

    fn premise(&self, operation: &Value) -> Value {
        // A key that was chosen for a new area or region must still be free.
        let is_key = |key: &str| operation["area"] == key || operation["region"] == key;
        let areas = self.areas.iter().map(|area| &area.name);
        json!(areas.chain(self.regions.iter().map(|region| &region.name)).any(|key| is_key(key)))
    }
}
