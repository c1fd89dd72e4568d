//! Names and cities on top of a map, placed so that none covers another.

use tiny_skia::{PathBuilder, Rect};

use super::canvas::{Canvas, scale_for};
use super::text::{Font, FontFile, Weight};
use crate::diagnostic::Diagnostic;
use crate::geo::Point;
use crate::order::Order;
use crate::raster::{Color, Image, Labels};

const INK: Color = Color::rgb(28, 26, 36);
const HALO: Color = Color([255, 253, 246, 200]);
const LIGHT_INK: Color = Color::WHITE;
const DARK_HALO: Color = Color([20, 22, 40, 190]);

/// A background no brighter than this gets light letters.
const DARK: u8 = 128;

/// Font sizes, in pen widths.
const CAPTION_SIZE: f32 = 23.0;
const CITY_SIZE: f32 = 14.0;
/// The sizes that the name of a territory may have, each with the largest fraction of the
/// territory that the name may cover.
const HOME_SIZES: [(f32, f32); 4] = [(CAPTION_SIZE, 0.3), (18.0, 0.35), (14.0, 0.45), (11.0, 1.0)];
const OUTLYING_SIZES: [(f32, f32); 2] = [(14.0, 0.12), (11.0, 0.16)];
/// Smaller letters, in pixels, are not legible.
const SMALLEST_LETTERS: f32 = 11.0;
/// The clear space round a city's name, in pen widths, which keeps crowded countries readable.
const NAME_MARGIN: f32 = 3.0;

/// A connected piece of a country, on which its name must lie.
#[derive(Clone, Copy)]
pub(crate) struct Territory<'a> {
    /// The pieces of all countries. Water is 0.
    pub pieces: &'a Labels,
    pub label: u32,
    /// Its fraction of the map.
    pub area: f32,
    /// Whether the capital is elsewhere. The name is then smaller, and in brackets.
    pub is_outlying: bool,
}

/// The name of a country or other large area.
#[derive(Clone)]
pub(crate) struct Caption<'a> {
    /// One or more lines.
    pub text: String,
    /// The preferred position of its centre. It may move a little to avoid cities.
    pub at: Point,
    /// With a territory, the name is made to fit it, or else left out.
    pub territory: Option<Territory<'a>>,
}

impl Caption<'_> {
    /// A caption at a place.
    pub fn new(text: String, at: Point) -> Self {
        Self { text, at, territory: None }
    }
}

/// A text on one line, and on two if it has a space to break at.
fn line_breaks(text: &str) -> Vec<String> {
    let spaces = text.match_indices(' ').map(|space| space.0);
    let middle = spaces.min_by_key(|&at| (2 * at + 1).abs_diff(text.len()));
    let mut forms = vec![text.to_owned()];
    forms.extend(middle.map(|at| format!("{}\n{}", &text[..at], &text[at + 1..])));
    forms
}

/// A city to mark.
#[derive(Clone, Debug)]
pub(crate) struct Town {
    /// Its name.
    pub name: String,
    /// Where it is.
    pub at: Point,
    /// Larger cities get larger dots, and are placed first.
    pub population: f64,
    /// A capital gets a ring, and counts as a larger city.
    pub capital: bool,
}

impl Town {
    /// A city at a place.
    pub fn new(name: String, at: Point, population: f64, capital: bool) -> Self {
        Self { name, at, population, capital }
    }

    fn rank(&self) -> f64 {
        self.population * if self.capital { 2.5 } else { 1.0 }
    }
}

/// The middle of a box, and its width and height.
#[derive(Clone, Copy)]
struct LabelBox((f32, f32), (f32, f32));

impl LabelBox {
    fn overlaps(self, Self(middle, extent): Self) -> bool {
        (self.0.0 - middle.0).abs() * 2.0 < self.1.0 + extent.0
            && (self.0.1 - middle.1).abs() * 2.0 < self.1.1 + extent.1
    }

    fn padded(self, margin: f32) -> Self {
        Self(self.0, (self.1.0 + margin * 2.0, self.1.1 + margin * 2.0))
    }
}

struct Layout {
    canvas: Canvas,
    pen: f32,
    taken: Vec<LabelBox>,
}

impl Layout {
    fn is_free(&self, area: LabelBox) -> bool {
        !self.taken.iter().any(|&taken| taken.overlaps(area))
    }

    fn fits(&self, area: LabelBox) -> bool {
        let inside = |middle: f32, extent: f32, side: u32| {
            middle >= extent / 2.0 && middle + extent / 2.0 <= side as f32
        };
        inside(area.0.0, area.1.0, self.canvas.size.width)
            && inside(area.0.1, area.1.1, self.canvas.size.height)
            && self.is_free(area)
    }

    /// Whether most of the ground along the middle of a box is dark, as the open sea is.
    fn is_dark(&self, LabelBox((x, y), (width, _)): LabelBox) -> bool {
        let ground =
            |step: i8| self.canvas.get((x + width * f32::from(step) / 10.0) as u32, y as u32);
        (-4..=4).filter(|&step| !ground(step).is_brighter(DARK)).count() > 4
    }

    fn write(
        &mut self,
        font: &Font,
        text: &str,
        area: LabelBox,
        (ink, halo): (Color, Color),
        glow: f32,
    ) {
        if let Some(path) = font.outline(text, area.0.0, area.0.1) {
            self.canvas.stroke(&path, glow * self.pen, halo);
            self.canvas.fill(&path, ink);
        }
        self.taken.push(area);
    }

    /// Writes a caption near its place, where it hides the least of the leading cities.
    fn caption(&mut self, caption: &Caption, font: &Font, leading: &[&Town]) {
        let text = caption.text.to_uppercase();
        let ((x, y), extent) = (self.canvas.place(caption.at), font.measure(&text));
        let step = CAPTION_SIZE * self.pen / 2.0;
        let cost = |&(steps, area): &(i32, LabelBox)| {
            let dot = |town: &Town| LabelBox(self.canvas.place(town.at), (step, step));
            steps + 12 * leading.iter().filter(|town| area.overlaps(dot(town))).count() as i32
        };
        let best = (-6..=6)
            .flat_map(|across| (-4..=4).map(move |down| (across, down)))
            .map(|(across, down): (i32, i32)| {
                let middle = (x + across as f32 * step, y + down as f32 * step);
                (across * across + down * down, LabelBox(middle, extent))
            })
            .filter(|&(_, area)| self.fits(area.padded(step / 2.0)))
            .min_by_key(cost);
        if let Some((_, area)) = best.filter(|_| font.can_write(&text)) {
            self.write(font, &text, area, (LIGHT_INK, DARK_HALO), 3.6);
        }
    }

    /// The fractions of a box that lie on a territory, and on other territories.
    fn cover(
        &self,
        LabelBox((x, y), (width, height)): LabelBox,
        territory: Territory,
    ) -> (f32, f32) {
        let (size, mut inside, mut foreign) = (self.canvas.size, 0.0, 0.0);
        for down in -1..=1_i8 {
            for across in -5..=5_i8 {
                let x = (x + width * f32::from(across) / 10.0) / size.width as f32;
                let y = (y + height * f32::from(down) / 2.5) / size.height as f32;
                match territory.pieces.at(Point::new(x.into(), y.into())) {
                    0 => {}
                    label if label == territory.label => inside += 1.0,
                    _ => foreign += 1.0,
                }
            }
        }
        (inside / 33.0, foreign / 33.0)
    }

    /// The best box of this extent on a territory, near `at` and clear of the leading cities.
    /// With `is_tight`, it may reach further over the sea and the neighbours.
    fn room_on(
        &self,
        (at, territory): (Point, Territory),
        extent: (f32, f32),
        is_tight: bool,
        leading: &[&Town],
    ) -> Option<LabelBox> {
        let (least_inside, most_foreign) = if is_tight { (0.4, 0.25) } else { (0.7, 0.1) };
        let step = (territory.area * self.canvas.size.pixels() as f32).sqrt() / 14.0;
        let ((x, y), mut best) = (self.canvas.place(at), (f32::MAX, None));
        for down in -12..=12_i8 {
            for across in -12..=12_i8 {
                let (across, down) = (f32::from(across), f32::from(down));
                let area = LabelBox((x + across * step, y + down * step), extent);
                let distance = (across * across + down * down) / 100.0;
                if distance >= best.0 || !self.fits(area.padded(NAME_MARGIN * self.pen)) {
                    continue;
                }
                let (inside, foreign) = self.cover(area, territory);
                if inside < least_inside || foreign > most_foreign {
                    continue;
                }
                let dot = (CITY_SIZE * self.pen, CITY_SIZE * self.pen);
                let is_hidden =
                    |town: &&&Town| area.overlaps(LabelBox(self.canvas.place(town.at), dot));
                let hidden = leading.iter().filter(is_hidden).count() as f32;
                let cost = distance + (1.0 - inside) + 3.0 * foreign + 0.5 * hidden;
                if cost < best.0 {
                    best = (cost, Some(area));
                }
            }
        }
        best.1
    }

    /// Writes a country's name on one of its territories, as large as it fits.
    fn fitted_caption(
        &mut self,
        caption: &Caption,
        territory: Territory,
        file: Option<&FontFile>,
        leading: &[&Town],
    ) {
        let (text, sizes) = match territory.is_outlying {
            true => (format!("({})", caption.text.to_uppercase()), &OUTLYING_SIZES[..]),
            false => (caption.text.to_uppercase(), &HOME_SIZES[..]),
        };
        let pixels = territory.area * self.canvas.size.pixels() as f32;
        for &(size, most_covered) in sizes {
            let letters = (size * self.pen).max(SMALLEST_LETTERS);
            let font = Font::new(Weight::Heavy, letters, 0.16 * size / CAPTION_SIZE);
            let font = font.preferring(file.cloned());
            for text in line_breaks(&text) {
                let extent = font.measure(&text);
                if extent.0 * extent.1 > pixels * most_covered || !font.can_write(&text) {
                    continue;
                }
                let (place, is_tight) = ((caption.at, territory), most_covered >= 1.0);
                if let Some(area) = self.room_on(place, extent, is_tight, leading) {
                    let glow = 1.6 + 2.0 * size / CAPTION_SIZE;
                    return self.write(&font, &text, area, (LIGHT_INK, DARK_HALO), glow);
                }
            }
        }
    }

    /// The box of a city's dot, or `None` if there is no room for it.
    fn dot_area(&self, town: &Town, largest: f64) -> Option<LabelBox> {
        let share = (town.population / largest).clamp(0.0, 1.0).sqrt() as f32;
        let width = (2.2 + 5.0 * share) * self.pen;
        Some(LabelBox(self.canvas.place(town.at), (width, width)))
            .filter(|&area| self.is_free(area.padded(self.pen)))
    }

    fn dot(&mut self, area: LabelBox, named: bool, capital: bool) {
        let mut disc = |radius: f32, color| {
            let (x, y) = area.0;
            let oval = Rect::from_ltrb(x - radius, y - radius, x + radius, y + radius);
            if let Some(path) = oval.and_then(PathBuilder::from_oval) {
                self.canvas.fill(&path, color);
            }
        };
        let radius = area.1.0 / 2.0;
        match (named, capital) {
            (false, _) => disc(radius, Color([INK.0[0], INK.0[1], INK.0[2], 140])),
            (true, false) => {
                disc(radius + self.pen, HALO);
                disc(radius, INK);
            }
            (true, true) => {
                disc(radius + 1.4 * self.pen, INK);
                disc(radius + 0.2 * self.pen, Color::WHITE);
            }
        }
        self.taken.push(area);
    }

    /// Marks and names a city if there is room beside it, avoiding the `later` cities if possible.
    fn name(&mut self, town: &Town, dot: LabelBox, font: &Font, later: &[&Town]) -> bool {
        let extent = font.measure(&town.name);
        let reach = |extent: f32| (dot.1.0 + extent) / 2.0 + 3.0 * self.pen;
        let sides = [
            (1.0, 0.0),
            (-1.0, 0.0),
            (0.0, -0.92),
            (0.0, 0.92),
            (0.95, -0.6),
            (0.95, 0.6),
            (-0.95, -0.6),
            (-0.95, 0.6),
        ];
        let hidden = |area: &LabelBox| {
            let spot =
                |town: &Town| LabelBox(self.canvas.place(town.at), dot.1).padded(2.0 * self.pen);
            later.iter().filter(|town| area.overlaps(spot(town))).count()
        };
        let best = (sides.into_iter())
            .map(|(x, y)| {
                LabelBox((dot.0.0 + x * reach(extent.0), dot.0.1 + y * reach(extent.1)), extent)
            })
            .filter(|area| self.fits(area.padded(NAME_MARGIN * self.pen)))
            .min_by_key(hidden);
        let Some(area) = best.filter(|_| font.can_write(&town.name)) else { return false };
        let colors = if self.is_dark(area) { (LIGHT_INK, DARK_HALO) } else { (INK, HALO) };
        self.write(font, &town.name, area, colors, 2.6);
        self.dot(dot, true, town.capital);
        true
    }
}

/// The map with captions, a dot for each city that has room, and up to `names` of the cities named.
/// A name with letters that neither the built-in font nor `file` has is left out, with a warning.
pub(crate) fn annotate(
    map: &Image,
    captions: &[Caption],
    towns: &[Town],
    names: usize,
    file: Option<FontFile>,
) -> (Image, Vec<Diagnostic>) {
    let pen = scale_for(map.size());
    let mut layout = Layout { canvas: Canvas::new(map), pen, taken: Vec::new() };
    let largest = towns.iter().map(|town| town.population).fold(1.0, f64::max);
    let order = by_prominence(towns, &layout.canvas, names);
    let heavy = Font::new(Weight::Heavy, CAPTION_SIZE * pen, 0.16).preferring(file.clone());
    for caption in captions {
        let leading = &order[..order.len().min(names / 2)];
        match caption.territory {
            Some(territory) => layout.fitted_caption(caption, territory, file.as_ref(), leading),
            None => layout.caption(caption, &heavy, leading),
        }
    }
    let font = Font::new(Weight::Semibold, CITY_SIZE * pen, 0.01).preferring(file);
    let leading = &order[..order.len().min(names)];
    for (number, town) in leading.iter().enumerate() {
        if let Some(dot) = layout.dot_area(town, largest) {
            layout.name(town, dot, &font, &leading[number + 1..]);
        }
    }
    let mut texts: Vec<&str> = Vec::new();
    for caption in captions {
        if caption.territory.is_none_or(|territory| !territory.is_outlying) {
            texts.push(&caption.text);
        }
    }
    texts.extend(leading.iter().map(|town| town.name.as_str()));
    let warnings = font.warnings(&texts);
    for town in order {
        if let Some(dot) = layout.dot_area(town, largest) {
            layout.dot(dot, false, town.capital);
        }
    }
    (layout.canvas.to_image(), warnings)
}

/// The cities with the `count` most prominent first: large ones, and those far from any before
/// them.
fn by_prominence<'a>(towns: &'a [Town], canvas: &Canvas, count: usize) -> Vec<&'a Town> {
    let far = 130.0 * scale_for(canvas.size);
    let mut rest: Vec<(&Town, f32)> = towns.iter().map(|town| (town, far)).collect();
    rest.order_by(|a, b| b.0.rank().total_cmp(&a.0.rank()));
    let mut order = Vec::new();
    while order.len() < count {
        let score = |at: &usize| (rest[*at].0.rank() + 1.0).sqrt() * f64::from(rest[*at].1);
        let Some(best) = (0..rest.len()).max_by(|a, b| score(a).total_cmp(&score(b))) else {
            break;
        };
        let chosen = rest.remove(best).0;
        let (x, y) = canvas.place(chosen.at);
        for (town, room) in &mut rest {
            let other = canvas.place(town.at);
            *room = room.min(((other.0 - x).powi(2) + (other.1 - y).powi(2)).sqrt());
        }
        order.push(chosen);
    }
    order.extend(rest.into_iter().map(|(town, _)| town));
    order
}
