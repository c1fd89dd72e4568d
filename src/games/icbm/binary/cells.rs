//! The `.vec.cmap` file: each cell's ground (land, water or coast), its land mass or body of water,
//! and its owner.

use serde::{Deserialize, Serialize};

use super::quadtree::Quadtree;
use crate::diagnostic::Result;
use crate::games::icbm::bytes::{Reader, Writer};
use crate::games::icbm::cover::paint_arcs;
use crate::games::icbm::mask::{Outlines, globe};
use crate::games::icbm::rules;
use crate::geo::Point;
use crate::order::Order;
use crate::raster::{Labels, Surface};

const GROUND_SHIFT: u32 = 4;
const BODY_SHIFT: u32 = 6;
const SLOT_MASK: u32 = 15;
const UNUSED: u32 = 3 << GROUND_SHIFT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Coast,
    Land,
    Water,
}

/// What a cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cell {
    pub ground: Ground,
    /// Its land mass or body of water, from 1; 0 on the coast.
    pub body: u32,
    /// In the factions' file, the owner; 10 is nobody.
    pub slot: u32,
}

impl Cell {
    fn unpack(value: u32) -> Self {
        let ground = [Ground::Coast, Ground::Land, Ground::Water, Ground::Water]
            [(value >> GROUND_SHIFT & 3) as usize];
        Self { ground, body: value >> BODY_SHIFT, slot: value & SLOT_MASK }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CellMap(Quadtree);

impl CellMap {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let tree = Quadtree::read(&mut reader)?;
        reader.finish().map(|()| Self(tree))
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        self.0.write(&mut writer);
        writer.0
    }

    /// Builds the `.vec.cmap` that goes with a mask's `.vec`.
    pub fn build(outlines: &Outlines) -> Result<Self> {
        if !outlines.width().is_power_of_two() {
            let error = rules::SETTING
                .say(format!("a `.vec.cmap` cannot be {} cells wide", outlines.width()));
            return Err(error
                .remedy("make the mask's width a power of two, such as 4096")
                .blaming("width")
                .blaming_value(&outlines.width()));
        }
        let land = outlines.land(globe(outlines.width())?);
        let ground = land.map(|land| if land == 0 { Ground::Water } else { Ground::Land } as u32);
        let ground = paint_arcs(&ground, outlines.edges().map(|edge| (edge, 0)), |_, _| {
            Ground::Coast as u32
        });
        Ok(Self::from_ground(&ground))
    }

    /// Numbers the bodies of a map of [`Ground`] values as the game does, column by column.
    fn from_ground(ground: &Labels) -> Self {
        let (numbered, pieces) = ground.pieces(Surface::Cylinder);
        let mut firsts = vec![(u32::MAX, 0); pieces.len() + 1];
        for (y, x, _, piece) in numbered.all_spans() {
            firsts[piece as usize] = firsts[piece as usize].min((x, y));
        }
        let mut order: Vec<_> = (1..firsts.len()).collect();
        order.order_by_key(|&piece| firsts[piece]);
        let mut values = vec![0; firsts.len()];
        for (body, piece) in (1..).zip(order) {
            values[piece] = body << BODY_SHIFT | pieces[piece - 1].label << GROUND_SHIFT;
        }
        Self(Quadtree::build(&numbered.map(|piece| values[piece as usize]), UNUSED))
    }

    pub fn at(&self, point: Point) -> Cell {
        Cell::unpack(self.0.at(point))
    }

    /// Converts the cells to a label map, using `label` for each cell.
    pub fn labels(&self, label: impl Fn(Cell) -> u32 + Sync) -> Result<Labels> {
        self.0.labels(|value| label(Cell::unpack(value)))
    }
}
