//! The values of states as a spreadsheet: one row a state, one column a value.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Cell, Charset, Table};
use crate::games::hoi4::model::Map;
use crate::games::hoi4::rewrite::draft::list;
use crate::games::hoi4::rewrite::states::Values;
use crate::games::hoi4::rewrite::{Draft, Operation};

const FIXED: [&str; 8] =
    ["id", "name", "owner", "controller", "cores", "claims", "category", "manpower"];
const RESOURCE: &str = "resource:";
const BUILDING: &str = "building:";
/// What clears a cell's value, since an empty cell leaves it.
const NONE: &str = "none";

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
    // Without the mark, Excel reads the names in the wrong encoding.
    format!("\u{feff}{}", table.to_csv().trim_start_matches('\u{feff}')).into_bytes()
}

/// A header in lower case, but for a resource or building that the map spells otherwise.
fn heading(map: &Map, name: &str) -> String {
    let Some((kind, own)) = name.split_once(':') else { return name.trim().to_lowercase() };
    let mut used = map
        .states
        .iter()
        .flat_map(|state| state.resources.keys().chain(state.history.buildings.keys()));
    let own = used
        .find(|used| used.eq_ignore_ascii_case(own.trim()))
        .cloned()
        .unwrap_or_else(|| own.trim().to_lowercase());
    format!("{}:{own}", kind.trim().to_lowercase())
}

/// The warning for a column that is neither known nor marked as the user's own.
fn unknown_column(heading: &str) -> Option<Diagnostic> {
    let is_known = FIXED.contains(&heading)
        || heading.is_empty()
        || ["#", RESOURCE, BUILDING].iter().any(|start| heading.starts_with(start));
    let warning = Diagnostic::warning(
        "TABLE_COLUMN",
        format!("a state has no `{heading}`, so the column is ignored"),
    );
    let remedy = format!(
        "use {}, {RESOURCE}NAME or {BUILDING}NAME; start your own columns with #",
        FIXED.join(", ")
    );
    (!is_known).then(|| warning.remedy(remedy).suggest(heading, FIXED))
}

fn whole(table: &Table, row: usize, column: usize) -> Result<u64> {
    // No fraction fits here, so marks between groups of three digits can only group them.
    let text = table.rows[row][column].to_string();
    let groups: Vec<_> = text.trim().split([',', '.']).collect();
    let grouped = groups[1..]
        .iter()
        .all(|group| group.len() == 3)
        .then(|| groups.concat().parse().ok())
        .flatten();
    let exact = || {
        table
            .number(row, column)
            .map(|number| (number >= 0.0 && number.fract() == 0.0).then_some(number as u64))
    };
    let number = grouped.map_or_else(exact, |number| Ok(Some(number)))?;
    number.ok_or_else(|| {
        table.problem(row, column, "is not a whole number from 0").remedy("round it")
    })
}

fn read_row(table: &Table, headings: &[String], row: usize, mut values: Values) -> Result<Values> {
    for (column, heading) in headings.iter().enumerate() {
        let text = table.rows[row][column].to_string();
        let words = text.split(|c: char| c.is_whitespace() || ",;".contains(c));
        let mut words = words
            .filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case(NONE))
            .map(str::to_owned)
            .peekable();
        let word = words.peek().map(|_| text.trim().to_owned());
        let is_none = text.trim().eq_ignore_ascii_case(NONE);
        match (heading.as_str(), heading.strip_prefix(RESOURCE), heading.strip_prefix(BUILDING)) {
            _ if text.trim().is_empty() => {}
            ("owner", ..) => values.owner = word,
            ("controller", ..) => values.controller = word,
            ("category", ..) => values.category = word,
            ("cores", ..) => values.cores = words.collect(),
            ("claims", ..) => values.claims = words.collect(),
            ("manpower", ..) if is_none => values.manpower = 0,
            (_, Some(name), _) if is_none => _ = values.resources.remove(name),
            (_, _, Some(name)) if is_none => _ = values.buildings.remove(name),
            ("manpower", ..) => values.manpower = whole(table, row, column)?,
            (_, Some(name), _) => {
                _ = values.resources.insert(name.to_owned(), table.number(row, column)?)
            }
            (_, _, Some(name)) => {
                _ = values.buildings.insert(name.to_owned(), table.number(row, column)?)
            }
            _ => {}
        }
    }
    Ok(values)
}

fn import(draft: &mut Draft, bytes: &[u8], name: &str, charset: Option<Charset>) -> Result<()> {
    let table = Table::from_csv(bytes, charset, &FIXED)?;
    draft.log.notes.extend(table.notes.iter().map(|note| note.clone().in_file(name)));
    let (ids, mut seen) = (table.column("id")?, BTreeSet::new());
    let headings: Vec<_> =
        draft.map().map(|map| table.columns.iter().map(|name| heading(&map, name)).collect())?;
    draft
        .log
        .notes
        .extend(headings.iter().filter_map(|heading| Some(unknown_column(heading)?.in_file(name))));
    for (row, &line) in table.lines.iter().enumerate() {
        let id = u32::try_from(whole(&table, row, ids)?).unwrap_or(u32::MAX);
        if !seen.insert(id) {
            return Err(table
                .problem(row, ids, "is in an earlier row too")
                .remedy("keep one row for each state"));
        }
        let done = draft
            .values(id)
            .and_then(|old| read_row(&table, &headings, row, old))
            .and_then(|new| draft.set_values(id, new));
        done.map_err(|error| match error.file {
            Some(_) => Diagnostic { message: format!("{name}:{line}: {}", error.message), ..error },
            None => error.at_line(line),
        })?;
    }
    Ok(())
}

impl Operation for ImportStates {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (bytes, name) =
            (draft.files.inputs.require(&self.file)?, draft.files.inputs.label(&self.file));
        let charset = self.encoding.as_deref().map(Charset::named).transpose()?;
        import(draft, &bytes, &name, charset).map_err(|error| error.or_in_file(name))
    }
}
