//! Writes the files that an EU4 mod lacks. Each writer reads the mod so far, adds what is missing,
//! and leaves the modder's work unchanged. Anything that has to be made up comes from `world`.

pub(crate) mod canals;
pub(crate) mod color_ids;
pub(crate) mod colors;
pub(crate) mod conversion;
pub(crate) mod groups;
pub(crate) mod moved;
pub(crate) mod places;
pub(crate) mod provinces;
pub(crate) mod relief;
pub(crate) mod terrain;
pub(crate) mod trade;
pub(crate) mod weather;

pub(crate) use provinces::Provinces;

use super::data::Settings;
use super::read::Reader;
use super::{Part, codes, stock, write};
use crate::diagnostic::Result;
use crate::files::{Encoding, Source, Text};
use crate::games::paradox::edit::{Splices, Workspace};
use crate::games::paradox::pictures::metres_of;
use crate::games::paradox::{Document, Item};
use crate::raster::bmp::Bmp;
use crate::raster::{Heights, Size};

/// A mod that is being completed.
pub(crate) struct ModDraft<'w, 'a> {
    pub files: &'w mut Workspace<'a>,
    pub settings: Settings,
}

impl<'w, 'a> ModDraft<'w, 'a> {
    pub fn new(files: &'w mut Workspace<'a>) -> Result<Self> {
        let settings = Reader::file(
            files.document(Part::DEFAULT_MAP)?.as_ref(),
            &mut Vec::new(),
            Reader::settings,
        );
        Ok(Self { files, settings })
    }

    pub fn path(&self, part: Part) -> String {
        part.path(&self.settings)
    }

    pub fn has(&self, path: &str) -> Result<bool> {
        self.files.with_layers(|layers| Ok(layers.find(path)?.is_some()))
    }

    pub fn document(&self, part: Part) -> Result<Option<Document>> {
        self.files.document(&self.path(part))
    }

    /// Reads the current contents of one of the map's scripts.
    pub fn read<T: Default>(
        &self,
        part: Part,
        read: impl FnOnce(&mut Reader, Item) -> T,
    ) -> Result<T> {
        Ok(Reader::file(self.document(part)?.as_ref(), &mut Vec::new(), read))
    }

    /// The scripts of a folder.
    pub fn folder(&self, folder: &str) -> Result<Vec<Document>> {
        self.files.with_layers(|layers| {
            Ok(crate::games::paradox::Documents::default().read_folder(layers, folder)?.to_vec())
        })
    }

    /// Makes a file, unless there is one.
    pub fn create(
        &mut self,
        path: &str,
        make: impl FnOnce(&Self) -> Result<Vec<u8>>,
    ) -> Result<()> {
        if !self.has(path)? {
            let bytes = make(self).map_err(|error| error.or_in_file(path))?;
            self.files.write(path, bytes);
        }
        Ok(())
    }

    /// Makes a text file, unless there is one with more than comments in it.
    pub fn create_text(
        &mut self,
        path: &str,
        make: impl FnOnce(&Self) -> Result<String>,
    ) -> Result<()> {
        let old = self.files.document(path)?;
        if old.is_none_or(|old| crate::games::paradox::table::rows(&old).next().is_none()) {
            let text = make(self).map_err(|error| error.or_in_file(path))?;
            self.append(path, &text)?;
        }
        Ok(())
    }

    /// Adds lines to the end of a text file, and creates the file if it is missing.
    pub fn append(&mut self, path: &str, lines: &str) -> Result<()> {
        match self.files.document(path)?.filter(|file| !file.text.content.is_empty()) {
            Some(file) => self.files.splice(&file, |splices| {
                lines.lines().for_each(|line| splices.append_line(line));
                Ok(())
            }),
            None => self.files.save(path, &Text::new(lines, Encoding::Windows1252, false)),
        }
    }

    /// Edits a script, and creates it if it is missing.
    pub fn edit(
        &mut self,
        path: &str,
        edit: impl FnOnce(Item, &mut Splices) -> Result<()>,
    ) -> Result<()> {
        self.append(path, "")?;
        self.files.edit(path, edit)
    }

    /// Adds IDs to the named lists of a script, and creates any list that is missing.
    pub fn add_ids(&mut self, path: &str, lists: &[(&str, Vec<u32>)]) -> Result<()> {
        self.edit(path, |root, splices| {
            for (name, ids) in lists {
                match root.get(name) {
                    Some(list) => splices.add_ids(list, ids.iter().copied()),
                    None => {
                        write::province_list(&super::data::Group::new(*name, ids.iter().copied()))?
                            .lines()
                            .for_each(|line| splices.append_line(line))
                    }
                }
            }
            Ok(())
        })
    }

    /// An 8-bit part of the map, which must have `size` if that is given.
    pub fn bitmap(&self, part: Part, size: Option<Size>) -> Result<Bmp> {
        let path = self.path(part);
        let bytes = self.files.read(&path)?;
        let missing = || {
            codes::FILE_MISSING
                .say(format!("there is no `{path}` to work from"))
                .remedy("add it, or list the step that makes it among this step's needs")
        };
        let checked = |bitmap: Bmp| match size {
            _ if bitmap.header().bits != 8 => Err(codes::BITMAP_DEPTH
                .say(format!("the bitmap has {} bits a pixel, not 8", bitmap.header().bits))),
            Some(size) if size != bitmap.size() => Err(codes::PICTURE_SIZE
                .say(format!("the picture is {}, but the map is {size}", bitmap.size()))),
            _ => Ok(bitmap),
        };
        let label = self.files.with_layers(|layers| Ok(layers.label(&path)))?;
        Bmp::parse(bytes.ok_or_else(missing)?)
            .and_then(checked)
            .map_err(|error| error.in_file(label))
    }

    /// The grey levels of the height map.
    pub fn levels(&self, size: Option<Size>) -> Result<Heights> {
        let bitmap = self.bitmap(Part::Heights, size)?;
        Ok(Heights::from_fn(bitmap.size(), |x, y| bitmap.row(y)[x as usize].into()))
    }

    /// The height map in metres, with all water at 0.
    pub fn metres(&self, size: Size) -> Result<Heights> {
        Ok(self.levels(Some(size))?.map(|level| metres_of(level, stock::SEA_LEVEL.into())))
    }
}
