//! Opens an `.xlsx` or `.ods` file, and reads its sheets as grids.

use std::borrow::Cow;
use std::io::{Cursor, Read};

use calamine::{CellErrorType, Data, Ods, Reader, SheetType, SheetVisible, Xlsx};

use super::grid::{Grid, MAX_BYTES, damaged, too_many_bytes};
use super::ods;
use crate::diagnostic::Result;

const ODS_CONTENT: &str = "content.xml";

enum Format<'a> {
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>),
    /// With the marks of each sheet.
    Ods(Box<Ods<Cursor<Cow<'a, [u8]>>>>, Vec<ods::Marks>),
}

pub(super) struct Book<'a> {
    format: Format<'a>,
    /// The name of each sheet that has cells, and whether it is visible.
    pub sheets: Vec<(String, bool)>,
}

/// Fails if the archive unpacks to too many bytes. Returns the content of an `.ods` file.
fn measure(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    if archive.decompressed_size().is_some_and(|size| size > u128::from(MAX_BYTES)) {
        return Err(too_many_bytes());
    }
    if archive.index_for_name("xl/workbook.bin").is_some() {
        return Err(damaged(&"it is in the binary .xlsb format"));
    }
    // The sizes that an archive declares may be wrong.
    let (content_index, mut content) = (archive.index_for_name(ODS_CONTENT), None);
    let mut room = MAX_BYTES;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(|error| damaged(&error))?;
        let mut unpacked = Vec::new();
        member.take(room + 1).read_to_end(&mut unpacked).map_err(|error| damaged(&error))?;
        room = room.checked_sub(unpacked.len() as u64).ok_or_else(too_many_bytes)?;
        if content_index == Some(index) {
            content = Some(unpacked);
        }
    }
    Ok(content)
}

/// The parts of an `.ods` file that `calamine` reads, with another content.
fn repack(bytes: &[u8], content: &[u8]) -> Result<Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let mut parts = Vec::new();
    for name in ["mimetype", "META-INF/manifest.xml"] {
        let (mut member, mut unpacked) =
            (archive.by_name(name).map_err(|error| damaged(&error))?, Vec::new());
        member.read_to_end(&mut unpacked).map_err(|error| damaged(&error))?;
        parts.push((name, unpacked));
    }
    let others = parts.iter().map(|part| (part.0, part.1.as_slice()));
    crate::files::archive::zip(others.chain([(ODS_CONTENT, content)]))
}

fn read_xlsx(book: &mut Xlsx<Cursor<&[u8]>>, grid: &mut Grid) -> Result<()> {
    let name = grid.name.clone();
    for range in book.merge_cells_by_sheet_name(&name).map_err(|error| damaged(&error))? {
        grid.merged.push([range.start, range.end]);
    }
    let mut cells = book.worksheet_cells_reader(&name).map_err(|error| damaged(&error))?;
    while let Some(cell) =
        cells.next_cell_with_formula_metadata().map_err(|error| damaged(&error))?
    {
        match Data::from(cell.value) {
            Data::Empty if cell.formula.is_some() => grid.add_uncalculated(cell.pos)?,
            data => grid.add(cell.pos, data)?,
        }
    }
    Ok(())
}

fn read_ods(book: &mut Ods<Cursor<Cow<[u8]>>>, grid: &mut Grid) -> Result<()> {
    let values = book.worksheet_range(&grid.name).map_err(|error| damaged(&error))?;
    let (top, left) = values.start().unwrap_or_default();
    for (row, column, data) in values.used_cells() {
        grid.add((top + row as u32, left + column as u32), data.clone())?;
    }
    // In this format a formula whose result is blank has no value either. So formulas count as
    // uncalculated only if none has a value, and they cannot give the empty text.
    let formulas = book.worksheet_formula(&grid.name).map_err(|error| damaged(&error))?;
    let (top, left) = formulas.start().unwrap_or_default();
    let mut uncalculated = Vec::new();
    for (row, column, formula) in formulas.used_cells() {
        let position = (top + row as u32, left + column as u32);
        if grid.cells.contains_key(&position) {
            return Ok(());
        } else if !formula.contains("\"\"") {
            uncalculated.push(position);
        }
    }
    uncalculated.into_iter().try_for_each(|position| grid.add_uncalculated(position))
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let format = match measure(bytes)? {
            Some(content) => {
                let (bytes, content) = match ods::without_drawings(&content) {
                    Some(plain) => (Cow::Owned(repack(bytes, &plain)?), plain),
                    None => (Cow::Borrowed(bytes), content),
                };
                let marks = ods::survey(&String::from_utf8_lossy(&content))?;
                drop(content);
                let book = Ods::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
                Format::Ods(Box::new(book), marks)
            }
            None => {
                let book = Xlsx::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
                Format::Xlsx(Box::new(book))
            }
        };
        let listed = match &format {
            Format::Xlsx(book) => book.sheets_metadata(),
            Format::Ods(book, _) => book.sheets_metadata(),
        };
        let mut sheets = Vec::new();
        for sheet in listed.iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            sheets.push((sheet.name.clone(), sheet.visible == SheetVisible::Visible));
        }
        Ok(Self { format, sheets })
    }

    /// The sheet with this index in [`Self::sheets`].
    pub fn grid(&mut self, index: usize) -> Result<Grid> {
        let mut grid = Grid::new(&self.sheets[index].0);
        match &mut self.format {
            Format::Xlsx(book) => read_xlsx(book, &mut grid)?,
            Format::Ods(book, marks) => {
                let ods::Marks { merged, errors } = marks.get(index).cloned().unwrap_or_default();
                grid.merged = merged;
                read_ods(book, &mut grid)?;
                for ([first, last], text) in errors {
                    for row in first.0..=last.0 {
                        for column in first.1..=last.1 {
                            let error = CellErrorType::Other(text.clone());
                            grid.add((row, column), Data::Error(error))?;
                        }
                    }
                }
            }
        }
        Ok(grid)
    }
}
