//! Looking at a map.
