//! Describes a map as the source of a world: its factions are countries, and its regions hold states.

use super::check::{self, Drawing, Options};
use super::derive::pictures::classify;
use super::layers::Layers;
use super::map::Map;
use super::mask::globe;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::ModFolders;
use crate::raster::{Color, Heights, Image, Labels, Sidecars, Size, Surface};
use crate::world::import::{Group, Nation, Parcel, Relief, SourceMap, Town, terrain_named};
use crate::world::{Cover, Frame};

/// The widths between which a world gets the width of the map's mask.
const WIDTHS: [u32; 2] = [1024, 4096];
/// A body of water is a lake if it is under this share of the map.
const LAKE_SHARE: f64 = 0.0003;
/// The metres for which white stands in `SRC/height.png`.
const HIGHEST_METRES: f32 = 8850.0;
/// The parcels of the sea, the lakes and the land outside every region. Region n comes after them.
const SEA: u32 = 1;
const LAKE: u32 = 2;
const NEUTRAL: u32 = 3;

/// The biomes of the map's terrain picture, if it still has one.
fn biomes(map: &Map, layers: &Layers) -> Result<Option<Labels>> {
    let Some(entry) = map.entry("TerrainTypeMap") else { return Ok(None) };
    let path = entry.text_of("Generate from").map_or(map.source_path("terrain.png"), str::to_owned);
    let Some(file) = layers.file(&path)? else { return Ok(None) };
    let mut types = Vec::new();
    for item in entry.all("Terrain") {
        let color = item.colour().map(Color::from);
        types.extend(item.text(0).map(str::to_owned).zip(color));
    }
    let biome = |label: u32| terrain_named(&types.get((label as usize).checked_sub(1)?)?.0)?.0;
    let labels = classify(&file.parse(Image::decode)?, &types, |_| true);
    Ok(Some(labels.map(|label| biome(label).map_or(0, |biome| biome as u32))))
}

/// The heights that a recipe has saved beside the map. Nobody knows how to read the game's.
fn relief(map: &Map, layers: &Layers, land: &Labels) -> Result<Option<Relief>> {
    let Some(file) = layers.file(&map.source_path("height.png"))? else { return Ok(None) };
    let samples =
        file.parse(|bytes| Heights::decode(bytes, &Default::default(), &Sidecars::default()))?;
    let white = if samples.range().1 > 255.0 { 65535.0 } else { 255.0 };
    // The picture has no depths, so the sea falls away from the coast.
    let offshore = land.resize(samples.size()).mask(|dry| dry != 0).distance(Surface::Cylinder);
    let slope = 120_000.0 / samples.size().width as f32;
    Ok(Some(Relief::Exact(Heights::from_fn(samples.size(), |x, y| {
        samples.get(x, y) * HIGHEST_METRES / white - (offshore.get(x, y) * slope).min(4000.0)
    }))))
}

/// The usual frame, reaching further towards a pole if a faction has land there.
fn frame_of(labels: &Labels, parcels: &[Parcel]) -> Frame {
    let (size, mut frame) = (labels.size(), Frame::new(labels.size()));
    for (y, ..) in labels.all_spans().filter(|span| parcels[span.3 as usize - 1].owner.is_some()) {
        let latitude = size.center(0, y).lon_lat().1;
        frame.north = frame.north.max((latitude + 2.0).ceil().min(90.0));
        frame.south = frame.south.min((latitude - 2.0).floor().max(-90.0));
    }
    let height = f64::from(size.height) * (frame.north - frame.south) / 180.0;
    Frame { size: Size { height: height.round() as u32, ..size }, ..frame }
}

pub(super) fn source_map(folders: &ModFolders) -> Result<SourceMap> {
    let layers = Layers::new(folders.top, &folders.bases, None);
    let options = Options { map: folders.file.map(str::to_owned), ..Options::default() };
    let report = check::check(&layers, &options)?;
    let (Some(Drawing { map, land: Some(land), territory }), Some(file)) =
        (report.drawing, report.maps.first())
    else {
        let message = "the mod has no map with a mask of its land that can be read";
        return Err(Diagnostic::error("PORT_SOURCE_UNFIT", message).remedy(
            "if it uses the masks of the game or of another mod, add that folder as a base",
        ));
    };
    let size = globe(land.width().next_power_of_two().clamp(WIDTHS[0], WIDTHS[1]))?;
    let dry = land.land(size);
    let (waters, bodies) = dry.mask(|dry| dry == 0).pieces(Surface::Cylinder);
    let covers = waters.map(|number| match bodies.get((number as usize).wrapping_sub(1)) {
        Some(body) if (body.pixels as f64) < LAKE_SHARE * size.pixels() as f64 => LAKE,
        Some(_) => SEA,
        None => NEUTRAL,
    });
    let mut parcels = [Cover::Sea, Cover::Lake, Cover::Land].map(Parcel::new).to_vec();
    let (mut labels, mut states, players) = (covers, Vec::new(), map.players());
    if let Some((territory, owners)) = &territory {
        for (name, slot) in territory.names.iter().zip(owners.of(&territory.names)) {
            let owner = slot.map(|slot| slot as usize).filter(|&slot| slot < players.len());
            parcels.push(Parcel { state: Some(states.len()), owner, ..Parcel::new(Cover::Land) });
            states.push(Group { name: Some(name.clone()), ..Group::default() });
        }
        // The regions' grid may miss the last pixels of a coast.
        let regions = territory.labels.resize(size).spread(3.0, Surface::Cylinder);
        labels = labels.combine(&regions, |cover, region| match territory.region_of(region) {
            Some(region) if cover == NEUTRAL => NEUTRAL + 1 + region as u32,
            _ => cover,
        })?;
    }
    let mut source = SourceMap::new(frame_of(&labels, &parcels), labels, parcels);
    for player in players {
        let color = player.colour().map(Color::from);
        let name = player.text(0).map(str::to_owned);
        source.countries.push(Nation { name, color, ..Nation::default() });
    }
    let ashore = source.labels.map(|label| if label < NEUTRAL { 0 } else { label });
    let ashore = ashore.spread(5.0, Surface::Cylinder);
    for city in map.cities() {
        let Some(parcel) = (ashore.at(city.point()) as usize).checked_sub(1) else { continue };
        let (at, people) = (Some(city.point()), city.population.clamp(1.0, 1e9));
        source.towns.push(Town { name: Some(city.name), parcel, at, people });
    }
    let (title, layers) = (layers.mod_name()?, check::load(&layers, file)?.1);
    let (biomes, relief) = (biomes(&map, &layers)?, relief(&map, &layers, &dry)?);
    Ok(SourceMap { title, is_on_globe: true, states, biomes, relief, ..source })
}
