//! The map editor's tools for HOI4.

mod cards;
mod gestures;
mod positions;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::model::{Entity, Map};
use super::read::buildings::Buildings;
use super::{check, codes, inspect, rewrite};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::map_editor::{self, Change, Field, Gesture, Handle, Input, Repair, Tool};
use crate::games::paradox::backdrops::Backdrop;
use crate::games::paradox::check::QuickFamily;
use crate::games::paradox::editing::{Gestures, headed, remedy_in, repair, shapes};
use crate::games::paradox::gazetteer::Gazetteer;
use crate::games::paradox::{self, Layers};
use crate::games::tools::{add_or_remove, supply_tools};
use crate::view::navigator::PageData;

pub(crate) struct Context {
    gazetteer: Gazetteer,
    buildings: Buildings,
}

impl Context {
    /// The menu of the countries that are declared or own a state.
    fn countries(&self, map: &Map) -> Vec<[String; 2]> {
        let mut tags: BTreeSet<&str> = map.catalog.countries.keys().map(String::as_str).collect();
        tags.extend(map.states.iter().filter_map(|state| state.owner()));
        paradox::editing::countries(&self.gazetteer, tags)
    }
}

impl Gestures for Map {
    const MODULE: &'static str = "hoi4";

    type Context = Context;

    fn read_context(&self, layers: &Layers) -> Result<Context> {
        let buildings = Buildings::read(self, layers)?;
        Ok(Context { gazetteer: inspect::gazetteer(layers)?, buildings })
    }

    fn page_data(&self, context: &Context, findings: &[Diagnostic]) -> Result<PageData> {
        let records = inspect::Records::without_positions(self);
        Ok(PageData::new(inspect::navigator(&records, &context.gazetteer, Some(findings), false)?))
    }

    fn backdrops(&self, layers: &Layers) -> [Backdrop; 3] {
        inspect::backdrops(self, layers)
    }

    fn quick_families() -> Vec<QuickFamily<Self>> {
        check::quick_families()
    }

    fn is_about_freed_id(finding: &Diagnostic) -> bool {
        finding.code == codes::STATE_ID_GAP.code
    }

    fn needs_copies(refusal: &Diagnostic) -> bool {
        // The second is raised when the last state cannot take a freed ID.
        refusal.code == rewrite::codes::EXTERNAL_REFERENCE_READ_ONLY.code
            || refusal.code == codes::STATE_ID_GAP.code && refusal.file.is_some()
    }

    fn mouse_remedy(finding: &Diagnostic) -> Option<&'static str> {
        use rewrite::codes::*;
        let by_hand = "change that line in a text editor, and then try again";
        let table = [
            (
                STATE_BUILDING_INLAND,
                "set its dockyards to 0 on its card, and give them to a state on the coast",
            ),
            (DATED_STATE_HISTORY_CONFLICT, by_hand),
            (DATED_STATE_DISTRIBUTION_UNSUPPORTED, by_hand),
            (EXTERNAL_REFERENCE_READ_ONLY, "copy that script into the mod, and then try again"),
            (STATE_WOULD_BE_EMPTY, "leave the state a province"),
            (PROVINCE_SPLIT_GEOMETRY_INVALID, "draw the line through the middle of the province"),
            (SUPPLY_NODE_FILE_MISSING, "add an empty map/supply_nodes.txt to the mod"),
            (RAILWAY_FILE_MISSING, "add an empty map/railways.txt to the mod"),
        ];
        let is_refusal = finding.code == REFERENCE_NEEDS_REVIEW.code && finding.is_error()
            || finding.code == codes::STATE_ID_GAP.code;
        remedy_in(&table, finding).or(is_refusal.then_some(by_hand))
    }

    fn tools(&self, context: &Context) -> Vec<Tool> {
        let countries = headed("", "The owner where the drag starts", &context.countries(self));
        let country = || Field::new("country", "Country", "").among(countries.clone());
        let paint = |key, label, hint| Tool::new(key, label, Input::Paint, hint);
        let route = |key, label, hint| Tool::new(key, label, Input::Route, hint);
        let button = |key, label, hint| Tool::new(key, label, Input::Selection, hint);
        let (to_state, to_region) =
            ("Click the state that gets them.", "Click the strategic region that gets them.");
        let mut tools = vec![
            paint("state", "State", "Start in a state, and drag over the provinces that join it.")
                .showing("States", &[]),
            paint("region", "Region", "Start in a strategic region, and drag over what joins it.")
                .showing("Strategic regions", &[]),
            paint("owner", "Owner", "Drag from a country over the states that it takes.")
                .showing("Owners", &[])
                .with(country())
                .with(Field::new("withCore", "Also give a core", true)),
            paint("core", "Core", "Drag from a country over the states that are its cores.")
                .showing("Cores", &[])
                .with(country())
                .with(add_or_remove()),
            button("to_state", "Move to a state", to_state).aimed(to_state).showing("States", &[]),
            button("new_state", "New state", "Makes a state of the selected land.")
                .showing("States", &[])
                .with(Field::new("name", "Name of the new state", "")),
            button("to_region", "Move to a region", to_region)
                .aimed(to_region)
                .showing("Strategic regions", &[]),
            button("new_region", "New region", "Makes a strategic region of the selection.")
                .showing("Strategic regions", &[])
                .with(Field::new("name", "Name of the new region", "")),
        ];
        tools.extend(shapes::tools("Provinces"));
        tools.extend(supply_tools());
        tools.extend([
            route("strait", "Strait", "Drag from one shore to the other, or click both.")
                .showing("", &["Adjacencies"])
                .with(add_or_remove()),
            positions::tool(self),
        ]);
        tools
    }

    fn repairs() -> Vec<Repair> {
        use codes::*;
        let headers = [
            PROVINCES_BPP_INVALID,
            paradox::codes::BITMAP_TOP_DOWN,
            paradox::codes::BITMAP_HEADER_LONG,
        ];
        let positions = [
            BUILDING_POSITION_INVALID,
            STATE_POSITION_MISSING,
            STATE_SITE_MISSING,
            BUILDING_KIND_MISSING,
            PORT_SEA_NOT_ADJACENT,
            PORT_LOCATOR_MISSING,
            FLOATING_HARBOR_MISSING,
            FLOATING_HARBOR_POSITION_REVIEW,
            UNIT_POSITION_MISSING,
            UNIT_POSITION_KIND_MISSING,
            WEATHER_POSITION_ASTRAY,
            WEATHER_SIZE_CLASS_MISSING,
        ];
        let gaps = [PROVINCE_ID_GAP, STATE_ID_GAP, STRATEGIC_REGION_ID_GAP];
        vec![
            repair("headers", "Repair the bitmaps' headers", &headers),
            repair("pixels", "Repaint the stray pixels", &[BITMAP_COLOR_UNREGISTERED]),
            repair("corners", "Part the corners of four provinces", &[INVALID_X_CROSSING]),
            repair("coasts", "Correct the coastal flags", &[COASTAL_MISMATCH]),
            repair("positions", "Repair the positions", &positions),
            repair("ids", "Close the gaps in the IDs", &gaps),
        ]
    }

    fn form(&self, context: &Context, kind: &str, id: &str) -> Vec<Field> {
        id.parse().ok().and_then(|id| cards::form(self, context, kind, id)).unwrap_or_default()
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        positions::handles(self, gesture)
    }

    fn translate(&self, context: &Context, gesture: &Gesture) -> Result<Change> {
        match gesture.tool.as_str() {
            map_editor::CARD => cards::change(self, gesture),
            "positions" => positions::change(self, gesture),
            _ if gesture.permitted => {
                gestures::change(self, context, gesture).map(gestures::with_copies)
            }
            _ => gestures::change(self, context, gesture),
        }
    }

    fn premise(&self, operation: &Value) -> Value {
        let number = |value: &Value| value.as_u64().map(|number| number as u32);
        // A state or a region is known by the colour of its first province.
        let mark = |entity, id: &Value| {
            let first = self.group(entity, number(id)?)?.members().next()?;
            Some(self.province(first)?.color)
        };
        let listed = operation["stateIds"].as_array().into_iter().flatten();
        let states: Vec<_> =
            listed.chain([&operation["stateId"]]).map(|id| mark(Entity::State, id)).collect();
        let state = number(&operation["stateId"]).and_then(|id| self.states.find(id));
        let mut replaced = Vec::new();
        for key in operation["changes"].as_object().into_iter().flat_map(|changes| changes.keys()) {
            replaced.push(state.map(|state| cards::whole_value(state, key)));
        }
        let row = number(&operation["index"]).map(|index| match operation["table"].as_str() {
            Some(table) => json!(positions::row(self, table, index as usize)),
            None => json!(self.links.railways.get(index as usize).map(|line| &line.provinces)),
        });
        json!([states, mark(Entity::StrategicRegion, &operation["regionId"]), replaced, row])
    }
}
