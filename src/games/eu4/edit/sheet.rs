//! The values of provinces as a spreadsheet: one row a province, one column a value.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use super::values::Changes;
use crate::diagnostic::Result;
use crate::files::sheet::{Column, Form, Setting};
use crate::files::{Cell, Table};
use crate::games::eu4::history::{self, History};
use crate::games::eu4::{Kind, Level, Map};
use crate::games::paradox::Layers;
use crate::games::paradox::edit::sheet::Sheet;

/// The template has every column but the last.
const COLUMNS: [Column; 18] = [
    ("name", Form::Text),
    ("area", Form::Word),
    ("owner", Form::Word),
    ("controller", Form::Word),
    ("cores", Form::Words),
    ("claims", Form::Words),
    ("culture", Form::Word),
    ("religion", Form::Word),
    ("trade_goods", Form::Word),
    ("trade_node", Form::Word),
    ("fort", Form::Word),
    ("terrain", Form::Word),
    ("hre", Form::Flag),
    ("base_tax", Form::Number),
    ("base_production", Form::Number),
    ("base_manpower", Form::Number),
    ("center_of_trade", Form::Whole),
    ("development", Form::Whole),
];

#[derive(Deserialize, JsonSchema)]
pub(super) struct ImportProvinces {
    /// A CSV file with the column `id`, and any of `name`, `area` and the changes of
    /// `update_provinces`, such as `owner` and `trade_goods`.
    file: String,
    /// The encoding of a file that is not Unicode, such as `windows-1250`. By default it is
    /// guessed.
    encoding: Option<String>,
    /// Makes the changes from this date on, in dated blocks. By default they hold at the start.
    date: Option<String>,
}

/// A row for each land province, with its values at the start date.
pub(crate) fn template(map: &Map, layers: &Layers) -> Result<Vec<u8>> {
    let headings = COLUMNS[..COLUMNS.len() - 1].iter().map(|column| column.0);
    let mut table = Table::new(["id"].into_iter().chain(headings).map(str::to_owned).collect());
    let (nodes, mut terrains) = (map.trade_node_keys(), map.terrain.overrides());
    let start = history::start(layers)?;
    for (province, _) in map.in_play().filter(|row| row.1.kind == Kind::Land) {
        let id = province.id;
        let values = History::read(layers, map.history_paths(id), start)?;
        let (amounts, level) = (values.amounts(), f64::from(values.center_of_trade));
        // A controller that is left empty follows a new owner.
        let controller = values.controller.filter(|tag| Some(tag) != values.owner.as_ref());
        let words = [
            Some(Setting::Text(map.name(id).to_owned()).to_string()),
            map.group_of(Level::Area, id).map(str::to_owned),
            values.owner,
            controller,
            Some(values.cores.join(" ")),
            Some(values.claims.join(" ")),
            values.culture,
            values.religion,
            values.trade_goods,
            nodes.get(&id).map(|&key| key.to_owned()),
            values.fort,
            terrains.remove(&id),
            Some(Setting::Flag(values.hre).to_string()),
        ];
        let mut row = vec![Cell::from(f64::from(id))];
        row.extend(words.map(|word| Cell::from(word.unwrap_or_default())));
        row.extend(amounts.into_iter().chain([level]).map(Cell::from));
        table.rows.push(row);
    }
    Ok(table.to_spreadsheet())
}

fn changes(cells: &BTreeMap<String, Setting>) -> Changes {
    let word = |heading: &str| cells.get(heading).map(|cell| cell.word().map(str::to_owned));
    let words = |heading: &str| cells.get(heading).map(|cell| cell.words().to_vec());
    let number = |heading: &str| cells.get(heading).map(Setting::number);
    Changes {
        owner: word("owner"),
        controller: word("controller"),
        cores: words("cores"),
        claims: words("claims"),
        culture: word("culture"),
        religion: word("religion"),
        trade_goods: word("trade_goods"),
        development: number("development").map(|total| total as u32),
        base_tax: number("base_tax"),
        base_production: number("base_production"),
        base_manpower: number("base_manpower"),
        trade_node: word("trade_node").map(|key| key.unwrap_or_else(|| "none".to_owned())),
        fort: word("fort").map(|key| key.unwrap_or_else(|| "no".to_owned())),
        center_of_trade: number("center_of_trade").map(|level| level as u32),
        hre: cells.get("hre").map(Setting::is_yes),
        terrain: word("terrain"),
        ..Changes::default()
    }
}

impl Editor<'_> {
    pub(super) fn import_provinces(&mut self, operation: ImportProvinces) -> Result<()> {
        let setting = self.setting(operation.date.as_deref())?;
        let (file, encoding) = (operation.file.as_str(), operation.encoding.as_deref());
        let sheet = Sheet { file, encoding, noun: "province", columns: &COLUMNS };
        self.import_rows(&sheet, &|editor, id, cells| {
            editor.change_values(id, &changes(cells), &setting)?;
            let word = |heading: &str| cells.get(heading).and_then(Setting::word);
            if let Some(name) = word("name").filter(|&name| name != editor.map.name(id).trim()) {
                editor.name_province(id, name)?;
            }
            match word("area").filter(|&key| Some(key) != editor.map.group_of(Level::Area, id)) {
                Some(area) => editor.move_to_area(id, area),
                None => Ok(()),
            }
        })
    }
}
