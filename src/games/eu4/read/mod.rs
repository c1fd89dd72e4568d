//! Reads a mod's files into a [`Map`]. Damage becomes a finding; only an unreadable file is an
//! error.

mod refresh;
mod scripts;
pub(super) mod tables;

use std::collections::{BTreeMap, HashMap, HashSet};

pub(super) use scripts::Reader;

use super::data::{Climate, Definition, Group, Records, Settings};
use super::model::{Kind, Map, Part, Standing};
use super::{codes, stock};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Source, path};
use crate::games::paradox::check::top_down;
use crate::games::paradox::geometry::{Geometry, MAX_STRAY_COLORS};
use crate::games::paradox::localisation::Localisation;
use crate::games::paradox::{ById, Documents, Layers, Written};
use crate::order::IntoMap;
use crate::parallel;
use crate::raster::bmp::Bmp;

impl Map {
    pub fn load(layers: &Layers) -> Result<Self> {
        let (mut documents, mut findings) = (Documents::default(), Vec::new());
        let default_map = documents.read(layers, Part::DEFAULT_MAP)?;
        default_map.iter().try_for_each(|file| file.require_paths_inside())?;
        let settings = Reader::file(default_map.as_ref(), &mut findings, Reader::settings);
        let mut texts = BTreeMap::new();
        for (part, ..) in Part::ALL.into_iter().filter(|known| !known.0.is_bitmap()) {
            texts.extend(documents.read(layers, &part.path(&settings))?.map(|file| (part, file)));
        }
        let found = &mut findings;
        let text = |part| texts.get(&part);
        let provinces = ById::new(tables::definitions(text(Part::Definitions), found));
        let claims = claims(&provinces, &settings);

        let (bitmap, mut of_bitmap) = (Part::Provinces.path(&settings), Vec::new());
        let (painted, positions) = parallel::join(
            || scan(layers, &bitmap, &claims, &mut of_bitmap),
            || ById::new(Reader::file(text(Part::Positions), found, Reader::positions)),
        );
        let (geometry, colors) = painted?.unzip();
        found.extend(of_bitmap.into_iter().map(|finding| finding.in_file(layers.label(&bitmap))));

        let (mut lakes, mut trade_nodes) = (Vec::new(), Vec::new());
        for file in documents.read_folder(layers, stock::LAKES_FOLDER)? {
            lakes.extend(Reader::file(Some(file), found, Reader::lakes));
        }
        for file in documents.read_folder(layers, stock::TRADE_FOLDER)? {
            trade_nodes.extend(Reader::file(Some(file), found, Reader::trade_nodes));
        }
        let mut map = Self {
            title: layers.described("name").map(str::to_owned),
            files: texts.iter().map(|(&part, file)| (part, file.id)).into_map(),
            default_map: default_map.map(|file| file.id),
            standings: Vec::new(),
            colors: colors.unwrap_or(0),
            links: tables::links(text(Part::Adjacencies), found),
            areas: Reader::file(text(Part::Areas), found, Reader::province_lists),
            regions: Reader::file(text(Part::Regions), found, Reader::regions),
            superregions: Reader::file(text(Part::Superregions), found, Reader::superregions),
            continents: Reader::file(text(Part::Continents), found, Reader::province_lists),
            province_groups: Reader::file(
                text(Part::ProvinceGroups),
                found,
                Reader::province_lists,
            ),
            climate: Reader::file(text(Part::Climate), found, Reader::climate),
            terrain: Reader::file(text(Part::Terrain), found, Reader::terrain),
            ambient: Reader::file(text(Part::Ambient), found, Reader::ambient),
            winds: Reader::file(text(Part::Winds), found, Reader::winds),
            seasons: Reader::file(text(Part::Seasons), found, Reader::seasons),
            histories: histories(layers)?,
            names: Localisation::default(),
            documents,
            settings,
            provinces,
            geometry,
            positions,
            lakes,
            trade_nodes,
            findings,
        };
        map.standings = standings(&map);
        let keys = name_keys(&map);
        let wanted = |key: &str| province_of_key(key).is_some() || keys.contains(key);
        map.names = Localisation::load(layers, wanted, &mut map.documents, &mut map.findings)?;
        Ok(map)
    }
}

/// The keys of the groups, whose names the model has.
fn name_keys(map: &Map) -> HashSet<String> {
    let lists = map.areas.iter().chain(&map.continents).map(|group| &group.name);
    let upper = map.regions.iter().chain(&map.superregions).map(|group| &group.name);
    lists.chain(upper).cloned().collect()
}

/// The ID in `PROV12` or `PROV_ADJ12`.
pub(super) fn province_of_key(key: &str) -> Option<u32> {
    let rest = key.strip_prefix("PROV")?;
    rest.strip_prefix("_ADJ").unwrap_or(rest).parse().ok()
}

/// The ID with which the name of a province's history file begins.
pub(super) fn province_of_file(path: &str) -> Option<u32> {
    path::split(path).1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

fn histories(layers: &Layers) -> Result<BTreeMap<u32, Vec<String>>> {
    let mut histories = BTreeMap::<_, Vec<_>>::new();
    for entry in layers.list(stock::HISTORY_FOLDER)? {
        if let Some(id) = province_of_file(&entry.path).filter(|_| !entry.is_dir) {
            histories.entry(id).or_default().push(entry.path);
        }
    }
    Ok(histories)
}

/// The colour of each row. A reserved row does not get a colour that it shares with a row in use.
fn claims(provinces: &[Written<Definition>], settings: &Settings) -> Vec<Option<[u8; 3]>> {
    let reserved: HashSet<_> = settings.only_used_for_random.iter().map(|id| id.value).collect();
    let in_use: HashSet<_> =
        provinces.iter().filter(|row| !reserved.contains(&row.id)).map(|row| row.color).collect();
    let claims = provinces.iter().map(|row| {
        (!reserved.contains(&row.id) || !in_use.contains(&row.color)).then_some(row.color)
    });
    claims.collect()
}

/// The shapes of the provinces, and the number of colours.
fn scan(
    layers: &Layers,
    path: &str,
    claims: &[Option<[u8; 3]>],
    findings: &mut Vec<Diagnostic>,
) -> Result<Option<(Geometry, usize)>> {
    let Some(bytes) = layers.read(path)? else { return Ok(None) };
    let parsed =
        Bmp::parse(bytes).map_err(|error| findings.push(codes::BITMAP_UNREADABLE.adopt(error)));
    let Ok(bitmap) = parsed else { return Ok(None) };
    findings.extend(top_down(&bitmap));
    let bits = bitmap.header().bits;
    if bits != 24 {
        findings
            .push(codes::BITMAP_DEPTH.say(format!("the bitmap has {bits} bits a pixel, not 24")));
    }
    if bits < 24 {
        return Ok(None);
    }
    let geometry = Geometry::scan_claims(&bitmap, claims);
    let colors = if geometry.strays.len() > MAX_STRAY_COLORS {
        let rows =
            (0..bitmap.size().height).flat_map(|y| bitmap.row(y).chunks(usize::from(bits / 8)));
        let mut seen = vec![false; 1 << 24];
        rows.for_each(|pixel| {
            seen[u32::from_le_bytes([pixel[0], pixel[1], pixel[2], 0]) as usize] = true
        });
        seen.into_iter().filter(|&seen| seen).count()
    } else {
        geometry.color_count()
    };
    Ok(Some((geometry, colors)))
}

/// For each member, the position of the first group that lists it.
pub(super) fn first_listing<T: Default + Eq + std::hash::Hash>(
    groups: &Records<Group<T>>,
) -> HashMap<&T, usize> {
    let real = groups.iter().enumerate().filter(|group| group.1.name != stock::ISLAND_CHECK);
    real.rev()
        .flat_map(|(at, group)| group.members.iter().map(move |member| (&member.value, at)))
        .collect()
}

fn standings(map: &Map) -> Vec<Standing> {
    let kinds: HashMap<_, _> =
        (map.climate.zone(Climate::IMPASSABLE).map(|id| (id.value, Kind::Wasteland)))
            .chain(map.settings.sea_starts.iter().map(|id| (id.value, Kind::Sea)))
            .chain(map.settings.lakes.iter().map(|id| (id.value, Kind::Lake)))
            .collect();
    let reserved: HashSet<_> =
        map.settings.only_used_for_random.iter().map(|id| id.value).collect();
    let (areas, continents) = (first_listing(&map.areas), first_listing(&map.continents));
    let (regions, superregions) = (first_listing(&map.regions), first_listing(&map.superregions));
    let standing = |id: u32| {
        let area = areas.get(&id).copied();
        let region = area.and_then(|area| regions.get(&map.areas[area].name).copied());
        Standing {
            kind: kinds.get(&id).copied().unwrap_or_default(),
            is_reserved: reserved.contains(&id),
            area,
            region,
            superregion: region
                .and_then(|region| superregions.get(&map.regions[region].name).copied()),
            continent: continents.get(&id).copied(),
        }
    };
    map.provinces.iter().map(|province| standing(province.id)).collect()
}
