//! Embeds the Lua stdlib, the starters and the Earth, and computes the build ID that goes into every cache key.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The files at or under `top`, each with its `/` path from there.
fn files(top: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let items = walkdir::WalkDir::new(top).sort_by_file_name().into_iter().flatten();
    items.filter(|item| item.file_type().is_file()).map(move |item| {
        let name = item.path().strip_prefix(top).unwrap_or(item.path());
        (name.to_string_lossy().replace('\\', "/"), item.into_path())
    })
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let mut id = blake3::Hasher::new();
    id.update(env::var("TARGET")?.as_bytes());
    // The annotations of the stdlib declare its settings, and no step's bytecode holds them.
    for input in ["src", "stdlib", "Cargo.toml", "Cargo.lock"] {
        println!("cargo::rerun-if-changed={input}");
        for (name, place) in files(&root.join(input)) {
            id.update(name.as_bytes()).update(blake3::hash(&fs::read(place)?).as_bytes());
        }
    }

    let out = PathBuf::from(env::var("OUT_DIR")?);
    for folder in ["stdlib", "starters", "recipes"] {
        println!("cargo::rerun-if-changed={folder}");
        let mut list = String::from("&[\n");
        let is_wanted = |name: &str| {
            folder != "recipes" || name.starts_with("earth") || name.starts_with("realworld/")
        };
        for (name, _) in files(&root.join(folder)).filter(|(name, _)| is_wanted(name)) {
            writeln!(
                list,
                "({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/{folder}/\", {name:?}))),"
            )?;
        }
        fs::write(out.join(format!("{folder}.rs")), list + "]")?;
    }
    fs::write(out.join("build-id"), id.finalize().as_bytes())?;
    Ok(())
}
