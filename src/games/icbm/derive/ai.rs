//! Chooses positions for the computer's units. The layout of the game's AI cache is unknown, so
//! these points are only for previews, checks and other recipes. They follow `AIConfig.txt`, but
//! are scored by our method, not the game's.

use std::cmp::Reverse;
use std::f64::consts::PI;

use serde::{Deserialize, Serialize};

use super::census::{Band, CLUSTER_PLACES, CityTree, Cluster};
use super::land::LandPaths;
use crate::diagnostic::Result;
use crate::games::icbm::binary::{LandingPair, LandingPairs};
use crate::games::icbm::borders::Territory;
use crate::games::icbm::mask::Outlines;
use crate::games::icbm::sphere::{KM_PER_RADIAN, Vector, wrapped};
use crate::games::icbm::syntax::Document;
use crate::games::icbm::text::ai_config::AiConfig;
use crate::games::icbm::text::cities::City;
use crate::games::icbm::text::regions::{MAX_FACTIONS, Owners};
use crate::geo::Point;
use crate::parallel;

/// How many points are spread evenly over the globe to find candidates on land and at sea.
const LAND_SAMPLES: u32 = 40_000;
const SEA_SAMPLES: u32 = 8_000;
/// Every nth landing pair and border cell is a candidate.
const COAST_STRIDE: usize = 4;
/// Points are first chosen this many kilometres apart. The spacing then shrinks until there are
/// enough.
const WIDEST_SPACING_KM: f64 = 1000.0;
const DEFAULT_SPACING_KM: f64 = 100.0;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Zone {
    Land,
    Shore,
    /// Land next to another faction's land.
    Border,
    Sea,
    /// Land or sea.
    Sky,
}

impl Zone {
    const ALL: [Self; 5] = [Self::Land, Self::Shore, Self::Border, Self::Sea, Self::Sky];

    fn has(self, candidate: &Candidate) -> bool {
        match self {
            Self::Sky => candidate.zone == Self::Land || candidate.region.is_none(),
            Self::Sea => candidate.zone == Self::Sea && candidate.region.is_none(),
            _ => candidate.zone == self,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Whose {
    Domestic,
    Foreign,
}

/// A point type: its name, its zone, whose ground it stands on, whose population scores it, and its
/// default distance band in kilometres.
type PointType = (&'static str, Zone, Whose, Whose, [f64; 2]);

const POINT_TYPES: [PointType; 19] = {
    use Whose::{Domestic, Foreign};
    [
        ("MissileSilo", Zone::Land, Domestic, Foreign, [2000.0, 10_000.0]),
        ("CityDefence", Zone::Land, Domestic, Domestic, [0.0, 500.0]),
        ("Radar", Zone::Land, Domestic, Foreign, [0.0, 2500.0]),
        ("OverHorizonRadar", Zone::Land, Domestic, Foreign, [1000.0, 6000.0]),
        ("Airbase", Zone::Land, Domestic, Foreign, [300.0, 3500.0]),
        ("SubmarineAttack", Zone::Sea, Domestic, Foreign, [500.0, 3000.0]),
        ("SubmarineHide", Zone::Sea, Domestic, Foreign, [4000.0, 9000.0]),
        ("CarrierAttack", Zone::Sea, Domestic, Foreign, [200.0, 1500.0]),
        ("MobileMissile", Zone::Land, Domestic, Foreign, [500.0, 4000.0]),
        ("ObjectDefence", Zone::Land, Domestic, Domestic, [0.0, 1000.0]),
        ("NavalBase", Zone::Shore, Domestic, Domestic, [0.0, 1000.0]),
        ("Orbit", Zone::Sky, Foreign, Foreign, [0.0, 1500.0]),
        ("Shore", Zone::Shore, Domestic, Domestic, [0.0, 400.0]),
        ("CityControl", Zone::Land, Domestic, Domestic, [0.0, 120.0]),
        ("BorderDefence", Zone::Border, Domestic, Domestic, [0.0, 800.0]),
        ("MarinesLanding", Zone::Shore, Foreign, Foreign, [0.0, 400.0]),
        ("AirborneTroopsLanding", Zone::Land, Foreign, Foreign, [50.0, 400.0]),
        ("TroopsTraining", Zone::Land, Domestic, Domestic, [0.0, 600.0]),
        ("Industry", Zone::Land, Domestic, Domestic, [0.0, 300.0]),
    ]
};

/// The point types that every region has regardless of owner, each with the setting for their
/// number.
const REGION_POINTS: [(&str, Zone, &str); 3] = [
    ("RegionLand", Zone::Land, "MIN_AI_LAND_POINTS"),
    ("RegionShore", Zone::Shore, "MIN_AI_SHORE_POINTS"),
    ("RegionSea", Zone::Sea, "MIN_AI_SEA_POINTS"),
];

pub(crate) struct Inputs<'a> {
    pub land: &'a LandPaths,
    pub ships: &'a Outlines,
    pub landings: &'a LandingPairs,
    pub owners: &'a Owners,
    /// An `AIConfig.txt`.
    pub config: Document,
}

/// The candidate positions for units. They are slow to find, and do not depend on the cities.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct AiSites {
    /// The regions' land.
    pub land: Territory,
    /// Each region's owner.
    slots: Vec<Option<u32>>,
    config: Document,
    /// The candidates, inland ones first.
    candidates: Vec<Candidate>,
}

#[derive(Clone, Debug)]
pub(crate) struct AiPoint {
    pub kind: &'static str,
    /// The slot of the faction that uses the point.
    pub slot: Option<u32>,
    pub region: Option<usize>,
    pub point: Point,
    /// The population within the distance bands of the point's type.
    pub value: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Candidate {
    place: Vector,
    zone: Zone,
    /// The candidate's region or, at sea, the region of the nearby shore.
    region: Option<usize>,
}

/// Spreads points evenly over the globe, using a Fibonacci lattice.
fn even_spread(count: u32) -> impl Iterator<Item = Point> {
    let golden = (5.0f64.sqrt() - 1.0) / 2.0;
    (0..count).map(move |n| {
        wrapped(Point::new(
            f64::from(n) * golden,
            libm::acos(1.0 - (2.0 * f64::from(n) + 1.0) / f64::from(count)) / PI,
        ))
    })
}

impl Candidate {
    fn inland(land: &Territory, point: Point) -> Option<Self> {
        let region = Some(land.region_at(point)?);
        Some(Self { place: Vector::at(point), zone: Zone::Land, region })
    }
}

impl AiSites {
    pub fn new(inputs: Inputs) -> Result<Self> {
        let land = inputs.land.0.clone();
        let slots = inputs.owners.of(&land.names);
        let candidates = candidates(&inputs, AiConfig(inputs.config.sound_root()?), &slots);
        Ok(Self { land, slots, config: inputs.config, candidates })
    }
}

fn candidates(inputs: &Inputs, config: AiConfig, slots: &[Option<u32>]) -> Vec<Candidate> {
    let LandPaths(land) = inputs.land;
    let at = |point: Point, zone, region| Candidate { place: Vector::at(point), zone, region };
    let inland = |&point: &Point| Candidate::inland(land, point);
    let mut all: Vec<_> = parallel::map(&Vec::from_iter(even_spread(LAND_SAMPLES)), inland)
        .into_iter()
        .flatten()
        .collect();

    // Ships stay in the ocean: the sea that the configuration names, or else the one with the most
    // coast.
    let named = config.number("WATER_SEGMENT").filter(|&body| body >= 0.0);
    let ocean = named.map(|body| body as u32).or_else(|| inputs.landings.ocean());
    let pairs: Vec<_> = inputs.landings.pairs().collect();
    let shore = |pair: &&LandingPair| {
        rstar::primitives::GeomWithData::new(Vector::at(pair.sea.point()).0, pair.sea.body)
    };
    let ((coast, frontiers), shores) = parallel::join(
        || (inputs.ships.coast(), inputs.land.frontiers()),
        || rstar::RTree::bulk_load(pairs.iter().map(shore).collect()),
    );
    let in_ocean = |place: Vector| {
        !coast.is_land(place)
            && shores.nearest_neighbor(place.0).is_none_or(|shore| Some(shore.data) == ocean)
    };
    let sea = |&point: &Point| Some(at(point, Zone::Sea, None)).filter(|sea| in_ocean(sea.place));
    all.extend(parallel::map(&Vec::from_iter(even_spread(SEA_SAMPLES)), sea).into_iter().flatten());
    let mut seen = vec![0; land.names.len()];
    for pair in pairs.iter().filter(|pair| Some(pair.sea.body) == ocean) {
        let Some(region) = land.region_at(pair.land.point()) else { continue };
        if seen[region] % COAST_STRIDE == 0 {
            all.extend([
                at(pair.land.point(), Zone::Shore, Some(region)),
                at(pair.sea.point(), Zone::Sea, Some(region)),
            ]);
        }
        seen[region] += 1;
    }
    for ((region, _), cells) in frontiers.into_iter().filter(|&((a, b), _)| slots[a] != slots[b]) {
        all.extend(
            cells
                .into_iter()
                .step_by(COAST_STRIDE)
                .map(|cell| at(cell, Zone::Border, Some(region))),
        );
    }
    all
}

/// Up to `limit` of the candidates, the best first, spread out and no closer than `spacing_km`. Each
/// has a score and its number in `candidates`. Of two with equal scores, the earlier is chosen.
fn choose(
    mut valued: Vec<(f64, usize)>,
    candidates: &[Candidate],
    limit: usize,
    spacing_km: f64,
) -> Vec<(f64, Candidate)> {
    // Low-scoring candidates are considered only at the last, smallest spacing, and only if needed.
    let floor = valued.iter().fold(0.0, |best: f64, (value, _)| best.max(*value)) / 4.0;
    let mut high = valued.clone();
    high.retain(|(value, _)| *value >= floor);
    let rank = |valued: &mut Vec<(f64, usize)>| {
        // The bits of numbers that are not negative sort as the numbers do.
        valued.sort_unstable_by_key(|&(value, number)| (Reverse(value.to_bits()), number));
    };
    let mut chosen: Vec<(f64, Candidate)> = Vec::new();
    let mut is_filled_by = |ranked: &[(f64, usize)], km: f64| {
        let nearest = libm::cos(km / KM_PER_RADIAN);
        for &(value, number) in ranked {
            if chosen.len() >= limit {
                break;
            }
            let candidate = candidates[number];
            if chosen.iter().rev().all(|(_, other)| other.place.dot(candidate.place) <= nearest) {
                chosen.push((value, candidate));
            }
        }
        chosen.len() >= limit
    };
    // A spacing of at least a kilometre keeps a candidate from being chosen twice.
    let least = spacing_km.max(1.0);
    let mut spacings = std::iter::successors(Some(WIDEST_SPACING_KM.max(least)), |&km| {
        (km > least).then_some((km / 2.0).max(least))
    });
    rank(&mut high);
    if !spacings.any(|km| is_filled_by(&high, km)) {
        valued.retain(|(value, _)| (0.0..floor).contains(value));
        rank(&mut valued);
        is_filled_by(&valued, least);
    }
    chosen
}

pub(crate) fn ai_points(sites: &AiSites, listed: &[City], factions: &[String]) -> Vec<AiPoint> {
    let (AiSites { land, slots, .. }, config) = (sites, AiConfig(sites.config.root()));
    let slot_of = |region: Option<usize>| slots[region?].filter(|&slot| slot < MAX_FACTIONS);
    let in_cities = listed.iter().filter_map(|city| Candidate::inland(land, city.point()));
    // The order matters, because it breaks ties.
    let (inland, others) =
        sites.candidates.split_at(sites.candidates.partition_point(|at| at.zone == Zone::Land));
    let candidates: Vec<_> =
        inland.iter().copied().chain(in_cities).chain(others.iter().copied()).collect();
    let spacing = config.number("MIN_POSITIONING_DISTANCE").unwrap_or(DEFAULT_SPACING_KM);
    let mut cities = vec![Vec::new(); MAX_FACTIONS as usize];
    for city in listed {
        if let Some(slot) = slot_of(land.region_near(city.point())) {
            cities[slot as usize].push((Vector::at(city.point()), city.population));
        }
    }
    let city_trees: Vec<_> =
        cities.iter_mut().map(|of_faction| CityTree::new(of_faction)).collect();
    let owners: Vec<_> = candidates.iter().map(|candidate| slot_of(candidate.region)).collect();
    let clusters = parallel::map(&Zone::ALL, |zone| {
        let (mut places, mut clusters) = (Vec::new(), Vec::new());
        for (number, candidate) in candidates.iter().enumerate() {
            places.extend(zone.has(candidate).then_some((candidate.place, number)));
        }
        Cluster::gather(&mut places, &mut clusters);
        clusters
    });

    let of_type = |&(kind, zone, ground, people, usual): &PointType| {
        let reach = match kind {
            "CityDefence" | "ObjectDefence" => config.number("MISSILE_DEFENCE_DIST"),
            "Orbit" => config.number("SATELLITE_RANGE"),
            _ => None,
        };
        let mut bands = config.bands(kind);
        if bands.is_empty() {
            bands.push(reach.map_or(usual, |km| [0.0, km]));
        }
        let bands: Vec<_> =
            bands.iter().map(|band| Band::new(band.map(|km| km / KM_PER_RADIAN))).collect();
        // If only the owner can use a point and only its population counts, skip the other factions.
        let is_private = [ground, people] == [Whose::Domestic; 2] && zone != Zone::Sea;
        let is_allowed = |slot: u32, number: usize| {
            matches!(zone, Zone::Sea | Zone::Sky)
                || owners[number]
                    .is_some_and(|owner| (owner == slot) == (ground == Whose::Domestic))
        };
        let mut by_slot: Vec<Vec<(f64, usize)>> =
            vec![Vec::new(); factions.len().min(MAX_FACTIONS as usize)];
        for cluster in &clusters[zone as usize] {
            let mut sums = [[0.0_f64; CLUSTER_PLACES]; MAX_FACTIONS as usize];
            for (slot, (tree, of_slot)) in (0..MAX_FACTIONS).zip(city_trees.iter().zip(&mut sums)) {
                if !is_private || cluster.members.iter().any(|&number| owners[number] == Some(slot))
                {
                    bands.iter().for_each(|band| tree.count(cluster, band, of_slot));
                }
            }
            for (nth, &number) in cluster.members.iter().enumerate() {
                let total: f64 = sums.iter().map(|of_slot| of_slot[nth]).sum();
                for (slot, valued) in (0..MAX_FACTIONS).zip(&mut by_slot) {
                    if is_allowed(slot, number) {
                        let domestic = sums[slot as usize][nth];
                        let value =
                            if people == Whose::Domestic { domestic } else { total - domestic };
                        valued.push((value, number));
                    }
                }
            }
        }
        let mut points = Vec::new();
        for ((slot, faction), valued) in (0..MAX_FACTIONS).zip(factions).zip(by_slot) {
            let chosen = choose(valued, &candidates, config.limit(kind, faction), spacing);
            points.extend(chosen.into_iter().map(|(value, at)| AiPoint {
                kind,
                slot: Some(slot),
                region: at.region,
                point: at.place.point(),
                value,
            }));
        }
        points
    };
    let mut points: Vec<_> = parallel::map(&POINT_TYPES, of_type).into_iter().flatten().collect();

    for (kind, zone, setting) in REGION_POINTS {
        let least = config.number(setting).unwrap_or(1.0) as usize;
        let mut by_region = vec![Vec::new(); land.names.len()];
        for (number, candidate) in candidates.iter().enumerate().filter(|(_, at)| at.zone == zone) {
            candidate.region.inspect(|&region| by_region[region].push((0.0, number)));
        }
        for (region, in_region) in (0..).map(Some).zip(by_region) {
            let chosen = choose(in_region, &candidates, least, spacing);
            points.extend(chosen.into_iter().map(|(value, at)| AiPoint {
                kind,
                slot: slot_of(region),
                region,
                point: at.place.point(),
                value,
            }));
        }
    }
    points
}
