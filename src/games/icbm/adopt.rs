//! Moves what a run of the game made from its Documents folder to `adopted/` beside the recipe.
//!
//! The build lists the products that it asked the game for in `handover.json`. Each product gets a
//! folder named after its inputs, and is complete once its `record.json` is written. The game's
//! copies are deleted only after that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::data_path::output_folder;
use super::mask::{Navigation, Outlines, Passable, globe};
use super::rules;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{
    Entry, Folder, Source, Uninterrupted, io_error, is_temporary, path, write_durable,
};
use crate::games::{Adopted, NextRun};
use crate::order::Order;
use crate::raster::Surface;

const VERSION: u32 = 1;
/// Lists the products that the next run of the game must make.
const HANDOVER: &str = "handover.json";
/// Tells the user what to do in the game for that run.
const INSTRUCTIONS: &str = "next-run.txt";
/// Lists every product of a map that does not borrow another map's binaries.
const INPUTS: &str = "inputs.json";

#[derive(Deserialize)]
struct Handover {
    version: u32,
    map: String,
    products: Vec<Product>,
}

#[derive(Deserialize)]
struct Product {
    name: String,
    title: String,
    inputs: String,
    files: Vec<String>,
    #[serde(default)]
    optional: Vec<String>,
    #[serde(default)]
    rewritten: Vec<String>,
    models: Option<Models>,
    /// The source of a mask, in the built mod.
    drawing: Option<String>,
}

#[derive(Deserialize)]
struct Models {
    folder: String,
    cities: BTreeMap<String, String>,
}

#[derive(Serialize)]
struct Record<'a> {
    version: u32,
    /// The version of icbm-run. The records of the first release lack it.
    adopted_by: &'a str,
    product: &'a str,
    inputs: &'a str,
    /// Whether the product's files are in the mod itself, not in this folder.
    in_place: bool,
    files: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cities: Option<&'a BTreeMap<String, String>>,
}

fn modified(place: &Path) -> Option<SystemTime> {
    place.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// When a file arrived at its path. The modification time is not enough, because a copy can keep
/// it.
fn arrived(place: &Path) -> Option<SystemTime> {
    let metadata = place.metadata().ok()?;
    let time = metadata.modified().ok().max(metadata.created().ok());
    #[cfg(unix)]
    let time = {
        use std::os::unix::fs::MetadataExt;
        let (seconds, nanoseconds) = (metadata.ctime(), metadata.ctime_nsec());
        let changed = std::time::Duration::new(seconds.try_into().ok()?, nanoseconds as u32);
        time.max(SystemTime::UNIX_EPOCH.checked_add(changed))
    };
    time
}

/// Finds the mod that has the maps: `out` itself, or a folder in it if the recipe builds for
/// several games.
fn built_mod(out: &Path) -> Result<PathBuf> {
    let Ok(folder) = Folder::open(out, "") else { return Ok(out.to_owned()) };
    if folder.find("MAPS")?.is_none() {
        for inner in folder.list("")?.iter().filter(|entry| entry.is_dir) {
            if folder.find(&path::join(&inner.path, "MAPS"))?.is_some() {
                return Ok(folder.place(&inner.path));
            }
        }
    }
    Ok(out.to_owned())
}

/// Reads the product list called `name` of each map in a built mod, and returns it with its path.
fn lists(out: &Path, name: &str) -> Result<Vec<(String, Handover)>> {
    let Ok(folder) = Folder::open(out, "") else { return Ok(Vec::new()) };
    let mut lists = Vec::new();
    for map in folder.list("MAPS")?.iter().filter(|entry| entry.is_dir) {
        let Some(file) = folder.find(&format!("{}/SRC/{name}", map.path))? else { continue };
        let list = serde_json::from_slice::<Handover>(&folder.require(&file.path)?)
            .ok()
            .filter(|list| list.version == VERSION);
        let unreadable = || {
            rules::ADOPTED
                .say("this file is damaged, or another version of icbm-run wrote it")
                .remedy("build again")
        };
        lists.push((file.path.clone(), list.ok_or_else(|| unreadable().in_file(file.path))?));
    }
    Ok(lists)
}

/// One product's folder under `adopted/`.
struct ProductFolder<'a> {
    product: &'a Product,
    place: PathBuf,
}

impl<'a> ProductFolder<'a> {
    fn new(recipe_folder: &Path, map: &str, product: &'a Product) -> Result<Self> {
        let name =
            format!("{}-{}", product.name, product.inputs.chars().take(16).collect::<String>());
        // The names come from a recipe, which must not choose where this writes.
        let folder = path::normalize(&format!("{map}/{name}"))?;
        path::check_portable(&folder)?;
        Ok(Self { product, place: recipe_folder.join("adopted").join(folder) })
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let place = self.place.join(name);
        write_durable(&place, bytes)
            .map_err(|error| io_error("write", place.display().to_string(), &error))
    }

    fn record(&self, files: Option<&[Entry]>) -> Result<()> {
        let record = Record {
            version: VERSION,
            adopted_by: env!("CARGO_PKG_VERSION"),
            product: &self.product.name,
            inputs: &self.product.inputs,
            in_place: files.is_none(),
            files: files.unwrap_or_default().iter().map(Entry::name).collect(),
            cities: self.product.models.as_ref().map(|models| &models.cities),
        };
        self.write("record.json", format!("{:#}\n", serde_json::json!(record)).as_bytes())
    }

    /// Removes the temporary files of an adoption that was killed.
    fn remove_temporary_files(&self) {
        let items = walkdir::WalkDir::new(&self.place).into_iter().flatten();
        for item in items.filter(|item| item.file_name().to_str().is_some_and(is_temporary)) {
            drop(std::fs::remove_file(item.path()));
        }
    }

    fn has_record(&self) -> bool {
        self.place.join("record.json").is_file()
    }
}

/// Records the map's existing binaries as up to date with its current sources.
pub(crate) fn as_it_is(recipe_folder: &Path, out: &Path) -> Result<Adopted> {
    let mut adopted = Adopted::default();
    for (_, list) in lists(&built_mod(out)?, INPUTS)? {
        for product in &list.products {
            let target = ProductFolder::new(recipe_folder, &list.map, product)?;
            if !target.has_record() {
                target.record(None)?;
                adopted.products.push(product.title.clone());
            }
        }
    }
    Ok(adopted)
}

/// The files of one product in the Documents folder.
struct ProductFiles<'a> {
    target: ProductFolder<'a>,
    binaries: Vec<Entry>,
    rewritten: Vec<Entry>,
    /// Whether an interrupted adoption has already copied all the files.
    is_stored: bool,
}

fn find_product_files<'a>(
    target: ProductFolder<'a>,
    game: &Folder,
    asked: Option<SystemTime>,
    force: bool,
) -> Result<ProductFiles<'a>> {
    let product = target.product;
    let file = |path: &String| -> Result<Option<Entry>> {
        // Take only files under `MAPS`, never a saved game or the game's settings.
        let is_map_file = path::fold(&path::normalize(path)?).starts_with("maps/");
        Ok(game.find(path)?.filter(|entry| is_map_file && !entry.is_dir))
    };
    let present = |paths: &[String]| {
        paths.iter().filter_map(|path| file(path).transpose()).collect::<Result<Vec<_>>>()
    };
    let mut binaries = present(&product.files)?;
    let mut missing = product.files.iter().find(|path| !matches!(file(path), Ok(Some(_)))).cloned();
    if let Some(models) = &product.models {
        binaries = present(&Vec::from_iter(
            game.list(&models.folder)?.into_iter().map(|entry| entry.path),
        ))?;
        missing = (binaries.is_empty() && !force).then(|| format!("{}/*.bin", models.folder));
    }
    binaries.extend(present(&product.optional)?);

    let is_copied = |entry: &Entry| {
        std::fs::read(target.place.join(entry.name())).ok() == game.read(&entry.path).ok().flatten()
    };
    let is_stored = target.has_record() && binaries.iter().all(is_copied);
    if let Some(missing) = missing.filter(|_| !is_stored) {
        let error = rules::NOT_MADE.say(format!(
            "the game has not made {}: there is no `{}`",
            product.title,
            game.label(&missing)
        ));
        return Err(if product.models.is_some() {
            error.remedy(
                "start the map in the game's Cheats build; if it had no model to make, add --force",
            )
        } else {
            error
        });
    }
    for entry in binaries.iter().filter(|_| !is_stored) {
        let (place, label) = (game.place(&entry.path), game.label(&entry.path));
        if place.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            return Err(rules::NOT_MADE
                .say("the file is empty: the game did not finish it")
                .in_file(label));
        } else if modified(&place) < asked {
            return Err(rules::MADE_TOO_EARLY
                .say("the game made this file before it had the build that asks for it")
                .in_file(label));
        }
    }
    Ok(ProductFiles { target, binaries, rewritten: present(&product.rewritten)?, is_stored })
}

/// Fails if a mask that the game made has other coasts than the drawing in `out`. A file's time can
/// mislead, as after a backup is restored. A mask that we cannot read is left to `check`.
fn compare_mask(product: &Product, game: &Folder, out: &Path) -> Result<()> {
    let (Some(drawing), Some(file)) = (&product.drawing, product.files.first()) else {
        return Ok(());
    };
    let read = |bytes: Vec<u8>| Navigation::read(&bytes, Passable::Water).ok();
    let Some(made) = game.read(file)?.and_then(read) else { return Ok(()) };
    let drawn = Outlines::from_svg(&Folder::open(out, "")?.require(drawing)?, None)?;
    let size = globe(2048)?;
    let sides =
        made.outlines().land(size).combine(&drawn.land(size), |made, drawn| made ^ drawn)?;
    // The file does not say which side is land, and the game may smooth a coast by a pixel or two.
    let [same, different] =
        [0, 1].map(|side| sides.mask(|found| found == side).shrink(2.0, Surface::Cylinder).count());
    if same.min(different) == 0 {
        return Ok(());
    }
    let message = format!("the game made this mask from other coasts than those of `{drawing}`");
    Err(rules::MADE_TOO_EARLY.say(message).in_file(game.label(file)))
}

/// The time since which the game has had the request in `list`. Older files were made from other
/// inputs.
///
/// Fails if the game has a copy of the mod whose request differs from the one in `out`.
fn asked_since(documents: &Folder, out: &Path, list: &str) -> Result<Option<SystemTime>> {
    let (built, mut installed_at) = (std::fs::read(out.join(list)).ok(), None);
    for installed in documents.list("MODS")?.iter().filter(|entry| entry.is_dir) {
        let Some(copy) = documents.find(&path::join(&installed.path, list))? else { continue };
        if documents.read(&copy.path)? != built {
            let error = rules::MADE_TOO_EARLY
                .say("the game ran this copy of the mod, which is from another build");
            return Err(error.in_file(documents.label(&installed.path)).remedy(
                "replace it with the new build and start the map again, or name it with --out",
            ));
        }
        installed_at = installed_at.max(arrived(&documents.place(&copy.path)));
    }
    Ok(installed_at.or_else(|| modified(&out.join(list))))
}

/// Finds all the files of the run that a map of the mod in `out` asks for. Also returns the folder
/// that holds them.
fn find_run<'a>(
    recipe_folder: &Path,
    out: &Path,
    lists: &'a [(String, Handover)],
    documents: &Path,
    force: bool,
) -> Result<(Folder, Vec<ProductFiles<'a>>)> {
    if lists.is_empty() {
        let error = rules::NOT_MADE
            .say(format!("no map in `{}` waits for a run of the game", out.display()));
        return Err(error.remedy("build the recipe first, and give `adopt` the same --out"));
    }
    let open = |folder: &Path| Folder::open(folder, &folder.display().to_string());
    let output = output_folder(documents)?;
    if !output.is_dir() {
        let message = format!(
            "there is no folder `{}`, which `DataPath` in ICBM.CFG names",
            output.display()
        );
        return Err(rules::NOT_MADE
            .say(message)
            .remedy("start the map in the game, or write a whole path after `DataPath`"));
    }
    let (game, documents) = (open(&output)?, open(documents)?);

    // The game runs one map at a time, so it is enough if one of the maps is ready.
    let (mut found, mut refusal) = (Vec::new(), None::<Diagnostic>);
    for (file, list) in lists {
        let asked = if force { None } else { asked_since(&documents, out, file)? };
        let of_product = |product| {
            let files = find_product_files(
                ProductFolder::new(recipe_folder, &list.map, product)?,
                &game,
                asked,
                force,
            )?;
            if !force && !files.is_stored {
                compare_mask(product, &game, out)?;
            }
            Ok(files)
        };
        match list.products.iter().map(of_product).collect::<Result<Vec<_>>>() {
            Ok(ready) => found.extend(ready),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    match refusal.filter(|_| found.is_empty()) {
        Some(refusal) => Err(refusal),
        None => Ok((game, found)),
    }
}

/// Reads the instructions that the build wrote for each map that waits for a run.
pub(super) fn next_run(out: &Path) -> Result<NextRun> {
    let mod_folder = built_mod(out)?;
    let mut instructions = Vec::new();
    for (list, _) in lists(&mod_folder, HANDOVER)? {
        let file = path::join(path::split(&list).0, INSTRUCTIONS);
        let text = Folder::open(&mod_folder, "")?.require(&file)?;
        instructions.push(String::from_utf8_lossy(&text).into_owned());
    }
    Ok(NextRun { mod_folder, instructions })
}

/// The binaries that [`adopt`] would move now, or none if a run is not complete.
pub(super) fn made_files(
    recipe_folder: &Path,
    out: &Path,
    documents: &Path,
) -> Result<Vec<PathBuf>> {
    let out = &built_mod(out)?;
    let lists = lists(out, HANDOVER)?;
    let (game, found) = match find_run(recipe_folder, out, &lists, documents, false) {
        Err(error) if error.code == rules::NOT_MADE.code => return Ok(Vec::new()),
        run => run?,
    };
    Ok(found.iter().flat_map(|files| &files.binaries).map(|file| game.place(&file.path)).collect())
}

/// Adopts all the products that the mod in `out` asks for, or none. `documents` is the game's
/// folder in Documents.
pub(crate) fn adopt(
    recipe_folder: &Path,
    out: &Path,
    documents: &Path,
    force: bool,
) -> Result<Adopted> {
    let out = &built_mod(out)?;
    let lists = lists(out, HANDOVER)?;
    let (game, found) = find_run(recipe_folder, out, &lists, documents, force)?;

    let _whole = Uninterrupted::begin();
    let mut adopted = Adopted::default();
    for ProductFiles { target, binaries, rewritten, is_stored } in &found {
        target.remove_temporary_files();
        for (folder, entries) in [("", binaries), ("rewritten", rewritten)] {
            for entry in entries {
                target.write(&path::join(folder, entry.name()), &game.require(&entry.path)?)?;
                adopted.files.push(entry.path.clone());
            }
        }
        if !is_stored {
            target.record(Some(binaries))?;
        }
        adopted.products.push(target.product.title.clone());
    }
    adopted.files.order_by(Ord::cmp);
    adopted.files.dedup();
    for file in &adopted.files {
        let place = game.place(file);
        std::fs::remove_file(&place)
            .map_err(|error| io_error("remove the game's copy", game.label(file), &error))?;
        place
            .ancestors()
            .skip(1)
            .take(file.matches('/').count())
            .take_while(|folder| std::fs::remove_dir(folder).is_ok())
            .for_each(drop);
    }
    Ok(adopted)
}
