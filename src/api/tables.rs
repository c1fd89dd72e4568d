//! `tables`: CSV files, workbooks and JSON files as lists of rows.

use std::collections::BTreeMap;

use super::files::{TextOptions, load_text};
use crate::bind::{FromValue, IntoValue, Job, Module, Typed, Types, Value, choice, expected};
use crate::diagnostic::Result;
use crate::files::{Cell, Table, is_workbook};

type Row = BTreeMap<String, Cell>;

impl Typed for Cell {
    fn lua_type(_: &mut Types) -> String {
        "any".into()
    }
}

impl FromValue for Cell {
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Nil => Ok(Self::Empty),
            Value::Bool(flag) => Ok(Self::Bool(flag)),
            Value::Int(_) | Value::Float(_) => f64::from_value(value).map(Self::Number),
            Value::Text(_) => String::from_value(value).map(Self::Text),
            other => Err(expected("text, a number, true or false", &other)),
        }
    }
}

impl IntoValue for Cell {
    fn into_value(self) -> Value {
        match self {
            Self::Empty => Value::Nil,
            Self::Bool(flag) => Value::Bool(flag),
            Self::Number(number) if number as i64 as f64 == number => Value::Int(number as i64),
            Self::Number(number) => Value::Float(number),
            Self::Text(text) => text.into_value(),
        }
    }
}

/// The type that a recipe asks a column to have.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Text,
    Number,
    TextOrEmpty,
    MaybeText,
    MaybeNumber,
    Flag,
}

choice!(Column {
    "text" => Column::Text,
    "number" => Column::Number,
    "text or empty" => Column::TextOrEmpty,
    "optional text" => Column::MaybeText,
    "optional number" => Column::MaybeNumber,
    "flag" => Column::Flag,
});

fn cells(table: &Table, name: &str, kind: Column) -> Result<Vec<Cell>> {
    let required = matches!(kind, Column::Text | Column::Number);
    let rows = 0..table.rows.len();
    let column = match table.column(name) {
        Ok(column) => column,
        Err(error) if required || kind == Column::TextOrEmpty || error.code != "TABLE_COLUMN" => {
            return Err(error);
        }
        Err(_) if kind == Column::Flag => return Ok(vec![Cell::Bool(false); rows.len()]),
        Err(_) => return Ok(Vec::new()),
    };
    if required && let Some(row) = rows.clone().find(|&row| table.rows[row][column] == Cell::Empty)
    {
        return Err(table.problem(row, column, "is empty").remedy("fill it in, or delete the row"));
    }
    let text = |row: usize| match &table.rows[row][column] {
        Cell::Empty => Cell::Empty,
        cell => Cell::Text(cell.to_string()),
    };
    match kind {
        Column::Text | Column::TextOrEmpty | Column::MaybeText => Ok(rows.map(text).collect()),
        Column::Flag => rows.map(|row| table.flag(row, column).map(Cell::Bool)).collect(),
        Column::Number | Column::MaybeNumber => Ok(table
            .numbers(column)?
            .into_iter()
            .map(|n| n.map_or(Cell::Empty, Cell::Number))
            .collect()),
    }
}

fn read(
    job: &Job,
    path: String,
    columns: Option<BTreeMap<String, Column>>,
    options: TextOptions,
) -> Result<(Vec<Row>, Vec<u32>)> {
    let wanted: Vec<&str> = columns.iter().flat_map(BTreeMap::keys).map(String::as_str).collect();
    let table = if path.to_ascii_lowercase().ends_with(".json") {
        load_text(job, &path, &options, Table::from_json)?
    } else {
        Table::load(job, &path, options.encoding, &wanted)?
    };
    let path = if table.sheet.is_some() { table.file.clone() } else { path };
    for note in table.notes.iter().cloned() {
        job.report(note.in_file(&path))?;
    }
    let Some(columns) = &columns else {
        // A sheet gives text as a CSV file does, so that a recipe works with either.
        let given = |cell: Cell| match cell {
            Cell::Bool(_) | Cell::Number(_) if table.sheet.is_some() => {
                Cell::Text(cell.to_string())
            }
            other => other,
        };
        let row = |cells: Vec<Cell>| {
            table.columns.iter().cloned().zip(cells.into_iter().map(given)).collect()
        };
        return Ok((table.rows.into_iter().map(row).collect(), table.lines));
    };
    let mut rows = vec![Row::new(); table.rows.len()];
    for (name, &kind) in columns {
        let column = cells(&table, name, kind).map_err(|error| error.in_file(&path))?;
        for (row, cell) in rows.iter_mut().zip(column) {
            row.insert(name.clone(), cell);
        }
    }
    for warning in table.misspelt_columns(&wanted) {
        job.report(warning.in_file(&path))?;
    }
    Ok((rows, table.lines))
}

fn csv(_: &Job, rows: Vec<BTreeMap<String, Value>>, columns: Vec<String>) -> Result<String> {
    let mut table = Table::new(columns);
    for row in rows {
        let cell = |name| Cell::from_value(row.get(name).cloned().unwrap_or_default());
        table.rows.push(table.columns.iter().map(cell).collect::<Result<_>>()?);
    }
    Ok(table.to_csv())
}

pub(super) fn module() -> Module {
    Module::new("tables", "Reads and writes spreadsheets and other tables with named columns.")
        .example(include_str!("tables.example.md"))
        .function("load(path, columns, options)",
            "The rows of a CSV file, a workbook or a `.json` list of objects, and the line of each row.\n`world.xlsx#Cities` names a sheet.\nWith `columns`, only those are read, as the given types, whatever the case of their names.\nOnly an optional column or a flag may be absent. A flag is yes, true, x or 1, or else no, false, 0 or nothing.",
            read)
        .function("is_workbook(path)", "Whether a path names a workbook or one of its sheets.", |_: &Job, path: String| Ok(is_workbook(&path)))
        .function("csv(rows, columns)", "A CSV file of these fields of the rows.", csv)
}
