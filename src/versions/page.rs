//! The page of a comparison: each changed part of the map before and after, and the changed lines.
//! It is one file, and has no script.

use super::area::Area;
use super::differences::Differences;
use super::picture::Painting;
use crate::diagnostic::Result;
use crate::files::FileDiff;
use crate::parallel;
use crate::raster::Size;
use crate::view::navigator::page::png_url;

/// How many parts of the map get a pair of pictures.
const MAX_SPOTS: usize = 24;
/// How much of the map shows around a change.
const MARGIN: u32 = 20;
/// The width of a picture of a part, and of the whole map, in pixels.
const SPOT_SIDE: u32 = 720;
const OVERVIEW_SIDE: u32 = 1408;
/// How many lines of one file's diff, and how many files' diffs, the page holds.
const MAX_LINES: usize = 200;
const MAX_DIFFS: usize = 300;

/// A sentence of the report, and the part of the map that it is about.
pub(super) struct Statement {
    pub text: String,
    pub area: Option<Area>,
}

/// A part of the map, with what changed there.
struct Spot<'a> {
    area: Area,
    sentences: Vec<&'a str>,
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// Widens or heightens a box towards the proportions of a picture, within the map.
fn framed(area: Area, whole: Size) -> Area {
    let grow = |start: u32, length: u32, wanted: u32, side: u32| {
        let wanted = wanted.clamp(length, side);
        (start.saturating_sub((wanted - length) / 2).min(side - wanted), wanted)
    };
    let (x, width) = grow(area.x, area.width, area.height * 8 / 5, whole.width);
    let (y, height) = grow(area.y, area.height, area.width * 5 / 8, whole.height);
    Area { x, y, width, height }
}

/// Groups the statements that lie close together. Also returns those that get no picture.
fn spots(statements: &[Statement], whole: Option<Size>) -> (Vec<Spot<'_>>, Vec<&str>) {
    let (mut spots, mut rest) = (Vec::<Spot>::new(), Vec::new());
    for Statement { text, area } in statements {
        let Some((area, whole)) = area.zip(whole).filter(|(area, whole)| area.fits(*whole)) else {
            rest.push(text.as_str());
            continue;
        };
        // A point, such as a city, needs more of its surroundings to be recognised.
        let is_point = area.width == 1 && area.height == 1;
        let area = area.padded(if is_point { MARGIN.max(whole.width / 48) } else { MARGIN }, whole);
        let has_room = |spot: &Spot| {
            let both = spot.area.union(area);
            spot.area.meets(area) && both.width.max(both.height) <= SPOT_SIDE.min(whole.width / 2)
                || both == spot.area && area.width * 4 > both.width
        };
        if let Some(at) = spots.iter().position(has_room) {
            spots[at].area = spots[at].area.union(area);
            spots[at].sentences.push(text);
        } else if spots.len() < MAX_SPOTS {
            spots.push(Spot { area, sentences: vec![text] });
        } else {
            rest.push(text);
        }
    }
    for spot in &mut spots {
        spot.area = whole.map_or(spot.area, |whole| framed(spot.area, whole));
    }
    (spots, rest)
}

fn list(sentences: &[&str]) -> String {
    let items: Vec<_> =
        sentences.iter().map(|text| format!("<li>{}</li>", escaped(text))).collect();
    format!("<ul>{}</ul>", items.join("\n"))
}

fn figure(png: Option<&[u8]>, caption: &str) -> String {
    let Some(png) = png else { return String::new() };
    let (url, caption) = (png_url(png), escaped(caption));
    format!(
        "<figure><figcaption>{caption}</figcaption><img alt=\"{caption}\" src=\"{url}\"></figure>"
    )
}

fn file_entry(diff: &FileDiff, with_lines: bool) -> String {
    let status = format!("{:?}", diff.status).to_lowercase();
    let counts =
        if diff.binary { String::new() } else { format!(", +{} -{}", diff.added, diff.removed) };
    let head = format!("{} <small>{status}{counts}</small>", escaped(&diff.path));
    let mut lines = String::new();
    for (number, line) in diff.text.lines().skip(if diff.binary { 0 } else { 2 }).enumerate() {
        if number == MAX_LINES || !with_lines {
            lines += "… changes.diff has the rest";
            break;
        }
        lines += &match line.as_bytes().first() {
            Some(b'+') => format!("<ins>{}</ins>\n", escaped(line)),
            Some(b'-') => format!("<del>{}</del>\n", escaped(line)),
            _ => escaped(line) + "\n",
        };
    }
    format!("<details><summary>{head}</summary><pre>{lines}</pre></details>\n")
}

/// Writes the page. `names` are those of the two versions.
pub(super) fn write(
    names: [&str; 2],
    differences: &Differences,
    statements: &[Statement],
    diffs: &[FileDiff],
) -> Result<Vec<u8>> {
    let sides = differences.matching.sides;
    let sizes = sides.map(|side| side.cells.as_ref().map(|cells| cells.size()));
    let is_resized = sizes[0] != sizes[1];
    let (spots, rest) = spots(statements, sizes[1].filter(|_| !is_resized));
    let boxes: Vec<_> = spots.iter().map(|spot| spot.area).collect();
    let paintings = [0, 1].map(|side| Painting::new(differences, side));
    // Each spot has two pictures, and the two overviews come last.
    let draw = |number: usize| match (boxes.get(number / 2), number % 2) {
        (Some(&area), side) => paintings[side].draw(area, SPOT_SIDE, None),
        (None, side) => match sizes[side].filter(|_| !statements.is_empty()) {
            Some(size) if side == 1 || is_resized => {
                paintings[side].draw(Area::all_of(size), OVERVIEW_SIDE, Some(&boxes))
            }
            _ => Ok(None),
        },
    };
    let pictures =
        parallel::times(2 * boxes.len() + 2, draw).into_iter().collect::<Result<Vec<_>>>()?;
    let captions = [format!("Before: {}", names[0]), format!("After: {}", names[1])];
    let figures = |at: usize| {
        [0, 1].map(|side| figure(pictures[2 * at + side].as_deref(), &captions[side])).concat()
    };

    let title = escaped(if sides[1].title.is_empty() { "Map" } else { &sides[1].title });
    let mut html = format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n\
         <title>{title}: changes</title>\n<style>\n{}</style>\n<h1>{title}</h1>\n\
         <p>From {} to {}. Changes to the map: {}. Changed files: {}.</p>\n",
        include_str!("page.css"),
        escaped(names[0]),
        escaped(names[1]),
        statements.len(),
        diffs.len(),
    );
    if !figures(boxes.len()).is_empty() {
        html += &format!(
            "<section><h2>The whole map</h2>{}<p><span class=\"key new\">New</span>\
             <span class=\"key removed\">Removed</span><span class=\"key\">Changed</span>\
             A place that changed hands has the colour of its owner.</p></section>\n",
            figures(boxes.len())
        );
    }
    for (at, Spot { area, sentences }) in spots.iter().enumerate() {
        let (x, y) = area.middle();
        html += &format!(
            "<section><h2>Around pixel {x},{y}</h2><div class=\"pair\">{}</div>{}</section>\n",
            figures(at),
            list(sentences)
        );
    }
    if !rest.is_empty() {
        let heading = if spots.is_empty() { "Changes" } else { "Other changes" };
        html += &format!("<section><h2>{heading}</h2>{}</section>\n", list(&rest));
    }
    if !diffs.is_empty() {
        html += "<section><h2>Files</h2>\n";
        for (number, diff) in diffs.iter().enumerate() {
            html += &file_entry(diff, number < MAX_DIFFS);
        }
        html += "</section>\n";
    }
    Ok((html + "</html>\n").into_bytes())
}
