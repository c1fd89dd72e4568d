//! The names, tags, colours and languages of countries.

use std::collections::BTreeSet;

use super::language::{LANGUAGES, Language};
use crate::raster::Color;
use crate::world::field::Random;
use crate::world::politics::graph::{Graph, NOBODY};
use crate::world::{CountryPlan, Identity, Politics};

/// Words that the games' scripts or Windows reserve.
const RESERVED_TAGS: &str = "ADD ADM AND ART AUX CAV CON DIP HAS HRE INF LOG MIL NAT NOT NUL NUM \
    OOB PIR PRN REB RED RGB TAG YES";
/// Modding guides warn of these, but published mods use them. So they are allowed, and never made up.
const DOUBTFUL_TAGS: [&str; 3] = ["CAR", "SUM", "VAN"];
/// The tags and aliases that the games have for their own countries.
const TAKEN_TAGS: &str = include_str!("taken_tags.txt");

/// Whether a tag is well formed, and one that every game allows.
pub(crate) fn is_free_tag(tag: &str) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_uppercase() || byte.is_ascii_digit();
    matches!(tag.as_bytes(), [b'A'..=b'Z', second, third] if is_plain(second) && is_plain(third))
        // A game gives such tags to the countries that it makes during a campaign.
        && !matches!(tag.as_bytes(), [b'C'..=b'F' | b'K' | b'O' | b'T', b'0'..=b'9', b'0'..=b'9'])
        && !RESERVED_TAGS.split(' ').any(|reserved| reserved == tag)
}

const PALETTE: [u32; 20] = [
    0xC85048, 0x7480D0, 0xE0B848, 0x58A060, 0x9464B4, 0xE08840, 0x50B0A0, 0xD880A8, 0x98B048,
    0x906048, 0xB8C8E8, 0xA03860, 0x387868, 0xE8D098, 0x6058A0, 0xE8A088, 0x88C8A0, 0x989088,
    0xB08830, 0xC0A0D8,
];

/// The index in [`LANGUAGES`] of each language in use, and the index among those of each country's.
/// Neighbours tend to share one.
pub(super) fn cultures(graph: &Graph, politics: &Politics, seed: u32) -> (Vec<usize>, Vec<usize>) {
    let mut random = Random::new(seed, 20);
    let mut languages: Vec<_> = (0..LANGUAGES.len()).collect();
    (1..languages.len()).for_each(|at| languages.swap(at, random.below(at + 1)));
    languages.truncate(politics.countries.len().max(1));
    if politics.countries.is_empty() {
        return (languages, Vec::new());
    }
    let seat = |state: usize| politics.seat(state) as usize - 1;
    let seats: Vec<_> = politics.countries.iter().map(|country| seat(country.capital)).collect();
    let hearths = graph.spread(&seats, &vec![1.0; languages.len()], &mut random);
    let spoken = graph
        .claim(hearths.into_iter().zip(0..).map(|(node, culture)| (node, culture, 0)), |_, _| true);
    (languages, seats.into_iter().map(|seat| spoken[seat]).collect())
}

/// What was asked for, with the rest made up. `owners` has each province's country.
pub(super) fn identities(
    graph: &Graph,
    politics: &Politics,
    owners: &[usize],
    (languages, cultures): (&[&Language], &[usize]),
    given: &[CountryPlan],
    seed: u32,
) -> Vec<Identity> {
    let mut neighbors = vec![BTreeSet::new(); politics.countries.len()];
    for (node, &owner) in owners.iter().enumerate().filter(|(_, owner)| **owner != NOBODY) {
        let others = graph.neighbors[node].iter().map(|&other| owners[other]);
        neighbors[owner].extend(others.filter(|&other| other != NOBODY));
    }
    let blank = CountryPlan::default();
    let plans: Vec<_> = politics
        .countries
        .iter()
        .map(|country| given.get(country.given).unwrap_or(&blank))
        .collect();
    let mut names = super::Register::default();
    let mut tags: BTreeSet<_> = RESERVED_TAGS.split(' ').map(str::to_owned).collect();
    tags.extend(DOUBTFUL_TAGS.map(str::to_owned));
    tags.extend(TAKEN_TAGS.split_whitespace().map(str::to_owned));
    tags.extend(given.iter().filter_map(|plan| plan.tag.clone()));
    let stated: Vec<_> =
        plans.iter().map(|plan| plan.name.as_deref().map(|name| names.given(name))).collect();
    let mut colors: Vec<_> = plans.iter().map(|plan| plan.color).collect();
    let mut identities = Vec::new();
    for (country, (plan, stated)) in plans.into_iter().zip(stated).enumerate() {
        let (mut random, mut adjective) = (Random::new(seed, 1000 + country as u32), String::new());
        let beside: Vec<_> = neighbors[country].iter().filter_map(|&other| colors[other]).collect();
        let color = plan.color.unwrap_or_else(|| color(&beside, &colors, &mut random.clone()));
        colors[country] = Some(color);
        let name = stated.unwrap_or_else(|| {
            names.made_up(|tries| {
                let name;
                (name, adjective) = languages[cultures[country]].country(tries, &mut random);
                name
            })
        });
        identities.push(Identity {
            tag: plan.tag.clone().unwrap_or_else(|| tag(&name, &mut tags)),
            adjective: plan.adjective.clone().unwrap_or(if adjective.is_empty() {
                adjective_of(&name)
            } else {
                adjective
            }),
            name,
            color,
            culture: cultures[country],
            ruler: country,
        });
    }
    identities
}

/// A colour unlike those `beside` it, and if possible unlike `all`.
fn color(beside: &[Color], all: &[Option<Color>], random: &mut Random) -> Color {
    let shades = PALETTE.map(|code| {
        let [_, red, green, blue] =
            code.to_be_bytes().map(|part| (f32::from(part) + random.between(-12.0, 12.0)) as u8);
        (Color::rgb(red, green, blue), random.below(12))
    });
    let gap = |shade: Color, others: &mut dyn Iterator<Item = &Color>, enough: u8| {
        usize::from(
            others.map(|&other| shade.difference(other)).min().unwrap_or(enough).min(enough),
        )
    };
    let merit = |&(shade, luck): &(Color, usize)| {
        2 * gap(shade, &mut beside.iter(), 80) + gap(shade, &mut all.iter().flatten(), 60) + luck
    };
    shades.into_iter().max_by_key(merit).map_or(Color::WHITE, |shade| shade.0)
}

/// Chooses three letters of the name that are not `taken`, or else any three.
fn tag(name: &str, taken: &mut BTreeSet<String>) -> String {
    let letters: Vec<_> = name
        .chars()
        .filter(char::is_ascii_alphabetic)
        .map(|letter| letter.to_ascii_uppercase())
        .collect();
    let pairs = (1..letters.len())
        .flat_map(|second| (second + 1..letters.len()).map(move |third| (second, third)));
    let from_name = pairs
        .map(|(second, third)| String::from_iter([letters[0], letters[second], letters[third]]));
    let spare = ('A'..='Z').rev().flat_map(|a| {
        ('A'..='Z').flat_map(move |b| ('A'..='Z').map(move |c| String::from_iter([a, b, c])))
    });
    from_name.chain(spare).find(|tag| taken.insert(tag.clone())).unwrap_or_default()
}

pub(in crate::world) fn adjective_of(name: &str) -> String {
    match name.chars().last() {
        _ if name.contains(' ') || !name.is_ascii() => name.into(),
        Some('a') => format!("{name}n"),
        Some('e' | 'o' | 'i' | 'u') => format!("{name}an"),
        Some('y') => format!("{}ian", &name[..name.len() - 1]),
        _ => format!("{name}ian"),
    }
}
