//! The values of states as a spreadsheet: one row a state, one column a value.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::Result;
use crate::files::sheet::{Form, Setting};
use crate::files::{Cell, Table};
use crate::games::hoi4::model::Map;
use crate::games::hoi4::rewrite::draft::list;
use crate::games::hoi4::rewrite::states::Values;
use crate::games::hoi4::rewrite::{Draft, Operation};
use crate::games::paradox::edit::sheet::Sheet;
use crate::world::places::{BUILDING, RESOURCE, STATE_VALUES};

const FIXED: [&str; 8] =
    ["id", "name", "owner", "controller", "cores", "claims", "category", "manpower"];

#[derive(Deserialize, JsonSchema)]
pub(in super::super) struct ImportStates {
    /// A CSV file with the column `id`, and any of `owner`, `controller`, `cores`, `claims`,
    /// `category`, `manpower`, `resource:NAME` and `building:NAME`.
    file: String,
    /// The encoding of a file that is not Unicode, such as `windows-1250`. By default it is
    /// guessed.
    encoding: Option<String>,
}

pub(super) fn template(map: &Map) -> Vec<u8> {
    let all: Vec<_> = map.states.distinct().map(|state| (state, Values::of(state))).collect();
    let resources: BTreeSet<_> = all.iter().flat_map(|row| row.1.resources.keys()).collect();
    let buildings: BTreeSet<_> = all.iter().flat_map(|row| row.1.buildings.keys()).collect();
    let named = resources
        .iter()
        .map(|name| format!("{RESOURCE}{name}"))
        .chain(buildings.iter().map(|name| format!("{BUILDING}{name}")));
    let mut table = Table::new(FIXED.map(str::to_owned).into_iter().chain(named).collect());
    for (state, values) in &all {
        let words = |words: Vec<&String>| Cell::from(list(words).replace(',', ""));
        let mut row = vec![
            f64::from(state.group.id).into(),
            map.names.name(&state.group.key).unwrap_or(&state.group.key).into(),
        ];
        row.extend([&values.owner, &values.controller].map(|tag| words(tag.iter().collect())));
        row.extend([&values.cores, &values.claims].map(|tags| words(tags.iter().collect())));
        row.extend([words(values.category.iter().collect()), (values.manpower as f64).into()]);
        for (names, amounts) in [(&resources, &values.resources), (&buildings, &values.buildings)] {
            row.extend(
                names
                    .iter()
                    .map(|&name| Cell::from(amounts.get(name).copied().unwrap_or_default())),
            );
        }
        table.rows.push(row);
    }
    table.to_spreadsheet()
}

/// A resource's or a building's name as the map spells it.
fn spelling(map: &Map, name: &str) -> String {
    let mut used = map
        .states
        .iter()
        .flat_map(|state| state.resources.keys().chain(state.history.buildings.keys()));
    used.find(|used| used.eq_ignore_ascii_case(name)).map_or(name, String::as_str).to_owned()
}

fn edited(map: &Map, mut values: Values, settings: &BTreeMap<String, Setting>) -> Values {
    for (heading, setting) in settings {
        let (word, number) = (setting.word().map(str::to_owned), setting.number());
        match (heading.as_str(), heading.strip_prefix(RESOURCE), heading.strip_prefix(BUILDING)) {
            ("owner", ..) => values.owner = word,
            ("controller", ..) => values.controller = word,
            ("category", ..) => values.category = word,
            ("cores", ..) => values.cores = setting.words().iter().cloned().collect(),
            ("claims", ..) => values.claims = setting.words().iter().cloned().collect(),
            ("manpower", ..) => values.manpower = number as u64,
            (_, Some(name), _) => _ = values.resources.insert(spelling(map, name), number),
            (_, _, Some(name)) => _ = values.buildings.insert(spelling(map, name), number),
            _ => {}
        }
    }
    values
}

impl Operation for ImportStates {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let columns = [&[("name", Form::Text)], &STATE_VALUES[..]].concat();
        let (file, encoding) = (self.file.as_str(), self.encoding.as_deref());
        let sheet = Sheet { file, encoding, noun: "state", columns: &columns };
        draft.import_rows(&sheet, &|draft, id, cells| {
            let old = draft.values(id)?;
            let new = edited(&*draft.map()?, old, cells);
            draft.set_start_values(id, new)
        })
    }
}
