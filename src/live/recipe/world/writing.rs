//! Writes edits into a world's sources: values and memberships into the table of places, new
//! shapes into the recipe's `operations`, and strokes into the picture of the land.

use super::edit::{CityChange, Edit, Pixel};
use super::map::{Place, WorldMap};
use super::rows::Rows;
use super::{features, naming};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::sheet::Setting;
use crate::files::{Source, TableEdit, Text, is_workbook, lua_string};
use crate::games::map_editor::refusal;
use crate::games::source_editor::Sources;
use crate::lua::amend;
use crate::raster::Side;
use crate::raster::brush::Stroke;
use crate::world::places::headings;

/// The functions that take a world's settings.
const DECLARING: [&str; 3] = ["declare", "world", "mod"];

/// Changes the recipe's text. `wanted` is what the user must write if that cannot be done.
fn amend_recipe(
    sources: &mut dyn Sources,
    wanted: &str,
    change: &dyn Fn(&str) -> Option<String>,
) -> Result<()> {
    let file = sources.recipe();
    let text = Text::from_bytes(sources.read(&file)?);
    let content = change(&text.content).ok_or_else(|| {
        refusal("the editor cannot tell where the recipe has this setting of the world")
            .in_file(&file)
            .remedy(format!("write `{wanted}` among the settings of `world.declare {{ … }}`"))
    })?;
    sources.write(&file, Text::new(content, text.encoding, text.bom).encode()?)
}

/// One of the world's tables, which the recipe may not have yet.
struct TableFile {
    setting: &'static str,
    path: String,
    is_new: bool,
}

impl TableFile {
    fn new(setting: &'static str, named: &Option<String>, sources: &dyn Sources) -> Result<Self> {
        if let Some(path) = named {
            return Ok(Self { setting, path: path.clone(), is_new: false });
        }
        // A table that the recipe does not name may belong to another recipe.
        let (mut path, mut number) = (format!("SRC/{setting}.csv"), 1);
        while sources.files().find(&path)?.is_some() {
            number += 1;
            path = format!("SRC/{setting}-{number}.csv");
        }
        Ok(Self { setting, path, is_new: true })
    }

    /// Opens the table. An empty one gets the columns `first`. A workbook opens as an empty one, so
    /// that only the edits which must write to it are refused.
    fn open(
        &self,
        map: &WorldMap,
        sources: &dyn Sources,
        first: &[&str],
        known: &[&str],
    ) -> Result<TableEdit> {
        if !self.is_new && !is_workbook(&self.path) && !sources.read(&self.path)?.is_empty() {
            return sources.table(&self.path, map.world.files.encoding.as_deref(), known);
        }
        TableEdit::open(&[], None, first)
    }

    fn write(&self, table: &TableEdit, sources: &mut dyn Sources) -> Result<()> {
        sources.write_table(&self.path, table)?;
        if !self.is_new {
            return Ok(());
        }
        let value = lua_string(&self.path);
        let add = |text: &str| amend::add_setting(text, &DECLARING, self.setting, &value);
        amend_recipe(sources, &format!("{} = {value}", self.setting), &add)
    }
}

fn gone() -> Diagnostic {
    refusal("the place is no longer on the map")
}

/// The edit as an item of the recipe's `operations`, if it is one.
fn operation(map: &WorldMap, edit: &Edit) -> Result<Option<String>> {
    let spot = |&(x, y): &Pixel| format!("{{ x = {x}, y = {y} }}");
    let kind = |at: &Pixel| map.province_at(*at).map(|id| map.kind_word(id)).ok_or_else(gone);
    let (verb, kind, at, rest) = match edit {
        Edit::Split { at, parts: 2 } => ("split", kind(at)?, at, String::new()),
        Edit::Split { at, parts } => ("split", kind(at)?, at, format!(", parts = {parts}")),
        Edit::Merge { is_state, at, into } => {
            let kind = if *is_state { "state" } else { kind(at)? };
            ("merge", kind, at, format!(", into = {}", spot(into)))
        }
        Edit::Brush { at, along, size } => {
            let pixels = Vec::from_iter(along.iter().map(|(x, y)| format!("{{ {x}, {y} }}")));
            (
                "paint",
                kind(at)?,
                at,
                format!(", size = {size}, along = {{ {} }}", pixels.join(", ")),
            )
        }
        Edit::MoveState { at, into } => ("move", "state", at, format!(", into = {}", spot(into))),
        Edit::NewState { provinces, .. } => {
            ("detach", "province", provinces.first().ok_or_else(gone)?, String::new())
        }
        _ => return Ok(None),
    };
    Ok(Some(format!("{{ {verb} = \"{kind}\", at = {}{rest} }}", spot(at))))
}

fn paint(map: &WorldMap, stroke: &Stroke, is_land: bool, sources: &mut dyn Sources) -> Result<()> {
    let files = &map.world.files;
    let picture = files.land.as_deref().ok_or_else(|| refusal("the land comes from no picture"))?;
    let white = if files.is_water { Side::Water } else { Side::Land };
    sources.paint(picture, stroke, is_land, [white, white])
}

fn edit_cities(map: &WorldMap, edit: &Edit, sources: &mut dyn Sources) -> Result<()> {
    let file = TableFile::new("cities", &map.world.files.cities, sources)?;
    let columns = ["name", "population", "x", "y"];
    let mut table = file.open(map, sources, &columns, &columns)?;
    let (line, (x, y)) = match edit {
        Edit::AddCity { at, name, population } => {
            let line = table.add_row();
            table.set(line, "name", name);
            table.set(line, "population", &population.to_string());
            (line, *at)
        }
        Edit::ChangeCity { name, change } => {
            let column = table.table.column("name")?;
            let row = table.table.rows.iter().position(|row| row[column].to_string() == *name);
            let missing = || refusal(format!("no row has the name `{name}`")).in_file(&file.path);
            let line = table.table.lines[row.ok_or_else(missing)?];
            match change {
                CityChange::Name(name) => table.set(line, "name", name),
                CityChange::Population(people) => {
                    table.set(line, "population", &people.to_string())
                }
                CityChange::Removed => table.remove_row(line),
                CityChange::Place(_) => {}
            }
            let CityChange::Place(at) = change else { return file.write(&table, sources) };
            (line, *at)
        }
        _ => return Ok(()),
    };
    let has_only_degrees = table.table.column("x").is_err() && table.table.column("lon").is_ok();
    if has_only_degrees || !table.get(line, "lon").is_empty() {
        let frame = map.world.frame;
        let (lon, lat) = frame.to_globe(frame.size.center(x, y)).lon_lat();
        table.set_decimal(line, "lon", lon);
        table.set_decimal(line, "lat", lat);
    } else {
        table.set(line, "x", &x.to_string());
        table.set(line, "y", &y.to_string());
    }
    file.write(&table, sources)
}

fn state_at(map: &WorldMap, pixel: Pixel) -> Result<usize> {
    let id = map.province_at(pixel).ok_or_else(gone)?;
    map.made_up_state_of.get(&id).copied().ok_or_else(gone)
}

fn name_cell(name: &str) -> String {
    Setting::Text(name.to_owned()).to_string()
}

/// The row of a new state, and the cells that put the provinces in it.
fn new_state(map: &WorldMap, rows: &mut Rows, provinces: &[Pixel], name: &str) -> Result<()> {
    let (x, y) = *provinces.first().ok_or_else(gone)?;
    let first = map.province_at((x, y)).ok_or_else(gone)?;
    let (made_up, old) = (state_at(map, (x, y))?, Place::State(map.state_of[&first]));
    let mut cells = vec![("name", name_cell(name))];
    if map.owner(old) != map.world.made_up_politics.states[made_up].owner() {
        cells.push(("owner", map.tag(map.owner(old)).to_owned()));
    }
    for column in ["controller", "cores", "claims"] {
        cells.extend(map.cell(old, column).map(|text| (column, text)));
    }
    // The lock may know the province's middle as the position of its old state's row.
    let mut beside = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)].into_iter();
    let at = beside.find(|&pixel| map.province_at(pixel) == Some(first)).unwrap_or((x, y));
    rows.add("state", at, &cells);
    rows.set(Place::Province(first), "state", "");
    for &pixel in &provinces[1..] {
        rows.set(map.place_at(false, pixel).ok_or_else(gone)?, "state", &name_cell(name));
    }
    Ok(())
}

fn edit_rows(map: &WorldMap, rows: &mut Rows, edit: &Edit) -> Result<()> {
    // A capital that the table chose stays where it is, though its row is switched off.
    if let Edit::Merge { is_state, at, into } = edit
        && let Some((merged, heir)) =
            map.place_at(*is_state, *at).zip(map.place_at(*is_state, *into))
        && map.cell(merged, "capital").as_deref() == Some("yes")
    {
        if map.owner(merged) != map.owner(heir) {
            return Err(refusal(format!("{} is the capital of another country", map.name(merged))));
        }
        rows.set(heir, "capital", "yes");
    }
    match edit {
        Edit::Set { is_state, at, column, text } => {
            let place = map.place_at(*is_state, *at).ok_or_else(gone)?;
            let text = if column == "name" { name_cell(text) } else { text.clone() };
            rows.set(place, column, &text);
            // The made-up name goes on meaning the state, but a name from the table does not.
            if let (Place::State(state), "name") = (place, column.as_str()) {
                let made_up = name_cell(&map.world.made_up_names.states[state]);
                rows.redirect(state, if text.is_empty() { &made_up } else { &text });
            }
        }
        Edit::MoveProvince { at, into } => {
            let (place, state) =
                (map.place_at(false, *at).ok_or_else(gone)?, state_at(map, *into)?);
            let is_home = state_at(map, *at)? == state;
            let name =
                if is_home { String::new() } else { name_cell(map.name(Place::State(state))) };
            rows.set(place, "state", &name);
            // The province takes the owner of its new state.
            rows.set(place, "owner", "");
        }
        Edit::NewState { provinces, name } => new_state(map, rows, provinces, name)?,
        Edit::Merge { is_state: true, at, into } => {
            let heir = map.name(Place::State(state_at(map, *into)?));
            rows.redirect(state_at(map, *at)?, &name_cell(heir));
        }
        // A city has its province's name, so a cell would hide the city's name.
        Edit::AddCity { at, name, .. }
        | Edit::ChangeCity { name, change: CityChange::Place(at) }
            if map.made_up_name_at(*at) != Some(name.as_str()) =>
        {
            rows.set(map.place_at(false, *at).ok_or_else(gone)?, "name", "");
        }
        Edit::NameRegion { at, text } => naming::write_region(map, rows, *at, text),
        Edit::NameCountry { tag, column, text } => {
            naming::write_country(map, rows, tag, [column.as_str(), text.as_str()]);
        }
        Edit::Supply { at, to, level } => features::write_supply(map, rows, *at, *to, *level),
        Edit::Position { at, model, to } => features::write_position(map, rows, *at, model, *to),
        Edit::Strait { at, to } => {
            let [from, other] = [at, to].map(|pixel| map.province_at(*pixel).unwrap_or_default());
            let mut known = map.world.places.strait_rows.iter();
            match known.find(|row| [[from, other], [other, from]].contains(&row.0)) {
                Some(_) => remove_strait(map, rows, [from, other])?,
                None => {
                    let line = rows.add("strait", *at, &[]);
                    rows.put_pixel(line, ["to_x", "to_y"], *to);
                }
            }
        }
        _ => {}
    }
    Ok(())
}

fn remove_strait(map: &WorldMap, rows: &mut Rows, ends: [u32; 2]) -> Result<()> {
    let table = &rows.table;
    let end = |line: u32, columns: [&str; 3]| {
        let [id, x, y] = columns.map(|column| table.get(line, column).parse::<u32>().ok());
        id.or_else(|| map.province_at(x.zip(y)?)).unwrap_or_default()
    };
    let joins = |&line: &u32| {
        let [from, to] = [end(line, ["id", "x", "y"]), end(line, ["to_id", "to_x", "to_y"])];
        table.get(line, "kind").eq_ignore_ascii_case("strait")
            && [[from, to], [to, from]].contains(&ends)
    };
    let line = table.table.lines.iter().copied().find(joins).ok_or_else(|| {
        refusal("a row with degrees is about this strait already").remedy("change it in the table")
    })?;
    rows.remove(line);
    Ok(())
}

pub(super) fn write(map: &WorldMap, edits: &[Edit], sources: &mut dyn Sources) -> Result<()> {
    let (mut operations, mut is_painted) = (Vec::new(), false);
    for edit in edits {
        operations.extend(operation(map, edit)?);
        match edit {
            Edit::Paint { stroke, is_land } => {
                paint(map, stroke, *is_land, sources)?;
                is_painted = true;
            }
            Edit::AddCity { .. } | Edit::ChangeCity { .. } => edit_cities(map, edit, sources)?,
            _ => {}
        }
    }
    if !operations.is_empty() {
        let add = |text: &str| amend::add_items(text, &DECLARING, "operations", &operations);
        amend_recipe(sources, "operations = {}", &add)?;
    }
    let is_reshaped = is_painted || !operations.is_empty();
    let after = if is_reshaped { Some(WorldMap::read(&sources.probe()?)?) } else { None };
    let is_same =
        after.as_ref().is_some_and(|after| after.world.provinces.ids == map.world.provinces.ids);
    if is_same && matches!(edits, [Edit::Brush { .. }]) {
        let remedy = "drag from a province into its neighbour; to move a coast, use the tool Land";
        return Err(refusal("the stroke moves no border").remedy(remedy));
    } else if is_same && is_painted {
        let remedy = "paint across a coast, or paint an island or a lake of at least 20 pixels";
        return Err(refusal("the stroke changes no coast").remedy(remedy));
    }
    let file = TableFile::new("places", &map.world.files.places, sources)?;
    let mut rows =
        Rows::new(map, file.open(map, sources, &["kind", "x", "y", "name"], &headings())?);
    for edit in edits {
        edit_rows(map, &mut rows, edit)?;
    }
    // Without a lock, a stroke decides every place anew, so no row can follow its place.
    if let Some(after) = after.filter(|_| !is_painted || map.world.files.is_locked) {
        rows.follow(&after);
        features::follow(map, &mut rows, &after);
        naming::follow(map, &mut rows, &after);
        for edit in edits {
            if let Edit::Split { at, .. } = edit {
                rows.hand_down(map.province_at(*at).ok_or_else(gone)?, &after);
            }
        }
    }
    if rows.is_changed { file.write(&rows.table, sources) } else { Ok(()) }
}
