//! The navigator's layers that show an 8-bit bitmap: heights, rivers and painted terrain.

use std::collections::{BTreeMap, BTreeSet};

use super::check::painted_indices;
use super::port::indexed;
use super::{Layers, rivers};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::Color;
use crate::raster::png::{self, Pixels};
use crate::view::navigator::{Class, LAND, Layer, SEA, muted};

/// A bitmap, and what it holds.
pub(crate) enum Backdrop {
    /// The path, and the lowest grey level of land.
    Heights(String, u8),
    Rivers(String),
    /// The path, and the terrain that each index stands for.
    Ground(String, BTreeMap<u8, String>),
}

fn height_color(level: u8, shore: u8) -> Color {
    let shore = f32::from(shore);
    let scale = [
        (0.0, Color::rgb(24, 52, 96)),
        (shore - 1.0, Color::rgb(116, 168, 208)),
        (shore, Color::rgb(118, 164, 110)),
        (112.0, Color::rgb(204, 208, 140)),
        (145.0, Color::rgb(190, 150, 100)),
        (190.0, Color::rgb(140, 112, 100)),
        (255.0, Color::WHITE),
    ];
    Color::on_scale(&scale, level.into())
}

fn river_class(index: u8) -> Class {
    match index {
        rivers::SOURCE => Class::new("source", Color::rgb(0, 200, 0)),
        rivers::JOIN => Class::new("join", Color::rgb(255, 0, 0)),
        rivers::BRANCH => Class::new("branch", Color::rgb(255, 200, 0)),
        rivers::NARROWEST..=rivers::WIDEST => {
            let step = index - rivers::NARROWEST;
            let color = Color::rgb(40, 140, 220).mix(Color::rgb(0, 20, 110), f32::from(step) / 8.0);
            Class::new(format!("width {} (index {index})", step + 1), color)
        }
        rivers::WATER => Class::new("water", SEA.mix(Color::WHITE, 0.55)),
        rivers::LAND => Class::new("land", LAND),
        _ => Class::new(format!("no river (index {index})"), LAND.mix(Color::BLACK, 0.12)),
    }
}

impl Backdrop {
    fn name_and_path(&self) -> (&'static str, &str) {
        match self {
            Self::Heights(path, _) => ("Height", path.as_str()),
            Self::Rivers(path) => ("Rivers", path.as_str()),
            Self::Ground(path, _) => ("Painted terrain", path.as_str()),
        }
    }

    fn class(&self, index: u8, palette: &[[u8; 3]]) -> Class {
        match self {
            Self::Heights(_, shore) => {
                let side = if index < *shore { ", under water" } else { "" };
                Class::new(format!("{index}{side}"), height_color(index, *shore))
            }
            Self::Rivers(_) => river_class(index),
            Self::Ground(_, words) => {
                let name = match words.get(&index) {
                    Some(word) => format!("{word} (index {index})"),
                    None => format!("index {index}"),
                };
                Class::new(name, palette.get(usize::from(index)).copied().map_or(LAND, muted))
            }
        }
    }

    /// The layer. It is blank if the bitmap is missing or damaged, which the check reports.
    pub fn layer(&self, layers: &Layers) -> Layer {
        let (name, path) = self.name_and_path();
        let mut layer = Layer { name: name.to_owned(), is_ordered: true, ..Layer::default() };
        let Ok(Some(bitmap)) = indexed(layers, path) else { return layer };
        let (stored, mut palette, mut taken) = (bitmap.palette(), [LAND; 256], BTreeSet::new());
        let is_used = painted_indices(&bitmap);
        for index in (0..=u8::MAX).filter(|&index| is_used[usize::from(index)]) {
            let Class { name, color: Color([red, green, blue, _]), .. } =
                self.class(index, &stored);
            // The page tells the index under the pointer by its colour, so no two may be equal.
            let mut blues = (0..=u8::MAX).map(|nudge| blue ^ nudge);
            let blue = blues.find(|&blue| taken.insert([red, green, blue])).unwrap_or(blue);
            palette[usize::from(index)] = Color::rgb(red, green, blue);
            layer.readings.push(Class::new(name, palette[usize::from(index)]));
        }
        layer.classes = match self {
            Self::Heights(_, shore) => {
                let levels = [255, 190, 145, 112, *shore, *shore - 1, 0];
                Vec::from(levels.map(|level| self.class(level, &stored)))
            }
            _ => layer.readings.clone(),
        };
        layer.picture = Some(png::encode(bitmap.size(), Pixels::Indexed(&palette), |y, row| {
            row.copy_from_slice(bitmap.row(y));
        }));
        layer
    }

    /// The layer that a request asks to see, which must not be blank.
    pub fn required_layer(&self, layers: &Layers) -> Result<Layer> {
        let layer = self.layer(layers);
        if layer.picture.is_some() {
            return Ok(layer);
        }
        let message = format!("this layer needs `{}` as an 8-bit bitmap", self.name_and_path().1);
        Err(Diagnostic::error("USAGE_REQUEST", message)
            .remedy("add --base with the game's folder, or run `icbm-run check` to see the fault"))
    }
}
