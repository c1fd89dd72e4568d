//! Modules and userdata that a program which embeds the [`Host`](crate::Host) gives to its recipes.
//!
//! ```
//! use icbm_run::Host;
//! use icbm_run::extension::{Module, Value};
//!
//! let words = Module::new("words", "1").function("count(path)", |call| {
//!     let path: String = call.argument()?;
//!     Value::data(&call.read_text(&path)?.split_whitespace().count())
//! });
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("names.txt"), "Aster Bora Cale")?;
//! let recipe = r#"step("count", function()
//!     out.write("count.txt", require("words").count("names.txt"))
//! end)"#;
//! let out = folder.path().join("mod");
//! assert!(Host::from_text(recipe, folder.path(), &out).module(words).build().ok);
//! assert_eq!(std::fs::read_to_string(out.join("count.txt"))?, "3");
//! # Ok::<(), std::io::Error>(())
//! ```

mod data;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bind::{self, Arguments, Bytes, FromValue, Function, IntoValue, Plain, Ref};
use crate::diagnostic::{Diagnostic, Result};
pub use crate::engine::UserData;
use crate::engine::{self, Job, Object, Report};
use crate::files::{Source, Text};
use crate::geo;
use crate::raster::{Heights, Image, Labels, Mask, Size};
pub use data::{Grid, Property, Shape, ShapeKind, Shapes};

/// What `require "name"` gives.
///
/// A function's result may depend only on its arguments, on what it reads through its [`Call`] and
/// on the module's version. Otherwise the cache gives stale results.
#[derive(Clone)]
#[must_use]
pub struct Module {
    pub(crate) declared: bind::Module,
    pub(crate) version: String,
}

/// The fields and methods of the userdata `T`.
#[must_use]
pub struct Class<T>(bind::Class<T>);

/// One call from Lua: its arguments, taken in order, and the files of the step that made it.
pub struct Call<'a, 'b> {
    job: &'a Job,
    arguments: &'a mut Arguments<'b>,
}

/// What a function returns to Lua, or what a step returned. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Value(Option<engine::Value>);

/// The pixels of a recipe's `Image`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pixels {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// Red, green and blue of each pixel, row by row from the top left.
    pub rgb: Vec<u8>,
}

fn pixels(image: &Image) -> Pixels {
    Pixels { width: image.size().width, height: image.size().height, rgb: image.to_rgb() }
}

fn function(
    head: &'static str,
    body: impl Fn(&mut Call<'_, '_>, Option<&mut Object>) -> Result<Value> + Send + Sync + 'static,
) -> Function {
    Function::untyped(head, move |job, this, arguments| {
        Ok(Vec::from_iter(body(&mut Call { job, arguments }, this)?.0))
    })
}

impl Module {
    /// An empty module. `version` enters every cache key: change it whenever a function's result or
    /// a class's encoding may change.
    pub fn new(name: &'static str, version: impl Into<String>) -> Self {
        Self { declared: bind::Module::new(name, ""), version: version.into() }
    }

    /// Adds a function. `head` is its name with those of its parameters: `load(path)`.
    pub fn function(
        mut self,
        head: &'static str,
        body: impl Fn(&mut Call<'_, '_>) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        self.declared.functions.push(function(head, move |call, _| body(call)));
        self
    }

    /// Adds a kind of userdata, which steps can then return and the cache can keep.
    pub fn class<T: UserData>(self, class: Class<T>) -> Self {
        Self { declared: self.declared.class(class.0), ..self }
    }
}

impl<T: UserData> Default for Class<T> {
    fn default() -> Self {
        Self(bind::Class::new(""))
    }
}

impl<T: UserData> Class<T> {
    /// A class with no members yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a read-only field of plain data: `value.name`.
    pub fn field<R: Serialize>(
        mut self,
        name: &'static str,
        get: impl Fn(&T) -> R + Send + Sync + 'static,
    ) -> Self {
        self.0.info().fields.push(function(name, move |call, this| {
            Value::data(&get(call.receiver::<T, _>(this.and_then(|this| Object::get(this)))?))
        }));
        self
    }

    /// Adds a method: `value:name(…)`. `head` is as for [`Module::function`].
    pub fn method(
        mut self,
        head: &'static str,
        body: impl Fn(&mut Call<'_, '_>, &T) -> Result<Value> + Send + Sync + 'static,
    ) -> Self {
        self.0.info().methods.push(function(head, move |call, this| {
            let this = call.receiver::<T, _>(this.and_then(|this| Object::get(this)))?;
            body(call, this)
        }));
        self
    }

    /// Adds a method that changes its value and returns it. No other step sees the change.
    pub fn edit(
        mut self,
        head: &'static str,
        body: impl Fn(&mut Call<'_, '_>, &mut T) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        let mut method = function(head, move |call, this| {
            let this = call.receiver::<T, _>(this.and_then(Object::get_mut))?;
            body(call, this).map(|()| Value::default())
        });
        method.edits = true;
        self.0.info().methods.push(method);
        self
    }
}

impl Call<'_, '_> {
    fn receiver<T: UserData, R>(&self, this: Option<R>) -> Result<R> {
        this.ok_or_else(|| bind::no_receiver(T::NAME, self.arguments))
    }

    /// The next argument as plain data, read like its JSON. An `Option` may be left out.
    pub fn argument<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.arguments.take().map(|Plain(value)| value)
    }

    /// The next argument as a Lua string, which need not be UTF-8.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        self.arguments.take().map(|Bytes(bytes)| bytes)
    }

    /// The next argument as userdata. It is shared, not copied.
    pub fn userdata<T: UserData>(&mut self) -> Result<impl std::ops::Deref<Target = T> + use<T>> {
        self.arguments.take::<Ref<T>>()
    }

    /// The next argument as an `Image`, without its transparency.
    pub fn image(&mut self) -> Result<Pixels> {
        self.arguments.take::<Ref<Image>>().map(|image| pixels(&image))
    }

    /// The next argument as a `Mask`.
    pub fn mask(&mut self) -> Result<Grid<bool>> {
        self.arguments.take::<Ref<Mask>>().map(|mask| data::from_mask(&mask))
    }

    /// The next argument as `Labels`.
    pub fn labels(&mut self) -> Result<Grid<u32>> {
        self.arguments.take::<Ref<Labels>>().map(|labels| data::from_labels(&labels))
    }

    /// The next argument as `Heights`.
    pub fn heights(&mut self) -> Result<Grid<f32>> {
        self.arguments.take::<Ref<Heights>>().map(|heights| data::from_heights(&heights))
    }

    /// The next argument as `Shapes`.
    pub fn shapes(&mut self) -> Result<Shapes> {
        self.arguments.take::<Ref<geo::Shapes>>().map(|shapes| data::from_shapes(&shapes))
    }

    /// A file's bytes, as `fs.read` gives them. The file becomes an input of the step.
    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.job.require(path)
    }

    /// A file's text, in whichever encoding it was saved. Line ends stay as they are.
    pub fn read_text(&self, path: &str) -> Result<String> {
        Text::plain(self.read(path)?).map_err(|error| error.in_file(path))
    }

    /// Whether there is such a file or folder. The step runs again when that changes.
    pub fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.job.find(path)?.is_some())
    }

    /// The files that match a pattern, as `fs.glob` gives them.
    pub fn glob(&self, pattern: &str) -> Result<Vec<String>> {
        self.job.glob(pattern)
    }

    /// Makes a file an output of the step.
    pub fn write(&self, path: &str, bytes: &[u8]) -> Result<()> {
        self.job.write(path, bytes)
    }

    /// Reports a finding, which a cached step reports again. An error fails the step when it ends.
    pub fn report(&self, finding: Diagnostic) -> Result<()> {
        self.job.report(finding)
    }
}

impl Value {
    /// Plain data: the Lua value that looks like this one's JSON.
    pub fn data(data: &impl Serialize) -> Result<Self> {
        let json = serde_json::to_value(data).map_err(|error| {
            Diagnostic::error("RECIPE_VALUE", format!("the result is not plain data: {error}"))
        })?;
        Ok(Self(Some(Plain(json).into_value())))
    }

    /// A Lua string, which need not be UTF-8.
    pub fn bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self(Some(engine::Value::text(bytes)))
    }

    /// Userdata. A module must have its [`Class`].
    pub fn userdata(data: impl UserData) -> Self {
        Self(Some(data.into_value()))
    }

    /// An `Image`, from the red, green and blue of each pixel, row by row from the top left.
    pub fn image(width: u32, height: u32, rgb: Vec<u8>) -> Result<Self> {
        Image::from_raw(Size::new(width, height)?, 3, rgb).map(Self::userdata)
    }

    /// A `Mask`.
    pub fn mask(grid: &Grid<bool>) -> Result<Self> {
        let size = grid.size()?;
        Ok(Self::userdata(Mask::from_fn(size, |x, y| grid.values[size.index(x, y)])))
    }

    /// `Labels`, in which 0 stands for none.
    pub fn labels(grid: &Grid<u32>) -> Result<Self> {
        let size = grid.size()?;
        Ok(Self::userdata(Labels::from_fn(size, |x, y| grid.values[size.index(x, y)])))
    }

    /// `Heights`.
    pub fn heights(grid: &Grid<f32>) -> Result<Self> {
        let size = grid.size()?;
        Ok(Self::userdata(Heights::from_fn(size, |x, y| grid.values[size.index(x, y)])))
    }

    /// `Shapes`.
    pub fn shapes(shapes: &Shapes) -> Result<Self> {
        data::to_shapes(shapes).map(Self::userdata)
    }

    fn read<T: FromValue>(&self) -> Result<T> {
        T::from_value(self.0.clone().unwrap_or_default()).map_err(Diagnostic::with_path)
    }

    /// The field of this name, if this is a table that has it.
    pub fn field(&self, name: &str) -> Option<Self> {
        let Some(engine::Value::Table(table)) = &self.0 else { return None };
        Some(Self(Some(table.fields.get(&engine::Key::Text(name.into()))?.clone())))
    }

    /// Reads plain data like its JSON.
    pub fn to_data<T: DeserializeOwned>(&self) -> Result<T> {
        self.read::<Plain<T>>().map(|Plain(data)| data)
    }

    /// Reads a Lua string, which need not be UTF-8.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.read::<Bytes>().map(|Bytes(bytes)| bytes)
    }

    /// Copies your userdata.
    pub fn to_userdata<T: UserData>(&self) -> Result<T> {
        self.read::<Ref<T>>().map(|data| T::clone(&data))
    }

    /// Reads an `Image`, without its transparency.
    pub fn to_image(&self) -> Result<Pixels> {
        self.read::<Ref<Image>>().map(|image| pixels(&image))
    }

    /// Reads a `Mask`.
    pub fn to_mask(&self) -> Result<Grid<bool>> {
        self.read::<Ref<Mask>>().map(|mask| data::from_mask(&mask))
    }

    /// Reads `Labels`.
    pub fn to_labels(&self) -> Result<Grid<u32>> {
        self.read::<Ref<Labels>>().map(|labels| data::from_labels(&labels))
    }

    /// Reads `Heights`.
    pub fn to_heights(&self) -> Result<Grid<f32>> {
        self.read::<Ref<Heights>>().map(|heights| data::from_heights(&heights))
    }

    /// Reads `Shapes`.
    pub fn to_shapes(&self) -> Result<Shapes> {
        self.read::<Ref<geo::Shapes>>().map(|shapes| data::from_shapes(&shapes))
    }
}

impl Report {
    /// The value of a step that was named to [`Host::keep_value`](crate::Host::keep_value), whether
    /// it ran or was cached. It is `None` if the step did not get as far as returning.
    pub fn value(&self, step: &str) -> Option<Value> {
        let result = self.results.iter().find(|result| result.step == step)?;
        Some(Value(Some(result.value.clone())))
    }
}
