//! Which region each cell of the map belongs to.

use serde::{Deserialize, Serialize};

use crate::games::icbm::sphere::wrapped;
use crate::games::icbm::text::regions::Owners;
use crate::geo::Point;
use crate::raster::Labels;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Territory {
    pub names: Vec<String>,
    /// Label n is `names[n - 1]`.
    pub labels: Labels,
}

impl Territory {
    /// The index in `names` of a label's region.
    pub fn region_of(&self, label: u32) -> Option<usize> {
        (label as usize).checked_sub(1).filter(|&region| region < self.names.len())
    }

    pub fn region_at(&self, point: Point) -> Option<usize> {
        self.region_of(self.labels.at(point))
    }

    /// The region at a point or in a neighbouring cell. Near a coast, the grid is too coarse to
    /// rely on one cell.
    pub fn region_near(&self, point: Point) -> Option<usize> {
        let size = self.labels.size();
        let (across, down) = (1.0 / f64::from(size.width), 1.0 / f64::from(size.height));
        let mut around =
            [0.0, -across, across].into_iter().flat_map(|dx| [0.0, -down, down].map(|dy| (dx, dy)));
        around.find_map(|(dx, dy)| self.region_at(wrapped(Point::new(point.x + dx, point.y + dy))))
    }

    /// The slot that owns each of these places.
    pub fn owners_at(
        &self,
        owners: &Owners,
        places: impl IntoIterator<Item = Point>,
    ) -> Vec<Option<u32>> {
        let slots = owners.of(&self.names);
        places.into_iter().map(|point| slots[self.region_near(point)?]).collect()
    }

    /// `GenerateDefaults`: each cell's owner, as its slot plus 1.
    pub fn factions(&self, owners: &Owners) -> Labels {
        let slots = owners.of(&self.names);
        self.labels.map(|label| {
            self.region_of(label)
                .and_then(|region| slots[region])
                .map_or(0, |slot| slot.saturating_add(1))
        })
    }
}
