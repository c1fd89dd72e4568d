//! Edits the sources of a recipe's ICBM map: its tables and pictures, or the mod that it starts from.

use super::board::{Abilities, Board};
use super::edit::Edit;
use super::map_files::MapFiles;
use crate::diagnostic::Result;
use crate::files::{Edits, Source, Subfolder, TableEdit, path};
use crate::games::icbm::check::{self, Drawing, Options};
use crate::games::icbm::described::{Described, TableFile};
use crate::games::icbm::layers::Layers;
use crate::games::map_editor::{Change, Field, Gesture, Handle, Offer, refusal};
use crate::games::source_editor::{Sources, Subject, edits_of};
use crate::raster::Side;
use crate::view::navigator::PageData;

struct RecipeMap {
    board: Board,
    source: Option<String>,
    regions: Option<TableFile>,
    cities: Option<TableFile>,
    pictures: Vec<String>,
    water_black: bool,
}

fn is_picture(file: &str) -> bool {
    [".png", ".bmp"].iter().any(|ending| path::fold(file).ends_with(ending))
}

pub(crate) fn open_subject(bytes: &[u8], files: &dyn Source) -> Result<Box<dyn Subject>> {
    let described = postcard::from_bytes::<Described>(bytes);
    let Described { map, source, land, territory, regions, cities, mut pictures, water_black } =
        described.map_err(|_| refusal("the recipe describes no map that can be edited"))?;
    pictures.sort_unstable();
    pictures.dedup();
    let board = if let Some(source) = &source {
        // Draw the mod with the recipe's edits.
        let (top, mut edits) = (Subfolder::new(files, source)?, Edits::default());
        for (file, bytes) in map.edited_files()? {
            edits.set(&path::normalize(&file)?, Some(bytes));
        }
        let options =
            Options { map: Some(map.path().to_owned()), only_draws: true, ..Options::default() };
        Board::new(check::check(&Layers::new(&edits.over(&top), &[], None), &options)?.drawing)?
    } else {
        let abilities = Abilities {
            owners: regions.is_some(),
            variants: false,
            cities: cities.is_some(),
            populations: true,
            land: !pictures.is_empty() && pictures.iter().all(|file| is_picture(file)),
        };
        let mut board = Board::new(Some(Drawing { map, land, territory }))?;
        board.abilities = abilities;
        board
    };
    Ok(Box::new(RecipeMap { board, source, regions, cities, pictures, water_black }))
}

/// The line of the first row with this name.
fn line_of(table: &TableEdit, name: &str) -> Result<u32> {
    let (rows, column) = (&table.table.rows, table.table.column("name")?);
    let row = rows.iter().position(|row| row[column].to_string() == name);
    let missing = || refusal(format!("the table has no row with the name `{name}`"));
    row.map(|row| table.table.lines[row]).ok_or_else(missing)
}

fn edit_table(table: &mut TableEdit, edit: &Edit) -> Result<()> {
    let (line, lon, lat) = match edit {
        Edit::AddCity { name, population, lon, lat } => {
            let line = table.add_row();
            table.set(line, "name", name);
            table.set(line, "population", &population.to_string());
            (line, *lon, *lat)
        }
        Edit::MoveCity { name, lon, lat } => (line_of(table, name)?, *lon, *lat),
        Edit::GiveRegion { region: name, faction: text, .. }
        | Edit::RenameCity { name, shown: text } => {
            let column = if matches!(edit, Edit::GiveRegion { .. }) { "faction" } else { "name" };
            return line_of(table, name).map(|line| table.set(line, column, text));
        }
        Edit::SetPopulation { name, population } => {
            let text = population.to_string();
            return line_of(table, name).map(|line| table.set(line, "population", &text));
        }
        Edit::RemoveCity { name } => {
            return line_of(table, name).map(|line| table.remove_row(line));
        }
        Edit::Paint { .. } => return Ok(()),
    };
    table.set_decimal(line, "lon", lon);
    table.set_decimal(line, "lat", lat);
    Ok(())
}

impl RecipeMap {
    fn edit_mod(&self, folder: &str, edits: &[Edit], sources: &mut dyn Sources) -> Result<()> {
        let changes = {
            let files = sources.files();
            let top = Subfolder::new(&files, folder)?;
            let layers = Layers::new(&top, &[], None);
            let mut map = MapFiles::open(&top, &layers, self.board.map.path())?;
            for edit in edits {
                map.apply(edit)?;
            }
            map.changes()?
        };
        for change in changes {
            sources.write(&path::join(folder, &change.path), change.after.unwrap_or_default())?;
        }
        Ok(())
    }
}

impl Subject for RecipeMap {
    fn offer(&self) -> Offer {
        self.board.offer()
    }

    fn view(&self) -> Result<PageData> {
        Ok(self.board.view())
    }

    fn form(&self, kind: &str, id: &str) -> Vec<Field> {
        self.board.form(kind, id)
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        self.board.handles(gesture)
    }

    fn plan(&self, gesture: &Gesture) -> Result<Change> {
        self.board.plan(gesture)
    }

    fn edit(&self, change: &Change, sources: &mut dyn Sources) -> Result<()> {
        let edits = edits_of::<Edit>(change)?;
        if let Some(folder) = &self.source {
            return self.edit_mod(folder, &edits, sources);
        }
        for edit in &edits {
            let (file, wanted) = match edit {
                Edit::Paint { stroke, is_land } => {
                    let white = if self.water_black { Side::Land } else { Side::Water };
                    for picture in &self.pictures {
                        sources.paint(picture, stroke, *is_land, [white, Side::Land])?;
                    }
                    continue;
                }
                Edit::GiveRegion { .. } => (&self.regions, &["name", "faction"][..]),
                _ => (&self.cities, &["name", "population", "lon", "lat"][..]),
            };
            let file = file.as_ref().ok_or_else(|| refusal("the recipe has no such table"))?;
            let mut table = sources.table(&file.path, file.encoding.as_deref(), wanted)?;
            if table.table.column("name").is_err() {
                let error = refusal("the editor changes only a CSV file with the column `name`");
                return Err(error.in_file(&file.path).remedy("change this list in a text editor"));
            }
            edit_table(&mut table, edit).map_err(|error| error.or_in_file(&file.path))?;
            sources.write_table(&file.path, &table)?;
        }
        Ok(())
    }
}
