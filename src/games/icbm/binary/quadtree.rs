//! The game's quadtree: a square whose top half is the map.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::games::icbm::bytes::{Reader, Writer, damaged};
use crate::geo::Point;
use crate::raster::{Labels, Size, push_run};

/// The maximum depth, which makes a tree 32,768 cells wide.
const MAX_LEVELS: u32 = 15;
/// Column and row of each quarter of a square, in the order of a node's entries.
const QUARTERS: [(u32, u32); 4] = [(0, 0), (0, 1), (1, 0), (1, 1)];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Quadtree {
    /// The nodes in depth-first order. An entry is a value, or the negated index of a child node.
    nodes: Vec<[i32; 4]>,
    levels: u32,
}

impl Quadtree {
    pub fn read(reader: &mut Reader) -> Result<Self> {
        let nodes = reader.list(|reader| {
            let bytes: [u8; 16] = reader.bytes()?;
            Ok([0, 1, 2, 3].map(|entry| i32::from_le_bytes(bytes.as_chunks().0[entry])))
        })?;
        let mut levels = vec![0; nodes.len()];
        *levels.first_mut().ok_or_else(|| damaged("its tree is empty"))? = 1;
        for (parent, entries) in nodes.iter().enumerate() {
            for child in entries
                .iter()
                .filter(|&&entry| entry < 0)
                .map(|entry| entry.unsigned_abs() as usize)
            {
                if child <= parent || levels.get(child) != Some(&0) || levels[parent] == MAX_LEVELS
                {
                    return Err(damaged("its nodes do not form a tree"));
                }
                levels[child] = levels[parent] + 1;
            }
        }
        Ok(Self { nodes, levels: levels.into_iter().max().unwrap_or(1) })
    }

    pub fn write(&self, writer: &mut Writer) {
        writer.list(&self.nodes, |writer, entries| {
            entries.iter().for_each(|entry| writer.u32(entry.cast_unsigned()))
        });
    }

    /// Builds the tree of a map whose width is a power of two. The bottom half is filled with
    /// `unused`.
    pub fn build(map: &Labels, unused: u32) -> Self {
        let mut tree = Self { nodes: Vec::new(), levels: 1 };
        tree.add_node(map, unused, (0, 0), map.size().width, 1);
        tree
    }

    fn add_node(
        &mut self,
        map: &Labels,
        unused: u32,
        (left, top): (u32, u32),
        side: u32,
        level: u32,
    ) -> i32 {
        let (number, half) = (self.nodes.len(), side / 2);
        self.nodes.push([0; 4]);
        self.levels = self.levels.max(level);
        self.nodes[number] = QUARTERS.map(|(column, row)| {
            let (x, y) = (left + column * half, top + row * half);
            if y >= map.size().height {
                return unused as i32;
            }
            let value = map.get(x, y);
            let is_even = (y..y + half).all(|y| {
                let runs = map.row(y);
                let run = runs[runs.partition_point(|run| run.end <= x)];
                run.label == value && run.end >= x + half
            });
            if is_even {
                value as i32
            } else {
                -self.add_node(map, unused, (x, y), half, level + 1)
            }
        });
        number as i32
    }

    /// The map's size at the tree's finest level.
    pub fn size(&self) -> Result<Size> {
        Size::new(1 << self.levels, 1 << (self.levels - 1))
    }

    /// The value of a cell at the finest level, and the width of the uniform square that holds it.
    fn leaf(&self, x: u32, y: u32) -> (u32, u32) {
        let (mut node, mut half) = (0, 1 << (self.levels - 1));
        loop {
            let entry =
                self.nodes[node][2 * usize::from(x & half != 0) + usize::from(y & half != 0)];
            if entry >= 0 {
                return (entry.cast_unsigned(), half);
            }
            (node, half) = (entry.unsigned_abs() as usize, half / 2);
        }
    }

    pub fn at(&self, point: Point) -> u32 {
        let cell = |at: f64, count: u32| ((at * f64::from(count)) as u32).min(count - 1);
        self.leaf(cell(point.x, 1 << self.levels), cell(point.y, 1 << (self.levels - 1))).0
    }

    /// Converts the tree to a label map, using `label` for each cell's value.
    pub fn labels(&self, label: impl Fn(u32) -> u32 + Sync) -> Result<Labels> {
        let size = self.size()?;
        Ok(Labels::from_rows(size, |y, runs| {
            let mut x = 0;
            while x < size.width {
                let (value, side) = self.leaf(x, y);
                x += side;
                push_run(runs, x, label(value));
            }
        }))
    }
}
