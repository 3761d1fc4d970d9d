//! The networks that are built in. They stand on the general terms, so they treat all pieces alike.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::Network;
use crate::eval::weights_file::WeightsFile;
use crate::rules::Rules;
use crate::square::Shape;

/// The lengths of the sides of the boards that they serve.
const SIDES: RangeInclusive<usize> = 7..=12;

/// Made by `pawnbroker train`, and read when it is first needed. The terms in the file are not used.
struct Shipped {
    files: usize,
    ranks: usize,
    text: &'static str,
    network: OnceLock<Network>,
}

/// Of two that are as near to a board, the earlier serves it.
static SHIPPED: [Shipped; 4] = [
    Shipped::new(10, 10, include_str!("../../../weights/network-10x10.toml")),
    Shipped::new(10, 8, include_str!("../../../weights/network-10x8.toml")),
    Shipped::new(8, 8, include_str!("../../../weights/network-8x8.toml")),
    Shipped::new(10, 10, include_str!("../../../weights/network-drops.toml")),
];

impl Shipped {
    const fn new(files: usize, ranks: usize, text: &'static str) -> Shipped {
        Shipped { files, ranks, text, network: OnceLock::new() }
    }

    fn resized_to(&self, shape: &Shape) -> Network {
        let own = Shape::new(self.files, vec![true; self.files * self.ranks]);
        let read = || WeightsFile::parse(self.text).ok()?.network(&own).ok()?;
        self.network.get_or_init(|| read().expect("the shipped networks are whole")).resized(&own, shape)
    }
}

/// Of the networks that have met all of a game's rules and ways of moving, the one whose board is nearest in size.
pub(in crate::eval) fn for_game(rules: &Rules) -> Option<Network> {
    let shape = rules.shape();
    if !SIDES.contains(&shape.files()) || !SIDES.contains(&shape.ranks()) {
        return None;
    }
    let mut nearest_first: Vec<&Shipped> = SHIPPED.iter().collect();
    nearest_first.sort_by_key(|it| it.files.abs_diff(shape.files()) + it.ranks.abs_diff(shape.ranks()));
    nearest_first.iter().map(|it| it.resized_to(shape)).find(|network| network.stranger_in(rules).is_none())
}
