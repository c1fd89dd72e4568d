//! `tables`: CSV and JSON files as lists of rows.

use std::collections::BTreeMap;

use super::files::load_text;
use crate::bind::{FromValue, IntoValue, Job, Module, Typed, Types, Value, choice, expected};
use crate::diagnostic::Result;
use crate::files::{Cell, Table};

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

/// What a recipe wants of a column.
#[derive(Clone, Copy, PartialEq)]
enum Column {
    Text,
    Number,
    MaybeText,
    MaybeNumber,
    Flag,
}

choice!(Column {
    "text" => Column::Text,
    "number" => Column::Number,
    "optional text" => Column::MaybeText,
    "optional number" => Column::MaybeNumber,
    "flag" => Column::Flag,
});

fn cells(table: &Table, name: &str, kind: Column) -> Result<Vec<Cell>> {
    let required = matches!(kind, Column::Text | Column::Number);
    let rows = 0..table.rows.len();
    let column = match table.column(name) {
        Ok(column) => column,
        Err(error) if required || error.code != "TABLE_COLUMN" => return Err(error),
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
        Column::Text | Column::MaybeText => Ok(rows.map(text).collect()),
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
) -> Result<(Vec<Row>, Vec<u32>)> {
    let is_json = path.to_ascii_lowercase().ends_with(".json");
    load_text(job, &path, |bytes| {
        let table = if is_json { Table::from_json(bytes) } else { Table::from_csv(bytes) }?;
        let Some(columns) = columns else {
            let row = |cells: Vec<Cell>| table.columns.iter().cloned().zip(cells).collect();
            return Ok((table.rows.into_iter().map(row).collect(), table.lines));
        };
        let mut rows = vec![Row::new(); table.rows.len()];
        for (name, kind) in columns {
            for (row, cell) in rows.iter_mut().zip(cells(&table, &name, kind)?) {
                row.insert(name.clone(), cell);
            }
        }
        Ok((rows, table.lines))
    })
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
    Module::new("tables", "Tables of rows with named columns.")
        .function("load(path, columns)",
            "The rows of a CSV file, or of a `.json` list of objects, and the line of each CSV row.\nWith `columns`, only those are read, as the given types, whatever the case of their names.\nA flag is yes, true, x or 1, or else no, false, 0 or nothing.",
            read)
        .function("csv(rows, columns)", "A CSV file of these fields of the rows.", csv)
}
