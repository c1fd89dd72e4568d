//! Moves the borders of provinces with a brush or a picture, and adds islands.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use super::development::Development;
use super::provinces::Newcomer;
use super::topics::Topic;
use crate::diagnostic::Result;
use crate::games::eu4::{Kind, codes};
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::Selection;
use crate::games::paradox::edit::brush::{PaintProvince, nearest_shape};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct AddIsland {
    /// The water among these pixels becomes the island.
    geometry: Selection,
    /// The English name of the new province.
    name: Option<String>,
    /// The land whose groups, owner and people it takes. Default: the nearest.
    like_province_id: Option<u32>,
    /// Default: the next free ID.
    #[schemars(range(min = 1, max = 1_000_000))]
    province_id: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RepaintProvinces {
    /// A picture of the map's size. A new colour makes a new province. Transparent pixels change
    /// nothing.
    file: String,
    /// The ID of the first new province, counting from the top left. The others follow it.
    #[schemars(range(min = 1, max = 1_000_000))]
    first_id: Option<u32>,
    /// The provinces that the picture is meant to paint over. Without this, a picture that lacks one
    /// of the newest provinces is refused, since it may be older than they are.
    remove_province_ids: Option<Vec<u32>>,
}

impl Editor<'_> {
    pub(super) fn paint_province(&mut self, stroke: PaintProvince) -> Result<()> {
        self.geometry()?;
        let (id, at) = (stroke.province_id, self.find(stroke.province_id)?);
        let pixels = self.brushed_pixels(&stroke, at)?;
        if pixels.is_empty() {
            return Ok(());
        }
        self.tell(format!("Province {id} takes {} pixels.", pixels.len()));
        self.prepare_ground(&pixels, self.map.standings[at].kind, Some(id))?;
        self.reshape(&BTreeMap::from([(id, pixels)]), &[]).map(drop)
    }

    pub(super) fn add_island(&mut self, island: AddIsland) -> Result<()> {
        let (geometry, map) = (self.geometry()?, &self.map);
        let pixels =
            self.island_pixels(&island.geometry, &|at| map.standings[at].kind.is_water())?;
        let is_land = |at: usize| map.standings[at].kind == Kind::Land;
        let like = match island.like_province_id {
            Some(id) if !is_land(self.find(id)?) => {
                return Err(codes::EDIT_INVALID.say(format!("province {id} is not land")));
            }
            Some(id) => Some(id),
            None => nearest_shape(geometry, pixels[pixels.len() / 2], &is_land)
                .map(|at| map.provinces[at].id),
        };
        self.create(&pixels, Kind::Land, like, (island.province_id, None, island.name))
    }

    pub(super) fn repaint_provinces(&mut self, operation: RepaintProvinces) -> Result<()> {
        self.geometry()?;
        let (map, is_pinned) = (self.map.clone(), operation.first_id.is_some());
        let first = operation.first_id.unwrap_or_else(|| self.first_unused_id());
        let intended = operation.remove_province_ids.as_deref();
        let plan = self.read_repainting(&operation.file, intended, &|_| Ok(first))?;
        if plan.changed.is_empty() {
            return Ok(());
        } else if !plan.heirs.is_empty() {
            self.require(&[Topic::Ids])?;
        }
        let mut newcomers = Vec::new();
        for new in &plan.new {
            let (id, kind) = (new.id, map.kind(new.source).unwrap_or_default());
            let like = Some(new.source);
            newcomers.push(Newcomer { id, color: new.color, kind, like, name: None, is_pinned });
        }
        self.tell(plan.summary());
        for (&id, pixels) in &plan.gains {
            let like = plan.new.iter().find(|new| new.id == id).map_or(id, |new| new.source);
            self.prepare_ground(pixels, map.kind(like).unwrap_or_default(), Some(like))?;
        }
        self.reshape(&plan.gains, &newcomers)?;

        let mut left = BTreeMap::new();
        for new in &plan.new {
            // An heir gets what is left of the development, below.
            let mut given = Development::default();
            if plan.heirs.get(&new.source) != Some(&new.id) {
                let whole = map.shape_of(new.source).map_or(0, |shape| shape.pixels);
                let pixels: &mut u64 = left.entry(new.source).or_insert(whole);
                let share = new.taken as f64 / (*pixels).max(1) as f64;
                let [part, rest] = self.development_of(new.source)?.divided(share);
                self.develop(new.source, &rest)?;
                (given, *pixels) = (part, pixels.saturating_sub(new.taken));
            }
            self.write_history(new.id, Some(new.source), &given)?;
        }
        let mut merges = BTreeMap::<u32, BTreeSet<u32>>::new();
        for (&source, &heir) in &plan.heirs {
            merges.entry(heir).or_default().insert(source);
        }
        for (heir, sources) in merges {
            self.reload()?;
            let mut sum = self.development_of(heir)?;
            for &source in sources.iter().filter(|&&id| self.map.kind(id) == self.map.kind(heir)) {
                sum = sum.plus(&self.development_of(source)?);
            }
            self.develop(heir, &sum)?;
            self.absorb(&sources, heir)?;
        }
        Ok(())
    }
}
