//! Edits to a map's regions and their borders.

use super::edit::{Edits, is_region};
use super::{Map, Side};
use crate::diagnostic::Result;
use crate::games::icbm::borders::{Borders, centre_line, describe, graph_changes};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{BY_STRING, lexer, quote};
use crate::games::icbm::text::regions::Region;
use crate::geo::Point;

/// How to make a new region out of part of an old one.
#[derive(Clone, Debug, Default)]
pub(crate) struct RegionSplit {
    pub name: String,
    /// A new border to draw through the old region.
    pub line: Vec<Point>,
    /// A place in the part that becomes the new region.
    pub at: Option<Point>,
    /// Segments that go to the new region.
    pub segments: Vec<u32>,
    /// The fraction of the old region's economy that the new region gets.
    pub share: f64,
}

impl Map {
    /// Replaces the borders with new ones that keep this map's numbering. Unchanged lines keep
    /// their text, and each new segment joins the region that its centre names.
    pub fn set_borders(&mut self, new: &Borders) -> Result<()> {
        let old = self.borders()?;
        if new.centres.len() < old.centres.len()
            || old.centres.iter().zip(&new.centres).any(|(a, b)| a.point != b.point)
        {
            let error = rules::SETTING.say("the new borders do not keep the map's centre points");
            return Err(error.remedy("make them with `map:borders():redraw(path)`"));
        }
        // Refuse only new faults, not those that the map already had.
        let [before, after] = [&old, new].map(|borders| {
            Vec::from_iter(borders.split().faults().into_iter().map(|fault| fault.1))
        });
        crate::diagnostic::Diagnostic::first_new_error(&before, after).map_or(Ok(()), Err)?;

        let mut edits = Edits::default();
        let (points, centres) = (self.sound_side(Side::Points)?, self.sound_side(Side::Centres)?);
        edits.add(self, points.page(), graph_changes(points, &old.graph, &new.graph));
        let added: Vec<_> = new.centres[old.centres.len()..].iter().map(centre_line).collect();
        edits.add(
            self,
            centres.page(),
            (!added.is_empty()).then(|| centres.appendix(&added.join("\n"))),
        );
        for region in new.regions() {
            let line = self.region_line(&region.name)?;
            let mut listed = Region::read(line);
            let before = listed.segments.len();
            listed.segments.extend(
                region.segments.iter().filter(|&&segment| segment as usize >= old.centres.len()),
            );
            if listed.segments.len() > before {
                self.rewrite_region(line, &listed, &mut edits)?;
            }
        }
        self.apply(edits);
        Ok(())
    }

    /// Makes a new region, with the old one's owner in every variant. It goes last in the list, so
    /// that the others keep their numbers.
    pub fn split_region(&mut self, region: &str, split: &RegionSplit) -> Result<()> {
        let refuse =
            |message: String, remedy: &str| Err(rules::SETTING.say(message).remedy(remedy));
        let name = Region::read(self.region_line(region)?).name;
        if self.region_line(&split.name).is_ok() {
            return Err(rules::DUPLICATE.say(format!("there is a region `{}` already", split.name)));
        }
        if !(0.0..=1.0).contains(&split.share) {
            return refuse(
                format!("a share of {} is not a part", split.share),
                "give one from 0 to 1",
            );
        }
        let (mut map, mut moving) = (self.clone(), split.segments.clone());
        if !split.line.is_empty() {
            let mut borders = map.borders()?;
            let cut_off = borders.cut(&name, &split.line)?;
            moving.extend(cut_off.into_iter().filter(|_| split.at.is_none()));
            map.set_borders(&borders)?;
        }
        if let Some(place) = split.at {
            match map.borders()?.split().segment_at(place) {
                Some(segment) => moving.push(segment as u32),
                None => {
                    return refuse(
                        format!("{} is in no segment", describe(place)),
                        "choose a place in the region",
                    );
                }
            }
        }

        let (line, mut edits) = (map.region_line(region)?, Edits::default());
        let mut old = Region::read(line);
        if let Some(foreign) = moving.iter().find(|segment| !old.segments.contains(segment)) {
            return refuse(
                format!("segment {foreign} is not in `{name}`"),
                "choose a part of that region",
            );
        }
        old.segments.retain(|segment| !moving.contains(segment));
        if moving.is_empty() || old.segments.is_empty() {
            return refuse(
                format!("that does not leave `{name}` in two parts"),
                "give a `line` through it, or some of its `segments`",
            );
        }
        let mut new = Region { name: split.name.clone(), segments: moving, ..Region::default() };
        new.set_shares(old.shares().map(|share| (share * split.share * 1e6).round() / 1e6));
        old.set_shares([0, 1, 2].map(|field| (old.shares()[field] - new.shares()[field]).max(0.0)));
        map.rewrite_region(line, &old, &mut edits)?;
        edits.add(&map, line.page, [map.sound_side(Side::Regions)?.appendix(&new.line()?)]);
        for owner in map
            .sound_side(Side::Defaults)?
            .root()
            .all(BY_STRING)
            .filter(|&owner| is_region(owner, region))
        {
            let (text, span) = (owner.page.content(), owner.span());
            let before = &text[lexer::line_start(text, span.start)..span.start];
            let margin = if before.trim().is_empty() { before } else { "" };
            let copy = format!(
                "{margin}{}{}",
                quote(&new.name)?,
                text[owner.arguments()[0].span.end..span.end].replace('\r', "")
            );
            edits.add(&map, owner.page, [owner.page.lines_after(span.end, &copy)]);
        }
        map.apply(edits);
        *self = map;
        Ok(())
    }

    /// Gives all of `other`, its segments and its shares, to `region`.
    pub fn join_regions(&mut self, region: &str, other: &str) -> Result<()> {
        let (kept, gone, mut edits) =
            (self.region_line(region)?, self.region_line(other)?, Edits::default());
        if kept.span() == gone.span() {
            return Err(rules::SETTING
                .say(format!("`{region}` cannot be joined to itself"))
                .remedy("name two regions"));
        }
        let (mut joined, part) = (Region::read(kept), Region::read(gone));
        joined.set_shares([0, 1, 2].map(|field| joined.shares()[field] + part.shares()[field]));
        joined.segments.extend(part.segments);
        self.rewrite_region(kept, &joined, &mut edits)?;
        let mentions =
            self.sound_side(Side::Defaults)?.root().parts().filter(|&line| is_region(line, other));
        mentions.chain([gone]).for_each(|line| edits.add(self, line.page, [line.removal()]));
        self.apply(edits);
        Ok(())
    }
}
