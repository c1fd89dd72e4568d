//! The board of Hexholm, a made-up game, as a module for recipes.
//!
//! A board is drawn as text, with one letter for each tile. The game reads `HEXH`, the width and
//! the height as 16-bit numbers, low byte first, and then those letters row by row.

use icbm_run::diagnostic::{Diagnostic, Result};
use icbm_run::extension::{Call, Class, Module, Pixels, UserData, Value};

const MAGIC: &[u8] = b"HEXH";
const SEA: u8 = b'~';
const HARBOUR: u8 = b'H';
/// Each kind of tile: its letter and its colour.
const TILES: [(u8, [u8; 3]); 4] = [
    (SEA, [40, 90, 160]),
    (b'.', [120, 170, 90]),
    (b'^', [130, 120, 110]),
    (HARBOUR, [230, 200, 60]),
];

#[derive(Clone)]
pub struct Board {
    width: u16,
    height: u16,
    tiles: Vec<u8>,
}

// The game's own file is a fine encoding for the cache: equal boards give equal bytes.
impl UserData for Board {
    const NAME: &'static str = "hexholm.Board";

    fn encode(&self) -> Vec<u8> {
        [MAGIC, &self.width.to_le_bytes(), &self.height.to_le_bytes(), &self.tiles].concat()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (&[a, b, c, d], tiles) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
        let (width, height) = (u16::from_le_bytes([a, b]), u16::from_le_bytes([c, d]));
        let is_whole = tiles.len() == usize::from(width) * usize::from(height);
        is_whole.then(|| Self { width, height, tiles: tiles.to_vec() })
    }
}

fn tile(letter: char) -> Result<u8> {
    TILES.iter().map(|tile| tile.0).find(|&byte| char::from(byte) == letter).ok_or_else(|| {
        Diagnostic::error("HEXHOLM_TILE", format!("`{letter}` is no tile")).remedy("use ~ . ^ or H")
    })
}

impl Board {
    fn new(width: usize, tiles: Vec<u8>) -> Result<Self> {
        match (u16::try_from(width), tiles.len().checked_div(width).map(u16::try_from)) {
            (Ok(width), Some(Ok(height))) => Ok(Self { width, height, tiles }),
            _ => Err(Diagnostic::error("HEXHOLM_SIZE", "a board has 1 to 65535 tiles a side")),
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let (mut tiles, mut width) = (Vec::new(), None);
        for (line, row) in (1..).zip(text.trim_end().lines().map(str::trim_end)) {
            for (column, letter) in (1..).zip(row.chars()) {
                tiles.push(tile(letter).map_err(|error| error.at((line, column)))?);
            }
            if *width.get_or_insert(row.len()) != row.len() {
                let error =
                    Diagnostic::error("HEXHOLM_SIZE", "this row is not as long as the first");
                return Err(error.at_line(line));
            }
        }
        Self::new(width.unwrap_or(0), tiles)
    }

    /// Each pixel becomes the tile of the nearest colour.
    fn from_pixels(pixels: &Pixels) -> Result<Self> {
        let nearest = |pixel: &[u8]| {
            let distance = |color: [u8; 3]| {
                color.iter().zip(pixel).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>()
            };
            TILES.iter().min_by_key(|tile| distance(tile.1)).map_or(SEA, |tile| tile.0)
        };
        Self::new(pixels.width as usize, pixels.rgb.chunks(3).map(nearest).collect())
    }

    fn index(&self, x: u16, y: u16) -> Option<usize> {
        (x < self.width && y < self.height)
            .then(|| usize::from(y) * usize::from(self.width) + usize::from(x))
    }

    /// The six tiles round one. Odd rows lie half a tile to the right.
    fn neighbours(&self, x: u16, y: u16) -> impl Iterator<Item = u8> {
        let left = if y.is_multiple_of(2) { -1 } else { 0 };
        let steps = [(-1, 0), (1, 0), (left, -1), (left + 1, -1), (left, 1), (left + 1, 1)];
        steps.into_iter().filter_map(move |(right, down)| {
            Some(
                self.tiles
                    [self.index(x.checked_add_signed(right)?, y.checked_add_signed(down)?)?],
            )
        })
    }
}

fn load(call: &mut Call) -> Result<Value> {
    let path: String = call.argument()?;
    let board = Board::parse(&call.read_text(&path)?).map_err(|error| error.in_file(path))?;
    Ok(Value::userdata(board))
}

fn set(call: &mut Call, board: &mut Board) -> Result<()> {
    let (x, y, letter) = (call.argument()?, call.argument()?, call.argument()?);
    let off = || Diagnostic::error("HEXHOLM_SIZE", format!("{x},{y} is off the board"));
    let index = board.index(x, y).ok_or_else(off)?;
    board.tiles[index] = tile(letter)?;
    Ok(())
}

fn check(call: &mut Call, board: &Board) -> Result<Value> {
    let places = (0..board.height).flat_map(|y| (0..board.width).map(move |x| (x, y)));
    for ((x, y), &here) in places.zip(&board.tiles) {
        if here == HARBOUR && !board.neighbours(x, y).any(|tile| tile == SEA) {
            let finding =
                Diagnostic::warning("HEXHOLM_DRY_HARBOUR", "no ship can reach this harbour");
            call.report(finding.at_pixel(x.into(), y.into()).remedy("move it to the coast"))?;
        }
    }
    Ok(Value::default())
}

fn image(_: &mut Call, board: &Board) -> Result<Value> {
    let color =
        |letter: &u8| TILES.iter().find(|tile| tile.0 == *letter).map_or([0; 3], |tile| tile.1);
    Value::image(
        board.width.into(),
        board.height.into(),
        board.tiles.iter().flat_map(color).collect(),
    )
}

/// `require "hexholm"`.
pub fn module() -> Module {
    let board = Class::<Board>::new()
        .field("width", |board| board.width)
        .field("height", |board| board.height)
        .edit("set(x, y, tile)", set)
        .method("check()", check)
        .method("image()", image)
        .method("bytes()", |_, board| Ok(Value::bytes(board.encode())));
    // The text of this file is the version, so no edit of it can meet a stale cache.
    Module::new("hexholm", include_str!("format.rs"))
        .function("load(path)", load)
        .function("from_image(image)", |call| {
            Board::from_pixels(&call.image()?).map(Value::userdata)
        })
        .class(board)
}
