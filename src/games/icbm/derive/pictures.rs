//! Writes the pictures that the game's generators read, and checks painted ones.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::games::icbm::cover::patch;
use crate::games::icbm::rules;
use crate::order::{IntoMap, Order};
use crate::raster::{Color, Image, Labels};

/// The most pixels that are reported for one kind of fault.
const MAX_REPORTS: usize = 50;
/// Fixing one pixel can isolate its neighbour, so the fix is repeated up to this many times.
const MENDING_ROUNDS: usize = 16;

/// Fails unless every label has a colour and the colours are distinct. Label n has
/// `colours[n - 1]`.
fn check_colours(labels: &Labels, colours: &[Color], what: &str) -> Result<()> {
    if let Some(twice) =
        colours.iter().enumerate().find(|(at, colour)| colours[..*at].contains(colour))
    {
        return Err(rules::DUPLICATE.say(format!("two {what} have the colour {}", twice.1)));
    }
    match labels.all_spans().find(|span| span.3 as usize > colours.len()) {
        Some((y, x, _, label)) => {
            let error = rules::SETTING
                .say(format!("label {label} occurs, but there are {} {what}", colours.len()));
            Err(error.remedy("give each label a colour").at_pixel(x, y))
        }
        None => Ok(()),
    }
}

fn to_png(labels: &Labels, nothing: Color, colours: &[Color]) -> Vec<u8> {
    let opaque = |&Color([red, green, blue, _]): &Color| Color::rgb(red, green, blue);
    labels.to_png(&[nothing].iter().chain(colours).map(opaque).collect::<Vec<_>>())
}

/// The source picture of `TerrainTypeMap`. Label n is the nth type; label 0 gets the first type.
pub(crate) fn terrain_png(types: &Labels, colours: &[Color]) -> Result<Vec<u8>> {
    check_colours(types, colours, "terrain types")?;
    Ok(to_png(types, colours.first().copied().unwrap_or(Color::BLACK), colours))
}

/// The source of a simple `OwnershipMap`: label n is slot n − 1, on black. Pixels that could crash
/// the game are painted over.
pub(crate) fn ownership_png(factions: &Labels, colours: &[Color]) -> Result<Vec<u8>> {
    check_colours(factions, colours, "factions")?;
    let mut factions = factions.clone();
    for _ in 0..MENDING_ROUNDS {
        let faults = loose_pixels(&factions);
        if faults.is_empty() {
            let nothing = if colours.contains(&Color::BLACK) { Color::WHITE } else { Color::BLACK };
            return Ok(to_png(&factions, nothing, colours));
        }
        let patches = faults.iter().map(|fault| ((fault.y, fault.x), fault.mend)).into_map();
        factions = patch(&factions, |y| {
            patches.range((y, 0)..(y + 1, 0)).map(|(&(_, x), &mend)| (x, mend))
        });
    }
    Err(rules::PICTURE_CORNER.say("the territories are too speckled to mend"))
}

/// A pixel that is isolated, or touches pixels of its colour only at a corner.
struct LoosePixel {
    x: u32,
    y: u32,
    label: u32,
    alone: bool,
    /// The label to paint over it. A lower neighbouring label is preferred, so that the fixing
    /// terminates.
    mend: u32,
}

fn loose_pixels(labels: &Labels) -> Vec<LoosePixel> {
    let size = labels.size();
    let at = |x: i64, y: i64| {
        let inside = (0..i64::from(size.height)).contains(&y);
        if inside { labels.get(x.rem_euclid(size.width.into()) as u32, y as u32) } else { 0 }
    };
    let mut loose = Vec::new();
    for (y, start, end, label) in labels.all_spans().filter(|span| span.3 != 0) {
        for (x, side) in [(start, -1), (end - 1, 1)] {
            let near = |dx: i64, dy: i64| at(i64::from(x) + dx, i64::from(y) + dy);
            let around = [near(-1, 0), near(1, 0), near(0, -1), near(0, 1)];
            let alone = !around.contains(&label);
            if alone || near(side, 1) == label && near(side, 0) != label && near(0, 1) != label {
                let lower = around.into_iter().filter(|&other| other < label).max();
                let mend = if alone { around[2] } else { lower.unwrap_or(near(side, 0)) };
                loose.push(LoosePixel { x, y, label, alone, mend });
                break;
            }
        }
    }
    loose
}

fn capped(mut faults: Vec<Diagnostic>) -> Vec<Diagnostic> {
    if let Some(more) = faults.len().checked_sub(MAX_REPORTS).filter(|&more| more > 0) {
        faults.truncate(MAX_REPORTS);
        faults[MAX_REPORTS - 1].message += &format!(", and {more} more like it follow");
    }
    faults
}

/// Labels each pixel: n for `known[n - 1]`, 0 for a colour that `is_blank` accepts, and
/// `known.len() + 1` for any other.
pub(crate) fn classify(
    picture: &Image,
    known: &[(String, Color)],
    is_blank: impl Fn(Color) -> bool + Sync,
) -> Labels {
    Labels::from_fn(picture.size(), |x, y| {
        let colour = picture.get(x, y);
        match known.iter().position(|(_, known)| *known == colour) {
            Some(place) => place as u32 + 1,
            None if is_blank(colour) => 0,
            None => known.len() as u32 + 1,
        }
    })
}

/// One finding for each unknown colour, at its first pixel.
fn stray_colours(
    picture: &Image,
    labels: &Labels,
    known: &[(String, Color)],
    what: &str,
) -> Vec<Diagnostic> {
    let mut firsts = BTreeMap::new();
    for (y, start, end, _) in labels.all_spans().filter(|span| span.3 as usize > known.len()) {
        for x in start..end {
            firsts.entry(picture.get(x, y).0).or_insert((y, x));
        }
    }
    let mut firsts: Vec<_> =
        firsts.into_iter().map(|(colour, pixel)| (pixel, Color(colour))).collect();
    firsts.order_by_key(|&(pixel, _)| pixel);
    let fault = |((y, x), colour): ((u32, u32), Color)| {
        let nearest = known.iter().min_by_key(|(_, known)| known.difference(colour));
        let nearest = nearest.map(|(name, known)| format!("; the nearest is {known}, of `{name}`"));
        rules::PICTURE_COLOR
            .say(format!("{colour} is the colour of no {what}{}", nearest.unwrap_or_default()))
            .about("colour", colour.to_string())
            .at_pixel(x, y)
            .with_picture_size(picture.size().width, picture.size().height)
    };
    capped(firsts.into_iter().map(fault).collect())
}

pub(crate) fn terrain_faults(picture: &Image, types: &[(String, Color)]) -> Vec<Diagnostic> {
    stray_colours(picture, &classify(picture, types, |_| false), types, "terrain type")
}

/// Black, white, transparency and the commonest other colour count as unowned ground.
pub(crate) fn ownership_faults(picture: &Image, factions: &[(String, Color)]) -> Vec<Diagnostic> {
    let others = picture
        .colors()
        .into_iter()
        .filter(|(colour, _)| factions.iter().all(|faction| faction.1 != *colour));
    let backdrop = others
        .max_by_key(|&(_, pixels)| pixels)
        .filter(|&(_, pixels)| pixels > picture.size().pixels() as u64 / 20);
    let is_blank = |colour: Color| {
        colour.0[3] == 0
            || [Color::BLACK, Color::WHITE].contains(&colour)
            || backdrop.is_some_and(|(common, _)| common == colour)
    };
    let labels = classify(picture, factions, is_blank);
    let fault = |pixel: LoosePixel| {
        let (name, _) = factions.get(pixel.label as usize - 1)?;
        let trouble =
            if pixel.alone { "has no other beside it" } else { "meets another at a corner only" };
        Some(
            rules::PICTURE_CORNER
                .say(format!("a pixel of `{name}` {trouble}"))
                .about("faction", name)
                .at_pixel(pixel.x, pixel.y)
                .with_picture_size(picture.size().width, picture.size().height),
        )
    };
    let mut faults = stray_colours(picture, &labels, factions, "faction");
    faults.extend(capped(loose_pixels(&labels).into_iter().filter_map(fault).collect()));
    faults
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Size;

    #[test]
    fn our_ownership_picture_has_none_of_the_faults_of_its_source() {
        let colours = [Color::rgb(255, 0, 0), Color::rgb(0, 0, 255)];
        let named: Vec<_> = colours.iter().map(|&colour| (colour.hex(), colour)).collect();
        let speckled =
            Labels::from_fn(Size::new(64, 32).unwrap(), |x, y| (x / 2 * 7 + y / 2 * (x / 5)) % 3);
        let faults = |png: Vec<u8>| ownership_faults(&Image::decode(&png).unwrap(), &named).len();
        assert!(faults(to_png(&speckled, Color::BLACK, &colours)) > 10);
        assert_eq!(faults(ownership_png(&speckled, &colours).unwrap()), 0);
    }
}
