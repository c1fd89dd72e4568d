//! Finds the row that gave a world a name which a localisation file cannot hold.

use crate::bind::{Job, Ref};
use crate::diagnostic::Result;
use crate::files::{Charset, Table};
use crate::games::paradox::edit::names::quoted;
use crate::world::Names;

/// Refuses such a name at its row, if it is in one of these tables. They are read only then.
pub(crate) fn check_name_tables(
    job: &Job,
    names: Ref<Names>,
    paths: Vec<String>,
    encoding: Option<Charset>,
) -> Result<()> {
    let mut texts: Vec<&String> = Vec::new();
    for country in &names.countries {
        texts.extend([&country.name, &country.adjective]);
    }
    texts.extend(&names.provinces);
    texts.extend(&names.states);
    texts.extend(&names.regions);
    texts.retain(|text| quoted(text).is_err());
    for path in paths.iter().filter(|_| !texts.is_empty()) {
        let table = Table::load(job, path, encoding, &["name"])?;
        for (row, &line) in table.rows.iter().zip(&table.lines) {
            // A name such as "Kidal Desert" is made from a cell.
            let is_used = |cell: &String| texts.iter().any(|name| name.contains(cell.as_str()));
            for text in row.iter().map(ToString::to_string).filter(is_used) {
                quoted(&text).map_err(|error| error.in_file(&table.file).at_line(line))?;
            }
        }
    }
    Ok(())
}
