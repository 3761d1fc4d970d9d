//! What a network knows of a game: the ways that its pieces move, and its rules. Stored networks hold these names.

use std::collections::{BTreeMap, BTreeSet};

use super::Network;
use crate::color::Color;
use crate::definition::betza::{Gait, Movement, symmetries};
use crate::definition::spec::{Fate, Goal, Hands};
use crate::eval::derived::first_promotion_rank;
use crate::piece::Kind;
use crate::rules::Rules;
use crate::square::Shape;
use crate::tables::classes::{Class, classify};

/// A slide of this many steps counts as an endless one.
const LONG_RANGE: usize = 5;
const PROMOTION: &str = "promotion from rank ";

/// What a movement counts for, beside one that both moves and captures and cannot be blocked.
fn strength(movement: &Movement) -> f64 {
    let uses = 0.75 * f64::from(movement.captures) + 0.25 * f64::from(movement.moves);
    if movement.gait == Gait::Lame { 0.75 * uses } else { uses }
}

/// The names of the ways that a movement is a mixture of, with their shares.
fn gaits(movement: &Movement) -> [(&'static str, f64); 2] {
    let riding = (movement.range.clamp(1, LONG_RANGE) - 1) as f64 / (LONG_RANGE - 1) as f64;
    match movement.gait {
        Gait::Plain | Gait::Lame => [("leap", 1.0 - riding), ("ride", riding)],
        Gait::Hop => [("hop", 1.0), ("ride", 0.0)],
        Gait::Grasshop => [("grasshop", 1.0), ("ride", 0.0)],
        Gait::TwoLeg => [("two legs", 1.0), ("leap", 0.0)],
        Gait::Bent => [("bent leap", 1.0 - riding), ("bent ride", riding)],
    }
}

/// A kind's ways of moving, each with how much of it the kind has, out of [`Network::WHOLE_WAY`].
pub fn ways_of(rules: &Rules, kind: Kind) -> Vec<(String, i16)> {
    let (definition, mut ways) = (rules.definition.of(kind), BTreeMap::new());
    if rules.definition.is_kinglike(kind) {
        ways.insert("king".to_owned(), 1.0);
        ways.extend((!definition.steps_like_a_king()).then(|| ("unusual king".into(), 1.0)));
    } else if definition.pawn {
        let is_usual = classify(&rules.definition, kind.of(Color::White)).lanes.0[Class::Pawn as usize] != 0;
        ways.insert("pawn".into(), 1.0);
        ways.extend((!is_usual).then(|| ("unusual pawn".into(), 1.0)));
    } else {
        ways.insert("piece".into(), 1.0);
        for movement in definition.movements.iter().filter(|movement| !movement.initial) {
            for &(dx, dy) in &movement.offsets {
                let (short, long) = (dx.abs().min(dy.abs()), dx.abs().max(dy.abs()));
                let share = strength(movement) / symmetries((short, long)).len() as f64;
                for (gait, part) in gaits(movement) {
                    *ways.entry(format!("{gait} {short},{long}")).or_default() += share * part;
                }
            }
        }
    }
    let in_parts =
        |(way, amount): (String, f64)| (way, (amount.min(1.0) * f64::from(Network::WHOLE_WAY)).round() as i16);
    ways.into_iter().map(in_parts).filter(|&(_, parts)| parts > 0).collect()
}

/// The rules of a game that change what a position is worth, besides its board's size and its pieces.
pub fn circumstances(rules: &Rules) -> BTreeSet<String> {
    let (definition, spec, shape) = (&rules.definition, &rules.definition.spec, rules.shape());
    let hands = match spec.hands {
        Hands::None => "no drops",
        Hands::Reserve => "drops from a reserve",
        Hands::Captor => "captures are dropped",
        Hands::Partner => "captures go to a partner",
    };
    let promotion =
        first_promotion_rank(rules).map_or("no promotion".into(), |rank| format!("{PROMOTION}{}", rank + 1));
    let unusual = [
        (spec.goal == Goal::Capture, "the king is captured"),
        (spec.terrain, "terrain"),
        (spec.self_capture, "self-capture"),
        (spec.pieces.values().any(|piece| !piece.regional_moves.is_empty()), "regional moves"),
        (shape.squares().count() < shape.frame(), "missing squares"),
        (!definition.has_one_king_each(), "no single king"),
        (!definition.goals.extinction.is_empty(), "extinction"),
        (definition.goals.has_flag(), "a region to reach"),
        (spec.checks > 0, "counted checks"),
        (spec.checkmate != Fate::Loss, "mate does not win"),
        (spec.must_capture, "compulsory captures"),
        (!spec.may_check, "no checks"),
        (!spec.kings_may_face, "kings may not face"),
        (spec.gating, "gating"),
        (definition.kinds.iter().any(|kind| kind.promoted.is_some()), "pieces promote"),
        (definition.kinds.iter().any(|kind| kind.confined_to.is_some()), "confined pieces"),
    ];
    let present = unusual.into_iter().filter(|&(holds, _)| holds).map(|(_, name)| name);
    present.chain([hands]).map(String::from).chain([promotion]).collect()
}

/// What a circumstance is called on a board of another size. Promotion keeps its distance from the far edge.
pub fn on_other_board(circumstance: &str, from: &Shape, to: &Shape) -> String {
    match circumstance.strip_prefix(PROMOTION).and_then(|rank| rank.parse::<u16>().ok()) {
        Some(rank) => format!("{PROMOTION}{}", (usize::from(rank) + to.ranks()).saturating_sub(from.ranks())),
        None => circumstance.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_is_the_sum_of_its_ways_whatever_it_is_called() {
        let ways = |moves| {
            let rules = Rules::load("chess").unwrap().with_piece('X', moves).unwrap();
            let ways = ways_of(&rules, rules.kind('X').unwrap());
            ways.iter().map(|(way, parts)| format!("{way}: {parts}")).collect::<Vec<_>>().join("; ")
        };
        assert_eq!(ways("RN"), "leap 1,2: 16; piece: 16; ride 0,1: 16");
        assert_eq!(ways("NWW"), ways("RN"));
        assert_eq!(ways("mRcpR"), "hop 0,1: 12; piece: 16; ride 0,1: 4");
        assert_eq!(ways("B3fhN"), "leap 1,1: 8; leap 1,2: 8; piece: 16; ride 1,1: 8");
    }
}
