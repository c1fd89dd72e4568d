//! The `distribution` objects, which say what happens to a state's or province's data when its land
//! is moved.
//!
//! Many keys allow only one value. A request still writes them out, to show that its author agrees.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(super) use crate::games::paradox::edit::ReadOnly;

pub(super) type Amounts = BTreeMap<String, f64>;

macro_rules! words {
    ($($name:ident { $($word:ident)+ })*) => {$(
        #[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum $name { $($word),+ }
    )*};
}

words! {
    Proportional { Proportional }
    Inherit { InheritSource }
    Follow { FollowProvince }
    Sum { SumIntoTarget }
    RetainTarget { RetainTarget }
    RetainSource { RetainSource }
    Stay { RetainInCurrentStates }
    Union { Union }
    Same { RequireSame }
    MovedValues { RetainInCurrentStates ProportionalByLandPixels }
    MovedRegion { RequireSame MoveToTargetRegion }
    CarvedState { InheritSource None }
    Deduplicate { RemapToTargetAndDeduplicate }
    RetainMembership { RetainMembership }
    RetainAtCoordinate { RetainAtCoordinate }
    Keep { RetainIfValid Remove }
    KeepRailways { RetainIfValid RemoveContaining }
    KeepAdjacencies { RetainIfValid RemoveReferencing }
    MoveMembership { MoveMembership }
}

/// A policy, given by its short name or written out in full.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Short<W, P> {
    Word(W),
    Whole(P),
}

impl<W, P> Short<W, P> {
    pub fn whole(self) -> Option<P> {
        if let Self::Whole(policy) = self { Some(policy) } else { None }
    }
}

/// Declares a policy with the given fields, plus the six keys for data that belongs to a province.
macro_rules! policy {
    ($name:ident, $bound:ty, { $($fields:tt)* }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name {
            $($fields)*
            _victory_points: $bound,
            _province_buildings: $bound,
            _ports: $bound,
            _supply_nodes: $bound,
            _railways: $bound,
            _positions: $bound,
        }
    };
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub(super) enum Division<T> {
    RetainInSource,
    ProportionalByLandPixels,
    Exact { source: T, destination: T },
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "kebab-case")]
pub(super) enum Copying<T> {
    CopySource,
    Exact { source: T, destination: T },
}

policy!(Split, Follow, {
    pub manpower: Division<u32>,
    pub resources: Division<Amounts>,
    pub state_buildings: Division<Amounts>,
    pub owner: Copying<Option<String>>,
    pub controller: Copying<Option<String>>,
    pub cores: Copying<Vec<String>>,
    pub claims: Copying<Vec<String>>,
});

policy!(Merge, Follow, {
    _state_values: Sum,
    _ownership: RetainTarget,
    _controller: RetainTarget,
    _cores: Union,
    _claims: Union,
    _strategic_region: Same,
});

policy!(Move, Follow, {
    pub state_values: MovedValues,
    pub strategic_region: MovedRegion,
    _ownership: Stay,
});

policy!(Carve, RetainSource, {
    pub state: CarvedState,
    _strategic_region: Inherit,
    _adjacencies: RetainSource,
    _entity_locators: RetainSource,
});

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Absorb {
    _membership: Same,
    _victory_points: Sum,
    _province_buildings: Sum,
    _references: Deduplicate,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(super) enum StateMembership {
    Retain,
    Remove { state_id: u32 },
    Assign { state_id: u32 },
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Retype {
    pub state_membership: StateMembership,
    pub victory_points: Keep,
    pub province_buildings: Keep,
    pub ports: Keep,
    pub supply_nodes: Keep,
    pub building_positions: Keep,
    pub unit_positions: Keep,
    pub railways: KeepRailways,
    pub adjacencies: KeepAdjacencies,
    _state_values: Stay,
    _strategic_region: RetainMembership,
    _entity_locators: RetainAtCoordinate,
}
