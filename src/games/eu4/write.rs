//! Writes typed data as the text of the game's files, in the most common layout.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::Part;
use super::data::{
    Ambient, Canal, Climate, Definition, Group, Ids, Lake, Link, Paint, Position, Records, Season,
    Settings, Spot, Terrain, TradeNode, Wind,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Encoding, Text};

pub(crate) const DEFINITIONS_HEADER: &str = "province;red;green;blue;x;x\n";
pub(crate) const LINKS_HEADER: &str =
    "From;To;Type;Through;start_x;start_y;stop_x;stop_y;Comment\n";
pub(crate) const LINKS_END: &str = "-1;-1;;-1;-1;-1;-1;-1;-1;\n";
const IDS_A_LINE: usize = 20;

/// The bytes of a text file. The game reads all but localisation as Windows-1252.
pub(crate) fn bytes(text: String) -> Result<Vec<u8>> {
    Text::new(text, Encoding::Windows1252, false).encode()
}

fn unwritable(text: &str, cause: &str, remedy: &str) -> Diagnostic {
    Diagnostic::error("EU4_TEXT_UNWRITABLE", format!("{text:?} {cause}"))
        .remedy(remedy)
        .blaming_value(&text)
}

/// A name that a script can hold without quotes.
pub(crate) fn word(text: &str) -> Result<&str> {
    let is_plain =
        !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.'".contains(c));
    is_plain.then_some(text).ok_or_else(|| {
        unwritable(text, "cannot be a name in a script", "use letters, digits and `_`")
    })
}

/// Text between quotes.
pub(crate) fn quoted(text: &str) -> Result<String> {
    let is_safe = !text.contains(|c: char| c.is_control() || c == '"' || c == '\\');
    is_safe.then(|| format!("\"{text}\"")).ok_or_else(|| {
        unwritable(
            text,
            "cannot stand between quotes",
            "leave out quotes, backslashes and line breaks",
        )
    })
}

/// Makes text safe for a CSV field. The format has no quoting, so separators become spaces.
fn remark(text: &str) -> String {
    text.replace(|c: char| c.is_control() || c == ';' || c == '#', " ")
}

/// A block whose lines are indented by one tab.
pub(crate) fn block(name: &str, body: &str) -> Result<String> {
    let lines: String = body.lines().map(|line| format!("\t{line}\n")).collect();
    Ok(format!("{} = {{\n{lines}}}\n", word(name)?))
}

fn spaced<T: Display>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

/// Writes IDs, wrapped into lines.
pub(crate) fn id_lines(ids: &Ids) -> String {
    ids.chunks(IDS_A_LINE).map(|line| spaced(line.iter().map(|id| id.value)) + "\n").collect()
}

/// Three decimals as the game writes them, or more where they matter.
fn decimals(values: &[f64]) -> String {
    spaced(values.iter().map(|value| {
        let short = format!("{value:.3}");
        if short.parse() == Ok(*value) { short } else { value.to_string() }
    }))
}

pub(crate) fn color(color: Option<[u8; 3]>) -> String {
    color.map_or(String::new(), |channels| format!("color = {{ {} }}\n", spaced(channels)))
}

pub(crate) fn properties(values: &BTreeMap<String, String>) -> Result<String> {
    let line = |(key, value): (&String, &String)| {
        Ok(format!(
            "{} = {}\n",
            word(key)?,
            word(value).map(str::to_owned).or_else(|_| quoted(value))?
        ))
    };
    values.iter().map(line).collect()
}

/// The text of each record, one after another.
pub(crate) fn each<T>(
    records: &Records<T>,
    write: impl Fn(&T) -> Result<String>,
) -> Result<String> {
    records.iter().map(|record| write(record)).collect()
}

pub(crate) fn settings(settings: &Settings) -> Result<String> {
    let numbers = [
        ("width", &settings.width),
        ("height", &settings.height),
        ("max_provinces", &settings.max_provinces),
    ];
    let mut text: String = numbers
        .into_iter()
        .filter_map(|(key, number)| Some(format!("{key} = {}\n", number.as_ref()?.value)))
        .collect();
    let lists = [
        ("sea_starts", &settings.sea_starts),
        ("only_used_for_random", &settings.only_used_for_random),
        ("lakes", &settings.lakes),
        ("force_coastal", &settings.force_coastal),
    ];
    for (key, ids) in lists {
        text += &block(key, &id_lines(ids))?;
    }
    for (_, key, usual) in Part::ALL {
        text += &format!(
            "{key} = {}\n",
            quoted(settings.files.get(key).map_or(usual, String::as_str))?
        );
    }
    text += &each(&settings.canals, canal)?;
    Ok(text + &block("tree", &id_lines(&settings.tree))?)
}

pub(crate) fn canal(Canal { name, x, y }: &Canal) -> Result<String> {
    block("canal_definition", &format!("name = {}\nx = {x}\ny = {y}", quoted(name)?))
}

pub(crate) fn definition(Definition { id, color: [r, g, b], name }: &Definition) -> Result<String> {
    Ok(format!("{id};{r};{g};{b};{};x\n", remark(name)))
}

pub(crate) fn link(link: &Link) -> Result<String> {
    let [[x1, y1], [x2, y2]] = [link.start, link.stop].map(|spot| spot.unwrap_or([-1.0; 2]));
    let through = link.through.map_or(-1, i64::from);
    Ok(format!(
        "{};{};{};{through};{x1};{y1};{x2};{y2};{}\n",
        link.from,
        link.to,
        remark(&link.kind),
        remark(&link.comment)
    ))
}

/// An area, a continent, a province group or a climate.
pub(crate) fn province_list(group: &Group<u32>) -> Result<String> {
    block(&group.name, &(color(group.color) + &id_lines(&group.members)))
}

fn name_lines(group: &Group<String>) -> Result<String> {
    each(&group.members, |name| Ok(format!("{}\n", word(name)?)))
}

pub(crate) fn region(region: &Group<String>) -> Result<String> {
    let mut body = if region.members.is_empty() {
        String::new()
    } else {
        block("areas", &name_lines(region)?)?
    };
    for [from, to] in &region.monsoons {
        body += &format!("monsoon = {{ {} {} }}\n", word(from)?, word(to)?);
    }
    block(&region.name, &body)
}

pub(crate) fn superregion(group: &Group<String>) -> Result<String> {
    let mark = if group.restrict_charter { "restrict_charter\n" } else { "" };
    block(&group.name, &format!("{mark}{}", name_lines(group)?))
}

pub(crate) fn climate(climate: &Climate) -> Result<String> {
    let equator =
        climate.equator.map_or(String::new(), |y| format!("equator_y_on_province_image = {y}\n"));
    Ok(each(&climate.zones, province_list)? + &equator)
}

pub(crate) fn terrain(terrain: &Terrain) -> Result<String> {
    let categories = each(&terrain.categories, |category| {
        let overrides = if category.overrides.is_empty() {
            String::new()
        } else {
            block("terrain_override", &id_lines(&category.overrides))?
        };
        block(
            &category.name,
            &(color(category.color) + &properties(&category.properties)? + &overrides),
        )
    })?;
    let paints = |paints: &Records<Paint>, key: &str| {
        each(paints, |paint| {
            Ok(format!(
                "{} = {{ {key} = {} color = {{ {} }} }}\n",
                word(&paint.name)?,
                word(&paint.terrain)?,
                spaced(&paint.indices)
            ))
        })
    };
    Ok(block("categories", &categories)?
        + &block("terrain", &paints(&terrain.ground, "type")?)?
        + &block("tree", &paints(&terrain.trees, "terrain")?)?)
}

pub(crate) fn position(position: &Position) -> Result<String> {
    let lists = [
        ("position", position.points.as_flattened()),
        ("rotation", &position.rotations),
        ("height", &position.heights),
    ];
    block(
        &position.id.to_string(),
        &lists
            .into_iter()
            .map(|(key, values)| block(key, &decimals(values)))
            .collect::<Result<String>>()?,
    )
}

pub(crate) fn ambient(ambient: &Ambient) -> Result<String> {
    let objects = each(&ambient.objects, |object| {
        let hidden = if object.hidden_on_start { "yes" } else { "no" };
        let (position, rotation) = (decimals(&object.position), decimals(&object.rotation));
        block(
            "object",
            &format!(
                "name = {}\nhidden_on_start = {hidden}\nposition = {{ {position} }}\nrotation = {{ {rotation} }}",
                quoted(&object.name)?
            ),
        )
    })?;
    block(
        "type",
        &format!(
            "type = {}\n{}{objects}",
            quoted(&ambient.model)?,
            properties(&ambient.properties)?
        ),
    )
}

pub(crate) fn wind(wind: &Wind) -> Result<String> {
    Ok(format!("{} = {}\n", wind.id, wind.degrees))
}

pub(crate) fn season(season: &Season) -> Result<String> {
    let mut body = format!(
        "start_date = {}\nend_date = {}\n",
        word(&season.start_date)?,
        word(&season.end_date)?
    );
    for (key, values) in &season.colors {
        body += &format!("{} = {{ {} }}\n", word(key)?, decimals(values));
    }
    block(&season.name, &body)
}

fn spot_lines(spots: &[Spot]) -> String {
    spots.iter().map(|spot| spaced(spot) + "\n").collect()
}

pub(crate) fn lake(lake: &Lake) -> Result<String> {
    block(
        "lake",
        &format!("{}height = {}", block("triangle_strip", &spot_lines(&lake.strip))?, lake.height),
    )
}

pub(crate) fn trade_node(node: &TradeNode) -> Result<String> {
    let mut body =
        node.location.as_ref().map_or(String::new(), |id| format!("location = {}\n", id.value))
            + &color(node.color);
    body.extend(
        [(node.inland, "inland = yes\n"), (node.is_end, "end = yes\n")]
            .into_iter()
            .filter_map(|(is, line)| is.then_some(line)),
    );
    body += &properties(&node.properties)?;
    body += &each(&node.outgoing, |route| {
        let (path, control) = (
            block("path", &id_lines(&route.path))?,
            block("control", &decimals(route.control.as_flattened()))?,
        );
        block("outgoing", &format!("name = {}\n{path}{control}", quoted(&route.name)?))
    })?;
    block(&node.name, &(body + &block("members", &id_lines(&node.members))?))
}
