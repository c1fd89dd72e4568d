//! What `common/` and the continent file declare.

use super::{Findings, is_whole, top_blocks};
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::hoi4::model::{Catalog, Paths, STOCK_NAVAL_TERRAINS, Terrain};
use crate::games::paradox::{Date, Document, Documents, Item, Layers, Script};

const TERRAINS: &str = "common/terrain";
const STOCK_LAND: [&str; 9] =
    ["unknown", "forest", "hills", "mountain", "plains", "urban", "jungle", "marsh", "desert"];

pub(super) fn read(
    layers: &Layers,
    paths: &Paths,
    documents: &mut Documents,
    findings: &mut Findings,
) -> Result<Catalog> {
    let mut catalog = Catalog::default();
    for file in documents.read_folder(layers, TERRAINS)? {
        let script = file.script(findings);
        for category in categories(&script) {
            let flag = |key| category.get(key).is_some_and(Item::is_yes);
            let color = category.get("color").and_then(color);
            let terrain =
                Terrain { is_water: flag("is_water"), is_naval: flag("naval_terrain"), color };
            catalog.terrains.insert(category.key().to_owned(), terrain);
        }
        let indices = inside(&script, "terrain")
            .filter_map(|entry| entry.get("color"))
            .flat_map(Item::values);
        catalog.terrain_indices.extend(indices.filter_map(|index| u8::try_from(index.id()?).ok()));
    }
    // Files that replace the game's must define `ocean` again.
    catalog.adds_terrains = !catalog.terrains.is_empty()
        && !catalog.terrains.contains_key("ocean")
        && !is_whole(layers, TERRAINS)?
        && layers.find(&format!("{TERRAINS}/00_terrain.txt"))?.is_none();
    if catalog.adds_terrains {
        let land = STOCK_LAND.map(|name| (name, false, false));
        let naval = STOCK_NAVAL_TERRAINS.map(|name| (name, true, true));
        for (name, is_water, is_naval) in [&land[..], &naval, &[("lakes", true, false)]].concat() {
            let terrain = Terrain { is_water, is_naval, color: None };
            catalog.terrains.entry(name.to_owned()).or_insert(terrain);
        }
    }
    for file in documents.read_folder(layers, "common/state_category")? {
        let script = file.script(findings);
        catalog
            .state_categories
            .extend(inside(&script, "state_categories").map(|item| item.key().to_owned()));
    }
    catalog.continents = documents.read(layers, &paths.continents)?.map(|file| {
        let script = file.script(findings);
        inside(&script, "continents").filter_map(Item::text).map(str::to_owned).collect()
    });
    let colors = layers.read_text("common/countries/colors.txt")?.map(Script::parse);
    for file in documents.read_folder(layers, "common/country_tags")? {
        let script = file.script(findings);
        for tag in
            script.root().items().filter(|tag| !tag.key().is_empty() && !tag.is("dynamic_tags"))
        {
            let listed = colors
                .as_ref()
                .and_then(|colors| color(colors.root().get(tag.key())?.get("color")?));
            let from_country_file = || {
                let country =
                    Script::parse(layers.read_text(&format!("common/{}", tag.text()?)).ok()??);
                color(country.root().get("color")?)
            };
            catalog.countries.insert(tag.key().to_owned(), listed.or_else(from_country_file));
        }
    }
    Ok(catalog)
}

/// The entries of every top-level block with this key.
fn inside<'a>(script: &'a Script, key: &'a str) -> impl Iterator<Item = Item<'a>> {
    top_blocks(script, key).into_iter().flat_map(Item::items)
}

/// The terrain categories. If the braces are unbalanced, any block of settings may be one, except
/// the textures, which have a `type`.
fn categories(script: &Script) -> Vec<Item<'_>> {
    if script.warnings().is_empty() {
        return inside(script, "categories").filter(|item| item.is_block()).collect();
    }
    let is_category = |item: &Item| item.get("type").is_none() && item.values().next().is_none();
    script.root().descendants().filter(|item| item.is_block()).filter(is_category).collect()
}

/// The date of the earliest bookmark.
pub(super) fn start(bookmarks: &[Document]) -> Option<Date> {
    let earliest = |file: &Document| {
        let script = file.script(&mut Findings::new());
        let bookmarks = script.root().descendants().filter(|item| item.is("bookmark"));
        bookmarks.filter_map(|bookmark| Date::parse(bookmark.get("date")?.text()?)).min()
    };
    bookmarks.iter().filter_map(earliest).min()
}

/// `{ r g b }`, `rgb { r g b }` or `hsv { h s v }`.
fn color(item: Item) -> Option<[u8; 3]> {
    let numbers: Vec<_> = item.values().filter_map(Item::number).collect();
    let &[a, b, c] = numbers.first_chunk()?;
    if !item.tag().is_some_and(|tag| tag.eq_ignore_ascii_case("hsv")) {
        return Some([a, b, c].map(|channel| channel as u8));
    }
    Some([5.0, 3.0, 1.0].map(|offset| {
        let sector = (offset + a * 6.0) % 6.0;
        (255.0 * c * (1.0 - b * sector.min(4.0 - sector).clamp(0.0, 1.0))).round() as u8
    }))
}
