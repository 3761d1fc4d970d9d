//! The weights files that are built in. Each is read when a game first needs it.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use super::network::{Network, ways_of};
use super::weights::Weights;
use super::weights_file::WeightsFile;
use crate::definition::spec::Hands;
use crate::rules::Rules;
use crate::square::Shape;

struct Shipped {
    files: usize,
    ranks: usize,
    text: &'static str,
    file: OnceLock<WeightsFile<'static>>,
}

macro_rules! shipped {
    ($($name:literal: $files:literal x $ranks:literal),* $(,)?) => {
        [$(Shipped {
            files: $files,
            ranks: $ranks,
            text: include_str!(concat!("../../weights/", $name, ".toml")),
            file: OnceLock::new(),
        }),*]
    };
}

/// Terms that were tuned for one game. Each file says what pieces it is for.
static TUNED: [Shipped; 9] = shipped![
    "chess": 8 x 8,
    "capablanca": 10 x 8,
    "grand": 10 x 10,
    "chess1010": 10 x 10,
    "crazyhouse": 8 x 8,
    "napoleonic": 14 x 14,
    "xiangqi": 9 x 10,
    "makruk": 8 x 8,
    "shatranj": 8 x 8,
];

/// Players with a network for one game.
static TRAINED: [Shipped; 13] = shipped![
    "player-chess": 8 x 8,
    "player-capablanca": 10 x 8,
    "player-chess1010": 10 x 10,
    "player-grand": 10 x 10,
    "player-shogi": 9 x 9,
    "player-xiangqi": 9 x 10,
    "player-janggi": 9 x 10,
    "player-atomic": 8 x 8,
    "player-spartan": 8 x 8,
    "player-orda": 8 x 8,
    "player-napoleonic": 14 x 14,
    "player-napoleonic-free": 14 x 14,
    "player-napoleonic-grande": 17 x 17,
];

/// Networks for any pieces that move in the usual ways, on the usual boards. The terms in these files are not used.
/// Of two that are as near to a board, the earlier serves it.
static USUAL: [Shipped; 3] = shipped!["network-10x10": 10 x 10, "network-10x8": 10 x 8, "network-8x8": 8 x 8];
static USUAL_WITH_DROPS: [Shipped; 1] = shipped!["network-drops": 10 x 10];
const USUAL_SIDES: RangeInclusive<usize> = 7..=12;

/// Networks for all other games. They have met far more, and are a little weaker where the usual ones serve.
static BROAD: [Shipped; 2] = shipped!["broad-10x10": 10 x 10, "broad-14x14": 14 x 14];
static BROAD_WITH_DROPS: [Shipped; 1] = shipped!["broad-drops": 10 x 10];

impl Shipped {
    fn file(&self) -> &WeightsFile<'static> {
        self.file.get_or_init(|| WeightsFile::parse(self.text).expect("the shipped weights parse"))
    }

    fn distance_from(&self, shape: &Shape) -> usize {
        self.files.abs_diff(shape.files()) + self.ranks.abs_diff(shape.ranks())
    }
}

fn made_for(all: &[Shipped], rules: &Rules) -> Option<Weights> {
    let mut on_its_board = all.iter().filter(|shipped| shipped.distance_from(rules.shape()) == 0).map(Shipped::file);
    let file = on_its_board.find(|file| file.is_made_for(rules))?;
    Some(file.apply(rules).expect("the shipped weights are whole"))
}

pub(super) fn tuned_terms(rules: &Rules) -> Option<Weights> {
    made_for(&TUNED, rules)
}

pub(super) fn trained_player(rules: &Rules) -> Option<Weights> {
    made_for(&TRAINED, rules)
}

/// The network of a family whose board is nearest in size, fitted to this one.
fn nearest_network(family: &[Shipped], shape: &Shape) -> Network {
    let nearest = family.iter().min_by_key(|shipped| shipped.distance_from(shape)).expect("some ship");
    let board = Shape::new(nearest.files, vec![true; nearest.files * nearest.ranks]);
    let network = nearest.file().network(&board).ok().flatten().expect("the shipped networks are whole");
    network.resized(&board, shape)
}

pub(super) fn general_network(rules: &Rules) -> Network {
    let shape = rules.shape();
    let has_drops = rules.hands() != Hands::None && rules.definition.spec.drops;
    let [usual, broad]: [&[Shipped]; 2] =
        if has_drops { [&USUAL_WITH_DROPS, &BROAD_WITH_DROPS] } else { [&USUAL, &BROAD] };
    let has_met_every_way = |network: &Network| {
        rules.kinds().flat_map(|kind| ways_of(rules, kind)).all(|(way, _)| network.ways.contains(&way))
    };
    let is_usual_board = USUAL_SIDES.contains(&shape.files()) && USUAL_SIDES.contains(&shape.ranks());
    let usual = is_usual_board.then(|| nearest_network(usual, shape));
    usual.filter(has_met_every_way).unwrap_or_else(|| nearest_network(broad, shape))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_networks_serve_the_usual_games_and_no_others() {
        let is_usual = |game: &str| {
            let network = general_network(&Rules::load(game).unwrap());
            !network.ways.contains(&"bystander".into())
        };
        assert!(["chess", "capablanca", "chess1010", "grand", "sac", "crazyhouse"].into_iter().all(is_usual));
        assert!(!["shogi", "xiangqi", "orda", "napoleonic"].into_iter().any(is_usual));
    }
}
