//! A table's positions of buildings, units and weather in the generated files.

use std::collections::{BTreeMap, BTreeSet};

use super::kind_of;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::generate::Files;
use crate::games::hoi4::model::{UnitPosition, WEATHER_SIZES};
use crate::games::hoi4::read::buildings::{self, Buildings};
use crate::games::hoi4::rewrite::{facing, point_text};
use crate::games::paradox::edit::Workspace;
use crate::games::paradox::table;
use crate::world::places::features::{Feature, not_applied};
use crate::world::places::positions::{Footing, Marker, Model, Moved, moved, sea_beside};
use crate::world::places::{Kind, Parts, Places};
use crate::world::{Cover, Provinces};

pub(in super::super) fn buildings(files: &Workspace) -> Result<Buildings> {
    files.with_layers(Buildings::declared)
}

/// What a table calls a kind of row of `buildings.txt`.
fn short_name(name: &str) -> &str {
    name.trim_end_matches("_spawn")
}

fn building_footing(model: &buildings::Model) -> Footing {
    match () {
        _ if model.is_port() => Footing::Shore,
        _ if model.is_floating_harbor() => Footing::Offshore,
        _ if model.is_provincial => Footing::Province,
        _ => Footing::State,
    }
}

/// Units that move, fight or embark are drawn towards a neighbour, and may stand inside it.
fn unit_footing(name: &str) -> Option<Footing> {
    match name.parse::<u32>().ok().filter(|number| number.to_string() == name)? {
        UnitPosition::STANDING => Some(Footing::Province),
        number => (number <= UnitPosition::LAST_TYPE).then_some(Footing::Nearby),
    }
}

fn footing(row: &Feature, buildings: &Buildings) -> Result<Footing> {
    let wrong = |remedy: String| {
        let message = format!("no {} has the type `{}`", row.kind.word(), row.name);
        Diagnostic::error("TABLE_VALUE", message).remedy(remedy)
    };
    match row.kind {
        Kind::Unit => unit_footing(&row.name).ok_or_else(|| {
            wrong(format!("use 0 for standing units, or up to {}", UnitPosition::LAST_TYPE))
        }),
        Kind::Weather if WEATHER_SIZES.contains(&row.name.as_str()) => Ok(Footing::Region),
        Kind::Weather => Err(wrong("use small or big".to_owned())),
        _ => {
            let names =
                Vec::from_iter(buildings.models.iter().map(|model| short_name(&model.name)));
            match names.iter().position(|name| *name == row.name) {
                Some(index) => Ok(building_footing(&buildings.models[index])),
                None => {
                    Err(wrong(format!("use one of: {}", names.join(", ")))
                        .suggest(&row.name, names))
                }
            }
        }
    }
}

/// The models that a table moves.
pub(super) fn read(
    places: &Places,
    world: Parts,
    buildings: &Buildings,
    findings: &mut Vec<Diagnostic>,
) -> Moved {
    let kinds = [Kind::Building, Kind::Unit, Kind::Weather];
    moved(places, world, &kinds, &|row| footing(row, buildings), findings)
}

/// The editor's menu of the markers, without the kinds whose files the modder keeps.
pub(in super::super) fn menu(buildings: &Buildings, kept: &[Kind]) -> Vec<[String; 2]> {
    let mut entries = vec![
        (Kind::Building, "", "all buildings"),
        (Kind::Unit, "0", "standing units"),
        (Kind::Unit, "", "all units"),
        (Kind::Weather, "", "weather"),
    ];
    for name in BTreeSet::from_iter(buildings.models.iter().map(|model| short_name(&model.name))) {
        entries.push((Kind::Building, name, name));
    }
    let mut menu = Vec::new();
    for (kind, name, label) in entries.into_iter().filter(|entry| !kept.contains(&entry.0)) {
        let value = format!("{} {name}", kind.word());
        menu.push([value.trim_end().to_owned(), label.replace('_', " ")]);
    }
    menu
}

/// The index of the field `x` in the rows of a kind's file. `y` and `z` follow it.
fn x_field(kind: Kind) -> usize {
    if kind == Kind::Weather { 1 } else { 2 }
}

/// The model on a line of a generated file, as if it were the first of its name.
fn marker(kind: Kind, line: &str, provinces: &Provinces, buildings: &Buildings) -> Option<Marker> {
    let (fields, size) = (Vec::from_iter(line.trim_end().split(';')), provinces.ids.size());
    let whole = |index: usize| table::number(fields.get(index)?).map(|number| number as u32);
    let (x, z) = (whole(x_field(kind))?, whole(x_field(kind) + 2)?);
    let at = (x.min(size.width - 1), (size.height - 1).saturating_sub(z));
    let (name, footing) = match kind {
        Kind::Unit => (fields[1], unit_footing(fields[1])?),
        Kind::Weather => (*fields.get(4)?, Footing::Region),
        _ => (short_name(fields[1]), building_footing(&buildings.model(fields[1]))),
    };
    let holder = match footing {
        Footing::Offshore => whole(6)?,
        Footing::Province | Footing::Shore if kind == Kind::Building => {
            provinces.ids.get(at.0, at.1)
        }
        _ => whole(0)?,
    };
    Some(Marker { model: Model { kind, name: name.to_owned(), number: 1, footing }, holder, at })
}

/// The model on each line of a generated file.
fn markers_of(
    (kind, text): (Kind, &str),
    provinces: &Provinces,
    buildings: &Buildings,
) -> Vec<Option<Marker>> {
    let (mut counts, mut markers) = (BTreeMap::<(String, u32), u32>::new(), Vec::new());
    for line in text.split_inclusive('\n') {
        let mut found = marker(kind, line, provinces, buildings);
        if let Some(found) = found.as_mut().filter(|_| kind == Kind::Building) {
            let count = counts.entry((found.model.name.clone(), found.holder)).or_default();
            *count += 1;
            found.model.number = *count;
        }
        markers.push(found);
    }
    markers
}

/// Every model in the `generated` files, where the table puts it.
pub(in super::super) fn markers(
    generated: &Files,
    moved: &Moved,
    provinces: &Provinces,
    buildings: &Buildings,
) -> Vec<Marker> {
    let mut markers = Vec::new();
    for (path, bytes) in generated {
        let Some(kind) = kind_of(path) else { continue };
        let found = markers_of((kind, &*String::from_utf8_lossy(bytes)), provinces, buildings);
        for Marker { model, holder, at } in found.into_iter().flatten() {
            let key = (model, holder);
            let at = moved.get(&key).map_or(at, |stand| stand.at);
            markers.push(Marker { model: key.0, holder, at });
        }
    }
    markers
}

/// A generated file with the models of its kind moved. A building of the coast turns
/// towards the sea.
pub(super) fn table_with(
    (kind, text): (Kind, &str),
    moved: &Moved,
    (table_file, provinces): &(String, Provinces),
    files: &Workspace,
    findings: &mut Vec<Diagnostic>,
) -> Result<String> {
    let size = provinces.ids.size();
    let heights =
        files.shared_indexed("map/heightmap.bmp")?.filter(|heights| heights.size() == size);
    let (mut left, mut changed) = (moved.clone(), String::with_capacity(text.len()));
    let buildings = buildings(files)?;
    let markers = markers_of((kind, text), provinces, &buildings);
    for (line, marker) in text.split_inclusive('\n').zip(markers) {
        let key = marker.map(|marker| (marker.model, marker.holder));
        let Some((stand, (_, holder))) = key.as_ref().and_then(|key| left.remove(key)).zip(key)
        else {
            changed += line;
            continue;
        };
        let (row, (x, y)) = (line.trim_end(), stand.at);
        let under = provinces.ids.get(x, y);
        let is_sea = provinces.get(under).cover == Cover::Sea;
        let ground = heights.as_ref().map(|heights| heights.row(y)[x as usize]);
        let mut fields = Vec::from_iter(row.split(';').map(str::to_owned));
        if let Some((sea, (east, south))) = stand.sea {
            fields.truncate(5);
            fields.extend([format!("{:.2}", facing((east.into(), south.into()))), sea.to_string()]);
        } else if kind == Kind::Building
            && fields.len() > 5
            && buildings.model(&fields[1]).is_coastal
            && let Some((_, (east, south))) =
                sea_beside(provinces, if is_sea { holder } else { under }, stand.at)
            && (east, south) != (0, 0)
        {
            fields[5] = format!("{:.2}", facing((east.into(), south.into())));
        }
        let first = x_field(kind);
        fields[first] = point_text(stand.at, size.height, ground, is_sea).to_string();
        fields.drain(first + 1..first + 3);
        changed += &fields.join(";");
        changed += &line[row.len()..];
    }
    for ((model, _), stand) in left.iter().filter(|entry| entry.0.0.kind == kind) {
        let cause = format!("its place has no {}", model.label());
        let warning = not_applied(&cause, "correct its `type`, or delete the row");
        findings.push(warning.in_file(table_file).at_line(stand.line));
    }
    Ok(changed)
}
