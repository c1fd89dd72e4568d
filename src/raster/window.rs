//! A rectangle round some pixels, for work that only concerns their surroundings.

use super::mask::set_span;
use super::{Heights, Mask, Size, Surface};

/// A rectangle of a picture. Right and bottom are exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Window {
    /// All of a picture.
    pub fn whole(size: Size) -> Self {
        Self { left: 0, top: 0, right: size.width, bottom: size.height }
    }

    pub fn size(self) -> Size {
        Size { width: self.right - self.left, height: self.bottom - self.top }
    }

    #[inline]
    pub fn holds(self, x: u32, y: u32) -> bool {
        self.left <= x && x < self.right && self.top <= y && y < self.bottom
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right
            && other.left < self.right
            && self.top < other.bottom
            && other.top < self.bottom
    }

    /// The smallest window that covers the same ground in a picture of another size.
    pub fn scaled(self, from: Size, to: Size) -> Self {
        let down = |at: u32, from: u32, to: u32| u64::from(at) * u64::from(to) / u64::from(from);
        let up =
            |at: u32, from: u32, to: u32| (u64::from(at) * u64::from(to)).div_ceil(from.into());
        Self {
            left: down(self.left, from.width, to.width) as u32,
            top: down(self.top, from.height, to.height) as u32,
            right: up(self.right, from.width, to.width) as u32,
            bottom: up(self.bottom, from.height, to.height) as u32,
        }
    }

    /// Those of its pixels that pass a test, in a picture of this size.
    pub fn select(self, size: Size, test: &(dyn Fn(u32, u32) -> bool + Sync)) -> Mask {
        Mask::from_rows(size, |y, row| {
            if (self.top..self.bottom).contains(&y) {
                (self.left..self.right)
                    .filter(|&x| test(x, y))
                    .for_each(|x| set_span(row, x, x + 1));
            }
        })
    }
}

/// The distances in pixels to some pixels. Those past a given reach may read as infinite.
pub(crate) struct Distances {
    /// It holds every pixel within the reach.
    pub window: Window,
    values: Heights,
}

impl Distances {
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> f32 {
        match self.window.holds(x, y) {
            true => self.values.get(x - self.window.left, y - self.window.top),
            false => f32::INFINITY,
        }
    }
}

impl Mask {
    /// The smallest window with every pixel that lies within `margin` columns and rows of a set one.
    /// It has the whole width if it would cross the seam. An empty mask gives the whole picture.
    pub(crate) fn window(&self, margin: u32, surface: Surface) -> Window {
        let Size { width, height } = self.size();
        let mut set = Window { left: width, top: height, right: 0, bottom: 0 };
        for y in 0..height {
            for (from, to) in self.spans(y) {
                (set.left, set.right) = (set.left.min(from), set.right.max(to));
                (set.top, set.bottom) = (set.top.min(y), y + 1);
            }
        }
        if set.bottom == 0 {
            return Window::whole(self.size());
        }
        let crosses = surface.wraps() && (set.left < margin || width - set.right < margin);
        Window {
            left: if crosses { 0 } else { set.left.saturating_sub(margin) },
            right: if crosses { width } else { set.right.saturating_add(margin).min(width) },
            top: set.top.saturating_sub(margin),
            bottom: set.bottom.saturating_add(margin).min(height),
        }
    }

    /// The distances to the set pixels, as far as `reach`. The surface is flat or a cylinder.
    pub(crate) fn distances_within(&self, reach: f32, surface: Surface) -> Distances {
        let window = self.window(reach.ceil() as u32 + 1, surface);
        let part = self.to_labels().crop(window.left, window.top, window.size());
        let surface =
            if window.size().width == self.size().width { surface } else { Surface::Flat };
        Distances { window, values: part.expect("a window lies in its picture").distance(surface) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_within_the_reach_are_those_of_the_whole_picture() {
        let size = Size { width: 90, height: 40 };
        for spots in [&[(45, 20)][..], &[(1, 3)], &[(88, 38), (30, 10)], &[]] {
            let mask = Mask::from_fn(size, |x, y| spots.contains(&(x, y)));
            for surface in [Surface::Flat, Surface::Cylinder] {
                let (near, all) = (mask.distances_within(6.5, surface), mask.distance(surface));
                for (x, y) in (0..40).flat_map(|y| (0..90).map(move |x| (x, y))) {
                    assert_eq!(near.get(x, y).min(6.5), all.get(x, y).min(6.5), "{x},{y}");
                }
            }
        }
    }
}
