//! The cards of regions and countries, and the rows that name them.

use super::edit::{Edit, Pixel, Planned};
use super::map::{Place, WorldMap};
use super::rows::Rows;
use crate::diagnostic::Result;
use crate::files::sheet::Setting;
use crate::games::map_editor::{Field, Gesture, refusal};
use crate::world::places::{Cells, Kind};

/// The kind and the index of a card's record, if it is a region or a country.
pub(super) fn group_of(map: &WorldMap, kind: &str, id: &str) -> Option<(Kind, usize)> {
    let names = &map.world.names;
    match kind {
        "Region" => {
            let index = id.parse::<usize>().ok()?.checked_sub(1)?;
            (index < names.regions.len()).then_some((Kind::Region, index))
        }
        "Country" => {
            Some((Kind::Country, names.countries.iter().position(|country| country.tag == id)?))
        }
        _ => None,
    }
}

pub(super) fn form(map: &WorldMap, (kind, index): (Kind, usize)) -> Vec<Field> {
    let names = &map.world.names;
    if kind == Kind::Region {
        return vec![Field::new("name", "Name", names.regions[index].as_str())];
    }
    let country = &names.countries[index];
    vec![
        Field::new("name", "Name", country.name.as_str()),
        Field::new("adjective", "Adjective", country.adjective.as_str()),
    ]
}

/// A pixel of a region before the table of places moves any province.
fn region_pixel(map: &WorldMap, index: usize) -> Pixel {
    let politics = &map.world.made_up_politics;
    match politics.states.iter().position(|state| state.region == index) {
        Some(state) => map.pixel(Place::State(state)),
        None => map.pixel(Place::Province(politics.regions[index].provinces[0])),
    }
}

fn region_at(map: &WorldMap, pixel: Pixel) -> Option<usize> {
    let id = map.province_at(pixel)?;
    map.world.made_up_politics.regions.iter().position(|region| region.provinces.contains(&id))
}

pub(super) fn card(map: &WorldMap, group: (Kind, usize), gesture: &Gesture) -> Result<Planned> {
    let (fields, (kind, index)) = (form(map, group), group);
    let field = fields.iter().find(|field| gesture.values.contains_key(&field.key));
    let field = field.ok_or_else(|| refusal("no field has changed"))?;
    let (column, text) = (field.key.clone(), gesture.text(&field.key).to_owned());
    let name = fields[0].value.as_str().unwrap_or_default();
    let title = match column.as_str() {
        _ if field.value == text.as_str() => return Ok((String::new(), Vec::new())),
        _ if text.is_empty() => format!("Clear {column} of {name}"),
        "name" => format!("Rename {name} to {text}"),
        _ => format!("Set {column} of {name} to {text}"),
    };
    let edit = match kind {
        Kind::Region => Edit::NameRegion { at: region_pixel(map, index), text },
        _ => Edit::NameCountry { tag: map.tag(Some(index)).to_owned(), column, text },
    };
    Ok((title, vec![edit]))
}

/// Sets or clears a cell in the row that has `cells`. `add` makes a row, if there is none.
fn set(
    rows: &mut Rows,
    cells: Option<&Cells>,
    [column, text]: [&str; 2],
    add: &dyn Fn(&mut Rows) -> u32,
) {
    let given = cells.and_then(|cells| cells.get(column).or(cells.values().next()));
    let line = given.and_then(|given| rows.keep_last(&[given.line])).unwrap_or_else(|| add(rows));
    rows.put(line, column, &Setting::Text(text.to_owned()).to_string());
    rows.remove_if_only(line, &["kind", "x", "y", "lon", "lat", "owner"]);
}

pub(super) fn write_region(map: &WorldMap, rows: &mut Rows, at: Pixel, text: &str) {
    let cells = region_at(map, at).and_then(|index| map.world.places.regions.get(&index));
    set(rows, cells, ["name", text], &|rows| rows.add(Kind::Region.word(), at, &[]));
}

pub(super) fn write_country(map: &WorldMap, rows: &mut Rows, tag: &str, cell: [&str; 2]) {
    let index = group_of(map, "Country", tag).map(|group| group.1);
    set(rows, index.and_then(|index| map.world.places.countries.get(&index)), cell, &|rows| {
        let line = rows.table.add_row();
        rows.put(line, "kind", Kind::Country.word());
        rows.put(line, "owner", tag);
        line
    });
}

/// Makes the rows of regions fit the world `after` an edit, as those of states do.
pub(super) fn follow(map: &WorldMap, rows: &mut Rows, after: &WorldMap) {
    for (&index, cells) in &map.world.places.regions {
        let Some(line) = cells.get("name").map(|given| given.line) else { continue };
        let [x, y] = ["x", "y"].map(|column| rows.table.get(line, column).parse::<u32>().ok());
        let Some(pixel) = x.zip(y) else { continue };
        let serial = map.world.politics.regions[index].serial;
        match after.world.politics.regions.iter().position(|region| region.serial == serial) {
            None => rows.switch_off(line),
            Some(now) if region_at(after, pixel) != Some(now) => {
                rows.put_pixel(line, ["x", "y"], region_pixel(after, now));
            }
            Some(_) => {}
        }
    }
}
