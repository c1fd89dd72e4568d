//! The colour maps, the atlases and the reflection.

use super::Checker;
use crate::diagnostic::{Result, Severity};
use crate::files::Source;
use crate::games::eu4::{codes, stock};
use crate::games::paradox::check::misfit;
use crate::raster::Size;
use crate::raster::dds::{Dds, Format};

const SHADER: &str = "gfx/FX/pdxmap.shader";

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let mut missing = Vec::new();
    for path in stock::color_maps() {
        if checker.layers.find(&path)?.is_none() {
            missing.push(path);
        } else if let Some((size, format, levels, _)) = open(checker, &path)? {
            color_map(checker, &path, size, format, levels);
        }
    }
    match missing.first() {
        Some(first) if checker.map.has_custom_size() => {
            let message = super::listing(
                "colour maps that are the game's own, made for a map of another size",
                missing.iter(),
            );
            checker.in_file(first, codes::FILE_MISSING.say_as(Severity::Warning, message));
        }
        Some(_) => checker.skip("colour maps"),
        None => {}
    }
    let side = atlas_side(checker)?;
    for name in ["atlas0", "atlas_normal0", "reflection"] {
        let path = &stock::texture(name);
        let Some((size, format, levels, is_cube)) = open(checker, path)? else { continue };
        if name == "reflection" && !is_cube {
            checker.in_file(path, codes::TEXTURE_FORMAT.say("the texture is not a cube map"));
        }
        if format != Format::Dxt5 {
            checker.in_file(path, codes::TEXTURE_FORMAT.say("the texture is not DXT5"));
        }
        if levels == 1 {
            checker.in_file(path, codes::TEXTURE_MIPMAPS.say("the texture has no mipmaps"));
        }
        let message = match side {
            _ if name == "reflection" => continue,
            Some((tiles, texels))
                if [size.width, size.height].map(f64::from) != [tiles * texels; 2] =>
            {
                format!(
                    "the atlas is {size}, but the shader has {tiles} tiles of {texels} pixels a side"
                )
            }
            None if size.width != size.height => {
                format!("the atlas is {size}, which is not square")
            }
            _ => continue,
        };
        checker.in_file(path, codes::ATLAS_SIZE.say(message));
    }
    Ok(())
}

/// A texture's size, format and number of levels, and whether it is a cube.
fn open(checker: &mut Checker, path: &str) -> Result<Option<(Size, Format, u32, bool)>> {
    let Some(bytes) = checker.layers.read(path)? else { return Ok(None) };
    let texture = Dds::parse(&bytes)
        .map_err(|error| checker.in_file(path, codes::TEXTURE_UNREADABLE.adopt(error)));
    Ok(texture.ok().map(|dds| (dds.size, dds.format, dds.levels, dds.is_cube)))
}

fn color_map(checker: &mut Checker, path: &str, size: Size, format: Format, levels: u32) {
    if let Some(message) = misfit(checker.map, size, 2) {
        checker.in_file(path, codes::PICTURE_SIZE.say(message));
    }
    match format {
        Format::Plain { bytes: 4, .. } => {}
        Format::Plain { .. } => checker.in_file(
            path,
            codes::TEXTURE_FORMAT.say("the colour map has fewer than 32 bits a pixel"),
        ),
        _ => checker.in_file(
            path,
            codes::TEXTURE_FORMAT.say_as(Severity::Info, "the colour map is compressed"),
        ),
    }
    if levels > 1 {
        checker.in_file(path, codes::TEXTURE_MIPMAPS.say("the colour map has mipmaps"));
    }
}

/// The shader's tiles per side and pixels per tile, if some layer has the shader.
fn atlas_side(checker: &mut Checker) -> Result<Option<(f64, f64)>> {
    let Some(shader) = checker.layers.read_text(SHADER)? else {
        if checker.layers.find(&stock::texture("atlas0"))?.is_some() {
            checker.skip("the atlas against pdxmap.shader");
        }
        return Ok(None);
    };
    let constant = |name: &str| {
        shader.content.split(['\r', '\n']).find_map(|line| {
            let code = line.split("//").next()?;
            let mut words = code
                .split(|c: char| c.is_whitespace() || "=;".contains(c))
                .filter(|word| !word.is_empty());
            words.find(|&word| word == name)?;
            words.next()?.trim_end_matches('f').parse::<f64>().ok()
        })
    };
    Ok(constant("NUM_TILES").zip(constant("TEXELS_PER_TILE")))
}
