//! Tells a table's header from the titles above it.

use super::cell::parse_number;
use super::same_name;

type Row<'a> = &'a [String];

pub(super) fn filled(cells: &[String]) -> usize {
    cells.iter().filter(|cell| !cell.is_empty()).count()
}

fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|mark| parse_number(cell, mark).is_some())
}

fn cell<'a>(row: Row<'a>, column: usize) -> &'a str {
    row.get(column).map_or("", String::as_str)
}

fn is_comment(row: Row) -> bool {
    cell(row, 0).starts_with('#')
}

/// Whether `row` is a title, judged by whether `lower` is a better header for the `data` below it.
fn is_title_over(row: Row, lower: Row, data: &[Row]) -> bool {
    let mostly = |column: usize, test: fn(&str) -> bool| {
        data.iter().filter(|row| test(cell(row, column))).count() * 2 > data.len()
    };
    let is_all_words = !lower.iter().any(|cell| is_number(cell));
    let mut named = (0..lower.len()).filter(|&column| !lower[column].is_empty());
    let names_more_data = named
        .clone()
        .any(|column| cell(row, column).is_empty() && mostly(column, |cell| !cell.is_empty()));
    match filled(row) {
        count if is_comment(row) => count < filled(lower),
        1 => filled(lower) > 1 && (is_all_words || names_more_data),
        count if count > filled(lower) || !is_all_words => false,
        // A row that names each of three columns or more is a header, even if some names are years.
        count if count == filled(lower) && count > 2 => false,
        // A title such as `Cities,2024`: it has a number above a column of numbers, but `lower` has
        // a word in that column.
        _ if named.any(|column| is_number(cell(row, column)) && mostly(column, is_number)) => true,
        count => {
            names_more_data
                && (count * 2 <= filled(lower) || row.iter().any(|cell| is_number(cell)))
        }
    }
}

/// The number of rows above the header, and whether that is certain.
///
/// The header is the first row that has the most of the `wanted` names. Only if no row has any do
/// the shapes of the rows decide.
pub(super) fn find_header(rows: &[Row], wanted: &[&str]) -> (usize, bool) {
    let known = |row: Row| {
        wanted.iter().filter(|name| row.iter().any(|cell| same_name(cell, name))).count()
    };
    let is_title = |at: usize| {
        // Several titles may follow each other, so compare with the next row that could be a
        // header.
        let lower =
            (at + 1..rows.len()).find(|&lower| filled(rows[lower]) > 1 && !is_comment(rows[lower]));
        lower.is_some_and(|lower| is_title_over(rows[at], rows[lower], &rows[lower + 1..]))
    };
    let most = rows.iter().map(|row| known(row)).max().unwrap_or(0);
    if most > 0 {
        let best: Vec<usize> = (0..rows.len()).filter(|&at| known(rows[at]) == most).collect();
        // A title may equal a wanted name, like `Population` above `name,population`.
        let header = best.iter().find(|&&at| !is_title(at)).unwrap_or(&best[0]);
        return (*header, true);
    }
    let titles = (0..rows.len()).take_while(|&at| is_title(at)).count();
    (titles, rows[..titles].iter().all(|row| is_comment(row)))
}
