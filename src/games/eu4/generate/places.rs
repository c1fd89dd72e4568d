//! Where things stand: the seven positions of each province, adjacencies, and ambient objects.

use std::collections::HashSet;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::{ModDraft, Provinces};
use crate::diagnostic::Result;
use crate::files::Encoding;
use crate::games::eu4::data::{Ambient, Link, Object, Position, SLOTS, Slot};
use crate::games::eu4::read::{Reader, tables};
use crate::games::eu4::{Kind, Part, codes, write};
use crate::games::paradox::codes::ADJACENCY_TERMINATOR_MISSING;
use crate::games::paradox::edit::Interior;
use crate::games::paradox::straits::crossings;
use crate::parallel;
use crate::raster::noise::scatter;
use crate::world::places::Straits;

/// The width of each piece of the game's frame, and the height at which it stands.
pub(crate) const FRAME_PIECE: usize = 512;
const FRAME_HEIGHT: f64 = 18.0;

/// An angle from minus to plus pi, with three decimals.
fn tidy(angle: f64) -> f64 {
    (((angle + PI).rem_euclid(TAU) - PI) * 1000.0).round() / 1000.0 + 0.0
}

/// In the game's map, a port with no rotation faces south, and rotation is clockwise.
pub(super) fn port_rotation((east, south): (f64, f64)) -> f64 {
    tidy(libm::atan2(south, east) - FRAC_PI_2)
}

/// Good places for the models of one province.
pub(crate) fn position(provinces: &Provinces, at: usize) -> Position {
    let (province, interior) = (provinces.list[at], Interior::of(&provinces.geometry, at));
    let (center, room) =
        (interior.center(), (provinces.geometry.shapes[at].pixels.isqrt() / 5).clamp(2, 8) as i32);
    let beside = |east: i32, south: i32| {
        interior.nearest((
            center.0.saturating_add_signed(east * room),
            center.1.saturating_add_signed(south * room),
        ))
    };
    let coasts = interior
        .shores
        .iter()
        .filter(|shore| !province.kind.is_water() && provinces.list[shore.0].kind == Kind::Sea);
    let shore = coasts.map(|shore| shore.1).max_by_key(|shore| shore.length);
    let port = shore.map_or(center, |shore| shore.inside);
    let places = [
        (Slot::City, beside(-1, 1)),
        (Slot::Unit, center),
        (Slot::Text, center),
        (Slot::Port, port),
        (Slot::Trade, beside(0, -1)),
        (Slot::Battle, beside(1, 0)),
        (Slot::Wind, beside(-1, -1)),
    ];
    let mut points = [[0.0; 2]; SLOTS];
    places.into_iter().for_each(|(slot, pixel)| points[slot as usize] = provinces.spot(pixel));
    let (mut rotations, mut heights) = ([0.0; SLOTS], [0.0; SLOTS]);
    rotations[Slot::Port as usize] = shore.map_or(0.0, |shore| port_rotation(shore.direction));
    if province.kind == Kind::Land {
        rotations[Slot::City as usize] = tidy(f64::from(scatter(province.id, 0, 0)) * PI);
    }
    // With no rotation, the game fits the name to the province. The height value sets the text's
    // size.
    heights[Slot::Text as usize] = 1.0;
    Position { id: province.id, points, rotations, heights }
}

/// The provinces that have a position.
pub(crate) fn placed(draft: &ModDraft) -> Result<HashSet<u32>> {
    Ok(draft.read(Part::Positions, Reader::positions)?.iter().map(|old| old.id).collect())
}

/// Adds the `position` of each province that has none, by its index.
pub(crate) fn positions(
    draft: &mut ModDraft,
    provinces: &Provinces,
    position: &(dyn Fn(usize) -> Position + Sync),
) -> Result<()> {
    let placed = placed(draft)?;
    let missing = Vec::from_iter(
        (0..provinces.list.len()).filter(|&at| !placed.contains(&provinces.list[at].id)),
    );
    let text = parallel::map(&missing, |&at| write::position(&position(at)))
        .into_iter()
        .collect::<Result<String>>()?;
    draft.append(&draft.path(Part::Positions), &text)
}

fn strait(provinces: &Provinces, [from, to, through]: [u32; 3], shores: [(u32, u32); 2]) -> Link {
    let [start, stop] = shores.map(|pixel| Some(provinces.spot(pixel).map(f64::floor)));
    let (kind, comment) = ("sea".into(), "Strait".into());
    Link { from, to, kind, through: Some(through), start, stop, comment }
}

/// Adds rows to `adjacencies.csv`, and creates the file if it is missing.
pub(crate) fn add_links(draft: &mut ModDraft, links: &[Link]) -> Result<()> {
    let path = draft.path(Part::Adjacencies);
    draft.create_text(&path, |_| Ok(write::LINKS_HEADER.into()))?;
    let Some(mut file) = draft.files.document(&path)? else { return Ok(()) };
    // Plain ASCII is detected as UTF-8, but the game reads this table as Windows-1252.
    if file.text.content.is_ascii() && file.text.encoding == Encoding::Utf8 && !file.text.bom {
        std::sync::Arc::make_mut(&mut file.text).encoding = Encoding::Windows1252;
    }
    let mut findings = Vec::new();
    tables::links(Some(&file), &mut findings);
    draft.files.splice(&file, |splices| {
        for link in links {
            let row: Vec<_> = write::link(link)?.trim_end().split(';').map(String::from).collect();
            splices.add_adjacency(&file, &row)?;
        }
        if findings.iter().any(|found| found.code == ADJACENCY_TERMINATOR_MISSING.code) {
            splices.append_line(write::LINKS_END.trim_end());
        }
        Ok(())
    })
}

/// Adds the `given` adjacencies and the `chosen` straits that the mod lacks. A table with no rows,
/// not even one that the game cannot read, also gets straits of up to `longest` pixels.
pub(crate) fn adjacencies(
    draft: &mut ModDraft,
    provinces: &Provinces,
    longest: u32,
    given: &[Link],
    chosen: &Straits,
) -> Result<()> {
    let mut findings = Vec::new();
    let old = tables::links(draft.document(Part::Adjacencies)?.as_ref(), &mut findings);
    let mut links = given.to_vec();
    for way in &chosen.added {
        links.push(strait(provinces, [way.from, way.to, way.through], [way.start, way.stop]));
    }
    if old.is_empty()
        && findings.iter().all(|found| found.code == ADJACENCY_TERMINATOR_MISSING.code)
    {
        links.extend(straits(provinces, longest, given.is_empty(), chosen)?);
    }
    let ends = |link: &Link| (link.from.min(link.to), link.from.max(link.to));
    let mut joined: HashSet<_> = old.iter().map(|link| ends(link)).collect();
    links.retain(|link| joined.insert(ends(link)));
    if links.is_empty() { Ok(()) } else { add_links(draft, &links) }
}

/// Finds the straits of up to `longest` pixels. If `needs_one` is set and there are none, it takes
/// the shortest crossing, or else joins two neighbours.
fn straits(
    provinces: &Provinces,
    longest: u32,
    needs_one: bool,
    chosen: &Straits,
) -> Result<Vec<Link>> {
    let is = |kind| move |at: usize| provinces.list[at].kind == kind;
    let all = crossings(&provinces.geometry, is(Kind::Land), is(Kind::Sea));
    let shortest = all.iter().map(|way| way.square).min().filter(|_| needs_one);
    let limit = shortest.unwrap_or(0).max(u64::from(longest).pow(2));
    let mut links = Vec::new();
    for way in all.iter().filter(|way| way.square <= limit) {
        let ids @ [from, to, _] = [way.from, way.to, way.through].map(|at| provinces.list[at].id);
        if chosen.allows(from, to) {
            links.push(strait(provinces, ids, [way.start, way.stop]));
        }
    }
    if links.is_empty() && needs_one && chosen.added.is_empty() {
        let mut pairs = provinces
            .of_kind(Kind::Land)
            .flat_map(|at| provinces.neighbors(at).iter().map(move |&other| [at, other]));
        let pair = pairs.find(|pair| provinces.list[pair[1]].kind == Kind::Land);
        let [from, to] = pair
            .ok_or_else(|| {
                codes::ADJACENCIES_EMPTY
                    .say("no two land provinces can be joined")
                    .remedy("paint at least two land provinces")
            })?
            .map(|at| provinces.list[at].id);
        links.push(Link { from, to, comment: "The game needs one row".into(), ..Link::default() });
    }
    Ok(links)
}

/// Adds the `given` objects whose names `ambient_object.txt` lacks. A new file also gets the game's
/// frame along the top and the bottom of the map.
pub(crate) fn ambient_objects(
    draft: &mut ModDraft,
    provinces: &Provinces,
    mut given: Vec<Ambient>,
) -> Result<()> {
    frame(draft, provinces)?;
    let old = draft.read(Part::Ambient, Reader::ambient)?;
    let names: HashSet<_> = old.iter().flat_map(|old| &old.objects).map(|old| &old.name).collect();
    given.iter_mut().for_each(|model| model.objects.retain(|object| !names.contains(&object.name)));
    let new = given.iter().filter(|model| !model.objects.is_empty());
    let text = new.map(write::ambient).collect::<Result<String>>()?;
    if text.is_empty() { Ok(()) } else { draft.append(&draft.path(Part::Ambient), &text) }
}

fn frame(draft: &mut ModDraft, provinces: &Provinces) -> Result<()> {
    let size = provinces.size();
    let edge = |(model, y): (&str, f64)| {
        let piece = |x: u32| {
            Object {
                name: model.into(),
                position: [x.into(), FRAME_HEIGHT, y],
                ..Object::default()
            }
            .into()
        };
        let properties = [("use_animation", "no"), ("always_visible", "yes")]
            .map(|(key, value)| (key.into(), value.into()))
            .into();
        write::ambient(&Ambient {
            model: model.into(),
            properties,
            objects: (0..size.width).step_by(FRAME_PIECE).map(piece).collect(),
        })
    };
    let edges = [("frame_top_left_entity", size.height.into()), ("frame_bottom_left_entity", 1.0)];
    draft.create(&draft.path(Part::Ambient), |_| {
        write::bytes(edges.into_iter().map(edge).collect::<Result<_>>()?)
    })
}
