//! The city list, which is read line by line, and the relocation file.

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::icbm::rules;
use crate::games::icbm::sphere::wrapped;
use crate::games::icbm::syntax::lexer::{self, Span};
use crate::games::icbm::syntax::{Page, quote, unwritable};
use crate::geo::Point;

/// Words that start a line about the city above.
const CITY_DETAILS: [&str; 6] =
    ["Images", "stat", "OccupiedSince", "captured", "OriginalOwner", "InRangeOfCheckedMissile"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct City {
    pub name: String,
    pub population: f64,
    pub lon: f64,
    pub lat: f64,
    /// The population when the game began.
    pub initial: Option<f64>,
    /// A folder of pictures.
    pub images: Option<String>,
}

/// The map point at a longitude and latitude that a user gave.
pub(crate) fn place(lon: f64, lat: f64) -> Result<Point> {
    Point::from_degrees(lon, lat).map(wrapped)
}

impl City {
    pub fn point(&self) -> Point {
        wrapped(Point::from_lon_lat(self.lon, self.lat))
    }

    pub fn move_to(&mut self, point: Point) {
        (self.lon, self.lat) = point.lon_lat();
    }

    fn checked_point(&self) -> Result<Point> {
        place(self.lon, self.lat).map_err(|mut error| {
            error.message = format!("city `{}`: {}", self.name, error.message);
            error
        })
    }
}

/// How a list's lines are laid out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    pub absolute: bool,
    pub with_initial: bool,
}

impl Layout {
    /// The two fields of a position.
    pub fn position(self, point: Point) -> [String; 2] {
        if self.absolute {
            return [point.x, point.y].map(|at| format!("{at:.6}"));
        }
        let (lon, lat) = point.lon_lat();
        [(lat, ['N', 'S']), (lon, ['E', 'W'])].map(|(angle, sides)| {
            let seconds = (angle.abs() * 3600.0).round() as u32;
            let side = sides[usize::from(angle < 0.0)];
            format!("{:02} {:02} {:02} {side}", seconds / 3600, seconds / 60 % 60, seconds % 60)
        })
    }

    /// A city's lines, without the last line end.
    pub fn lines(self, city: &City) -> Result<String> {
        let people = |count: f64| match count {
            0.0..2e9 => Ok(count.round()),
            _ => Err(rules::SETTING
                .say(format!("city `{}` has a population of {count}", city.name))
                .remedy("count people, from 0 to 2,000,000,000")),
        };
        check_name(&city.name)?;
        let [first, second] = self.position(city.checked_point()?);
        let mut lines = format!("{};{};{first};{second}", city.name, people(city.population)?);
        if self.with_initial {
            lines = format!("{};{lines}", people(city.initial.unwrap_or(city.population))?);
        }
        if let Some(folder) = &city.images {
            lines += &format!("\nImages {}", quote(&crate::files::path::normalize(folder)?)?);
        }
        Ok(lines)
    }
}

/// Fails unless a city list, `rename` and `reloc` can all hold the name.
pub(crate) fn check_name(name: &str) -> Result<()> {
    quote(name)?;
    let first = name.split(' ').next().unwrap_or(name);
    let cause = if name.contains(';') {
        "`;` parts the fields of a city list"
    } else if name.contains("//") || name.contains("/*") {
        "it would start a comment"
    } else if name.trim() != name {
        "it starts or ends with a space"
    } else if ["END", "Absolute", "WithInitial", "Images"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(first))
    {
        "it starts with a keyword of the city list"
    } else if name.starts_with(['=', '+', '@']) {
        "a spreadsheet would take it for a formula"
    } else {
        return Ok(());
    };
    Err(unwritable(name, cause))
}

pub(crate) fn write_city_list(cities: &[City]) -> Result<String> {
    let with_initial = cities.iter().any(|city| city.initial.is_some());
    let mut text = if with_initial { "Absolute\nWithInitial\n" } else { "Absolute\n" }.to_owned();
    let mut names = BTreeSet::new();
    for city in cities {
        if !names.insert(&city.name) {
            let message = format!("two cities are called `{}`", city.name);
            return Err(rules::CITY_TWICE.say_as(Severity::Error, message));
        }
        text += &(Layout { absolute: true, with_initial }.lines(city)? + "\n");
    }
    Ok(text + "END\n")
}

pub(crate) fn write_relocation(cities: &[City]) -> Result<String> {
    let line = |city: &City| {
        let Point { x, y } = city.checked_point()?;
        Ok(format!("reloc {} {x:.6} {y:.6}\n", quote(&city.name)?))
    };
    cities.iter().map(line).collect()
}

/// A city, and where its text lies.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub city: City,
    /// The city's line and the detail lines below it.
    pub span: Span,
    pub name: Span,
    pub position: [Span; 2],
}

/// A city list that has been read.
#[derive(Clone, Debug)]
pub(crate) struct CityList<'a> {
    pub page: &'a Page,
    pub layout: Layout,
    pub rows: Vec<Row>,
    /// The offset of the list's `END`, or of the end of its text.
    pub end: usize,
    pub faults: Vec<Diagnostic>,
}

impl<'a> CityList<'a> {
    /// Reads the list that fills a file.
    pub fn read_file(page: &'a Page) -> Self {
        Self::read(page, 0..page.content().len())
    }

    /// Reads the list in a part of a file.
    pub fn read(page: &'a Page, span: Span) -> Self {
        let text = &page.content()[..span.end];
        let (rows, faults) = (Vec::new(), Vec::new());
        let mut list = Self { page, layout: Layout::default(), rows, end: span.end, faults };
        let mut at = lexer::skip_blank(text, span.start);
        while at < text.len() {
            let end = lexer::line_end(text, at);
            let line =
                text[at..end].split("//").next().unwrap_or_default().trim_end_matches('\u{1A}');
            let bare = line.trim_end_matches([';', ',', ' ', '\t']).trim_matches('"');
            let is = |word: &str| bare.eq_ignore_ascii_case(word);
            let first = bare.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
            let starts = |word: &&str| first.eq_ignore_ascii_case(word);
            // Saved games have more detail words than we know. Their city lines always start with a
            // number.
            let is_state = list.layout.with_initial && first.starts_with(char::is_alphabetic);
            if is("END") {
                list.end = at;
                return list;
            } else if is("Absolute") || is("WithInitial") {
                if !list.rows.is_empty() {
                    let message = format!("`{bare}` comes after the first city");
                    list.faults.push(list.fault(&(at..end), message, "move it to the top"));
                }
                list.layout.absolute |= is("Absolute");
                list.layout.with_initial |= is("WithInitial");
            } else if !bare.contains(';') && (is_state || CITY_DETAILS.iter().any(starts)) {
                if let Some(row) = list.rows.last_mut() {
                    row.span.end = at + line.trim_end().len();
                    let folder = line.split('"').nth(1).filter(|_| starts(&"Images"));
                    row.city.images = folder.map(str::to_owned).or(row.city.images.take());
                }
            } else if !bare.is_empty() {
                match list.row(at..at + line.trim_end().len()) {
                    Ok(row) => list.rows.push(row),
                    Err(fault) => list.faults.push(fault),
                }
            }
            at = lexer::skip_blank(text, end);
        }
        let unended = rules::NO_END.say("the city list does not close with `END`");
        list.faults.push(page.locate(text.trim_end().len(), unended));
        list
    }

    /// The cities, unless a line cannot be read.
    pub fn cities(&self) -> Result<Vec<City>> {
        match self.faults.iter().find(|fault| fault.is_error()) {
            Some(fault) => Err(fault.clone()),
            None => Ok(self.rows.iter().map(|row| row.city.clone()).collect()),
        }
    }

    fn text(&self, span: &Span) -> &'a str {
        &self.page.content()[span.clone()]
    }

    fn fault(&self, field: &Span, message: String, remedy: &str) -> Diagnostic {
        let finding = rules::CITY_LINE.say(message).about("text", self.text(field));
        self.page.locate(field.start, finding.remedy(remedy))
    }

    fn row(&mut self, span: Span) -> Result<Row> {
        let mut start = span.start;
        let mut fields = Vec::new();
        for field in self.text(&span).trim_end_matches([';', ' ', '\t']).split(';') {
            let from = start + field.len() - field.trim_start().len();
            fields.push(from..from + field.trim().len());
            start += field.len() + 1;
        }
        let before = usize::from(self.layout.with_initial);
        let Some([name, population, first, second]) =
            fields.get(before..).and_then(|f| f.as_array())
        else {
            let remedy = match self.text(&span).matches([',', '\t', '|']).count() {
                3.. if fields.len() == 1 => "save the list with `;` between the fields",
                _ if before == 1 => "write `initial;Name;population;x;y`",
                _ => rules::CITY_LINE.fix,
            };
            let message =
                format!("a city has {} fields, but this line has {}", before + 4, fields.len());
            return Err(self.fault(&span, message, remedy));
        };
        if name.is_empty() || self.text(name).contains(|c: char| c == '"' || c.is_control()) {
            let message = format!("{:?} is not a city's name", self.text(name));
            return Err(self.fault(
                name,
                message,
                "write a name with no quotes, tabs or control characters",
            ));
        }
        let initial = if before == 1 { Some(self.population(&fields[0])?) } else { None };
        let population = self.population(population)?;
        let (lon, lat) = if self.layout.absolute {
            Point::new(self.coordinate(first)?, self.coordinate(second)?).lon_lat()
        } else {
            let lat = self.angle(first, ['N', 'S'], 90.0)?;
            (self.angle(second, ['E', 'W'], 180.0)?, lat)
        };
        let city =
            City { name: self.text(name).to_owned(), population, lon, lat, initial, images: None };
        Ok(Row { city, span, name: name.clone(), position: [first.clone(), second.clone()] })
    }

    /// Reads the number that a field starts with. The game ignores junk after it. Digits in the
    /// junk are an error, because the game would read a different number than the writer meant.
    fn number(&mut self, field: &Span) -> Result<f64> {
        let text = self.text(field);
        if let Some(number) = lexer::number(text) {
            return Ok(number);
        }
        let junk = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let number = lexer::number(&text[..text.len() - junk.len()]);
        let Some(number) = number.filter(|_| !junk.contains(|c: char| c.is_ascii_digit())) else {
            let remedy = "write plain digits with a decimal point, and no heading row";
            return Err(self.fault(field, format!("`{text}` is not a number"), remedy));
        };
        let fault =
            self.fault(field, format!("`{text}` is read as {number}"), &format!("delete `{junk}`"));
        self.faults.push(Diagnostic { severity: Severity::Warning, ..fault });
        Ok(number)
    }

    fn population(&mut self, field: &Span) -> Result<f64> {
        let people = self.number(field)?;
        if people < 0.0 || people.fract() != 0.0 && people < 1000.0 {
            let message = format!("`{}` is not a number of people", self.text(field));
            return Err(self.fault(field, message, "write it in full, with no separators"));
        }
        Ok(people)
    }

    fn coordinate(&mut self, field: &Span) -> Result<f64> {
        let number = self.number(field)?;
        if !(0.0..=1.0).contains(&number) {
            let remedy = "write x = (longitude + 180) / 360 and y = (90 - latitude) / 180";
            return Err(self.fault(
                field,
                format!("{number} is not a map coordinate from 0 to 1"),
                remedy,
            ));
        }
        Ok(number)
    }

    /// Reads `DD MM SS N`.
    fn angle(&self, field: &Span, sides: [char; 2], limit: f64) -> Result<f64> {
        let text = self.text(field).to_ascii_uppercase();
        let degrees = text.strip_suffix(sides).and_then(|numbers| {
            let parts: Option<Vec<_>> = numbers.split_whitespace().map(lexer::number).collect();
            match parts?[..] {
                [degrees @ 0.0..=180.0, minutes @ 0.0..=60.0, seconds @ 0.0..=60.0] => {
                    Some(degrees + minutes / 60.0 + seconds / 3600.0)
                }
                _ => None,
            }
        });
        let sign = if text.ends_with(sides[1]) { -1.0 } else { 1.0 };
        degrees.filter(|&degrees| degrees <= limit).map(|degrees| degrees * sign).ok_or_else(|| {
            let message =
                format!("`{}` is not an angle like `12 30 00 {}`", self.text(field), sides[0]);
            self.fault(
                field,
                message,
                "correct it; a list in map coordinates starts with a line `Absolute`",
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Text;

    fn read(text: &str) -> Result<Vec<City>> {
        CityList::read_file(&Page::new("c.csv", Text::decode(text.into())?)).cities()
    }

    #[test]
    fn every_layout_gives_the_same_city() {
        for text in [
            "Absolute;;;\r\n;;;\r\nLa Paz; 9 ;0.25s;0.75;\r\nImages \"p\";;;\r\nEND;;;",
            "La Paz;9;45 00 00 S;090 00 00 W // home\nImages \"p\"\nEND",
            "Absolute\nWithInitial\n12;La Paz;9;0.25;0.75\nImages \"p\"\nstat 1 2\nOther 3\nEND",
        ] {
            let [city] = &read(text).unwrap()[..] else { panic!("{text}") };
            assert_eq!(
                (&*city.name, city.population, city.lon, city.lat),
                ("La Paz", 9.0, -90.0, -45.0)
            );
            assert_eq!(city.images.as_deref(), Some("p"));
            assert_eq!(
                read(&write_city_list(std::slice::from_ref(city)).unwrap()).unwrap()[0],
                *city
            );
        }
    }

    #[test]
    fn what_a_spreadsheet_spoils_is_named_and_not_misread() {
        for line in [
            "A;9;0,25;0,75",
            "A;1,200;0.2;0.7",
            "A;1.200;0.2;0.7",
            "A,9,0.2,0.7",
            "Staten Island,9,0.2,0.7",
            "\"A\";9;0.2;0.7",
            "A;9;12.5;41.9",
        ] {
            assert_eq!(
                read(&format!("Absolute\n{line}\nEND")).unwrap_err().line,
                Some(2),
                "{line}"
            );
        }
    }

    #[test]
    fn names_that_would_break_the_list_are_refused() {
        for name in ["a;b", "End", "a\nb", "a//b", " a", "", "a\"b", "=1+1"] {
            assert!(check_name(name).is_err(), "{name:?}");
        }
        check_name("Endeavour").unwrap();
    }
}
